// The dialogs that run a judge. Each says where the text goes before anything is sent.

import { h, render } from "/widget/dom.js";
import { count, decimal, tokens } from "../kit/format.js";
import { button, MARKS, menu, notice, openDialog } from "../kit/parts.js";
import { seconds, whereTo, within } from "./words.js";

const RULES = "rules";
const FAITHFULNESS = [
  ["any", "Each source alone, as before"],
  ["together", "All sources together"],
];

// Other pages open these dialogs too, so their style comes with them.
document.head.append(h("link", { rel: "stylesheet", href: "/ui/judges/dialogs.css" }));

/** Score with the judge in use. An LLM costs tokens and an upgrade changes scores, so either is told of first. */
export async function score(app) {
  const using = await app.call("judge_in_use");
  if (asksFirst(using)) useDialog({ app, ...using }, using.judges[0].spec);
  else await app.startScoring();
}

export function tryDialog(view, spec) {
  const judge = view.judges.find((each) => each.spec === spec);
  const check = { ...view.example };
  const state = { busy: false, result: null, error: "" };
  const body = h("div");
  const { dialog } = openDialog(["Try ", within(view, spec)], body);
  dialog.classList.add("judges-dialog");
  const area = (label, name, rows) =>
    h(
      "label.above",
      h("span.muted", label),
      h("textarea", {
        rows,
        dir: "auto",
        value: check[name],
        oninput: (event) => (check[name] = event.target.value),
      }),
    );

  async function ask() {
    draw({ busy: true, result: null, error: "" });
    const asked = view.app.call("try_judge", { spec, ...check, shown: addresses([judge.endpoint]) });
    draw({
      busy: false,
      ...(await asked.then(
        (result) => ({ result }),
        (error) => ({ error: error.message }),
      )),
    });
  }

  function draw(changes = {}) {
    const { busy, result, error } = Object.assign(state, changes);
    const waiting = judge.endpoint
      ? "Waiting for the verdict …"
      : "Waiting for the verdict. A model is downloaded once, which can take minutes …";
    render(
      body,
      h(
        ".stack",
        destinations([judge.endpoint]),
        area("Claim", "claim", 2),
        area("Evidence", "evidence", 4),
        area("Query (optional)", "query", 1),
        h("div", { role: "status" }, busy && h("p.muted", waiting), result && outcome(result)),
        error && notice("error", error),
        h(
          ".row.end",
          button("Close", () => dialog.close()),
          button("Ask the judge", ask, { class: "primary", off: busy }),
        ),
      ),
    );
  }

  draw();
  // A stray Enter must not send text to an address that the user has never named.
  focusOn(dialog, judge.endpoint?.named === false ? "textarea" : ".primary");
}

function outcome({ verdict, usage, seconds: time }) {
  const [tone, text] =
    verdict.status !== "ok"
      ? ["unknown", "No verdict"]
      : verdict.supported
        ? ["good", "Supported"]
        : ["bad", "Unsupported"];
  const facts = [
    verdict.probability != null && `probability ${decimal(verdict.probability)}`,
    seconds(time),
    usage && tokens(usage),
  ];
  return h(
    ".outcome",
    h(
      "p",
      h("span.tag", { class: tone }, `${MARKS[tone]} ${text}`),
      h("span.muted.small", " ", facts.filter(Boolean).join(" · ")),
    ),
    h("p", { dir: "auto", class: !verdict.detail && "muted" }, verdict.detail || "It gave no reason."),
  );
}

export function compareDialog(view, specs) {
  runDialog(view, {
    title: specs.length === 1 ? ["Compare ", within(view, specs[0])] : `Compare ${specs.length} judges`,
    text: "Only the checks that people have labelled are judged. The project keeps its judge, and these verdicts are reused if you switch.",
    action: "Start comparing",
    call: "compare_judges",
    request: { specs },
  });
}

export const asksFirst = ({ judges, decomposer, upgrade }) =>
  Boolean(judges[0].chat || upgrade) || decomposer.spec !== RULES;

