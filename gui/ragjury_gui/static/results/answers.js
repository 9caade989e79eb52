// The table of answers. The server sorts it and cuts it into pages.

import { h } from "/widget/dom.js";
import { linkTo } from "../kit/address.js";
import { count } from "../kit/format.js";
import { answerValue, basisTag, button, menu, named } from "../kit/parts.js";
import { meter } from "../kit/plot.js";
import { basesOf, basisWord } from "./basis.js";

export function answersCard(view) {
  const { table, address, go } = view;
  const systems = [["", "All"], ...view.counts.map(({ system }) => [system, system])];
  const worstFirst = table.columns.includes(table.sort) && address.order !== "desc";
  const heads = [
    ["query", "Query"],
    ["system", "System"],
    ...table.columns.map((name) => [name, view.about[name].title]),
  ];
  const bases = basesOf(
    table.rows.flatMap((row) => Object.values(row.scores)),
    view,
  );
  const sampled = view.ranking.some((score) => score.basis === "calibrated");
  return h(
    "section.card",
    { "aria-label": "Answers" },
    h(
      "header",
      h("h2", { id: "answers", tabindex: -1 }, worstFirst ? "Answers, worst first" : "Answers"),
      h(
        ".row",
        bases.length === 1 && basisTag(bases[0]),
        menu("System", systems, address.system ?? "", (system) => go({ system })),
      ),
    ),
    sampled &&
      h(
        "p.muted.small",
        "A sample of labels gives a system its score, not its single answers. They show people's values once every check is labelled.",
      ),
    h(
      ".scroller",
      h(
        "table.answers",
        h(
          "thead",
          h(
            "tr",
            heads.map((head) => sortHead(head, view)),
          ),
        ),
        h(
          "tbody",
          table.rows.map((row) => answerRow(row, bases.length > 1, view)),
        ),
      ),
    ),
    h(
      ".row.pager",
      h(
        "span.muted.grow",
        { role: "status" },
        `${count(table.total, "answer")}, page ${table.page} of ${table.pages}`,
      ),
      button("Previous page", () => go({ page: table.page - 1 }), { off: table.page === 1 }),
      button("Next page", () => go({ page: table.page + 1 }), { off: table.page === table.pages }),
    ),
  );
}

function sortHead([name, title], { table, address, go }) {
  const order = table.sort !== name ? null : address.order === "desc" ? "descending" : "ascending";
  const onclick = () => go({ sort: name, order: order === "ascending" ? "desc" : "" });
  const kind = table.columns.includes(name) ? "score" : name;
  return h("th", { class: kind, "aria-sort": order }, h("button.sort", { onclick }, title));
}

function answerRow(row, mixed, view) {
  const href = linkTo("inspect", { query: row.query_id, system: row.system, metric: view.metric });
  const value = (score) => [
    score?.status === "ok" && meter(score.value),
    answerValue(score),
    mixed && score?.status === "ok" && basisWord(score, view),
  ];
  return h(
    "tr.linked",
    h("td", h("a.clip.whole-row", { href, title: row.query, dir: "auto" }, row.query)),
    h("td", h("span.clip", named(row.system))),
    view.table.columns.map((name) => h("td", value(row.scores[name]))),
  );
}
