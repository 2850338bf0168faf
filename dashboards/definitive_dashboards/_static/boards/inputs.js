// The board of a model that has none: a control for each input, and the results.

import {
  button,
  fill,
  h,
  observe,
  problemLine,
  quoted,
  setText,
  whenChanged,
} from "../display/dom.js";
import { labelledField } from "../display/field.js";
import { fitted } from "../display/numbers.js";
import { CONTROLS } from "./controls.js";
import { createPlay } from "./play.js";

const RESULT_ROOM = 28;

function inputField(client, shape) {
  const { name, label, sort, doc, fixed } = shape;
  if (sort === "other") {
    const text = button("", () => client.select(name), "clipped.link");
    const follow = () =>
      setText(observe(text, name, client.valueOf(name)), quoted(client.valueOf(name)));
    return { el: h("div.field", {}, h("span", {}, label), text), follow };
  }
  const send = (text, edit) => client.send("set", { name, sort, text, edit });
  const { settle, slider, ...control } = CONTROLS[sort](shape);
  const field = labelledField(client, { name, label, doc, send, ...control });
  const { el } = field;
  el.classList.toggle("compact", sort === "number");
  if (slider) {
    const play = createPlay(client, shape, slider);
    field.control.after(play.el);
    // Play stops when the user touches the field.
    ["pointerdown", "keydown"].forEach((type) =>
      field.control.addEventListener(type, ({ key }) => key === "Tab" || play.stop()),
    );
  }
  if (fixed) el.querySelectorAll("input, select, button").forEach((each) => (each.disabled = true));
  return {
    el,
    follow(text) {
      field.follow(text);
      settle?.(text, !client.unanswered);
    },
  };
}

/** A part's inputs are named after it, since two parts may have the same ones. */
function partField(client, shape, isFirst) {
  const field = inputField(client, { ...shape, label: `${shape.part}: ${shape.label}` });
  fill(field.el.firstChild, h("span.unseen", {}, `${shape.part}: `), shape.label);
  return { ...field, el: h("div.stack", {}, isFirst && h("h3", {}, shape.part), field.el) };
}

export function createInputsBoard(client) {
  const [inputs, extras, results] = [
    h("div.stack.inputs"),
    h("div.stack"),
    h("div.stack.results-list"),
  ];
  const problem = problemLine();
  // For each input: its field, and the shape for which that was made.
  const fields = new Map();

  /** Fields stay where they are, since one that is moved or made again loses its focus. */
  function drawFields(controls) {
    const names = new Set(controls.map(({ name }) => name));
    for (const [name, { el }] of fields) if (!names.has(name) && fields.delete(name)) el.remove();
    controls.forEach(({ text, ...shape }, n) => {
      const isFirst = shape.part !== controls[n - 1]?.part;
      const [old, made] = [fields.get(shape.name), JSON.stringify([shape, shape.part && isFirst])];
      const create = shape.part ? partField : inputField;
      const field = old?.made === made ? old : { ...create(client, shape, isFirst), made };
      const hadFocus = old?.el.matches(":focus-within");
      if (field !== old) old?.el.remove();
      if (inputs.children[n] !== field.el) inputs.insertBefore(field.el, inputs.children[n]);
      fields.set(shape.name, field);
      field.follow(text);
      if (hadFocus && field !== old) field.el.querySelector("input, select")?.focus();
    });
  }

  const others = (count, what) =>
    count > 0 && h("p.faint", {}, `The Sheet has the other ${count.toLocaleString("en")} ${what}.`);
  const press = async (name) => client.showRefusal(problem, await client.move("press", { name }));
  const drawExtras = whenChanged((buttons, more, isEmpty) =>
    fill(
      extras,
      others(more, "inputs"),
      isEmpty && h("p.faint", {}, "An observable that holds a value gets a control here."),
      buttons.map(({ name, label }) => button(label, () => press(name), "outlined")),
    ),
  );

  function result([name, label]) {
    const value = client.valueOf(name);
    const text = value[0] === "failed" ? "⚠ failed" : fitted(quoted(value), RESULT_ROOM);
    const shown = observe(h("dd", { title: value[1] }, text), name, value);
    return h("div", { onclick: () => client.select(name) }, h("dt", {}, label), shown);
  }

  function draw({ controls, buttons, more, ...board }) {
    drawFields(controls);
    drawExtras(buttons, more[0], !controls.length && !client.isDashboard);
    const section = (title, names) =>
      names.length > 0 && [h("h3", {}, title), h("dl", {}, names.map(result))];
    if (client.isDashboard) return fill(results);
    fill(
      results,
      [section("Results", board.results), others(more[1], "results")],
      [section("Along the way", board.steps), others(more[2], "definitions")],
    );
  }

  return { el: h("div.scrolls.stack", {}, inputs, extras, problem, results), draw };
}
