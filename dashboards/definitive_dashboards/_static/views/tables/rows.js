// The rows of a grid. Only those in sight are elements, and only those are asked for.

import { fill, h, displayText, setText, uniqueId } from "../../display/dom.js";

const ROW = 28;
// How many rows beyond those in sight are drawn, and how many are asked for.
const [DRAWN, FETCHED] = [4, 16];
// Browsers cannot scroll much further. Past this, a pixel of scrolling stands for several.
const TALLEST = 8_000_000;
// In pixels. A column may be stretched by SPARE, to fill its card.
const [CHARACTER, NARROWEST, WIDEST, SPARE] = [9, 72, 320, 130];

function setAttribute(element, name, value) {
  if (!value) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * How a cell differs from what was pinned. Any small mark but an arrow reads as part of a number.
 */
function trendOf(shown) {
  const difference = shown?.[3]?.difference;
  return difference ? (/^(▲|▼|new)/.exec(difference)?.[0] ?? "changed") : "";
}

/** `marksOf(row, column)` gives the classes of a cell. Row -1 has the headings. */
export function createRows(client, name, marksOf) {
  const head = h("div.grid-row.head", { role: "row", "aria-rowindex": 1 });
  const body = h("div.grid-body", { role: "rowgroup" });
  const el = h(
    "div.grid",
    { role: "grid", tabindex: 0, "aria-multiselectable": "true" },
    head,
    body,
  );
  const stem = uniqueId();
  const rows = new Map();
  let [grid, shape, widths, asked, kept] = [null, null, [], null, null];

  // The row that is being typed in may be past the last.
  const length = () => Math.max(grid.length, (kept ?? -1) + 1);
  const room = () => Math.max(ROW, el.clientHeight - head.offsetHeight);

  function stretch() {
    const full = length() * ROW;
    return full <= TALLEST ? 1 : (full - room()) / (TALLEST - room());
  }

  /** The cell's value, if the page has been sent it. */
  const valueAt = (row, column) => grid.cells[column]?.[row - grid.first];

  function cellElement(tag, role, row, column) {
    const cell = h(tag, { role, id: `${stem}-${row + 1}-${column}` });
    cell.place = { row, column };
    return cell;
  }

  function buildHead() {
    const heading = ({ key, label, doc, formula, numeric }, column) => {
      const cell = cellElement("div", "columnheader", -1, column);
      const isWorkings = grid.editable && !client.isDashboard;
      cell.title = [doc, formula].filter(Boolean).join("\n");
      cell.dataset.side = numeric ? "right" : "left";
      fill(cell, h("b", {}, isWorkings ? key : label), isWorkings && h("code", {}, formula));
      return cell;
    };
    fill(head, grid.columns.map(heading));
  }

  /** Columns only ever widen, so that they do not shake as the rows go by. */
  function fitColumns() {
    widths = grid.columns.map(({ label }, column) => {
      const lengths = grid.cells[column].map(
        (shown) => displayText(shown).length + (shown[3] ? Math.max(2, trendOf(shown).length) : 0),
      );
      const longest = Math.max(Math.min(label.length, 16), ...lengths);
      return Math.max(widths[column] ?? NARROWEST, Math.min(WIDEST, longest * CHARACTER + 20));
    });
    el.style.setProperty("--columns", widths.map((w) => `minmax(${w}px, ${w}fr)`).join(" "));
    el.style.maxWidth = `${widths.reduce((sum, width) => sum + width + SPARE, 0)}px`;
    el.style.setProperty("--width", `${widths.reduce((sum, width) => sum + width, 0)}px`);
  }

  function paintCell(cell) {
    const { row, column } = cell.place;
    const marks = marksOf(row, column);
    setAttribute(cell, "class", marks.join(" "));
    setAttribute(cell, "aria-selected", String(marks.includes("within")));
    if (row < 0) return;
    const [shown, { name: columnName, numeric }] = [valueAt(row, column), grid.columns[column]];
    const { overridden, difference } = shown?.[3] ?? {};
    const notes = [shown?.[0] === "failed" && shown[1], overridden && "Overridden", difference];
    const isLong = shown && displayText(shown).length * CHARACTER > WIDEST;
    const facts = {
      "data-observable": shown && columnName && `${columnName}[${row}]`,
      "data-sort": shown?.[0],
      "data-side": numeric ? "right" : "left",
      "data-overridden": overridden && "true",
      "data-trend": trendOf(shown),
      title: [isLong && displayText(shown), ...notes].filter(Boolean).join("\n"),
    };
    Object.entries(facts).forEach(([key, value]) => setAttribute(cell, key, value));
    if (shown) cell.dataset.value = shown[1];
    else delete cell.dataset.value;
    if (!cell.firstElementChild) setText(cell, shown ? displayText(shown) : "");
  }

  function attach(row) {
    const cells = grid.columns.map((_, column) => cellElement("div", "gridcell", row, column));
    const element = h("div.grid-row", { role: "row", "aria-rowindex": row + 2 }, cells);
    const later = [...rows.keys()].filter((other) => other > row);
    body.insertBefore(element, rows.get(Math.min(...later)) ?? null);
    rows.set(row, element);
  }

  function fetchRows(first, last) {
    const has = first >= grid.first && last <= grid.first + (grid.cells[0]?.length ?? Infinity);
    const wanted = [Math.max(0, first - FETCHED + DRAWN), last - first + 2 * (FETCHED - DRAWN)];
    if (has || String([wanted, grid.length]) === asked) return;
    asked = String([wanted, grid.length]);
    client.requestRows(name, wanted);
  }

  function paint() {
    const top = el.scrollTop * stretch();
    const first = Math.max(0, Math.floor(top / ROW) - DRAWN);
    const last = Math.min(length(), Math.ceil((top + room()) / ROW) + DRAWN);
    const wanted = new Set(Array.from({ length: Math.max(0, last - first) }, (_, n) => first + n));
    if (kept !== null && kept >= 0) wanted.add(kept);
    for (const [row, element] of rows) if (!wanted.has(row) && rows.delete(row)) element.remove();
    for (const row of wanted) {
      if (!rows.has(row)) attach(row);
      rows.get(row).style.top = `${row * ROW - top + el.scrollTop}px`;
    }
    [head, ...rows.values()].forEach((row) => [...row.children].forEach(paintCell));
    fetchRows(first, Math.min(last, grid.length));
  }

  /** The row `keep` stays an element when it is out of sight: it may have the focus in it. */
  function show(fresh, keep) {
    const [isNew, keys] = [fresh !== grid, String(fresh.columns.map(({ key }) => key))];
    [grid, kept] = [fresh, keep];
    if (keys !== shape?.keys) {
      rows.clear();
      fill(body);
      widths = [];
    }
    if (isNew) {
      const columns = JSON.stringify(grid.columns);
      if (columns !== shape?.columns) buildHead();
      shape = { keys, columns };
      fitColumns();
    }
    body.style.height = `${Math.min(TALLEST, length() * ROW)}px`;
    setAttribute(el, "aria-rowcount", String(length() + 1));
    paint();
  }

  function reveal({ row, column }) {
    const [top, scale] = [el.scrollTop * stretch(), stretch()];
    if (row * ROW < top) el.scrollTop = Math.floor((Math.max(0, row) * ROW) / scale);
    else if ((row + 1) * ROW > top + room())
      el.scrollTop = Math.ceil(((row + 1) * ROW - room()) / scale);
    const heading = head.children[column];
    if (!heading) return;
    // The first column stays put, over those that scroll.
    const left = column ? heading.offsetLeft - head.firstChild.offsetWidth : 0;
    const right = heading.offsetLeft + heading.offsetWidth - el.clientWidth;
    el.scrollLeft = Math.min(left, Math.max(el.scrollLeft, right));
  }

  el.addEventListener("scroll", () => {
    asked = null;
    paint();
  });
  new ResizeObserver(() => grid && el.isConnected && paint()).observe(el);

  return {
    el,
    show,
    reveal,
    valueAt,
    cellAt: ({ row, column }) => (row < 0 ? head : rows.get(row))?.children[column],
    page: () => Math.max(1, Math.floor(room() / ROW) - 1),
  };
}
