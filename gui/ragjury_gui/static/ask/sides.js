// One side's answer with its citations and marks, and the source that a click has opened.

import { h } from "/widget/dom.js";
import { count, decimal, whole } from "../kit/format.js";
import { button, card, MARKS, named, notice } from "../kit/parts.js";
import { clock } from "../kit/players.js";
import { markedText } from "../kit/text.js";

const TAGS = new Set(
  "p br hr h4 ul ol li blockquote pre code strong em s small table thead tbody tr th td".split(" "),
);

export const playerOf = ({ digest }) => `source ${digest}`;

const isRecording = ({ passage }) => ["audio", "video"].includes(passage?.kind);
const titleOf = (source) =>
  isRecording(source)
    ? `${source.id.replace(/#t=\d+$/, "")} at ${clock(source.passage.clip?.[0] ?? 0)}`
    : source.id.replace(/#page=(\d+)(#\d+)?$/, ", page $1");

export function sideCard({ text, stage, answer, error, name, claims, marked }, side, view) {
  const waiting = !answer && !error;
  return h(
    "article.card.side",
    { "aria-label": `Answer ${side + 1}`, "aria-busy": waiting ? "true" : null },
    h("header", h("h2", `Answer ${side + 1}`), name && h("span.tag.system", named(name))),
    answer
      ? h(
          ".reply",
          answer.prose.map((node) => prose(node, "auto", answer, side, view)),
        )
      : text && h("p.reply.growing", { dir: "auto", class: waiting && "open" }, text),
    waiting && !text && h("p.muted", `${stage || "Waiting for the first words"} …`),
    error && notice("error", error),
    answer?.sources.length > 0 &&
      h(
        ".sources",
        { role: "group", "aria-label": "Sources" },
        answer.sources.map((source, index) => sourceButton(source, { side, source: index + 1 }, view)),
      ),
    answer && name && !view.duel.problem && claimList(claims ?? [], marked, answer, side, view),
  );
}

function prose(node, dir, answer, side, view) {
  if (typeof node === "string") return node;
  if (node.source === null) return h("span.cite.dangling", { title: "This citation names no source" }, "?");
  if (!node.source)
    return h(
      TAGS.has(node.tag) ? node.tag : "span",
      { start: node.start, dir },
      node.children.map((child) => prose(child, null, answer, side, view)),
    );
  const label = `Citation ${node.source}: ${titleOf(answer.sources[node.source - 1])}`;
  return h(
    "button.cite",
    { title: label, "aria-label": label, onclick: () => view.open({ side, ...node }) },
    String(node.source),
  );
}

function sourceButton(source, place, view) {
  const shown = view.opened?.side === place.side && view.opened.source === place.source;
  const options = {
    class: source.cited && "cited",
    title: source.cited ? "Cited" : "Retrieved, and not cited",
    "aria-pressed": shown,
    onclick: () => view.open(place),
  };
  return h(
    "button.source",
    options,
    h("strong", String(place.source)),
    h("span.clip", isRecording(source) && "▶ ", named(titleOf(source))),
  );
}

function claimList(claims, marked, answer, side, view) {
  function item({ text, supported, detail, probability, evidence }) {
    const [tone, word] =
      supported == null
        ? ["unknown", "No verdict"]
        : supported
          ? ["good", "Supported"]
          : ["bad", "Unsupported"];
    const source = evidence[0]?.[0];
    const segments = evidence.filter(([number]) => number === source).map(([, segment]) => segment);
    const where =
      source &&
      (isRecording(answer.sources[source - 1]) ? `▶ ${clock(segments[0].start)}` : `source ${source}`);
    const content = [
      h("span.mark", { class: tone, role: "img", "aria-label": word }, MARKS[tone]),
      h("span.grow", { dir: "auto" }, text, !source && detail && h("span.muted.small", ` ${detail}`)),
    ];
    const title =
      probability == null ? word : `${word}, with a probability of support of ${decimal(probability)}`;
    if (!source) return h("li", h(".claim", { title }, content));
    return h(
      "li",
      h(
        "button.claim",
        { title, onclick: () => view.open({ side, source, segments, supported }) },
        content,
        h("span.where", supported ? where : `closest: ${where}`),
      ),
    );
  }
  const judged = claims.filter((claim) => claim.supported != null);
  const lacking = claims.length - judged.length;
  const summary = !marked
    ? "The judge is marking the claims …"
    : !claims.length
      ? "It makes no claim."
      : `The judge finds ${whole(judged.filter((claim) => claim.supported).length)} of ${count(judged.length, "claim")} in its sources${lacking ? `; ${whole(lacking)} more have no verdict` : ""}`;
  return h(".claims", h("h3", { role: "status" }, summary), h("ul", claims.map(item)));
}

export function evidenceCard({ opened, duel, players, open }) {
  if (!opened) return null;
  const source = duel.sides[opened.side].answer.sources[opened.source - 1];
  const body = source.passage
    ? players.slot(playerOf(source), source.digest, source.passage)
    : markedText(source.text, opened.segments ?? [], opened.supported ? "support" : "closest");
  const title = `Source ${opened.source} of answer ${opened.side + 1}`;
  const aside = h(
    ".row",
    h("span.muted", named(titleOf(source))),
    button("Close", () => open(null), { class: "quiet" }),
  );
  return h(
    ".evidence",
    card(title, aside, source.problem ? notice("warning", "Only its id is known.") : body),
  );
}
