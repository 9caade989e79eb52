// What is said and shown in a recording. It follows playback until the reader scrolls it.

import { fill, h } from "./dom.js";
import { clock, linesOf } from "./lines.js";

const WORDINGS = {
  recognised: "Recognised speech, which may hold errors",
  subtitles: "Subtitles, which may differ from the sound",
  "embedded subtitles": "The file's subtitles, which may differ from the sound",
  transcript: "A given transcript, which may differ from the sound",
};
// A group of lines is filled when it comes near the view, which keeps an hour's transcript quick.
const GROUP_LINES = 16;
const SCROLL_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown", "Home", "End"];

export function transcriptOf(passage, isTimed, seek) {
  const worded = passage.segments
    .filter((segment) => segment.modality !== "frame")
    .toSorted((one, other) => one.start - other.start);
  const lines = linesOf(worded, (segment, words) => {
    if (!isTimed(segment)) return h(".cue.plain", h("p", words));
    const onclick = () => void (isSelecting() || seek(segment.start));
    const shown = segment.modality === "ocr";
    return h(
      shown ? ".cue.shown" : ".cue",
      { onclick },
      h("time", clock(segment.start)),
      h("p", shown && h("span.kind", "On screen"), words),
    );
  });
  const groups = Array.from({ length: Math.ceil(worded.length / GROUP_LINES) }, () => h(".cue-group"));
  const origins = new Set(worded.map((segment) => WORDINGS[segment.origin]).filter(Boolean));
  const heading =
    [...origins].join(". ") ||
    (worded.length ? "No speech was found. Text read from the screen may hold errors" : "");
  const empty = !worded.length && h("p.none", absence(passage));
  const list = h(".cues", { tabindex: 0, role: "group", "aria-label": "Transcript" }, groups, empty);
  const resume = h(
    "button.button.resume",
    { type: "button", hidden: "", onclick: () => follow(true) },
    "Follow playback",
  );
  const timed = lines.all.filter(({ segment }) => isTimed(segment));
  const spoken = timed.filter(({ segment }) => segment.modality === "speech");
  const followed = spoken.length ? spoken : timed;
  let current;
  let wanted;

  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries)
        if (isIntersecting) open(groups.indexOf(/** @type {HTMLElement} */ (target)));
    },
    { root: list, rootMargin: "300px 0px" },
  );
  for (const group of groups) nearing.observe(group);
  open(0);

  function open(number) {
    if (groups[number]?.hasChildNodes() !== false) return;
    nearing.unobserve(groups[number]);
    fill(
      groups[number],
      lines.all.slice(number * GROUP_LINES, (number + 1) * GROUP_LINES).map((line) => line.node),
    );
  }

  const isSelecting = () => !getSelection().isCollapsed && list.contains(getSelection().anchorNode);
  const leave = () => (resume.hidden = !followed.length || list.scrollHeight <= list.clientHeight);
  for (const type of ["wheel", "touchmove"]) list.addEventListener(type, leave, { passive: true });
  list.onpointerdown = (event) => void (event.target === list && leave());
  list.onkeydown = (event) => void (SCROLL_KEYS.includes(event.key) && leave());

  /** Only the list moves, and once a frame: by then it is on the page, and has one place to go. */
  function centre(line) {
    wanted = line;
    requestAnimationFrame(() => {
      if (wanted !== line || isSelecting()) return;
      for (const step of [-0.5, 0, 0.5]) open(Math.floor(lines.all.indexOf(line) / GROUP_LINES + step));
      const [own, outer] = [line.node.getBoundingClientRect(), list.getBoundingClientRect()];
      list.scrollTop += own.top - outer.top - Math.max(0, (outer.height - own.height) / 3);
    });
  }

  function follow(again) {
    if (again) resume.hidden = true;
    if (resume.hidden && followed.length) centre(current ?? lines.all[0]);
  }

  return {
    lines,
    element: h(".transcript", heading && h("p.wording", heading), list, resume),
    /** Catch up with playback. After a seek, it follows again. */
    tell(seconds, sought = false) {
      const line = followed.findLast(({ segment }) => segment.start <= seconds + 0.05);
      if (line === current && !sought) return;
      current?.node.removeAttribute("aria-current");
      current = line;
      current?.node.setAttribute("aria-current", "true");
      follow(sought);
    },
    show: centre,
  };
}

function absence({ kind, indexed }) {
  if (!indexed) return "There is no transcript until the project has been scored.";
  return kind === "audio" ? "No speech was found." : "No speech and no on-screen text were found.";
}
