// Work that the page does with the server in the background.

const PAINT_MS = 80;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
const PATIENCE_MS = 30_000;

/** Runs `work` when asked, never twice at once. After a failure it tries again, with growing pauses. */
export class Errand {
  /** Why the last attempt failed, or null. */
  error = null;
  #work;
  #settled;
  #running = false;
  #wanted = false;
  #wake = null;

  /** `settled` is called after each attempt. */
  constructor(work, settled) {
    this.#work = work;
    this.#settled = settled;
  }

  async run() {
    this.#wanted = true;
    if (this.#running) return;
    this.#running = true;
    for (let failures = 0; this.#wanted || this.error; ) {
      this.#wanted = false;
      this.error = await this.#work().then(
        () => null,
        (error) => error,
      );
      failures = this.error ? failures + 1 : 0;
      this.#settled();
      if (failures) await this.#pause(Math.min(FIRST_PAUSE_MS * 2 ** (failures - 1), LONGEST_PAUSE_MS));
    }
    this.#running = false;
  }

  /** Run once the next check has been painted, which then does not share the processor with the server. */
  runSoon() {
    setTimeout(() => this.run(), PAINT_MS);
  }

  /** Cut a pause short, because the server seems to be back. */
  hurry() {
    this.#wake?.();
  }

  #pause(milliseconds) {
    return new Promise((wake) => {
      this.#wake = wake;
      setTimeout(wake, milliseconds);
    });
  }
}

/** A call whose reply got lost on the way fails like one that found no server. */
export function callInTime(app, name, args) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(Object.assign(new Error("ragjury is slow to answer."), { offline: true })),
      PATIENCE_MS,
    );
    app
      .call(name, args)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** A call that outlives the page. Gradio's client cannot make one, so this goes to its route directly. */
export function callOnLeaving(app, name, args) {
  const component = window.gradio_config.components.find(({ props }) => props.server_fns?.includes(name));
  const data = { project: app.status.project, arguments: args };
  const body = JSON.stringify({ data, component_id: component.id, fn_name: name, session_hash: "leaving" });
  const headers = { "Content-Type": "application/json" };
  return fetch("/gradio_api/component_server/", { method: "POST", headers, body, keepalive: true }).catch(
    () => null,
  );
}
