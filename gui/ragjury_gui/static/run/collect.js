// Says what a live system is and what to ask it, tries it on one question, and starts a run.

import { h } from "/widget/dom.js";
import { readAddress, writeAddress } from "../kit/address.js";
import { headline, noteList, startButton, steps } from "../kit/blocks.js";
import { count, whole } from "../kit/format.js";
import {
  addFiles,
  area,
  choice,
  edit,
  field,
  fileField,
  folded,
  form,
  hint,
  numberField,
  numbers,
} from "../kit/forms.js";
import { button, card, confirm, menu, named, notice, pick } from "../kit/parts.js";
import { draftsCard, questionFields, questionsOf, sourceOf } from "./questions.js";
import { latency, scoreButton, tokensOf } from "./words.js";

const BLANK = {
  ...{
    saved: "",
    name: "",
    kind: "service",
    url: "",
    template: "",
    headers: "",
    answer_path: "",
    sources_path: "",
    sources: "",
    citation_base: "1",
  },
  ...{ model: "", documents: "", retriever: "", k: "", max_tokens: "" },
};
const TEXTS = [
  "name",
  "kind",
  "url",
  "template",
  "headers",
  "answer_path",
  "sources_path",
  "sources",
  "model",
  "documents",
  "retriever",
];

export const newForm = () => ({
  ...BLANK,
  source: "",
  typed: "",
  count: "",
  writer: "",
  note: "",
  concurrency: "",
  timeout: "",
  retries: "",
});

export function collectView(view) {
  const { last } = view.shown;
  follow(view);
  const title = view.working ? "The work is running" : "What does your system answer?";
  const text = view.working
    ? "Answers are saved as they come. You can leave this page meanwhile."
    : "Put a list of questions to a running service, or to a model over your documents. Each run joins the system's history.";
  const aside = [
    view.trial && trialCard(view.trial),
    draftsCard(view),
    last && lastCard(view, last),
    !last && !view.trial && howCard(),
  ];
  return [headline(title, text), h(".layout", formCard(view), h(".stack", aside))];
}

/** The form opens on the system that the address names, or else on the one that ran last. */
function follow(view) {
  const { system } = readAddress();
  if (view.followed === undefined) choose(view, system ?? view.shown.systems.find(({ runs }) => runs)?.name);
  else if (system && system !== view.followed) choose(view, system);
}

function choose(view, wanted) {
  const {
    name = "",
    definition,
    kind,
  } = view.shown.systems.find((each) => each.name === wanted && each.definition) ?? {};
  const own = Object.entries(definition ?? {}).map(([key, value]) => [
    key,
    key === "headers"
      ? Object.entries(value)
          .map((pair) => pair.join(": "))
          .join("\n")
      : String(value ?? ""),
  ]);
  Object.assign(view, { trial: null, outcomes: {} });
  Object.assign(view.forms.collect, BLANK, Object.fromEntries(own), { name, kind: kind || "service" });
  select(view, name);
}

function select(view, name) {
  view.forms.collect.saved = view.followed = name;
  writeAddress({ system: name });
}

const definitionOf = (typed) => ({
  ...Object.fromEntries(TEXTS.map((name) => [name, typed[name]])),
  ...numbers(typed, "citation_base", "k", "max_tokens"),
});
const paceOf = (typed) => numbers(typed, "concurrency", "timeout", "retries");

function requestOf(view) {
  const typed = view.forms.collect;
  return {
    form: definitionOf(typed),
    questions: questionsOf(view),
    pace: { note: typed.note, ...paceOf(typed) },
  };
}

/** Make a call that saves the form, asking first if that replaces settings which the form never showed. */
async function store(view, call, request) {
  const typed = view.forms.collect;
  const name = typed.name.trim();
  const lost = name === typed.saved ? [] : await view.app.call("displaced_settings", { form: request.form });
  const text = [
    "These saved settings will go. To keep both, give this system another name.",
    lost.map((line) => h("code.setting", line)),
  ];
  if (lost.length && !(await confirm(["Replace the saved system ", named(name), "?"], text, "Replace it")))
    return false;
  const documents = await view.app.call(call, request);
  select(view, name);
  // Added files have been copied into the project, and their folder there stands for them from now on.
  if (documents) typed.documents = documents;
  return true;
}

