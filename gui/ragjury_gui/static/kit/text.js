// A text with some of its spans marked.

import { h } from "./dom.js";

/** Offsets count code points, as Python does; a JavaScript string counts an emoji as two. */
export function markedText(text, spans, kind) {
  const letters = spans.length ? Array.from(text) : null;
  const pieces = [];
  let done = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    pieces.push(letters.slice(done, from).join(""), h("mark", { class: kind }, letters.slice(from, end).join("")));
    done = end;
  }
  return h("p.verbatim", { dir: "auto" }, pieces, letters ? letters.slice(done).join("") : text);
}
