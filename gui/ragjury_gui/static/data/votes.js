// Dropped files of side-by-side votes: what each holds, and who cast them.

import { h } from "/widget/dom.js";
import { count, whole } from "../kit/format.js";
import { menu, named, notice } from "../kit/parts.js";

const VOTERS = [
  ["file", "As the file says"],
  ["people", "People"],
  ["judge", "A judge"],
];

export function votesStep(view) {
  const { votes = [], files } = view.preview;
  return votes.map((tally) =>
    voteFile(
      view,
      tally,
      files.find(({ name }) => name === tally.name),
    ),
  );
}

function voteFile(view, { name, kind, human_votes, judge_votes, failed, systems, notes }, file) {
  const send = (changes) => {
    Object.assign(file.voters, changes); // So that a quick second choice builds on this one.
    view.act("add", () => view.app.call("name_voters", { name, voters: file.voters }));
  };
  const held = [
    human_votes > 0 && `${count(human_votes, "vote")} of people`,
    judge_votes > 0 && `${count(judge_votes, "vote")} of a judge`,
    failed > 0 && `${whole(failed)} with no outcome`,
  ];
  const sample = h("input", {
    type: "checkbox",
    checked: file.voters.random_sample,
    onchange: ({ target }) => send({ random_sample: target.checked }),
  });
  return h(
    ".mapping.stack.votes-file",
    { role: "group", "aria-label": `Votes of ${name}`, key: name },
    h(
      "header",
      h("h3", "Votes of ", named(name)),
      menu("Cast by", VOTERS, file.voters.who, (who) => send({ who })),
    ),
    h("p", `${kind}: ${held.filter(Boolean).join(", ")}, on ${count(systems, "system")}.`),
    human_votes > 0 &&
      h("label.field", sample, "The battles were drawn at random, so these votes may calibrate a judge"),
    notes.length > 0 &&
      notice(
        "warning",
        notes.map((note) => h("p", note)),
      ),
  );
}

export function votesNotice({ votes, notes }) {
  return [
    notice("good", `Imported ${count(votes, "vote")}. `, h("a", { href: "/arena" }, "See the leaderboard")),
    notes.map((note) => notice("warning", note)),
  ];
}
