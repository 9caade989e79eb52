// The checks on which people differ, and the owner's rulings on them.

import { h } from "/widget/dom.js";
import { linkTo } from "../kit/address.js";
import { whole } from "../kit/format.js";
import { button, card, choiceButtons, menu, named, notice, voteLine } from "../kit/parts.js";
import { clock } from "../kit/players.js";

const FILTERS = [
  ["", "All"],
  ["open", "Open"],
  ["settled", "Settled"],
];

export function disputesCard(view) {
  const { disputes, disputed, open, page, pages } = view.raters;
  const turn = async (page) => {
    await view.go({ page });
    document.querySelector(".disputes")?.closest(".card").scrollIntoView();
  };
  return card(
    "Disputed checks",
    menu("Show", FILTERS, view.address.disputes ?? "", (disputes) => view.go({ disputes, page: "" })),
    h(
      "p.muted",
      `${whole(open)} of ${whole(disputed)} open. An open check counts as ${view.metric === "arena" ? "all" : "the mean of"} its votes. Your ruling counts in their place.`,
    ),
    view.failure("disputes"),
    h(
      "ul.disputes",
      disputes.map((row) => disputeItem(row, view)),
    ),
    pages > 1 &&
      h(
        ".row.next",
        h("span.muted.grow", { role: "status" }, `Page ${page} of ${pages}`),
        button("Previous page", () => turn(page - 1), { off: page === 1 }),
        button("Next page", () => turn(page + 1), { off: page === pages }),
      ),
  );
}

function disputeItem(
  { dispute: { check_id, subject, votes, ruling }, evidence: all },
  { raters, rule, players },
) {
  // A battle's evidence starts with its two answers. Neither winner is a yes or a no, so neither gets a colour.
  const battle = subject.kind === "battle";
  const [answers, evidence] = battle ? [all.slice(0, 2), all.slice(2)] : [[], all];
  const toneless = (choice) => ({ ...choice, value: choice.value == null ? null : 0.5 });
  const kind = battle
    ? {
        ...raters.kind,
        evidence_title: "Their sources and recordings",
        choices: raters.kind.choices.map(toneless),
      }
    : raters.kind;
  const answer = ({ text }, index) => {
    const title = index ? "Second answer" : "First answer";
    return h(
      ".texts",
      { tabindex: 0, role: "group", "aria-label": title },
      h("h3.muted", title),
      h("p.verbatim", { dir: "auto" }, text),
    );
  };
  const momentLink = ({ source, seconds }) => {
    const onclick = ({ currentTarget }) => {
      currentTarget.closest(".dispute").querySelector("details").open = true;
      players.reveal(`${check_id} ${source}`, { start: seconds, end: seconds }, { play: true });
    };
    return h(
      "button.moment",
      { "aria-label": `Play from ${clock(seconds)}`, onclick },
      `▶ ${clock(seconds)}`,
    );
  };
  const ontoggle = ({ target }) => {
    if (!target.open) for (const { digest } of evidence) players.get(`${check_id} ${digest}`)?.pause();
  };
  const vote = (label) =>
    voteLine({
      ...label,
      marked: label.moment && evidence.length > 0 && momentLink(label.moment),
      choice: kind.choices.find((choice) => choice.name === label.choice),
      tags: kind.tags.filter((tag) => label.tags.includes(tag.name)).map((tag) => tag.title),
    });
  const plainVote = ({ choice, annotator, note }) => {
    const { title } = kind.choices.find(({ name }) => name === choice);
    return h("li", h("span.tag", title), " ", named(annotator), note && h("p.note", { dir: "auto" }, note));
  };
  const piece = ({ text, problem, digest, passage }) => {
    if (problem) return notice("warning", "This source could not be read.");
    return passage
      ? players.slot(`${check_id} ${digest}`, digest, passage)
      : h("p.verbatim", { dir: "auto" }, text);
  };
  // A check of one citation names it by its place among the sources.
  const retrieved = evidence.filter((each) => !each.user);
  const numbered = (each) => [
    evidence.length > 1 &&
      h("h3.muted", each.user ? "The user" : battle ? "Source" : `Source ${retrieved.indexOf(each) + 1}`),
    piece(each),
  ];
  const href = linkTo("inspect", {
    query: subject.query_id,
    system: subject.system,
    metric: subject.metric,
    check: check_id,
  });
  const choices = kind.choices.filter((choice) => choice.value != null);
  return h(
    "li.dispute",
    { key: check_id },
    h(
      ".about",
      h("p.statement", { dir: "auto", class: subject.kind }, subject.claim),
      subject.context &&
        subject.context !== subject.claim &&
        h("p.muted.small", `${kind.context_title}: `, h("bdi", subject.context)),
      answers.length > 0 && h(".answers", answers.map(answer)),
      evidence.length > 0 &&
        h(
          "details",
          { ontoggle },
          h("summary", kind.evidence_title),
          h(
            ".texts",
            { tabindex: 0, role: "group", "aria-label": kind.evidence_title },
            evidence.map(numbered),
          ),
        ),
      subject.system &&
        !battle &&
        h("p.small", h("a", { href }, "Inspect the answer of ", named(subject.system))),
    ),
    h(
      ".decision",
      h("ul.votes", votes.map(battle ? plainVote : vote)),
      h("h3", ruling ? "Settled by your ruling" : "Your ruling"),
      choiceButtons("Your ruling", choices, ruling?.choice, (choice) => rule(check_id, choice)),
    ),
  );
}
