// Audio or video: the browser's own player, with a timeline and a transcript that follow it.

import { fill, h } from "./dom.js";
import { clock, remarks } from "./lines.js";
import { loaderOf } from "./loader.js";
import { timelineOf } from "./timeline.js";
import { transcriptOf } from "./transcript.js";

const JUMP_S = 5;
const SPEEDS = [0.5, 0.75, 1, 1.25, 1.5, 2];
// One speed holds for every recording on the page, and one recording plays at a time.
const listening = { speed: 1, to: null };

export function recordingView(passage, { url, frameUrl }) {
  const { kind, clip } = passage;
  // Each sentence of a transcript without times spans the whole recording.
  const isTimed = ({ origin, start, end }) =>
    !(origin === "transcript" && !start && end >= (passage.duration ?? 0));
  // The controls' menu would close as soon as it opened, since `takeFocus` takes the focus from it.
  const menuless = {
    controlslist: "nodownload noplaybackrate noremoteplayback",
    disablepictureinpicture: "",
  };
  const media = h(kind, { controls: "", preload: "metadata", playsinline: "", ...menuless });
  const loader = loaderOf(media, url, "recording");
  const timeline = timelineOf({ ...passage, segments: passage.segments.filter(isTimed) }, { seek, frameUrl });
  const transcript = transcriptOf(passage, isTimed, (seconds) =>
    seek(Math.max(seconds, clip?.[0] ?? 0), { play: true }),
  );
  const speed = h("button.button.quiet.speed", {
    type: "button",
    title: "Speed ( - and + )",
    onclick: () => setSpeed(SPEEDS[SPEEDS.indexOf(listening.speed) + 1] ?? SPEEDS[0]),
  });
  const cited =
    clip &&
    h(
      "p.cited",
      "Only ",
      h("strong", `${clock(clip[0])} to ${clock(clip[1])}`),
      " of this recording counts.",
    );
  const screen = h(".screen", { tabindex: -1 }, media, loader.element);
  const element = h(
    ".player",
    { "data-kind": kind },
    cited,
    h(".stage", screen, transcript.element, h(".under", timeline.element, speed)),
    remarks(passage),
  );
  const starts = [...new Set(passage.segments.map((segment) => segment.start))].sort(
    (one, other) => one - other,
  );
  // Where playback is, or is to be once the file has loaded.
  let time = clip?.[0] ?? 0;
  let playWhenLoaded = false;

  function seek(seconds, { play = false } = {}) {
    time = Math.min(Math.max(0, seconds), media.duration || passage.duration || Infinity);
    if (media.readyState) media.currentTime = time;
    tell(true);
    if (play) start();
  }

  function start() {
    playWhenLoaded = !media.readyState;
    loader.load();
    // A browser may refuse to play before the first click or key. Its own button still works.
    if (media.readyState) media.play().catch(() => {});
  }

  function pause() {
    playWhenLoaded = false;
    media.pause();
  }

  function tell(sought) {
    timeline.tell(time);
    transcript.tell(time, sought);
  }

  function setSpeed(rate) {
    media.defaultPlaybackRate = media.playbackRate = listening.speed = rate;
    fill(speed, `${rate}×`);
  }

  function jump(step, toSegment) {
    if (!toSegment) return seek(time + step * JUMP_S);
    // Just after a line has begun, "back" means the one before it.
    seek(
      (step > 0 ? starts.find((at) => at > time + 0.05) : starts.findLast((at) => at < time - 1)) ??
        (step > 0 ? time : 0),
    );
  }

  function actionOf({ key, shiftKey, target, repeat }) {
    const faster = { "+": 1, "=": 1, "-": -1 }[key];
    if (faster)
      return () =>
        setSpeed(SPEEDS[SPEEDS.findLastIndex((rate) => rate <= listening.speed) + faster] ?? listening.speed);
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (step) return () => jump(step, shiftKey);
    if (key !== " " || target.closest?.("button:not([aria-pressed=true]), summary, input")) return null;
    return () => repeat || (media.paused && !playWhenLoaded ? start() : pause());
  }

  function handleKey(event) {
    const typing =
      event.target.closest?.("input:not([type=checkbox]), select, textarea") ||
      document.querySelector("dialog[open]");
    const action =
      !(typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) &&
      actionOf(event);
    if (!action) return false;
    event.preventDefault();
    action();
    return true;
  }

  media.onloadedmetadata = () => {
    if (Number.isFinite(media.duration)) timeline.measure(media.duration);
    if (time) media.currentTime = time;
    if (playWhenLoaded) start();
  };
  media.ontimeupdate = () => {
    if (!media.readyState) return;
    const leftClip =
      clip && !media.paused && !media.seeking && time < clip[1] && media.currentTime >= clip[1];
    time = media.currentTime;
    if (leftClip) pause();
    tell(false);
  };
  media.onseeking = () => (time = media.currentTime);
  media.onplay = () => {
    if (listening.to !== media) listening.to?.pause();
    listening.to = media;
    setSpeed(listening.speed);
  };
  media.onratechange = () => setSpeed(media.playbackRate);
  // Chromium's own controls keep every key from the page for as long as one of them has the focus.
  const takeFocus = () => void setTimeout(() => screen.focus({ preventScroll: true }));
  media.onfocus = () => void (media.matches(":hover") && takeFocus());
  media.onfullscreenchange = takeFocus;
  setSpeed(listening.speed);
  timeline.tell(time);
  loader.watch(screen);

  return {
    element,
    lines: transcript.lines,
    get time() {
      return media.readyState ? media.currentTime : time;
    },
    get playing() {
      return !media.paused || playWhenLoaded;
    },
    seek,
    pause,
    handleKey,
    release() {
      pause();
      loader.release();
    },
    highlight(segments, style) {
      timeline.highlight(segments.filter(isTimed), style);
      transcript.lines.highlight(segments, style);
    },
    reveal(place, options) {
      const line = transcript.lines.at(place);
      const segment = place.line?.segment ?? place.segment ?? place;
      if (isTimed(segment)) seek(Math.max(segment.start, clip?.[0] ?? 0), options);
      element.scrollIntoView({ block: "nearest" });
      if (line) transcript.show(line);
    },
  };
}
