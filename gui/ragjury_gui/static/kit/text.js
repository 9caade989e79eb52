// A text with some of its spans marked.

import { textView } from "/widget/text.js";

/** The spans are segments. With the text's `layout`, its tables and records are drawn as such. */
export function markedText(text, spans, kind, layout = []) {
  const view = textView({ text, layout });
  view.mark(spans.map((span) => ({ ...view.locate(span), style: kind })));
  view.element.classList.add("verbatim");
  return view.element;
}
