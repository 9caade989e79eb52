// Finds a query by the words in it. The matches are chosen with the arrow keys or the mouse.

import { h } from "/widget/dom.js";
import { loader } from "../kit/calls.js";

export function searchBox(call, open, redraw) {
  let text = "";
  let matches = null;
  let active = 0;
  let wanted = false;

  const look = loader(
    () => call("search", { text }),
    found,
    () => text,
  );

  function found({ value }) {
    matches = wanted ? value : null;
    active = 0;
    redraw();
  }

  function update(typed) {
    text = typed;
    wanted = true;
    look();
  }

  function close() {
    wanted = false;
    matches = null;
    redraw();
  }

  function pick(query) {
    text = "";
    /** @type {HTMLElement} */ (document.activeElement).blur();
    open(query.query_id);
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && matches?.length) {
      event.preventDefault();
      active = (active + step + matches.length) % matches.length;
      redraw();
      document.getElementById(`match-${active}`).scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && !event.isComposing) {
      if (active === 0) await look(); // The list may still be that of fewer letters.
      if (matches?.[active]) pick(matches[active]);
    } else if (event.key === "Escape") {
      event.target.blur();
    }
  }

  function option(query, index) {
    const options = {
      id: `match-${index}`,
      role: "option",
      "aria-selected": index === active,
      onclick: () => pick(query),
    };
    const id = query.query && h("bdi.clip.muted.small", query.query_id);
    return h("li", options, h("span.clip.grow", { dir: "auto" }, query.query || query.query_id), id);
  }

  function view() {
    const input = h("input", {
      id: "search",
      type: "search",
      dir: "auto",
      value: text,
      placeholder: "Find a query",
      autocomplete: "off",
      role: "combobox",
      "aria-label": "Find a query",
      "aria-controls": "matches",
      "aria-expanded": Boolean(matches),
      "aria-activedescendant": matches?.length ? `match-${active}` : null,
      oninput: (event) => update(event.target.value),
      onfocus: () => update(text),
      onblur: close,
      onkeydown,
    });
    const list = {
      id: "matches",
      role: "listbox",
      tabindex: -1,
      onmousedown: (event) => event.preventDefault(),
    };
    return h(
      ".search.grow",
      input,
      matches &&
        h("ul", list, matches.length ? matches.map(option) : h("li.muted", "No query has these words.")),
    );
  }

  return { view };
}
