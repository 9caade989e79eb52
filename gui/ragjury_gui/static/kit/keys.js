// A page's keyboard shortcuts.

const NEXT_LETTER_MS = 400;
const TYPING_MS = 1500;

/**
 * Run `handlers[key]` on a key press, unless the user is typing or a dialog is open.
 *
 * Someone may type in the belief that a box has the focus. So a letter that is no shortcut turns the keys off until
 * the typing pauses, and the keys that are `storing` something wait a moment to see whether they begin a word.
 */
export function onKeys(handlers, storing = []) {
  let waiting = [];
  let timer = null;
  let typedAt = -Infinity;

  function flush() {
    for (const handler of waiting.splice(0)) handler();
  }

  function stopTyping() {
    flush();
    typedAt = -Infinity;
  }

  document.addEventListener("pointerdown", stopTyping, { capture: true });
  document.addEventListener("keydown", (event) => {
    const { key = "", timeStamp } = event;
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      /** @type {Element} */ (event.target).closest("input, select, textarea, dialog")
    )
      return;
    const handler = handlers[key];
    const typing = timeStamp - typedAt < TYPING_MS;
    if (
      key.length === 1 &&
      key !== "/" &&
      (typing || (!handler && (waiting.length || /[\p{L}\p{N}]/u.test(key))))
    ) {
      [waiting, typedAt] = [[], timeStamp];
      return;
    }
    if (!handler || (event.repeat && storing.includes(key))) return;
    event.preventDefault();
    clearTimeout(timer);
    waiting.push(handler);
    if (storing.includes(key) || (waiting.length > 1 && /^\w$/.test(key)))
      timer = setTimeout(flush, NEXT_LETTER_MS);
    else flush();
  });
}
