// Fine-tuning: each criterion's losses as they come, the trained judges, and the form that trains them.

import { download, h, render } from "/widget/dom.js";
import { runDialog } from "../judges/dialogs.js";
import { headline, startButton, steps, table } from "../kit/blocks.js";
import { count, whole } from "../kit/format.js";
import { edit, field, fileField, folded, form, hint, numberField, numbers } from "../kit/forms.js";
import { button, card, confirm, MARKS, named, notice, openDialog } from "../kit/parts.js";
import { lossChart } from "./chart.js";
import { CRITERIA, fine } from "./words.js";

export function judgesView(view) {
  const { judges, unfinished, faults } = view.shown;
  const earlier =
    judges.length > 0 &&
    h(
      ".criteria",
      judges.map((judge) => judgeCard(view, judge)),
    );
  return [
    headline(...answer(view)),
    view.said("judges"),
    [...new Set([...faults, ...view.notes])].map((note) => notice("warning", note)),
    unfinished &&
      h(
        ".criteria",
        unfinished.criteria.map((own) => runCard(own, unfinished.running)),
      ),
    unfinished && earlier && h("h2", "In place until this run ends"),
    earlier,
    !(view.working || unfinished?.running) && h(".layout", wishesCard(view), howCard()),
  ];
}

function answer(view) {
  const { judges, unfinished, examples, folder, in_use: using } = view.shown;
  const current = unfinished?.criteria.find((own) => !own.done);
  const place =
    current &&
    `${CRITERIA[current.criterion].toLowerCase()}${current.curve ? `, step ${whole(current.curve.step)} of ${whole(current.curve.steps)}` : ""}`;
  if (view.working || unfinished?.running) {
    const text = view.working
      ? "You can leave this page meanwhile, or cancel and resume later."
      : "This run was started elsewhere, and is stopped there.";
    return [place ? `Training ${place}` : "Training", text];
  }
  if (unfinished) {
    const resume = startButton(
      view,
      "Resume training",
      () => view.act("judges", () => view.app.call("resume_training")),
      { class: "primary" },
    );
    return [
      place ? `Training stopped at ${place}` : "Training stopped just before its end",
      "It goes on from its last save, with the examples and settings that it began with.",
      resume,
    ];
  }
  if (judges.length) {
    const { title, detail } = view.shown.headline;
    const score = startButton(
      view,
      using ? "Score again" : "Score the project",
      () => scoreDialog(view, folder),
      { class: !using && "primary" },
    );
    return [
      `${title}${using ? " and in use" : ""}`,
      detail,
      view.has_answers
        ? [
            h("a.button", { href: "/judges" }, "Compare on labels"),
            score,
            using && h("a.button.primary", { href: "/results" }, "See the results"),
          ]
        : h("a.button.primary", { href: "/data" }, "Add answers to score"),
    ];
  }
  if (examples || view.files.triples.total)
    return [
      "Ready to train a judge for each criterion",
      "Each is a small classifier that runs on this machine. With a few hundred passages, a CPU takes minutes for each.",
    ];
  return [
    "There is nothing to train on yet",
    "Make examples from your documents, or choose a table of labelled ones below.",
    view.link("examples", "Make examples", { class: "button primary" }),
  ];
}

function runCard({ criterion, settings, done, curve }, running) {
  const title = CRITERIA[criterion];
  const state = done
    ? h("span.tag.good", `${MARKS.good} Done`)
    : h("span.tag", curve ? (running ? "Training" : "Stopped") : "Waiting");
  return card(
    title,
    state,
    curve ? lossChart(title, curve) : h("p.muted.waiting", "No step yet"),
    h("p.footnote", "From ", named(settings.base)),
  );
}

function judgeCard(view, judge) {
  const { criterion, before, after, curve, best_step } = judge;
  const title = CRITERIA[criterion];
  const row = (name, key) => [name, fine(before[key]), fine(after[key])];
  return card(
    title,
    button("Model card", () => cardDialog(view, judge), {
      class: "quiet",
      "aria-label": `Model card: ${title}`,
    }),
    lossChart(title, curve),
    table(
      [
        `On ${count(judge.sizes.held_out[0] + judge.sizes.held_out[1], "held-out example")}`,
        "Before",
        "After",
      ],
      [row("Balanced accuracy", "balanced_accuracy"), row("AUC", "auc"), row("Loss", "loss")],
    ),
    best_step === 0 && h("p.footnote", "No step lowered the held-out loss, so it has its starting weights."),
  );
}

