// The line in Input where a running script's question is answered.

import { CODE_FIELD, button, h, setText } from "../display/dom.js";
import { setValue } from "../display/field_undo.js";

/** `ask` resolves to the answer, or to null if the user stops the script. */
export function createQuestion() {
  let settle = null;
  const words = h("span");
  const field = h("input", { ...CODE_FIELD, type: "text" });

  function reply(answer) {
    if (!settle) return;
    settle(answer);
    settle = null;
    // Now, and not when the next question comes, so that a quick typist loses nothing.
    setValue(field, "");
  }

  field.onkeydown = ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) reply(field.value);
    if (key === "Escape") reply(null);
  };
  const el = h(
    "div.row.tight.question",
    { hidden: true },
    h("label", {}, words, field),
    button("Answer", () => reply(field.value), "solid"),
    button("Stop", () => reply(null), "outlined"),
  );

  function ask(question) {
    reply(null); // One script asks at a time.
    setText(words, question);
    el.hidden = false;
    field.focus();
    return new Promise((resolve) => (settle = resolve));
  }

  /** Put the line away, unless another script has begun to ask. */
  function close() {
    el.hidden = !settle;
  }

  return { el, ask, close };
}
