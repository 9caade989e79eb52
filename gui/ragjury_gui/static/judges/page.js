// Judges. Its address holds: page, of the checks on which the judges differ.

import { h, render } from "/widget/dom.js";
import { readAddress, writeAddress } from "../kit/address.js";
import { loader, Unreachable, whileBusy } from "../kit/calls.js";
import { emptyPage, notice } from "../kit/parts.js";
import { isActive } from "../kit/progress.js";
import { addCard, newForm, stepsCard } from "./adding.js";
import { headline } from "./headline.js";
import { splitsCard } from "./splits.js";
import { standingsCard } from "./standings.js";

export default function judges(app) {
  // `errors` holds the last failure of each card, and `busy` names the card that waits for the server.
  const view = { app, form: newForm(), errors: {}, busy: "", act, draw, go };
  const refresh = loader(
    () => app.call("judges", { page: Number.parseInt(readAddress().page, 10) || 1 }),
    show,
  );

  function go(changes) {
    writeAddress(changes, { push: true });
    return whileBusy(app.main, refresh());
  }

  /** Do something on the server, and show in the card `where` why it failed. Return whether it worked. */
  async function act(where, work) {
    Object.assign(view, { errors: {}, busy: where });
    draw();
    const error = await work().then(
      () => null,
      (error) => error,
    );
    Object.assign(view, { errors: { [where]: error?.message }, busy: "" });
    await refresh();
    return !error;
  }

  function show({ value, error }) {
    if (error instanceof Unreachable) return;
    if (error) return render(app.main, emptyPage("The judges cannot be shown", error.message));
    Object.assign(view, value);
    draw();
  }

  function draw() {
    view.running = isActive(app.status.job);
    view.failure = (where) => view.errors[where] && notice("error", view.errors[where]);
    render(
      app.main,
      headline(view),
      standingsCard(view),
      h(".layout", addCard(view), view.splits.total > 0 ? splitsCard(view) : stepsCard()),
    );
  }

  return refresh;
}
