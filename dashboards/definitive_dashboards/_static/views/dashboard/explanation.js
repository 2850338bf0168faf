// The dashboard's answer to "why?": a number's formula and calculation, and links to what it reads.

import { button, fill, h, observe, displayText, refill, setText } from "../../display/dom.js";
import { fillBlanksButton, neighboursOf, sourceOf, calculationOf } from "../selection.js";
import { createSeek } from "./seek.js";

const [MOST_LINKS, LONGEST_TRAIL, LONGEST_FIGURE] = [30, 50, 14];
const WITHOUT_A_FORMULA = {
  input: "This is an input: nothing works it out.",
  missing: "",
  overridden: "",
  defined: "It comes with the rows of its table.",
};

export function createExplanation(client) {
  const [label, figure] = [h("h2"), h("b.figure")];
  const [change, doc, details] = [h("p.faint"), h("p.faint"), h("div.details")];
  const seek = createSeek(client);
  // Where links have led from, and where the last one led.
  let [trail, reached] = [[], null];
  let sighted = null;

  function follow(name) {
    trail = [...trail, client.frame.inspector.name].slice(-LONGEST_TRAIL);
    client.select((reached = name));
  }

  const back = button("‹ Back", () => client.select((reached = trail.pop())), "link");
  const close = button("×", () => client.select(null), "plain.square", { "aria-label": "Close" });

  function link({ name, label, value }) {
    const held = observe(
      h("span.held", { "aria-hidden": "true" }, displayText(value)),
      name,
      value,
    );
    const attributes = { "data-key": name, title: displayText(value) };
    return button([h("span.name", {}, label), held], () => follow(name), "lead", attributes);
  }

  function drawDetails(facts, node) {
    const [{ links, more }] = neighboursOf(client, MOST_LINKS);
    const formula = facts.cell && facts.restorable ? null : node.formula;
    const calculation = calculationOf({ select: follow }, facts);
    const isInput = node.formula === null && !facts.remarks.length;
    const isSaid = facts.calculation.some(({ name }) => name);
    const { origin } = facts;
    const isColumn = !facts.cell && client.valueOf(facts.name)[0] === "column";
    refill(
      details,
      isInput && h("p.remark", {}, WITHOUT_A_FORMULA[node.kind]),
      formula !== null && h("h3", {}, "Formula"),
      formula ? h("code.calculation", {}, formula) : sourceOf(facts),
      formula === "" && !facts.source && h("p.remark", {}, "It is defined in Python."),
      isColumn &&
        h("p.faint", {}, "This is a whole column. Click a cell of it for that row's working."),
      (isSaid || facts.remarks.length > 0) && h("h3", {}, "Why"),
      isSaid && calculation,
      facts.remarks.map((remark) => h("p.remark", {}, remark)),
      origin &&
        button(`Go to ${origin}`, () => follow(origin), "outlined", { "data-key": "origin" }),
      fillBlanksButton(client, facts),
      links.length > 0 && [h("h3", {}, "Reads"), links.map(link)],
      more > 0 && h("p.faint", {}, `and ${more} more`),
    );
  }

  function bringIntoSight() {
    const find = (selector) => el.parentNode.querySelector(`.results-area ${selector}`);
    const chosen = find(".chosen") ?? find('.grid[aria-readonly="false"] .current');
    chosen?.scrollIntoView({ block: "nearest" });
  }

  function draw() {
    const facts = client.isDashboard && client.frame.inspector;
    const hadFocus = body.matches(":focus-within");
    [body.hidden, hint.hidden] = [!facts, Boolean(facts)];
    el.classList.toggle("open", Boolean(facts));
    if (!client.unanswered && facts?.name !== reached) trail = [];
    back.hidden = !trail.length;
    if (facts) {
      const value = facts.value ?? client.valueOf(facts.name);
      setText(label, facts.label);
      fill(holder, figure);
      setText(observe(figure, facts.name, value), displayText(value));
      figure.classList.toggle("long", figure.textContent.length > LONGEST_FIGURE);
      setText(change, facts.difference ?? "");
      setText(doc, facts.doc ?? "");
      drawDetails(facts, client.nodes[client.selected]);
      seek.draw(facts, displayText(value));
    } else [holder, details].forEach((part) => fill(part));
    if (facts && sighted && facts.name !== sighted.name && !client.unanswered) bringIntoSight();
    if (!client.unanswered) sighted = { name: facts?.name };
    // The link that was pressed has gone, and the keyboard must not be left nowhere.
    if (hadFocus && (!facts || !body.matches(":focus-within") || back.matches("[hidden]:focus")))
      el.focus({ preventScroll: true });
  }

  const holder = h("div");
  const hint = h(
    "p.faint",
    {},
    "Click any number, chart title or cell to see where it comes from.",
  );
  const top = h("div.bar", {}, label, h("div.tools", {}, back, close));
  const body = h("div.scrolls.stack", {}, top, holder, change, doc, details, seek.el);
  const el = h(
    "section.card.explanation",
    { "aria-label": "Explanation", tabindex: -1 },
    hint,
    body,
  );
  el.addEventListener("keydown", ({ key }) => key === "Escape" && client.select(null));
  return { el, draw };
}
