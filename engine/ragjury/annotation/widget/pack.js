// A pack: the widget on checks that are in the file, with labels kept in the browser until downloaded.

import { download, fill, h } from "./dom.js";
import { Hand, withSources } from "./hand.js";
import { Journal, recall, remember } from "./journal.js";
import { plural } from "./lines.js";
import { Widget } from "./widget.js";

const unpacked = new Map();

/** The address of a file that the pack carries, decoded when it is first wanted; null if it has none. */
function carried(name) {
  if (!unpacked.has(name)) {
    const parts = [...document.querySelectorAll(`script[data-file="${name}"]`)];
    const blob =
      parts.length > 0 &&
      new Blob(
        parts.map((part) => bytesOf(part.textContent)),
        { type: parts[0].getAttribute("data-mime") },
      );
    unpacked.set(name, blob ? URL.createObjectURL(blob) : null);
    for (const part of parts) part.remove();
  }
  return unpacked.get(name);
}

function bytesOf(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

const addressesOf = ({ media }) => ({
  url: () => carried(media.content),
  frameUrl: ({ page }) => page && carried(`${media.content}/${page}`),
});

function openPack({ id, session, annotator, kinds, guidelines, tasks, passages }) {
  const checks = new Map(tasks.map((task) => [task.check_id, withSources(task, passages)]));
  const journal = new Journal(`ragjury/pack/${id}/`, restore);
  const hand = Object.assign(new Hand(record), { kinds, guidelines });
  const downloadedKey = `ragjury/downloaded/${id}`;
  let downloaded = recall(downloadedKey);
  // A count alone would not do: labels that the browser failed to keep can be followed by as many others.
  const newest = () => journal.events.map((event) => event.event_id.slice(0, 8)).join("");

  const state = h("span", { role: "status" });
  const notices = h(".notices");
  const saveButton = (look) =>
    h(`button.button${look}`, { type: "button", onclick: save }, "Download labels");
  const tools = h(".row", state, saveButton(""));
  const widget = new Widget(hand, { tools, notices, ending, addressesOf });
  const isDownloaded = () => downloaded === newest();

  function record({ check_id }, answer) {
    journal.add({
      session,
      annotator,
      check_id,
      ...answer,
      created: new Date().toISOString().replace(/\.\d+Z/, "+00:00"),
    });
    drawState();
  }

  function restore() {
    const answers = new Map();
    for (const event of journal.events) {
      answers.delete(event.check_id);
      if (event.choice !== null) answers.set(event.check_id, event);
    }
    hand.history = Array.from(answers, ([check, answer]) => ({ task: checks.get(check), answer }));
    hand.tasks = [...checks.values()].filter((task) => !answers.has(task.check_id));
    hand.done = answers.size;
    widget.update();
    drawState();
  }

  function drawState() {
    const tag = isDownloaded() ? h("span.tag.good", "✓ Downloaded") : h("span.tag", "Not downloaded yet");
    fill(state, journal.events.length > 0 ? tag : null);
    const warning =
      "This browser's storage is full or blocked. Download your labels before you close or reload this tab.";
    if (journal.fragile !== notices.hasChildNodes())
      fill(notices, journal.fragile && h(".notice.warning", { role: "alert" }, warning));
  }

  function ending() {
    const text = isDownloaded()
      ? "Send the downloaded file to the person who gave you this pack. Thank you."
      : "Download your labels, and send that file to the person who gave you this pack.";
    return {
      title: `You have labelled all ${plural(checks.size, "check")}`,
      text,
      actions: saveButton(".primary"),
    };
  }

  // Undone labels go along, so that a later file corrects an earlier one in whichever order they are read.
  function save() {
    const rows = journal.events.map(
      ({ check_id, event_id, choice, note, tags, moment, shown_left, seconds, created }) => {
        const marked = moment && { moment: moment.seconds, moment_source: moment.source };
        return {
          check_id,
          event_id,
          annotator,
          label: choice ?? "undo",
          origin: "pack",
          note,
          tags,
          ...marked,
          shown_left,
          seconds,
          created,
        };
      },
    );
    if (!rows.length) return fill(state, h("span.tag.warning", "Label a check first"));
    download(
      `labels-${annotator}-session-${session}.jsonl`,
      rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
    );
    downloaded = newest();
    remember(downloadedKey, downloaded);
    widget.update();
    drawState();
  }

  const instructions = /** @type {HTMLDialogElement} */ (document.getElementById("instructions"));
  document.getElementById("how").onclick = () => instructions.showModal();
  fill(document.getElementById("whose"), `${plural(checks.size, "check")} for `, h("bdi", annotator));
  fill(document.getElementById("main"), widget.element);
  addEventListener("beforeunload", (event) => journal.fragile && !isDownloaded() && event.preventDefault());
  restore();
  if (!journal.events.length) instructions.showModal();
}

openPack(JSON.parse(document.getElementById("pack").textContent));
