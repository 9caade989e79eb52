// A live system's runs: each metric over time, quality against latency, and what changed between any two.

import { h } from "/widget/dom.js";
import { linkTo, linkWithin } from "../kit/address.js";
import { headline, table } from "../kit/blocks.js";
import { count, decimal, range, signed, whole } from "../kit/format.js";
import { button, card, confirm, emptyPage, MARKS, menu, named, notice, withNames } from "../kit/parts.js";
import { atLeast, dotsOf, everyMetricCard, latencyCard, trendCard } from "./charts.js";
import { latency, scoreButton, tokensOf } from "./words.js";

const MOST_TAGS = 4;

export function historyView(view) {
  const { systems, system, runs, scores, metric } = view.shown;
  if (!system)
    return emptyPage(
      "No system has run yet",
      "Each run of a live system is kept, so you can see whether a change helped.",
      view.link("collect", "Collect answers", { class: "button primary" }),
    );
  const about = view.app.metrics;
  const metrics = [...new Set(scores.map((score) => score.metric))].filter(
    (name) => !about[name].pooled || name === metric,
  );
  const unscored = runs.some(
    (run) => run.answered > 0 && !scores.some((score) => score.system === run.system && !score.pending),
  );
  const said = [view.shown.comparison?.losses, ...(view.shown.comparison?.notes ?? [])].filter(Boolean);
  const menus = [
    systems.length > 1 &&
      menu(
        "System",
        systems.map((name) => [name, name]),
        system,
        (name) => view.go({ system: name, before: "", after: "" }),
      ),
    metric &&
      menu(
        "Metric",
        metrics.map((name) => [name, about[name].short, about[name].family]),
        metric,
        (name) => view.go({ metric: name }),
      ),
  ];
  return [
    headline(...answer(view), menus),
    said.length > 0 &&
      notice(
        "warning",
        said.map((line) => h("p", line)),
      ),
    unscored &&
      !view.running &&
      notice(
        "info",
        h(
          ".row",
          h("span.grow", "Some answers are not scored yet."),
          scoreButton(view, { class: "primary" }),
        ),
      ),
    metric && h(".columns", trendCard(view), latencyCard(view)),
    changeCard(view),
    runsCard(view),
    metrics.length > 1 && runs.length > 1 && everyMetricCard(view, metrics),
  ];
}

function answer({ shown: { system, runs, metric, comparison } }) {
  if (!metric)
    return [
      [named(system), ` has ${count(runs.length, "run")}, and no scores yet`],
      "Once they are scored, this shows each metric over time.",
    ];
  if (!comparison)
    return [
      [named(system), " has nothing to compare yet"],
      "Change the system and run it again on the same questions, to see what gets better and what gets worse.",
    ];
  return [comparison.headline, comparison.detail].map((sentence) =>
    withNames(sentence, [comparison.system, comparison.baseline]),
  );
}

function changeCard(view) {
  const { comparison, comparable, metric } = view.shown;
  if (!comparison) return null;
  const { baseline, system } = comparison;
  const pairs = comparable.map((name) => [name, name]);
  const menus = [
    menu("From", pairs, baseline, (before) =>
      view.go({ before, after: before === system ? baseline : system }),
    ),
    menu("to", pairs, system, (after) => view.go({ after, before: after === baseline ? system : baseline })),
  ];
  const query = ({ query_id, baseline_query_id, query: text, before, after }) =>
    h(
      "li",
      h(
        "a.clip.grow",
        {
          href: linkTo("inspect", { query: baseline_query_id, system: baseline, versus: system, metric }),
          title: text,
          dir: "auto",
        },
        text || query_id,
      ),
      h("span.number.muted", `${decimal(before)} → ${decimal(after)}`),
    );
  function side(tone, word, total, rows) {
    const moved = comparison.differences.filter(
      (row) => row.real && row.value > 0 === (tone === "good") && !view.app.metrics[row.metric].pooled,
    );
    const tags = moved
      .slice(0, MOST_TAGS)
      .map((row) =>
        h(
          "span.tag",
          { class: tone, title: range(row, signed) },
          `${MARKS[tone]} ${view.app.metrics[row.metric].title} ${signed(row.value)}`,
        ),
      );
    return h(
      ".stack",
      h("h3", `${count(total, "query", "queries")}${comparison.lost ? " with a score" : ""} got ${word}`),
      rows.length > 0 && h("ul.moved", rows.map(query)),
      tags.length > 0
        ? h(
            ".tags",
            tags,
            moved.length > MOST_TAGS &&
              h("span.muted.small", `and ${count(moved.length - MOST_TAGS, "more metric")}`),
          )
        : h("p.muted.small", `No metric is clearly ${word}.`),
    );
  }
  return card(
    "What changed",
    h(".row", menus),
    comparison.lost > 0 &&
      h(
        ".stack.lost",
        h("h3", `${count(comparison.lost, "query was", "queries were")} lost`),
        h(
          "ul.moved",
          comparison.lost_queries.map((row) =>
            h(
              "li",
              h("span.clip.grow", { dir: "auto" }, row.query || row.query_id),
              h("span.muted", row.title),
            ),
          ),
        ),
      ),
    h(
      ".columns",
      side("bad", "worse", comparison.worse, comparison.worse_queries),
      side("good", "better", comparison.better, comparison.better_queries),
    ),
    h(
      "p.footnote",
      h(
        "a",
        { href: linkTo("results", { baseline, system, metric }) },
        "Every query, with the claims that were lost and gained",
      ),
    ),
  );
}

function runsCard(view) {
  const { runs, metric } = view.shown;
  const dots = dotsOf(view.shown, metric);
  const or = (value, write) => (value == null ? "–" : write(value));
  function row(run) {
    const dot = dots.find(({ system }) => system === run.system);
    async function remove() {
      if (
        await confirm(
          "Remove this run?",
          "Its answers and timings are deleted. People's labels stay, and votes from the Ask page stay under its name.",
          "Remove it",
        )
      )
        view.act("runs", () => view.app.call("remove_run", { run: run.system }));
    }
    return [
      [
        named(run.system),
        h(
          "p.muted.small",
          new Date(run.started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
          " · ",
          named(run.note || run.description),
        ),
      ],
      or(dot, () => [atLeast(dot), dot.low != null && h("span.muted.small", ` (${range(dot)})`)]),
      `${whole(run.answered)} of ${whole(run.questions)}`,
      whole(run.failed),
      or(run.median_seconds, latency),
      or(run.p95_seconds, latency),
      tokensOf(run).replace(" tokens", "") || "–",
      whole(run.labelled),
      button("✕", remove, {
        class: "quiet",
        off: view.running,
        title: "Remove this run",
        "aria-label": `Remove ${run.system}`,
      }),
    ];
  }
  const newest = runs.toReversed();
  return card(
    "Runs",
    h("a", linkWithin({ view: "collect", system: view.shown.system }, view.go), "Run it again"),
    view.said("runs"),
    table(
      [
        "Run",
        metric ? view.app.metrics[metric].title : "Score",
        "Answered",
        "Failed",
        "Median",
        "95% within",
        "Tokens",
        "Labels",
        h("span.spoken", "Remove"),
      ],
      newest.map(row),
    ),
    newest
      .filter((run) => run.failures.length)
      .map((run) =>
        h(
          "details.failures",
          h("summary", "What failed in ", named(run.system)),
          h(
            "ul.lines",
            run.failures.map((message) => h("li", message)),
          ),
        ),
      ),
    h(
      "p.footnote",
      "Labels counts a run's checks that people have labelled. A check whose claim and evidence are unchanged keeps its label from run to run.",
    ),
  );
}
