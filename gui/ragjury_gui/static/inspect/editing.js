// Rewording, splitting and dropping a claim, and restoring the original claims.

import { h, render } from "/widget/dom.js";
import { count } from "../kit/format.js";
import { button, confirm, notice, openDialog } from "../kit/parts.js";

const sideName = (ofReference) => (ofReference ? "reference" : "prediction");

/** Resolves to `{ said, dropped }` once the change is saved, or to null if the user backs out. */
export async function editClaim(call, query, { side, claim, ofReference }) {
  const which = { system: side.system, query, side: sideName(ofReference), claim: claim.text };
  const [labels, twins] = await Promise.all([
    call("labels_on_claim", which),
    alsoChanged(call, query, side.system, ofReference),
  ]);
  const box = h("textarea", {
    rows: 4,
    dir: "auto",
    value: claim.text,
    "aria-label": "The claim",
    autofocus: true,
  });
  const failure = h("div");
  let outcome = null;
  let saving = false;

  async function save(lines) {
    const texts = lines.map((line) => line.trim()).filter(Boolean);
    if (saving) return;
    if (texts.join("\n") === claim.text) return dialog.close();
    saving = true;
    try {
      const orphaned = await call("edit_claim", { ...which, texts });
      const done =
        ["The claim was dropped.", "The claim was reworded."][texts.length] ??
        `The claim was split in ${texts.length}.`;
      outcome = { said: `${done} ${aftermath(orphaned)}`, dropped: !texts.length };
      dialog.close();
    } catch (error) {
      render(failure, notice("error", error.message));
    }
    saving = false;
  }

  const saveTyped = () => save(box.value.split("\n"));
  box.onkeydown = (event) => void (event.key === "Enter" && (event.ctrlKey || event.metaKey) && saveTyped());
  const { dialog, closed } = openDialog(
    ofReference ? "Edit the reference's claim" : "Edit the claim",
    h(
      "p.muted",
      "To split it, put each claim on a line of its own. New claims go to the judge.",
      ofReference && " This changes it for every system.",
    ),
    h(
      ".stack",
      box,
      twins && notice("warning", twins),
      labels > 0 &&
        notice(
          "warning",
          `This claim has ${count(labels, "label")}. A label belongs to the exact words, so it is kept but stops counting until you restore the claim. A score that rests on every check being labelled then needs labels on the new claims.`,
        ),
      failure,
      h(
        ".row",
        button("Drop the claim", () => save([])),
        h("span.grow"),
        button("Cancel", () => dialog.close()),
        button("Save", saveTyped, { class: "primary", title: "Ctrl+Enter" }),
      ),
    ),
  );
  await closed;
  return outcome;
}

/** Resolves as `editClaim` does. */
export async function restoreClaims(call, query, system, ofReference) {
  const whose = ofReference ? "the reference's claims, for every system" : "this answer's claims";
  const text = `This undoes every edit of ${whose}. ${await alsoChanged(call, query, system, ofReference)} Labels on the original claims count again. Those on your edited claims are kept, but stop counting.`;
  if (!(await confirm("Restore the original claims?", text, "Restore"))) return null;
  const orphaned = await call("restore_claims", { system, query, side: sideName(ofReference) });
  return { said: `The original claims are back. ${orphaned ? aftermath(orphaned) : ""}`, dropped: true };
}

/** What to say first if other answers have this very text, and so these claims. Empty if none has. */
async function alsoChanged(call, query, system, ofReference) {
  const others = ofReference ? [] : await call("claims_shared_with", { system, query, side: "prediction" });
  if (!others.length) return "";
  return `${new Intl.ListFormat("en").format(others)} gave the same answer, so this changes the claims there too.`;
}

function aftermath(orphaned) {
  return orphaned
    ? `${count(orphaned, "label was", "labels were")} left without a check: kept, but not counted.`
    : "No label was left without a check.";
}
