// A card for each value that needs room: a table, a chart, or a plot that Panel shows.

import { button, h, observe, setText } from "../display/dom.js";
import { createChart } from "../drawing.js";
import { createTable } from "./tables/table.js";

function createPlot(client) {
  const el = h("div.plot");
  const chart = createChart(el);
  let shown = [];
  function draw({ name, plot }) {
    const now = [plot, client.frame.pinned[name], client.theme];
    if (now.some((fact, n) => fact !== shown[n]))
      chart.show(plot, { pinned: now[1], theme: now[2] });
    shown = now;
  }
  return { el, draw, remove: chart.remove };
}

/** Panel has made a Bokeh model of the value, and keeps it up to date. This gives it a view. */
function createEmbed(client) {
  const el = h("div.embed.scrolls", { tabindex: 0 });
  let [model, building] = [null, null];

  function remove() {
    building?.then((view) => view.remove());
    building = null;
  }

  function draw({ name }) {
    if (model === client.embed(name)) return;
    remove();
    model = client.embed(name);
    if (!model) return;
    const { ViewManager } = globalThis.Bokeh.require("core/view_manager");
    building = new ViewManager().build_view(model);
    building.then((view) => view.build(el));
  }

  return { el, draw, remove };
}

const BODIES = { rows: createTable, chart: createPlot, embed: createEmbed };

function createDisplay(client, { name, sort }) {
  const body = BODIES[sort](client, name);
  const title = button("", () => client.select(name), "display-title");
  // In Workings it takes its room from the graph, which may be wanted back.
  const fold = !client.isDashboard && button("", () => setFolded(!body.el.hidden), "plain.square");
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
    setText(title, client.isDashboard ? display.label : kind + name);
    observe(title, name, client.valueOf(name));
    el.classList.toggle("chosen", client.frame.inspector?.name === name);
    body.draw(display);
  }

  return { el, draw, remove: body.remove };
}

/** Cards stay where they are, since one that is moved loses its focus and its scrolling. */
export function createDisplays(client) {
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
      const card = old.get(keyOf(display)) ?? createDisplay(client, display);
      cards.set(keyOf(display), card);
      if (el.children[n] !== card.el) el.insertBefore(card.el, el.children[n]);
      card.draw(display);
    });
    el.hidden = !displays.length;
  }

  return { el, show };
}
