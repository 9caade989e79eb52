// The battles behind one cell of the win matrix.

import { h } from "/widget/dom.js";
import { linkTo } from "../kit/address.js";
import { count, percent } from "../kit/format.js";
import { button, named } from "../kit/parts.js";

export function battlesCard(view) {
  const { system, rival } = view.address;
  const { rows, total, page, pages } = view.battles;
  const turn = (text, to) => button(text, () => view.open(system, rival, to), { off: to < 1 || to > pages });
  return h(
    "section.card",
    { "aria-label": "Battles", onkeydown: ({ key }) => void (key === "Escape" && view.close()) },
    h(
      "header",
      h("h2", { id: "battles", tabindex: -1 }, named(system), " against ", named(rival)),
      h(
        ".row",
        h("span.muted.small", `${count(total, "battle")} with a vote`),
        button("Close", view.close, { title: "Key: Esc" }),
      ),
    ),
    rows.map((row) => battle(row, view)),
    pages > 1 &&
      h(
        ".row.end.pager",
        h("span.muted.small", { role: "status" }, `Page ${page} of ${pages}`),
        turn("Previous page", page - 1),
        turn("Next page", page + 1),
      ),
  );
}

function battle({ query_id, query, text, rival_text, people, judges, identical, first }, view) {
  const { system, rival } = view.address;
  // The project's judge speaks of the first answer and the second, in an order of the battle's own.
  const ordered = first != null && judges.some(({ rater, reason }) => reason && rater === view.judge?.name);
  const side = (name, answer) =>
    h(
      ".side",
      h(
        "h4.clip",
        named(name),
        ordered && h("span.order", ` · the ${name === first ? "first" : "second"} answer`),
      ),
      h(
        ".text",
        { role: "group", "aria-label": `The answer of ${name}`, tabindex: 0 },
        answer.trim() || h("span.muted", "The answer is empty."),
      ),
    );
  const tie =
    identical && h("li", h("span.tag", "= Tie"), " The answers are identical, so nobody was asked.");
  const alike = [
    ...Map.groupBy(people, ({ share, both_bad, reason }, index) =>
      reason ? index : `${share} ${both_bad}`,
    ).values(),
  ];
  return h(
    "article.battle",
    h(
      "header",
      h("h3.query", { dir: "auto" }, query.trim() || (query_id ? `Query ${query_id}` : "An unknown query")),
      first != null &&
        h(
          "a.small",
          { href: linkTo("inspect", { query: query_id, system, versus: rival }) },
          "Claims and sources",
        ),
    ),
    text == null
      ? h("p.muted.small", "These votes came without the answers' texts.")
      : h(".sides", side(system, text), side(rival, rival_text)),
    h(
      "ul.votes",
      tie,
      alike.map((own) => ballot(own[0], voters(own), view)),
      judges.map((vote) => ballot(vote, judgeOf(vote, view), view)),
    ),
  );
}

function voters(ballots) {
  const names = [...Map.groupBy(ballots, ({ rater }) => rater)];
  const one = (rater, times) =>
    rater ? [named(rater), times > 1 && ` (${times} votes)`] : count(times, "person", "people");
  return names.map(([rater, own], index) => [index > 0 && ", ", one(rater, own.length)]);
}

function judgeOf({ rater, reason }, { judge }) {
  if (rater === judge?.name) return judge.llm ? ["The judge, ", named(judge.title)] : judge.title;
  return [
    "A judge",
    rater && [", ", named(rater)],
    reason && h("span.muted", " · its A and B are in the order of its file"),
  ];
}

function ballot({ share, both_bad, reason }, who, { address }) {
  const part =
    share > 0 &&
    share < 1 &&
    share !== 0.5 &&
    h("span.muted", ` · ${percent(Math.max(share, 1 - share))} of the win`);
  return h(
    "li",
    outcome(share, both_bad, address),
    " ",
    who,
    part,
    reason && h("p.note", { dir: "auto" }, reason),
  );
}

function outcome(share, both_bad, { system, rival }) {
  if (share == null) return h("span.tag.warning", "? Failed");
  if (share === 0.5) return h("span.tag", both_bad ? "= Both bad" : "= Tie");
  return share > 0.5 ? h("span.tag.more", "◀ ", named(system)) : h("span.tag.less", named(rival), " ▶");
}
