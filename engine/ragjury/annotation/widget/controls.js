// The buttons and the help, drawn from the declaration of a kind.

import { h } from "./dom.js";
import { PLAYER_KEYS } from "./player.js";

const ARROWS = { ArrowLeft: "←", ArrowRight: "→" };

export const keyCap = (key) =>
  key &&
  h(
    ARROWS[key] ? "kbd.arrow" : "kbd",
    { "aria-hidden": true },
    ARROWS[key] ?? key[0].toUpperCase() + key.slice(1),
  );

/** A yes or a no has a colour and a mark. The steps of a scale have neither. */
function toneOf(choice, kind) {
  if (choice.value === null) return ["unknown", "?"];
  if (kind.choices.some(({ value }) => value > 0 && value < 1)) return ["step", null];
  return choice.value ? ["yes", "✓"] : ["no", "✕"];
}

export function choiceButtons(kind, choose) {
  return kind.choices.map((choice) => {
    const [tone, sign] = toneOf(choice, kind);
    // The second half of a double click would label a check that nobody has read.
    const onclick = (event) => event.detail < 2 && choose(choice);
    const options = { type: "button", "aria-keyshortcuts": choice.keys.join(" "), onclick };
    const caps = choice.keys.filter((key, index) => index === 0 || ARROWS[key]);
    return h(
      `button.button.choice.${tone}`,
      options,
      sign && h("span.sign", { "aria-hidden": true }, sign),
      choice.title,
      caps.map(keyCap),
    );
  });
}

/** `offered` holds the `tags` that the check on screen takes, and whether it takes a `moment` and has a `recording`. */
export function helpDialog(kind, keys, offered) {
  const rows = [
    ...kind.choices.map((choice) => [choice.keys, choice.title]),
    ...(offered.tags.length
      ? [
          [
            offered.tags.map((tag) => tag.key),
            `Mark ${offered.tags.map((tag) => `“${tag.title}”`).join(", ")}, before you choose`,
          ],
        ]
      : []),
    ...(offered.moment
      ? [[[keys.moment], "Mark this moment, before you choose. Press it again there to clear it."]]
      : []),
    ...(offered.recording ? PLAYER_KEYS : []),
    [[keys.note], "Write a note, before you choose. Enter ends it."],
    [[keys.undo], "Undo, and see that check again"],
    [[keys.search], "Search. Enter finds the next match, and Esc ends it."],
    [
      [keys.hint],
      `Likely ${offered.recording ? "moment" : "passage"} on or off. It is a guess, and no verdict.`,
    ],
    [["↑", "↓", !offered.recording && "space"], "Scroll. Tab moves between the panes."],
  ];
  return keysDialog(rows);
}

/** `final` is whether votes cannot be undone. */
export function battleHelp(kind, keys, final) {
  return keysDialog([
    ...kind.choices.map((choice) => [choice.keys, choice.title]),
    [[keys.source], "Open the next citation's source. Esc closes it."],
    [[keys.search], "Search the open source"],
    [[keys.note], "Write a note, before you choose. Enter ends it."],
    ...(final ? [] : [[[keys.undo], "Undo, and see that battle again"]]),
    [["↑", "↓"], "Scroll. Tab moves between the citations."],
    ...PLAYER_KEYS.map(([caps, text]) => [
      caps,
      caps.includes("←") ? "While a recording is on screen, these jump 5 seconds and do not vote." : text,
    ]),
  ]);
}

function keysDialog(rows) {
  const row = ([caps, text]) =>
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        caps.map((key) => key && h("kbd", ARROWS[key] ?? key.toUpperCase())),
      ),
      h("td", text),
    );
  return h(
    "dialog.help",
    { "aria-label": "Keys" },
    h("h2", "Keys"),
    h("table", h("tbody", rows.map(row))),
    h("form.row.end", { method: "dialog" }, h("button.button", "Close")),
  );
}