/** `extras` go to the server only when scoring starts. */
export function useDialog(view, spec, extras = {}) {
  const judge = view.judges.find((each) => each.spec === spec);
  const current = view.decomposer;
  const request = { spec, decomposer: current.spec, rederive: false, faithfulness: null };
  // The earlier rule stays until the user leaves it, unless no label depends on it.
  if (view.faithfulness === "any")
    request.faithfulness = view.upgrade?.new_rule && !view.upgrade.labels ? "together" : "any";
  const splitters = new Map([
    [RULES, "The built-in rules"],
    [current.spec, current.title],
  ]);
  if (judge.chat) splitters.set(judge.chat.spec, judge.chat.title);
  const fields = (edit, forecast) => {
    const again = h("input", {
      type: "checkbox",
      checked: request.rederive,
      onchange: (event) => edit({ rederive: event.target.checked }),
    });
    return [
      splitters.size > 1 &&
        menu("Split claims with", [...splitters], request.decomposer, (decomposer) =>
          edit({ decomposer, rederive: false }),
        ),
      request.faithfulness &&
        menu("Faithfulness reads", FAITHFULNESS, request.faithfulness, (faithfulness) =>
          edit({ faithfulness }),
        ),
      (request.rederive || forecast?.frozen > 0) &&
        h(
          "label.tick",
          again,
          h(
            "span",
            "Split the answers again. Otherwise their claims stay as they are. Labels on claims that change stop counting, but are kept.",
          ),
        ),
    ];
  };
  runDialog(view, {
    title: [judge.in_use ? "Score with " : "Use ", within(view, spec)],
    text:
      view.upgrade?.new_judge && judge.in_use
        ? "It judges every check again."
        : judge.in_use
          ? "It judges the checks that it has not answered yet."
          : "It judges every check, and the results move to it. The other judge's verdicts are kept, in case you go back.",
    action: "Start scoring",
    call: "use_judge",
    request,
    extras,
    fields,
  });
}

/** Show the estimate for `request`, again whenever `fields` edit it, and start the job on a yes. An address may have just been `typed`,
 * and the estimate's notes may be `warnings`. */
export function runDialog(
  view,
  {
    title,
    text,
    action,
    call,
    request,
    extras = {},
    fields = null,
    work = checksAndTexts,
    typed = false,
    warnings = false,
  },
) {
  const state = { forecast: null, error: "", starting: false };
  const body = h("div");
  const { dialog } = openDialog(title, body);
  dialog.classList.add("judges-dialog");
  let latest = 0;

  async function edit(changes) {
    Object.assign(request, changes);
    const own = ++latest;
    draw({ forecast: null, error: "" });
    const found = await view.app.call(call, { ...request, estimate: true }).then(
      (forecast) => ({ forecast }),
      (error) => ({ error: error.message }),
    );
    if (own === latest) draw(found);
  }

  async function start() {
    draw({ starting: true });
    try {
      await view.app.call(call, { ...request, ...extras, shown: addresses(state.forecast.endpoints) });
      dialog.close();
      await view.app.poll();
    } catch (error) {
      draw({ starting: false, error: error.message });
    }
  }

  function draw(changes = {}) {
    const { forecast, error, starting } = Object.assign(state, changes);
    render(
      body,
      h(
        ".stack",
        h("p", text),
        h(".stack.choices", fields?.(edit, forecast)),
        h(
          ".stack",
          { role: "status" },
          forecast
            ? expected(forecast, work(forecast), typed, warnings)
            : !error && h("p.muted", "Counting the checks. Nothing is sent yet …"),
        ),
        error && notice("error", error),
        h(
          ".row.end",
          button("Cancel", () => dialog.close()),
          button(action, start, { class: "primary", off: !forecast || starting }),
        ),
      ),
    );
  }

  edit({});
  focusOn(dialog, "select, .button");
}

const focusOn = (dialog, selector) => dialog.querySelector(selector).focus();

const checksAndTexts = ({ checks, texts }) =>
  `${count(checks, "check")} to judge${texts ? `, and ${count(texts, "text")} to split` : ""}`;

function expected({ usage, endpoints, notes }, work, typed, warnings) {
  return [
    h(
      ".outcome",
      h("p", h("strong", work)),
      h("p", usage.requests ? `About ${tokens(usage)}.` : "No tokens."),
      !warnings && notes.map((note) => h("p.muted.small", note)),
    ),
    warnings && notes.map((note) => notice("warning", note)),
    destinations(endpoints, typed),
  ];
}

const addresses = (endpoints) => endpoints.filter(Boolean).map((endpoint) => endpoint.address);

function destinations(endpoints, typed = false) {
  const strange =
    "This address came with the project, and you have not named it on this machine. Go on only if you trust it.";
  const one = (endpoint) =>
    endpoint.named || typed
      ? h("p.small", whereTo(endpoint))
      : notice("warning", h("p", whereTo(endpoint)), h("p", strange));
  const remote = endpoints.filter(Boolean);
  return h(".stack", remote.length ? remote.map(one) : h("p.small", whereTo(null)));
}
