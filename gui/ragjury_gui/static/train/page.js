// Train. Its address holds: view, which is labels, examples, judges or test.

import { pageOfViews } from "../kit/views.js";
import { examplesView } from "./examples.js";
import { judgesView } from "./judges.js";
import { labelsView } from "./labels.js";
import { testView } from "./mocks.js";
import { CRITERIA } from "./words.js";

const VIEWS = {
  labels: { title: "Learn from labels", draw: labelsView },
  examples: { title: "Make examples", draw: examplesView, drop: "passages" },
  // Losses are files, so the frame does not see them change. The run may be the command line's.
  judges: {
    title: "Train judges",
    draw: judgesView,
    drop: "triples",
    changing: (view) => view.working || view.shown.unfinished?.running,
  },
  test: { title: "Test on mock systems", draw: testView, drop: "labelled" },
};

const FORMS = {
  examples: { writer: "", other: "", passages: "", column: "", seed: "" },
  judges: { criteria: Object.keys(CRITERIA), base: "", epochs: "", learning_rate: "", batch: "", seed: "" },
  test: { judge: "", criterion: "", labels: "", seeds: "", positives: "", size: "" },
};

export default (app) => pageOfViews(app, VIEWS, FORMS, ({ view = "" }) => app.call("training", { view }));
