// Undo and redo within a field. A browser keeps one list for the whole page, so its Ctrl+Z in one
// field goes on to alter the others.

import { isTyping } from "./dom.js";

const MOST_REMEMBERED = 200;
// For each field: its earlier and later states, and the kind of its last edit.
const memories = new WeakMap();

function stateOf({ value, selectionStart, selectionEnd }) {
  return [value, selectionStart, selectionEnd];
}

/** Put text in a field. What was typed there before can no longer be brought back. */
export function setValue(field, text) {
  if (field.value === text) return;
  field.value = text;
  forgetTyping(field);
}

export function forgetTyping(field) {
  memories.delete(field);
}

/** "undo" or "redo", if that is what these keys mean. */
export function historyKey({ key, shiftKey, ctrlKey, metaKey, altKey }) {
  const meaning = { z: shiftKey ? "redo" : "undo", y: "redo" }[key?.toLowerCase()];
  return (ctrlKey || metaKey) && !altKey ? meaning : undefined;
}

function travel(field, way) {
  const memory = memories.get(field);
  const state = memory?.[way].pop();
  if (!state) return;
  memory[way === "undo" ? "redo" : "undo"].push(stateOf(field));
  memory.kind = null;
  field.value = state[0];
  field.setSelectionRange(state[1], state[2]);
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
}

/** Give each field within `root` an undo of its own. Those of a user's own board keep theirs. */
export function separateUndo(root) {
  const isOurs = (event) => isTyping(event) && event.composedPath()[0] === event.target;
  root.addEventListener("keydown", (event) => {
    if (!isOurs(event) || !historyKey(event)) return;
    event.preventDefault();
    travel(event.target, historyKey(event));
  });
  root.addEventListener("beforeinput", (event) => {
    if (!isOurs(event)) return;
    const { target: field, inputType: kind } = event;
    // This comes from a menu, or from keys that were pressed somewhere else.
    if (kind.startsWith("history")) return event.preventDefault();
    const { undo = [], kind: last } = memories.get(field) ?? {};
    const goesOn = kind === last && field.selectionStart === field.selectionEnd;
    if (!goesOn || event.data === " ") undo.push(stateOf(field));
    memories.set(field, { undo: undo.slice(-MOST_REMEMBERED), redo: [], kind });
  });
}
