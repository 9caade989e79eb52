// Data. What the user has typed lives in `form`; everything else comes from the server.

import { h, render } from "/widget/dom.js";
import { loader, Unreachable } from "../kit/calls.js";
import { count, percent } from "../kit/format.js";
import { notice } from "../kit/parts.js";
import { isActive } from "../kit/progress.js";
import { acceptDrops, send } from "../kit/upload.js";
import { addCard } from "./adding.js";
import { projectsCard } from "./projects.js";
import { scoringCard, systemsCard } from "./scoring.js";
import { sourcesCard } from "./sources.js";

const TYPING_PAUSE_MS = 300;

export default function data(app) {
  const form = {
    system: "",
    replace: false,
    base: "",
    references: "",
    random: false,
    destination: "my-answers",
    transcribe: null,
    project: "",
    columnsOf: null,
  };
  // `busy` says what is under way, and `errors` holds the last failure of each card.
  const view = {
    app,
    form,
    contents: null,
    busy: "",
    errors: {},
    imported: null,
    edit,
    act,
    addFiles,
    request,
  };
  let typing = null;

  const loadContents = loader(() => app.call("contents"), keep("contents"));
  const loadPreview = loader(
    () => app.call("preview_import", request()),
    keep("preview"),
    () => JSON.stringify(request()),
  );
  const refresh = () => Promise.all([loadContents(), loadPreview()]);

  function request() {
    const options = {
      system: form.system.trim(),
      replace: form.replace,
      citation_base: form.base || null,
      reference_system: form.references,
      random_sample: form.random,
    };
    return { options, destination: form.destination };
  }

  function keep(name) {
    return ({ value, error }) => {
      view[name] = value ?? view[name];
      view.errors[name] = error instanceof Unreachable ? "" : error?.message;
      draw();
    };
  }

  function edit(changes) {
    const before = JSON.stringify(request());
    Object.assign(form, changes);
    if (JSON.stringify(request()) !== before) {
      clearTimeout(typing);
      typing = setTimeout(loadPreview, TYPING_PAUSE_MS);
    }
    draw();
  }

  /** Do something on the server, and show in the card `where` why it failed. Return whether it worked. */
  async function act(where, work) {
    view.errors = {};
    const error = await work().then(
      () => null,
      (error) => error,
    );
    await app.poll();
    await refresh();
    view.errors[where] = error?.message;
    view.busy = "";
    draw();
    return !error;
  }

  function say(busy) {
    view.busy = busy;
    draw();
  }

  async function addFiles(files) {
    view.imported = null;
    form.columnsOf = null;
    await act("add", async () => {
      for (const [index, { name, file }] of files.entries()) {
        const tell = (share) =>
          say(`Reading file ${index + 1} of ${files.length}${share ? `: ${percent(share)}` : " …"}`);
        tell(0);
        await send(app.call, name, file, tell);
      }
      say("Checking the files. An answer that is a recording is transcribed now …");
    });
  }

  function draw() {
    const problem = view.errors.contents && notice("error", view.errors.contents);
    if (!view.contents || !view.preview) return render(app.main, problem);
    const filled = view.contents.systems.length > 0;
    render(
      app.main,
      h("div", h("h1", title(view.contents)), h("p.muted", nextStep(view.contents, app.status))),
      problem,
      h(
        ".layout",
        h(".stack", addCard(view)),
        h(
          ".stack",
          filled && scoringCard(view),
          filled && sourcesCard(view),
          filled && systemsCard(view),
          projectsCard(view),
        ),
      ),
    );
  }

  view.draw = draw;
  acceptDrops(app.main, addFiles);
  return refresh;
}

function nextStep({ systems, coverage, scored }, { demo, job }) {
  if (demo) return "This is the demo. Drop in your own answers, and they go to a project of their own.";
  if (!systems.length)
    return "Add your systems' answers, with references or sources to check them against. They stay on this machine.";
  if (!coverage.possible.length) return "Next, add references or sources to check these answers against.";
  if (isActive(job) && job.title) return `${job.title} carries on if you leave this page.`;
  if (isActive(job) && job.indexing)
    return "Your media are being read, once for each file. That carries on if you leave this page.";
  if (isActive(job)) return "The judge is at work. It carries on if you leave this page.";
  return scored
    ? "Everything here has been through the judge. Add another system to compare it."
    : "Next, let the judge check their claims.";
}

function title({ systems, queries }) {
  if (!systems.length) return "This project has no answers yet";
  return `${count(systems.length, "system")} answering ${count(queries, "query", "queries")}`;
}
