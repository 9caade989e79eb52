// A session's checks as Label Studio tasks.

import { download, h } from "/widget/dom.js";
import { count } from "../kit/format.js";
import { button, named, notice } from "../kit/parts.js";
import { above, ask, showDialog } from "./forms.js";

export async function askForTasks(app, session) {
  const name = h("input", { type: "text", dir: "auto", maxlength: 80, placeholder: "Label Studio" });
  const size = h("input", { type: "number", min: 1, placeholder: "All that are free" });
  const fields = [
    h(
      "p.muted",
      "The checks with their evidence, as text, to label in your own Label Studio. They show no system and no verdict, and are kept for it for 14 days.",
    ),
    h(".two", above("Keep them for", name), above("Number of checks", size)),
  ];
  const file = `ragjury-session-${session}`;
  const made = await ask("Tasks for Label Studio", fields, "Download the tasks", async () => {
    const reply = await app.call("make_tasks", {
      session,
      holder: name.value,
      count: size.value ? Number(size.value) : null,
    });
    download(`${file}.json`, reply.tasks);
    return reply;
  });
  if (!made) return null;
  showSteps(file, made);
  const steps = button("Show the steps", () => showSteps(file, made), { class: "quiet" });
  return () =>
    notice(
      "good",
      h(
        ".row",
        h("span.grow", `Wrote ${count(made.checks, "task")} for `, named(made.annotator), "."),
        steps,
      ),
    );
}

function showSteps(file, { checks, configuration, notes }) {
  const setup = h("textarea.setup", {
    rows: 6,
    readonly: true,
    value: configuration,
    "aria-label": "Labelling setup",
    onfocus: () => setup.select(),
  });
  const steps = h(
    "ol.steps",
    h(
      "li",
      "Create a project. Under Labeling Setup, choose Custom template, and paste this as its code.",
      setup,
    ),
    h("li", `Import the ${count(checks, "task")} in ${file}.json, and label them in order.`),
    h("li", "Export as JSON, and add that file here with Import labels."),
  );
  const save = button("Download the setup", () => download(`${file}.xml`, configuration));
  const done = button("Done", () => dialog.close(), { class: "primary" });
  const dialog = showDialog(
    "Next, in Label Studio",
    h(
      ".stack",
      notes.map((note) => notice("warning", note)),
      steps,
      h(".row.end", save, done),
    ),
  );
}
