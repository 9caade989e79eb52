// The element behind `chart`: it loads Plotly when first shown, and follows its data, its width and the theme.

import { fill, h } from "/widget/dom.js";

const LETTER_PX = 7;
const MOST_HOVER_LINES = 8;
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Plotly reads tags and entities in every text that it shows, so each one passes through here. */
const plain = (text = "") => text.replace(/[&<>]/g, (character) => ENTITIES[character]);

/** Plotly wraps no line. Half of the chart's `width` fits on one side of any point. */
function hoverText(text, width) {
  const letters = Math.max(28, Math.round(width / 2 / LETTER_PX) - 6);
  const lines = text.match(new RegExp(`(?=\\S).{1,${letters}}(?=\\s|$)|\\S{${letters}}`, "gu")) ?? [];
  const shown = lines.length > MOST_HOVER_LINES ? [...lines.slice(0, MOST_HOVER_LINES - 1), "…"] : lines;
  return shown.map((line) => plain(line)).join("<br>");
}

let loading = null;

function loadPlotly() {
  loading ??= new Promise((onload, onerror) => {
    document.head.append(h("script", { src: "/plotly/plotly.min.js", onload, onerror }));
  }).then(
    () => true,
    () => {
      loading = null;
      return false;
    },
  );
  return loading;
}

class PlotlyChart extends HTMLElement {
  #canvas = h("div");
  #description = null;
  #drawn = "";
  #inView = false;
  #scrolls = new IntersectionObserver((entries) => {
    this.#inView = entries.at(-1).isIntersecting;
    this.#draw();
  });
  #resizes = new ResizeObserver(() => this.#draw());
  #themes = new MutationObserver(() => this.#draw());

  set description(description) {
    this.#description = description;
    this.#draw();
  }

  connectedCallback() {
    this.#scrolls.observe(this);
    this.#resizes.observe(this);
    this.#themes.observe(document.body, { attributeFilter: ["class"] });
  }

  disconnectedCallback() {
    this.#scrolls.disconnect();
    this.#resizes.disconnect();
    this.#themes.disconnect();
    if (this.#drawn) window.Plotly.purge(this.#canvas);
    this.#drawn = "";
  }

  async #draw() {
    if (!this.isConnected || (this.#description.thumbnail && !this.#inView)) return;
    if (!(await loadPlotly())) {
      fill(this, h("p.muted", "This chart could not be loaded. Reload the page to try again."));
      return;
    }
    // Each chart is a task of its own, so that a page with dozens of them still answers meanwhile.
    await new Promise((resume) => setTimeout(resume));
    if (!this.clientWidth) return;
    const figure = figureOf(this.#description, this.clientWidth, getComputedStyle(this));
    // Pages draw themselves again at every poll, and a chart that is left alone keeps its hover.
    const wanted = JSON.stringify(figure);
    if (wanted === this.#drawn) return;
    this.#drawn = wanted;
    if (!this.#canvas.isConnected) fill(this, this.#canvas);
    window.Plotly.react(this.#canvas, figure);
  }
}

customElements.define("plotly-chart", PlotlyChart);

/**
 * @param {import("./chart.js").Chart} description
 * @param {number} width
 * @param {CSSStyleDeclaration} style
 */
function figureOf({ title, thumbnail, height, x, y, series }, width, style) {
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const font = { family: style.fontFamily, size: 12, color: colour("muted") };
  const data = series.filter(Boolean).map((each) => traceOf(each, width, colour));
  return {
    data,
    layout: {
      width,
      height,
      font,
      // A picture that is exported needs a background of its own.
      paper_bgcolor: thumbnail ? "transparent" : colour("surface"),
      plot_bgcolor: "transparent",
      margin: { l: 8, r: 12, t: thumbnail ? 8 : 26, b: 8 },
      xaxis: { ...axisOf(x, colour), showgrid: false },
      yaxis: axisOf(y, colour),
      showlegend: data.some((trace) => trace.showlegend),
      legend: {
        orientation: "h",
        x: 0.5,
        xanchor: "center",
        y: 0,
        yref: "container",
        yanchor: "bottom",
        itemclick: false,
        itemdoubleclick: false,
      },
      dragmode: false,
      hovermode: "closest",
      hoverlabel: {
        align: "left",
        bgcolor: colour("surface"),
        bordercolor: colour("edge"),
        font: { ...font, color: colour("text") },
      },
      modebar: { bgcolor: colour("surface"), color: colour("muted"), activecolor: colour("accent") },
    },
    config: {
      displayModeBar: !thumbnail,
      modeBarButtons: [["toImage"]],
      displaylogo: false,
      toImageButtonOptions: { filename: title.replace(/[^\p{L}\p{N}]+/gu, " ").trim(), scale: 3 },
    },
  };
}

function axisOf({ title = "", span = null, ticks = null, format = "", unit = "" }, colour) {
  return {
    type: "linear",
    ...(title && { title: { text: plain(title), font: { size: 12 }, standoff: 8 } }),
    ...(span && { range: span }),
    ...(ticks && { tickvals: ticks.map(([place]) => place), ticktext: ticks.map(([, text]) => plain(text)) }),
    tickformat: format,
    ticksuffix: unit,
    ticklabelstandoff: 4,
    nticks: 6,
    gridcolor: colour("line"),
    zeroline: false,
    fixedrange: true,
    automargin: true,
  };
}

function traceOf(series, width, colour) {
  const { points, name, line, symbol, size = 9 } = series;
  const color = colour(series.colour ?? "accent");
  const has = (key) => points.some((point) => point[key] != null);
  return {
    type: "scatter",
    mode: [line && "lines", symbol && "markers", has("label") && "text"].filter(Boolean).join("+"),
    name: plain(name),
    showlegend: Boolean(name),
    x: points.map((point) => point.x),
    y: points.map((point) => point.y),
    line: { color, width: 1.5, dash: line },
    marker: {
      color,
      size,
      symbol: points.map((point) => point.symbol ?? symbol),
      line: { color, width: 1.5 },
    },
    error_y: {
      visible: has("low"),
      array: points.map(({ y, high }) => (high ?? y) - y),
      arrayminus: points.map(({ y, low }) => y - (low ?? y)),
      color: `${color}59`,
      thickness: 6,
      width: 0,
    },
    text: points.map((point) => plain(point.label)),
    textposition: "middle right",
    textfont: { color: colour("text") },
    cliponaxis: false,
    hoverinfo: has("hover") ? "text" : "skip",
    hovertext: points.map((point) => hoverText(point.hover ?? "", width)),
  };
}
