// Which key does what. A kind's own keys come first, and each command takes the first that is left.

const COMMANDS = {
  note: ["n", "m", ";"],
  undo: ["z", "backspace"],
  search: ["/", "f"],
  hint: ["l", "."],
  moment: ["t", ","],
  source: ["s", "e"],
  help: ["?", "h"],
};

/** The key of each command, for a kind. */
export function commandKeys(kind) {
  const own = [...kind.choices.flatMap((choice) => choice.keys), ...kind.tags.map((tag) => tag.key)];
  const isFree = (key) => !own.some((taken) => taken.toLowerCase() === key);
  return Object.fromEntries(Object.entries(COMMANDS).map(([name, keys]) => [name, keys.find(isFree)]));
}

/** The keys that a press may mean, likeliest first. A held key, a chord and typing mean none. */
export function keysOf(event) {
  const { key = "", code = "", shiftKey, target } = event;
  if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return [];
  if (event.getModifierState?.("AltGraph")) return [];
  if (target.closest?.("input:not([type=checkbox]), select, textarea")) return [];
  if (document.querySelector("dialog[open]")) return [];
  // Shift is no chord where it takes Shift to type a digit or a sign.
  if (shiftKey) return /^\P{L}$/u.test(key) ? [key, code === "Slash" && "?"] : [];
  // In a layout without Latin letters, a key counts as the one in its place on a US keyboard.
  const letter = /\P{ASCII}/u.test(key) && code.match(/^Key(.)$/)?.[1].toLowerCase();
  return [key.toLowerCase(), letter || code.match(/^Digit(.)$/)?.[1] || (code === "Slash" && "/")];
}
