// The surrogate judge: where it places each system, and how well it does on systems that it never saw.

import { h } from "/widget/dom.js";
import { ask } from "../annotate/forms.js";
import { linkWithin } from "../kit/address.js";
import { chart, spanAround } from "../kit/chart.js";
import { count, decimal, percent, range, signed, whole } from "../kit/format.js";
import { button, card, emptyPage, named, notice } from "../kit/parts.js";
import { axis, intervalPlot, meter } from "../kit/plot.js";
import { isActive } from "../kit/progress.js";
import { measureButton } from "./features.js";
import { languageName, logitScale, ranks, UNKNOWN } from "./words.js";

const ABOUT =
  "The surrogate is a random forest from a system's features to its rating. Once trained, it places a new system with no new battles.";

export function surrogateView(view) {
  const { report, app } = view;
  const train = (text, options = {}) =>
    button(text, () => askToTrain(app), { off: isActive(app.status.job), ...options });
  const notes =
    report?.notes.length > 0 &&
    notice(
      "info",
      report.notes.map((note) => h("p", note)),
    );
  if (!report?.languages.length) {
    const text = `${ABOUT} It learns from at least 5 systems that have both features and votes.`;
    return [
      emptyPage(
        "No surrogate has been trained yet",
        text,
        view.has_answers && measureButton(view),
        train("Train the surrogate", { class: "primary" }),
      ),
      view.said("features"),
      notes,
    ];
  }
  const own = report.languages.find(({ language }) => language === view.language) ?? report.languages[0];
  const { title, detail } = view.headlines[own.language];
  return [
    h(
      ".headline",
      h("div", h("h1", title), h("p.muted", named(languageName(own.language)), `. ${detail}`)),
      h(
        ".choice",
        h(".row.end", measureButton(view), train("Train again")),
        h("span.tag.warning", { title: ABOUT }, "Predicted from features, not voted"),
      ),
    ),
    view.said("features"),
    own.warnings.length > 0 &&
      notice(
        "warning",
        own.warnings.map((warning) => h("p", warning)),
      ),
    notes,
    h(".columns", qualityCard(own, report), scatterCard(own)),
    placementsCard(own),
    importanceCard(own, view.titles),
    report.languages.length > 1 && languagesCard(own, view),
  ];
}

function askToTrain(app) {
  const published = h("input", { type: "checkbox" });
  const fields = [
    h(
      "p",
      "One forest is trained for each language, from the features measured so far to the leaderboard's ratings. It takes the place of the last one. Systems without votes are placed, and not learned from.",
    ),
    h(
      "label.tick",
      published,
      h("span", "Use the features that came with MIRAGE-Bench's outputs, not those measured here"),
    ),
  ];
  ask("Train the surrogate", fields, "Start training", () =>
    app.call("train_surrogate", { published: published.checked }).then(app.poll),
  );
}

function qualityCard(own, { paper_tau }) {
  const row = (title, { tau, r2 = null, error = null }, options = {}) =>
    h(
      "tr",
      options,
      h("th", { scope: "row" }, title),
      [tau, r2, error].map((value) => h("td.figure", value == null ? "–" : decimal(value))),
    );
  return card(
    "How well it predicts",
    null,
    h(
      "table.quality",
      h(
        "thead",
        h(
          "tr",
          h("th", h("span.spoken", "Predictor")),
          ["Kendall tau", "R²", "Error, logits"].map((text) => h("th.figure", text)),
        ),
      ),
      h(
        "tbody",
        row("The surrogate, on left-out systems", own.left_out),
        row("Answer length alone, on left-out systems", own.length_baseline),
        row("The surrogate, on its training systems", { tau: own.in_sample_tau }, { class: "muted" }),
        row("MIRAGE-Bench's paper, mostly on training systems", { tau: paper_tau }, { class: "muted" }),
      ),
    ),
    h(
      "p.footnote",
      "Only the left-out figures say how a new system will fare. An R² at or below 0 is no closer than the mean rating.",
    ),
  );
}

