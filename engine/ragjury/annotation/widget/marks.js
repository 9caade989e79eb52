// What can be added to a label: tags, such as the modalities, and a moment in a recording.

import { keyCap } from "./controls.js";
import { fill, h } from "./dom.js";
import { clock } from "./lines.js";

// A clip's playback stops a little after its end.
const CLIP_SLACK_S = 0.5;

/** `say` tells the annotator something. */
export function marksOf(evidence, say) {
  const element = h(".marks", { role: "group", "aria-label": "Marks" });
  const marked = h("span.moment", { role: "status" });
  const offered = { tags: [], moment: false, recording: false };
  let sources = [];
  let moment = null;

  const boxes = () => [...element.querySelectorAll("input")];
  // After a click, Space should play the recording and not press the same control again.
  element.onclick = (event) => void (event.detail && setTimeout(evidence.focus));

  function offer(task, kind, keys) {
    sources = task.sources;
    const present = sources.map((source) => source.media?.kind);
    offered.tags = kind.tags.filter(
      ({ media }) => !media.length || media.some((own) => present.includes(own)),
    );
    offered.recording = present.includes("audio") || present.includes("video");
    offered.moment = offered.recording && kind.moments;
    fill(
      element,
      offered.tags.some((tag) => tag.media.length) && h("span.muted", "Supported by"),
      offered.tags.map((tag) =>
        h("label.switch", h("input", { type: "checkbox", value: tag.name }), tag.title, keyCap(tag.key)),
      ),
      offered.moment && [
        h("button.button", { type: "button", onclick: markMoment }, "Mark this moment", keyCap(keys.moment)),
        marked,
      ],
      offered.recording &&
        h("span.player-keys", h("kbd", "Space"), " play, ", h("kbd", "←"), " ", h("kbd", "→"), " jump"),
    );
    moment = null;
    fill(marked);
  }

  function markMoment() {
    if (!offered.moment) return;
    const now = evidence.now();
    const [from, to] = sources.find((source) => source.digest === now.source).media.clip ?? [0, Infinity];
    if (now.seconds < from - CLIP_SLACK_S || now.seconds > to + CLIP_SLACK_S) {
      return say(h("strong", "Not marked"), `: ${clock(now.seconds)} is outside the part that counts.`);
    }
    setMoment(now.source === moment?.source && now.seconds === moment.seconds ? null : now);
  }

  function setMoment(next) {
    if (next === moment) return;
    moment = next;
    evidence.flag(moment);
    if (!moment) return fill(marked);
    const place =
      sources.length > 1
        ? ` in source ${sources.findIndex((source) => source.digest === moment.source) + 1}`
        : "";
    fill(
      marked,
      h(
        "button.button.quiet.number",
        { type: "button", title: "Go there", onclick: revisit },
        `⚑ ${clock(moment.seconds)}${place}`,
      ),
      h("button.button.quiet", { type: "button", onclick: () => setMoment(null) }, "Clear"),
    );
  }

  function revisit() {
    if (moment) evidence.goTo(moment);
  }

  return {
    element,
    offered,
    offer,
    markMoment,
    revisit,
    toggle: (tag) =>
      boxes()
        .find((box) => box.value === tag.name)
        ?.click(),
    values: () => ({
      tags: boxes()
        .filter((box) => box.checked)
        .map((box) => box.value),
      moment,
    }),
    set(tags, at) {
      for (const box of boxes()) box.checked = tags.includes(box.value);
      setMoment(at);
    },
  };
}
