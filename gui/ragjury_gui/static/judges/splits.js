// The labelled checks on which the judges differ.

import { h } from "/widget/dom.js";
import { linkTo } from "../kit/address.js";
import { decimal, whole } from "../kit/format.js";
import { button, card, MARKS } from "../kit/parts.js";
import { titleOf } from "./words.js";

export function splitsCard(view) {
  const { rows, total, page, pages } = view.splits;
  return card(
    "Where the judges differ",
    h("span.muted.small", `${whole(total)} of ${whole(view.comparison.checks)}`),
    h(
      "ul.splits",
      rows.map((row) => item(view, row)),
    ),
    pages > 1 &&
      h(
        ".row",
        h("span.muted.grow", { role: "status" }, `Page ${page} of ${pages}`),
        button("Previous page", () => view.go({ page: page - 1 }), { off: page === 1 }),
        button("Next page", () => view.go({ page: page + 1 }), { off: page === pages }),
      ),
  );
}

function item(view, { check_id, subject, supported, verdicts }) {
  const words = view.answers[subject.kind];
  const tag = (yes) =>
    h(
      "span.tag",
      { class: yes ? "good" : "bad" },
      yes ? `${MARKS.good} ${words.yes}` : `${MARKS.bad} ${words.no}`,
    );
  const href = linkTo("inspect", {
    query: subject.query_id,
    system: subject.system,
    metric: subject.metric,
    check: check_id,
  });
  const said = (verdict) =>
    h(
      "li",
      tag(verdict.supported),
      h(
        "div",
        titleOf(view, verdict.judge),
        h(
          "span.muted",
          ` · ${decimal(verdict.probability)} · ${verdict.supported === supported ? "agrees" : "disagrees"}`,
        ),
        verdict.detail && h("p.muted", { dir: "auto" }, verdict.detail),
      ),
    );
  return h(
    "li.split",
    { key: check_id },
    h(
      ".about",
      h("p.statement", { dir: "auto" }, subject.claim),
      subject.system && h("a.small", { href }, "Inspect"),
    ),
    h("ul.said", h("li", tag(supported), h("strong", "People")), verdicts.map(said)),
  );
}
