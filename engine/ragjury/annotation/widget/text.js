// Shows one source that is a text, with its tables and records. Only the prose in view is laid out.

import { blockOf } from "./blocks.js";
import { fill, h } from "./dom.js";

const BLOCK_LENGTH = 2000;
// What stands around a table or a record and says nothing: blank lines, and the fences of its code block.
const BEFORE_BLOCK = /(?:^|\n)[ \t]*(?:```+|~~~+)\w+\s*$/;
const AFTER_BLOCK = /^\s*(?:```+|~~~+)[ \t]*(?=\r?\n|$)/;

/**
 * A view of a source is `{ element, locate, find, mark }`. `locate(hint)` and `find(pattern)` give
 * spans, and `mark(spans)` marks each span with its `style`, in place of the marks before.
 */
export function textView({ text, layout = [] }) {
  const units = unitsIn(text);
  const runs = [];

  /** A stretch of the source in an element of its own. `shown` is its text if that is not the source's. */
  function run(node, start, end, shown = null, places = []) {
    const own = { node, start, end, shown, places, marked: false, text: shown ?? text.slice(start, end) };
    runs.push(own);
    return fill(node, own.text);
  }

  function words(piece) {
    const inShown = piece.runs && unitsIn(piece.text);
    const places = piece.runs?.map(([shown, written]) => [inShown(shown), units(written)]);
    return run(h("span"), units(piece.start), units(piece.end), piece.text, places);
  }

  function prose(start, end) {
    if (layout.length) [start, end] = withoutMargins(text, start, end);
    return cut(text, start, end).map(([from, to]) => run(h("p", { dir: "auto" }), from, to));
  }

  const nodes = [];
  let done = 0;
  for (const block of layout) {
    nodes.push(prose(done, units(block.start)), blockOf(block, words));
    done = units(block.end);
  }
  nodes.push(prose(done, text.length));

  return {
    element: h(text.length > 3 * BLOCK_LENGTH ? ".text.long" : ".text", nodes),
    locate: ({ start, end }) => ({ start: units(start), end: units(end) }),
    find: (pattern) =>
      layout.length ? runs.flatMap((own) => matchesIn(own.text, pattern, own)) : matchesIn(text, pattern),
    mark(spans) {
      for (const own of runs) {
        const inside = spans.filter((span) =>
          span.run ? span.run === own : span.start < own.end && span.end > own.start,
        );
        const whole = { start: 0, end: own.text.length };
        if (inside.length || own.marked)
          fill(
            own.node,
            pieces(
              own.text,
              whole,
              inside.map((span) => within(own, span)),
            ),
          );
        own.marked = inside.length > 0;
      }
    },
  };
}

/** With a `run`, a span counts the characters that it shows, and not those of the source. */
function matchesIn(text, pattern, run = null) {
  return Array.from(text.matchAll(pattern), (match) => ({
    start: match.index,
    end: match.index + match[0].length,
    run,
  }));
}

/** A span of the source as a span of what a run shows. Where that cannot be told, it is all of it. */
function within({ start, text, shown, places }, span) {
  if (span.run) return span;
  if (shown === null) return { ...span, start: span.start - start, end: span.end - start };
  if (!places.length) return { ...span, start: 0, end: text.length };
  const place = (offset) => {
    const index = Math.max(
      0,
      places.findLastIndex(([, written]) => written <= offset),
    );
    return Math.min(places[index][0] + offset - places[index][1], places[index + 1]?.[0] ?? text.length);
  };
  return { ...span, start: place(span.start), end: place(span.end) };
}

function withoutMargins(text, start, end) {
  if (start > 0) start += AFTER_BLOCK.exec(text.slice(start, end))?.[0].length ?? 0;
  if (end < text.length)
    end -= BEFORE_BLOCK.exec(text.slice(Math.max(start, end - 40), end))?.[0].length ?? 0;
  const own = text.slice(start, end);
  return own.trim() ? [end - own.trimStart().length, start + own.trimEnd().length] : [start, start];
}

/** Blocks end at a line's end if there is one near, or else after a sentence or a word. */
function cut(text, start, until) {
  const blocks = [];
  while (start < until) {
    const from = start + BLOCK_LENGTH;
    const ahead = text.slice(from, Math.min(until, from + BLOCK_LENGTH));
    const stop = /\n/.exec(ahead) ?? /[.!?؟]\s|[。！？]/.exec(ahead) ?? /\s|[^\ud800-\udbff]$/.exec(ahead);
    const end =
      ahead.length < BLOCK_LENGTH ? until : from + (stop ? stop.index + stop[0].length : BLOCK_LENGTH - 1);
    blocks.push([start, end]);
    start = end;
  }
  return blocks;
}

/** The text of a block, with a <mark> wherever a span lies. */
export function pieces(text, block, spans) {
  const inner = spans
    .flatMap(({ start, end }) => [start, end])
    .filter((at) => at > block.start && at < block.end);
  const edges = [...new Set([block.start, ...inner, block.end])].sort((one, other) => one - other);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const styles = spans.filter((span) => span.start <= start && span.end >= end).map((span) => span.style);
    return styles.length
      ? h("mark", { class: styles.join(" ") }, text.slice(start, end))
      : text.slice(start, end);
  });
}

/** Turns an offset of Python's, which counts code points, into one that counts the halves of an emoji. */
function unitsIn(text) {
  const doubled = Array.from(
    text.matchAll(/[\u{10000}-\u{10ffff}]/gu),
    (match, before) => match.index - before,
  );
  return (offset) => {
    let [low, high] = [0, doubled.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (doubled[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return offset + low;
  };
}
