// Ask. Its address holds the two systems, as one and other. Which is on which side only the server knows.

import { h, render } from "/widget/dom.js";
import { linkTo, readAddress, writeAddress } from "../kit/address.js";
import { loader, Unreachable } from "../kit/calls.js";
import { count, whole } from "../kit/format.js";
import { onKeys } from "../kit/keys.js";
import { button, emptyPage, menu, named, notice } from "../kit/parts.js";
import { playersIn } from "../kit/players.js";
import { canRecord, record } from "./microphone.js";
import { evidenceCard, playerOf, sideCard } from "./sides.js";

const POLL_MS = 150;
const CHOICES = [
  ["first", "Answer 1 is better", "1"],
  ["second", "Answer 2 is better", "2"],
  ["tie", "Tie", "t"],
  ["both_bad", "Both are bad", "b"],
];

export default function ask(app) {
  const players = playersIn(app.main);
  // `opened` is the source on show: `{ side, source, segments, supported }`. `voice` is where a spoken question is.
  const view = {
    systems: [],
    strange: [],
    votes: [],
    duel: null,
    typed: "",
    error: "",
    opened: null,
    voice: null,
    players,
    open,
  };
  const follow = loader(
    () => app.call("duel"),
    show,
    () => "",
  );
  let timer = null;

  const isOver = ({ sides, choice, problem }) =>
    sides.every((side) => side.error || (side.answer && (side.marked || problem || !(choice || side.name))));
  const mayVote = () => view.duel?.sides.every((side) => side.answer) && !view.duel.choice;

  function show({ value, error }) {
    if (!error && value?.id !== view.duel?.id) view.opened = null;
    if (!error) view.duel = value;
    clearTimeout(timer);
    if (view.duel && !isOver(view.duel)) timer = setTimeout(follow, error ? 10 * POLL_MS : POLL_MS);
    draw();
  }

  async function refresh() {
    try {
      Object.assign(view, await app.call("contenders"));
    } catch (error) {
      if (!(error instanceof Unreachable)) render(app.main, emptyPage("This cannot be shown", error.message));
      return;
    }
    await follow();
  }

  async function act(work) {
    view.error = await work().then(
      () => "",
      (error) => error.message,
    );
    await refresh();
  }

  function pair() {
    const { one, other } = readAddress();
    const first = view.systems.includes(one) ? one : view.systems[0];
    return {
      one: first,
      other:
        view.systems.includes(other) && other !== first ? other : view.systems.find((name) => name !== first),
    };
  }

  const focusBox = () => app.main.querySelector(".question input")?.focus();

  /** The box keeps the focus, so whatever is typed next is a question and no vote. */
  function submit(event) {
    event.preventDefault();
    const question = view.typed;
    view.typed = "";
    draw();
    focusBox();
    act(() =>
      app.call("ask", { question, ...pair() }).catch((error) => {
        view.typed ||= question;
        throw error;
      }),
    );
  }

  const vote = (choice) => mayVote() && act(() => app.call("vote", { id: view.duel.id, choice }));

  /** The words go into the box and are not sent, so that a mishearing can be mended. */
  function speak() {
    if (view.voice) return view.voice.stop?.();
    const set = (voice) => {
      Object.assign(view, { voice });
      draw();
    };
    act(async () => {
      try {
        set({});
        const sound = await record((stop) => set({ stop }));
        set({ hearing: true });
        view.typed = await app.call("hear", { sound });
      } finally {
        view.voice = null;
        focusBox();
      }
    });
  }

  function open(opened) {
    view.opened = opened;
    draw();
    if (!opened) return;
    const source = view.duel.sides[opened.side].answer.sources[opened.source - 1];
    const { kind, clip } = source.passage ?? {};
    const place =
      opened.segments?.[0] ??
      (["audio", "video"].includes(kind) && {
        modality: "speech",
        start: (opened.clip ?? clip)?.[0] ?? 0,
        end: (opened.clip ?? clip)?.[1] ?? 0,
      });
    for (const style of kind ? ["support", "closest"] : []) {
      players
        .get(playerOf(source))
        .highlight((style === "support") === Boolean(opened.supported) ? (opened.segments ?? []) : [], style);
    }
    if (kind && place) players.reveal(playerOf(source), place, { play: true });
    app.main.querySelector(".evidence").scrollIntoView({ block: "nearest" });
    app.main.querySelector(".evidence mark")?.scrollIntoView({ block: "nearest" });
  }

  function draw() {
    if (view.systems.length < 2) return render(app.main, tooFew(view));
    const { duel } = view;
    render(
      app.main,
      h(
        ".row.pair",
        chooser("Compare", "one"),
        chooser("with", "other"),
        h("span.grow"),
        tally(view.votes, pair()),
      ),
      questionForm(),
      view.error && notice("error", view.error),
      duel
        ? [
            h("h1", { dir: "auto" }, duel.question),
            ballot(duel),
            h(
              ".sides",
              { key: duel.id },
              duel.sides.map((side, index) => sideCard(side, index, view)),
            ),
            evidenceCard(view),
          ]
        : intro(),
    );
    players.mount();
  }

  function chooser(label, own) {
    const chosen = pair();
    const rest = own === "one" ? "other" : "one";
    const pick = (name) => {
      writeAddress({ [own]: name, [rest]: name === chosen[rest] ? chosen[own] : chosen[rest] });
      draw();
    };
    return menu(
      label,
      view.systems.map((name) => [name, name]),
      chosen[own],
      pick,
    );
  }

  function questionForm() {
    const { voice } = view;
    const box = h("input.grow", {
      type: "text",
      dir: "auto",
      required: true,
      autocomplete: "off",
      "aria-label": "Your question",
      placeholder: voice?.hearing ? "Hearing the words …" : voice ? "Listening …" : "Ask both a question",
      value: view.typed,
      onkeydown: ({ key }) => void (key === "Escape" && app.main.focus()),
      oninput: ({ target }) => (view.typed = target.value),
    });
    const microphone =
      canRecord &&
      button(voice?.stop ? "■ Stop" : "Speak", speak, {
        off: Boolean(voice && !voice.stop),
        class: voice?.stop && "danger",
      });
    return h("form.row.question", { onsubmit: submit }, box, microphone, h("button.button.primary", "Ask"));
  }

  function ballot({ id, sides, choice, problem }) {
    const bar = (...content) => h(".row.ballot", { role: "group", "aria-label": "Your vote" }, content);
    const unmarked =
      problem && (choice || sides[0].name) && notice("error", `The claims could not be marked. ${problem}`);
    if (sides.some((side) => side.error))
      return [bar(h("span.muted", "A vote takes both answers, so this question has none.")), unmarked];
    const undo = button("Undo", () => act(() => app.call("undo_vote", { id })), { class: "quiet" });
    if (choice)
      return [
        bar(
          h("strong", { role: "status" }, outcome(choice, sides)),
          choice !== "skip" && [undo, h("a", { href: linkTo("arena", { basis: "human" }) }, "See the arena")],
        ),
        unmarked,
      ];
    const off = !mayVote();
    const last = off
      ? button("Stop", () => act(() => app.call("stop", { id })), { class: "quiet" })
      : button("Show the marks, with no vote", () => vote("skip"), { class: "quiet" });
    return bar(
      CHOICES.map(([name, text, key]) =>
        button([text, " ", h("kbd", key)], () => vote(name), { off, "aria-keyshortcuts": key }),
      ),
      last,
      h("span.muted.small", h("kbd", "Esc"), " leaves the box, to vote by key"),
    );
  }

  onKeys(
    {
      ...Object.fromEntries(CHOICES.map(([name, , key]) => [key, () => vote(name)])),
      "/": focusBox,
      Escape: () => view.opened && open(null),
    },
    CHOICES.map(([, , key]) => key),
  );
  return refresh;
}

