// Gets files from the user to the server's tray.

import { base64 } from "./files.js";

const PIECE_BYTES = 4 * 2 ** 20;

/** Send a file in pieces, so that one of any size fits in a call. `tell` gets the share that is sent. */
export async function send(call, name, file, tell) {
  let start = 0;
  do {
    const end = start + PIECE_BYTES;
    const data = await base64(file.slice(start, end), name);
    await call("receive_file", { name, data, first: start === 0, last: end >= file.size });
    start = end;
    if (start < file.size) tell(start / file.size);
  } while (start < file.size);
}

/** Take files and folders dropped anywhere on `area`, and hand `add` a list of `{ name, file }`. */
export function acceptDrops(area, add) {
  area.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    area.classList.add("dragging");
  };
  area.ondragleave = () => area.classList.remove("dragging");
  area.ondrop = async (event) => {
    area.classList.remove("dragging");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    if (!items.length) return;
    event.preventDefault();
    add((await Promise.all(items.map(filesOfItem))).flat());
  };
}

function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  const file = item.getAsFile();
  return entry?.isDirectory ? filesIn(entry) : [{ name: file.name, file }];
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile)
    return [
      { name: entry.fullPath.slice(1), file: await new Promise((got, failed) => entry.file(got, failed)) },
    ];
  const reader = entry.createReader();
  const found = [];
  for (;;) {
    const batch = await new Promise((got, failed) => reader.readEntries(got, failed));
    if (!batch.length) return found;
    for (const child of batch) found.push(...(await filesIn(child)));
  }
}
