// Where a run's questions come from, and the review of those that a model has drafted.

import { h } from "/widget/dom.js";
import { startButton } from "../kit/blocks.js";
import { count } from "../kit/format.js";
import { area, choice, field, fileField, hint, numberField, numbers } from "../kit/forms.js";
import { button, card, confirm, named } from "../kit/parts.js";

export const sourceOf = ({ forms, shown }) =>
  forms.collect.source || (shown.drafts ? "drafted" : shown.last ? "last" : "file");

/** The drafts as the user has edited them. New ones from the server take their place. */
function drafts(view) {
  const { drafts: given } = view.shown;
  if (view.reviewed?.file !== given?.file) view.reviewed = given && structuredClone(given);
  return view.reviewed?.rows ?? [];
}

export function questionsOf(view) {
  const source = sourceOf(view);
  if (source === "file" || source === "last") return { source };
  const rows =
    source === "drafted"
      ? drafts(view)
      : view.forms.collect.typed.split("\n").map((question) => ({ question }));
  return { source: "rows", rows: rows.filter(({ question }) => question.trim()) };
}

export async function draft(view) {
  const typed = view.forms.collect;
  const edited = JSON.stringify(drafts(view)) !== JSON.stringify(view.shown.drafts?.rows ?? []);
  if (
    edited &&
    !(await confirm(
      "Draft again?",
      "The new drafts take the place of those that you have edited here.",
      "Draft again",
    ))
  )
    return;
  await view.act(
    "form",
    async () =>
      void (await view.app.call("draft_questions", {
        documents: typed.documents,
        writer: typed.writer,
        ...numbers(typed, "count"),
      })),
  );
}

export function questionFields(view) {
  const typed = view.forms.collect;
  const source = sourceOf(view);
  const offered = [
    ["file", "From a file"],
    ["typed", "Typed here"],
    view.shown.last && ["last", "As in the last run"],
    ["drafted", "Drafted from the documents"],
  ].filter(Boolean);
  const fields = {
    file: () => [
      fileField(view, "File", "questions", "None yet"),
      hint(
        "One question on each line of a .txt file, or a table with question and, for more metrics, reference.",
      ),
    ],
    typed: () => area(view, "One on each line", "typed", { rows: 3, dir: "auto" }),
    last: () => null,
    drafted: () => [
      typed.kind === "service" && [
        fileField(view, "Documents", "documents", "Texts, PDFs, audio and video"),
        field(view, "Or a folder", "documents", { placeholder: "A path on this machine" }),
      ],
      numberField(view, "How many", "count", 1, "30"),
      field(view, "Drafted by", "writer", { placeholder: "FLAN-T5 on this machine; or an LLM" }),
      h(
        ".field",
        h("span"),
        h(
          "div",
          startButton(view, drafts(view).length ? "Draft again" : "Draft questions", () => draft(view)),
        ),
      ),
    ],
  };
  return [
    choice(view, "Questions", "source", offered, source),
    h(".stack", { key: source }, fields[source]()),
  ];
}

export function draftsCard(view) {
  const rows = drafts(view);
  if (!rows.length || sourceOf(view) !== "drafted") return null;
  const box = (row, name, label) =>
    h("textarea", {
      class: name,
      rows: 1,
      dir: "auto",
      "aria-label": label,
      value: row[name],
      oninput: ({ target }) => (row[name] = target.value),
    });
  function item(row, index) {
    const drop = () => {
      rows.splice(index, 1);
      view.draw();
    };
    return h(
      "li",
      box(row, "question", `Question ${index + 1}`),
      box(row, "reference", `Reference ${index + 1}`),
      h(
        ".row",
        h("span.muted.small.clip.grow", named(row.origin)),
        button("Drop", drop, { class: "quiet", "aria-label": `Drop question ${index + 1}` }),
      ),
    );
  }
  return card(
    "Review the drafts",
    h("span.muted.small", count(rows.length, "question")),
    h(
      "p.muted.small",
      "A model wrote these questions and their references. Mend or drop the poor ones, then start the run.",
    ),
    h("ul.drafts", rows.map(item)),
  );
}
