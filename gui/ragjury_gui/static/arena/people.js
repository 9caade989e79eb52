// People's votes: casting them, and bringing files of votes that were cast elsewhere.

import { h } from "/widget/dom.js";
import { ask } from "../annotate/forms.js";
import { linkTo } from "../kit/address.js";
import { whileBusy } from "../kit/calls.js";
import { count, whole } from "../kit/format.js";
import { button, card, confirm, named } from "../kit/parts.js";
import { meter } from "../kit/plot.js";
import { send } from "../kit/upload.js";
import { votes } from "./words.js";

const unfinished = (session) => session.open && session.voted < session.battles;

/**
 * Goes on with the newest session that has battles left, or else starts one.
 *
 * @param {any} view
 * @param {{ class?: string }} options
 */
export function voteButton(view, options = { class: "primary" }) {
  const session = view.sessions.find(unfinished);
  return session
    ? h("a.button", { ...options, href: linkTo("annotate", { session: session.id }) }, "Go on voting")
    : button("Start voting", () => askToVote(view), options);
}

export function peopleCard(view) {
  const { sessions, can_battle, board } = view;
  const line = (session) =>
    h(
      "li.row",
      h("span", `Session ${session.id}`),
      meter(session.voted / (session.battles || 1)),
      h("span.muted", `${whole(session.voted)} of ${count(session.battles, "battle")} voted on`),
      !session.open && h("span.tag", "Closed"),
    );
  const calibrated = board?.bases.includes("calibrated");
  return card(
    "People",
    board?.human_votes > 0 && h("span.muted.small", votes(board.human_votes)),
    h(
      ".stack",
      h(
        "p",
        "People see two unnamed answers side by side, and vote with one key. ",
        calibrated
          ? "More votes narrow the calibrated intervals."
          : "Their votes rank the systems, and calibrate the judge.",
      ),
      sessions.length > 0 && h("ul.small", sessions.map(line)),
      can_battle
        ? h(
            ".row.actions",
            voteButton(view, {}),
            sessions.length > 0 && h("a.small", { href: "/annotate" }, "Invite colleagues on Annotate"),
          )
        : h(
            "p.muted.small.actions",
            "To vote here, ",
            h("a", { href: "/data" }, "add the systems' answers"),
            ".",
          ),
    ),
  );
}

function askToVote({ app, usual_battles }) {
  const size = h("input", { type: "number", min: 1, max: 100_000, required: true, value: usual_battles });
  const reveal = h("input", { type: "checkbox" });
  const fields = [
    h(
      "p",
      "Battles are drawn at random, and favour the pairs whose order is unsure. Stop whenever you like: every vote counts at once.",
    ),
    h("label.field", size, "battles"),
    h(
      "label.tick",
      reveal,
      h("span", "Name the two systems after each vote. A vote can then not be undone."),
    ),
  ];
  ask("Start a voting session", fields, "Start voting", async () => {
    const session = await app.call("start_voting", { battles: Number(size.value), reveal: reveal.checked });
    location.assign(linkTo("annotate", { session }));
  });
}

export function filesCard(view) {
  const { app, files } = view;
  const onchange = ({ target }) => {
    const chosen = [...target.files];
    target.value = "";
    whileBusy(
      app.main,
      view.act("files", () => handToData(app, chosen)),
    );
  };
  async function remove({ name }) {
    if (
      await confirm(
        ["Remove the votes of ", named(name), "?"],
        "They leave the project. Your file is not touched, and can be added again.",
        "Remove",
      )
    ) {
      await view.act("files", () => app.call("remove_votes", { name }));
    }
  }
  const row = (file) =>
    h(
      "tr",
      h("th", { scope: "row", title: file.name }, h("span.clip", named(file.name))),
      [file.human_votes, file.judge_votes, file.failed].map((number) => h("td.figure.muted", whole(number))),
      h("td.figure.muted", file.human_votes ? (file.random_sample ? "Yes" : "No") : "–"),
      h(
        "td.figure",
        button("Remove", () => remove(file), { class: "quiet", "aria-label": `Remove ${file.name}` }),
      ),
    );
  const head = [
    "People's votes",
    "A judge's",
    "No outcome",
    "Random sample",
    h("span.spoken", "Actions"),
  ].map((text) => h("th.figure", text));
  return card(
    "Votes from files",
    h("label.button.pick", h("input.spoken", { type: "file", multiple: true, onchange }), "Add vote files"),
    files.length > 0
      ? h(
          ".scroller",
          h("table.vote-files", h("thead", h("tr", h("th", "File"), head)), h("tbody", files.map(row))),
        )
      : h(
          "p",
          "Bring votes that were cast elsewhere: Chatbot Arena's, MT-Bench's, evalica's or MIRAGE-Bench's, or any table with the columns ",
          ["left", "right", "winner"].map((name, index) => [["", ", ", " and "][index], h("code", name)]),
          ".",
        ),
    view.said("files"),
  );
}

/** Every file enters a project by way of Data, which says what it holds before anything is stored. */
async function handToData(app, files) {
  for (const file of files) await send(app.call, file.name, file, () => {});
  await app.call("expect_votes", { names: files.map(({ name }) => name) });
  location.assign("/data");
}
