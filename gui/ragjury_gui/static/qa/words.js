// What the page's views say alike. Accuracy is in percent, and its changes in points.

import { h } from "/widget/dom.js";
import { emptyPage, menu } from "../kit/parts.js";

export const MEAN = "mean";

export const tenths = (share) => (100 * share).toFixed(1);
export const points = (change) =>
  `${change >= 0.0005 ? "+" : ""}${tenths(change)
    .replace(/^-(?=0\.0$)/, "")
    .replace("-", "−")}`;
export const spanOf = ({ low, high }, write = tenths) => `${write(low)} to ${write(high)}`;

/** "good" or "bad" for a change whose interval leaves out 0. */
export const toneOf = ({ low, high }) => (low > 0 ? "good" : high < 0 ? "bad" : "");

export function changeTag(change, options = {}) {
  const tone = toneOf(change);
  const title = `${spanOf(change, points)} points${tone ? "" : ", which could be chance"}`;
  return h(
    options.href ? "a.tag.change" : "span.tag.change",
    { class: tone, title, ...options },
    { good: "▲ ", bad: "▼ " }[tone],
    points(change.value),
  );
}

/** A run's name without its model's. */
export function runTitle({ method, corpus, retriever, k }) {
  if (method === "cot" || method === "other")
    return method === "cot" ? "Chain of thought" : "Imported replies";
  return [method === "imedrag" && "i-MedRAG", corpus, retriever, k > 0 && `k = ${k}`]
    .filter(Boolean)
    .join(" · ");
}

export const fullTitle = (setup) =>
  setup.method === "other" ? setup.model : `${setup.model} · ${runTitle(setup)}`;

export function setMenu(view, sets) {
  const pairs = [["", "All sets"], ...sets.map((name) => [name, name])];
  return sets.length > 1 && menu("Set", pairs, view.set, (set) => view.go({ set, page: "", question: "" }));
}

export function noRunsYet(view) {
  const text = view.working
    ? "The first replies will show here."
    : "Have a model answer multiple-choice questions with and without retrieval, or bring its replies.";
  return emptyPage(
    view.working ? "The work has begun" : "This project has no runs yet",
    text,
    !view.working && view.link("new", "Add runs", { class: "button primary" }),
  );
}
