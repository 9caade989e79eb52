// The answer in a sentence: can the judge be trusted, and how many more labels does it take?

import { h } from "/widget/dom.js";
import { linkTo } from "../kit/address.js";
import { count, decimal, percent } from "../kit/format.js";
import { button, card, menu, named } from "../kit/parts.js";
import { perSystem } from "./plans.js";

export function headline(view) {
  const [trust, evidence] = verdict(view);
  const { need, detail, plan } = next(view);
  const choices = view.metrics.map((name) => [name, view.about[name].title, view.about[name].family]);
  const start =
    plan &&
    button(
      plan.more ? `Label ${count(plan.more, "check")}` : "Start labelling",
      () => view.follow(plan, "headline"),
      { class: "primary" },
    );
  const results =
    view.systems.some((row) => row.score) &&
    h("a.button", { href: linkTo("results", { metric: view.metric }) }, "See the results");
  return h(
    ".headline",
    h("div", h("h1", trust, " ", need), evidence && h("p.muted", evidence), detail && h("p.muted", detail)),
    h(
      ".choice",
      menu("Metric", choices, view.metric, (metric) => view.go({ metric, page: "" })),
      h(".row.end", results, start),
    ),
  );
}

function verdict({ verdict, systems, agreement, judged, metric, about }) {
  const title = about[metric].title.replace(/(.*), pooled/, "pooled $1");
  const matches =
    agreement.labels > 0
      ? `It agrees with people on ${percent(agreement.accuracy)} of ${count(agreement.labels, "check")}.`
      : "";
  const alone = "No judge answers this question, so the score rests on people alone.";
  switch (verdict) {
    case "unlabelled":
      return judged
        ? [
            `Nobody has checked the judge's ${title} yet.`,
            "Until people label a random sample, its scores could be off by any amount.",
          ]
        : [`Nobody has rated ${title} yet.`, alone];
    case "few":
      return judged
        ? [`It is too early to say if the judge's ${title} holds.`, ""]
        : [`There are too few labels to score ${title}.`, alone];
    case "no_judge":
      return judged
        ? [
            `The judge has not finished scoring ${title}.`,
            "Once it has, this page says how far off it is, and its verdicts make the labels go further.",
          ]
        : [`Only people rate ${title}.`, alone];
    case "off": {
      const off = systems.filter(({ bias }) => bias && (bias.low > 0 || bias.high < 0));
      const { system, bias } = off.reduce((a, b) =>
        Math.abs(b.bias.value) > Math.abs(a.bias.value) ? b : a,
      );
      const others = off.length > 1 && `, and is off for ${count(off.length - 1, "other system")} too`;
      return [
        `Do not trust the judge's ${title} on its own.`,
        [
          "It scores ",
          named(system),
          ` ${decimal(Math.abs(bias.value))} too ${bias.value > 0 ? "high" : "low"}`,
          others,
          `. ${matches} Go by the labelled scores below.`,
        ],
      ];
    }
    case "unsure":
      return [
        `The judge's ${title} is neither confirmed nor ruled out.`,
        `Its scores lie within the range that the labels allow, but that range is wide. ${matches}`,
      ];
    default:
      return [
        `The judge's ${title} holds up.`,
        `Its scores lie within the range that the labels allow. ${matches}`,
      ];
  }
}

function next(view) {
  const { to_start, to_narrow, width, systems } = view;
  const wide = `${decimal(width)} wide`;
  const scored = systems.filter((row) => row.score);
  if (to_start) {
    const missing = systems.reduce(
      (sum, row) => sum + (to_start.systems.includes(row.system) ? row.missing : 0),
      0,
    );
    const first =
      missing > 0 &&
      missing < to_start.more &&
      ` First, rough scores appear after about ${count(missing, view.verdict === "unlabelled" ? "label" : "more label")}.`;
    const need =
      view.verdict === "unlabelled"
        ? `Start with ${count(to_start.more, "label")}.`
        : `Give ${count(to_start.more, "more label")}.`;
    const whose =
      scored.length > 0 &&
      `${count(to_start.systems.length, "system has", "systems have")} too few labels for a score. `;
    return {
      need,
      detail: [whose, `The goal is ${perSystem(to_start.labels, view)}.`, first],
      plan: to_start,
    };
  }
  if (!systems.length) {
    const plan = { systems: [], labels: view.default_labels };
    return { need: `Start with up to ${count(plan.labels, "label")} a system.`, plan };
  }
  if (!scored.length) return { detail: "It has no checks that more labels could settle." };
  if (to_narrow) {
    return {
      need: `About ${count(to_narrow.more, "more label")} would pin the scores down.`,
      detail: `The extra labels would make every interval ${wide}. You can choose another width below.`,
      plan: to_narrow,
    };
  }
  if (scored.every((row) => row.score.basis === "human")) return { need: "Every check is labelled." };
  if (scored.every((row) => row.narrow))
    return { need: "You have enough labels.", detail: `Every interval is at most ${wide}.` };
  return {
    need: `No number of labels makes every interval ${wide}.`,
    detail: "People differ too much for that. Choose a wider one below, or have two people label each check.",
  };
}

export function howItWorks({ judged }) {
  const steps = [
    [
      "A random sample",
      "ragjury draws a few checks from each system. Only drawn labels count, since chosen ones would skew the score.",
    ],
    [
      "People label it",
      `On Annotate, one key for each check, without seeing the system${judged ? " or the judge's verdict" : ""}. You can stop at any point.`,
    ],
    judged
      ? [
          "The labels correct the judge",
          "You get the score that people would give, and this page says how far off the judge was.",
        ]
      : [
          "The labels give the score",
          "It appears on Results, with an interval that narrows as labels arrive.",
        ],
  ];
  return card(
    "How it works",
    null,
    h(
      "ol.steps",
      steps.map(([title, text], index) => h("li", h("h3", `${index + 1}. ${title}`), h("p.muted", text))),
    ),
  );
}
