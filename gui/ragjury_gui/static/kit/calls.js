// Calls to the server functions that calls.py exposes.

export class Unreachable extends Error {
  message = "ragjury does not answer. If it has stopped, start it again; this page then carries on.";
  offline = true;
}

/**
 * Return `call(name, arguments)`, which resolves to the function's value or throws its message.
 *
 * That a job is in the way stops being true, so `onBusy` shows it, and the page gets an error with no text.
 * A dialog covers the bar, and gets the text.
 */
export function connect(server, currentProject, onBusy) {
  return async (name, args = {}) => {
    const reply = await server[name]({ project: currentProject(), arguments: args }).catch(() => null);
    if (!reply) throw new Unreachable();
    if (reply.stale) {
      // Another project was opened, in this tab or elsewhere. The address describes the old one.
      location.replace(location.pathname);
      return new Promise(() => {});
    }
    if (reply.busy && !document.querySelector("dialog[open]")) {
      await onBusy(reply.error);
      throw new Error("");
    }
    if ("error" in reply) throw new Error(reply.error);
    return reply.value;
  };
}

/**
 * Return a function that runs `load` and hands `show` its `{ value }` or `{ error }`.
 *
 * Calls made during a load are folded into one more, so a slow server is never flooded. A result is
 * dropped if `describe()`, what was asked for, has changed meanwhile.
 */
export function loader(load, show, describe = () => location.search) {
  let running = null;
  let again = false;
  async function run() {
    do {
      again = false;
      const asked = describe();
      const outcome = await load().then(
        (value) => ({ value }),
        (error) => ({ error }),
      );
      if (asked === describe()) show(outcome);
      else again = true;
    } while (again);
  }
  return () => {
    again = true;
    running ??= run().finally(() => (running = null));
    return running;
  };
}

/** Mark `element` as out of date until `work` is done. It fades if that takes long enough to notice. */
export function whileBusy(element, work) {
  element.setAttribute("aria-busy", "true");
  return work.finally(() => element.removeAttribute("aria-busy"));
}
