// The middle of the dashboard: a tile for each number, then the charts and the tables.

import { button, h, observe, displayText, setText, whenChanged } from "../../display/dom.js";
import { createDisplays } from "../displays.js";

const ORDER = { chart: 0, embed: 0, rows: 1 };
// Longer text is set smaller.
const LONGEST_FIGURE = 14;

function createTile(client, name) {
  const [label, figure, change] = [h("span.label"), h("b.figure"), h("span.difference")];
  const el = button([label, figure, change], () => client.select(name), "card.tile");
  function draw(words, difference) {
    const value = client.valueOf(name);
    setText(label, words);
    setText(observe(figure, name, value), displayText(value));
    setText(change, difference ?? (value[0] === "rows" ? "Click to see its rows" : ""));
    figure.classList.toggle("long", figure.textContent.length > LONGEST_FIGURE);
    el.classList.toggle("chosen", client.frame.inspector?.name === name);
  }
  return { el, draw };
}

export function createResults(client) {
  const [tiles, stage, note] = [h("div.tiles"), h("section.card.stage"), h("p.faint.more")];
  const displays = createDisplays(client);
  const made = new Map();
  const el = h("div.results-area", {}, stage, tiles, displays.el, note);
  const startAtTheTop = whenChanged(() => el.scrollTo(0, 0));

  function drawTiles(listed, differences) {
    const names = new Set(listed.map(([name]) => name));
    for (const [name, { el }] of made) if (!names.has(name) && made.delete(name)) el.remove();
    listed.forEach(([name, label], n) => {
      if (!made.has(name)) made.set(name, createTile(client, name));
      const tile = made.get(name);
      if (tiles.children[n] !== tile.el) tiles.insertBefore(tile.el, tiles.children[n]);
      tile.draw(label, differences?.[name]);
    });
    tiles.hidden = !listed.length;
  }

  function draw() {
    const { results, screen } = client.frame;
    if (!results) return [drawTiles([]), displays.show([])];
    startAtTheTop(client.frame.title);
    drawTiles(results.tiles, results.pinned?.differences);
    // A DataFrame that has just been asked for comes straight after its tile.
    const rank = ({ sort, grid }) => (grid && !grid.editable ? -1 : ORDER[sort]);
    displays.show(client.frame.displays.toSorted((a, b) => rank(a) - rank(b)));
    stage.hidden = !screen && !client.frame.undrawn.length;
    const isEmpty = tiles.hidden && displays.el.hidden && stage.hidden;
    const more = results.more ? `Workings has ${results.more.toLocaleString("en")} more.` : "";
    setText(note, isEmpty ? "This model has no results yet. They are defined in Workings." : more);
  }

  return { el, stage, draw };
}
