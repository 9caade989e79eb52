// Records a spoken question. Browsers record in formats of their own, so it is sent as plain WAV.

import { base64 } from "../kit/files.js";

const RATE = 16000;
const LONGEST_MS = 60000;

/** A browser offers the microphone only on localhost, or over HTTPS. */
export const canRecord = Boolean(navigator.mediaDevices?.getUserMedia && window.MediaRecorder);

/** `begun` gets the function that ends the recording. Resolves to the WAV file in base 64. */
export async function record(begun) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch(() => {
    throw new Error(
      "The microphone cannot be used. Check that there is one, and that this page is allowed to use it.",
    );
  });
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
  const timer = setTimeout(() => recorder.stop(), LONGEST_MS);
  recorder.start();
  begun(() => recorder.stop());
  const blob = await recorded;
  clearTimeout(timer);
  for (const track of stream.getTracks()) track.stop();
  const sound = await new OfflineAudioContext(1, 1, RATE)
    .decodeAudioData(await blob.arrayBuffer())
    .catch(() => {
      throw new Error("The recording is too short. Speak, and then press Stop.");
    });
  return base64(wav(sound.getChannelData(0)), "The recording");
}

function wav(samples) {
  const size = 2 * samples.length;
  // Mono PCM of 16 bits: two 16-bit fields share each of the two packed numbers.
  const format = new Uint32Array([16, 0x00010001, RATE, 2 * RATE, 0x00100002]);
  const sound = Int16Array.from(samples, (sample) => 32767 * Math.max(-1, Math.min(1, sample)));
  return new Blob([
    "RIFF",
    new Uint32Array([36 + size]),
    "WAVEfmt ",
    format,
    "data",
    new Uint32Array([size]),
    sound,
  ]);
}
