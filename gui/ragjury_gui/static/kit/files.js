// Files travel to and from the server in base 64.

import { download } from "/widget/dom.js";

export function base64(blob, name) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${name} could not be read from the disk.`));
    reader.readAsDataURL(blob);
  });
}

export const downloadBase64 = (name, data) =>
  download(
    name,
    Uint8Array.from(atob(data), (character) => character.charCodeAt(0)),
  );
