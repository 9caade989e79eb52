// Synthetic examples: what was made from the passages, and the form that makes them.

import { h } from "/widget/dom.js";
import { runDialog } from "../judges/dialogs.js";
import { figures, headline, noteList, steps, table } from "../kit/blocks.js";
import { downloadBase64 } from "../kit/files.js";
import { count, duration, percent, whole } from "../kit/format.js";
import { choice, field, fileField, folded, form, hint, numberField, numbers } from "../kit/forms.js";
import { button, card, confirm, named, notice } from "../kit/parts.js";
import { reviewDialog, tallyLine } from "./review.js";
import { CRITERIA } from "./words.js";

const OTHER = "other";
const LOCAL_WRITERS = [
  ["", "FLAN-T5, sized to this machine"],
  ["google/flan-t5-small", "FLAN-T5 small, for a quick trial"],
];

export function examplesView(view) {
  const { made, problem } = view.shown;
  return [
    headline(...answer(view)),
    problem && notice("error", problem),
    view.said("review"),
    h(".layout", made ? [madeCard(view, made), orderCard(view)] : [orderCard(view), howCard()]),
  ];
}

function answer(view) {
  const { made } = view.shown;
  if (view.working)
    return [
      "Examples are being made",
      `You can leave this page meanwhile.${made ? " The last set stays until the new one is whole." : ""}`,
    ];
  if (!made)
    return [
      "Make training examples from your documents",
      "A model writes queries and answers about your passages. Judges are then trained on them, with no labels from people.",
    ];
  const reviewed = made.review.right + made.review.wrong + made.review.drop > 0;
  return [
    `${count(made.examples, "model-labelled example")} from ${count(made.passages, "passage")}`,
    reviewed
      ? tallyLine(made.review)
      : "Nobody has read them yet. Review a random sample, to see how many labels are wrong before you train.",
    button(reviewed ? "Review more" : "Review a sample", () => view.act("review", () => reviewDialog(view)), {
      class: !reviewed && "primary",
    }),
    view.link("judges", "Go on to training", { class: `button ${reviewed ? "primary" : ""}` }),
  ];
}

function madeCard(view, made) {
  const lost = Object.entries({ ...made.failed, ...made.dropped });
  const row = ([criterion, { positive, weak, strong }]) => [
    CRITERIA[criterion],
    whole(positive),
    whole(weak),
    whole(strong),
  ];
  const exporting = (text, ending) =>
    button(text, () => view.act("export", () => exportExamples(view.app, ending)));
  return card(
    "What was made",
    h("span.tag.warning", "Model-labelled"),
    h(
      ".stack",
      figures(
        [`${whole(made.passages)} of ${whole(made.available)}`, "Passages drawn"],
        [whole(made.queries), "Usable queries"],
        [`${percent(made.filtered_share)} (${whole(made.filtered)})`, "Removed by the filter"],
        [whole(made.examples), "Examples"],
      ),
      h(
        "p.muted.small",
        "The filter removes a query if a search for it does not find its own passage first. Written by ",
        named(made.model),
        `, with ${made.few_shot ? `${count(made.few_shot, "few-shot example")} of yours` : "the built-in few-shot examples"}, in ${duration(made.seconds)}.`,
      ),
      table(
        ["Criterion", "Positive", "Weak negative", "Strong negative"],
        Object.entries(made.counts).map(row),
      ),
      lost.length > 0 &&
        folded(
          `Also left out: ${whole(lost.reduce((sum, [, number]) => sum + number, 0))}`,
          noteList(lost.map(([cause, number]) => `${whole(number)}: ${cause}`)),
        ),
      made.notes.map((note) => notice("warning", note)),
      h(".row", exporting("Export for ARES (TSV)", "tsv"), exporting("Export JSON Lines", "jsonl")),
      view.said("export"),
    ),
  );
}

async function exportExamples(app, ending) {
  const { examples, data } = await app.call("export_examples", { ending });
  downloadBase64(`${app.status.name}-model-labelled-examples.${ending}`, data);
  return `Exported ${count(examples, "example")}, as reviewed. Every row is marked model-labelled.`;
}

function howCard() {
  return card(
    "How it works",
    null,
    steps(
      ["Write.", "A model asks about each passage, and answers from it."],
      ["Filter.", "A query goes if a search for it does not find its own passage first."],
      [
        "Add negatives.",
        "Weak ones come from other subjects, and strong ones are near misses. There are as many as positives.",
      ],
      ["Review", "a random sample, and flip or drop what is wrong."],
      ["Train", "a judge each for context relevance, answer faithfulness and answer relevance."],
    ),
  );
}

function orderCard(view) {
  const { app, files, shown } = view;
  const typed = view.forms.examples;
  const writer = () => (typed.writer === OTHER ? typed.other : typed.writer);
  async function submit() {
    const order = { writer: writer(), column: typed.column, ...numbers(typed, "passages", "seed") };
    if (LOCAL_WRITERS.some(([spec]) => spec === order.writer)) {
      const loss = await app.call("displaced_examples");
      if (loss && !(await confirm("Replace the examples?", loss, "Generate new ones", "Keep them"))) return;
      return app.call("make_examples", { order, shown: [] });
    }
    runDialog(view, {
      title: "Make examples",
      text: "The writer reads each passage that is drawn. What it writes is kept, so none is paid for twice.",
      action: "Start writing",
      call: "make_examples",
      request: { order },
      work: ({ checks }) => `${count(checks, "passage")} to write about`,
      warnings: true,
    });
  }
  const fields = [
    fileField(view, "Passages", "passages", view.has_answers ? "The project's sources" : "None yet"),
    hint("Drop files or a folder here: tables with a column of text, texts, PDFs, audio or video."),
    numberField(view, "How many", "passages", 8, "500"),
    choice(view, "Writer", "writer", [...LOCAL_WRITERS, ...shown.llms, [OTHER, "Another model …"]]),
    typed.writer === OTHER &&
      field(view, "Model", "other", {
        placeholder: "A text-to-text model on Hugging Face, or a folder",
        required: true,
      }),
    hint(
      "FLAN-T5 runs here, and needs English. ",
      h("a", { href: "/judges" }, "Set up an LLM on Judges"),
      " for other languages or better queries.",
    ),
    fileField(view, "Few-shot examples", "few_shot", "The built-in ones"),
    hint("Optional: a table with Query, Document and Answer."),
    folded(
      "More settings",
      field(view, "Column of text", "column", { placeholder: "Found by its name" }),
      numberField(view, "Seed", "seed", 0, "0"),
    ),
  ];
  const off = !view.has_answers && !files.passages.total;
  return card(
    shown.made ? "Make a new set" : "Make examples",
    null,
    form(view, fields, shown.made ? "Generate again" : "Generate", submit, { off, primary: !shown.made }),
  );
}
