// What the page's cards and dialogs say alike.

import { h } from "/widget/dom.js";
import { named } from "../kit/parts.js";

export const titleOf = (view, spec) => named(view.judges.find((judge) => judge.spec === spec)?.title ?? spec);

/** A judge's title inside a sentence. */
export const within = (view, spec) => (spec === "default" ? "the built-in judge" : titleOf(view, spec));

export function seconds(value) {
  if (value < 0.1) return `${Math.max(1, Math.round(1000 * value))} ms`;
  return `${value.toFixed(value < 10 ? 1 : 0)} s`;
}

/** Which variable holds an endpoint's key, and whether it is set. The key itself never comes here. */
export function keyState({ variable, has_key }) {
  return variable ? [h("code", variable), has_key ? " is set" : " is not set"] : "no key is sent";
}

export const whereTo = (endpoint) =>
  endpoint
    ? ["Sends text to ", h("code", endpoint.address), " · ", h("span.number", keyState(endpoint))]
    : "Runs on this machine";
