// Builds and updates the page. Strings only ever become text nodes or attribute values, never markup.
// The GUI's pages and the offline pack both use it, which is why it lives here.

const PROPERTIES = new Set(["value", "checked", "description"]);
const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "path"]);

/**
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? ElementOf<Tag>
 *   : Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector] : HTMLElement} ElementOf
 */

/**
 * An element: `h("a.button.primary", { href, onclick }, "text", child, [more])`.
 *
 * @template {string} Selector
 * @param {Selector} selector
 * @param {any[]} rest
 * @returns {ElementOf<Selector>}
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const options = rest[0]?.constructor === Object ? rest.shift() : {};
  /** @type {any} */
  const node = SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag || "div");
  node.append(...nodesOf(rest));
  node.properties = {};
  for (const [name, value] of Object.entries(options)) {
    if (name.startsWith("on") || PROPERTIES.has(name)) node.properties[name] = value;
    else if (name === "class") classes.push(value || "");
    else if (name.startsWith("aria-") && value != null) node.setAttribute(name, String(value));
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) node.setAttribute("class", classes.join(" ").trim());
  return Object.assign(node, node.properties);
}

/** Make `parent` show `children`, changing only what differs: focus, scrolling and open menus survive. */
export function render(parent, ...children) {
  patchChildren(parent, nodesOf(children));
}

/**
 * Put these very nodes in place of what `parent` holds. For code that keeps its nodes, and changes them later.
 *
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {any[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return parent;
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
  for (const [index, node] of wanted.entries()) {
    if (present[index]) patch(present[index], node);
    else parent.append(node);
  }
  for (const node of present.slice(wanted.length)) node.remove();
}

// Elements with different `key` attributes are never taken for each other. The children of one with
// `data-kept` are someone else's, and are left alone.
function patch(node, wanted) {
  if (node === wanted) return;
  if (node.nodeName !== wanted.nodeName || node.getAttribute?.("key") !== wanted.getAttribute?.("key")) {
    return node.replaceWith(wanted);
  }
  if (node.nodeType !== Node.ELEMENT_NODE) {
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
  const { properties } = wanted;
  for (const name in node.properties) {
    if (name.startsWith("on") && !(name in properties)) node[name] = null;
  }
  for (const [name, value] of Object.entries(properties)) {
    if (node[name] !== value) node[name] = value;
  }
  node.properties = properties;
}

/** Hand the user a file. */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
