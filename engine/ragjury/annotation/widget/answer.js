// One answer of a battle: its recording, its words with their citations, and its sources.

import { h } from "./dom.js";
import { clock } from "./lines.js";

const TAGS = new Set(
  "p br hr h4 ul ol li blockquote pre code strong em s small table thead tbody tr th td".split(" "),
);

/** `answer` is a side of a ballot, in `place` 1 or 2. `open({ source, clip }, button)` shows a source, numbered from 1. */
export function answerColumn(place, answer, player, open) {
  const cite = (citation, look) => {
    const { source, clip } = citation;
    const span = clip && `${clock(clip[0])}–${clock(clip[1])}`;
    const name = `Source ${source} of answer ${place}${span ? `, ${span}` : ""}`;
    const onclick = ({ currentTarget }) => open(citation, currentTarget);
    return h(
      `button.cite${look}`,
      { type: "button", dir: "ltr", title: name, "aria-label": name, "aria-expanded": false, onclick },
      String(source),
      span && h("span", ` · ${span}`),
    );
  };
  // A block takes its direction from its first letter, which it would not look for in a child with a `dir`.
  const draw = (node, dir = null) => {
    if (typeof node === "string") return node;
    if (node.source === null)
      return h(
        "span.cite.dangling",
        {
          role: "img",
          title: "This citation names no source",
          "aria-label": "A citation that names no source",
        },
        "?",
      );
    if (node.source) return cite(node, "");
    return h(
      TAGS.has(node.tag) ? node.tag : "span",
      { start: node.start, dir },
      node.children.map((child) => draw(child)),
    );
  };
  const numbers = answer.sources.map((_, index) => index + 1);
  const list = (title, own, look) =>
    own.length > 0 &&
    h(
      ".listed",
      h("span", title),
      own.map((source) => cite({ source }, look)),
    );
  return h(
    "article.contender",
    { "aria-label": `Answer ${place}` },
    h("h2", `Answer ${place}`),
    player && h(".voice", player.element),
    answer.prose.length
      ? h(
          ".reply",
          answer.prose.map((block) => draw(block, "auto")),
        )
      : !player && h(".reply.muted", "This answer is empty."),
    answer.incomplete && h("p.broken.muted.small", "The answer breaks off here."),
    numbers.length > 0 &&
      h(
        "footer",
        list("Cited", answer.cited, ""),
        list(
          "Not cited",
          numbers.filter((number) => !answer.cited.includes(number)),
          ".uncited",
        ),
      ),
  );
}
