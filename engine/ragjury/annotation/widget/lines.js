// The words of a recording, an image or a PDF: a line for each segment, to search and to highlight.

import { fill, h } from "./dom.js";
import { pieces } from "./text.js";

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Each style of highlight has a sign and a name, so that none is told by its colour alone. */
export const HIGHLIGHTS = {
  conflict: ["!", "Says otherwise"],
  support: ["✓", "Supports the claim"],
  closest: ["≈", "Closest, but not enough"],
  likely: ["◆", "Likely moment"],
  moment: ["⚑", "Marked moment"],
};

/** Seconds as 0:07 or 1:02:07. */
export function clock(seconds) {
  const whole = Math.floor(seconds + 0.001);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** What went wrong in reading the file, and what the reader should know. */
export function remarks({ problem, notes }) {
  const folded =
    notes.length > 0 &&
    h(
      "details.remarks",
      h("summary", `${plural(notes.length, "note")} on this source`),
      notes.map((note) => h("p", note)),
    );
  return [problem && h(".notice.warning", `Not all of it could be read: ${problem}.`), folded];
}

/** Its elements are made when first wanted, since an hour's recording has over a thousand lines. */
class Line {
  styles = new Set();
  #draw;
  #words;
  #node;

  constructor(segment, draw) {
    this.segment = segment;
    this.#draw = draw;
  }

  get words() {
    this.#words ??= h("span.words", this.segment.text);
    return this.#words;
  }

  get node() {
    this.#node ??= this.#draw(this.segment, this.words);
    return this.#node;
  }
}

/** `draw(segment, words)` gives the element of a line, around the element that holds its words. */
export function linesOf(segments, draw) {
  const all = segments.map((segment) => new Line(segment, draw));
  const lit = {};
  let marked = new Set();

  /** The lines that a segment covers. A judge's segment may join several, or be part of one. */
  function under({ modality, page, start, end, text }) {
    const meets = (own) => (own.start < end && own.end > start) || own.start === start;
    const near = all.filter(
      ({ segment }) =>
        segment.modality === modality && (segment.page ?? null) === (page ?? null) && meets(segment),
    );
    const quoted = near.filter(
      ({ segment }) => text && (text.includes(segment.text) || segment.text.includes(text)),
    );
    if (quoted.length || !page || !text) return quoted.length ? quoted : near;
    // A page that was read again since the verdict may count its characters otherwise.
    const moved = all.filter(
      ({ segment }) =>
        segment.page === page && (segment.text === text || (segment.piece && text.includes(segment.text))),
    );
    return moved.length ? moved : near;
  }

  function dress({ node, styles }) {
    const style = Object.keys(HIGHLIGHTS).find((name) => styles.has(name));
    if (style) Object.assign(node.dataset, { lit: style, sign: HIGHLIGHTS[style][0] });
    else for (const name of ["lit", "sign"]) delete node.dataset[name];
    node.title = style ? HIGHLIGHTS[style][1] : "";
  }

  return {
    all,
    /** The line of a span or a segment, if it has one. */
    at: (place) => place.line ?? under(place.segment ?? place)[0],
    highlight(segments, style) {
      const before = lit[style] ?? [];
      lit[style] = segments.flatMap(under);
      for (const line of before) line.styles.delete(style);
      for (const line of lit[style]) line.styles.add(style);
      [...before, ...lit[style]].forEach(dress);
    },
    find: (pattern) =>
      all.flatMap((line) =>
        Array.from(line.segment.text.matchAll(pattern), (match) => ({
          line,
          start: match.index,
          end: match.index + match[0].length,
        })),
      ),
    mark(spans) {
      const found = new Set(spans.map((span) => span.line));
      for (const line of new Set([...marked, ...found])) {
        const { text } = line.segment;
        fill(
          line.words,
          pieces(
            text,
            { start: 0, end: text.length },
            spans.filter((span) => span.line === line),
          ),
        );
      }
      marked = found;
    },
  };
}