export const start = async (view) => void (await store(view, "collect", requestOf(view)));

/** A dropped file goes where the form shows it. */
export async function drop(view, files) {
  const typed = view.forms.collect;
  const takesDocuments = typed.kind === "pipeline" || sourceOf(view) === "drafted";
  const choices = [
    ["questions", "Questions"],
    ["documents", "A document"],
  ];
  const purpose = !takesDocuments
    ? "questions"
    : files.length > 1
      ? "documents"
      : await pick(["What is ", named(files[0].name), "?"], "It goes to that field of the form.", choices);
  if (purpose === "questions") edit(view, { source: "file" });
  if (purpose) addFiles(view, purpose, files);
}

function formCard(view) {
  const typed = view.forms.collect;
  const systems = view.shown.systems.filter((each) => each.definition);
  const save = () =>
    view.act(
      "form",
      async () =>
        (await store(view, "save_system", { form: definitionOf(typed) })) &&
        "Saved. It can be chosen on the Ask page.",
    );
  const tryOne = () =>
    view.act("form", async () => {
      Object.assign(view, { trial: { waiting: true } }).draw();
      view.trial = await Promise.resolve()
        .then(() => view.app.call("try_system", requestOf(view)))
        .finally(() => (view.trial = null));
      view.app.main.scrollTo({ top: 0 });
    });
  async function forget() {
    if (
      !(await confirm(
        "Forget this system?",
        "Its settings are deleted. Its runs and votes stay.",
        "Forget it",
      ))
    )
      return;
    await view.act("form", () => view.app.call("forget_system", { name: typed.saved }));
    if (!view.outcomes.form) {
      choose(view, "");
      view.draw();
    }
  }

  const strange = systems.some((each) => each.name === typed.saved && !each.named);
  const fields = [
    strange &&
      notice(
        "warning",
        "This system came with the project. Read where it sends text and secrets before you try, save or run it.",
      ),
    field(view, "Name", "name", { placeholder: "Such as production", required: true }),
    typed.saved && hint("Starting or saving stores your changes under this name. Another name keeps both."),
    choice(view, "It is", "kind", [
      ["service", "A service behind HTTP"],
      ["pipeline", "A model over my documents"],
    ]),
    h(".stack", { key: typed.kind }, typed.kind === "service" ? serviceFields(view) : pipelineFields(view)),
    h("hr"),
    questionFields(view),
    field(view, "What changed", "note", { placeholder: "A note for the history" }),
    folded(
      "More settings",
      h(
        ".stack",
        { key: typed.kind },
        typed.kind === "service"
          ? moreOfService(view)
          : numberField(view, "Tokens in an answer", "max_tokens", 1, "512"),
      ),
      numberField(
        view,
        "Questions at once",
        "concurrency",
        1,
        typed.kind === "service" ? "4" : "As the model allows",
      ),
    ),
  ];
  const others = [
    startButton(view, "Try one question", tryOne, { off: Boolean(view.trial?.waiting) }),
    startButton(view, "Save only", save),
    typed.saved && button("Forget", forget, { class: "quiet" }),
  ];
  const picker =
    systems.length > 0 &&
    menu("System", [["", "A new one"], ...systems.map(({ name }) => [name, name])], typed.saved, (name) => {
      choose(view, name);
      view.draw();
    });
  return card(
    "The system",
    picker,
    form(view, fields, "Start the run", () => start(view), { others }),
  );
}

function serviceFields(view) {
  return [
    field(view, "Address", "url", { placeholder: "http://localhost:8000/ask" }),
    area(view, "Request", "template", { rows: 2, placeholder: '{"question": "{question}"}', class: "code" }),
    area(view, "Headers", "headers", {
      rows: 1,
      placeholder: `Authorization: Bearer \${MY_TOKEN}`,
      class: "code",
    }),
    hint(`\${NAME} is read from the environment that ragjury was started in. A secret is never stored.`),
    field(view, "Answer is at", "answer_path", { placeholder: "Detected; or a path such as data.answer" }),
    field(view, "Sources are at", "sources_path", {
      placeholder: "Detected; or a path such as hits[*].text",
    }),
  ];
}

