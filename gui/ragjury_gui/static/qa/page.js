// QA. Its address holds: view, set, series; and for the questions, run, kind, page and question.

import { pageOfViews } from "../kit/views.js";
import { questionsView } from "./browser.js";
import { drop, NEW_RUN, newRunView, TASKS } from "./new-run.js";
import { runsView } from "./runs.js";

const VIEWS = {
  runs: { title: "Runs", draw: runsView },
  questions: { title: "Questions", draw: questionsView },
  new: { title: "Add runs", draw: newRunView, drop, tasks: TASKS },
};
const KINDS = ["fixed", "broken", "unparsed", "failed", "right", "wrong"];

export default function qa(app) {
  const load = ({ view = "", run = "", set = "", kind, page, question = "" }) =>
    app.call("qa", {
      view,
      run,
      set,
      kind: KINDS.includes(kind) ? kind : null,
      page: Number.parseInt(page, 10) || 1,
      question,
    });
  return pageOfViews(app, VIEWS, { new: NEW_RUN }, load);
}
