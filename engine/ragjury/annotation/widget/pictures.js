// An image with the text that was read in it, and a PDF page by page.

import { blockOf } from "./blocks.js";
import { h } from "./dom.js";
import { HIGHLIGHTS, linesOf, remarks } from "./lines.js";
import { loaderOf } from "./loader.js";

// Of more pages than this, only those in view are laid out.
const FEW_PAGES = 8;

export function imageView(passage, { url }) {
  const lines = linesOf(
    passage.segments.filter((segment) => segment.modality !== "frame"),
    (_, words) => h(".cue.plain", h("p", words)),
  );
  const picture = h("img", { alt: "The image" });
  const loader = loaderOf(picture, url, "image");
  const figure = enlargeable(picture);
  const screen = h(".screen", figure, loader.element);
  const list = h(
    ".cues",
    { tabindex: 0, role: "group", "aria-label": "Text in the image" },
    lines.all.map((line) => line.node),
  );
  const words =
    lines.all.length > 0 &&
    h(".transcript", h("p.wording", "Text read from the image, which may hold errors"), list);
  const element = h(".player", { "data-kind": "image" }, h(".stage", screen, words), remarks(passage));
  loader.watch(screen);
  return {
    element,
    lines,
    release: loader.release,
    highlight: highlighter(lines, new Map([[null, figure]])),
    reveal(place) {
      element.scrollIntoView({ block: "nearest" });
      lines.at(place)?.node.scrollIntoView({ block: "nearest" });
    },
  };
}

export function pdfView(passage, { url, frameUrl }) {
  const draw = ({ modality }, words) =>
    modality === "ocr" ? h(".cue.plain.shown", h("p", words)) : h("span.run", words, " ");
  const tables = passage.tables ?? [];
  const tableAt = ({ modality, page, start }) =>
    modality === "text" &&
    tables.find((table) => table.page === page && table.start <= start && start < table.end);
  // A table's cells take the place of its rows, so that one cell can be found and marked.
  const cellsOf = (table) =>
    [table.titles, table.head, table.body]
      .flat(2)
      .filter((piece) => piece.text)
      .map((piece) => ({ ...piece, piece, modality: "text", page: table.page }));
  const parts = (segment, table = tableAt(segment)) =>
    !table ? [segment] : table.start === segment.start ? cellsOf(table) : [];
  const lines = linesOf(
    passage.segments.filter((segment) => segment.modality !== "frame").flatMap((segment) => parts(segment)),
    draw,
  );
  const cells = new Map(lines.all.map((line) => [line.segment.piece, line]));
  const drawn = (table) => blockOf(table, (piece) => cells.get(piece)?.node ?? "");
  const pictured = passage.segments.filter((segment) => segment.modality === "frame" && frameUrl?.(segment));
  const figures = new Map(
    pictured.map((frame) => [
      frame.page,
      enlargeable(h("img", { loading: "lazy", alt: `Page ${frame.page}`, src: frameUrl(frame) })),
    ]),
  );
  const byPage = Map.groupBy(lines.all, (line) => line.segment.page);
  const pages = [...new Set([...byPage.keys(), ...figures.keys()])]
    .sort((one, other) => one - other)
    .map((page) => {
      const [read, written] = [true, false].map((ocr) =>
        (byPage.get(page) ?? []).filter((line) => (line.segment.modality === "ocr") === ocr),
      );
      const body = stretches(written, (line) => tableAt(line.segment)).map(([table, own]) =>
        table
          ? drawn(table)
          : h(
              "p.prose",
              own.map((line) => line.node),
            ),
      );
      const scanned = read.length > 0 && [
        h("p.wording", "Text read from the picture, which may hold errors"),
        read.map((line) => line.node),
      ];
      return h("section.sheet", h("h4", `Page ${page}`), body, figures.get(page), scanned);
    });
  // A file inside a pack has no address to open, so it is saved instead.
  const link =
    typeof url === "function"
      ? { href: url(), download: "source.pdf" }
      : { href: url, target: "_blank", rel: "noopener" };
  const absent =
    !pages.length &&
    h(
      "p.none",
      passage.indexed
        ? "Nothing could be read in it."
        : "Its text is shown here once the project has been scored.",
    );
  return {
    element: h(
      pages.length > FEW_PAGES ? ".player.many" : ".player",
      { "data-kind": "pdf" },
      h("a.button.original", link, "Open the PDF"),
      absent,
      remarks(passage),
      pages,
    ),
    lines,
    highlight: highlighter(lines, figures),
    reveal(place) {
      const move = () =>
        (lines.at(place)?.node ?? figures.get((place.segment ?? place).page))?.scrollIntoView({
          block: "center",
        });
      move();
      // The pages around it get their true heights only once they are in view.
      requestAnimationFrame(() => requestAnimationFrame(move));
    },
  };
}

/** Neighbours with the same key, as `[key, items]`. */
function stretches(items, keyOf) {
  const found = [];
  for (const item of items) {
    const key = keyOf(item);
    if (!found.length || found.at(-1)[0] !== key) found.push([key, []]);
    found.at(-1)[1].push(item);
  }
  return found;
}

/** `figures` holds the picture of each page, which is highlighted for its `frame` segment. */
function highlighter(lines, figures) {
  return (segments, style) => {
    lines.highlight(segments, style);
    for (const [page, figure] of figures) {
      const lit = segments.some((segment) => segment.modality === "frame" && (segment.page ?? null) === page);
      if (lit) Object.assign(figure.dataset, { lit: style, sign: HIGHLIGHTS[style].join(" ") });
      else if (figure.dataset.lit === style) for (const name of ["lit", "sign"]) delete figure.dataset[name];
    }
  };
}

function enlargeable(picture) {
  function onclick() {
    const large = h("img", {
      src: picture.src,
      alt: picture.alt,
      onclick: () => large.classList.toggle("actual"),
    });
    const bar = h(
      "form.row",
      { method: "dialog" },
      h("span.muted.grow", "Click the picture to zoom."),
      h("button.button", "Close"),
    );
    const dialog = h(
      "dialog.enlarged",
      { "aria-label": picture.alt, onclose: () => dialog.remove() },
      bar,
      h(".zoom", { tabindex: 0 }, large),
    );
    document.getElementById("app").append(dialog);
    dialog.showModal();
  }
  return h("button.enlarge", { type: "button", title: "Enlarge", onclick }, picture);
}
