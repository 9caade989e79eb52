// Learning from labels: did a light head beat the judge on labels left out?

import { h } from "/widget/dom.js";
import { headline, noteList, startButton, steps, table } from "../kit/blocks.js";
import { count, percent, range, whole } from "../kit/format.js";
import { card, MARKS, notice } from "../kit/parts.js";
import { fine, signedFine, within } from "./words.js";

const UNITS = { group: ["group"], query: ["query", "queries"], claim: ["claim"] };

export function labelsView(view) {
  const { last, kinds } = view.shown;
  return [
    headline(...answer(view)),
    view.said("adapt"),
    last &&
      view.shown.problem &&
      notice("warning", view.shown.problem, " ", h("a", { href: "/annotate" }, "Go to Annotate")),
    h(
      ".layout",
      h(
        ".stack",
        last?.kinds.map((trial) => trialCard(trial, last)),
        last && noteList(last.notes),
        kinds.length > 0 && labelsCard(kinds),
      ),
      howCard(view),
    ),
  ];
}

function answer(view) {
  const { last, adapted, base, problem, scored, kinds } = view.shown;
  const run = (name) => () => view.act("adapt", () => view.app.call(name));
  const adapt = (text, primary = false) =>
    startButton(view, text, run("adapt_judge"), { class: primary && "primary", off: Boolean(problem) });
  const link = (href, text, primary = true) => h("a.button", { href, class: primary && "primary" }, text);
  if (adapted) {
    const turned =
      last?.switched && last.current
        ? `It beat the judge under it on labels left out, and turned ${count(last.turned, "verdict")}.`
        : "The last attempt did not improve on it.";
    const back = startButton(view, "Go back", run("unadapt_judge"));
    return [
      "The project uses a judge that has learnt from your labels",
      [last && `${turned} `, "Going back restores ", within(base), "."],
      back,
      adapt("Learn again"),
      link("/results", "See the results"),
    ];
  }
  if (last?.switched)
    return [
      ["The project uses ", within(base)],
      "The judge that learnt from your labels, below, is no longer in use.",
      adapt("Learn from the labels", true),
    ];
  if (last?.current) {
    return [
      ["Keep ", within(base), " as it is"],
      "Learning from the labels did not clearly beat it on labels left out, so nothing has changed.",
      link("/annotate", "Label more", false),
      adapt("Learn again", true),
    ];
  }
  if (!problem) {
    const ready = kinds.filter((kind) => !kind.problem).reduce((sum, kind) => sum + kind.labels, 0);
    return [
      `The judge can learn from your ${count(ready, "label")}`,
      "It takes seconds. The project switches only if the result is better on labels left out.",
      adapt("Learn from the labels", true),
    ];
  }
  if (!view.has_answers)
    return [
      "This project has no answers yet",
      "Add answers, score them and label some of their checks. Then the judge can learn from your labels.",
      link("/data", "Add answers"),
    ];
  if (!scored)
    return [
      "Score the project first",
      "Then label some of its checks, and the judge can learn from your labels.",
      link("/data", "Go to scoring"),
    ];
  return [
    "The judge cannot learn from labels yet",
    problem,
    link("/annotate", kinds.length ? "Label more" : "Start labelling"),
  ];
}

function trialCard(
  { labels, unit, units, brier, balanced_accuracy, kept, reason },
  { confidence, base, created },
) {
  const row = (title, { before, after, difference }) => [
    title,
    fine(before),
    fine(after),
    signedFine(difference.value),
    range(difference, signedFine),
  ];
  const when = new Date(created).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  return card(
    labels.question,
    h("span.tag", { class: kept && "good" }, kept ? `${MARKS.good} Kept` : "Not kept"),
    h(
      ".stack",
      h("p", reason),
      table(
        ["On labels left out", "Before", "After", "Difference", `${percent(confidence)} interval`],
        [row("Brier score (lower is better)", brier), row("Balanced accuracy", balanced_accuracy)],
      ),
    ),
    h(
      "p.footnote",
      `${count(labels.labels, "label")} on ${count(units, ...UNITS[unit])}, which took turns at being left out. Before is `,
      within(base),
      `. Measured ${when}.`,
    ),
  );
}

function labelsCard(kinds) {
  const unused = (kind) => {
    const causes = [
      [kind.set_aside, "not drawn at random"],
      [kind.overruled, "only overruled on Inspect"],
      [kind.unjudged, "with no usable verdict"],
    ].filter(([number]) => number);
    return (
      causes.length > 0 &&
      h(
        "p.muted.small",
        `Not used: ${causes.map(([number, cause]) => `${whole(number)} ${cause}`).join(", ")}.`,
      )
    );
  };
  const row = (kind) => [
    [kind.question, unused(kind)],
    whole(kind.yes),
    whole(kind.no),
    h(
      "span.tag",
      { class: !kind.problem && "good", title: kind.problem || null },
      kind.problem ? "Too few" : `${MARKS.good} Enough`,
    ),
  ];
  return card(
    "Labels at hand",
    h("a.small", { href: "/annotate" }, "Label more on Annotate"),
    table(["Question", "Yes", "No", "To learn from"], kinds.map(row)),
  );
}

function howCard(view) {
  return card(
    "How it works",
    null,
    steps(
      [
        "A light head",
        "learns where people and the judge's stored verdicts part ways. No model runs, and nothing is sent.",
      ],
      ["It is kept", "only if it beats the judge on labels that it has not seen."],
      ["Calibration stays valid:", "no verdict rests on a label of its own claim."],
    ),
    !view.shown.kinds.length &&
      h(
        "p.footnote",
        "No labels? ",
        view.link("examples", "Make examples"),
        " from your documents, and train judges on those.",
      ),
  );
}
