// Labels on their way to the server. An event leaves the browser's storage only when a receipt names it.

import { Journal } from "/widget/journal.js";
import { callInTime, Errand } from "./errand.js";

const BATCH = 100;
const CLAIM_EXCERPT = 120;

const sameName = (one, other) => one.toLowerCase() === other.toLowerCase();
export const belongsTo = (event, { session, annotator }) =>
  event.session === session && sameName(event.annotator, annotator);

/** It also sends what earlier visits left behind. It fires "event" for each new one, from any tab, "revealed" and "change". */
export class Outbox extends EventTarget {
  #app;
  #name;
  #journal;
  #errand = new Errand(
    () => this.#send(),
    () => this.#changed(),
  );

  constructor(app) {
    super();
    this.#app = app;
    this.#name = app.user.name;
    this.#journal = new Journal(`ragjury/outbox/${app.status.project}/`, (event) =>
      event ? this.#added(event) : this.#changed(),
    );
    addEventListener("online", () => this.hurry());
    addEventListener("beforeunload", (event) => this.fragile && event.preventDefault());
    this.#errand.run();
  }

  /** Oldest first. */
  get pending() {
    return this.#own().filter((event) => !event.rejected);
  }

  get rejected() {
    return this.#own().filter((event) => event.rejected);
  }

  get fragile() {
    return this.#journal.fragile;
  }

  get error() {
    return this.#errand.error;
  }

  add({ session, annotator }, { check_id, claim }, answer) {
    this.#added(
      this.#journal.add({ session, annotator, check_id, claim: claim.slice(0, CLAIM_EXCERPT), ...answer }),
    );
  }

  dismissRejected() {
    for (const event of this.rejected) this.#journal.remove(event);
    this.#changed();
  }

  hurry() {
    this.#errand.hurry();
  }

  // These stay the labels of whoever opened the page, whoever signs in later. Other people's wait for them.
  #own() {
    return this.#journal.events.filter((event) => !this.#name || sameName(event.annotator, this.#name));
  }

  #added(event) {
    this.dispatchEvent(new CustomEvent("event", { detail: event }));
    this.#changed();
    this.#errand.runSoon();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  async #send() {
    const [first] = this.pending;
    if (!first) return;
    const events = this.pending.filter((event) => belongsTo(event, first)).slice(0, BATCH);
    const {
      saved,
      rejected,
      revealed = {},
    } = await callInTime(this.#app, "save_labels", {
      session: first.session,
      annotator: first.annotator,
      events,
    });
    for (const event of events) {
      if (saved.includes(event.event_id)) this.#journal.remove(event);
      else if (event.event_id in rejected)
        this.#journal.put({ ...event, rejected: rejected[event.event_id] });
      else throw new Error("The server's receipt left a label out.");
    }
    this.dispatchEvent(new CustomEvent("revealed", { detail: revealed }));
    if (this.pending.length) this.#errand.run();
  }
}
