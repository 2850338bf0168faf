// Controls that are tied to an observable.

import { CODE_FIELD, h, observe, problemLine, setText, uniqueId } from "../dom.js";

/**
 * A labelled field that sends its text on `event`, and shows a refusal beside itself.
 * `send(text, burst)` returns the reply. Edits with one burst become one step of the history.
 */
export function boundField(
  bench,
  { name, label, send, event = "input", attributes = {}, tag = "input" },
) {
  const problem = problemLine();
  const control = h(tag, {
    ...CODE_FIELD,
    id: uniqueId(),
    "aria-describedby": problem.id,
    ...attributes,
  });
  let burst = uniqueId();
  let unanswered = 0;
  let known = null;
  let jumps = bench.jumps;

  function complain(error) {
    setText(problem, error ?? "");
    control.setAttribute("aria-invalid", String(Boolean(error)));
  }

  function endBurst() {
    burst = uniqueId();
  }

  async function submit(text) {
    unanswered += 1;
    const reply = await send(text, burst);
    unanswered -= 1;
    complain(reply.error);
  }

  /** Show the model's text, unless it is only the echo of what the user is typing. */
  function follow(text) {
    observe(control, name, bench.valueOf(name));
    if ((text !== known || jumps !== bench.jumps) && !unanswered) {
      control.value = text;
      complain(null);
      endBurst();
    }
    [known, jumps] = [text, bench.jumps];
  }

  control.addEventListener(event, () => submit(control.value));
  control.addEventListener("blur", endBurst);
  const caption = h("label", { for: control.id }, label);
  const el = h("div.field", {}, caption, control, problem);
  return { el, caption, control, follow, submit, complain, endBurst };
}

/** A whole number that sets the size of a game. It is sent when finished, not key by key. */
export function sizeField(bench, name, label, min, max) {
  const send = (text) => bench.move("size", { name, text });
  return boundField(bench, {
    name,
    label,
    send,
    event: "change",
    attributes: { type: "number", min, max },
  });
}
