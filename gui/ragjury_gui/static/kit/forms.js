// The fields of a view's form, and the files that go with them. `view.forms` holds the text as it was typed.

import { h } from "/widget/dom.js";
import { startButton } from "./blocks.js";
import { encodingStep } from "./encodings.js";
import { count, percent } from "./format.js";
import { button, confirm, menu, named } from "./parts.js";
import { send } from "./upload.js";

const MOST_NAMED = 2;
const MANY = ["passages", "corpus", "documents"];

/** The numbers that were typed in these fields. An empty one is left to the server. */
export const numbers = (form, ...names) =>
  Object.fromEntries(names.filter((name) => form[name] !== "").map((name) => [name, Number(form[name])]));

export function edit(view, changes) {
  Object.assign(view.forms[view.name], changes);
  view.outcomes = {};
  view.draw();
}

export function field(view, label, name, options) {
  const oninput = ({ target }) => (view.forms[view.name][name] = target.value);
  return h(
    "label.field",
    h("span", label),
    h("input", {
      type: "text",
      value: view.forms[view.name][name],
      spellcheck: "false",
      autocomplete: "off",
      oninput,
      ...options,
    }),
  );
}

export function area(view, label, name, options) {
  const oninput = ({ target }) => (view.forms[view.name][name] = target.value);
  return h(
    "label.field",
    h("span", label),
    h("textarea", { value: view.forms[view.name][name], spellcheck: "false", oninput, ...options }),
  );
}

export const numberField = (view, label, name, min, placeholder, options = {}) =>
  field(view, label, name, { type: "number", min, placeholder, ...options });

export const choice = (view, label, name, pairs, value = view.forms[view.name][name]) =>
  menu(label, pairs, value, (chosen) => edit(view, { [name]: chosen }));

export function tick(view, text, name) {
  const box = h("input", {
    type: "checkbox",
    checked: view.forms[view.name][name],
    onchange: ({ target }) => edit(view, { [name]: target.checked }),
  });
  return h("label", box, text);
}

export const ticks = (label, ...boxes) =>
  h(".field", { role: "group", "aria-label": label }, h("span", label), h(".ticks", boxes));

export const hint = (...text) => h("p.muted.small.hint", text);

export const folded = (title, ...fields) => h("details", h("summary", title), h(".stack", fields));

export function form(
  view,
  fields,
  action,
  submit,
  { off = false, primary = true, where = "form", others = null } = {},
) {
  const onsubmit = (event) => {
    event.preventDefault();
    if (off || view.running || view.sending || view.submitting) return;
    view.submitting = true;
    view.act(where, () => submit().finally(() => (view.submitting = false)));
  };
  // The browser cannot point at a wrong value that is folded away.
  const unfold = ({ target }) => target.form.querySelector("details:has(:invalid)")?.setAttribute("open", "");
  const start = startButton(view, action, unfold, { type: "submit", class: primary && "primary", off });
  return h("form.stack.form", { onsubmit }, fields, view.said(where), h(".row", start, others));
}

/** `otherwise` says what is used while there is no file. */
export function fileField(view, label, purpose, otherwise) {
  const { names, total, recoded } = view.files[purpose];
  const multiple = MANY.includes(purpose);
  const onchange = ({ target }) => {
    const files = [...target.files].map((file) => ({ name: file.name, file }));
    target.value = "";
    addFiles(view, purpose, files);
  };
  const listed = [
    names.slice(0, MOST_NAMED).map((name, index) => [index > 0 && ", ", named(name)]),
    total > MOST_NAMED && ` and ${count(total - MOST_NAMED, "more file")}`,
  ];
  const remove = () => view.act("form", () => view.app.call("remove_page_files", { purpose }));
  const verb = multiple ? (total ? "Add" : "Add files") : total ? "Change" : "Choose a file";
  const held = view.sending?.purpose === purpose ? view.sending.text : total ? listed : otherwise;
  return h(
    ".field",
    h("span", label),
    h(
      ".file",
      h("span.grow", { role: "status" }, held),
      total > 0 &&
        button("Remove", remove, { class: "quiet", off: view.running, "aria-label": `Remove: ${label}` }),
      h(
        "label.button.quiet",
        h("input.spoken", { type: "file", multiple, onchange, "aria-label": `Choose: ${label}` }),
        verb,
      ),
    ),
    encodingStep(recoded, (name, encoding) =>
      view.act("form", () => view.app.call("choose_page_encoding", { purpose, name, encoding })),
    ),
  );
}

export function addFiles(view, purpose, files) {
  const call = (_, piece) => view.app.call("receive_page_file", { purpose, ...piece });
  const tell = (text) => Object.assign(view, { sending: text && { purpose, text } }).draw();
  return view.act("form", async () => {
    if (files.length > 1 && !MANY.includes(purpose)) throw new Error("This takes one file at a time.");
    const taken = MANY.includes(purpose)
      ? await view.app.call("taken_names", { purpose, names: files.map(({ name }) => name) })
      : [];
    const which = taken.length > 1 ? `${taken.length} files` : named(taken[0]);
    if (
      taken.length &&
      !(await confirm(
        ["Replace ", which, "?"],
        "A file of the same name was added before. To keep both, rename the new one.",
        "Replace",
      ))
    )
      files = files.filter(({ name }) => !taken.includes(name));
    try {
      for (const { name, file } of files) {
        tell(["Adding ", named(name), " …"]);
        await send(call, name, file, (share) => tell(["Adding ", named(name), `: ${percent(share)}`]));
      }
    } finally {
      view.sending = null;
    }
  });
}
