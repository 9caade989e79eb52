// Run. Its address holds: view and system; and for the history, metric, before and after.

import { pageOfViews } from "../kit/views.js";
import { collectView, drop, newForm, start } from "./collect.js";
import { historyView } from "./history.js";
import { draft } from "./questions.js";

const VIEWS = {
  collect: {
    title: "Collect answers",
    draw: collectView,
    drop,
    tasks: {
      "Collecting answers": (view) => view.act("form", () => start(view)),
      "Drafting questions": draft,
    },
  },
  history: { title: "History", draw: historyView },
};

export default function run(app) {
  const load = ({ view = "", system = "", metric = "", before = "", after = "" }) =>
    app.call("runs", { view, system, metric, before, after });
  return pageOfViews(app, VIEWS, { collect: newForm() }, load);
}