function cardDialog(view, { criterion, facts, sizes, settings, held_out_by, folder, best_step, curve }) {
  const sides = ([yes, no]) => `${whole(yes)} labelled yes, ${whole(no)} labelled no`;
  const told = {
    ...facts,
    "Trained on": sides(sizes.training),
    "Held out": [sides(sizes.held_out), ", from ", held_out_by ? named(held_out_by) : "whole documents"],
    "Base model": settings.base,
    Settings: `At most ${count(settings.epochs, "epoch")}, learning rate ${settings.learning_rate}, batch ${settings.batch}, seed ${settings.seed}`,
    "Weights kept": best_step
      ? `After step ${whole(best_step)} of ${whole(curve.step)}`
      : "The starting weights",
    Folder: h("code", folder),
  };
  const fault = h("div");
  const save = () =>
    view.app.call("model_card", { criterion }).then(
      (text) => download(`${criterion}-README.md`, text),
      (error) => render(fault, notice("error", error.message)),
    );
  const alone = () => {
    dialog.close();
    scoreDialog(view, folder);
  };
  const actions = [
    button("Close", () => dialog.close()),
    button("Download the card", save),
    view.has_answers && startButton(view, "Score with this one alone", alone),
  ];
  const list = h(
    "dl",
    Object.entries(told).map(([title, value]) => [h("dt", title), h("dd", { dir: "auto" }, value)]),
  );
  const { dialog } = openDialog(
    `A judge of ${CRITERIA[criterion].toLowerCase()}`,
    h(
      ".stack",
      list,
      h("p.muted.small", "The folder is an ordinary Hugging Face model, and can be copied anywhere."),
      fault,
      h(".row.end", actions),
    ),
  );
  dialog.classList.add("model-card");
}

function scoreDialog(view, spec) {
  runDialog(view, {
    title: "Score with what was trained",
    text: "A trained judge answers its own criterion, and the built-in judge every other check. The results move to them. The last judge's verdicts are kept, in case you go back.",
    action: "Start scoring",
    call: "use_judge",
    request: { spec, decomposer: view.shown.decomposer, rederive: false },
  });
}

function howCard() {
  return card(
    "How it works",
    null,
    steps(
      [
        "Whole documents are held out.",
        "Training stops when the loss on them no longer falls, and keeps the best point.",
      ],
      ["Cancel at any time.", "The run is saved, and can be resumed after a restart too."],
      ["Earlier judges stay", "until all the new ones are done."],
      [
        "A trained judge is not always better.",
        "About 100 labels tell, on ",
        h("a", { href: "/judges" }, "Judges"),
        ".",
      ],
    ),
  );
}

function wishesCard(view) {
  const { examples, judges, unfinished } = view.shown;
  const typed = view.forms.judges;
  const all = Object.keys(CRITERIA);
  async function submit() {
    const criteria = typed.criteria.length < all.length ? typed.criteria : [];
    const losses = [
      unfinished && "The stopped run is dropped, unless these are its examples and settings.",
      await view.app.call("displaced_judges", { criteria }),
    ].filter(Boolean);
    if (losses.length && !(await confirm("Train again?", losses.join(" "), "Train again", "Cancel"))) return;
    return view.app.call("train_judges", {
      wishes: {
        criteria,
        overwrite: Boolean(unfinished),
        base: typed.base,
        ...numbers(typed, "epochs", "learning_rate", "batch", "seed"),
      },
    });
  }
  const tick = (name) => {
    const onchange = ({ target }) =>
      edit(view, {
        criteria: all.filter((each) => (each === name ? target.checked : typed.criteria.includes(each))),
      });
    return h(
      "label",
      h("input", { type: "checkbox", checked: typed.criteria.includes(name), onchange }),
      CRITERIA[name],
    );
  };
  const fields = [
    fileField(view, "Examples", "triples", examples ? `The ${count(examples, "synthetic one")}` : "None yet"),
    hint("A file is a table with Query, Document, Answer and ARES's label columns."),
    h(
      ".field",
      h("span", "Criteria"),
      h(".ticks", { role: "group", "aria-label": "Criteria" }, all.map(tick)),
    ),
    folded(
      "More settings",
      field(view, "Base model", "base", { placeholder: "Small ones, or DeBERTa-v3-large on a GPU" }),
      numberField(view, "Epochs at most", "epochs", 1, "2, or 10 on a GPU"),
      field(view, "Learning rate", "learning_rate", {
        placeholder: "2e-5, or 5e-6 on a GPU",
        pattern: "\\d*\\.?\\d+([eE]-?\\d+)?",
        title: "A number, such as 2e-5",
      }),
      numberField(view, "Batch size", "batch", 1, "16, or 32 on a GPU"),
      numberField(view, "Seed", "seed", 0, "0"),
      fileField(view, "Stop by these labels", "held_out", "Held-out documents"),
      hint("People's labels that stop training must not also calibrate the judge."),
    ),
  ];
  const fresh = !judges.length && !unfinished;
  const off = !typed.criteria.length || !(examples || view.files.triples.total);
  return card(
    fresh ? "Train" : "Train again",
    null,
    form(view, fields, "Start training", submit, { off, primary: fresh }),
  );
}
