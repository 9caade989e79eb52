// Says what a live system is and what to ask it, tries it on one question, and starts a run.

import { headline, noteList, startButton, steps } from "../kit/blocks.js";
import { h } from "../kit/dom.js";
import { count, whole } from "../kit/format.js";
import { area, choice, edit, field, fileField, folded, form, hint, numberField, numbers, tick, ticks } from "../kit/forms.js";
import { button, card, confirm, menu, named, notice } from "../kit/parts.js";
import { draftsCard, questionFields, questionsOf } from "./questions.js";
import { latency, scoreButton, tokensOf } from "./words.js";

const BLANK = {
  ...{ saved: "", name: "", kind: "service", url: "", template: "", headers: "", answer_path: "", sources_path: "", sources: "", citation_base: "1" },
  ...{ model: "", documents: "", retriever: "", k: "", max_tokens: "" },
};
const TEXTS = ["name", "kind", "url", "template", "headers", "answer_path", "sources_path", "sources", "model", "documents", "retriever"];

export const newForm = () => ({ ...BLANK, source: "", typed: "", count: "", writer: "", note: "", new: false, concurrency: "", timeout: "", retries: "" });

export function collectView(view) {
  const { last } = view.shown;
  const title = view.working ? "The work is running" : "What does your system answer?";
  const text = view.working ? "Answers are saved as they come. You can leave this page meanwhile." : "Put a list of questions to a running service, or to a model over your documents. Each run joins the system's history.";
  const aside = [view.trial && trialCard(view.trial), draftsCard(view), last && lastCard(view, last), !last && !view.trial && howCard()];
  return [headline(title, text), h(".layout", formCard(view), h(".stack", aside))];
}

function choose(view, name) {
  const { definition, kind } = view.shown.systems.find((each) => each.name === name) ?? {};
  const own = Object.entries(definition ?? {}).map(([key, value]) => [key, key === "headers" ? Object.entries(value).map((pair) => pair.join(": ")).join("\n") : String(value ?? "")]);
  view.trial = null;
  edit(view, { ...BLANK, ...Object.fromEntries(own), saved: name, name, kind: kind || "service" });
}

function formCard(view) {
  const typed = view.forms.collect;
  const systems = view.shown.systems.filter((each) => each.definition);
  const definition = () => ({ ...Object.fromEntries(TEXTS.map((name) => [name, typed[name]])), ...numbers(typed, "citation_base", "k", "max_tokens") });
  const request = () => ({ form: definition(), questions: questionsOf(view), pace: { note: typed.note, new: typed.new, ...numbers(typed, "concurrency", "timeout", "retries") } });

  // Added files have been copied into the project, and their folder there stands for them from now on.
  async function saved(documents) {
    Object.assign(typed, { saved: typed.name.trim() }, documents && { documents });
    if (documents && view.files.documents.total && !view.running) await view.app.call("remove_page_files", { purpose: "documents" }).catch(() => {});
  }
  const start = async () => saved(await view.app.call("collect", request()));
  const save = () => view.act("form", async () => (await saved(await view.app.call("save_system", { form: definition() })), "Saved. It can be chosen on the Ask page."));
  const tryOne = () =>
    view.act("form", async () => {
      Object.assign(view, { trial: { waiting: true } }).draw();
      view.trial = await Promise.resolve().then(() => view.app.call("try_system", request())).finally(() => (view.trial = null));
      view.app.main.scrollTo({ top: 0 });
    });
  async function forget() {
    if (!(await confirm("Forget this system?", "Its settings are deleted. Its runs and votes stay.", "Forget it"))) return;
    await view.act("form", () => view.app.call("forget_system", { name: typed.saved }));
    if (!view.outcomes.form) choose(view, "");
  }

  const strange = systems.some((each) => each.name === typed.saved && !each.named);
  const fields = [
    strange && notice("warning", "This system came with the project. Read where it sends text and secrets before you try, save or run it."),
    field(view, "Name", "name", { placeholder: "Such as production", required: true }),
    choice(view, "It is", "kind", [["service", "A service behind HTTP"], ["pipeline", "A model over my documents"]]),
    h(".stack", { key: typed.kind }, typed.kind === "service" ? serviceFields(view) : pipelineFields(view)),
    h("hr"),
    questionFields(view),
    field(view, "What changed", "note", { placeholder: "A note for the history" }),
    folded(
      "More settings",
      h(".stack", { key: typed.kind }, typed.kind === "service" ? moreOfService(view) : numberField(view, "Tokens in an answer", "max_tokens", 1, "512")),
      numberField(view, "Questions at once", "concurrency", 1, typed.kind === "service" ? "4" : "As the model allows"),
      ticks("If the last run has gaps", tick(view, "Begin a new run, and leave them", "new")),
    ),
  ];
  const others = [startButton(view, "Try one question", tryOne, { off: Boolean(view.trial?.waiting) }), startButton(view, "Save only", save), typed.saved && button("Forget", forget, { class: "quiet" })];
  const picker = systems.length > 0 && menu("System", [["", "A new one"], ...systems.map(({ name }) => [name, name])], typed.saved, (name) => choose(view, name));
  return card("The system", picker, form(view, fields, "Start the run", start, { others }));
}

