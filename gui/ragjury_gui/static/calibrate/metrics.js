// Which metric orders the systems as people's ratings do?

import { h } from "/widget/dom.js";
import { linkTo } from "../kit/address.js";
import { decimal, percent, range, whole } from "../kit/format.js";
import { card, menu, named, notice } from "../kit/parts.js";
import { axis, intervalPlot } from "../kit/plot.js";

const TITLE = "Which metric agrees with people?";
const SCALE = [-1, 1];
const FIRST_METRICS = 8;

/** `taus` is the server's `{ value }` or `{ error }`, or null until it has answered. */
export function metricsCard(taus, view) {
  if (taus?.error) return card(TITLE, null, notice("error", taus.error.message));
  if (!taus?.value) return null;
  const { rows, needs } = taus.value;
  if (!rows.length) {
    const rate = h("a", { href: linkTo("annotate", { metric: "quality" }) }, "Rate some answers");
    return card(TITLE, null, h("p.muted", `To tell, it needs ${needs}. `, needs.includes("ratings") && rate));
  }
  const ratings = [...new Set(rows.map((row) => row.against))];
  const against = ratings.includes(view.address.against) ? view.address.against : ratings[0];
  const own = rows.filter((row) => row.against === against);
  const overall = own.filter((row) => row.annotator == null);
  const people = [...new Set(own.map((row) => row.annotator))].filter((name) => name != null);
  const annotators = people.length > 1 ? people : [];
  const title = (row) => [
    view.about[row.metric].title,
    row.basis === "human" && h("span.muted", " (from labels)"),
  ];
  const line = (row) => {
    const theirs = (name) =>
      own.find((each) => each.metric === row.metric && each.basis === row.basis && each.annotator === name);
    return h(
      "tr",
      h(
        "th",
        { scope: "row" },
        h("a", { href: linkTo("results", { metric: row.metric, plain: 1 }) }, title(row)),
      ),
      h("td", intervalPlot(row, SCALE, row.low > 0 ? "" : "faint")),
      h("td.figure", h("strong", decimal(row.value))),
      h("td.figure.muted", range(row)),
      h("td.figure.muted", whole(row.queries)),
      annotators.map(theirs).map((tau) => h("td.figure.muted", tau ? decimal(tau.value) : "–")),
    );
  };
  const heads = [
    h("th", "Metric"),
    h("th.plotted", axis(SCALE)),
    ["Tau", `${percent(view.confidence)} interval`, "Queries"].map((text) => h("th.figure", text)),
  ];
  const all = view.address.taus === "all";
  const toggle = h(
    "button.button.quiet",
    { onclick: () => view.go({ taus: all ? "" : "all" }) },
    all ? "Show fewer" : `Show all ${overall.length}`,
  );
  return card(
    TITLE,
    ratings.length > 1 &&
      menu(
        "People's ratings of",
        ratings.map((name) => [name, view.about[name].title]),
        against,
        (name) => view.go({ against: name }),
      ),
    h("p", reading(taus.value.headlines[against])),
    h(
      ".scroller",
      h(
        "table.taus",
        h(
          "thead",
          h(
            "tr",
            heads,
            annotators.map((name) => h("th.figure", h("span.clip", { title: name }, named(name)))),
          ),
        ),
        h("tbody", overall.slice(0, all ? undefined : FIRST_METRICS).map(line)),
      ),
    ),
    h(
      "p.footnote",
      "Kendall's tau-b between the metric and people's mean rating, across the systems on each query, then averaged. 1 is the same order, and 0 no better than chance. From labels: people answered its checks, in the judge's place. ",
      overall.length > FIRST_METRICS && toggle,
    ),
  );
}

const reading = ({ title, detail }) => [h("strong", `${title}.`), ` ${detail}`];
