// What else is known of an answer: its file's extra columns, and its score on every metric.

import { h } from "/widget/dom.js";
import { linkWithin } from "../kit/address.js";
import { answerValue, named } from "../kit/parts.js";

export function extraColumns({ extras }) {
  if (!extras.length) return null;
  const brief = extras.map(([column, value], index) => [
    index > 0 && " · ",
    named(column),
    ": ",
    named(value.slice(0, 60)),
  ]);
  const full = extras.map(([column, value]) => [
    h("dt.muted", named(column)),
    h("dd.verbatim", { dir: "auto" }, value),
  ]);
  return h("details.extras", h("summary.clip", "Extra columns · ", brief), h("dl", full));
}

export function everyScore({ scores }, { about, lens, go }) {
  const line = ({ metric }) =>
    h(
      "li",
      h(
        "a",
        {
          ...linkWithin({ metric, claim: "", source: "" }, go),
          title: about[metric].question,
          "aria-current": lens?.metrics.includes(metric) ? "true" : null,
        },
        about[metric].short,
      ),
      h("span", answerValue(scores[metric])),
    );
  const families = [...Map.groupBy(Object.values(scores), ({ metric }) => about[metric].family)];
  return h(
    "details.every-score",
    h("summary", "Every score of this answer, before any labels"),
    h(
      ".families",
      families.map(([family, own]) => h("div", h("h3", family), h("ul", own.map(line)))),
    ),
  );
}
