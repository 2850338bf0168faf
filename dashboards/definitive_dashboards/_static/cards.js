// The page's two views. Each has its own cards, and the board is in both.

import { createBoard } from "./boards/board.js";
import { createScreen } from "./boards/screen.js";
import { h } from "./display/dom.js";
import { createExplanation } from "./views/dashboard/explanation.js";
import { createPin } from "./views/dashboard/pin.js";
import { createResults } from "./views/dashboard/results.js";
import { createDisplays } from "./views/displays.js";
import { createHistory } from "./views/history.js";
import { createInput } from "./views/input.js";
import { createInspector } from "./views/inspector.js";
import { createTabs } from "./views/tabs.js";

const CONTROLS = "button, input, select, textarea";

/** `act` sends a request and reports a refusal. `component` gives the Panel component. */
export function createCards(client, { act, lesson, copy, component }) {
  const { served, locked, board: kind } = client.setup;
  const [screen, pin] = [createScreen(client), createPin(client)];
  const board = createBoard(client, act, component);
  const [results, explanation] = [createResults(client), createExplanation(client)];
  const [views, shown, inspector] = [createTabs, createDisplays, createInspector].map((create) =>
    create(client),
  );
  const [input, history] = [createInput(client), createHistory(client, act)];
  const middle = h("div.middle", {}, views.el, shown.el);
  const own = {
    dashboard: [results.el, explanation.el],
    workings: [middle, inspector.el, ...(locked ? [] : [input.el]), (copy || history).el],
  };
  const el = h(served ? "main.cards" : "div.cards", {}, lesson?.el, board.el);
  el.classList.toggle("wide-board", kind === "custom");
  el.classList.toggle("with-lesson", Boolean(lesson));
  el.classList.toggle("locked", locked);
  el.classList.toggle("copy", Boolean(copy));
  board.el.append(pin.el);
  let showing = null;

  /** The other view's cards leave the page, so nothing in it is ever out of date. */
  function arrange() {
    own[showing]?.forEach((card) => card.remove());
    ({ showing } = client.frame);
    el.append(...own[showing]);
    el.dataset.view = showing;
    if (client.isDashboard) results.stage.append(screen.el);
    else board.place(screen.el);
  }

  function draw() {
    if (showing !== client.frame.showing) arrange();
    const { isDashboard, frame } = client;
    el.classList.toggle("with-screen", Boolean(frame.screen) && kind !== "custom");
    el.classList.toggle("with-display", !isDashboard && frame.displays.length > 0);
    shown.show(isDashboard ? [] : frame.displays);
    const parts = [lesson, screen, board, pin, results, explanation, input, history];
    [...parts, ...(isDashboard ? [] : [views, inspector])].forEach((part) => part?.draw());
    if (copy) board.el.querySelectorAll(CONTROLS).forEach((control) => (control.disabled = true));
  }

  return { el, draw };
}
