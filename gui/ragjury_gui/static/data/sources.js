// The project's media, and the sources that cannot be read.

import { h } from "/widget/dom.js";
import { count, whole } from "../kit/format.js";
import { card, named } from "../kit/parts.js";

const KINDS = { video: "video", audio: "audio file", image: "image", pdf: "PDF" };
const MOST_NAMED = 3;

export function sourcesCard({ contents: { media, faults } }) {
  const held = Object.entries(KINDS).flatMap(([kind, noun]) => (media[kind] ? count(media[kind], noun) : []));
  if (!held.length && !faults.length) return null;
  const list = (names) => names.map((name, index) => [index > 0 && ", ", named(name)]);
  const fault = ({ cause, names, total }) => {
    const others =
      total > MOST_NAMED &&
      h(
        "details",
        h("summary", `and ${whole(total - MOST_NAMED)} more`),
        list(names.slice(MOST_NAMED)),
        total > names.length && " …",
      );
    return h("li", h("strong", list(names.slice(0, MOST_NAMED))), `: ${cause}.`, others);
  };
  const faulty = faults.reduce((sum, { total }) => sum + total, 0);
  return card(
    "Sources",
    faulty > 0 && h("span.tag.warning", `${whole(faulty)} missing or unreadable`),
    h(
      ".stack",
      held.length > 0 && h("p", `${held.join(", ")}.`),
      faulty > 0 && h("ul.lines.faults", faults.map(fault)),
      faulty > 0 &&
        h(
          "p.muted.small",
          "Where the judge cannot read a source, a claim that might rest on it gets no verdict rather than a no.",
        ),
    ),
  );
}
