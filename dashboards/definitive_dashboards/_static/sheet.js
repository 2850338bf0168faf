// The Sheet view: a table of names, formulas and values, edited in place.

import {
  CODE_FIELD,
  applies,
  button,
  fill,
  h,
  keywordOf,
  observe,
  problemLine,
  quoted,
  refill,
  setText,
} from "./dom.js";
import { moment } from "./replay.js";

const PAGE = 200;
const COLUMNS = ["Name", "Formula", "Value"];
const NATURAL = new Intl.Collator("en", { numeric: true });

function compareTexts(a, b) {
  const numbers = a !== "" && b !== "" && !Number.isNaN(a - b);
  return numbers ? a - b : NATURAL.compare(a, b);
}

export function createSheet(bench) {
  let order = { column: null, sign: 1 };
  let shown = PAGE;
  // While a cell is being edited: its field, its row's name, and what the edit began from.
  let editor = null;
  let listed = [];

  const [head, body] = [h("tr"), h("tbody")];
  const problem = problemLine();
  const more = button("", () => {
    shown += PAGE;
    draw();
  });
  const filter = h("input.find", {
    ...CODE_FIELD,
    type: "search",
    placeholder: "Filter",
    "aria-label": "Filter",
    oninput: close,
  });

  function sortBy(column) {
    const again = order.column === column;
    order = again && order.sign < 0 ? { column: null } : { column, sign: again ? -1 : 1 };
    close();
  }

  function close() {
    editor = null;
    setText(problem, "");
    draw();
  }

  /** An edit does not outlive a jump, nor the hiding of what it may hold. */
  function footing(name) {
    return [bench.jumps, bench.frame.secret, bench.valueOf(name)[0] === "hidden"].join();
  }

  async function edit(name, column) {
    await bench.select(name);
    const { formula, kind } = bench.nodes[bench.index.get(name)];
    const key = `${column} ${name}`;
    const field = h("textarea.cell-editor", {
      ...CODE_FIELD,
      rows: 1,
      "aria-label": `New ${column} of ${name}`,
      "aria-describedby": problem.id,
      "data-key": key,
    });
    const before = column === "formula" ? (formula ?? "") : bench.frame.inspector.literal;
    field.value = before;
    field.classList.toggle("program", kind === "function");
    const finish = () => editor?.field === field && close();
    field.onblur = () => field.value === before && setTimeout(finish);
    field.onkeydown = async (event) => {
      if (event.key === "Escape") finish();
      if (!applies(event, field)) return;
      event.preventDefault();
      if (field.value === before) return finish();
      const reply = await (column === "formula"
        ? bench.send("define", { name, formula: field.value, notation: bench.notation })
        : bench.send("set", { name, text: field.value }));
      if (reply.error) setText(problem, `Not applied. ${reply.error}`);
      else finish();
    };
    close();
    editor = { field, name, footing: footing(name) };
    [...body.querySelectorAll("button")]
      .find((cell) => cell.dataset.key === key)
      ?.replaceWith(field);
    field.focus();
    field.select();
  }

  function textsOf(place) {
    const { name, formula, kind } = bench.nodes[place];
    const value = bench.frame.values[place];
    const held = kind === "function" ? keywordOf(value) : quoted(value);
    return { place, texts: [name, formula === "" ? "(in Python)" : (formula ?? ""), held] };
  }

  /** Bring each cell up to date where it stands, since rows must not move under an edit. */
  function repaint(now) {
    [...body.rows].forEach((old, n) => {
      const place = bench.index.get(listed[n]);
      old.hidden = place === undefined;
      if (old.hidden) return fill(old);
      const fresh = row(textsOf(place), now);
      if (!old.contains(editor.field)) return old.isEqualNode(fresh) || old.replaceWith(fresh);
      [...fresh.cells].forEach((cell, column) => {
        if (!old.cells[column].contains(editor.field)) old.cells[column].replaceWith(cell);
      });
    });
  }

  function row({ place, texts: [name, formula, value] }, { values, states }) {
    const cell = (column, text, onclick) =>
      button(text, onclick, "cell", { "data-key": `${column} ${name}` });
    const formulaCell = cell("formula", formula || h("span.faint", {}, "none"), () =>
      edit(name, "formula"),
    );
    const valueCell =
      bench.nodes[place].kind === "function"
        ? h("span.cell", {}, value)
        : cell("value", value, () => edit(name, "value"));
    return h(
      place === bench.selected ? "tr.selected" : "tr",
      { "data-kind": bench.nodes[place].kind },
      h(
        "th",
        { scope: "row" },
        cell("name", name, () => bench.select(name)),
      ),
      h("td", {}, formulaCell),
      h("td", { "data-state": states[place] }, observe(valueCell, name, values[place])),
    );
  }

  function draw() {
    const now = moment({ frame: bench.frame, replayed: null });
    if (editor) {
      const { field, name } = editor;
      const stands = field.isConnected && bench.index.has(name) && editor.footing === footing(name);
      return stands ? repaint(now) : close();
    }
    const wanted = filter.value.trim().toLowerCase();
    const rows = bench.nodes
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
  return { el: h("div.sheet", {}, table, problem), tools: h("div.tools", {}, filter), draw };
}
