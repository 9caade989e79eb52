// The dialog in which a person checks the labels of a random sample, a key to each.

import { h, render } from "/widget/dom.js";
import { percent, range, whole } from "../kit/format.js";
import { button, MARKS, notice, openDialog } from "../kit/parts.js";
import { meter } from "../kit/plot.js";
import { CRITERIA } from "./words.js";

// What a label of no says, and one of yes.
const SAYS = {
  context_relevance: ["The passage does not answer the query.", "The passage answers the query."],
  answer_faithfulness: [
    "The passage does not support all of the answer.",
    "The passage supports all of the answer.",
  ],
  answer_relevance: ["The answer misses the query.", "The answer, true or not, addresses the query."],
};
const CHOICES = [
  ["r", "right", "Right"],
  ["w", "wrong", "Wrong"],
  ["d", "drop", "Drop"],
];

export function tallyLine({ right, wrong, drop, error_rate, low, high }) {
  const rate =
    error_rate == null
      ? ""
      : ` That puts the share of wrong labels at ${percent(error_rate)} (${range({ low, high }, percent)}).`;
  return `Reviewed: ${whole(right)} right, ${whole(wrong)} wrong and flipped, ${whole(drop)} dropped.${rate}`;
}

/** Resolves once the dialog is closed and every mark is saved. */
export async function reviewDialog(view) {
  const sample = await view.app.call("examples_to_review");
  if (!sample.length) return "Every example has been reviewed.";
  const state = { place: 0, marks: {}, tally: view.shown.made.review, error: "" };
  const body = h("div", { tabindex: -1 });
  const { dialog, closed } = openDialog("Is the label right?", body);
  dialog.classList.add("review");
  let saving = Promise.resolve();

  // The next example comes at once. A mark that could not be saved brings its own back.
  function mark(name) {
    const { place, marks } = state;
    const { id } = sample[place] ?? {};
    if (!id) return;
    draw({ place: place + 1, marks: { ...marks, [id]: name }, error: "" });
    const failed = (error) =>
      draw({
        place: Math.min(place, state.place),
        marks: { ...state.marks, [id]: marks[id] },
        error: `The mark was not saved. ${error.message}`,
      });
    saving = saving
      .then(() => view.app.call("mark_example", { id, mark: name }))
      .then((tally) => draw({ tally }), failed);
  }

  const back = () => draw({ place: Math.max(0, state.place - 1) });
  const keys = { z: back, ...Object.fromEntries(CHOICES.map(([key, name]) => [key, () => mark(name)])) };
  dialog.onkeydown = (event) =>
    void (
      !(event.ctrlKey || event.metaKey || event.altKey || event.repeat) && keys[event.key.toLowerCase()]?.()
    );

  function draw(changes = {}) {
    const { place, marks, tally, error } = Object.assign(state, changes);
    const item = sample[place];
    const keyed = (key, text, options) =>
      button([text, " ", h("kbd", { "aria-hidden": true }, key)], keys[key], {
        "aria-keyshortcuts": key,
        ...options,
      });
    const choices = CHOICES.map(([key, name, text]) =>
      keyed(key, text, { off: !item, "aria-pressed": Boolean(item) && marks[item.id] === name }),
    );
    render(
      body,
      h(
        ".stack",
        h(
          ".row.muted.small",
          meter(place / sample.length),
          item
            ? `${place + 1} of ${sample.length} · ${CRITERIA[item.criterion]}`
            : `All ${sample.length} are done`,
        ),
        h(
          ".example",
          { "aria-live": "polite" },
          item ? example(item) : h("p.finished", "That is the whole sample. Close this to go on."),
        ),
        error && notice("error", error),
        h(
          ".row",
          choices,
          keyed("z", "Back", { class: "quiet", off: place === 0 }),
          h("span.grow"),
          button("Close", () => dialog.close(), { class: !item && "primary" }),
        ),
        h(
          "p.muted.small",
          tally.right + tally.wrong + tally.drop
            ? tallyLine(tally)
            : "A wrong label is flipped. Drop an example that makes no sense.",
        ),
      ),
    );
    if (!dialog.contains(document.activeElement)) focus();
  }

  // The arrow keys then scroll a long passage.
  const focus = () => (body.querySelector("dl") ?? body).focus();

  draw();
  focus();
  await closed;
  await saving;
  if (state.error) throw new Error(state.error);
}

function example({ id, criterion, query, passage, answer, label }) {
  const part = (title, text, options = {}) =>
    text && [h("dt", title), h("dd", { dir: "auto", ...options }, text)];
  return [
    h(
      "dl",
      { key: id, tabindex: 0 },
      part("Query", query),
      part("Answer", answer),
      part("Passage", passage, { class: "passage" }),
    ),
    h(
      "p.label",
      h(
        "span.tag",
        { class: label ? "good" : "bad" },
        label ? `${MARKS.good} Labelled yes` : `${MARKS.bad} Labelled no`,
      ),
      " ",
      h("strong", SAYS[criterion][Number(label)]),
    ),
  ];
}
