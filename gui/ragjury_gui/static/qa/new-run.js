// The form for a grid of runs, and the one for replies that were made elsewhere.

import { h } from "/widget/dom.js";
import { runDialog } from "../judges/dialogs.js";
import { headline, noteList, startButton, steps } from "../kit/blocks.js";
import { count } from "../kit/format.js";
import {
  addFiles,
  field,
  fileField,
  folded,
  form,
  hint,
  numberField,
  numbers,
  tick,
  ticks,
} from "../kit/forms.js";
import { card, confirm, named, notice, pick } from "../kit/parts.js";

export const NEW_RUN = {
  ...{
    models: "",
    corpora: "",
    retrievers: "",
    k: "",
    sets: "",
    limit: "",
    context: "",
    max_tokens: "",
    rounds: "",
    queries: "",
    tag: "",
  },
  ...{ cot: true, rag: true, imedrag: false, move_gold: false, anew: false, replace: false },
};

export function newRunView(view) {
  const title = view.working
    ? "The work is running"
    : "Does retrieval help your model choose the right answer?";
  const text = view.working
    ? ["You can leave this page meanwhile. ", view.link("runs", "See the runs so far"), "."]
    : "Run multiple-choice questions with and without retrieval. Every combination of model, corpus, retriever and k is a run.";
  const { outcome } = view.shown;
  const done =
    outcome &&
    h(
      ".done",
      notice(
        "good",
        h("span", { role: "status" }, `Done. ${outcome} `, view.link("runs", "See the results")),
      ),
    );
  return [
    headline(title, text),
    done,
    noteList(view.notes),
    h(".layout", gridCard(view), h(".stack", repliesCard(view), howCard())),
  ];
}

// A retriever such as medcpt:A,B holds a comma, so these are parted by semicolons, or by a comma and a space.
const listed = (text) =>
  text
    .split(/;|,\s+/)
    .map((part) => part.trim())
    .filter(Boolean);

function orderOf(typed) {
  const k = typed.k
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  if (!k.every(Number.isInteger)) throw new Error('"Snippets, k" takes whole numbers, such as 1, 4, 16.');
  const methods = ["cot", "rag", "imedrag"].filter((name) => typed[name]);
  if (!methods.length) throw new Error("Tick at least one method.");
  const retrievers = listed(typed.retrievers);
  return {
    ...{
      models: listed(typed.models),
      corpora: listed(typed.corpora),
      sets: typed.sets
        .split(/[,;]/)
        .map((name) => name.trim())
        .filter(Boolean),
    },
    ...{
      retrievers: retrievers.length ? retrievers : null,
      k: k.length ? k : null,
      methods,
      move_gold: typed.move_gold,
      tag: typed.tag,
    },
    ...numbers(typed, "limit", "context", "max_tokens", "rounds", "queries"),
  };
}

function questionsField(view) {
  const held = Object.values(view.shown.sets).reduce((sum, each) => sum + each, 0);
  return fileField(
    view,
    "Questions",
    "benchmark",
    held ? `The project's ${count(held, "question")}` : "None yet",
  );
}

async function runGrid(view) {
  const order = orderOf(view.forms.new);
  runDialog(view, {
    title: "Run the grid",
    text: "The corpus is indexed once. Replies are saved as they come, and a second run asks only what is lacking.",
    action: "Start",
    call: "run_grid",
    request: { order, replace: view.forms.new.anew },
    work: ({ checks }) => `${count(checks, "reply", "replies")} to get`,
    warnings: true,
    // The field suggests the project's own models.
    typed: !order.models.some((spec) => view.shown.llms.includes(spec)),
  });
}

const measure = async (view) =>
  void (await view.app.call("measure_retrieval", { order: orderOf(view.forms.new) }));

