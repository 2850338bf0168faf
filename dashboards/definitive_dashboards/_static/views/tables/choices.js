// The buttons under a question about how a text is to be read.

import { button, h } from "../../display/dom.js";

/**
 * A press calls `again` with the `answers` so far and its own, to send with the same request.
 * `onwithdraw` is called if the user gives the request up.
 */
export function choiceButtons({ keyword, choices = [] }, answers, again, onwithdraw) {
  // One may appear under the pointer, so the second half of a double click must not press it.
  const choice = ([words, answer]) =>
    button(words, () => again({ ...answers, [keyword]: answer }), "tool.answer", {
      "data-once": true,
    });
  return choices.length > 0 && h("span.row.readings", { onwithdraw }, choices.map(choice));
}

/** Give up a request that is waiting for an answer. Returns whether there was one. */
export function withdrawQuestion(root) {
  return root.querySelector(".readings")?.dispatchEvent(new Event("withdraw")) ?? false;
}
