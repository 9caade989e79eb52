// Keeps the players of a page alive while the page around them is drawn again.

import { h } from "/widget/dom.js";
import { mediaView, servedAt } from "/widget/player.js";

export { clock } from "/widget/lines.js";

/** Draw each player's `slot`, then `mount` once the page is rendered. A player without a slot is dropped. */
export function playersIn(root) {
  const live = new Map();
  let wanted = new Map();
  let last = null;

  // Keys go to the player that has the focus, or else the one that plays, or that was used last.
  document.addEventListener("keydown", (event) => {
    const views = [...live.values()]
      .map(({ view }) => view)
      .filter((view) => view.time != null && view.element.checkVisibility());
    const focused = views.find((view) => view.element.contains(event.target));
    const view =
      focused ?? views.find((each) => each.playing) ?? views.find((each) => each === last) ?? views[0];
    if (view?.handleKey(event)) last = view;
  });

  return {
    slot(name, digest, passage) {
      wanted.set(name, { digest, passage });
      return h(".slot", { key: name, "data-kept": name });
    },
    mount() {
      const before = new Map(live);
      live.clear();
      for (const slot of root.querySelectorAll(".slot[data-kept]")) {
        const name = slot.dataset.kept;
        const { digest, passage } = wanted.get(name);
        const known = before.get(name);
        // Scoring may have given it a transcript since.
        const same =
          known && (known.passage === passage || JSON.stringify(known.passage) === JSON.stringify(passage));
        const view = same ? known.view : mediaView(passage, servedAt(digest));
        if (same) before.delete(name);
        else if (known?.view.time) view.seek(known.view.time, { play: known.view.playing });
        live.set(name, { view, passage });
        if (slot.firstChild !== view.element) slot.replaceChildren(view.element);
      }
      for (const { view } of before.values()) view.release();
      wanted = new Map();
    },
    get: (name) => live.get(name)?.view,
    pause() {
      for (const { view } of live.values()) view.pause();
    },
    /** Go to a segment in one player, and stop the others. */
    reveal(name, segment, options) {
      last = live.get(name)?.view;
      for (const { view } of live.values()) if (view !== last) view.pause();
      last?.reveal(segment, options);
    },
  };
}
