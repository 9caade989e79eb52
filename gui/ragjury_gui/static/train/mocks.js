// ARES's own test: does a judge, with a few labels, rank nine known systems in their true order?

import { h } from "/widget/dom.js";
import { runDialog } from "../judges/dialogs.js";
import { headline, noteList, steps, table } from "../kit/blocks.js";
import { count, percent, range, whole } from "../kit/format.js";
import { choice, fileField, folded, form, hint, numberField, numbers } from "../kit/forms.js";
import { card, named, notice } from "../kit/parts.js";
import { systemsChart } from "./chart.js";
import { CRITERIA, fine, within } from "./words.js";

const QUESTIONS = { ...CRITERIA, support: "Claim support" };

const or = (value, write) => (value == null ? "–" : write(value));
const tenths = (share) => `${(100 * share).toFixed(1)}%`;

export function testView(view) {
  const { last, problem } = view.shown;
  const cards = last
    ? [h(".stack", systemsCard(last), rankingsCard(last), suppliesCard(last)), trialCard(view)]
    : [trialCard(view), howCard()];
  const failed =
    last?.failed > 0 &&
    notice(
      "warning",
      `The judge gave no verdict on ${whole(last.failed)} of ${count(last.checks, "check")}.`,
    );
  return [headline(...answer(view)), problem && notice("error", problem), failed, h(".layout", cards)];
}

function answer(view) {
  const { last } = view.shown;
  if (view.working)
    return [
      "The test is running",
      `You can leave this page meanwhile.${last ? " Below is the last result." : ""}`,
    ];
  if (!last)
    return [
      "Can a judge put nine known systems in order?",
      "ARES's own test builds systems with true rates from 70% to 90% out of labelled rows, and has the judge rank them.",
    ];
  const about = [
    `${QUESTIONS[last.criterion]}, judged by `,
    within(last.judge),
    ", on ",
    last.source === "This project" ? "this project's labels" : named(last.source),
    ".",
  ];
  return [view.shown.headline.title, [view.shown.headline.detail, " ", about]];
}

function systemsCard({ systems, confidence }) {
  const row = ({ true_rate, rows, scores }) => [
    tenths(true_rate),
    whole(rows),
    or(scores.judge?.value, tenths),
    or(scores.calibrated?.value, tenths),
    or(scores.calibrated, (own) => range(own, tenths)),
  ];
  return card(
    "The nine systems",
    h("span.muted.small", "The first repeat, as one study would see it"),
    systemsChart(systems, confidence),
    folded(
      "As a table",
      table(
        ["True rate", "Rows", "Judge alone", "Calibrated", `${percent(confidence)} interval`],
        systems.map(row),
      ),
    ),
  );
}

function rankingsCard({ rankings, seeds, confidence }) {
  const row = ({ title, labels, tau, tau_error, coverage, width }) => [
    title,
    whole(labels),
    [or(tau, fine), tau_error != null && h("span.muted.small", ` ± ${fine(tau_error)}`)],
    or(coverage, tenths),
    or(width, fine),
  ];
  return card(
    "Ranking and coverage",
    h("span.muted.small", `Over ${count(seeds, "repeat")}`),
    table(["Method", "Labels in all", "Kendall's tau", "Coverage", "Width"], rankings.map(row)),
    h(
      "p.footnote",
      `A tau of 1 is the true order, and ± is its standard error. Coverage is how often a ${percent(confidence)} interval held the true rate. A shared set of labels, as in the paper, moves every score alike, so it ranks as the judge alone does.`,
    ),
  );
}

function suppliesCard({ supplies, notes }) {
  const row = ({ title, checks, failed, accuracy }) => [
    title,
    whole(checks),
    whole(failed),
    or(accuracy, tenths),
  ];
  return card(
    "What the systems are made of",
    null,
    h(
      ".stack",
      table(["Rows", "Checks", "Judge failed", "Judge is right"], supplies.map(row)),
      noteList(notes),
    ),
  );
}

function howCard() {
  return card(
    "How it works",
    null,
    steps(
      [
        "Nine systems",
        "are mixed from rows labelled yes and no. If there are too few of no, more are made by swapping.",
      ],
      ["The judge scores each,", "alone and calibrated by a random sample of the labels."],
      ["Kendall's tau", "says how close the ranking is to the true order, where 1 is exact."],
      ["Coverage", "says how often an interval holds the true rate."],
    ),
    h(
      "p.footnote",
      "It takes at least 40 rows labelled yes. The project keeps its judge, whichever is tested.",
    ),
  );
}

function trialCard(view) {
  const { labelled, judges, last } = view.shown;
  const typed = view.forms.test;
  const file = view.files.labelled.total > 0;
  const criteria = file
    ? [["", "The one with the most labels"], ...Object.entries(QUESTIONS)]
    : labelled.map(({ criterion, yes, no }) => [
        criterion,
        `${QUESTIONS[criterion]}: ${whole(yes)} yes, ${whole(no)} no`,
      ]);
  const offered = (pairs, value) => (pairs.find(([each]) => each === value) ?? pairs[0])?.[0];
  const [criterion, judge] = [offered(criteria, typed.criterion), offered(judges, typed.judge)];
  async function submit() {
    runDialog(view, {
      title: "Test on mock systems",
      text: `The judge answers each labelled check once. Its verdicts are kept, so the test is quick to run again.${last ? " The result takes the place of the last one." : ""}`,
      action: "Start the test",
      call: "run_test",
      request: {
        trial: {
          judge,
          criterion: criterion || null,
          ...numbers(typed, "labels", "seeds", "positives", "size"),
        },
      },
    });
  }
  const fields = [
    fileField(view, "Labelled rows", "labelled", labelled.length ? "The project's labels" : "None yet"),
    hint(
      "A file is a table with Query, Document, Answer and ARES's label columns.",
      !labelled.length && [" Or ", h("a", { href: "/annotate" }, "label this project"), "."],
    ),
    criteria.length > 0 && choice(view, "Criterion", "criterion", criteria, criterion),
    choice(view, "Judge", "judge", judges, judge),
    numberField(view, "Labels for each system", "labels", 18, "300"),
    folded(
      "More settings",
      numberField(view, "Repeats", "seeds", 1, "200"),
      numberField(view, "Most positives", "positives", 40, "1000"),
      numberField(view, "Rows in each system", "size", 40, "All share their positives"),
    ),
  ];
  return card(
    last ? "Test again" : "Test a judge",
    null,
    form(view, fields, "Run the test", submit, { off: !criteria.length, primary: !last }),
  );
}
