// The grid of runs, and under it what retrieval does for them.

import { h } from "/widget/dom.js";
import { linkWithin } from "../kit/address.js";
import { headline, noteList, sentences, table } from "../kit/blocks.js";
import { count, whole } from "../kit/format.js";
import { button, card, confirm, named, notice } from "../kit/parts.js";
import { curveCards } from "./curves.js";
import { changeTag, fullTitle, MEAN, noRunsYet, runTitle, setMenu, spanOf, tenths } from "./words.js";

export function runsView(view) {
  const { runs, recall, sets, notes } = view.shown;
  if (!runs.length && !recall.length) return [noRunsYet(view), noteList(view.notes)];
  const met = Object.keys(sets).filter((name) => [...runs, ...recall].some((row) => row.set === name));
  const chosen = view.set || MEAN;
  const titled = (name) => named(fullTitle(view.shown.setups.find(({ run }) => run === name).setup));
  return [
    headline(...sentences(view.shown.headline, titled), setMenu(view, met)),
    view.said("grid"),
    [...view.notes, ...notes].map((note) => notice("warning", note)),
    runs.length > 0 && [gridCard(view), curveCards(view, chosen)],
    recallCard(recall, view.set),
  ];
}

function gridCard(view) {
  const { runs, setups, differences } = view.shown;
  const sets = [...new Set(runs.map((row) => row.set))].filter((name) => name !== MEAN);
  const columns = view.set && sets.includes(view.set) ? [view.set] : sets.length > 1 ? [...sets, MEAN] : sets;
  const find = (rows, run, set) => rows.find((row) => row.run === run && row.set === set);
  const browse = (run, set, kind) =>
    linkWithin(
      { view: "questions", run, set: set === MEAN ? "" : set, kind, page: "", question: "" },
      view.go,
    );

  function cell(run, set) {
    const [row, gain] = [find(runs, run, set), find(differences, run, set)];
    if (row.accuracy == null) return h("td.figure.muted", "–");
    const partial = set === MEAN && row.sets < sets.length;
    return h(
      "td.figure",
      { class: set === MEAN && "mean" },
      h(
        "a",
        { ...browse(run, set, "right"), title: `${whole(row.right)} of ${whole(row.replies)}` },
        h("strong", tenths(row.accuracy)),
      ),
      gain && [" ", changeTag(gain, browse(run, set, gain.value < 0 ? "broken" : "fixed"))],
      h(".muted.small", partial ? `${row.sets} of ${sets.length} sets` : spanOf(row)),
    );
  }

  function line({ run, setup, retrieved, fitted, asked_again }) {
    const all = find(runs, run, columns.at(-1));
    const parts = `Refusals: ${whole(all.refusals)}. Errors: ${whole(all.errors)}. Several options: ${whole(all.several)}.`;
    const facts = [
      all.unasked > 0 && `Asked ${whole(all.questions - all.unasked)} of ${count(all.questions, "question")}`,
      retrieved > 0 && `${fitted.toFixed(1)} snippets fitted`,
      asked_again > 0 && `${whole(asked_again)} asked again`,
    ].filter(Boolean);
    async function remove() {
      if (
        await confirm(
          "Remove this run?",
          ["The replies of ", named(run), " are deleted, and so are its answers in the other pages."],
          "Remove it",
        )
      )
        view.act("grid", () => view.app.call("remove_run", { run }));
    }
    return h(
      "tr",
      h("th", { scope: "row", title: run }, named(runTitle(setup)), h("p.muted.small", facts.join(" · "))),
      columns.map((set) => cell(run, set)),
      h(
        "td.figure",
        all.unparsed
          ? h("a.count", { ...browse(run, columns.at(-1), "unparsed"), title: parts }, whole(all.unparsed))
          : "0",
        all.unparsed > 0 &&
          h(".muted.small", `${whole(all.refusals)} refused, ${count(all.errors, "error")}`),
      ),
      h(
        "td.figure",
        whole(all.missing - all.unasked),
        all.failed > 0 &&
          h(".small", h("a.count", browse(run, columns.at(-1), "failed"), `${whole(all.failed)} failed`)),
      ),
      h(
        "td.figure",
        button("✕", remove, {
          class: "quiet",
          off: view.running,
          title: "Remove this run",
          "aria-label": `Remove ${run}`,
        }),
      ),
    );
  }

  const titles = [
    ...columns.map((set) => (set === MEAN ? "Mean" : named(set))),
    "Unparsed",
    "Missing",
    h("span.spoken", "Remove"),
  ];
  const group = ([model, own]) =>
    h(
      "tbody",
      h("tr.model", h("th", { scope: "rowgroup", colspan: titles.length + 1 }, named(model))),
      own.map(line),
    );
  const head = h(
    "thead",
    h(
      "tr",
      h("th", { scope: "col" }, "Run"),
      titles.map((title) => h("th.figure", { scope: "col" }, title)),
    ),
  );
  const against = setups.some(({ baseline }) => baseline?.startsWith("cot/"))
    ? "the model's chain of thought"
    : "the first run";
  return card(
    "Accuracy",
    h("span.muted.small", "In percent, with 95% intervals"),
    h(".scroller", h("table.grid", head, [...Map.groupBy(setups, ({ setup }) => setup.model)].map(group))),
    h(
      "p.footnote",
      differences.length > 0 &&
        `Beside each figure is its gain over ${against}, on the questions that both answered; ▲ and ▼ mark one that is beyond chance. `,
      "An unparsed reply is not right. A missing one is left out.",
    ),
  );
}

function recallCard(recall, set) {
  const rows = recall.filter((row) => (set ? row.set === set : row.set !== MEAN));
  const title = "Does retrieval find a gold document?";
  if (!rows.length)
    return card(
      title,
      null,
      h(
        "p.muted",
        'This takes a run made here, on questions that name their documents in "PMID" or "gold", and a corpus that holds them.',
      ),
    );
  const at = (own) =>
    h(
      "span",
      { title: `${spanOf(own)}%. Of all gold documents: ${tenths(own.documents)}%.` },
      tenths(own.found),
    );
  const line = (row) => [
    [named(row.set), h("span.muted", " · ", named(row.corpus), " · "), named(row.retriever)],
    whole(row.questions),
    ...row.at.map(at),
    row.reciprocal_rank.toFixed(3),
  ];
  const absent = [
    ...new Set(
      rows
        .filter((row) => row.absent)
        .map(
          (row) =>
            ` ${row.corpus} holds no gold document for ${count(row.absent, "question")} of ${row.set}.`,
        ),
    ),
  ];
  return card(
    title,
    h("span.muted.small", "Percent of the questions with one among the first k hits"),
    table(
      [
        "Set, corpus and retriever",
        "Questions",
        ...rows[0].at.map(({ k }) => (k === 1 ? "k = 1" : String(k))),
        "MRR",
      ],
      [...Map.groupBy(rows, (row) => row.set).values()].flat().map(line),
    ),
    h(
      "p.footnote",
      "MRR is the mean of 1 over the rank of the first gold document. A name with + is a fusion.",
      absent,
    ),
  );
}
