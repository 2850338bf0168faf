// The inspector: one observable, why it has its value, and the means to change it.

import {
  CODE_FIELD,
  button,
  card,
  fill,
  h,
  observe,
  problemLine,
  quoted,
  refill,
  setText,
} from "./dom.js";

const MOST_LINKS = 60;

/** A field that follows the model, except that it never overwrites what the user is writing. */
function draftField(label, apply, rows) {
  const field = h("textarea", { ...CODE_FIELD, rows, "aria-label": label });
  let known = { name: null, text: "" };
  field.onkeydown = (event) => {
    if (event.key === "Escape") field.value = known.text;
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    apply();
  };
  const follow = (name, text, force) => {
    if (force || name !== known.name || field.value === known.text) field.value = text;
    known = { name, text };
  };
  return { field, follow };
}

export function createInspector(bench) {
  const title = h("div.title");
  const [about, details] = [h("p.faint"), h("div.details")];
  const problem = problemLine();
  const formula = draftField("Formula", redefine, 3);
  const value = draftField("Value", setValue, 1);
  value.field.placeholder = "A value";
  const restore = button("Restore", () => ask("restore"), "outlined");
  const forget = button("Forget", () => ask("forget"), "outlined");
  let shown = null;

  async function ask(request, extra = {}) {
    const reply = await bench.send(request, { name: shown, ...extra });
    setText(problem, reply.error ? `Not applied. ${reply.error}` : "");
    if (reply.excerpt) problem.append(h("code.excerpt", {}, reply.excerpt.slice(1)));
    if (!reply.error) draw(true);
  }

  function redefine() {
    ask("define", { formula: formula.field.value });
  }

  function setValue() {
    ask("set", { text: value.field.value });
  }

  function link(place) {
    const { name } = bench.nodes[place];
    const held = bench.frame.values[place];
    const text = `${name} = ${held[0] === "failed" ? "⚠ failed" : quoted(held)}`;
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

  function working(pieces) {
    return pieces.map(({ text, name, untaken }) => {
      // Each alternative starts a line, as in a table of cases.
      const content = name
        ? h("mark", { title: name }, text)
        : text.replace(/\s+else\b/g, "\nelse");
      return untaken ? h("s", { title: "not taken" }, content) : content;
    });
  }

  function drawTitle(name, place) {
    const now = bench.frame.values[place];
    const old = bench.frame.events.find(([other]) => other === place)?.[2];
    const changed = old && old[0] !== "hidden" && quoted(old) !== quoted(now);
    const words = (held) => (held[0] === "failed" ? "⚠ failed" : quoted(held));
    const was = changed && [h("del", {}, words(old)), " → "];
    fill(
      title,
      h("code.name", {}, name),
      h("code", {}, was, observe(h("b", {}, words(now)), name, now)),
    );
  }

  function draw(applied = false) {
    const facts = bench.frame.inspector;
    [body.hidden, hint.hidden] = [!facts, Boolean(facts)];
    if (!facts) return [title, details].forEach((part) => fill(part));
    const { name, remarks, origin } = facts;
    const node = bench.nodes[bench.selected];
    if (name !== shown) setText(problem, "");
    shown = name;
    drawTitle(name, bench.selected);
    setText(about, facts.doc ?? "");
    formula.follow(name, node.formula ?? "", applied);
    formula.field.placeholder =
      node.formula === "" ? "Defined in Python" : "No formula: it holds a value";
    value.follow(name, facts.literal, applied);
    restore.hidden = !facts.restorable;
    forget.hidden = !facts.forgettable;
    const toOrigin = () => bench.select(origin);
    refill(
      details,
      (facts.working.length > 0 || remarks.length > 0) && h("h3", {}, "Why"),
      facts.working.length > 0 && h("code.working", {}, working(facts.working)),
      remarks.map((remark) => h("p.remark", {}, remark)),
      origin && button(`Go to ${origin}`, toOrigin, "outlined", { "data-key": "origin" }),
      links("Reads", node.sources, "nothing"),
      links("Read by", node.dependents, "no definition"),
    );
  }

  const hint = h(
    "p.faint",
    {},
    "Choose an observable to see why it has its value, and to change it.",
  );
  const body = h(
    "div.scrolls.stack",
    {},
    title,
    about,
    formula.field,
    h("div.row", {}, button("Redefine", redefine, "outlined"), restore, forget),
    h("div.row.tight", {}, value.field, button("Set a value", setValue, "outlined")),
    problem,
    details,
  );
  return { el: card("Observable", "inspector", hint, body), draw: () => draw() };
}
