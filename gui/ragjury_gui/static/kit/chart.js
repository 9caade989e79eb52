// Charts, drawn by Plotly. A page describes one in plain data, with users' text as it is and colours by name.

import { h } from "/widget/dom.js";
import "./chart-element.js";

/**
 * @typedef {object} Point
 * @property {number} x
 * @property {number} y
 * @property {number} [low] With `high`, the ends of an upright interval.
 * @property {number} [high]
 * @property {string} [hover] What the pointer shows. It may have several lines.
 * @property {string} [label] What is written beside the point.
 * @property {string} [symbol] In place of the series' own.
 *
 * @typedef {object} Series
 * @property {Point[]} points
 * @property {string} [name] Only a series with a name is in the legend.
 * @property {string} [colour] A colour of theme.css, such as "muted". Without one, the accent.
 * @property {"solid" | "dash"} [line] Joins the points.
 * @property {string} [symbol] Marks the points, with one of Plotly's symbols.
 * @property {number} [size] Of the symbol, in pixels.
 *
 * @typedef {object} Axis
 * @property {string} [title]
 * @property {number[]} [span] The least and the most that it shows.
 * @property {[number, string][]} [ticks] Places and their texts. Without them, round values are chosen.
 * @property {string} [format] For those round values, in d3-format's notation.
 * @property {string} [unit] What follows each of them.
 *
 * @typedef {object} Chart
 * @property {string} title Names the exported picture.
 * @property {boolean} [thumbnail] One of many: it is drawn only while in view, and has no button to export it.
 * @property {string} summary What a screen reader says. The figures themselves belong in a table near by.
 * @property {number} height
 * @property {Axis} x
 * @property {Axis} y
 * @property {(Series | false)[]} series
 */

/** @param {Chart} description */
export function chart(description) {
  const { summary, height } = description;
  return h("plotly-chart", {
    role: "figure",
    "aria-label": summary,
    style: `height:${height}px`,
    "data-kept": true,
    description,
  });
}

/** A span that holds `values` with a margin, and is at least `narrowest` wide, so that noise looks small. */
export function spanAround(values, narrowest) {
  const known = values.filter((value) => value != null);
  const floor = Math.min(0, ...known);
  const most = Math.max(floor + narrowest, ...known);
  const least = Math.min(most - narrowest, ...known);
  const margin = (most - least) / 14;
  return [least - margin, most + margin];
}

/**
 * An axis with a place for each name, at 0, 1, 2 and so on. At most `most` of the names are written.
 *
 * @param {string} title
 * @param {string[]} names
 * @returns {Axis}
 */
export function placesAxis(title, names, most = names.length) {
  const every = Math.ceil(names.length / most);
  return {
    title,
    span: [-0.5, names.length - 0.5],
    ticks: [...names.entries()].filter(([place]) => place % every === 0),
  };
}