async function importReplies(view) {
  const { replace } = view.forms.new;
  const atStake = await view.app.call("preview_replies", { replace });
  if (!atStake.length || (await confirm("Replace what is stored?", atStake.join(" "), "Replace it")))
    await view.app.call("import_replies", { replace });
}

export const TASKS = {
  "Running the grid": (view) => view.act("form", () => runGrid(view)),
  "Measuring retrieval": (view) => view.act("form", () => measure(view)),
  "Importing replies": (view) => view.act("replies", () => importReplies(view)),
};

export async function drop(view, files) {
  const choices = [
    ["benchmark", "Questions"],
    ["replies", "Replies"],
    ["corpus", "A document"],
  ];
  const purpose =
    files.length > 1
      ? "corpus"
      : await pick(["What is ", named(files[0].name), "?"], "It goes to that field of the form.", choices);
  if (purpose) addFiles(view, purpose, files);
}

function gridCard(view) {
  const fields = [
    questionsField(view),
    hint("MIRAGE's benchmark.json, or a table with question, A, B, … and answer."),
    field(view, "Models", "models", {
      placeholder: "ollama:MODEL, openai:MODEL or chat:NAME",
      list: "known-llms",
    }),
    h(
      "datalist",
      { id: "known-llms" },
      view.shown.llms.map((value) => h("option", { value })),
    ),
    fileField(view, "Documents", "corpus", "None added"),
    field(view, "Corpus folders", "corpora", { placeholder: "A path on this machine; A+B combines two" }),
    field(view, "Retrievers", "retrievers", { placeholder: "bm25" }),
    hint(
      "bm25, dense, contriever, specter, medcpt, or a fusion such as bm25+dense. Part several with a comma and a space.",
    ),
    field(view, "Snippets, k", "k", { placeholder: "32, or several such as 1, 4, 16" }),
    ticks(
      "Methods",
      tick(view, "Chain of thought, with no retrieval", "cot"),
      tick(view, "RAG", "rag"),
      tick(view, "i-MedRAG, with follow-up queries", "imedrag"),
      tick(view, "Move the gold snippet, to test its position", "move_gold"),
    ),
    numberField(view, "Questions per set", "limit", 1, "All"),
    folded(
      "More settings",
      field(view, "Sets", "sets", { placeholder: "All" }),
      numberField(view, "Tokens in a prompt", "context", 256, "All that fit"),
      numberField(view, "Tokens in a reply", "max_tokens", 1, "1024"),
      numberField(view, "i-MedRAG's rounds", "rounds", 1, "4"),
      numberField(view, "Queries in a round", "queries", 1, "3"),
      field(view, "Tag", "tag", { placeholder: "Added to the runs' names" }),
      ticks("Stored replies", tick(view, "Begin these runs anew", "anew")),
    ),
  ];
  return card(
    "Run a grid",
    startButton(view, "Only measure retrieval", () => view.act("form", () => measure(view)), {
      class: "quiet",
    }),
    form(view, fields, "Run the grid", () => runGrid(view)),
  );
}

function repliesCard(view) {
  const fields = [
    fileField(view, "Replies", "replies", "None yet"),
    hint(
      "JSON Lines with id and reply, or a .zip or .tar.gz of MIRAGE's folders. They are matched with the questions on the left.",
    ),
    ticks("Stored runs", tick(view, "Replace runs of the same name", "replace")),
  ];
  return card(
    "Or bring replies",
    null,
    form(view, fields, "Import the replies", () => importReplies(view), {
      primary: false,
      where: "replies",
      off: !view.files.replies.total,
    }),
  );
}

function howCard() {
  return card(
    "How it works",
    null,
    steps(
      ["Only the question", "reaches the retriever, never its options."],
      ["As many snippets as fit", "go into the prompt, best first, and their number is recorded."],
      ["A reply that names no option", "is counted as unparsed, never guessed."],
      [
        "Each run is also a system,",
        "so you can score its reasoning against its snippets, and rank it in the arena.",
      ],
    ),
  );
}
