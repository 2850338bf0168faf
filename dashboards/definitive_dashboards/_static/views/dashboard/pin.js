// Pin: keep the present state, to compare every number and chart with it.

import { button, fill, h, setText, whenChanged } from "../../display/dom.js";

export function createPin(client) {
  const words = h("div");
  const isPinned = () => Boolean(client.frame.results?.pinned);
  const toggle = button("", () => client.send("pin", { pinned: !isPinned() }), "outlined");
  const el = h("div.pin", {}, words, toggle);

  const drawCauses = whenChanged((causes) => {
    if (!causes) return fill(words, "Pin these figures, to see how a change moves them.");
    if (!causes.length) return fill(words, "Pinned. Now change something, to compare.");
    const items = causes.map((cause) => h("li", {}, cause));
    fill(words, "Compared with what you pinned:", h("ul", {}, items));
  });

  function draw() {
    el.hidden = !client.isDashboard;
    drawCauses(client.frame.results?.pinned?.causes);
    setText(toggle, isPinned() ? "Unpin" : "Pin");
  }

  return { el, draw };
}
