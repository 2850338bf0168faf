// A control for each sort of input. Each gives `createField` its `control`, `read` and `write`.

import { button, h, uniqueId } from "../display/dom.js";
import { textBox } from "../display/field.js";
import { setValue } from "../display/field_undo.js";

/** A box of text, beside another way to fill it in. `toOther` gives that one's value. */
function paired(box, other, toOther, ...more) {
  other.addEventListener("input", () => setValue(box, other.value));
  const show = () => other.matches(":active") || (other.value = toOther(box.value));
  box.addEventListener("input", show);
  const write = (text) => {
    setValue(box, text);
    show();
  };
  return { control: h("div.paired", {}, box, other, more), read: () => box.value, write };
}

function number({ label, low, high, step }) {
  const box = textBox();
  box.addEventListener("keydown", (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    // Text such as 1,200 stands for the number that the model has.
    const now = [box.value, box.dataset.value].find((text) => text?.trim() && isFinite(text));
    if (!sign || !now || Math.abs(now) >= 1e15) return;
    event.preventDefault();
    const next = Number((Number(now) + sign * (step ?? 1)).toPrecision(15));
    box.value = Math.max(low ?? -Infinity, Math.min(high ?? Infinity, next));
    box.dispatchEvent(new InputEvent("input", { bubbles: true }));
  });
  if (typeof low !== "number" || typeof high !== "number") return { control: box };
  const fine = 10 ** Math.floor(Math.log10((high - low) / 100 || 1));
  const limits = { min: low, max: high, step: step ?? fine };
  const slider = h("input", { type: "range", ...limits, "aria-label": `${label} slider` });
  // While the slider leads, the box shows what the model has, in its format.
  let isSliding = false;
  slider.addEventListener("input", () => (isSliding = true));
  box.addEventListener("input", () => (isSliding = false));
  return {
    control: h("div.paired", {}, box, slider),
    slider,
    read: () => (isSliding ? slider.value : box.value),
    write: (text) => setValue(box, text),
    settle(text, isQuiet) {
      if (isSliding) setValue(box, text);
      if (isQuiet && !slider.matches(":active")) slider.value = box.dataset.value;
    },
  };
}

function date({ label }, attributes = {}) {
  const box = textBox({ placeholder: "25 Dec 2026", ...attributes });
  const picker = h("input.unseen", { type: "date", tabindex: -1, "aria-hidden": "true" });
  const open = button("▦", () => picker.showPicker(), "tool.square", {
    "aria-label": `${label} calendar`,
    title: "Choose from a calendar",
  });
  return paired(box, picker, (text) => text.match(/^\d{4}-\d\d-\d\d/)?.[0] ?? "", open);
}

function colour({ label }) {
  const picker = h("input", { type: "color", "aria-label": `${label} picker` });
  const canvas = h("canvas").getContext("2d");
  const asHex = (text) => {
    for (canvas.fillStyle of ["#000000", `#${text}`, text]);
    return canvas.fillStyle.startsWith("#") ? canvas.fillStyle : "#000000";
  };
  return paired(textBox({ placeholder: "#3366ff, or red" }), picker, asHex);
}

function group(label, style, ...children) {
  return h(`div.${style}`, { role: "group", "aria-label": label }, children);
}

/** The two ends of a range. `make` gives the control for one. */
const range = (make) => (shape) => {
  const ends = ["from", "to"].map((end) => {
    const label = `${shape.label} ${end}`;
    return make({ label }, { id: null, "aria-label": label, placeholder: end });
  });
  return {
    control: group(shape.label, `ends.${shape.sort}`, ...ends.map(({ control }) => control)),
    read: () => ends.map((end) => end.read()),
    write: (texts) => ends.forEach((end, n) => end.write(texts[n])),
  };
};

function plainEnd(_, attributes) {
  const control = textBox(attributes);
  return { control, read: () => control.value, write: (text) => setValue(control, text) };
}

function choices({ label, options }) {
  const boxes = options.map((value) => h("input", { type: "checkbox", value }));
  const ticks = boxes.map((box) => h("label", {}, box, box.value));
  return {
    control: group(label, "ticks.scrolls", ticks),
    when: "choosing",
    read: () => boxes.filter((box) => box.checked).map((box) => box.value),
    write: (texts) => boxes.forEach((box) => (box.checked = texts.includes(box.value))),
  };
}

/** `words` gives what is shown for each option, where that is not the option itself. */
function choice({ options, words = {} }) {
  const items = options.map((value) => h("option", { value }, words[value] ?? value));
  return { control: h("select", { id: uniqueId() }, items), when: "choosing" };
}

function truth() {
  const control = h("input", { type: "checkbox", id: uniqueId() });
  const read = () => (control.checked ? "True" : "False");
  return { control, when: "choosing", read, write: (text) => (control.checked = text === "True") };
}

export const CONTROLS = {
  number,
  date,
  colour,
  choice,
  choices,
  truth,
  numbers: range(plainEnd),
  dates: range(date),
  text: () => ({ control: textBox() }),
  // Any other value, such as a list. It is not sent at each key, as half of one is seldom meant.
  value: () => ({ control: textBox({ placeholder: "A value" }), when: "leaving" }),
};
