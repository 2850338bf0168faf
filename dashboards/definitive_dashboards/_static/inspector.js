// The inspector: one observable, why it has its value, and the means to change it.

import {
  CODE_FIELD,
  applies,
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
import { asCases } from "./notations.js";

const MOST_LINKS = 60;

/** A field that follows the model, except that it never overwrites what the user is writing. */
function draftField(label, apply, rows) {
  const field = h("textarea", { ...CODE_FIELD, rows, "aria-label": label });
  const drafts = new Map();
  let known = { name: null, text: "" };
  field.onkeydown = (event) => {
    if (event.key === "Escape") field.value = known.text;
    if (!applies(event, field)) return;
    event.preventDefault();
    apply();
  };
  const follow = (name, text) => {
    if (field.value === known.text) drafts.delete(known.name);
    else drafts.set(known.name, field.value);
    const wanted = drafts.get(name) ?? text;
    if (field.value !== wanted) field.value = wanted;
    known = { name, text };
  };
  const drop = (name) => {
    drafts.delete(name);
    if (name === known.name) field.value = known.text;
  };
  const dropAll = () => [known.name, ...drafts.keys()].forEach(drop);
  return { field, follow, drop, dropAll };
}

export function createInspector(bench) {
  const title = h("div.title");
  const [about, details, neighbours] = [h("p.faint"), h("div.details"), h("div.details")];
  const problem = problemLine();
  const formula = draftField("Formula", redefine, 3);
  const value = draftField("Value", setValue, 1);
  value.field.placeholder = "A value";
  const restore = button("Restore", () => ask("restore"), "outlined");
  const forget = button("Forget", () => ask("forget"), "outlined");
  let shown = null;

  async function ask(request, extra = {}) {
    const name = shown;
    const reply = await bench.send(request, { name, ...extra });
    setText(problem, reply.error ? `Not applied. ${reply.error}` : "");
    if (reply.excerpt) problem.append(h("code.excerpt", {}, reply.excerpt.slice(1)));
    if (!reply.error) [formula, value].forEach((each) => each.drop(name));
  }

  function redefine() {
    ask("define", { formula: formula.field.value, notation: bench.notation });
  }

  function setValue() {
    ask("set", { text: value.field.value });
  }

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
  // A draft may hold the very word that is now hidden.
  const forgetDrafts = whenChanged(
    (secret) => secret && [formula, value].forEach((each) => each.dropAll()),
  );

  function draw() {
    forgetDrafts(bench.frame.secret);
    const facts = bench.frame.inspector;
    [body.hidden, hint.hidden] = [!facts, Boolean(facts)];
    if (!facts) return [title, details, neighbours].forEach((part) => fill(part));
    const { name, remarks, origin } = facts;
    const node = bench.nodes[bench.selected];
    forgetRefusal(name, bench.jumps);
    shown = name;
    drawTitle(name, bench.selected);
    setText(about, facts.doc ?? "");
    formula.follow(name, node.formula ?? "");
    formula.field.classList.toggle("program", node.kind === "function");
    setter.hidden = node.kind === "function";
    formula.field.placeholder =
      node.formula === "" ? "Defined in Python" : "No formula: it holds a value";
    value.follow(name, facts.literal);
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
  const setter = h("div.row.tight", {}, value.field, button("Set a value", setValue, "outlined"));
  const body = h(
    "div.scrolls.stack",
    {},
    title,
    about,
    formula.field,
    h("div.row", {}, button("Redefine", redefine, "outlined"), restore, forget),
    problem,
    details,
    setter,
    neighbours,
  );
  return { el: card("Observable", "inspector", hint, body), draw };
}