function scatterCard({ placements }) {
  const title = "Predicted against voted";
  const trained = placements.filter((placed) => placed.trained);
  const ratings = trained.flatMap(({ low, high, actual }) => [low, high, actual]);
  const span = spanAround(ratings, 0.5);
  const point = (placed) => ({
    x: placed.actual,
    y: placed.rating,
    low: placed.low,
    high: placed.high,
    hover: `${placed.system}\nFrom votes: ${signed(placed.actual)}\nPredicted: ${signed(placed.rating)} (${range(placed, signed)})`,
  });
  return card(
    title,
    h("span.muted.small", "On the line, the two agree"),
    chart({
      title,
      summary: "Each training system's predicted rating against its rating from votes. A table follows.",
      height: 240,
      x: { title: "Rating from votes", span },
      y: { title: "Predicted rating", span },
      series: [
        { line: "dash", colour: "muted", points: span.map((rating) => ({ x: rating, y: rating })) },
        { symbol: "circle", points: trained.map(point) },
      ],
    }),
  );
}

function importanceCard({ importances }, titles) {
  const row = ([name, share]) =>
    h(
      "tr",
      h("th", { scope: "row", title: name }, titles[name] ?? name),
      h("td", meter(share)),
      h("td.figure", percent(share)),
    );
  return card(
    "What it goes by",
    h("span.muted.small", "Feature importance"),
    h("table.weights", h("tbody", Object.entries(importances).map(row))),
  );
}

function placementsCard({ placements }) {
  const scale = logitScale(placements.flatMap(({ low, high, actual }) => [low, high, actual]));
  const row = (placed) => [
    h(
      "tr",
      h("td.figure.muted", placed.rank),
      h("th", { scope: "row", title: placed.system }, h("span.clip", named(placed.system))),
      h(
        "td",
        intervalPlot(
          { ...placed, value: placed.rating, judge: placed.actual },
          scale,
          placed.trained ? "faint" : "",
        ),
      ),
      h("td.figure", h("strong", signed(placed.rating))),
      h("td.figure.muted", range(placed, signed)),
      h("td.figure", ranks(placed)),
      h(
        "td.figure.muted",
        placed.trained
          ? signed(placed.actual)
          : h(
              "span.tag",
              { class: placed.outside.length ? "warning" : "new" },
              placed.outside.length ? "New, out of range" : "New",
            ),
      ),
    ),
    placed.warnings.length > 0 &&
      h(
        "tr.remark",
        h("td"),
        h(
          "td",
          { colspan: 6 },
          placed.warnings.map((warning) => h("p.lacking", warning)),
        ),
      ),
  ];
  const head = [
    "Predicted",
    "95% interval",
    "Could rank",
    [h("span.voted", { "aria-hidden": true }, "◆ "), "From votes"],
  ];
  const fresh = placements.filter(({ trained }) => !trained);
  return card(
    "Where it places each system",
    h(
      "span.muted.small",
      fresh.length
        ? `${count(fresh.length, "new system")} first`
        : "To place a new system, import its answers and measure its features",
    ),
    h(
      ".scroller",
      h(
        "table.ratings.long.placements",
        h(
          "thead",
          h(
            "tr",
            h("th.figure", "Rank"),
            h("th", "System"),
            h("th.plotted", axis(scale)),
            head.map((text) => h("th.figure", text)),
          ),
        ),
        h("tbody", [...fresh, ...placements.filter(({ trained }) => trained)].map(row)),
      ),
    ),
    h(
      "p.footnote",
      "A training system is placed by trees that never saw it. Ranks are among the training systems' ratings from votes.",
    ),
  );
}

function languagesCard(chosen, { report, go }) {
  const row = (own) =>
    h(
      "tr",
      { "aria-current": own === chosen ? "true" : null },
      h(
        "th",
        { scope: "row" },
        h("a", linkWithin({ language: own.language || UNKNOWN }, go), named(languageName(own.language))),
      ),
      [
        whole(own.systems),
        ...[own.left_out.tau, own.length_baseline.tau, own.left_out.r2, own.in_sample_tau].map(decimal),
      ].map((text) => h("td.figure", text)),
    );
  const head = ["Systems", "Left-out tau", "Length alone", "Left-out R²", "Training tau"].map((text) =>
    h("th.figure", text),
  );
  return card(
    "Every language",
    null,
    h(
      ".scroller",
      h(
        "table.quality",
        h("thead", h("tr", h("th", "Language"), head)),
        h("tbody", report.languages.map(row)),
      ),
    ),
  );
}
