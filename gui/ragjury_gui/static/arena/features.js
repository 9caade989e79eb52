// MIRAGE-Bench's features: each system's means, and the dialog that measures them.

import { h } from "/widget/dom.js";
import { runDialog } from "../judges/dialogs.js";
import { count, decimal, lastRun, whole } from "../kit/format.js";
import { button, card, emptyPage, named, noAnswersYet } from "../kit/parts.js";
import { isActive } from "../kit/progress.js";
import { llmMenu, queriesField } from "./judge.js";
import { onlyIn } from "./words.js";

const ABOUT =
  "MIRAGE-Bench describes a reply by eleven features: its language, its citations, their support, and its overlap with the reference.";

export function measureButton(view, options = {}) {
  return button("Measure features", () => view.act("features", () => askToMeasure(view)), {
    off: isActive(view.app.status.job),
    ...options,
  });
}

export function featuresView(view) {
  const { table, language, app } = view;
  if (!view.has_answers) return noAnswersYet();
  const shown = table.features.filter((feature) => feature.measured > 0);
  if (!shown.length) {
    const title =
      app.status.job?.title && isActive(app.status.job)
        ? "Features appear here as they are measured"
        : "No feature has been measured yet";
    return [emptyPage(title, ABOUT, measureButton(view, { class: "primary" })), view.said("features")];
  }
  return [
    h(
      ".headline",
      h(
        "div",
        h(
          "h1",
          `${shown.length} of ${table.features.length} features are measured, for ${count(table.systems.length, "system")}`,
        ),
        h("p.muted", onlyIn(language), ABOUT),
      ),
      h(".choice", measureButton(view)),
    ),
    view.said("features"),
    card(
      "Features by system",
      h("span.muted.small", "Means over each system's answers"),
      h(".scroller", meansTable(table.systems, shown)),
      h(
        "p.footnote",
        "A mean leaves out the answers without a value, and says so. Features are computed, and no labels correct them.",
      ),
      h("p.footnote", "Signature: ", h("code", table.signature)),
      view.spent && h("p.footnote", lastRun(view.spent)),
    ),
    lackingCard(table.features),
  ];
}

function meansTable(systems, shown) {
  const cell = ({ means, counted, answers }, { name }) =>
    h(
      "td.figure",
      means[name] == null
        ? h("span.muted", "–")
        : [
            decimal(means[name]),
            counted[name] < answers && h(".lacking", `${whole(counted[name])} of ${whole(answers)}`),
          ],
    );
  const row = (own) =>
    h(
      "tr",
      h("th", { scope: "row", title: own.system }, h("span.clip", named(own.system))),
      h("td.figure.muted", whole(own.answers)),
      shown.map((feature) => cell(own, feature)),
    );
  const head = shown.map(({ name, title, maker }) =>
    h("th.figure", { title: `${name}, by ${maker}` }, title),
  );
  return h(
    "table.features",
    h("thead", h("tr", h("th", "System"), h("th.figure", "Answers"), head)),
    h("tbody", systems.map(row)),
  );
}

function lackingCard(features) {
  const why = ({ failed, not_applicable, unmeasured, needs, model }) =>
    [
      failed > 0 && `failed for ${count(failed, "answer")}`,
      unmeasured > 0 &&
        `not measured for ${count(unmeasured, "answer")}${model === "llm" ? ", which takes an LLM" : ""}`,
      not_applicable > 0 && `${count(not_applicable, "answer")} would need ${needs.join(", or ")}`,
    ]
      .filter(Boolean)
      .join("; ");
  const line = ([reason, alike]) =>
    h("li", h("strong", alike.map(({ title }) => title).join("; ")), `: ${reason}.`);
  const reasons = [...Map.groupBy(features.filter(why), why)];
  return (
    reasons.length > 0 &&
    card("What is lacking", h("span.muted.small", "In all languages"), h("ul.lines.small", reasons.map(line)))
  );
}

async function askToMeasure(view) {
  const llms = await view.app.call("known_llms");
  const request = { models: ["nli", "reranker"], llm: "", queries: null };
  const extras = { nli: "", reranker: "" };
  const model = (role, text, label, edit) => {
    const onchange = ({ target }) =>
      edit({
        models: target.checked ? [...request.models, role] : request.models.filter((other) => other !== role),
      });
    const name = h("input.grow", {
      type: "text",
      placeholder: "The last one used, or MIRAGE-Bench's",
      "aria-label": label,
      oninput: ({ target }) => (extras[role] = target.value),
    });
    return h(
      ".row",
      h(
        "label.field.grow",
        h("input", { type: "checkbox", checked: request.models.includes(role), onchange }),
        text,
      ),
      name,
    );
  };
  runDialog(view, {
    title: "Measure features",
    text: "Language, citations and overlap take no model, and are quick. The two models below run on this machine: they are downloaded once, and are slow without a GPU.",
    action: "Start measuring",
    call: "measure_features",
    request,
    extras,
    work: ({ checks }) =>
      request.llm
        ? `${count(checks, "rating")} to ask of the LLM`
        : "Without an LLM, its two ratings are left out",
    fields: (edit) => [
      model("nli", "Support, by an NLI model", "NLI model", edit),
      model("reranker", "Relevance, by a reranker", "Reranker model", edit),
      llmMenu("Match and fluency, by", "No LLM", llms, request.llm, (llm) => edit({ llm })),
      queriesField(edit, "all"),
    ],
  });
}
