// The judge on single checks: its verdicts against people's, and whether its probabilities mean what they say.

import { h } from "/widget/dom.js";
import { count, percent, range, whole } from "../kit/format.js";
import { card } from "../kit/parts.js";

const yesAndNo = ({ kind }) => kind.choices.slice(0, 2).map((choice) => choice.title.toLowerCase());

export function confusionCard({ agreement, raters }) {
  const [yes, no] = yesAndNo(raters);
  const cell = (number, right, text) =>
    h(
      "td",
      { class: right ? "good" : "bad" },
      h("strong.number", whole(number)),
      h(".small", `${right ? "✓" : "✕"} ${text}`),
    );
  const head = [
    h("td"),
    h("th", { scope: "col" }, `People: ${yes}`),
    h("th", { scope: "col" }, `People: ${no}`),
  ];
  const row = (title, ...cells) => h("tr", h("th", { scope: "row" }, title), cells);
  const balanced =
    agreement.balanced_accuracy != null &&
    ` Giving both answers the same weight, that is ${percent(agreement.balanced_accuracy)}, where guessing gets 50%.`;
  return card(
    "Where does the judge go wrong?",
    null,
    h(
      "p",
      "It agrees with people on ",
      h("strong", percent(agreement.accuracy)),
      ` of ${count(agreement.labels, "check")}.`,
      balanced,
    ),
    h(
      "table.confusion",
      h("thead", h("tr", head)),
      h(
        "tbody",
        row(
          `Judge: ${yes}`,
          cell(agreement.true_positives, true, "agreed"),
          cell(agreement.false_positives, false, "too lenient"),
        ),
        row(
          `Judge: ${no}`,
          cell(agreement.false_negatives, false, "too strict"),
          cell(agreement.true_negatives, true, "agreed"),
        ),
      ),
    ),
    h(
      "p.footnote",
      "Against people's majority; ties are left out. A sample leans to checks that the judge doubts, so on all checks it may do better.",
    ),
  );
}

export function reliabilityCard({ reliability }) {
  const point = ({ probability, supported }) => {
    const left = `left:${100 * probability}%`;
    return [
      h("span.range", { style: `${left};bottom:${100 * supported.low}%;top:${100 - 100 * supported.high}%` }),
      h("span.dot", { style: `${left};bottom:${100 * supported.value}%` }),
    ];
  };
  const ticks = (side) =>
    h(
      "span.ticks",
      { class: side },
      ["0", "50%", "100%"].map((tick) => h("span", tick)),
    );
  const row = ({ probability, checks, supported }) =>
    h(
      "tr",
      h("td.figure", percent(probability)),
      h("td.figure", { title: range(supported, percent) }, percent(supported.value)),
      h("td.figure.muted", whole(checks)),
    );
  const head = ["Judge said", "People found", "Checks"].map((text) => h("th.figure", text));
  return card(
    "Is it as sure as it should be?",
    null,
    h(
      ".reliability",
      h(
        ".chart",
        { "aria-hidden": true },
        h("span.name.up", "People found"),
        ticks("up"),
        h(".square", reliability.map(point)),
        ticks("along"),
        h("span.name.along", "Judge said"),
      ),
      h("table", h("thead", h("tr", head)), h("tbody", reliability.map(row))),
    ),
    h(
      "p.footnote",
      "Checks grouped by the judge's probability of a yes, against the share on which people said yes. Dots above the line mean too strict, and below it too lenient.",
    ),
  );
}
