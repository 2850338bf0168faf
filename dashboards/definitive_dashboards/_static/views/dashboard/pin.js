// Pin: keep the present state, to compare every number and chart with it.

import { button, fill, h, setText, whenChanged } from "../../display/dom.js";

export function createPin(bench) {
  const words = h("div");
  const isPinned = () => Boolean(bench.frame.results?.pinned);
  const toggle = button("", () => bench.send("pin", { pinned: !isPinned() }), "outlined");
  const el = h("div.pin", {}, words, toggle);

  const drawCauses = whenChanged((causes) => {
    if (!causes) return fill(words, "Pin these figures, to see how a change moves them.");
    if (!causes.length) return fill(words, "Pinned. Now change something, to compare.");
    const items = causes.map((cause) => h("li", {}, cause));
    fill(words, "Compared with what you pinned:", h("ul", {}, items));
  });

  function draw() {
    el.hidden = !bench.isDashboard;
    drawCauses(bench.frame.results?.pinned?.causes);
    setText(toggle, isPinned() ? "Unpin" : "Pin");
  }

  return { el, draw };
}
