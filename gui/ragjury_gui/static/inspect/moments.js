// Where in a recording, an image or a PDF a claim is borne out, and the links that go there.

import { h } from "/widget/dom.js";
import { button, named } from "../kit/parts.js";
import { clock } from "../kit/players.js";
import { readsSources } from "./findings.js";

const ORIGINS = {
  recognised: "Recognised speech",
  subtitles: "Subtitles",
  "embedded subtitles": "Embedded subtitles",
  transcript: "Transcript",
};
const MOST_LINKS = 3;

export const sourcePlayer = ({ digest, id }) => `source ${digest} ${id}`;
export const answerPlayer = ({ system, answer }) => `answer ${answer.recording.digest} ${system}`;
export const span = (from, to) => (clock(from) === clock(to) ? clock(from) : `${clock(from)}–${clock(to)}`);

const isRecording = ({ kind }) => kind === "audio" || kind === "video";
// A transcript without times gives each of its sentences the whole recording.
const isTimed = ({ origin, start, end }, passage) =>
  isRecording(passage) && !(origin === "transcript" && !start && end >= (passage.duration ?? 0));

function modalityName({ modality, origin }, { kind = "" } = {}) {
  const ocr = { image: "Text in the image", pdf: "Scanned text" }[kind] ?? "On-screen text";
  return { speech: ORIGINS[origin] ?? "Speech", ocr, frame: "Picture", text: "Text" }[modality];
}

/** A link that plays from a moment, or that shows a page or an image. */
export function placeLink(segment, source, view) {
  const passage = view.media[source.digest];
  const timed = isTimed(segment, passage);
  const from = Math.max(segment.start, passage.clip?.[0] ?? 0);
  const text = timed ? `▶ ${clock(from)}` : segment.page ? `page ${segment.page}` : "show";
  const label = timed
    ? `Play ${source.id} from ${clock(from)}`
    : `Show ${segment.page ? `${text} of` : "it in"} ${source.id}`;
  return h(
    "button.moment",
    { "aria-label": label, title: label, onclick: () => view.goTo(source, segment) },
    text,
  );
}

export function sayingLink(side, [start, end], view) {
  const label = `Play the answer from ${clock(start)}`;
  return h(
    "button.moment",
    { "aria-label": label, title: label, onclick: () => view.hear(side, { modality: "speech", start, end }) },
    `▶ ${clock(start)}`,
  );
}

/** When the answer, if it is a recording, first makes the chosen claim. */
export function whenSaid({ side, claim, ofReference }) {
  return !ofReference && side.answer.recording && side.answer.sentences[claim.sentences[0]]?.moment;
}

/** The segments that lie in media, each with its source; those of the surest modality first. */
export function inMedia(finding, segments, view) {
  const rank = ({ segment }) => finding.modalities.indexOf(segment.modality) + 1 || Infinity;
  const placed = segments.map((segment) => ({
    segment,
    source: finding.evidence.find((source) => source.digest === segment.source),
  }));
  return placed
    .filter(({ source }) => source && view.media[source.digest])
    .sort((a, b) => Math.sign(rank(a) - rank(b)) || 0);
}

function ways(finding, segments, view) {
  const key = ({ segment, source }) => `${source.digest} ${segment.modality} ${segment.origin}`;
  return [...Map.groupBy(inMedia(finding, segments, view), key).values()].map((group) => {
    const { segment, source } = group[0];
    const links = new Map(
      group.map((each) => placeLink(each.segment, source, view)).map((link) => [link.title, link]),
    );
    const where = finding.evidence.length > 1 && h("span.muted.clip", "in ", named(source.id));
    return h(
      "span.way",
      h("strong", modalityName(segment, view.media[source.digest])),
      where,
      [...links.values()].slice(0, MOST_LINKS),
    );
  });
}

/** Which modality supports the claim and when, and which says otherwise. */
export function moments(chosen, view) {
  const { finding, side } = chosen;
  const said = whenSaid(chosen);
  const found = finding ? ways(finding, finding.segments, view) : [];
  const against = finding ? ways(finding, finding.conflict, view) : [];
  // The judge's reason usually quotes it already.
  const words = !finding?.detail && finding?.conflict.find(({ text }) => text)?.text;
  return [
    found.length > 0 && h(".ways", h("span.muted.small", finding.supported ? "Found in" : "Closest"), found),
    finding?.conflict.length > 0 &&
      h(".ways.conflict", h("strong.sign", "! Conflict"), against, words && h("q", { dir: "auto" }, words)),
    said && h(".ways", h("span.muted.small", "The answer says it at"), sayingLink(side, said, view)),
    towardsMedia(chosen, view),
  ];
}

/** A claim that is checked against the reference has no moment, but may have one by another metric. */
function towardsMedia({ claim, finding, name }, view) {
  const hasMedia = (each) => each?.evidence.some((source) => view.media[source.digest]);
  if (hasMedia(finding) || !hasMedia(claim.findings.info_p_collection) || readsSources(view.lens))
    return null;
  return h(
    "div",
    button("Look for it in the sources", () => view.go({ metric: "info_p_collection", claim: name }), {
      class: "quiet towards",
    }),
  );
}

/** Light, in every player on show, what the verdict points at and what people marked. */
export function highlight(view) {
  const { claim, finding } = view.chosen ?? {};
  const labels = [finding, ...(claim?.grounding ?? [])].flatMap((each) => each?.votes ?? []);
  const marked = labels.flatMap(({ moment }) =>
    moment ? { source: moment.source, start: moment.seconds, end: moment.seconds } : [],
  );
  const segments = finding?.segments ?? [];
  const styles = {
    support: finding?.supported ? segments : [],
    closest: finding?.supported ? [] : segments,
    conflict: finding?.conflict ?? [],
    moment: marked,
  };
  for (const source of finding?.evidence ?? view.sides.flatMap((side) => side.answer?.sources ?? [])) {
    for (const [style, own] of Object.entries(styles)) {
      view.players.get(sourcePlayer(source))?.highlight(
        own.filter((segment) => segment.source === source.digest),
        style,
      );
    }
  }
}
