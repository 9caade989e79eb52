// What people said about a claim or an answer, and the owner's overrule.

import { h } from "/widget/dom.js";
import { count, whole } from "../kit/format.js";
import { choiceButtons, MARKS, named, toneOf, voteLine } from "../kit/parts.js";
import { placeLink } from "./moments.js";

/** The short form, on a claim: the votes by outcome, and any ruling or overrule. */
export function peopleTags({ votes = [], ruling = null, overrule = null } = {}) {
  const own = (text, { choice }) =>
    h(
      "span.tag.people",
      { class: toneOf(choice), dir: "ltr", title: choice.title },
      `${text} ${MARKS[toneOf(choice)]}`,
      h("span.spoken", choice.title),
    );
  const tones = votes.map((vote) => toneOf(vote.choice));
  const title = `People: ${votes.map((vote) => vote.choice.title).join(", ")}`;
  const tally = Object.keys(MARKS).flatMap((tone) => {
    const number = tones.filter((each) => each === tone).length;
    return number
      ? [h("span.mark", { class: tone }, ` ${tones.length > 1 ? number : ""}${MARKS[tone]}`)]
      : [];
  });
  return [
    ruling
      ? own("Ruled", ruling)
      : votes.length > 0 &&
        h("span.tag.people", { dir: "ltr", title, role: "img", "aria-label": title }, "People", tally),
    overrule && own("You", overrule),
  ];
}

/** A marked moment plays in its recording: a source of the answer, or the part of one that is cited. */
function withMoment(vote, view) {
  const { moment } = vote;
  const sources = moment
    ? [...(view.chosen?.finding?.evidence ?? []), ...view.sides.flatMap((side) => side.answer?.sources ?? [])]
    : [];
  const source = sources.find(({ digest }) => digest === moment.source && view.media[digest]);
  return {
    ...vote,
    marked: source && placeLink({ start: moment.seconds, end: moment.seconds }, source, view),
  };
}

export function votesOn({ votes = [], ruling = null } = {}, view) {
  return (
    votes.length > 0 &&
    h(
      "ul.votes",
      { "aria-label": "People's labels" },
      votes.map((vote) => voteLine(withMoment(vote, view))),
      ruling && voteLine({ ...ruling, annotator: "Ruling, in place of the votes" }),
    )
  );
}

export function overruling(finding, view) {
  if (!finding?.check_id) return null;
  return h(
    ".overrule",
    h(
      ".row",
      h("span.muted.small", "Overrule"),
      choiceButtons("Overrule", view.choices, finding.overrule?.choice.name, view.overrule, { keys: true }),
    ),
    finding.overrule &&
      h(
        "p.muted.small",
        "Your overrule shows here but calibrates nothing. For that, label a random sample on ",
        h("a", { href: "/annotate" }, "Annotate"),
        ".",
      ),
  );
}

export function groundingOf({ grounding = [] }, view) {
  if (!grounding.length) return null;
  const supports = ({ votes, ruling }) =>
    (ruling ? [ruling] : votes).some((vote) => toneOf(vote.choice) === "good");
  const found = grounding.filter(supports);
  const source = (row) =>
    h(
      "div",
      h("span.clip.muted.small", { title: row.source }, "Source ", named(row.source)),
      votesOn(row, view),
    );
  return h(
    "details.grounding",
    { open: view.address.metric === "grounding" },
    h(
      "summary",
      `Grounding: someone found it in ${whole(found.length)} of ${count(grounding.length, "labelled source")}`,
    ),
    [...found, ...grounding.filter((row) => !supports(row))].map(source),
  );
}

export function ratingsOf({ ratings }, view) {
  if (!ratings?.votes.length) return null;
  const titles = (ratings.ruling ? [ratings.ruling] : ratings.votes)
    .map((vote) => vote.choice.title)
    .join(", ");
  return h(
    "details.ratings",
    { open: view.address.metric === "quality" },
    h("summary", `Quality, as people rate it: ${titles}`),
    votesOn(ratings, view),
  );
}
