// Shows one source that is a recording, an image or a PDF: on Inspect, on Annotate and in packs.
//
//     const view = mediaView(passage, servedAt(digest));
//
// `passage` comes from Python's `for_player(source)`. The page needs player.css, and should keep a
// view for as long as it shows its source: a new view loads the file again.
//
//   url                        the playable file. Status 202 or 503 means that a copy is being made, and
//                              is asked again. Any other failure is shown, with its plain text as the cause.
//   frameUrl(segment)          the picture of a `frame` segment: `start` in a video, `page` in a PDF
//
//   element                    nothing is fetched until it is in view, or asked to play
//   highlight(segments, style) in place of the earlier ones of that style: a key of HIGHLIGHTS
//   reveal(segment, { play })  go to a segment: its moment, or its place on a page
//   seek(seconds, { play })    also before the file has loaded. The transcript follows.
//   time                       the current second; null for an image or a PDF
//   playing                    whether it plays
//   handleKey(event)           whether it was one of PLAYER_KEYS, which it has then carried out
//   pause()
//   release()                  let go of the file, when the view is dropped
//   locate, find, mark         as in text.js. `reveal` takes their spans too.

import { imageView, pdfView } from "./pictures.js";
import { recordingView } from "./recording.js";

/** Rows of `[keys, what they do]`, for a page's help. */
export const PLAYER_KEYS = [
  [["space"], "Play or pause"],
  [["←", "→"], "Jump 5 seconds. With Shift, jump to the line or scene before or after."],
  [["-", "+"], "Play slower or faster"],
];

export function servedAt(digest) {
  const url = `/media/${digest}`;
  return { url, frameUrl: ({ start, page }) => `${url}/frame?${page ? `page=${page}` : `at=${start}`}` };
}

export function mediaView(passage, addresses) {
  const own = ({ image: imageView, pdf: pdfView }[passage.kind] ?? recordingView)(passage, addresses);
  const still = { time: null, playing: false, seek() {}, pause() {}, release() {}, handleKey: () => false };
  const view = Object.setPrototypeOf(own, still);
  // A button that took the focus from a click would take the next Space too.
  view.element.onmousedown = (event) =>
    void (event.target.closest("button, summary") && event.preventDefault());
  return Object.assign(view, {
    locate: (segment) => ({ segment }),
    find: own.lines.find,
    mark(spans) {
      own.lines.mark(spans.filter((span) => !span.segment));
      view.highlight(
        spans.flatMap((span) => span.segment ?? []),
        "likely",
      );
    },
  });
}
