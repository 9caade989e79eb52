// A live system's charts: each metric run by run, and quality against latency.

import { h } from "/widget/dom.js";
import { linkWithin } from "../kit/address.js";
import { chart, placesAxis, spanAround } from "../kit/chart.js";
import { BASES, decimal, range } from "../kit/format.js";
import { basisTag, card } from "../kit/parts.js";
import { latency } from "./words.js";

/** The scored runs, each with its place among all of them. */
export const dotsOf = ({ runs, scores }, metric) =>
  runs.flatMap((run, place) =>
    scores
      .filter((score) => score.system === run.system && score.metric === metric)
      .map((score) => ({ ...score, run, place })),
  );

const isLowered = (dot) => dot.value < dot.answered_value;
export const atLeast = (dot) => `${isLowered(dot) ? "≥ " : ""}${decimal(dot.value)}`;
const scoreOf = (dot) => `${dot.system}: ${atLeast(dot)}${dot.low == null ? "" : ` (${range(dot)})`}`;

const pointOf = (dot, x) => ({
  x,
  y: dot.value,
  low: dot.low,
  high: dot.high,
  symbol: dot.basis === "judge" ? "circle-open" : "circle",
  hover: [
    scoreOf(dot),
    BASES[dot.basis][0],
    `Median latency: ${latency(dot.run.median_seconds)}`,
    dot.run.note,
  ].join("\n"),
});

function scoreAxis(title, dots) {
  const values = dots.flatMap(({ value, low, high }) => [value, low, high]);
  return { title, span: spanAround(values, 0.1), format: ".2f" };
}

/** A `small` one stands inside a link, so it has no titles, no button and a short hover. */
function trend({ shown, app }, metric, small = false) {
  const { title, short } = app.metrics[metric];
  const dots = dotsOf(shown, metric);
  const numbers = shown.runs.map((run) => String(run.number));
  const point = (dot) => ({ ...pointOf(dot, dot.place), ...(small && { hover: scoreOf(dot) }) });
  return chart({
    title: `${title} over time`,
    thumbnail: small,
    summary: `${title}, run by run. ${dots.map(scoreOf).join(". ")}.`,
    height: small ? 120 : 230,
    x: small ? placesAxis("", numbers, 6) : placesAxis("Run", numbers, 12),
    y: scoreAxis(small ? "" : short, dots),
    series: [{ line: "solid", symbol: "circle", points: dots.map(point) }],
  });
}

export function trendCard(view) {
  const { shown, app } = view;
  const { title, calibratable } = app.metrics[shown.metric];
  const bases = [
    ...new Set(dotsOf(shown, shown.metric).map((dot) => (calibratable ? dot.basis : "computed"))),
  ];
  const mixed = bases.length > 1 ? " A hollow dot is the judge's alone." : "";
  const lowered = dotsOf(shown, shown.metric).some(isLowered)
    ? " A run that has no score for some questions is plotted at the least that its score can be."
    : "";
  return card(
    `${title} over time`,
    h(
      "span",
      bases.map((basis) => basisTag(basis)),
    ),
    trend(view, shown.metric),
    h(
      "p.footnote",
      `Bars are 95% intervals. They can overlap though a paired difference is real.${mixed}${lowered}`,
    ),
  );
}

export function latencyCard({ shown, app }) {
  const { title, short } = app.metrics[shown.metric];
  const dots = dotsOf(shown, shown.metric);
  const seconds = dots.map(({ run }) => run.median_seconds);
  const points = dots.map((dot, index) => ({ ...pointOf(dot, seconds[index]), label: ` ${dot.run.number}` }));
  return card(
    "Quality against latency",
    h("span.muted.small", "Up and to the left is better"),
    chart({
      title: `${title} against latency`,
      summary: `${title} against latency. The table of runs has the figures.`,
      height: 230,
      x: { title: "Median latency", span: spanAround([0, ...seconds], 0.005), unit: " s" },
      y: scoreAxis(short, dots),
      series: [{ symbol: "circle", points }],
    }),
    h(
      "p.footnote",
      "Each dot is a run, with its number. Latency also depends on how many questions were asked at once.",
    ),
  );
}

export function everyMetricCard(view, metrics) {
  const one = (name) => {
    const { title } = view.app.metrics[name];
    return h(
      "a.small-plot",
      {
        ...linkWithin({ metric: name }, view.go),
        "aria-current": name === view.shown.metric ? "true" : null,
      },
      h("h3.clip", { title }, title),
      trend(view, name, true),
    );
  };
  return card("Every metric", null, h(".small-plots", metrics.map(one)));
}
