// For each file that is not Unicode: the encoding that it is read in, the text that this gives, and the others.

import { h } from "/widget/dom.js";
import { menu, named } from "./parts.js";

export function encodingStep(files, choose) {
  const row = ({ name, encoding }) =>
    h(
      "div",
      h(
        ".row",
        h("strong.clip.grow", { title: name }, named(name)),
        menu("Encoding", encoding.choices, encoding.name, (chosen) => choose(name, chosen)),
      ),
      h("q", { dir: "auto" }, encoding.excerpt),
    );
  const waiting = files.filter((file) => file.encoding && !file.imported);
  if (waiting.length === 0) return null;
  return h(
    ".encodings",
    { role: "group", "aria-label": "Encodings" },
    h("p.muted.small", "Not saved as UTF-8. If the quoted text looks wrong, choose another encoding."),
    waiting.map(row),
  );
}
