// What Annotate shows until labelling starts: the way in and, for the owner, what there is to manage.

import { h, render } from "/widget/dom.js";
import { readAddress } from "../kit/address.js";
import { loader } from "../kit/calls.js";
import { count, whole } from "../kit/format.js";
import { emptyPage, menu, noAnswersYet, notice } from "../kit/parts.js";
import { filesCard } from "./files.js";
import { goalOf } from "./forms.js";
import { loginsCard } from "./logins.js";
import { newSession } from "./new-session.js";
import { outboxNotices, savedTag } from "./saving.js";
import { sessionsCard } from "./sessions.js";

export function openLobby(app, outbox, person) {
  // `planning` is whether the form for a new session is in view. `outcome` is what the last action came to.
  const view = {
    app,
    person,
    planning: false,
    outcome: null,
    draw,
    act,
    said,
    nameField,
    reload: () => reload(),
  };
  const plan = newSession(view);
  let visible = false;
  let chosen = Number(readAddress().session);

  const reload = loader(load, ({ value, error }) => {
    Object.assign(view, value);
    view.problem = error?.offline ? "" : error?.message;
    draw();
  });

  async function load() {
    if (!app.user.owner) return { open: await app.call("open_sessions") };
    const listing = await app.call("list_sessions");
    const open = listing.sessions
      .filter(({ session }) => session.open)
      .map(({ session, checks, labelled }) => ({ ...session, checks, labelled }));
    // The choices rest on the whole report, which is too slow to follow every label that colleagues give.
    const needed = listing.answers && (view.planning || !open.length || !view.choices);
    return { listing, open, choices: needed ? await app.call("session_choices") : view.choices };
  }

  /** Do something on the server. `work` may return a function that draws a notice for the card `where`. */
  async function act(where, work) {
    const say = await work().catch((error) => () => notice("error", error.message));
    view.outcome = say && { where, say };
    await reload();
  }

  function said(where) {
    return view.outcome?.where === where && h("div", { role: "status" }, view.outcome.say());
  }

  function nameField() {
    if (app.user.name) return h("span", "Signed in as ", h("bdi.name", app.user.name));
    const oninput = (event) => (person.name = event.target.value);
    const input = h("input", {
      type: "text",
      id: "annotator",
      dir: "auto",
      value: person.name,
      required: true,
      pattern: ".*\\S.*",
      maxlength: 80,
      oninput,
    });
    return h("label.field", h("span", "Your name"), input);
  }

  function joinForm() {
    const session = view.open.find(({ id }) => id === chosen) ?? view.open[0];
    const pairs = view.open.map(({ id, metric, checks, labelled }, index) => [
      id,
      `${id}${index ? "" : " (newest)"}: ${goalOf(app, metric).title}, ${whole(checks - labelled)} of ${whole(checks)} left`,
    ]);
    const onsubmit = (event) => {
      event.preventDefault();
      person.begin(session.id);
    };
    const choose = (id) => {
      chosen = Number(id);
      draw();
    };
    return h(
      "form.row.join",
      { onsubmit },
      nameField(),
      pairs.length > 1 && menu("Session", pairs, String(session.id), choose),
      h("button.button.primary", "Start labelling"),
    );
  }

  function annotatorPage() {
    if (!view.open.length)
      return emptyPage(
        "There is nothing to label yet",
        "This page goes on by itself when the project's owner starts a session.",
      );
    const text =
      "You will see one check at a time, and answer it with one key. Labels save by themselves, so stop whenever you like.";
    return emptyPage("Label some checks", text, joinForm());
  }

  function ownerPage() {
    const { listing, open, planning } = view;
    if (!listing.answers) return noAnswersYet();
    const running = listing.sessions.filter(({ session }) => session.open);
    const total = (key) => running.reduce((sum, status) => sum + status[key], 0);
    const joining = open.length > 0 && !planning;
    const title = joining
      ? `${whole(total("labelled"))} of ${count(total("checks"), "check")} labelled`
      : "Correct the judge with a few labels";
    return [
      h(
        "div",
        h("h1", title),
        h(
          "p.muted",
          "People label a random sample, blind to the system and the judge. Stop at any point: what is labelled by then is a valid sample.",
        ),
      ),
      h("section.card.hero", { "aria-label": "Start", key: String(joining) }, joining ? joinForm() : plan()),
      h(
        ".layout",
        listing.sessions.length > 0 && sessionsCard(view),
        h(".side", filesCard(view), loginsCard(view)),
      ),
    ];
  }

  function draw() {
    if (!visible) return;
    const waiting =
      outbox.pending.length > 0 &&
      outbox.error &&
      h(".row", savedTag(outbox), "Labels from this browser are sent as soon as ragjury answers.");
    const page = view.open && (app.user.owner ? ownerPage() : annotatorPage());
    const alerts = [view.problem && notice("error", view.problem), waiting, ...outboxNotices(outbox)].filter(
      Boolean,
    );
    render(app.main, alerts.length > 0 && h(".stack", alerts), page);
  }

  outbox.addEventListener("change", draw);
  return {
    show() {
      visible = true;
      reload();
    },
    hide() {
      visible = false;
    },
  };
}
