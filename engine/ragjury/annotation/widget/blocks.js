// Draws the tables and records of a source, as annotation/display/source_tables.py describes them. Every page uses it.

import { h } from "./dom.js";

/** `words(piece)` gives the element that holds the text of a cell, a value or a paragraph. */
export function blockOf(layout, words) {
  if (layout.paragraphs)
    return h(
      ".web-page",
      layout.paragraphs.map((piece) => h("p", words(piece))),
    );
  return layout.body ? tableOf(layout, words) : h(".record", fieldsOf(layout, words));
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
    return h(heads ? "th" : "td", options, h("bdi", words(piece)));
  };
  const rows = (all, scope) => all.map((row) => h("tr", row.map(cell(scope))));
  const table = h("table", head.length > 0 && h("thead", rows(head, "col")), h("tbody", rows(body, "row")));
  const caption = titles.map((piece) => h("p.caption", words(piece)));
  const scroller = h(".cells", { tabindex: 0, role: "group", "aria-label": "Table" }, table);
  return h(
    ".tabular",
    { dir: directionOf(table.rows[0].textContent + (table.rows[1]?.textContent ?? "")) },
    caption,
    scroller,
  );
}

function fieldsOf(layout, words) {
  if (layout.value) return h("bdi", words(layout.value));
  if (layout.body) return tableOf(layout, words);
  if (layout.fields.every((field) => field.key === null)) {
    const plain = layout.fields.every((field) => field.value);
    return h(
      plain ? "ul.values" : "ol.items",
      layout.fields.map((field) => h("li", fieldsOf(field, words))),
    );
  }
  const entries = layout.fields.map((field) => {
    const nested =
      !field.value && !field.fields?.every((inner) => inner.key === null && inner.value) ? "nested" : null;
    return [
      h("dt", { class: nested }, h("bdi", field.key ?? "")),
      h("dd", { class: nested }, fieldsOf(field, words)),
    ];
  });
  return h("dl", { dir: directionOf(layout.fields.map((field) => field.key).join("")) }, entries);
}

/** The first letter decides, as it does for a paragraph. `dir="auto"` would pass over the isolated cells. */
function directionOf(text) {
  return /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u.test(text) ? "rtl" : "ltr";
}
