// Run. Its address holds: view; and for the history, system, metric, before and after.

import { pageOfViews } from "../kit/views.js";
import { collectView, newForm } from "./collect.js";
import { historyView } from "./history.js";

const VIEWS = {
  collect: { title: "Collect answers", draw: collectView, drop: "documents" },
  history: { title: "History", draw: historyView },
};

export default function run(app) {
  const load = ({ view = "", system = "", metric = "", before = "", after = "" }) => app.call("runs", { view, system, metric, before, after });
  return pageOfViews(app, VIEWS, { collect: newForm() }, load);
}
