// Draws each figure of {% chart %}. plotly.js is large, so only a page with a chart fetches it.

const CONFIG = { displayModeBar: false, responsive: true, showTips: false };
const AXIS = {
  automargin: true,
  fixedrange: true, // or a finger on a chart could not scroll the page
  gridcolor: "var(--line)",
  linecolor: "var(--line)",
  ticklabelstandoff: 4,
  zerolinecolor: "var(--edge)",
  title: { standoff: 10 },
};
const THEME = {
  colorway: [1, 2, 3, 4, 5, 6].map((number) => `var(--series-${number})`),
  dragmode: false,
  font: { color: "var(--ink)", family: getComputedStyle(document.body).fontFamily, size: 13 },
  hoverlabel: { bgcolor: "var(--surface)", bordercolor: "var(--edge)", font: { color: "var(--ink)" } },
  hovermode: "closest",
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  margin: { l: 10, r: 10, t: 10, b: 10 },
  paper_bgcolor: "var(--surface)",
  plot_bgcolor: "var(--surface)",
  xaxis: AXIS,
  yaxis: AXIS,
};

let loading;

function loadPlotly(src) {
  loading ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return loading;
}

// plotly knows no CSS variables, so each token is asked of the browser.
function withColours(value, probe, isColour = false) {
  if (Array.isArray(value)) return value.map((inner) => withColours(inner, probe, isColour));
  if (value && typeof value === "object") {
    const entries = Object.entries(value);
    return Object.fromEntries(entries.map(([k, v]) => [k, withColours(v, probe, /color/.test(k))]));
  }
  if (!isColour || !String(value).startsWith("var(")) return value;
  probe.style.color = value;
  return getComputedStyle(probe).color;
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const holds = (a, b) => a.left <= b.left && b.right <= a.right && a.top <= b.top && b.bottom <= a.bottom;

// The trace whose `meta` is "labels" names marks, the most important first. Only the browser knows
// how much room a label takes. One without room tries the other side of its mark, or is left out.
async function placeLabels(plot, index, { text, textposition }) {
  await Plotly.restyle(plot, { text: [text], textposition: [textposition] }, index);
  const boxes = (selector, part) => [...part.querySelectorAll(selector)].map((e) => e.getBoundingClientRect());
  const trace = plot.querySelector(".textpoint").closest(".trace");
  const [[area], marks, anchors] = [boxes(".nsewdrag", plot), boxes(".scatterlayer .point", plot), boxes(".point", trace)];
  const taken = [];
  const sides = boxes("text", trace).map((box, n) => {
    const anchor = anchors[n];
    const turned = new DOMRect(anchor.left + anchor.right - box.right, box.y, box.width, box.height);
    const others = [...taken, ...marks.filter((mark) => !overlap(mark, anchor))];
    const free = [box, turned].find((place) => holds(area, place) && !others.some((o) => overlap(o, place)));
    if (!free) return null;
    taken.push(free);
    return free.left < anchor.left ? "middle left" : "middle right";
  });
  const placed = {
    text: [text.map((label, n) => (sides[n] ? label : ""))],
    textposition: [textposition.map((side, n) => sides[n] ?? side)],
  };
  await Plotly.restyle(plot, placed, index);
}

async function draw(figure) {
  if (!window.Plotly) await loadPlotly(figure.dataset.plotly); // a saved report carries its own
  const plot = figure.querySelector(".plot");
  const { data, layout } = JSON.parse(figure.querySelector("script").textContent);
  const spec = withColours({ data, layout: { ...layout, template: { layout: THEME } } }, plot);
  await Plotly.newPlot(plot, { ...spec, config: CONFIG });

  const labels = data.findIndex((trace) => trace.meta === "labels");
  if (labels >= 0) {
    await placeLabels(plot, labels, data[labels]);
    plot.on("plotly_relayout", () => placeLabels(plot, labels, data[labels])); // after a resize
  }

  const link = ({ points }) => points[0].customdata;
  const setCursor = (cursor) => plot.querySelector(".nsewdrag")?.style.setProperty("cursor", cursor);
  plot.on("plotly_click", (event) => link(event) && location.assign(link(event)));
  plot.on("plotly_hover", (event) => setCursor(link(event) ? "pointer" : "default"));
  plot.on("plotly_unhover", () => setCursor("default"));
  figure.dataset.drawn = "";
}

const drawAll = (selector) => document.querySelectorAll(selector).forEach(draw);

drawAll(".chart");
document.addEventListener("htmx:afterSettle", () => drawAll(".chart:not([data-drawn])"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(".chart"));

document.addEventListener("click", ({ target }) => {
  const format = target.closest(".chart[data-drawn] [data-format]")?.dataset.format;
  if (!format) return;
  const figure = target.closest(".chart");
  const scale = format === "png" ? 2 : 1;
  Plotly.downloadImage(figure.querySelector(".plot"), { format, filename: figure.id, scale });
});
