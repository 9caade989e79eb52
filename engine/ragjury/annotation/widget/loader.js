// Gives a <video>, an <audio> or an <img> its file once it is wanted, and says why while it cannot.

import { fill, h } from "./dom.js";

const PATIENCE_MS = 1200;
const ASK_AGAIN_MS = 1000;
const COPYING = "Making a copy that this browser can play. A long recording takes some minutes, once.";

/** `url` may be a function, which is called only when the file is wanted. */
export function loaderOf(target, url, noun) {
  const element = h(".load-state", { role: "status", hidden: "" });
  const watcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && load(),
  );
  let life = null;
  let timer = null;
  let retried = false;

  const address = () => (typeof url === "function" ? url() : url);

  function say(state, ...words) {
    clearTimeout(timer);
    element.hidden = !state;
    element.dataset.state = state;
    fill(element, words);
  }

  function load() {
    if (life) return;
    life = new AbortController();
    target.src = address();
    timer = setTimeout(
      () =>
        say(
          "waiting",
          h("p", `Loading the ${noun}. If it needs a copy that this browser can show, that is being made.`),
        ),
      PATIENCE_MS,
    );
  }

  function release() {
    life?.abort();
    life = null;
    say("");
    target.removeAttribute("src");
    target.load?.();
  }

  function retry() {
    release();
    load();
  }

  function fail(cause) {
    const again = h("button.button", { type: "button", onclick: retry }, "Try again");
    say(
      "failed",
      h("strong", `This ${noun} cannot be ${noun === "image" ? "shown" : "played"}`),
      h("p", cause),
      again,
    );
  }

  function wait(...words) {
    say("waiting", ...words);
    timer = setTimeout(() => diagnose(true), ASK_AGAIN_MS);
  }

  /** The element does not tell why it failed, so the server is asked. */
  async function diagnose(waited = false) {
    const { signal } = life;
    const unfit = "This browser cannot read its format, or the file is damaged. Try another browser.";
    if (address().startsWith("blob:")) return fail(unfit);
    try {
      const reply = await fetch(address(), { headers: { Range: "bytes=0-0" }, cache: "no-store", signal });
      if ([202, 503].includes(reply.status)) wait(h("p", COPYING), h("p.number", await plainText(reply)));
      else if (!reply.ok) fail((await plainText(reply)) || "Its file is gone, or you may not see it.");
      else if (waited || !retried) {
        // The copy may have been finished between the two requests.
        retried = true;
        retry();
      } else fail(unfit);
    } catch {
      if (!signal.aborted)
        wait(h("p", `Waiting for ragjury. The ${noun} loads as soon as the server answers.`));
    }
  }

  for (const type of ["load", "loadedmetadata"]) target.addEventListener(type, () => say(""));
  target.addEventListener("error", () => life && diagnose());
  return { element, load, release, watch: (node) => watcher.observe(node) };
}

const plainText = (reply) =>
  reply.headers.get("content-type")?.startsWith("text/plain") ? reply.text() : "";
