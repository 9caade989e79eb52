// The page's first answer: which judge to use, or what it takes to find out.

import { h } from "/widget/dom.js";
import { count, decimal, lastRun, range, signed } from "../kit/format.js";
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
  const { comparison, running } = view;
  const name = (spec) => titleOf(view, spec);
  const link = (href, text, primary = true) => h("a.button", { href, class: primary && "primary" }, text);
  if (!view.has_answers) {
    return [
      "This project has no answers yet",
      "You can add a judge and try it now. To compare judges, add answers and label some of their checks.",
      link("/data", "Add answers"),
    ];
  }
  if (!comparison.labelled) {
    const overrules = comparison.overruled
      ? " Overrules on Inspect do not count: they are given where the judge in use erred."
      : "";
    return [
      "Label some checks to find out which judge is best",
      `Judges are compared on people's labels. About 100 show a large gap; a small one takes several hundred.${overrules}`,
      link("/annotate", "Start labelling"),
    ];
  }
  const rows = comparison.judges;
  const waiting = rows
    .filter((row) => row.pending > 0 && row.accuracy == null && !row.failed)
    .map((row) => row.judge);
  const best = rows.find((row) => row.judge === comparison.best);
  if (best?.real && !best.in_use) {
    const text = [
      `Its balanced accuracy is ${decimal(best.balanced_accuracy.value)}, which is ${decimal(best.gap.value)} above that of `,
      within(view, comparison.baseline),
      ` (${range(best.gap, signed)}). That is more than chance.`,
    ];
    return [
      [name(best.judge), " agrees best with your labels"],
      text,
      button("Use this judge", () => useDialog(view, best.judge), { class: "primary", off: running }),
    ];
  }
  if (waiting.length) {
    const title =
      waiting.length === 1
        ? [name(waiting[0]), " has not been compared yet"]
        : `${waiting.length} judges have not been compared yet`;
    const text = `A comparison judges only the ${count(comparison.labelled, "labelled check")}, and leaves the project's judge as it is.`;
    return [
      title,
      text,
      button("Compare on the labels", () => compareDialog(view, waiting), { class: "primary", off: running }),
    ];
  }
  const [failing] = comparison.failing.filter((one) => !rows.find((row) => row.judge === one.judge).in_use);
  if (failing && !rows.some((row) => row.gap)) {
    const again = button("Compare again", () => compareDialog(view, [failing.judge]), { off: running });
    return [[name(failing.judge), ` ${failing.headline}`], `The commonest cause: ${failing.cause}`, again];
  }
  if (!comparison.checks) {
    return [
      "No judge has answered enough of the labelled checks",
      "Try a judge on one check to see why it fails.",
    ];
  }
  if (!best.balanced_accuracy) {
    const text = `People said ${comparison.supported ? "yes" : "no"} to all ${count(comparison.checks, "check")}. It takes both answers to tell judges apart.`;
    return ["Label more checks to find out which judge is best", text, link("/annotate", "Label more")];
  }
  const own = `balanced accuracy on ${count(comparison.checks, "labelled check")} is ${decimal(best.balanced_accuracy.value)} (${range(best.balanced_accuracy)})`;
  const others = rows.filter((row) => row.gap);
  if (!best.in_use) {
    const text = `Its ${own}. The judge in use failed on most of them.`;
    return [
      [name(best.judge), " answers where the judge in use does not"],
      text,
      button("Use this judge", () => useDialog(view, best.judge), { class: "primary", off: running }),
    ];
  }
  if (!others.length) return [["Add a judge to compare with ", within(view, best.judge)], `Its ${own}.`];
  const hopeful = others.filter((row) => row.gap.value > 0).sort((a, b) => b.gap.value - a.gap.value)[0];
  if (!hopeful) return [["Keep ", within(view, best.judge)], `No other judge does better. Its ${own}.`];
  const why = hopeful.real
    ? ", but gave no verdict on too many checks to be recommended."
    : ", which chance could explain. More labels would tell.";
  return [
    ["Keep ", within(view, best.judge), " for now"],
    [name(hopeful.judge), ` is ahead by ${decimal(hopeful.gap.value)} (${range(hopeful.gap, signed)})${why}`],
    !hopeful.real && link("/annotate", "Label more", false),
  ];
}
