// Keeps an annotator's hand full, so that the next check never waits for the server.

import { Hand, withSources } from "/widget/hand.js";
import { callInTime, callOnLeaving, Errand } from "./errand.js";
import { belongsTo } from "./outbox.js";

const FULL = 30;
const LOW = 20;
const UNDO_STEPS = 100;
const MOST_UNSAVED = 200;
// A request that outlives its page may hold 64 kB.
const MOST_ON_LEAVING = 50;
const TICK_MS = 5000;
const RENEW_MS = 60_000;
const WAITING_MS = 10_000;
// Someone who has been still for this long stops renewing, and their checks go to others.
const IDLE_MS = 300_000;

export class Feed {
  /** The server's last word, or null before its first. */
  batch = null;
  /** Whether that word allows for every label given. */
  settled = false;
  hand = new Hand((task, answer) => this.#outbox.add(this.#who, task, answer));
  #app;
  #outbox;
  #who;
  #errand;
  #life = new AbortController();
  #takenAt = 0;
  #activeAt = Date.now();
  #playedAt = 0;
  /** For each check with an event that the batch being fetched may not know of: whether it is now labelled. */
  #touched = new Map();
  /** Whether there has been such an event since the last batch was asked for. */
  #behind = false;

  /** `who` is `{ session, annotator }`. `changed` is called when the server has altered the hand. */
  constructor(app, outbox, who, changed) {
    this.#app = app;
    this.#outbox = outbox;
    this.#who = who;
    this.#errand = new Errand(() => this.#take(), changed);
    const { signal } = this.#life;
    outbox.addEventListener("event", ({ detail }) => this.#notice(detail), { signal });
    outbox.addEventListener("change", () => this.#settleWhenSaved(), { signal });
    for (const type of ["keydown", "pointermove", "wheel"])
      addEventListener(type, () => (this.#activeAt = Date.now()), { signal, passive: true });
    addEventListener("timeupdate", () => (this.#playedAt = this.#activeAt = Date.now()), {
      signal,
      capture: true,
    });
    addEventListener("pagehide", () => this.#handBack(), { signal });
    addEventListener("pageshow", () => this.refill(), { signal });
    const timer = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    this.refill();
  }

  get error() {
    return this.#errand.error;
  }

  get unsaved() {
    return this.#outbox.pending.filter((event) => belongsTo(event, this.#who));
  }

  refill() {
    this.#errand.run();
  }

  hurry() {
    this.#errand.hurry();
  }

  close() {
    this.#life.abort();
    return this.#handBack();
  }

  #notice(event) {
    if (!belongsTo(event, this.#who)) return;
    const { hand } = this;
    const labelled = event.choice !== null;
    this.#touched.set(event.check_id, labelled);
    this.#behind = true;
    this.settled = false;
    hand.history.splice(0, hand.history.length - UNDO_STEPS);
    const index = hand.tasks.findIndex((task) => task.check_id === event.check_id);
    if (labelled && index >= 0) {
      // The same person labelled it in another tab.
      hand.tasks.splice(index, 1);
      hand.done += 1;
    }
    if (hand.tasks.length < LOW && hand.free) this.#errand.runSoon();
  }

  // Only a batch made after the last label was saved can say that nothing is left.
  #settleWhenSaved() {
    if (this.#behind && !this.hand.tasks.length && !this.unsaved.length) this.refill();
  }

  #tick() {
    // Someone who listens to a long recording is at work, even in another tab.
    const listening = Date.now() - this.#playedAt < TICK_MS;
    if (!listening && (document.hidden || Date.now() - this.#activeAt > IDLE_MS)) return;
    const pause = this.hand.tasks.length ? RENEW_MS : this.batch?.elsewhere ? WAITING_MS : Infinity;
    if (Date.now() - this.#takenAt > pause) this.refill();
  }

  async #take() {
    if (this.#life.signal.aborted) return;
    const { hand, unsaved } = this;
    this.#touched = new Map(unsaved.map((event) => [event.check_id, event.choice !== null]));
    this.#behind = unsaved.length > 0;
    // Labelled checks stay leased until they are saved, so that nobody else is given them.
    const held = [
      ...hand.history.map(({ task }) => task).filter((task) => this.#touched.get(task.check_id)),
      ...hand.tasks,
    ];
    const known = Object.fromEntries(
      held.flatMap((task) => task.sources.map((source) => [source.digest, source])),
    );
    const batch = await callInTime(this.#app, "take_checks", {
      ...this.#who,
      count: FULL + Math.min(this.#touched.size, MOST_UNSAVED),
      holding: held.map((task) => task.check_id),
      // Media that had no index may have one by now.
      known: Object.keys(known).filter((digest) => known[digest].media?.indexed !== false),
    });
    if (this.#life.signal.aborted) return this.#handBack();
    this.#takenAt = Date.now();
    this.#merge(batch, { ...known, ...batch.passages });
    this.settled = !this.#behind;
    this.#settleWhenSaved();
  }

  /** Take the server's list, but keep the check on screen, and allow for events that it had not seen. */
  #merge(batch, passages) {
    const { hand } = this;
    const offered = new Set(batch.tasks.map((task) => task.check_id));
    const isLabelled = (task) => this.#touched.get(task.check_id) === true;
    const isUndone = (task) => this.#touched.get(task.check_id) === false;
    const kept = hand.tasks.filter(
      (task, index) => index === 0 || isUndone(task) || offered.has(task.check_id),
    );
    const fresh = batch.tasks.filter(
      (task) => !isLabelled(task) && !kept.some((own) => own.check_id === task.check_id),
    );
    const uncounted = batch.tasks.filter(isLabelled).length;
    const overcounted = kept.filter((task) => isUndone(task) && !offered.has(task.check_id)).length;
    hand.tasks = [...kept, ...fresh.map((task) => withSources(task, passages))];
    hand.done = Math.max(0, batch.done + uncounted - overcounted);
    Object.assign(hand, {
      kinds: batch.kinds,
      guidelines: batch.guidelines,
      free: batch.free,
      reveal: batch.reveal,
    });
    this.batch = batch;
  }

  async #handBack() {
    const events = this.unsaved;
    if (events.length <= MOST_ON_LEAVING)
      await callOnLeaving(this.#app, "hand_back", { ...this.#who, events });
  }
}
