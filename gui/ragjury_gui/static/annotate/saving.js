// Says how the outbox is doing.

import { h } from "/widget/dom.js";
import { count } from "../kit/format.js";
import { button, emptyPage, notice } from "../kit/parts.js";

export function savedTag({ pending, rejected, error }) {
  const tag = (look, text, title = null) => h("span.tag.saved", { class: look, title }, text);
  if (pending.length && error)
    return tag(
      "warning",
      `${pending.length} not saved yet`,
      "They are kept in this browser, and sent as soon as ragjury answers.",
    );
  if (pending.length) return tag("", "Saving …");
  return rejected.length ? tag("bad", `✕ ${rejected.length} refused`) : tag("good", "✓ Saved");
}

/** In place of the page, once another tab has signed in as someone else. The owner's name is null. */
export function otherSignIn(before, now, { pending }) {
  const [earlier, later] = [before, now].map((name) => name ?? "the owner");
  const kept = `${count(pending.length, "label")} not saved yet. This browser keeps what is unsaved, and sends it when ${earlier} signs in here again.`;
  const text = `Another tab has signed in as ${later}, so this page has stopped labelling as ${earlier}. ${pending.length ? kept : "Every label so far is saved."}`;
  const ways = [
    h("a.button.primary", { href: "/login" }, "Sign in again"),
    h("a.button", { href: "/annotate" }, `Go on as ${later}`),
  ];
  return emptyPage("Someone else has signed in", text, ways);
}

/** The frame already says when the server is away. */
export function outboxNotices(outbox) {
  const { pending, rejected, fragile, error } = outbox;
  const refusal = ({ claim, choice, note, rejected }) =>
    h("li", h("bdi", claim), ` (${[choice ?? "undo", note].filter(Boolean).join("; ")}): ${rejected}`);
  return [
    fragile &&
      error &&
      notice(
        "error",
        "This browser's storage is full or blocked, so unsaved labels live in this tab alone. Do not close or reload it.",
      ),
    pending.length > 0 &&
      error &&
      !error.offline &&
      notice("error", `Saving failed, and will be tried again. ${error.message}`),
    rejected.length > 0 &&
      notice(
        "error",
        h(
          ".row",
          h("strong.grow", `The project refused ${count(rejected.length, "label")}`),
          button("Dismiss", () => outbox.dismissRejected(), { class: "quiet" }),
        ),
        h("ul.lines", rejected.map(refusal)),
        h("p.small", "They are in this browser alone, and Dismiss deletes them."),
      ),
  ].filter(Boolean);
}
