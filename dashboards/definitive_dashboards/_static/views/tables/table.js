// A table as a spreadsheet has it: select, type, copy and paste. A DataFrame can only be read.

import { button, copyText, fill, h, plural, problemLine, setText } from "../../display/dom.js";
import { textBox } from "../../display/field.js";
import { choiceButtons } from "./choices.js";
import { asText } from "./clipboard.js";
import { createColumnForm } from "./forms.js";
import { createRefusals } from "./refusals.js";
import { createRows } from "./rows.js";
import { Selection } from "./selection.js";

const isCut = ([sort, text]) => sort === "text" && text.endsWith("…");

export function createTable(client, name) {
  const selection = new Selection();
  const [problem, summary] = [problemLine(), h("span.faint.summary-line")];
  let [grid, editor, reads, followed] = [null, null, new Set(), null];
  // The lowest row that has been typed in or added, while the session has yet to answer.
  let promised = -1;

  function marksOf(row, column) {
    const { cell } = selection;
    const whole = grid.columns[column].name;
    const isRead = reads.has(`${whole}[${row}]`) || reads.has(whole);
    return [
      selection.has(row, column) && "within",
      cell?.row === row && cell.column === column && "current",
      isRead && "read",
      refusals.find({ row, column }) && "refused",
    ].filter(Boolean);
  }

  const rows = createRows(client, name, marksOf);
  const refusals = createRefusals(client, name, {
    placeOf({ row, column: whole }) {
      const column = grid.columns.findIndex((each) => each.name === whole);
      return column < 0 ? null : { row, column };
    },
    retry(place, text) {
      rows.el.focus({ preventScroll: true });
      set(place, text);
    },
    mend(place) {
      selection.moveTo(place);
      moved();
      alter();
    },
  });

  /** Below the rows of a table that holds its data is one more, which typing in adds. */
  function measure() {
    const spare = grid.held ? 1 + Math.max(0, promised + 1 - grid.length) : 0;
    selection.resize(grid.length, grid.columns.length, spare);
  }

  function nameOf({ row, column }) {
    const whole = grid.columns[column].name;
    return whole && (row < 0 ? whole : `${whole}[${row}]`);
  }

  function paint() {
    rows.show(grid, selection.cell?.row ?? null);
    const current = selection.cell && rows.cellAt(selection.cell);
    if (current) rows.el.setAttribute("aria-activedescendant", current.id);
    else rows.el.removeAttribute("aria-activedescendant");
    const facts = client.frame.inspector;
    // In Workings, the inspector has this button.
    restore.hidden = !(client.isDashboard && current && facts?.cell && facts.restorable);
    remove.setAttribute("aria-disabled", String(!(selection.cell?.row >= 0)));
  }

  /** The user has moved the selection. */
  function moved() {
    if (!selection.cell) return;
    paint();
    rows.reveal(selection.corner);
    paint();
    const chosen = nameOf(selection.cell);
    const isThere = selection.cell.row < Math.max(grid.length, promised + 1);
    if (chosen && isThere && chosen !== followed) client.select((followed = chosen));
  }

  const complain = (reply) => client.showRefusal(problem, reply);

  const columnsFrom = (first, count = Infinity) =>
    grid.columns.map((column, place) => column.name ?? place).slice(first, first + count);

  async function ask(action, details) {
    const reply = await client.send("table", { action, name, ...details });
    const again = (answers) => {
      rows.el.focus();
      ask(action, { ...details, answers });
    };
    const buttons = choiceButtons(reply, details.answers, again, dropQuestion);
    complain(reply);
    if (buttons) problem.append(buttons);
    // Someone who has gone on typing, or gone elsewhere, is left there.
    if (buttons && rows.el.matches(":focus")) buttons.firstChild.focus();
    if (buttons && selection.cell) rows.reveal(selection.corner); // The grid may have less room.
    if (reply.error) problem.scrollIntoView({ block: "nearest" });
    return reply;
  }

  // Typing

  async function set(place, text) {
    const { name: column, label } = grid.columns[place.column];
    if (text.trim()) promised = Math.max(promised, place.row);
    measure();
    const details = { action: "type", name, column, row: place.row, text };
    const { error, choices } = await client.send("table", details);
    refusals.record({ row: place.row, column, label, text, error, choices });
    paint();
    if (error && selection.cell) rows.reveal(selection.corner); // The grid has less room now.
  }

  function close() {
    const box = editor?.box;
    editor = null;
    if (box?.matches(":focus")) rows.el.focus({ preventScroll: true });
    box?.remove();
    paint();
  }

  function commit() {
    const { box, place, before } = editor;
    close();
    if (box.value !== before) set(place, box.value);
  }

  /** With `before`, the cell's own text is being altered, and so left and right stay within it. */
  function open(text, before = null) {
    const place = selection.cell;
    selection.corner = place;
    rows.reveal(place);
    paint();
    const box = textBox({ "aria-label": `New value of ${nameOf(place)}` });
    editor = { box, place, before, jumps: client.jumps };
    fill(rows.cellAt(place), box);
    box.value = text;
    box.focus({ preventScroll: true });
    box.onblur = () => {
      // Another window may only have come to the front.
      if (editor?.box === box && box.getRootNode().activeElement !== box) commit();
    };
  }

  async function alter() {
    const { row, column } = selection.cell;
    if (!grid.editable || row < 0) return;
    const refused = refusals.find(selection.cell);
    if (refused || row >= grid.length) return open(refused?.text ?? "", "");
    const cells = lookUp([row, 1], [column, 1]);
    const [sort, text] = (Array.isArray(cells) ? cells : await cells)?.[0][0] ?? [];
    if (!sort || editor || selection.cell?.row !== row) return;
    if (/[\r\n]/.test(text))
      return complain({ error: "This text has several lines. Paste over it to change it." });
    const before = ["blank", "undefined", "failed"].includes(sort) ? "" : text;
    open(before, before);
  }

  function whileTyping(event) {
    const { key } = event;
    const staysIn = editor.before !== null && /Left|Right/.test(key);
    if (key === "Escape") close();
    else if (/^(Enter|Tab|Arrow.+)$/.test(key) && !staysIn && !event.isComposing) {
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
    else if (key === "Escape") dismiss();
    else if (canType && (key === "Delete" || key === "Backspace")) clear();
    else if (canType && isCharacter) open(key);
    else return false;
    return true;
  }

  function dropQuestion() {
    if (problem.matches(":focus-within")) rows.el.focus({ preventScroll: true });
    complain({});
  }

  function dismiss() {
    rows.el.focus({ preventScroll: true });
    complain({});
    refusals.clear();
    paint();
  }

  function clear() {
    const { rows: span, columns } = selection.block;
    ask("clear", { rows: span, columns: columnsFrom(...columns) });
  }

  rows.el.addEventListener("keydown", (event) => {
    if ((editor ? whileTyping : whileLooking)(event)) event.preventDefault();
  });

  for (const line of [problem, refusals.el])
    line.addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());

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

  function begin() {
    selection.moveTo({ row: 0, column: 0 });
    moved();
  }

  rows.el.addEventListener("focus", () => {
    if (!selection.cell && rows.el.matches(":focus-visible")) begin();
  });
  // The form that has just made this table sends this event.
  rows.el.addEventListener("made", () => [begin(), rows.el.focus()]);

  // The clipboard

  /** The cells of a block, column by column; or a promise of them, if some are not in the page. */
  function lookUp([top, height], [left, width]) {
    const isHere = rows.valueAt(top, left) && rows.valueAt(top + height - 1, left);
    const span = (first, length) => Array.from({ length }, (_, n) => first + n);
    const cells =
      isHere && span(left, width).map((c) => span(top, height).map((r) => rows.valueAt(r, c)));
    if (cells && !cells.flat().some(isCut)) return cells;
    const columns = columnsFrom(left, width);
    return ask("copy", { rows: [top, height], columns }).then((reply) => reply.cells);
  }

  async function onClipboard(event) {
    if (!rows.el.matches(":focus") || !selection.cell) return;
    event.preventDefault();
    const { rows: span, columns } = selection.block;
    if (event.type === "paste") return paste(event.clipboardData.getData("text/plain"));
    if (span[0] >= grid.length) return;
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

  /** The selection moves at once, so that what is typed next goes into the new row. */
  function addRow() {
    const last = Math.max(grid.length, promised + 1);
    const row = selection.cell?.row >= 0 ? Math.min(selection.cell.row + 1, last) : last;
    ask("add_row", { row });
    refusals.shift(row, 1);
    promised = last;
    measure();
    selection.moveTo({ row, column: 0 });
    moved();
  }

  function removeRows() {
    if (!(selection.cell?.row >= 0 && selection.cell.row < grid.length)) return;
    const [first, count] = selection.block.rows;
    ask("remove_rows", { rows: [first, count] });
    refusals.shift(first, -count);
  }

  const add = command("+ Row", addRow, {
    title: "Add a row below the selected one, or at the end",
  });
  const remove = command("− Row", removeRows, {
    "aria-label": "Remove row",
    title: "Remove the selected rows",
  });
  const restore = command("Restore", () => client.send("restore", { name: followed }), {
    title: "Take back this override. Delete does so too.",
  });
  const awaited = h("span");
  const clearWaiting = command("", () => ask("clear_waiting", {}), {
    title: "Clear the overrides that are waiting",
  });
  const waiting = h("p.remark.waiting", { role: "status", hidden: true }, awaited, clearWaiting);
  const newColumn = createColumnForm(client, name, enterNewColumn);

  /**
   * The session has selected the new column. If it has no formula, it is ready to be typed into.
   */
  function enterNewColumn() {
    const column = grid.columns.findIndex((each) => each.name === client.frame.inspector?.name);
    if (column >= 0) selection.moveTo({ row: grid.columns[column].formula ? -1 : 0, column });
    moved();
    rows.el.focus({ preventScroll: true });
  }

  /** A link may have led to one of these cells, or away from them. */
  function followInspector() {
    const facts = client.frame.inspector;
    const sources = client.nodes[client.selected]?.sources.map((place) => client.nodes[place].name);
    const isColumn = grid.columns.some((column) => column.name === facts?.name);
    const isOwn = isColumn || facts?.name === name;
    reads = new Set(facts?.reads?.map((read) => read.name) ?? (isOwn ? [] : sources));
    if (client.unanswered || editor || !grid.editable || (facts?.name ?? null) === followed) return;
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
    const isUpset = editor && (editor.jumps !== client.jumps || keys(grid) !== keys(display.grid));
    if (isUpset) close();
    if (!client.unanswered) promised = -1;
    ({ grid } = display);
    measure();
    if (editor && editor.place.row !== selection.cell?.row) close();
    refusals.draw();
    followInspector();
    paint();
    rows.el.setAttribute("aria-label", display.label);
    rows.el.setAttribute("aria-readonly", String(!grid.editable));
    add.hidden = remove.hidden = !grid.held;
    newColumn.hidden = !grid.editable || client.isDashboard || client.setup.locked;
    waiting.hidden = !grid.waiting;
    const { words = "", count = 0 } = grid.waiting ?? {};
    setText(awaited, `${words} `);
    setText(clearWaiting, count > 1 ? `Clear all ${count.toLocaleString("en")}` : "Clear it");
    const notes = [
      plural(grid.length.toLocaleString("en"), "row"),
      grid.unshown && `${plural(grid.unshown, "more column")} not shown`,
      grid.keys.length > 0 && `overrides follow ${grid.keys.join(", ")}`,
    ];
    setText(summary, notes.filter(Boolean).join(" · "));
  }

  return {
    el: h("div.table", {}, rows.el, waiting, problem, refusals.el),
    summary,
    tools: h("div.tools", {}, restore, add, remove, newColumn),
    draw,
    remove: () => CLIPBOARD.forEach((type) => document.removeEventListener(type, onClipboard)),
  };
}
