// A table as a spreadsheet has it: select, type, copy and paste. A DataFrame can only be read.

import { button, copyText, fill, h, plural, problemLine, setText } from "../dom.js";
import { textBox } from "../field.js";
import { createColumnForm } from "./forms.js";
import { createRows } from "./rows.js";
import { Selection } from "./selection.js";

const isCut = ([sort, text]) => sort === "text" && text.endsWith("…");

/** As a spreadsheet reads a cell. Text that it would take for a formula gets a quote mark. */
function asCopied([sort, text]) {
  if (["blank", "undefined", "failed"].includes(sort)) return "";
  const safe = sort === "text" && /^\s*[=+\-@']/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

export function createTable(bench, name) {
  const selection = new Selection();
  const [problem, summary] = [problemLine(), h("span.faint.summary-line")];
  let [grid, editor, reads, followed] = [null, null, new Set(), null];

  function marksOf(row, column) {
    const { cell } = selection;
    const whole = grid.columns[column].name;
    const isRead = reads.has(`${whole}[${row}]`) || reads.has(whole);
    return [
      selection.has(row, column) && "within",
      cell?.row === row && cell.column === column && "current",
      isRead && "read",
    ].filter(Boolean);
  }

  const rows = createRows(bench, name, marksOf);

  function nameOf({ row, column }) {
    const whole = grid.columns[column].name;
    return whole && (row < 0 ? whole : `${whole}[${row}]`);
  }

  function paint() {
    rows.show(grid, selection.cell?.row ?? null);
    const current = selection.cell && rows.cellAt(selection.cell);
    if (current) rows.el.setAttribute("aria-activedescendant", current.id);
    else rows.el.removeAttribute("aria-activedescendant");
    const facts = bench.frame.inspector;
    // In Workings, the inspector has this button.
    restore.hidden = !(bench.isDashboard && current && facts?.cell && facts.restorable);
    remove.setAttribute("aria-disabled", String(!(selection.cell?.row >= 0)));
  }

  /** The user has moved the selection. */
  function moved() {
    if (!selection.cell) return;
    rows.reveal(selection.corner);
    paint();
    const chosen = nameOf(selection.cell);
    if (chosen && chosen !== followed) bench.select((followed = chosen));
  }

  function complain({ error, choices = [] }, again) {
    bench.complain(problem, { error });
    const choice = ([words, text], n) => button(words, () => again(text, n), "tool");
    if (again && choices.length) problem.append(h("span.row", {}, choices.map(choice)));
  }

  const columnsFrom = (first, count = Infinity) =>
    grid.columns.map((column, place) => column.name ?? place).slice(first, first + count);

  async function ask(action, details) {
    const reply = await bench.send("table", { action, name, ...details });
    complain(reply, (_, n) => {
      rows.el.focus();
      ask(action, { ...details, day_first: n === 0 });
    });
    return reply;
  }

  // Typing

  async function set(place, text) {
    const reply = await bench.send("set", { name: nameOf(place), text });
    // What was refused comes back to be mended, unless the user has gone on to other things.
    const comesBack = reply.error && !editor && rows.el.matches(":focus");
    const error =
      reply.error && (comesBack ? reply.error : `“${text}” was refused. ${reply.error}`);
    complain({ ...reply, error }, (clear) => {
      close();
      set(place, clear);
    });
    if (!comesBack) return;
    selection.moveTo(place);
    moved();
    open(text, { isRefused: true });
  }

  function close() {
    const box = editor?.box;
    editor = null;
    if (box?.matches(":focus") || problem.matches(":focus-within"))
      rows.el.focus({ preventScroll: true });
    box?.remove();
    paint();
  }

  function commit() {
    const { box, place, before } = editor;
    close();
    if (box.value !== before) set(place, box.value);
  }

  /** With `before`, the cell's own text is being altered, and so left and right stay within it. */
  function open(text, { before = null, isRefused = false } = {}) {
    const place = selection.cell;
    selection.corner = place;
    rows.reveal(place);
    paint();
    const box = textBox({ "aria-label": `New value of ${nameOf(place)}` });
    editor = { box, place, before, isRefused, jumps: bench.jumps };
    fill(rows.cellAt(place), box);
    box.value = text;
    box.focus({ preventScroll: true });
    if (isRefused) box.select();
    box.setAttribute("aria-invalid", String(isRefused));
    box.oninput = () => (editor.isRefused = false);
    box.onblur = () => {
      // Another window may only have come to the front.
      if (editor?.box !== box || box.getRootNode().activeElement === box) return;
      if (editor.isRefused) close();
      else commit();
    };
  }

  async function alter() {
    const { row, column } = selection.cell;
    if (!grid.editable || row < 0) return;
    const cells = lookUp([row, 1], [column, 1]);
    const [sort, text] = (Array.isArray(cells) ? cells : await cells)?.[0][0] ?? [];
    if (!sort || editor || selection.cell?.row !== row) return;
    if (/[\r\n]/.test(text))
      return complain({ error: "This text has several lines. Paste over it to change it." });
    const before = ["blank", "undefined", "failed"].includes(sort) ? "" : text;
    open(before, { before });
  }

  function whileTyping(event) {
    const { key } = event;
    const staysIn = (editor.before !== null || editor.isRefused) && /Left|Right/.test(key);
    if (key === "Escape") {
      close();
      complain({});
    } else if (/^(Enter|Tab|Arrow.+)$/.test(key) && !staysIn && !event.isComposing) {
      commit();
      selection.follow(event, rows.page());
      moved();
    } else return false;
    return true;
  }

  function whileLooking(event) {
    const { key, ctrlKey, metaKey, altKey } = event;
    if (!selection.cell) return false;
    // AltGr, by which many keyboards type € and @, comes as Ctrl and Alt together.
    const isCharacter = [...key].length === 1 && !metaKey && ctrlKey === altKey;
    const canType = grid.editable && selection.cell.row >= 0;
    if (selection.follow(event, rows.page())) moved();
    else if (key === "F2") alter();
    else if (key === "Escape") complain({});
    else if (canType && (key === "Delete" || key === "Backspace")) clear();
    else if (canType && isCharacter) open(key);
    else return false;
    return true;
  }

  function clear() {
    const { rows: span, columns } = selection.block;
    ask("clear", { rows: span, columns: columnsFrom(...columns) });
  }

  rows.el.addEventListener("keydown", (event) => {
    if ((editor ? whileTyping : whileLooking)(event)) event.preventDefault();
  });

  // The mouse, and a finger

  const placeOf = ({ target }) => target.closest("[role=gridcell], [role=columnheader]")?.place;
  let [isTouch, isDragging] = [false, false];
  rows.el.addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType === "touch"));
  rows.el.addEventListener("mousedown", (event) => {
    const place = placeOf(event);
    if (!place || event.target === editor?.box || event.button) return;
    event.preventDefault();
    const isAgain = isTouch && String(nameOf(place)) === followed;
    if (editor) editor.box.blur();
    selection.moveTo(place, event.shiftKey);
    rows.el.focus({ preventScroll: true });
    moved();
    isDragging = true;
    if (isAgain || event.detail === 2) alter();
  });
  rows.el.addEventListener("mouseover", (event) => {
    isDragging &&= event.buttons === 1 && !editor;
    if (!isDragging || !placeOf(event)) return;
    selection.moveTo(placeOf(event), true);
    moved();
  });
  rows.el.addEventListener("focus", () => {
    if (selection.cell || !rows.el.matches(":focus-visible")) return;
    selection.moveTo({ row: 0, column: 0 });
    moved();
  });

  // The clipboard

  /** The cells of a block, column by column; or a promise of them, if some are not in the page. */
  function lookUp([top, height], [left, width]) {
    const isHere = rows.lookAt(top, left) && rows.lookAt(top + height - 1, left);
    const span = (first, length) => Array.from({ length }, (_, n) => first + n);
    const cells =
      isHere && span(left, width).map((c) => span(top, height).map((r) => rows.lookAt(r, c)));
    if (cells && !cells.flat().some(isCut)) return cells;
    const columns = columnsFrom(left, width);
    return ask("copy", { rows: [top, height], columns }).then((reply) => reply.cells);
  }

  function asText(cells) {
    const lines = cells[0].map((_, row) => cells.map((column) => asCopied(column[row])).join("\t"));
    return lines.join("\n") + (lines.length > 1 ? "\n" : "");
  }

  async function onClipboard(event) {
    if (!rows.el.matches(":focus") || !selection.cell) return;
    event.preventDefault();
    const { rows: span, columns } = selection.block;
    if (event.type === "paste") return paste(event.clipboardData.getData("text/plain"));
    const cells = lookUp(span, columns);
    if (Array.isArray(cells)) event.clipboardData.setData("text/plain", asText(cells));
    else if (!(await cells)) return;
    else if (!(await copyText(asText(await cells))))
      return complain({ error: "The browser did not allow that copy. Try fewer rows." });
    if (event.type === "cut" && grid.editable)
      ask("clear", { rows: span, columns: columnsFrom(...columns) });
  }

  async function paste(text) {
    if (!grid.editable) return complain({ error: `${name} is no table, so it can only be read.` });
    if (!text) return;
    const { rows: span, columns } = selection.block;
    await ask("paste", { rows: span, columns: columnsFrom(columns[0]), width: columns[1], text });
  }

  const CLIPBOARD = ["copy", "cut", "paste"];
  CLIPBOARD.forEach((type) => document.addEventListener(type, onClipboard));

  // Commands

  function command(label, action, attributes) {
    const press = () => {
      rows.el.focus({ preventScroll: true });
      action();
    };
    return button(label, press, "tool", attributes);
  }

  async function addRow() {
    const row = selection.cell?.row ?? -1;
    const place = { row: row < 0 ? grid.length : row + 1, column: 0 };
    const { error } = await ask("add_row", { row: place.row });
    if (error || editor) return;
    selection.moveTo(place);
    moved();
  }

  const add = command("+ Row", addRow, {
    title: "Add a row below the selected one, or at the end",
  });
  const remove = command(
    "− Row",
    () => selection.cell?.row >= 0 && ask("remove_rows", { rows: selection.block.rows }),
    { "aria-label": "Remove row", title: "Remove the selected rows" },
  );
  const restore = command("Restore", () => bench.send("restore", { name: followed }), {
    title: "Take back this override. Delete does so too.",
  });
  const newColumn = createColumnForm(bench, name);

  /** A link may have led to one of these cells, or away from them. */
  function followInspector() {
    const facts = bench.frame.inspector;
    const sources = bench.nodes[bench.selected]?.sources.map((place) => bench.nodes[place].name);
    const isColumn = grid.columns.some((column) => column.name === facts?.name);
    const isOwn = isColumn || facts?.name === name;
    reads = new Set(facts?.reads?.map((read) => read.name) ?? (isOwn ? [] : sources));
    if (bench.unanswered || editor || !grid.editable || (facts?.name ?? null) === followed) return;
    followed = facts?.name ?? null;
    const column = grid.columns.findIndex(
      (each) => each.name === (facts?.cell?.column ?? followed),
    );
    if (column < 0) return selection.clear();
    selection.moveTo({ row: facts.cell?.row ?? -1, column });
    paint();
    rows.reveal(selection.cell);
  }

  function draw(display) {
    const keys = ({ columns }) => String(columns.map(({ key }) => key));
    const isUpset = editor && (editor.jumps !== bench.jumps || keys(grid) !== keys(display.grid));
    if (isUpset || editor?.place.row >= display.grid.length) close();
    ({ grid } = display);
    selection.resize(grid.length, grid.columns.length);
    followInspector();
    paint();
    rows.el.setAttribute("aria-label", display.label);
    rows.el.setAttribute("aria-readonly", String(!grid.editable));
    add.hidden = remove.hidden = !grid.held;
    newColumn.hidden = !grid.editable || bench.isDashboard || bench.setup.locked;
    const waiting = grid.columns.reduce((sum, column) => sum + (column.waiting ?? 0), 0);
    const notes = [
      plural(grid.length.toLocaleString("en"), "row"),
      grid.unshown && `${plural(grid.unshown, "more column")} not shown`,
      waiting && `${plural(waiting, "override")} waiting beyond the last row`,
    ];
    setText(summary, notes.filter(Boolean).join(" · "));
  }

  return {
    el: h("div.table", {}, rows.el, problem),
    summary,
    tools: h("div.tools", {}, restore, add, remove, newColumn),
    draw,
    remove: () => CLIPBOARD.forEach((type) => document.removeEventListener(type, onClipboard)),
  };
}
