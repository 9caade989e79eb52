// What a score or a difference rests on.

import { h } from "/widget/dom.js";
import { BASES } from "../kit/format.js";

/** A sample of a metric that no judge answers has nothing to calibrate, and is not called calibrated. */
export function basisOf({ basis, metric }, view) {
  if (!view.about[metric].calibratable) return "computed";
  return basis === "calibrated" && view.people_only.includes(metric) ? "sample" : basis;
}

export const basesOf = (rows, view) => [...new Set(rows.map((row) => basisOf(row, view)))];

/** The basis in a word, for the cells of a table that mixes them. */
export function basisWord(row, view) {
  const [, title, word] = BASES[basisOf(row, view)];
  return h("span.by", { class: basisOf(row, view), title }, word);
}
