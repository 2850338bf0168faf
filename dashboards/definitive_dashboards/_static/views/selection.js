// What the inspector and the dashboard both say of a selection: its calculation and its neighbours.

import { button, h } from "../display/dom.js";
import { asCases } from "../display/notations.js";

/** The formula with its values put in. A click on one goes to where it came from. */
export function calculationOf(client, { calculation, notation }) {
  const piece = ({ text, name, untaken }) => {
    const mark = { title: name, onclick: () => client.select(name) };
    const content = name ? h("mark", mark, text) : asCases(text, notation);
    return untaken ? h("s", { title: "not taken" }, content) : content;
  };
  return calculation.length > 0 && h("code.calculation", {}, calculation.map(piece));
}

/** If a blank has made the selection fail: the offer to fill all of those in its column. */
export function fillBlanksButton(client, { blanks }) {
  if (!blanks || client.setup.page?.copy) return null;
  const { words, ...place } = blanks;
  function fill({ target }) {
    // This button is about to go. The keys go back to the cell that was selected, if one was.
    const grid = target.closest(".app").querySelector(".grid:has(.current)");
    (grid ?? target.closest(".card")).focus({ preventScroll: true });
    client.send("table", { action: "fill_blanks", ...place });
  }
  return button(words, fill, "outlined.wrapping", { "data-key": "blanks" });
}

export function sourceOf({ source }) {
  return source && h("pre.source.scrolls", { tabindex: 0 }, source);
}

/** What the selection `reads`, and its `readers`: each a name, a label and a value. */
export function neighboursOf(client, most) {
  const facts = client.frame.inspector;
  if (facts.cell) return [facts.reads, facts.readers].map((links) => ({ links, more: 0 }));
  const { sources, dependents } = client.nodes[client.selected];
  // A table is made of its columns, which says nothing of what reads them.
  const readers = dependents.filter(
    (place) => !facts.name.startsWith(`${client.nodes[place].name}.`),
  );
  return [sources, readers].map((places) => ({
    links: places
      .slice(0, most)
      .map((n) => ({ ...client.nodes[n], value: client.frame.values[n] })),
    more: Math.max(0, places.length - most),
  }));
}
