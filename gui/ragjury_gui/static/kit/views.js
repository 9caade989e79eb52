// A page with a tab for each of its views. The address's `view` says which is open.

import { h, render } from "/widget/dom.js";
import { linkWithin, readAddress, writeAddress } from "./address.js";
import { loader, Unreachable, whileBusy } from "./calls.js";
import { lastRun } from "./format.js";
import { addFiles } from "./forms.js";
import { emptyPage, notice } from "./parts.js";
import { isActive } from "./progress.js";
import { acceptDrops } from "./upload.js";

const POLL_MS = 1000;

/**
 * A view has a `title` and a way to `draw` it. Files that are dropped on it have the purpose `drop`, or else go to
 * that function. It is loaded again while it is `changing`. `tasks` holds, by their titles, the functions that
 * start them from its form. `load` gets the address, and gives the view's `name` with all that it shows.
 * Returns the function that refreshes the page.
 */
export function pageOfViews(app, views, forms, load) {
  // `outcomes` holds what the last action has to say, by its place on the page.
  const view = { app, forms, outcomes: {}, sending: null, act, draw, go, said, link };
  const refresh = loader(() => load(readAddress()), show);
  let timer = null;

  function go(changes) {
    view.outcomes = {};
    writeAddress(changes, { push: true });
    return whileBusy(app.main, refresh());
  }

  function link(name, text, options = {}) {
    return h("a", { ...linkWithin({ view: name }, go), ...options }, text);
  }

  /** Do something on the server. At `where`, show why it failed, or else the sentence that it returns. */
  async function act(where, work) {
    view.outcomes = {};
    const outcome = await work().then(
      (text) => text && ["good", text],
      (error) => ["error", error.message],
    );
    view.outcomes = { [where]: outcome };
    await app.poll();
    await refresh();
  }

  function said(where) {
    const [kind, text] = view.outcomes[where] ?? [];
    return text && notice(kind, h("span", { role: kind === "good" ? "status" : null }, text));
  }

  function show({ value, error }) {
    if (error instanceof Unreachable) return;
    if (error)
      return render(app.main, tabs(readAddress().view), emptyPage("This cannot be shown", error.message));
    Object.assign(view, value);
    writeAddress({ view: view.name });
    draw();
    clearTimeout(timer);
    if (views[view.name].changing?.(view)) timer = setTimeout(refresh, POLL_MS);
  }

  function tabs(current) {
    const tab = ([name, { title }]) =>
      link(name, title, { "aria-current": name === current ? "true" : null });
    return h("nav.tabs", { "aria-label": "Views" }, Object.entries(views).map(tab));
  }

  function draw() {
    view.running = isActive(app.status.job);
    view.working = view.running && view.last_run;
    const after = [view.spent && h("p.muted.small", lastRun(view.spent))];
    render(app.main, tabs(view.name), h(".view", { key: view.name }, views[view.name].draw(view), after));
  }

  app.main.classList.add("with-views");
  acceptDrops(app.main, (files) => {
    const { drop } = views[view.name] ?? {};
    if (drop) drop instanceof Function ? drop(view, files) : addFiles(view, drop, files);
  });
  // A form that has been used may hold a correction. An untouched one may be blank, so the server's copy is better.
  let used = false;
  for (const type of ["input", "drop"]) app.main.addEventListener(type, () => (used = true));
  app.retry = (task) => {
    const name = used && Object.keys(views).find((each) => views[each].tasks?.[task]);
    if (name) go({ view: name }).then(() => views[name].tasks[task](view));
    return Boolean(name);
  };
  return refresh;
}
