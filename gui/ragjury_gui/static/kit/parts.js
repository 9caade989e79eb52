// Small pieces that several pages use.

import { h } from "/widget/dom.js";
import { BASES, decimal, STATUSES } from "./format.js";

const MOST_TITLES = 4;

/** A user's name for something, safe inside a sentence whichever way it is written. */
export const named = (text) => h("bdi.name", text);

/** A sentence from the engine, with these names set apart wherever they stand as words. */
export function withNames(sentence, names) {
  const escaped = names
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  if (!escaped.length) return sentence;
  return sentence
    .split(new RegExp(`(?<=^| )(${escaped.join("|")})(?=$|[ ,.])`))
    .map((part, place) => (place % 2 ? h("bdi", part) : part));
}

/** `kind` is "info", "good", "warning" or "error". */
export function notice(kind, ...content) {
  return (
    content.some(Boolean) &&
    h(".notice", { class: kind, role: kind === "error" ? "alert" : null }, h("div", content))
  );
}

export function card(title, aside, ...content) {
  return h("section.card", { "aria-label": title }, h("header", h("h2", title), aside), content);
}

export function emptyPage(title, text, ...actions) {
  return h(".empty", h("h1", title), h("p", text), h(".row", actions));
}

export function noAnswersYet() {
  const action = h("a.button.primary", { href: "/data" }, "Add answers");
  return emptyPage(
    "This project has no answers yet",
    "Add a file of answers, or collect them from a running system. Then score them.",
    action,
    h("a.button", { href: "/run" }, "Run a system"),
  );
}

/** A labelled menu of `[value, text]` pairs. A third member names the group that an option stands in. */
export function menu(label, pairs, value, onchange) {
  const option = ([each, text]) => h("option", { value: each }, text);
  const groups = [...Map.groupBy(pairs, ([, , group]) => group)];
  const options = groups.map(([group, own]) =>
    group ? h("optgroup", { label: group }, own.map(option)) : own.map(option),
  );
  const select = h(
    "select",
    { value, "aria-label": label, onchange: (e) => onchange(e.target.value) },
    options,
  );
  return h("label.field", h("span", label), select);
}

/**
 * A button that stays focusable while it is off, so that the keyboard keeps its place.
 * A primary button starts something, and takes a double click as one.
 *
 * @param {any} text
 * @param {((event: MouseEvent) => unknown) | null} onclick
 * @param {Record<string, any>} options `off`, and the element's attributes.
 */
export function button(text, onclick, { off = false, ...options } = {}) {
  const click = (event) =>
    event.detail > 1 && options.class === "primary" ? event.preventDefault() : onclick?.(event);
  return h(
    "button.button",
    { type: "button", "aria-disabled": off, onclick: off ? null : click, ...options },
    text,
  );
}

export function basisTag(basis, { short = false } = {}) {
  const [text, title, word] = BASES[basis];
  return h(
    "span.tag.basis",
    { class: { judge: "warning", computed: "" }[basis] ?? "good", title },
    short ? word : text,
  );
}

export const MARKS = { good: "✓", bad: "✕", unknown: "?" };

/** The tone of a label's choice. "Can't tell" and the middle of a scale have none. */
export const toneOf = ({ value }) =>
  value == null || value === 0.5 ? "unknown" : value > 0.5 ? "good" : "bad";

/** One person's label, as an item of a `ul.votes`. `marked` shows the moment that they marked. */
export function voteLine({ annotator, choice, tags, note, marked }) {
  const tone = toneOf(choice);
  const sign = /^\d+$/.test(choice.name) ? `${choice.name} ·` : MARKS[tone];
  return h(
    "li",
    h("span.tag", { class: tone }, `${sign} ${choice.title}`),
    " ",
    named(annotator),
    tags.length > 0 && h("span.muted", ` · ${tags.join(", ")}`),
    marked && [" ", marked],
    note && h("p.note", { dir: "auto" }, note),
  );
}

/** A button for each choice, and one to take `chosen` back. `pick` gets a choice's name, or null. */
export function choiceButtons(label, choices, chosen, pick, { keys = false } = {}) {
  const key = (name) => (keys ? { title: `Key: ${name}`, "aria-keyshortcuts": name } : {});
  const one = (choice) =>
    button(choice.title, () => pick(choice.name), {
      class: toneOf(choice),
      "aria-pressed": choice.name === chosen,
      ...key(choice.keys[0]),
    });
  const back = button("Take back", () => pick(null), { class: "quiet", off: !chosen, ...key("z") });
  return h(".choice-buttons", { role: "group", "aria-label": label }, choices.map(one), back);
}

/** One answer's value, its status, or both. An answer without claims never shows as a bare 0. */
export function answerValue(score) {
  if (!score) return h("span.muted", "–");
  const [text, title] = STATUSES[score.status] ?? [];
  const value = score.value != null && score.status !== "no_claims" && h("span.number", decimal(score.value));
  return [value, text && h("span.tag", { title }, text)];
}

/** Which metrics are out of reach, and what each would need. */
export function lackingList(lacking, metrics) {
  const line = (row) => {
    const titles = row.metrics.map((name) => metrics[name].title);
    const rest = titles.length > MOST_TITLES ? titles.splice(MOST_TITLES - 1) : [];
    const more =
      rest.length > 0 &&
      h(
        "span.more",
        { title: rest.join(", ") },
        ` and ${rest.length} more`,
        h("span.spoken", ` (${rest.join(", ")})`),
      );
    return h("li", h("strong", titles.join(", ")), more, ` would need ${row.needs}.`);
  };
  return h("ul.lines", lacking.map(line));
}

/** Show a modal dialog. `closed` resolves to its return value. */
export function openDialog(title, ...content) {
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title" },
    h("h2", { id: "dialog-title" }, title),
    content,
  );
  document.getElementById("app").append(dialog);
  dialog.showModal();
  const closed = new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
  return { dialog, closed };
}

/** Offer `[value, text]` pairs. Resolves to the chosen value, or to "" for none. */
export function pick(title, hint, pairs) {
  const choices = [["", "Cancel"], ...pairs].map(([value, text]) =>
    h("button.button", { value, class: !value && "quiet" }, text),
  );
  return openDialog(title, h("p", hint), h("form.row.end", { method: "dialog" }, choices)).closed;
}

/** Ask before something that cannot be undone. Resolves to whether the user agreed. */
export async function confirm(title, text, action, refusal = "Keep it") {
  const choices = [
    h("button.button", { value: "" }, refusal),
    h("button.button.danger", { value: "yes" }, action),
  ];
  return (
    (await openDialog(title, h("p", text), h("form.row.end", { method: "dialog" }, choices)).closed) === "yes"
  );
}
