// The form that adds a judge. It builds the same spec that `--judge` takes.

import { h } from "/widget/dom.js";
import { Unreachable } from "../kit/calls.js";
import { button, card, menu } from "../kit/parts.js";
import { keyState } from "./words.js";

const TYPING_PAUSE_MS = 250;
const KINDS = {
  endpoint: {
    title: "An LLM at an endpoint",
    about: "Any server with OpenAI's chat API. Claims and their evidence are sent to it.",
  },
  chat: {
    title: "A local chat model",
    about: "A chat model that transformers runs on this machine. It is slow without a GPU.",
    example: "owner/name on Hugging Face, or a folder",
  },
  classifier: {
    title: "A Hugging Face classifier",
    about: "An NLI or fact-checking model that runs on this machine.",
    example: "owner/name on Hugging Face, or a folder",
  },
  default: {
    title: "The built-in judge",
    about: "Small multilingual models that run on this machine. It is always in the list above.",
  },
};
const SERVERS = {
  openai: {
    title: "OpenAI",
    address: "https://api.openai.com/v1",
    example: "As the API names it, such as gpt-4o-mini",
  },
  azure: {
    title: "Azure OpenAI",
    service: "azure",
    address: "",
    hint: "https://NAME.openai.azure.com, or the deployment's address",
    example: "The name of the deployment",
  },
  anthropic: {
    title: "Anthropic",
    service: "anthropic",
    address: "https://api.anthropic.com/v1",
    example: "As the API names it, such as claude-haiku-4-5",
  },
  gemini: {
    title: "Google Gemini",
    service: "gemini",
    address: "https://generativelanguage.googleapis.com/v1beta/openai",
    example: "As the API names it, such as gemini-2.5-flash",
  },
  ollama: {
    title: "Ollama",
    service: "ollama",
    address: "http://localhost:11434/v1",
    example: "As ollama list names it",
  },
  vllm: { title: "vLLM", address: "http://localhost:8000/v1", example: "The name given to vllm serve" },
  llamacpp: {
    title: "llama.cpp",
    address: "http://localhost:8080/v1",
    example: "Any name, if it serves one model",
  },
  other: { title: "Another server", address: "", example: "As the server names it" },
};
const serviceOf = (server) => SERVERS[server].service ?? "openai";
const pairs = (table) => Object.entries(table).map(([name, { title }]) => [name, title]);

export const newForm = () => ({
  kind: "endpoint",
  server: "openai",
  address: SERVERS.openai.address,
  model: "",
  cascade: false,
  endpoint: null,
  asked: null,
  typing: null,
});

function specOf({ kind, server, address, model, cascade }) {
  const name = model.trim();
  if (kind === "default" || !name || (kind === "endpoint" && !address.trim())) return "";
  if (kind === "classifier") return name;
  return (
    (cascade ? "cascade:" : "") +
    (kind === "chat" ? `chat:${name}` : `${serviceOf(server)}:${name}@${address.trim()}`)
  );
}

export function addCard(view) {
  const { app, form } = view;
  const edit = (changes) => {
    Object.assign(form, changes);
    view.errors = {};
    view.draw();
  };
  const field = (label, name, placeholder) =>
    h(
      "label.field",
      h("span", label),
      h("input", {
        type: "text",
        value: form[name],
        placeholder,
        spellcheck: "false",
        autocomplete: "off",
        oninput: (event) => edit({ [name]: event.target.value }),
      }),
    );
  const remote = form.kind === "endpoint";
  const spec = specOf(form);
  const off = !spec || view.busy === "add";
  async function onsubmit(event) {
    event.preventDefault();
    if (!off && (await view.act("add", () => app.call("add_judge", { spec })))) edit({ model: "" });
  }
  if (remote) lookUpKey(view);
  const cascade = h("input", {
    type: "checkbox",
    checked: form.cascade,
    onchange: (event) => edit({ cascade: event.target.checked }),
  });
  return card(
    "Add a judge",
    null,
    h(
      "form.stack.adding",
      { onsubmit },
      menu("Kind", pairs(KINDS), form.kind, (kind) => edit({ kind })),
      h("p.muted.small", KINDS[form.kind].about),
      remote &&
        menu("Server", pairs(SERVERS), form.server, (server) =>
          edit({ server, address: SERVERS[server].address }),
        ),
      remote && field("Address", "address", SERVERS[form.server].hint ?? "https://host/v1"),
      form.kind !== "default" &&
        field("Model", "model", remote ? SERVERS[form.server].example : KINDS[form.kind].example),
      remote &&
        form.endpoint &&
        h("p.small.key", h("span.muted", "Key"), h("span", keyAdvice(form.endpoint, form.server))),
      (remote || form.kind === "chat") &&
        h(
          "label.tick",
          cascade,
          h(
            "span",
            "As a cascade: the built-in judge goes first, and passes on only the checks that it is unsure of",
          ),
        ),
      view.failure("add"),
      form.kind !== "default" &&
        h(
          ".row",
          button(view.busy === "add" ? "Adding …" : "Add", onsubmit, {
            type: "submit",
            class: "primary",
            off,
          }),
        ),
    ),
  );
}

/** Stands beside the form until there are differences to show. */
export function stepsCard() {
  const step = (title, text) => h("li", h("strong", title), ` ${text}`);
  return card(
    "How to choose",
    null,
    h(
      "ul.lines",
      step("Add", "a judge. Nothing is sent to it yet."),
      step("Try it", "on one claim, to see that it answers, why, and how fast."),
      step(
        "Compare",
        "it on the checks that people have labelled. That takes a fraction of a full run, and leaves the results with the judge in use.",
      ),
      step("Use", "it for every check. An LLM can then also split the answers into claims."),
    ),
    h(
      "p.footnote",
      "Before a run you see its tokens and where the text goes. Every verdict is kept, so none is paid for twice.",
    ),
  );
}

function keyAdvice(endpoint, server) {
  const [key, address] =
    server === "azure"
      ? ["AZURE_OPENAI_API_KEY", "AZURE_OPENAI_ENDPOINT"]
      : ["RAGJURY_API_KEY", "RAGJURY_BASE_URL"];
  const advice = endpoint.variable
    ? [keyState(endpoint), endpoint.has_key ? ". " : ". Set it, and start ragjury again. "]
    : [
        "None is sent. For a server that needs one, start ragjury with it in ",
        h("code", key),
        " and this address in ",
        h("code", address),
        ". ",
      ];
  return [advice, h("span.muted", "This page never takes or shows a key.")];
}

/** Which variable holds the key depends on the address. Finding out sends nothing to it. */
function lookUpKey(view) {
  const { form } = view;
  const address = form.address.trim();
  const service = serviceOf(form.server);
  const asked = `${service}:${address}`;
  if (form.asked === asked) return;
  form.asked = asked;
  clearTimeout(form.typing);
  form.typing = setTimeout(async () => {
    const found = await view.app.call("key_for", { address, service }).catch((error) => error);
    if (form.asked !== asked) return;
    if (found instanceof Unreachable) {
      form.asked = null;
      return;
    }
    form.endpoint = found instanceof Error ? null : found;
    view.draw();
  }, TYPING_PAUSE_MS);
}
