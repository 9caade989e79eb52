// What the arena's cards say alike.

import { h } from "/widget/dom.js";
import { count } from "../kit/format.js";
import { named } from "../kit/parts.js";

/** For each basis of a ranking: its name in a word, its tag, what it means, and what it needs. */
export const BASES = {
  judge: {
    word: "Judge",
    tag: "Judge's votes, not calibrated",
    means: "A model gave every vote. Nobody's votes correct them.",
    needs: "It needs a judge's votes.",
  },
  human: {
    word: "People",
    tag: "People's votes",
    means: "Only people's votes count.",
    needs: "It needs people's votes.",
  },
  calibrated: {
    word: "Calibrated",
    tag: "Calibrated by people",
    means: "The judge's ratings, corrected by people's votes on a random sample.",
    needs: "It needs a judge's votes, and people's votes on a random sample.",
  },
};

export function basisTag(basis) {
  return h(
    "span.tag.basis",
    { class: basis === "judge" ? "warning" : "good", title: BASES[basis].means },
    BASES[basis].tag,
  );
}

/** A judge's probabilities make parts of a win. */
export const tally = (number) => number.toLocaleString("en", { maximumFractionDigits: 1 });

export function record({ wins, ties, losses }) {
  const some = (number, one, many) => `${tally(number)} ${tally(number) === "1" ? one : many}`;
  return `${some(wins, "win", "wins")}, ${some(ties, "tie", "ties")}, ${some(losses, "loss", "losses")}`;
}

export const votes = (number) => count(number, "vote");

/** Stands in the address for the language of queries whose language is not known. */
export const UNKNOWN = "und";

const LANGUAGES = new Intl.DisplayNames(["en"], { type: "language" });

/** A file's column may hold anything, and what is no code is shown as it is. */
export function languageName(code) {
  if (!code) return "Unknown language";
  try {
    return LANGUAGES.of(code);
  } catch {
    return code;
  }
}

/** The narrowest scale about 0, in halves or wholes, that holds these numbers. */
export function logitScale(numbers) {
  const most = Math.max(0.5, ...numbers.filter((number) => number != null).map(Math.abs));
  const reach = most < 3 ? Math.ceil(2 * most) / 2 : Math.ceil(most);
  return [-reach, reach];
}

export const figure = (value, label) => h("div", h("dt", label), h("dd", value));

export const onlyIn = (language) => language != null && ["Only ", named(languageName(language)), ". "];

export const ranks = ({ rank_low, rank_high }) =>
  rank_low === rank_high ? String(rank_low) : `${rank_low} to ${rank_high}`;
