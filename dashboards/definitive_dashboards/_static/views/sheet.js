// The Sheet view: a table of names, formulas and values, edited in place.

import {
  CODE_FIELD,
  button,
  fill,
  h,
  keywordOf,
  observe,
  quoted,
  refill,
  setText,
} from "../display/dom.js";
import { createField, textBox } from "../display/field.js";
import { moment } from "./graph/replay.js";

const PAGE = 200;
const COLUMNS = ["Name", "Formula", "Value"];
const NATURAL = new Intl.Collator("en", { numeric: true });

function compareTexts(a, b) {
  const numbers = a !== "" && b !== "" && !Number.isNaN(a - b);
  return numbers ? a - b : NATURAL.compare(a, b);
}

export function createSheet(client) {
  let order = { column: null, sign: 1 };
  let shown = PAGE;
  // While a cell is being edited: its field and control, its row's name, and what it began from.
  let editor = null;
  let listed = [];

  const [head, body] = [h("tr"), h("tbody")];
  const foot = h("div");
  const more = button("", () => {
    shown += PAGE;
    draw();
  });
  const filter = h("input.find", {
    ...CODE_FIELD,
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter",
    oninput: rearrange,
  });

  function sortBy(column) {
    const again = order.column === column;
    order = again && order.sign < 0 ? { column: null } : { column, sign: again ? -1 : 1 };
    rearrange();
  }

  /** An edit that was refused keeps its row where it is, until it is mended or dropped. */
  function rearrange() {
    if (!editor) draw();
  }

  function close() {
    editor = null;
    fill(foot);
    client.draw();
  }

  /** An edit is closed if this changes: after Undo or the like, or when a secret is hidden. */
  function editContext(name) {
    return [client.jumps, client.frame.secret, client.valueOf(name)[0] === "hidden"].join();
  }

  async function edit(name, column) {
    // Any edit that this click has ended is answered first. If it was refused, it stays open.
    await client.select(name);
    if (editor?.field.draft !== undefined) return editor.control.focus();
    if (client.frame.inspector?.name !== name) return;
    const { formula, kind } = client.nodes[client.index.get(name)];
    const key = `${column} ${name}`;
    const attributes = { rows: 1, "aria-label": `New ${column} of ${name}`, "data-key": key };
    const control = textBox(attributes, "textarea");
    control.classList.add("cell-editor");
    control.classList.toggle("program", kind === "function");
    const send = (text) =>
      column === "formula"
        ? client.send("define", { name, formula: text, notation: client.notation })
        : client.send("set", { name, text });
    // By then the focus has reached wherever it was going.
    const onDone = () => setTimeout(() => editor?.control === control && close());
    const field = createField(client, { control, send, when: "leaving", onDone });
    field.start(column === "formula" ? (formula ?? "") : client.frame.inspector.literal);
    editor = null;
    draw();
    const cell = [...body.querySelectorAll("button")].find((each) => each.dataset.key === key);
    if (!cell) return;
    editor = { field, control, name, editContext: editContext(name) };
    cell.replaceWith(control);
    fill(foot, field.problem);
    control.focus();
    control.select();
  }

  function textsOf(place) {
    const { name, formula, kind } = client.nodes[place];
    const value = client.frame.values[place];
    const held = kind === "function" ? keywordOf(value) : quoted(value);
    return { place, texts: [name, formula === "" ? "(in Python)" : (formula ?? ""), held] };
  }

  /** Bring each cell up to date where it stands, since rows must not move under an edit. */
  function repaint(now) {
    [...body.rows].forEach((old, n) => {
      const place = client.index.get(listed[n]);
      old.hidden = place === undefined;
      if (old.hidden) return fill(old);
      const fresh = row(textsOf(place), now);
      old.className = fresh.className;
      [...fresh.cells].forEach((cell, column) => {
        const stale = old.cells[column];
        if (!stale) old.append(cell);
        else if (!stale.matches(":focus-within") && !stale.contains(editor.control))
          stale.replaceWith(cell);
      });
    });
  }

  function row({ place, texts: [name, formula, value] }, { values, states }) {
    const cell = (column, text, onclick) =>
      button(text, onclick, "cell", { "data-key": `${column} ${name}` });
    const formulaCell = cell("formula", formula || h("span.faint", {}, "none"), () =>
      client.setup.locked ? client.select(name) : edit(name, "formula"),
    );
    const valueCell =
      client.nodes[place].kind === "function"
        ? h("span.cell", {}, value)
        : cell("value", value, () => edit(name, "value"));
    return h(
      place === client.selected ? "tr.selected" : "tr",
      { "data-kind": client.nodes[place].kind },
      h(
        "th",
        { scope: "row" },
        cell("name", name, () => client.select(name)),
      ),
      h("td", {}, formulaCell),
      h("td", { "data-state": states[place] }, observe(valueCell, name, values[place])),
    );
  }

  function draw() {
    const now = moment({ frame: client.frame, replayed: null });
    if (editor) {
      const { control, name } = editor;
      const stands =
        body.contains(control) &&
        client.index.has(name) &&
        editor.editContext === editContext(name);
      return stands ? repaint(now) : close();
    }
    const wanted = filter.value.trim().toLowerCase();
    const rows = client.nodes
      .map((_, place) => textsOf(place))
      .filter(({ texts }) => texts.some((text) => text.toLowerCase().includes(wanted)));
    if (order.column !== null) {
      rows.sort((a, b) => order.sign * compareTexts(a.texts[order.column], b.texts[order.column]));
    }
    const heading = (title, column) => {
      const sort = order.column === column && (order.sign > 0 ? "ascending" : "descending");
      const control = button(title, () => sortBy(column), "cell", { "data-key": title });
      return h("th", { scope: "col", "aria-sort": sort }, control);
    };
    listed = rows.map(({ texts }) => texts[0]);
    refill(head, COLUMNS.map(heading));
    refill(
      body,
      rows.slice(0, shown).map((each) => row(each, now)),
    );
    if (!rows.length) fill(body, h("tr", {}, h("td.faint", { colspan: 3 }, "Nothing to show.")));
    more.hidden = rows.length <= shown;
    setText(more, `Show more (${rows.length - shown} left)`);
  }

  const table = h("div.scrolls", {}, h("table", {}, h("thead", {}, head), body), more);
  return { el: h("div.sheet", {}, table, foot), tools: h("div.tools", {}, filter), draw };
}
