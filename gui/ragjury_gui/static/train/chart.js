// The page's two charts: a run's losses, and the nine mock systems.

import { chart, diamond, estimate, legend, line, s, stroke, ticks } from "../kit/chart.js";
import { percent, whole } from "../kit/format.js";
import { fine } from "./words.js";

const bestOf = (curve) => curve.held_out.reduce((best, point) => (point[1] < best[1] ? point : best));

export function lossChart(title, curve) {
  const { steps, training, held_out } = curve;
  const [step, loss] = bestOf(curve);
  const across = {
    span: [0, steps],
    ticks: ticks(0, steps, 5, 1).filter((tick) => tick <= steps),
    write: whole,
    title: "Step",
  };
  const up = {
    ticks: ticks(0, Math.max(...[...training, ...held_out].map(([, value]) => value)), 4),
    write: String,
  };
  const label = `${title}: loss up to step ${curve.step}. The held-out loss began at ${fine(held_out[0][1])}, and was lowest at step ${step}, with ${fine(loss)}.`;
  return [
    chart(label, [370, 190], across, up, (x, y) => [
      line("training", training, x, y),
      line("held", held_out, x, y),
      s(
        "g",
        {},
        held_out.map(([at, value]) =>
          s("circle.point", { cx: x(at), cy: y(value), r: 3 }, s("title", {}, `Step ${at}: ${fine(value)}`)),
        ),
      ),
      s("circle.best", { cx: x(step), cy: y(loss), r: 7 }),
    ]),
    legend(
      [stroke("training"), "Training loss"],
      [[stroke("held"), s("circle.point", { cx: 10, cy: 8, r: 3 })], "Held-out loss"],
      [s("circle.best", { cx: 10, cy: 8, r: 6 }), `Best: step ${whole(step)}`],
    ),
  ];
}

export function systemsChart(systems, confidence) {
  const values = systems
    .flatMap(({ true_rate, scores }) => [
      true_rate,
      scores.judge?.value,
      scores.calibrated?.low,
      scores.calibrated?.high,
    ])
    .filter((value) => value != null);
  const across = {
    span: [-0.5, systems.length - 0.5],
    ticks: [...systems.keys()],
    write: (place) => `${(100 * systems[place].true_rate).toFixed(1)}%`,
    title: "Mock system, by its true rate",
  };
  const up = { ticks: ticks(Math.min(...values), Math.max(...values), 7, 0.01), write: percent };
  return [
    chart(
      "The nine mock systems: their true rates, the judge's scores and the calibrated intervals. A table follows.",
      [680, 250],
      across,
      up,
      (x, y) =>
        systems.map(({ true_rate, scores: { judge, calibrated: own } }, place) =>
          s(
            "g.system",
            {},
            s("line.truth", { x1: x(place - 0.3), x2: x(place + 0.3), y1: y(true_rate), y2: y(true_rate) }),
            own && estimate(x(place), y(own.value), y(own.low), y(own.high)),
            judge && diamond(x(place + 0.2), y(judge.value)),
          ),
        ),
    ),
    legend(
      [stroke("truth"), "True rate"],
      [diamond(10, 8), "Judge alone"],
      [estimate(10, 8, 2, 14), `Calibrated by labels, with its ${percent(confidence)} interval`],
    ),
  ];
}