function moreOfService(view) {
  return [
    field(view, "Content of sources", "sources", { placeholder: "A folder or a file, if it gives only ids" }),
    choice(view, "First source is", "citation_base", [
      ["1", "[1]"],
      ["0", "[0]"],
    ]),
    numberField(view, "Seconds to wait", "timeout", 1, "120"),
    numberField(view, "Retries", "retries", 0, "2"),
  ];
}

function pipelineFields(view) {
  return [
    field(view, "Model", "model", {
      placeholder: "ollama:MODEL, openai:MODEL or chat:NAME",
      list: "known-llms",
    }),
    h(
      "datalist",
      { id: "known-llms" },
      view.shown.llms.map((value) => h("option", { value })),
    ),
    fileField(view, "Documents", "documents", "Texts, PDFs, audio and video"),
    field(view, "Or a folder", "documents", { placeholder: "A path on this machine" }),
    field(view, "Retriever", "retriever", { placeholder: "bm25; or dense, or bm25+dense" }),
    numberField(view, "Snippets, k", "k", 1, "4"),
  ];
}

function trialCard(trial) {
  const title = "What was understood";
  if (trial.waiting)
    return card(
      title,
      null,
      h(
        "p.muted",
        { role: "status" },
        "Waiting for the answer. Documents are indexed once, and a model is downloaded once …",
      ),
    );
  const { query, answer, sources, paths, raw, notes, seconds } = trial;
  const at = (path) => path && path !== "@" && h("span.muted", " at ", h("code", path));
  const source = ({ id, text, cited, unread }) =>
    h(
      "li",
      named(id),
      cited && [" ", h("span.tag.good", "✓ Cited")],
      unread && [" ", h("span.tag.warning", "No content")],
      h("p.muted.excerpt", { dir: "auto" }, text),
    );
  return card(
    title,
    h("span.muted.small", [latency(seconds), tokensOf(trial)].filter(Boolean).join(" · ")),
    h(
      ".stack",
      h("div", h("h3", "Question"), h("p", { dir: "auto" }, query)),
      h("div", h("h3", "Answer", at(paths.answer)), h("p.said", { dir: "auto" }, answer)),
      sources.length > 0 &&
        h(
          "div",
          h("h3", count(sources.length, "source"), at(paths.sources)),
          h("ol.sources", sources.map(source)),
        ),
      notes.map((note) => notice("warning", note)),
      raw && h("details", h("summary", "The reply as it came"), h("pre", raw)),
    ),
  );
}

function lastCard(view, { system, questions, answered, unasked, failures, median_seconds }) {
  const lacking = questions - answered;
  const resume = () =>
    view.act("resume", () => view.app.call("resume_run", { run: system, pace: paceOf(view.forms.collect) }));
  return card(
    "The last run",
    view.link("history", "History"),
    h(
      ".stack",
      h(
        "p",
        { role: "status" },
        h("strong", named(system), ` has answered ${whole(answered)} of ${count(questions, "question")}.`),
        median_seconds != null && ` The median took ${latency(median_seconds)}.`,
      ),
      failures.map((message) => notice("warning", message)),
      !view.working && noteList(view.notes),
      lacking > 0 &&
        !view.working &&
        h(
          "p.muted.small",
          unasked > 0 && `${whole(unasked)} were not asked. `,
          "A question without an answer is not scored. Go on with this run only if the system has not changed; otherwise start a new one.",
        ),
      h(
        ".row",
        answered > 0 && scoreButton(view),
        lacking > 0 && startButton(view, `Go on: ask the other ${whole(lacking)}`, resume),
      ),
      view.said("resume"),
    ),
  );
}

function howCard() {
  return card(
    "How it works",
    null,
    steps(
      ["Try one question", "to see whether the answer and its sources are found."],
      ["Start the run.", "What fails is tried again, and then counted, never scored as an empty answer."],
      ["Score it,", "change your system, and run it again. The history shows what got better and worse."],
      ["A Python function", "can be run from the command line: ", h("code.flag", "ragjury run --function")],
    ),
  );
}
