// The page's first answer: which judge to use, or what it takes to find out.

import { h } from "/widget/dom.js";
import { sentences } from "../kit/blocks.js";
import { lastRun } from "../kit/format.js";
import { button, notice } from "../kit/parts.js";
import { compareDialog, useDialog } from "./dialogs.js";
import { titleOf, within } from "./words.js";

export function headline(view) {
  const [title, text, action] = advice(view);
  const { spent } = view;
  return [
    h(".headline", h("div", h("h1", title), h("p.muted", text)), action && h(".choice", action)),
    spent && notice("info", h("span", { role: "status" }, lastRun(spent))),
    view.notes.map((note) => notice("warning", note)),
  ];
}

function advice(view) {
  const link = (href, text, primary = true) => h("a.button", { href, class: primary && "primary" }, text);
  if (!view.has_answers) {
    return [
      "This project has no answers yet",
      "You can add a judge and try it now. To compare judges, add answers and label some of their checks.",
      link("/data", "Add answers"),
    ];
  }
  const { kind, names } = view.headline;
  const start = (text, open, primary = true) =>
    button(text, open, { class: primary && "primary", off: view.running });
  const action = {
    unlabelled: () => link("/annotate", "Start labelling"),
    switch: () => start("Use this judge", () => useDialog(view, names[0])),
    waiting: () => start("Compare on the labels", () => compareDialog(view, names)),
    failing: () => start("Compare again", () => compareDialog(view, [names[0]]), false),
    one_sided: () => link("/annotate", "Label more"),
    unsure: () => link("/annotate", "Label more", false),
  }[kind];
  const show = (spec, opens) => (opens ? titleOf : within)(view, spec);
  return [...sentences(view.headline, show), action?.()];
}
