// The inspector: one observable or cell, why it has its value, and the means to change it.

import {
  button,
  card,
  fill,
  h,
  keywordOf,
  observe,
  problemLine,
  quoted,
  refill,
  setText,
  whenChanged,
} from "../display/dom.js";
import { createField, textBox } from "../display/field.js";
import { fillBlanksButton, neighboursOf, sourceOf, calculationOf } from "./selection.js";

const MOST_LINKS = 60;

export function createInspector(client) {
  const title = h("div.title");
  const [about, details, neighbours] = [h("p.faint"), h("div.details"), h("div.details")];
  const problem = problemLine();
  let shown = null;

  /** Any refusal is shown under the row that asked. */
  function ask(request, details, row) {
    row.after(problem);
    return client.send(request, { name: shown, ...details });
  }

  /** A field whose unapplied text waits while another observable is looked at. */
  function draftField(label, rows, request, detailsOf) {
    const control = textBox({ rows, "aria-label": label }, "textarea");
    const send = (text) => ask(request, detailsOf(text), control.closest(".row") ?? commands);
    const field = createField(client, { control, send, problem, when: "asked" });
    const drafts = new Map();
    let [name, secret] = [null, null];
    const show = (text) => {
      // A draft may hold the very word that is now hidden.
      const isSpoiler = client.frame.secret && client.frame.secret !== secret;
      if (isSpoiler) drafts.clear();
      else if (name !== shown) drafts.set(name, field.draft);
      if (isSpoiler || name !== shown) field.start(text, drafts.get(shown));
      field.follow(text);
      [name, secret] = [shown, client.frame.secret];
    };
    client.onReply(({ error }, asked) => {
      if (asked.do === "rename" && asked.name === name && !error) name = asked.new_name.trim();
    });
    return { control, apply: field.apply, show };
  }

  const formula = draftField("Formula", 3, "define", (text) => ({
    name: client.nodes[client.selected].name, // A cell's formula is its column's.
    formula: text,
    notation: client.notation,
  }));
  const value = draftField("Value", 1, "set", (text) => ({ text }));
  const naming = draftField("Name", 1, "rename", (text) => ({ new_name: text }));
  value.control.placeholder = "A value";
  const command = (request) => async () =>
    client.showRefusal(problem, await ask(request, {}, commands));
  const restore = button("Restore", command("restore"), "outlined");
  const forget = button("Forget", command("forget"), "outlined");

  function link({ name, kind, value: held }) {
    const words = held[0] === "failed" ? "⚠ failed" : quoted(held);
    // Within a table, its other columns go by their own names.
    const table = client.frame.inspector.cell?.column.replace(/[^.]*$/, "");
    const short = table && name.startsWith(table) ? name.slice(table.length) : name;
    const text = kind === "function" ? `ƒ ${name}` : `${short} = ${words}`;
    return observe(
      button(text, () => client.select(name), "chip", { "data-key": name }),
      name,
      held,
    );
  }

  function chips(heading, { links, more }, otherwise) {
    const list = h(
      "div.chips",
      {},
      links.map(link),
      more > 0 && h("span.faint", {}, `and ${more} more`),
    );
    return [h("h3", {}, heading), links.length ? list : h("p.faint", {}, otherwise)];
  }

  function drawTitle({ name, cell, value }, place) {
    const now = value ?? client.frame.values[place];
    const old = !cell && client.frame.events.find(([other]) => other === place)?.[2];
    const changed = old && old[0] !== "hidden" && quoted(old) !== quoted(now);
    const words = (held) => (held[0] === "failed" ? "⚠ failed" : quoted(held));
    const isBrief = old && !["undefined", "column"].includes(old[0]);
    const was = changed && isBrief && [h("del", {}, words(old)), " → "];
    const held = client.nodes[place].kind === "function" ? keywordOf(now) : words(now);
    const where = cell && h("span.faint", {}, `${cell.place} · `);
    fill(
      title,
      h("code.name", { title: name }, name),
      h("code.change", {}, where, was, observe(h("b", { title: now[1] }, held), name, now)),
    );
  }

  const forgetRefusal = whenChanged(() => setText(problem, ""));

  function draw() {
    const facts = client.frame.inspector;
    [body.hidden, hint.hidden] = [!facts, Boolean(facts)];
    shown = facts?.name ?? null;
    if (!facts) {
      [formula, value, naming].forEach((field) => field.show(""));
      return [title, details, neighbours].forEach((part) => fill(part));
    }
    const { name, remarks, origin } = facts;
    const node = client.nodes[client.selected];
    forgetRefusal(name);
    drawTitle(facts, client.selected);
    setText(heading, facts.cell ? "Cell" : "Observable");
    setText(redefine, facts.cell ? "Redefine the column" : "Redefine");
    setText(set, facts.cell ? "Set this cell" : "Set a value");
    setText(about, facts.doc ?? "");
    formula.show(node.formula ?? "");
    formula.control.classList.toggle("program", node.kind === "function");
    const isFixed = client.setup.page?.copy || (locked && !facts.cell && node.kind !== "input");
    setter.hidden = node.kind === "function" || isFixed;
    formula.control.placeholder =
      node.formula === "" ? "Defined in Python" : "No formula: it holds a value";
    value.show(facts.literal);
    naming.show(name);
    renamer.hidden = !facts.renamable || locked;
    restore.hidden = !facts.restorable || isFixed;
    forget.hidden = !facts.forgettable || locked;
    details.hidden = !facts.calculation.length && !remarks.length && !facts.source;
    const toOrigin = () => client.select(origin);
    refill(
      details,
      h("h3", {}, "Why"),
      sourceOf(facts),
      calculationOf(client, facts),
      remarks.map((remark) => h("p.remark", {}, remark)),
      origin && button(`Go to ${origin}`, toOrigin, "outlined", { "data-key": "origin" }),
      fillBlanksButton(client, facts),
    );
    const [reads, readers] = neighboursOf(client, MOST_LINKS);
    refill(
      neighbours,
      node.kind === "function"
        ? reads.links.length > 0 && chips("Triggered by", reads)
        : chips("Reads", reads, "nothing"),
      chips("Read by", readers, "no definition"),
    );
  }

  const { locked } = client.setup;
  formula.control.readOnly = locked;
  const set = button("Set a value", value.apply, "outlined");
  const redefine = button("Redefine", formula.apply, "outlined", { hidden: locked });
  const hint = h(
    "p.faint",
    {},
    `Choose an observable to see why it has its value${locked ? "" : ", and to change it"}.`,
  );
  const setter = h("div.row.tight", {}, value.control, set);
  const renamer = h(
    "div.row.tight",
    {},
    naming.control,
    button("Rename", naming.apply, "outlined"),
  );
  const commands = h("div.row", {}, redefine, restore, forget);
  const body = h(
    "div.scrolls.stack",
    {},
    title,
    about,
    formula.control,
    commands,
    problem,
    details,
    setter,
    neighbours,
    renamer,
  );
  const el = card("Observable", "inspector", hint, body);
  el.tabIndex = -1;
  const heading = el.firstChild;
  return { el, draw };
}