function outcome(choice, sides) {
  if (choice === "skip") return "This question has no vote.";
  const winner = sides[["first", "second"].indexOf(choice)];
  return winner
    ? ["You chose ", named(winner.name), ". The vote is saved."]
    : `You said that ${choice === "tie" ? "it is a tie" : "both are bad"}. The vote is saved.`;
}

function tally(votes, { one, other }) {
  const shares = votes.flatMap(([first, second, share]) =>
    first === one && second === other ? share : first === other && second === one ? 1 - share : [],
  );
  const total = (share) => shares.filter((each) => each === share).length;
  return (
    shares.length > 0 &&
    h(
      "span.muted.small",
      `Votes so far: ${whole(total(1))} for `,
      named(one),
      `, ${whole(total(0))} for `,
      named(other),
      `, ${count(total(0.5), "tie")}`,
    )
  );
}

function intro() {
  return emptyPage(
    "Which answers your question better?",
    "Both answers come in side by side, unnamed. You vote, and then see who wrote which, with each claim marked against its own sources. The vote joins the arena.",
  );
}

function tooFew({ systems, strange }) {
  const held = systems.length ? ["So far there is only ", named(systems[0]), ". "] : "";
  const foreign =
    strange.length > 0 &&
    ` ${count(strange.length, "system")} came with this project, and can be asked once you have read and saved the settings.`;
  return emptyPage(
    "Asking takes two live systems",
    [held, "Each is a running service, or a model over your documents.", foreign],
    h("a.button.primary", { href: linkTo("run", { view: "collect", system: "@new" }) }, "Add a system"),
  );
}
