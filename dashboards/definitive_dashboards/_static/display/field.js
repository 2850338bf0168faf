// A field: a control that shows something of the model, and changes it. All follow one rule.
//
// An *edit* is a run of keystrokes, and is one change, from the value before the first of them. If
// its text is refused, the model has that value again. The text stays in the field, marked, until
// it is mended or Escape drops it.

import { CODE_FIELD, applies, button, fill, h, observe, problemLine, uniqueId } from "./dom.js";
import { forgetTyping, setValue } from "./field_undo.js";

// In milliseconds. A refusal is not shown at once, since the text may be only half typed.
const REFUSAL_DELAY = 500;

export function textBox(attributes = {}, tag = "input") {
  return h(tag, { ...CODE_FIELD, type: tag === "input" && "text", id: uniqueId(), ...attributes });
}

/**
 * `send(text, edit)` sends the text to the session, and returns a promise of the reply. `edit` is
 * an id that all the keystrokes of one edit share. `when` says when to send:
 *   "typing"   at each key or drag
 *   "choosing" at each choice, which is a change of its own
 *   "leaving"  on Enter, or when the focus leaves
 *   "asked"    on Enter alone
 * `control` may hold several inputs, if `read` and `write` say what their text is.
 */
export function createField(client, { control, send, when = "typing", onDone, ...access }) {
  const { read = () => control.value, write = (text) => setValue(control, text) } = access;
  const { problem = problemLine() } = access;
  const inputs = () => (control.type ? [control] : [...control.querySelectorAll("input")]);
  const isShown = (text) => JSON.stringify(read()) === JSON.stringify(text);
  let modelText = null;
  // Whether the text is "unsent", "sent" or "refused". It is null if the model has this value.
  let state = null;
  // Whether the text is the user's own spelling of what the model has, such as 1,200.
  let isOwnSpelling = false;
  let edit = uniqueId();
  let jumps = client.jumps;
  // The promise of the reply to the text last sent; the timer that delays a refusal; the latest
  // refusal; and the refusal that is on show.
  let [latest, timer, refusal, shown] = [null, null, {}, null];

  function showRefusal(reply = {}) {
    clearTimeout(timer);
    refusal = reply;
    // The same refusal is not drawn again, since one of its buttons may be half way through a
    // click.
    if (reply === shown && problem.textContent) return;
    const { error, excerpt, choices = [] } = (shown = reply);
    const canChoose = choices.length > 0 && typeof read() === "string";
    const choice = ([words, text]) => button(words, () => choose(text), "tool.answer");
    fill(
      problem,
      error,
      excerpt && h("code.excerpt", {}, excerpt.slice(1)),
      canChoose && h("span.row", {}, choices.map(choice)),
    );
    inputs().forEach((input) => {
      input.setAttribute("aria-invalid", String(Boolean(error)));
      input.setAttribute("aria-describedby", problem.id);
    });
  }

  function choose(text) {
    write(text);
    inputs()[0].focus();
    apply();
  }

  /** Show what the model has. */
  function revert() {
    [state, isOwnSpelling, latest, edit] = [null, false, null, uniqueId()];
    write(modelText);
    showRefusal();
  }

  async function submit() {
    [state, isOwnSpelling] = ["sent", false];
    const mine = (latest = send(read(), when === "typing" ? edit : undefined));
    const reply = await mine;
    if (latest !== mine) return reply;
    const isBeingTyped = when === "typing" && control.matches(":focus-within");
    state = reply.error ? "refused" : null;
    isOwnSpelling = !state;
    if (when === "choosing" || !(reply.error || isBeingTyped)) revert();
    if (reply.error && isBeingTyped && !problem.textContent) {
      refusal = reply;
      clearTimeout(timer);
      timer = setTimeout(() => showRefusal(reply), REFUSAL_DELAY);
    } else showRefusal(reply);
    return reply;
  }

  async function apply() {
    const reply = await (state === "sent" ? latest : submit());
    if (!reply.error) onDone?.();
    return reply;
  }

  /** End the edit, so that the next keystroke begins another. */
  function finish() {
    edit = uniqueId();
    if (state === "refused") showRefusal(refusal);
    else if (when !== "typing" && state) return apply();
    else if (!state) onDone?.();
  }

  control.addEventListener("beforeinput", ({ target }) => {
    // Typing over the whole text begins a new edit.
    if (target.value && target.selectionEnd - target.selectionStart === target.value.length)
      edit = uniqueId();
  });
  control.addEventListener("pointerdown", ({ target }) => {
    if (target.type === "range") edit = uniqueId();
  });
  control.addEventListener("input", () => {
    if (when === "typing" || when === "choosing") return submit();
    state = isShown(modelText) && state !== "sent" ? null : "unsent";
    latest = null;
    if (!state) showRefusal();
  });
  control.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      revert();
      onDone?.();
    }
    if (!applies(event, control) || event.isComposing || when === "choosing") return;
    event.preventDefault();
    // What was refused may be taken now, if something else has changed.
    if (state === "refused" && when !== "typing") apply();
    else finish();
  });
  control.addEventListener("focusout", ({ relatedTarget }) => {
    // Another window has come to the front, or the focus has only moved within the control.
    if (control.matches(":focus-within") || control.contains(relatedTarget)) return;
    if (control.getRootNode().activeElement === control || when === "asked") return;
    if (isOwnSpelling) write(modelText);
    finish();
  });

  /** Take the model's text, and show it unless that would overwrite what the user is writing. */
  function follow(text) {
    const isNew = JSON.stringify(text) !== JSON.stringify(modelText);
    const hasJumped = jumps !== client.jumps;
    [modelText, jumps] = [text, client.jumps];
    const isDraft = state === "unsent" || (state && when === "asked");
    if (state !== "sent" && !isDraft && (isNew || hasJumped)) revert();
    else if (hasJumped) showRefusal();
  }

  return {
    control,
    problem,
    follow,
    apply,
    showRefusal,
    /** The reply to the text that was last sent. */
    get answer() {
      return latest;
    },
    /** The text, if the model does not have it. */
    get draft() {
      return state && state !== "sent" ? read() : undefined;
    },
    /** Begin to edit another observable, given its text in the model and any draft of it. */
    start(text, draft) {
      modelText = text;
      revert();
      inputs().forEach(forgetTyping);
      if (draft === undefined) return;
      write(draft);
      state = "unsent";
    },
  };
}

/** A field with a label, for the observable of that name. */
export function labelledField(client, { name, label, doc, ...options }) {
  const field = createField(client, options);
  const { control } = field;
  const main = control.type ? control : control.querySelector("[id]");
  const caption = h(main ? "label" : "span", { for: main?.id, title: doc }, label);
  const follow = (text) => {
    observe(main ?? control, name, client.valueOf(name));
    field.follow(text);
  };
  const el = h("div.field", {}, caption, control, field.problem);
  return Object.assign(Object.create(field), { el, caption, follow });
}

/** A whole number that sets the size of a game, and so ends the one that is being played. */
export function sizeField(client, name, label) {
  const send = (text) => client.move("size", { name, text });
  const control = textBox({ inputmode: "numeric" });
  return labelledField(client, { name, label, control, send, when: "leaving" });
}
