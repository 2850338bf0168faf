// A card for each value that needs room: a table, a chart, or a plot that Panel shows.

import { button, h, observe, setText } from "../display/dom.js";
import { createChart } from "../drawing.js";
import { createTable } from "./tables/table.js";

function createPlot(bench) {
  const el = h("div.plot");
  const chart = createChart(el);
  let shown = [];
  function draw({ name, plot }) {
    const now = [plot, bench.frame.pinned[name], bench.theme];
    if (now.some((fact, n) => fact !== shown[n]))
      chart.show(plot, { pinned: now[1], theme: now[2] });
    shown = now;
  }
  return { el, draw, remove: chart.remove };
}

/** Panel has made a Bokeh model of the value, and keeps it up to date. This gives it a view. */
function createExhibit(bench) {
  const el = h("div.exhibit.scrolls", { tabindex: 0 });
  let [model, building] = [null, null];

  function remove() {
    building?.then((view) => view.remove());
    building = null;
  }

  function draw({ name }) {
    if (model === bench.exhibit(name)) return;
    remove();
    model = bench.exhibit(name);
    if (!model) return;
    const { ViewManager } = globalThis.Bokeh.require("core/view_manager");
    building = new ViewManager().build_view(model);
    building.then((view) => view.build(el));
  }

  return { el, draw, remove };
}

const BODIES = { rows: createTable, chart: createPlot, exhibit: createExhibit };

function createDisplay(bench, { name, sort }) {
  const body = BODIES[sort](bench, name);
  const title = button("", () => bench.select(name), "display-title");
  // In Workings it takes its room from the graph, which may be wanted back.
  const fold = !bench.isDashboard && button("", () => setFolded(!body.el.hidden), "plain.square");
  const bar = h("div.bar", {}, fold, h("h2", {}, title), body.summary, body.tools);
  const el = h(`section.card.display.of-${sort}`, {}, bar, body.el);

  function setFolded(isFolded) {
    body.el.hidden = isFolded;
    el.classList.toggle("shut", isFolded);
    setText(fold, isFolded ? "▸" : "▾");
    fold.setAttribute("aria-label", `${isFolded ? "Show" : "Hide"} ${name}`);
  }

  if (fold) setFolded(false);

  function draw(display) {
    const kind = display.grid?.editable ? "Table: " : "";
    setText(title, bench.isDashboard ? display.label : kind + name);
    observe(title, name, bench.valueOf(name));
    el.classList.toggle("chosen", bench.frame.inspector?.name === name);
    body.draw(display);
  }

  return { el, draw, remove: body.remove };
}

/** Cards stay where they are, since one that is moved loses its focus and its scrolling. */
export function createDisplays(bench) {
  const el = h("div.displays");
  let cards = new Map();

  function show(displays) {
    const keyOf = ({ name, sort }) => `${sort} ${name}`;
    const wanted = new Set(displays.map(keyOf));
    for (const [key, card] of cards) {
      if (wanted.has(key)) continue;
      card.remove?.();
      card.el.remove();
    }
    const old = cards;
    cards = new Map();
    displays.forEach((display, n) => {
      const card = old.get(keyOf(display)) ?? createDisplay(bench, display);
      cards.set(keyOf(display), card);
      if (el.children[n] !== card.el) el.insertBefore(card.el, el.children[n]);
      card.draw(display);
    });
    el.hidden = !displays.length;
  }

  return { el, show };
}
