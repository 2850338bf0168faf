// The History card: every step, and a click to go back or forward to it.

import { button, card, h, refill, whenChanged } from "../display/dom.js";

export function createHistory(client, act) {
  const list = h("ol.scrolls");

  const drawSteps = whenChanged((steps, done) => {
    const item = (text, step) => {
      const content = [
        h("span.number", {}, step || ""),
        h("code", {}, text.replaceAll("\n", " ⏎ ")),
      ];
      const attributes = { title: text, "data-key": step, "aria-current": step === done && "step" };
      const style = step > done ? "step.undone" : "step";
      return h(
        "li",
        {},
        button(content, () => act("go", { step }), style, attributes),
      );
    };
    refill(list, ["the beginning", ...steps].map(item));
    const current = list.children[done];
    const below = current.offsetTop + current.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, below), current.offsetTop);
  });

  return {
    el: card("History", "history", list),
    draw: () => drawSteps(client.frame.steps, client.frame.done),
  };
}
