// The inspector: one observable, why it has its value, and the means to change it.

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
} from "./dom.js";
import { createField, textBox } from "./field.js";
import { asCases } from "./notations.js";

const MOST_LINKS = 60;

export function createInspector(bench) {
  const title = h("div.title");
  const [about, details, neighbours] = [h("p.faint"), h("div.details"), h("div.details")];
  const problem = problemLine();
  let shown = null;

  /** Any refusal is shown under the row that asked. */
  function ask(request, details, row) {
    row.after(problem);
    return bench.send(request, { name: shown, ...details });
  }

  /** A field whose unapplied text waits while another observable is looked at. */
  function draftField(label, rows, request, detailsOf) {
    const control = textBox({ rows, "aria-label": label }, "textarea");
    const send = (text) => ask(request, detailsOf(text), control.closest(".row") ?? commands);
    const field = createField(bench, { control, send, problem, when: "asked" });
    const drafts = new Map();
    let [name, secret] = [null, null];
    const show = (text) => {
      // A draft may hold the very word that is now hidden.
      const isSpoiler = bench.frame.secret && bench.frame.secret !== secret;
      if (isSpoiler) drafts.clear();
      else if (name !== shown) drafts.set(name, field.draft);
      if (isSpoiler || name !== shown) field.start(text, drafts.get(shown));
      field.follow(text);
      [name, secret] = [shown, bench.frame.secret];
    };
    bench.onReply(({ error }, asked) => {
      if (asked.do === "rename" && asked.name === name && !error) name = asked.new_name.trim();
    });
    return { control, apply: field.apply, show };
  }

  const formula = draftField("Formula", 3, "define", (text) => ({
    formula: text,
    notation: bench.notation,
  }));
  const value = draftField("Value", 1, "set", (text) => ({ text }));
  const naming = draftField("Name", 1, "rename", (text) => ({ new_name: text }));
  value.control.placeholder = "A value";
  const command = (request) => async () =>
    bench.complain(problem, await ask(request, {}, commands));
  const restore = button("Restore", command("restore"), "outlined");
  const forget = button("Forget", command("forget"), "outlined");

  function link(place) {
    const { name } = bench.nodes[place];
    const held = bench.frame.values[place];
    const words = held[0] === "failed" ? "⚠ failed" : quoted(held);
    const text = bench.nodes[place].kind === "function" ? `ƒ ${name}` : `${name} = ${words}`;
    return observe(
      button(text, () => bench.select(name), "chip", { "data-key": name }),
      name,
      held,
    );
  }

  function links(heading, places, otherwise) {
    const more =
      places.length > MOST_LINKS && h("span.faint", {}, `and ${places.length - MOST_LINKS} more`);
    const list = h("div.chips", {}, places.slice(0, MOST_LINKS).map(link), more);
    return [h("h3", {}, heading), places.length ? list : h("p.faint", {}, otherwise)];
  }

  function working({ working: pieces, notation }) {
    return pieces.map(({ text, name, untaken }) => {
      const content = name ? h("mark", { title: name }, text) : asCases(text, notation);
      return untaken ? h("s", { title: "not taken" }, content) : content;
    });
  }

  function drawTitle(name, place) {
    const now = bench.frame.values[place];
    const old = bench.frame.events.find(([other]) => other === place)?.[2];
    const changed = old && old[0] !== "hidden" && quoted(old) !== quoted(now);
    const words = (held) => (held[0] === "failed" ? "⚠ failed" : quoted(held));
    const was = changed && old[0] !== "undefined" && [h("del", {}, words(old)), " → "];
    const held = bench.nodes[place].kind === "function" ? keywordOf(now) : words(now);
    fill(
      title,
      h("code.name", { title: name }, name),
      h("code.change", {}, was, observe(h("b", { title: now[1] }, held), name, now)),
    );
  }

  const forgetRefusal = whenChanged(() => setText(problem, ""));

  function draw() {
    const facts = bench.frame.inspector;
    [body.hidden, hint.hidden] = [!facts, Boolean(facts)];
    shown = facts?.name ?? null;
    if (!facts) {
      [formula, value, naming].forEach((field) => field.show(""));
      return [title, details, neighbours].forEach((part) => fill(part));
    }
    const { name, remarks, origin } = facts;
    const node = bench.nodes[bench.selected];
    forgetRefusal(name);
    drawTitle(name, bench.selected);
    setText(about, facts.doc ?? "");
    formula.show(node.formula ?? "");
    formula.control.classList.toggle("program", node.kind === "function");
    setter.hidden = node.kind === "function";
    formula.control.placeholder =
      node.formula === "" ? "Defined in Python" : "No formula: it holds a value";
    value.show(facts.literal);
    naming.show(name);
    renamer.hidden = !facts.renamable;
    restore.hidden = !facts.restorable;
    forget.hidden = !facts.forgettable;
    details.hidden = !facts.working.length && !remarks.length;
    const toOrigin = () => bench.select(origin);
    refill(
      details,
      h("h3", {}, "Why"),
      facts.working.length > 0 && h("code.working", {}, working(facts)),
      remarks.map((remark) => h("p.remark", {}, remark)),
      origin && button(`Go to ${origin}`, toOrigin, "outlined", { "data-key": "origin" }),
    );
    refill(
      neighbours,
      node.kind === "function"
        ? node.sources.length > 0 && links("Triggered by", node.sources)
        : links("Reads", node.sources, "nothing"),
      links("Read by", node.dependents, "no definition"),
    );
  }

  const hint = h(
    "p.faint",
    {},
    "Choose an observable to see why it has its value, and to change it.",
  );
  const setter = h(
    "div.row.tight",
    {},
    value.control,
    button("Set a value", value.apply, "outlined"),
  );
  const renamer = h(
    "div.row.tight",
    {},
    naming.control,
    button("Rename", naming.apply, "outlined"),
  );
  const commands = h("div.row", {}, button("Redefine", formula.apply, "outlined"), restore, forget);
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
  return { el: card("Observable", "inspector", hint, body), draw };
}
