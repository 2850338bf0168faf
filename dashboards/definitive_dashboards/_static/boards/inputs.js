// The board of a model that has none: a control for each input, and the results.

import { button, fill, h, observe, problemLine, quoted, setText, whenChanged } from "../dom.js";
import { fitted } from "../numbers.js";
import { boundField } from "./fields.js";

const RESULT_ROOM = 28;

function inputControl(bench, { name, label, type, doc, fixed, options, low, high, step }) {
  const send = (text, burst = null) => bench.move("input", { name, sort: type, text, burst });
  const make = (extra, attributes = {}) =>
    boundField(bench, {
      name,
      label,
      send,
      ...extra,
      attributes: { title: doc, disabled: fixed, ...attributes },
    });
  if (type === "other") {
    const text = h("code.clipped");
    const follow = () => setText(observe(text, name, bench.valueOf(name)), bench.valueOf(name)[1]);
    return { el: h("div.field", {}, h("span", {}, label), text), follow };
  }
  if (type === "truth") {
    let [unanswered, known] = [0, false];
    // The answer to an earlier request must not take back a click that is still on its way.
    const show = () => unanswered || (field.control.checked = known);
    async function tick() {
      unanswered += 1;
      const reply = await send(field.control.checked ? "True" : "False");
      unanswered -= 1;
      show();
      return reply;
    }
    const field = make({ send: tick }, { type: "checkbox" });
    field.el.classList.add("check");
    const follow = (text) => {
      field.follow(text);
      known = text === "True";
      show();
    };
    return { el: field.el, follow };
  }
  if (type === "choice") {
    const field = make({ tag: "select", send: (text) => send(text) });
    fill(
      field.control,
      options.map((option) => h("option", { value: option }, option)),
    );
    return field;
  }
  if (type.startsWith("date")) return make({ event: "change" }, { type, step: 1 });
  if (type !== "number") return make({ event: type === "text" ? "input" : "change" });

  const limits = { min: low, max: high, step: step ?? "any" };
  // A number half typed, such as a lone minus, reads as empty. It is no cause for complaint yet.
  const field = make(
    { send: (text, burst) => (text ? send(text, burst) : {}) },
    { type: "number", ...limits },
  );
  field.control.addEventListener(
    "change",
    () => field.control.value || field.complain("Type a number."),
  );
  if (typeof low !== "number" || typeof high !== "number") return field;
  const fine = 10 ** Math.floor(Math.log10((high - low) / 100 || 1));
  const slider = h("input", {
    type: "range",
    ...limits,
    step: step ?? fine,
    disabled: fixed,
    "aria-label": `${label} slider`,
  });
  slider.oninput = () => field.submit((field.control.value = slider.value));
  slider.onchange = field.endBurst;
  field.control.after(slider);
  const follow = (text) => {
    field.follow(text);
    if (!slider.matches(":active")) slider.value = text;
  };
  return { el: field.el, follow };
}

export function createInputsBoard(bench) {
  const [inputs, results, problem] = [h("div.stack"), h("dl.results-list"), problemLine()];
  const heading = h("h3", {}, "Results");
  let controls = [];

  const press = async (name) => setText(problem, (await bench.move("press", { name })).error ?? "");
  const build = whenChanged((shapes, buttons, more) => {
    controls = shapes.map((shape) => inputControl(bench, shape));
    fill(
      inputs,
      controls.map(({ el }) => el),
      more > 0 && h("p.faint", {}, `The other ${more} inputs are in the sheet.`),
      !controls.length && h("p.faint", {}, "An observable that holds a value gets a control here."),
      buttons.map(({ name, label }) => button(label, () => press(name), "outlined")),
    );
  });

  function draw(board) {
    build(
      board.controls.map((control) => ({ ...control, text: null })),
      board.buttons,
      board.more,
    );
    controls.forEach((control, n) => control.follow(board.controls[n].text));
    heading.hidden = !board.results.length;
    const result = (name) => {
      const value = bench.valueOf(name);
      const text = value[0] === "failed" ? "⚠ failed" : fitted(quoted(value), RESULT_ROOM);
      return h(
        "div",
        {},
        h("dt", {}, name),
        observe(h("dd", { title: value[1] }, text), name, value),
      );
    };
    fill(results, board.results.map(result));
  }

  return { el: h("div.scrolls.stack", {}, inputs, problem, heading, results), draw };
}
