// What the page's views say alike.

import { named } from "../kit/parts.js";

export const CRITERIA = {
  context_relevance: "Context relevance",
  answer_faithfulness: "Answer faithfulness",
  answer_relevance: "Answer relevance",
};

export const fine = (value) =>
  value
    .toFixed(3)
    .replace(/^-(?=0\.000)/, "")
    .replace("-", "−");
export const signedFine = (value) => (value >= 0.0005 ? "+" : "") + fine(value);

/** A judge's title inside a sentence. */
export const within = (title) => (title.startsWith("The ") ? `t${title.slice(1)}` : named(title));
