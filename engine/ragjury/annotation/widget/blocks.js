// Draws the tables and records of a source, as annotation/display/source_tables.py describes them. Every page uses it.

import { el } from "./element.js";

/** `words(piece)` gives the element that holds the text of a cell, a value or a paragraph. */
export function blockOf(layout, words) {
  if (layout.paragraphs)
    return el(
      ".web-page",
      layout.paragraphs.map((piece) => el("p", words(piece))),
    );
  return layout.body ? tableOf(layout, words) : el(".record", fieldsOf(layout, words));
}

function tableOf({ titles, head, body, figures }, words) {
  const cell = (scope) => (piece) => {
    const heads = scope === "col" || piece.column === 0;
    const options = {
      scope: heads ? scope : null,
      colspan: piece.columns,
      rowspan: piece.rows,
      class: figures.includes(piece.column) ? "figure" : null,
    };
    return el(heads ? "th" : "td", options, el("bdi", words(piece)));
  };
  const rows = (all, scope) => all.map((row) => el("tr", row.map(cell(scope))));
  const table = el(
    "table",
    head.length > 0 && el("thead", rows(head, "col")),
    el("tbody", rows(body, "row")),
  );
  const caption = titles.map((piece) => el("p.caption", words(piece)));
  const scroller = el(".cells", { tabindex: 0, role: "group", "aria-label": "Table" }, table);
  return el(
    ".tabular",
    { dir: directionOf(table.rows[0].textContent + (table.rows[1]?.textContent ?? "")) },
    caption,
    scroller,
  );
}

function fieldsOf(layout, words) {
  if (layout.value) return el("bdi", words(layout.value));
  if (layout.body) return tableOf(layout, words);
  if (layout.fields.every((field) => field.key === null)) {
    const plain = layout.fields.every((field) => field.value);
    return el(
      plain ? "ul.values" : "ol.items",
      layout.fields.map((field) => el("li", fieldsOf(field, words))),
    );
  }
  const entries = layout.fields.map((field) => {
    const nested =
      !field.value && !field.fields?.every((inner) => inner.key === null && inner.value) ? "nested" : null;
    return [
      el("dt", { class: nested }, el("bdi", field.key ?? "")),
      el("dd", { class: nested }, fieldsOf(field, words)),
    ];
  });
  return el("dl", { dir: directionOf(layout.fields.map((field) => field.key).join("")) }, entries);
}

/** The first letter decides, as it does for a paragraph. `dir="auto"` would pass over the isolated cells. */
function directionOf(text) {
  return /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(text) ? "rtl" : "ltr";
}
