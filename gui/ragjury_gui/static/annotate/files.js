// Packs and label files.

import { download, h } from "/widget/dom.js";
import { base64, downloadBase64 } from "../kit/files.js";
import { count } from "../kit/format.js";
import { button, card, confirm, named, notice } from "../kit/parts.js";
import { above, ask, tick } from "./forms.js";

const encode = async (file) => ({ name: file.name, data: await base64(file, file.name) });

export function filesCard(view) {
  const { app } = view;
  const act = (work) => () => view.act("files", work);
  const pack = ([annotator, checks]) =>
    h(
      "li.row",
      h("span.grow", named(annotator), ` has ${count(checks, "check")} in a pack`),
      button(
        "Recall",
        act(() => app.call("recall_packs", { annotator })),
        { class: "quiet", title: "Give these checks to others. Labels that still come back are taken." },
      ),
    );
  const imported = ({ id, files, labels, annotators }) =>
    h(
      "li.row",
      { key: id },
      h(
        "span.grow.clip",
        { title: `${files.join(", ")}: ${annotators.join(", ")}` },
        `${count(labels, "label")} from `,
        named(files.join(", ")),
      ),
      button(
        "Take back",
        act(() => takeBack(app, id)),
        { class: "quiet" },
      ),
    );
  return card(
    "Label files",
    null,
    h(
      "p.muted.small",
      "Add the labels that come back from a pack or Label Studio, or that were made elsewhere.",
    ),
    h(
      ".row",
      button(
        "Import labels",
        act(() => askForLabels(view)),
      ),
      button(
        "Export CSV",
        act(() => exportLabels(app, "csv")),
      ),
      button(
        "Export JSON Lines",
        act(() => exportLabels(app, "jsonl")),
      ),
    ),
    view.listing.packs.length > 0 && h("ul.people", view.listing.packs.map(pack)),
    view.listing.imports.length > 0 &&
      h("ul.people", { "aria-label": "Imports" }, view.listing.imports.map(imported)),
    view.said("files"),
  );
}

async function takeBack(app, id) {
  const { message } = await app.call("undo_import", { id, dry_run: true });
  if (!(await confirm("Take this import back?", message, "Take back"))) return;
  const { removed } = await app.call("undo_import", { id, dry_run: false });
  return () => notice("good", `Took back ${count(removed, "label")}.`);
}

export function askForPack(app, session) {
  const name = h("input", { type: "text", dir: "auto", required: true, maxlength: 80 });
  const size = h("input", { type: "number", min: 1, placeholder: "A third of the session" });
  const limit = h("input", { type: "number", min: 0, step: "any", placeholder: "100" });
  const fields = [
    h(
      "p.muted",
      "One file with their share of the checks and the evidence, to label offline in any browser. The checks are kept for them for 14 days.",
    ),
    above("Their name", name),
    h(".two", above("Number of checks", size), above("Limit for recordings and images, in MB", limit)),
  ];
  return ask("Pack for a colleague", fields, "Download the pack", async () => {
    const number = (field) => (field.value ? Number(field.value) : null);
    const made = await app.call("make_pack", {
      session,
      annotator: name.value,
      count: number(size),
      max_mb: number(limit),
    });
    download(`ragjury-${made.annotator}-session-${session}.html`, made.page);
    const media = made.megabytes ? `, with ${made.megabytes} MB of media` : "";
    const next = `${media}. Send them the file, and import the labels that they send back.`;
    return () =>
      notice(
        made.notes.length ? "warning" : "good",
        `Packed ${count(made.checks, "check")} for `,
        named(made.annotator),
        next,
        made.notes.map((note) => h("p", note)),
      );
  });
}

function askForLabels({ app, choices }) {
  const files = h("input", {
    type: "file",
    multiple: true,
    required: true,
    accept: ".csv,.tsv,.jsonl,.ndjson,.json",
  });
  const system = h(
    "select",
    h("option", { value: "" }, "As the files say"),
    choices.systems.map((name) => h("option", { value: name }, name)),
  );
  const annotator = h("input", { type: "text", dir: "auto", maxlength: 80, placeholder: "As the files say" });
  let random = false;
  const fields = [
    above("Files: CSV, JSON Lines, a Label Studio export or WikiVideo labels", files),
    h(".two", above("System", system), above("Annotator", annotator)),
    tick("The labelled checks were chosen uniformly at random", random, (on) => (random = on)),
    h(
      "p.muted.small",
      "Labels from a pack, Label Studio or an export need none of these. Others change a score only if they are complete or a random sample.",
    ),
  ];
  return ask("Import labels", fields, "Import", async () => {
    const given = {
      files: await Promise.all([...files.files].map(encode)),
      system: system.value,
      annotator: annotator.value,
      random_sample: random,
    };
    const { losses } = await app.call("import_labels", { ...given, dry_run: true });
    if (
      losses.length &&
      !(await confirm("Replace what is here?", `${losses.join(" ")} You can take the import back.`, "Import"))
    )
      return null;
    const { read, stored, notes } = await app.call("import_labels", given);
    return () =>
      notice(
        notes.length ? "warning" : "good",
        `Read ${count(read, "label")}: ${stored} new or changed.`,
        notes.map((note) => h("p", note)),
      );
  });
}

async function exportLabels(app, ending) {
  const { labels, data } = await app.call("export_labels", { ending });
  if (!labels) return () => notice("warning", "There are no labels to export yet.");
  downloadBase64(`${app.status.name}-labels.${ending}`, data);
  return () => notice("good", `Exported ${count(labels, "label")}.`);
}
