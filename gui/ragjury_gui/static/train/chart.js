// The page's two charts: a run's losses, and the nine mock systems.

import { table } from "../kit/blocks.js";
import { chart, placesAxis, spanAround } from "../kit/chart.js";
import { percent, range, whole } from "../kit/format.js";
import { folded } from "../kit/forms.js";
import { fine } from "./words.js";

const bestOf = (curve) => curve.held_out.reduce((best, point) => (point[1] < best[1] ? point : best));
const rate = (share) => `${(100 * share).toFixed(1)}%`;

export function lossChart(title, curve) {
  const { steps, training, held_out } = curve;
  const [step, loss] = bestOf(curve);
  const pointsOf = (losses, name) =>
    losses.map(([x, y]) => ({ x, y, hover: `Step ${whole(x)}\n${name} loss: ${fine(y)}` }));
  const highest = Math.max(...[...training, ...held_out].map(([, value]) => value));
  const trainingAt = new Map(training);
  const row = ([at, value]) => [whole(at), trainingAt.has(at) ? fine(trainingAt.get(at)) : "–", fine(value)];
  return [
    chart({
      title: `${title} loss`,
      summary: `${title}: loss up to step ${curve.step}. The held-out loss began at ${fine(held_out[0][1])}, and was lowest at step ${step}, with ${fine(loss)}. A table follows.`,
      height: 240,
      x: { title: "Step", span: spanAround([0, steps], 5), format: ",d" },
      y: { title: "Loss", span: spanAround([0, highest], 0.01) },
      series: [
        { name: "Training", line: "solid", colour: "muted", points: pointsOf(training, "Training") },
        {
          name: "Held out",
          line: "solid",
          symbol: "circle",
          size: 5,
          points: pointsOf(held_out, "Held-out"),
        },
        {
          name: `Best: step ${whole(step)}`,
          symbol: "circle-open",
          size: 14,
          colour: "good",
          points: [{ x: step, y: loss }],
        },
      ],
    }),
    folded("Losses as a table", table(["Step", "Training", "Held out"], held_out.map(row))),
  ];
}

export function systemsChart(systems, confidence) {
  const placed = systems.map(({ true_rate, scores }, x) => ({ x, true_rate, ...scores }));
  const values = placed.flatMap(({ true_rate, judge, calibrated }) => [
    true_rate,
    judge?.value,
    calibrated?.low,
    calibrated?.high,
  ]);
  const judged = ({ x, judge }) => ({
    x: x + 0.2,
    y: judge.value,
    hover: `Judge alone: ${rate(judge.value)}`,
  });
  const corrected = ({ x, true_rate, calibrated }) => ({
    x,
    y: calibrated.value,
    low: calibrated.low,
    high: calibrated.high,
    hover: `Calibrated: ${rate(calibrated.value)} (${range(calibrated, rate)})\nTrue rate: ${rate(true_rate)}`,
  });
  return chart({
    title: "The nine mock systems",
    summary:
      "The nine mock systems: their true rates, the judge's scores and the calibrated intervals. A table follows.",
    height: 300,
    x: placesAxis(
      "Mock system, by its true rate",
      placed.map(({ true_rate }) => rate(true_rate)),
    ),
    y: { title: "Score", span: spanAround(values, 0.05), format: ".1~%" },
    series: [
      {
        name: "True rate",
        symbol: "line-ew",
        size: 22,
        colour: "text",
        points: placed.map(({ x, true_rate }) => ({ x, y: true_rate })),
      },
      {
        name: "Judge alone",
        symbol: "diamond",
        size: 7,
        colour: "warning",
        points: placed.filter(({ judge }) => judge).map(judged),
      },
      {
        name: `Calibrated by labels, with its ${percent(confidence)} interval`,
        symbol: "circle",
        points: placed.filter(({ calibrated }) => calibrated).map(corrected),
      },
    ],
  });
}
