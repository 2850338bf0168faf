// A model's Scout screen. The server draws it; here it is shown, and its events are sent back.

import { h, observe, problemLine, uniqueId } from "../display/dom.js";
import { createField, textBox } from "../display/field.js";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SENSES = { on: 1, motion: 2, enter: 4, leave: 8 };
// The numbers by which X11, and so Scout, knows its events.
const [KEY_PRESS, PRESS, RELEASE] = [2, 4, 5];

/** Make `node` into [tag, attributes, ...children]. Keeping the elements keeps the focus. */
function patched(node, wanted) {
  if (typeof wanted === "string") {
    return node?.nodeType === Node.TEXT_NODE && node.data === wanted ? node : new Text(wanted);
  }
  const [tag, attributes, ...children] = wanted;
  const element = node?.localName === tag ? node : document.createElementNS(SVG_NAMESPACE, tag);
  for (const name of element.getAttributeNames()) {
    if (!(name in attributes) && name !== "tabindex") element.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
  children.forEach((child, n) => {
    const old = element.childNodes[n];
    const fresh = patched(old, child);
    if (!old) element.append(fresh);
    else if (fresh !== old) old.replaceWith(fresh);
  });
  while (element.childNodes.length > children.length) element.lastChild.remove();
  return element;
}

function modifiersOf(event) {
  const held = [event.shiftKey, event.getModifierState("CapsLock"), event.ctrlKey, event.metaKey];
  const button = event.type === "pointerup" || (event.type === "keydown" && event.buttons);
  return held.reduce((sum, down, n) => sum + (down ? 2 ** n : 0), button ? 256 : 0);
}

/** Where an event happened in a pane, in the pane's own coordinates. A key acts at its middle. */
function pointIn(pane, [left, top, right, bottom], { clientX, clientY }) {
  const box = pane.querySelector("svg > rect").getBoundingClientRect();
  const across = clientX === undefined ? 0.5 : (clientX - box.left) / box.width;
  const down = clientY === undefined ? 0.5 : (clientY - box.top) / box.height;
  const [x, y] = [left + across * (right - left), top + down * (bottom - top)];
  return [x, y].map((n) => Math.round(n * 100) / 100);
}

export function createScreen(client) {
  const [glass, undrawn, problem] = [h("div.glass"), h("p.undrawn"), problemLine()];
  const el = h("div.screen", {}, glass, undrawn, problem);
  const textboxes = new Map();
  let picture = null;
  // The events of one gesture, such as a press and its release, are one step of the history.
  let gesture = uniqueId();

  async function assign(name, value, slot) {
    const reply = await client.move("event", { name, value, gesture }, slot && name);
    if (!reply.superseded) client.showRefusal(problem, reply);
  }

  /** Call `tell(set, point)` for an event in a pane that has this sense. */
  function listen(type, sense, tell) {
    glass.addEventListener(type, (event) => {
      const pane = event.target.closest("[data-input]");
      const input = pane && JSON.parse(pane.dataset.input);
      if (!(input?.senses & SENSES[sense]) || pane.contains(event.relatedTarget)) return;
      const set = (what, value) =>
        assign(`${input.window}_${what}${input.suffix}`, value, what === "mousePos");
      tell(set, pointIn(pane, input.corners, event), event);
    });
  }

  const click = (kind) => (set, point, event) => {
    if (kind === PRESS) gesture = uniqueId();
    set("mouse", [(event.button ?? 0) + 1, kind, modifiersOf(event), ...point]);
  };
  listen("pointerdown", "on", click(PRESS));
  listen("pointerup", "on", click(RELEASE));
  listen("pointerover", "enter", (set) => set("mouseEnter", 1));
  listen("pointerout", "leave", (set) => set("mouseLeave", 1));
  listen("pointermove", "motion", (set, point) => set("mousePos", point));
  listen("keydown", "on", (set, point, event) => {
    if (event.key === "Tab") return;
    gesture = uniqueId();
    if (event.key === "Enter") [PRESS, RELEASE].forEach((kind) => click(kind)(set, point, event));
    set("key", [event.keyCode, KEY_PRESS, modifiersOf(event), ...point]);
  });

  /** A real field over a TEXTBOX, placed in per cent so that it scales with the picture. */
  function overlay(pane, { window, typed }) {
    if (!textboxes.has(window)) {
      const control = textBox({ class: "textbox", "aria-label": window }, "textarea");
      control.classList.add("program"); // Enter adds a line.
      const send = (value, edit) =>
        client.move("event", { name: control.dataset.observable, value, edit });
      textboxes.set(window, createField(client, { control, send }));
      glass.append(control);
      el.append(textboxes.get(window).problem);
    }
    const field = textboxes.get(window);
    observe(field.control, typed, client.valueOf(typed));
    const [whole, face] = [picture.viewBox.baseVal, pane.querySelector("svg")];
    const share = (length, of) => `${(100 * length) / of}%`;
    Object.assign(field.control.style, {
      left: share(face.x.baseVal.value - whole.x, whole.width),
      top: share(face.y.baseVal.value - whole.y, whole.height),
      width: share(face.width.baseVal.value, whole.width),
      height: share(face.height.baseVal.value, whole.height),
    });
    const [sort, text] = client.valueOf(typed);
    field.follow(sort === "text" ? text : "");
  }

  function draw() {
    undrawn.textContent = client.frame.undrawn.join("\n");
    [glass.hidden, undrawn.hidden] = [!client.frame.screen, !undrawn.textContent];
    el.hidden = glass.hidden && undrawn.hidden;
    if (glass.hidden) return;
    picture = patched(picture, client.frame.screen);
    if (!picture.parentNode) glass.prepend(picture);
    for (const part of picture.querySelectorAll("[data-window], [data-figure]")) {
      const name = part.dataset.window ?? part.dataset.figure;
      observe(part, name, client.valueOf(name));
    }
    const shown = new Set();
    for (const pane of picture.querySelectorAll(":scope > g")) {
      const input = JSON.parse(pane.dataset.input ?? "{}");
      if (input.typed) overlay(pane, input);
      if (input.typed) shown.add(input.window);
      if (input.senses & SENSES.on) {
        pane.setAttribute("role", "button");
        pane.setAttribute("aria-label", pane.textContent || input.window);
        pane.setAttribute("tabindex", 0);
      } else pane.removeAttribute("tabindex");
    }
    for (const [window, field] of textboxes) field.control.hidden = !shown.has(window);
  }

  return { el, draw };
}
