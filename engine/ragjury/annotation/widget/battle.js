// A battle: the query, two answers side by side, and the source that a citation has opened.

import { answerColumn } from "./answer.js";
import { keyCap } from "./controls.js";
import { fill, h } from "./dom.js";
import { evidencePane } from "./evidence.js";
import { mediaView } from "./player.js";

// Not A and B: the B key means "both bad". Nor left and right, since a narrow screen stacks them.
const PLACES = { first: 1, second: 2 };

/** The kind as it is on screen, where `first` stands for the answer on the left. */
export function asSeen(kind) {
  const seen = (choice) =>
    PLACES[choice.name] ? { ...choice, title: `Answer ${PLACES[choice.name]} is better` } : choice;
  return { ...kind, choices: kind.choices.map(seen) };
}

/** Turn a choice on screen into the one in the check's order, or the other way round. */
export function turned(name, { ballot }) {
  return (ballot && { first: ballot.left.side, second: ballot.right.side }[name]) ?? name;
}

/** `guide` is the element with the guidelines. `changed` is called when a recording comes or goes. */
export function battlePane(addressesOf, guide, changed) {
  const evidence = evidencePane(addressesOf);
  const query = h("section.pane.query", { "aria-label": "Query", "aria-live": "polite", tabindex: 0 });
  const top = h(".top");
  const sides = h(".sides", { tabindex: 0, role: "group", "aria-label": "The two answers" });
  const element = h(".battle", top, h(".ring", sides, evidence.element));
  let task = null;
  let keys = {};
  let voices = [];
  /** `{ button, source }` while a source is open. */
  let opened = null;
  /** The spoken answer that was last clicked or played. */
  let heard = null;

  const closer = h(
    "button.button.quiet",
    { type: "button", onclick: () => shut(true) },
    "Close",
    keyCap("esc"),
  );
  evidence.element.firstElementChild.append(closer);
  evidence.element.hidden = true;
  for (const type of ["pointerdown", "focusin", "play"]) {
    sides.addEventListener(
      type,
      ({ target }) => (heard = voices.find((view) => view.element.contains(target)) ?? heard),
      true,
    );
  }

  const sourceOf = (digest) => task.sources.find((source) => source.digest === digest);
  const focus = () => sides.focus({ preventScroll: true });
  const sourceIsRecording = () => ["audio", "video"].includes(opened?.source.media?.kind);

  function show(next, kind, commands) {
    pause();
    task = next;
    keys = commands;
    const { turns, left, right } = task.ballot;
    const turn = ([role, text]) => h(".turn", h("span.muted", role), h("p", { dir: "auto" }, text));
    fill(
      query,
      turns.length > 0 && h("div", h("h2", kind.context_title), turns.map(turn)),
      h(
        "div",
        h("h2", kind.claim_title),
        task.claim.trim()
          ? h("p.claim", { dir: "auto" }, task.claim)
          : h("p.muted", "The query's text was not given."),
      ),
    );
    query.querySelector(".claim")?.classList.toggle("long", task.claim.length > 200);
    if (!top.contains(guide)) fill(top, query, guide);
    fill(sides, column(1, left), column(2, right));
    shut(false);
    // The query comes after its earlier turns, and it is what must be in view.
    query.scrollTop = turns.length ? /** @type {HTMLElement} */ (query.lastChild).offsetTop - 8 : 0;
    sides.scrollTop = 0;
    focus();
  }

  function column(place, answer) {
    const spoken = answer.recording && sourceOf(answer.recording);
    const player = spoken?.media && mediaView(spoken.media, addressesOf(spoken));
    if (player) voices.push(player);
    return answerColumn(place, answer, player, ({ source, clip }, button) => {
      if (opened?.button === button) return shut(true);
      open(sourceOf(answer.sources[source - 1]), clip, `Source ${source} of answer ${place}`, button);
    });
  }

  function open(whole, clip, title, button) {
    const timed = clip && ["audio", "video"].includes(whole.media?.kind);
    const source = timed ? { ...whole, media: { ...whole.media, clip } } : whole;
    opened?.button.setAttribute("aria-expanded", false);
    opened = { button, source };
    button.setAttribute("aria-expanded", true);
    evidence.element.hidden = false;
    evidence.show(
      { sources: [source], evidence: [source.digest], hint: null },
      { evidence_title: title },
      keys,
    );
    button.scrollIntoView({ block: "nearest" });
    evidence.focus();
    changed();
  }

  function shut(refocus) {
    evidence.pause();
    evidence.element.hidden = true;
    opened?.button.setAttribute("aria-expanded", false);
    if (refocus) opened?.button.focus();
    opened = null;
    changed();
  }

  /** Go through the citations of one answer and then the other. A source that the words do not cite comes after them. */
  function nextSource() {
    const buttons = [...sides.children].flatMap((side) => {
      const all = [...side.querySelectorAll("button.cite")];
      const named = (button) => button.title.split(",")[0];
      return all.filter(
        (button) =>
          button === opened?.button ||
          !button.closest("footer") ||
          all.find((other) => named(other) === named(button)) === button,
      );
    });
    const next = buttons[buttons.indexOf(opened?.button) + 1];
    if (next) return /** @type {HTMLElement} */ (next).click();
    shut(false);
    focus();
  }

  function pause() {
    evidence.pause();
    for (const view of voices) view.release();
    voices = [];
    heard = null;
  }

  function handleKey(event) {
    if (
      event.key === "Escape" &&
      opened &&
      !event.defaultPrevented &&
      !event.target.closest?.("input") &&
      !document.querySelector("dialog[open]")
    )
      return shut(true);
    const voice = voices.find((view) => view.playing);
    if (!voice && sourceIsRecording()) return evidence.handleKey(event);
    (voice ?? heard ?? voices[0])?.handleKey(event);
  }

  return {
    element,
    show,
    focus,
    pause,
    handleKey,
    nextSource,
    search: () => opened && evidence.search(),
    /** Whether a recording is on screen. The arrow keys are then its own, so that no rewind casts a vote. */
    get listening() {
      return voices.length > 0 || sourceIsRecording();
    },
    close() {
      pause();
      evidence.close();
    },
  };
}
