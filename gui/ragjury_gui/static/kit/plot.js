// Interval plots: a dot for the value, on a bar from its low bound to its high one.

import { h } from "/widget/dom.js";

const SCORE_SCALE = [0, 1];
const REACHES = [0.05, 0.1, 0.2, 0.5, 1];

/** The narrowest round scale about 0 that holds every interval. */
export function differenceScale(rows) {
  const reach = REACHES.find((each) => rows.every(({ low, high }) => low >= -each && high <= each)) ?? 1;
  return [-reach, reach];
}

function place(value, scale) {
  const [least, most] = scale;
  return Math.min(100, Math.max(0, (100 * (value - least)) / (most - least)));
}

/**
 * `inner` is a narrower `[low, high]`, and `judge` a value to compare with.
 * The figures always stand beside a plot as text, so it is hidden from screen readers.
 */
export function intervalPlot({ value, low, high, inner, judge }, scale = SCORE_SCALE, tone = "") {
  const bar = (from, to) => `left:${place(from, scale)}%;right:${100 - place(to, scale)}%`;
  return h(
    "span.plot",
    { class: tone, "aria-hidden": true },
    scale[0] < 0 && h("span.zero", { style: `left:${place(0, scale)}%` }),
    value != null && [
      low != null && h("span.range", { style: bar(low, high) }),
      h("span.dot", { style: `left:${place(value, scale)}%` }),
    ],
    inner && h("span.range.inner", { style: bar(...inner) }),
    judge != null && h("span.judged", { style: `left:${place(judge, scale)}%` }),
  );
}

export function axis([least, most] = SCORE_SCALE) {
  const ticks = [least, (least + most) / 2, most];
  return h(
    "span.axis",
    { "aria-hidden": true },
    ticks.map((tick) => h("span", String(tick).replace("-", "−"))),
  );
}

/** A bar that fills to `share`, between 0 and 1. */
export function meter(share, tone = "") {
  return h("span.meter", { class: tone, "aria-hidden": true }, h("span", { style: `width:${100 * share}%` }));
}
