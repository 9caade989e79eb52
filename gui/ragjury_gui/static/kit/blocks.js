// The larger pieces of a page that has views and forms.

import { h } from "/widget/dom.js";
import { button, named } from "./parts.js";

export const BUSY = "It can start once the work in the bar above has ended.";

export function headline(title, text, ...actions) {
  return h(".headline", h("div", h("h1", title), h("p.muted", text)), h(".row.actions", actions));
}

/**
 * The title and the detail of a `Headline` from the engine. `show` draws a name, which may open its text.
 *
 * @param {any} headline
 * @param {(name: string, opens: boolean) => any} show
 */
export function sentences({ title, detail, names }, show = (name) => named(name)) {
  const filled = (text) =>
    text
      .split(/\{(\d+)\}/)
      .map((part, place, [before]) => (place % 2 ? show(names[part], place === 1 && !before) : part));
  return [filled(title), filled(detail)];
}

/**
 * A button that starts work, which takes an idle server.
 *
 * @param {any} view
 * @param {any} text
 * @param {((event: MouseEvent) => unknown) | null} onclick
 * @param {Record<string, any>} options As for `button`.
 */
export function startButton(view, text, onclick, { off = false, ...options } = {}) {
  return button(text, onclick, {
    off: off || view.running || Boolean(view.sending),
    title: view.running ? BUSY : null,
    ...options,
  });
}

export function figures(...pairs) {
  return h(
    "dl.figures",
    pairs.map(([value, title]) => h("div", h("dt", title), h("dd", value))),
  );
}

/** The first cell of a row is its heading, and the others are figures. */
export function table(titles, rows) {
  const head = h(
    "tr",
    titles.map((title, index) => h(index ? "th.figure" : "th", { scope: "col" }, title)),
  );
  const row = ([first, ...cells]) =>
    h(
      "tr",
      h("th", { scope: "row" }, first),
      cells.map((cell) => h("td.figure", cell)),
    );
  return h(".scroller", h("table", h("thead", head), h("tbody", rows.map(row))));
}

export function steps(...pairs) {
  return h(
    "ul.lines",
    pairs.map(([title, ...text]) => h("li", h("strong", title), " ", text)),
  );
}

export const noteList = (notes) =>
  notes.length > 0 &&
  h(
    "ul.lines.muted.small",
    notes.map((note) => h("li", note)),
  );
