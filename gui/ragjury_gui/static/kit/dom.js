// Builds and updates the page. Strings only ever become text nodes or attribute values, never markup.

const PROPERTIES = new Set(["value", "checked"]);

/** An element: `h("a.button.primary", { href, onclick }, "text", child, [more])`. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const options = rest[0]?.constructor === Object ? rest.shift() : {};
  const node = document.createElement(tag || "div");
  node.append(...nodesOf(rest));
  node.properties = {};
  for (const [name, value] of Object.entries(options)) {
    if (name.startsWith("on") || PROPERTIES.has(name)) node.properties[name] = value;
    else if (name === "class") classes.push(value || "");
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, String(value));
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) node.className = classes.join(" ").trim();
  return Object.assign(node, node.properties);
}

/** Make `parent` show `children`, changing only what differs: focus, scrolling and open menus survive. */
export function render(parent, ...children) {
  patchChildren(parent, nodesOf(children));
}

// A child that is left out still holds its place, so that its siblings are matched with themselves.
function nodesOf(children) {
  return children.flat(Infinity).map((child) => {
    if (child instanceof Node) return child;
    const absent = child == null || child === false || child === "";
    return absent ? document.createComment("") : document.createTextNode(String(child));
  });
}

function patchChildren(parent, wanted) {
  const present = [...parent.childNodes];
  wanted.forEach((node, index) => (present[index] ? patch(present[index], node) : parent.append(node)));
  present.slice(wanted.length).forEach((node) => node.remove());
}

// Elements with different `key` attributes are never taken for each other. The children of one with
// `data-kept` are someone else's, and are left alone.
function patch(node, wanted) {
  if (node === wanted) return;
  if (node.nodeName !== wanted.nodeName || node.getAttribute?.("key") !== wanted.getAttribute?.("key")) {
    return node.replaceWith(wanted);
  }
  if (!(node instanceof Element)) {
    if (node.data !== wanted.data) node.data = wanted.data;
    return;
  }
  for (const name of node.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  if (!wanted.hasAttribute("data-kept")) patchChildren(node, [...wanted.childNodes]);
  // The elements that the widget draws have none.
  const { properties = {} } = wanted;
  for (const name in node.properties) {
    if (name.startsWith("on") && !(name in properties)) node[name] = null;
  }
  for (const [name, value] of Object.entries(properties)) {
    if (node[name] !== value) node[name] = value;
  }
  node.properties = properties;
}

/** Mark `element` as out of date until `work` is done. It fades if that takes long enough to notice. */
export function whileBusy(element, work) {
  element.setAttribute("aria-busy", "true");
  return work.finally(() => element.removeAttribute("aria-busy"));
}

const NEXT_LETTER_MS = 400;
const TYPING_MS = 1500;

/**
 * Run `handlers[key]` on a key press, unless the user is typing or a dialog is open.
 *
 * Someone may type in the belief that a box has the focus. So a letter that is no shortcut turns the keys off until
 * the typing pauses, and the keys that are `storing` something wait a moment to see whether they begin a word.
 */
export function onKeys(handlers, storing = []) {
  let waiting = [];
  let timer = null;
  let typedAt = -Infinity;
  const flush = () => waiting.splice(0).forEach((handler) => handler());

  document.addEventListener("pointerdown", () => (flush(), (typedAt = -Infinity)), { capture: true });
  document.addEventListener("keydown", (event) => {
    const { key = "", timeStamp } = event;
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.closest("input, select, textarea, dialog")
    )
      return;
    const handler = handlers[key];
    const typing = timeStamp - typedAt < TYPING_MS;
    if (
      key.length === 1 &&
      key !== "/" &&
      (typing || (!handler && (waiting.length || /[\p{L}\p{N}]/u.test(key))))
    ) {
      [waiting, typedAt] = [[], timeStamp];
      return;
    }
    if (!handler || (event.repeat && storing.includes(key))) return;
    event.preventDefault();
    clearTimeout(timer);
    waiting.push(handler);
    if (storing.includes(key) || (waiting.length > 1 && /^\w$/.test(key)))
      timer = setTimeout(flush, NEXT_LETTER_MS);
    else flush();
  });
}
