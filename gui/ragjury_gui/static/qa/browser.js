// The questions that a run fixed, broke or left unparsed, and one of them in full.

import { h } from "/widget/dom.js";
import { linkTo, linkWithin } from "../kit/address.js";
import { headline } from "../kit/blocks.js";
import { count, whole } from "../kit/format.js";
import { answerValue, button, card, MARKS, menu, named, notice } from "../kit/parts.js";
import { fullTitle, noRunsYet, runTitle, setMenu } from "./words.js";

// For each kind of question: its tab, and the headline over so many.
const KINDS = {
  fixed: ["Fixed", (many) => `This run fixed ${many}`],
  broken: ["Broken", (many) => `This run broke ${many}`],
  unparsed: ["Unparsed", (many) => `This run chose no option on ${many}`],
  failed: ["Failed", (many) => `This run got no reply to ${many}`],
  right: ["Right", (many) => `This run is right on ${many}`],
  wrong: ["Wrong", (many) => `This run is wrong on ${many}`],
};
const FAULTS = {
  refused: "It declined to choose",
  error: "An error in place of a reply",
  several: "It names several options",
  unclear: "It names no option",
};

export function questionsView(view) {
  const { setups, sets, run, kind, counts, question, replies } = view.shown;
  if (!setups.length) return noRunsYet(view);
  const setupOf = (name) => setups.find((each) => each.run === name);
  const { baseline } = setupOf(run);
  const anew = { page: "", question: "" };
  const offered = Object.keys(KINDS).filter(
    (name) =>
      name === kind || (name === "failed" ? counts.failed : baseline || !["fixed", "broken"].includes(name)),
  );
  const tab = (name) =>
    h(
      "a",
      { ...linkWithin({ run, kind: name, ...anew }, view.go), "aria-current": name === kind ? "true" : null },
      `${KINDS[name][0]} ${whole(counts[name])}`,
    );
  const runs = menu(
    "Run",
    setups.map(({ run: name, setup }) => [
      name,
      setup.method === "other" ? name : runTitle(setup),
      setup.method === "other" ? "" : setup.model,
    ]),
    run,
    (name) => view.go({ run: name, kind: "", ...anew }),
  );
  const about = [
    named(fullTitle(setupOf(run).setup)),
    baseline && [", against ", named(fullTitle(setupOf(baseline).setup))],
    ".",
  ];
  return [
    headline(KINDS[kind][1](count(counts[kind], "question")), about),
    h(
      ".row",
      h("nav.tabs", { "aria-label": "Kinds of question" }, offered.map(tab)),
      h("span.grow"),
      runs,
      setMenu(view, Object.keys(sets)),
    ),
    question &&
      h(
        ".browser",
        list(view),
        h(
          ".stack",
          { key: keyOf(question) },
          questionCard(question),
          h(
            ".replies",
            replies.map((reply) => replyCard(reply, setupOf(reply.run).setup, question)),
          ),
        ),
      ),
  ];
}

const keyOf = ({ set, id }) => `${set}/${id}`;

function list(view) {
  const { questions, question, page, pages, run, kind } = view.shown;
  const item = (one) =>
    h(
      "li",
      h(
        "a",
        {
          ...linkWithin({ run, kind, question: keyOf(one) }, view.go),
          "aria-current": keyOf(one) === keyOf(question) ? "true" : null,
        },
        h("span.text", { dir: "auto" }, one.text),
        h("span.muted.small.clip", named(one.set), " · ", named(one.id)),
      ),
    );
  const turn = (text, to) =>
    button(text, () => view.go({ run, kind, page: to, question: "" }), {
      class: "quiet",
      off: to < 1 || to > pages,
    });
  return h(
    "nav.card.listing",
    { "aria-label": "Questions" },
    h("ul", { key: `${run} ${kind} ${page}` }, questions.map(item)),
    pages > 1 &&
      h(
        ".row.pager",
        turn("Previous", page - 1),
        h("span.muted.small", `Page ${page} of ${whole(pages)}`),
        turn("Next", page + 1),
      ),
  );
}

function questionCard({ text, options, answer }) {
  const option = ([letter, words]) =>
    h(
      "li",
      { class: letter === answer && "right" },
      h("strong", letter),
      h("span", { dir: "auto" }, words),
      letter === answer && h("span.tag.good", `${MARKS.good} Right option`),
    );
  return h(
    "section.card",
    { "aria-label": "The question" },
    h("p.question", { dir: "auto" }, text),
    h("ul.options", Object.entries(options).map(option)),
  );
}

function replyCard(reply, setup, question) {
  const { verdict, letter, fault, failure, reasoning, second, steps, snippets } = reply;
  const tone = { right: "good", wrong: "bad" }[verdict] ?? "unknown";
  const outcome = letter
    ? `${verdict === "right" ? "Right" : "Wrong"}: chose ${letter}`
    : (FAULTS[fault] ?? (failure ? "No reply" : "Not asked"));
  const step = ([query, finding]) =>
    h("li", h("strong", { dir: "auto" }, query), h("p", { dir: "auto" }, finding));
  return card(
    setup.method === "other" ? setup.model : runTitle(setup),
    h("span.tag", { class: tone }, `${MARKS[tone]} ${outcome}`),
    h(
      ".stack",
      failure && notice("error", failure),
      steps.length > 0 &&
        h(
          "details",
          h("summary", `Its ${count(steps.length, "query", "queries")}`),
          h("ol.steps", steps.map(step)),
        ),
      reply.reply && h("p.said", { dir: "auto" }, letter ? reasoning || reply.reply : reply.reply),
      second != null && h("p.muted.small", "Asked again for its choice, it said: ", named(second)),
      letter &&
        reasoning &&
        reasoning !== reply.reply &&
        h("details", h("summary", "The reply as it came"), h("pre", { dir: "auto" }, reply.reply)),
      grounding(reply),
      snippets.length > 0 && snippetList(reply, question),
    ),
  );
}

function grounding({ run, query_id, grounding: score, snippets }) {
  if (!query_id) return null;
  const inspect = h(
    "a",
    { href: linkTo("inspect", { query: query_id, system: run, metric: score ? "faithfulness" : "" }) },
    "Open in Inspect",
  );
  if (!snippets.length) return h("p.small", inspect);
  const judged = score && score.status !== "pending";
  return h(
    "p.small",
    judged
      ? ["Share of its claims that the snippets support: ", answerValue(score), ". "]
      : ["To see whether the snippets support it, ", h("a", { href: "/data" }, "score the project"), ". "],
    inspect,
  );
}

function snippetList({ snippets, retrieved }, question) {
  const gold = snippets.findIndex((each) => each.gold) + 1;
  const where = gold ? `; the gold one is number ${gold}` : question.gold.length ? "; none is gold" : "";
  const fitted =
    snippets.length < retrieved
      ? `${snippets.length} of ${retrieved} snippets fitted`
      : count(snippets.length, "snippet");
  const item = ({ snippet, gold: isGold }) =>
    h(
      "li",
      h("p.muted.small", named(snippet.id), isGold && [" ", h("span.tag.good", "★ Gold")]),
      snippet.title && h("strong", { dir: "auto" }, snippet.title),
      h("p", { dir: "auto" }, snippet.text),
    );
  return h("details", h("summary", fitted + where), h("ol.snippets", snippets.map(item)));
}
