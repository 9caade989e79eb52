// What the page's views say alike.

import { score } from "../judges/dialogs.js";
import { startButton } from "../kit/blocks.js";
import { whole } from "../kit/format.js";

export const latency = (seconds) =>
  seconds < 1 ? `${Math.round(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`;

export const tokensOf = ({ input_tokens, output_tokens }) =>
  input_tokens == null && output_tokens == null
    ? ""
    : `${whole((input_tokens ?? 0) + (output_tokens ?? 0))} tokens`;

export function scoreButton(view, options = {}) {
  const start = () =>
    view.act("score", () =>
      score(view.app).then(() => void (view.name === "history" || view.go({ view: "history" }))),
    );
  return [startButton(view, "Score the answers", start, options), view.said("score")];
}
