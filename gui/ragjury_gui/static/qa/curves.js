// Accuracy against k, and against the gold snippet's position.

import { h } from "/widget/dom.js";
import { readAddress } from "../kit/address.js";
import { table } from "../kit/blocks.js";
import { chart, placesAxis, spanAround } from "../kit/chart.js";
import { count, decimal, whole } from "../kit/format.js";
import { folded } from "../kit/forms.js";
import { card, menu, named } from "../kit/parts.js";
import { changeTag, fullTitle, points, spanOf, tenths } from "./words.js";

const HEIGHT = 250;

export function curveCards(view, set) {
  const { scaling, positions } = view.shown;
  const own = (rows) => rows.filter((row) => row.set === set);
  const familyOf = ({ setup }) =>
    fullTitle({ ...setup, k: 0, method: setup.method === "moved" ? "rag" : setup.method });
  const families = [...new Set(own([...scaling, ...positions]).map(familyOf))];
  const family = families.find((each) => each === readAddress().series) ?? families[0];
  const pick = (rows) =>
    own(rows)
      .filter((row) => familyOf(row) === family)
      .toSorted((one, other) => one.setup.k - other.setup.k)
      .at(-1);
  return [
    family &&
      h(
        ".row.series",
        families.length > 1
          ? menu(
              "Plots of",
              families.map((each) => [each, each]),
              family,
              (series) => view.go({ series }),
            )
          : h("p", h("span.muted", "Plots of "), named(family)),
      ),
    h(
      ".curves",
      scalingCard(pick(scaling)),
      retrievedCard(pick(positions.filter((row) => !row.moved))),
      movedCard(pick(positions.filter((row) => row.moved))),
    ),
  ];
}

function scalingCard(scaling) {
  const title = "Do more snippets help?";
  if (!scaling) return lacking(title, "This takes runs that differ only in k.");
  const { points: dots, intercept, slope, r_squared, alone, fitted } = scaling;
  const logs = dots.map(({ first }) => Math.log2(first));
  const reach = (logs.at(-1) - logs[0]) / 10;
  const span = [logs[0] - reach, logs.at(-1) + reach];
  const fit = [logs[0], logs.at(-1)].map((x) => ({ x, y: intercept + slope.value * x }));
  const short = dots.find(({ first }, index) => fitted[index] < first - 0.5);
  return card(
    title,
    h("span.muted.small", count(dots[0].questions, "question")),
    h("p.finding", changeTag(slope), ` for each doubling of k (${spanOf(slope, points)})`),
    chart({
      title,
      summary: "Accuracy against the logarithm of k, with a fitted line. A table follows.",
      height: HEIGHT,
      x: {
        title: "Snippets, k, on a log scale",
        span,
        ticks: dots.map(({ first }, index) => [logs[index], String(first)]),
      },
      y: accuracyAxis(dots, alone),
      series: [
        {
          name: `Fit${dots.length > 2 && r_squared != null ? `, R² ${decimal(r_squared)}` : ""}`,
          line: "solid",
          points: fit,
        },
        alone != null && {
          name: `Chain of thought, ${tenths(alone)}%`,
          line: "dash",
          colour: "muted",
          points: span.map((x) => ({ x, y: alone })),
        },
        { symbol: "circle", points: dots.map((dot, index) => pointOf(dot, logs[index], `k = ${dot.first}`)) },
      ],
    }),
    short && h("p.footnote", `From k = ${short.first} on, not all the snippets fitted in the prompt.`),
    folded(
      "As a table",
      table(
        ["k", "Fitted", "Accuracy", "95% interval"],
        dots.map((dot, index) => [dot.first, fitted[index].toFixed(1), tenths(dot.value), spanOf(dot)]),
      ),
    ),
  );
}

function retrievedCard(positions) {
  const title = "Gold snippet, as retrieved";
  if (!positions)
    return lacking(title, "This takes a run made here, on questions that name their gold documents.");
  const note =
    "Each position has other questions, and easy ones tend to be retrieved first. So this is no proof that the position matters.";
  return positionCard(title, positions, h("p.finding.muted", "Accuracy by where the retriever put it"), note);
}

function movedCard(positions) {
  const title = "Gold snippet, moved";
  if (!positions) return lacking(title, 'This takes runs with "Move the gold snippet" ticked.');
  const finding = h(
    "p.finding",
    changeTag(positions.change),
    ` from first to last (${spanOf(positions.change, points)})`,
  );
  return positionCard(
    title,
    positions,
    finding,
    "The same questions with the same snippets: only the order differs.",
  );
}

function positionCard(title, { points: placed, absent, setup, moved }, finding, note) {
  const dots = [...placed, ...(absent ? [absent] : [])];
  const name = ({ first, last }) =>
    first === 0 ? "Absent" : first === last ? String(first) : `${first}–${last}`;
  const marks = dots.map((dot, place) =>
    pointOf(dot, place, dot.first ? `Position ${name(dot)}` : name(dot)),
  );
  return card(
    title,
    h("span.muted.small", `k = ${setup.k}`),
    finding,
    chart({
      title,
      summary: `${title}: accuracy by its position. A table follows.`,
      height: HEIGHT,
      x: placesAxis("Position in the prompt", dots.map(name)),
      y: accuracyAxis(dots),
      series: [
        moved && { line: "solid", points: placed.map(({ value }, x) => ({ x, y: value })) },
        { symbol: "circle", points: marks },
      ],
    }),
    h("p.footnote", note),
    folded(
      "As a table",
      table(
        ["Position", "Questions", "Accuracy", "95% interval"],
        dots.map((dot) => [name(dot), whole(dot.questions), tenths(dot.value), spanOf(dot)]),
      ),
    ),
  );
}

const lacking = (title, text) => card(title, null, h("p.muted", text));

function pointOf(dot, x, name) {
  const { value, low, high, questions } = dot;
  const hover = `${name}: ${tenths(value)}% of ${count(questions, "question")}\n95% interval: ${spanOf(dot)}`;
  return { x, y: value, low, high, hover };
}

function accuracyAxis(dots, also = null) {
  const values = [...dots.flatMap(({ low, high }) => [low, high]), also];
  return { title: "Accuracy", span: spanAround(values, 0.05), format: ".1~%" };
}
