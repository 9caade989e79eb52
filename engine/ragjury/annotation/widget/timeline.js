// Where the evidence lies in a recording: a lane for each modality, the highlights, and a cited clip.

import { fill, h } from "./dom.js";
import { clock, HIGHLIGHTS } from "./lines.js";

const LANES = { speech: "Speech", ocr: "Screen text", frame: "Frames" };
const LANE_WIDTH = 1000;

export function timelineOf({ kind, segments, clip, duration }, { seek, frameUrl }) {
  const lanes = Object.keys(LANES).filter((modality) =>
    segments.some((segment) => segment.modality === modality),
  );
  const frames = segments.filter((segment) => segment.modality === "frame");
  const lit = {};
  let [from, to] = [0, 1];
  let now = 0;

  const tracks = h(".tracks");
  const flags = h(".flags");
  const head = h(".playhead");
  const peekPicture = h("img", {
    alt: "",
    hidden: "",
    onload: () => (peekPicture.hidden = false),
    onerror: () => (peekPicture.hidden = true),
  });
  const peekTime = h("span");
  const peek = h(".peek", peekPicture, peekTime);
  const options = {
    role: "slider",
    tabindex: 0,
    "aria-label": "Timeline of the evidence",
    onpointermove: preview,
    onclick: (event) => seek(timeAt(event)),
  };
  const area = h(".area", options, tracks, flags, head, peek);
  const ends = h(".ends");
  const names = h(
    ".lane-names",
    { "aria-hidden": true },
    lanes.map((modality) => h("span", LANES[modality])),
  );

  const share = (seconds) => Math.min(1, Math.max(0, (seconds - from) / (to - from)));

  function place(node, start, end = start) {
    Object.assign(node.style, {
      left: `${100 * share(start)}%`,
      width: `${100 * (share(end) - share(start))}%`,
    });
    return node;
  }

  function timeAt({ clientX }) {
    const { left, width } = area.getBoundingClientRect();
    return from + Math.min(1, Math.max(0, (clientX - left) / width)) * (to - from);
  }

  function preview(event) {
    const seconds = timeAt(event);
    const frame = kind === "video" && frames.findLast(({ start }) => start <= seconds);
    const address = frame && frameUrl?.(frame);
    if (!address) peekPicture.removeAttribute("src");
    else if (peekPicture.getAttribute("src") !== address) peekPicture.src = address;
    peek.style.left = `clamp(60px, ${100 * share(seconds)}%, 100% - 60px)`;
    fill(peekTime, clock(seconds));
  }

  /** One path for a whole lane, with bars that touch joined. A frame is a tick where it was taken. */
  function lane(modality) {
    const bars = [];
    for (const { start, end } of segments.filter((segment) => segment.modality === modality)) {
      const left = LANE_WIDTH * share(start);
      const right = modality === "frame" ? left + 4 : Math.max(left + 1.5, LANE_WIDTH * share(end) - 1.5);
      const last = bars.at(-1);
      if (last && left >= last.left && left <= last.right) last.right = Math.max(last.right, right);
      else bars.push({ left, right });
    }
    const d = bars.map(({ left, right }) => `M${left.toFixed(1)} 0v1H${right.toFixed(1)}V0z`).join("");
    const drawing = h(
      "svg",
      { viewBox: `0 0 ${LANE_WIDTH} 1`, preserveAspectRatio: "none" },
      h("path", { d }),
    );
    return h(".lane", { "data-lane": modality }, drawing);
  }

  function drawFlags() {
    const flag =
      (style) =>
      ({ modality, start, end }) => {
        const [sign, name] = HIGHLIGHTS[style];
        const onclick = (event) => {
          event.stopPropagation();
          seek(start);
        };
        const node = h(
          ".flag",
          { "data-lit": style, title: `${name}, at ${clock(start)}`, onclick },
          h("span", sign),
        );
        if (lanes.includes(modality)) node.style.setProperty("--lane", String(lanes.indexOf(modality)));
        else node.classList.add("across");
        return place(node, start, end);
      };
    fill(
      flags,
      Object.entries(lit).map(([style, own]) => own.map(flag(style))),
    );
  }

  /** A clip fills the middle of the timeline, so that it can be seen in a long recording. */
  function measure(length) {
    const whole = length || Math.max(1, ...segments.map((segment) => segment.end), clip?.[1] ?? 0);
    const margin = clip && Math.max(5, (clip[1] - clip[0]) / 2);
    [from, to] =
      clip && clip[0] < whole
        ? [Math.max(0, clip[0] - margin), Math.min(whole, clip[1] + margin)]
        : [0, whole];
    const outside = clip && [place(h(".outside"), from, clip[0]), place(h(".outside"), clip[1], to)];
    fill(tracks, lanes.length ? lanes.map(lane) : h(".lane"), outside);
    fill(ends, h("span", clock(from)), h("span", clock(to)));
    area.ariaValueMin = String(from);
    area.ariaValueMax = String(to);
    drawFlags();
    tell(now);
  }

  function tell(seconds) {
    now = seconds;
    head.style.left = `${100 * share(seconds)}%`;
    area.ariaValueNow = String(Math.round(seconds));
    area.ariaValueText = clock(seconds);
  }

  measure(duration);
  return {
    element: h(".timeline", names, area, ends),
    measure,
    tell,
    highlight(own, style) {
      lit[style] = own;
      drawFlags();
    },
  };
}
