// Charts in SVG, which follow the theme and hold users' text only as text.

import { h } from "/widget/dom.js";

const MARGIN = { left: 44, right: 12, top: 10, bottom: 36 };

/** An SVG element, in the shape that `render` expects. */
export function s(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries({ class: classes.join(" "), ...attributes }))
    node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return Object.assign(node, { properties: {} });
}

/** Round values that reach from `least` to `most`, about `wanted` steps apart. */
export function ticks(least, most, wanted, smallest = 0) {
  const rough = Math.max((most - least) / wanted, smallest) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(1, Math.ceil(most / step) - first) + 1 }, (_, index) =>
    Number(((first + index) * step).toPrecision(6)),
  );
}

/** An axis has a `span`, `ticks`, and a way to `write` them. `marks` gets the two functions that place a value. */
export function chart(label, [width, height], across, up, marks) {
  const scale =
    ([least, most], from, to) =>
    (value) =>
      from + ((to - from) * (value - least)) / (most - least);
  const [left, right, floor] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
  const [x, y] = [scale(across.span, left, right), scale([up.ticks[0], up.ticks.at(-1)], floor, MARGIN.top)];
  return s(
    "svg.chart",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    s(
      "g",
      {},
      up.ticks.map((tick) => [
        s("line.grid", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
        s("text.up", { x: left - 11, y: y(tick) + 4 }, up.write(tick)),
      ]),
    ),
    s(
      "g",
      {},
      across.ticks.map((tick) => s("text", { x: x(tick), y: floor + 16 }, across.write(tick))),
    ),
    s("text", { x: (left + right) / 2, y: height - 3 }, across.title),
    marks(x, y),
  );
}

export const line = (name, points, x, y) =>
  s(`polyline.${name}`, { points: points.map(([across, up]) => `${x(across)},${y(up)}`).join(" ") });
export const diamond = (x, y) => s("path.alone", { d: `M${x} ${y - 6}l6 6l-6 6l-6 -6z` });
export const legend = (...entries) =>
  h(
    ".legend",
    { "aria-hidden": true },
    entries.map(([mark, text]) => h("span", s("svg.chart", { viewBox: "0 0 20 16" }, mark), text)),
  );
export const stroke = (name) => s(`polyline.${name}`, { points: "1,8 19,8" });

/** A dot on an upright bar from `low` to `high`, all in pixels. */
export const estimate = (x, value, low, high, ...more) =>
  s(
    "g",
    {},
    s("line.interval", { x1: x, x2: x, y1: low, y2: high }),
    s("circle.point", { cx: x, cy: value, r: 4.5 }),
    more,
  );