function serviceFields(view) {
  return [
    field(view, "Address", "url", { placeholder: "http://localhost:8000/ask" }),
    area(view, "Request", "template", { rows: 2, placeholder: '{"question": "{question}"}', class: "code" }),
    area(view, "Headers", "headers", { rows: 1, placeholder: "Authorization: Bearer ${MY_TOKEN}", class: "code" }),
    hint("${NAME} is read from the environment that ragjury was started in. A secret is never stored."),
    field(view, "Answer is at", "answer_path", { placeholder: "Detected; or a path such as data.answer" }),
    field(view, "Sources are at", "sources_path", { placeholder: "Detected; or a path such as hits[*].text" }),
  ];
}

function moreOfService(view) {
  return [
    field(view, "Content of sources", "sources", { placeholder: "A folder or a file, if it gives only ids" }),
    choice(view, "First source is", "citation_base", [["1", "[1]"], ["0", "[0]"]]),
    numberField(view, "Seconds to wait", "timeout", 1, "120"),
    numberField(view, "Retries", "retries", 0, "2"),
  ];
}

function pipelineFields(view) {
  return [
    field(view, "Model", "model", { placeholder: "ollama:MODEL, openai:MODEL or chat:NAME", list: "known-llms" }),
    h("datalist", { id: "known-llms" }, view.shown.llms.map((value) => h("option", { value }))),
    fileField(view, "Documents", "documents", "Texts, PDFs, audio and video"),
    field(view, "Or a folder", "documents", { placeholder: "A path on this machine" }),
    field(view, "Retriever", "retriever", { placeholder: "bm25; or dense, or bm25+dense" }),
    numberField(view, "Snippets, k", "k", 1, "4"),
  ];
}

function trialCard(trial) {
  const title = "What was understood";
  if (trial.waiting) return card(title, null, h("p.muted", { role: "status" }, "Waiting for the answer. Documents are indexed once, and a model is downloaded once …"));
  const { query, answer, sources, paths, raw, notes, seconds } = trial;
  const at = (path) => path && path !== "@" && h("span.muted", " at ", h("code", path));
  const source = ({ id, text, cited, unread }) => h("li", named(id), cited && [" ", h("span.tag.good", "✓ Cited")], unread && [" ", h("span.tag.warning", "No content")], h("p.muted.excerpt", { dir: "auto" }, text));
  return card(
    title,
    h("span.muted.small", [latency(seconds), tokensOf(trial)].filter(Boolean).join(" · ")),
    h(
      ".stack",
      h("div", h("h3", "Question"), h("p", { dir: "auto" }, query)),
      h("div", h("h3", "Answer", at(paths.answer)), h("p.said", { dir: "auto" }, answer)),
      sources.length > 0 && h("div", h("h3", count(sources.length, "source"), at(paths.sources)), h("ol.sources", sources.map(source))),
      notes.map((note) => notice("warning", note)),
      raw && h("details", h("summary", "The reply as it came"), h("pre", raw)),
    ),
  );
}

function lastCard(view, { system, questions, answered, unasked, failures, median_seconds }) {
  const lacking = questions - answered;
  return card(
    "The last run",
    view.link("history", "History"),
    h(
      ".stack",
      h("p", { role: "status" }, h("strong", named(system), ` has answered ${whole(answered)} of ${count(questions, "question")}.`), median_seconds != null && ` The median took ${latency(median_seconds)}.`),
      failures.map((message) => notice("warning", message)),
      !view.working && noteList(view.notes),
      lacking > 0 && !view.working && h("p.muted.small", unasked > 0 && `${whole(unasked)} were not asked. `, "A question without an answer is not scored. Start the run again to ask only those."),
      answered > 0 && h(".row", scoreButton(view)),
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
