// The bar under the header that follows the job: scoring, or other work with a title of its own.

import { h } from "/widget/dom.js";
import { duration, percent, whole } from "./format.js";
import { button } from "./parts.js";
import { meter } from "./plot.js";

const LOADING =
  "Loading the judge's model. It is downloaded once, so the first batch can take a few minutes.";

export const isActive = (job) => job?.state === "running" || job?.state === "cancelling";

export function jobBar(job, { start, retry, cancel, dismiss }, refusal) {
  const work = job?.title || "Scoring";
  if (job?.state === "failed") {
    const message = h("span.grow", { role: "alert" }, h("strong", `${work} stopped. `), job.error);
    return h(
      ".bar.error",
      message,
      button("Try again", retry),
      button("Dismiss", dismiss, { class: "quiet" }),
    );
  }
  if (job?.state === "cancelled") {
    const message = [
      h("strong", `${work} was cancelled. `),
      job.title ? "What was done so far is saved." : "Every verdict so far is saved.",
    ];
    return h(
      ".bar",
      h("span.grow", { role: "status" }, message),
      button("Resume", start),
      button("Dismiss", dismiss, { class: "quiet" }),
    );
  }
  if (!isActive(job)) return null;
  const stopping = job.state === "cancelling";
  const share = job.done > 0 ? job.done / job.total : null;
  const progress = {
    role: "progressbar",
    "aria-label": work,
    "aria-valuenow": share && Math.round(100 * share),
  };
  return h(
    ".bar",
    h(
      "span.grow",
      h("strong", stopping ? "Stopping" : `${work} ${job.part}`.trim(), ". "),
      describe(job),
      refusal && h("p", { role: "alert" }, refusal),
    ),
    h("span.progress", progress, share ? meter(share) : meter(0.3, "waiting")),
    button(job.title ? "Cancel" : "Cancel scoring", cancel, { off: stopping }),
  );
}

function describe(job) {
  if (job.state === "cancelling") return `The current ${job.indexing ? "step" : "batch"} is finished first.`;
  if (job.title && !job.done)
    return `${job.stage}${job.loading ? ". A model that this needs is downloaded once." : " …"}`;
  if (job.indexing && !job.done) return `${job.stage}. A model that this needs is downloaded once.`;
  if (job.loading && !job.indexing && !job.title) return LOADING;
  const amount = job.indexing ? percent(job.done / job.total) : `${whole(job.done)} of ${whole(job.total)}`;
  const done = job.total ? `: ${amount}` : "";
  return `${job.stage}${done}${job.seconds_left ? `, about ${duration(job.seconds_left)} left` : ""}.`;
}
