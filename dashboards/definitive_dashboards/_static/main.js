// The workbench: it puts the parts of the page together.

import { Bench } from "./bench.js";
import { createInputsBoard } from "./boards/inputs.js";
import { createMastermindBoard } from "./boards/mastermind.js";
import { createPebblesBoard } from "./boards/pebbles.js";
import { createWordgameBoard } from "./boards/wordgame.js";
import { button, card, h, isTyping, setText, whenChanged } from "./dom.js";
import { createBusyMark, createHeader, createNotices } from "./header.js";
import { createHistory } from "./history.js";
import { createInput } from "./input.js";
import { createInspector } from "./inspector.js";
import { keepWork } from "./keeping.js";
import { createLesson } from "./lessons/lesson.js";
import { createScreen } from "./screen.js";
import { createViews } from "./views.js";

const BOARDS = {
  inputs: createInputsBoard,
  wordgame: createWordgameBoard,
  mastermind: createMastermindBoard,
  pebbles: createPebblesBoard,
};

function createBoard(bench, component) {
  if (bench.setup.board === "custom") {
    return {
      el: card("Board", "board.custom", h("div.scrolls", {}, component.get_child("custom_board"))),
      draw() {},
    };
  }
  const board = BOARDS[bench.setup.board](bench);
  const broken = h(
    "p.problem",
    {},
    "The board cannot show the model as it now is. Undo, or restore what you redefined.",
  );
  const withheld = h("p.note.withheld", { role: "status" });
  const forgetRefusals = whenChanged(() =>
    board.el.querySelectorAll(".problem").forEach((problem) => setText(problem, "")),
  );
  const draw = () => {
    const names = bench.frame.withheld.join(", ");
    withheld.hidden = !names;
    setText(
      withheld,
      names &&
        `The score is hidden, because redefining ${names} could give the secret away. Undo, restore it, or end the game.`,
    );
    [board.el.hidden, broken.hidden] = [
      Boolean(bench.frame.board.broken),
      !bench.frame.board.broken,
    ];
    if (broken.hidden) board.draw(bench.frame.board);
    forgetRefusals(bench.jumps);
  };
  return {
    el: card("Board", "board", bench.add(createScreen(bench)), withheld, board.el, broken),
    draw,
  };
}

/** Panel's page leaves out what a phone and a screen reader need. */
function completeDocument({ page }) {
  document.documentElement.lang ||= "en";
  if (!document.querySelector("meta[name=viewport]")) {
    document.head.append(
      h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    );
  }
  if (page) document.title = `${page.title} · Definitive`;
}

async function assemble(bench, component, root, notices) {
  async function act(request, details) {
    const reply = await bench.send(request, details);
    notices.clear("refusal");
    if (reply.error) notices.show("refusal", reply.error);
    return reply;
  }

  // Nothing is drawn until the kept work is back, so nothing typed can be lost to it.
  const lesson = bench.setup.page?.lesson && (await createLesson(bench, notices));
  if (bench.setup.page && !lesson) bench.add(await keepWork(bench, notices, act));
  const header = createHeader(bench, root, { act, notices });
  const parts = [
    ...(lesson ? [lesson] : []),
    createBoard(bench, component),
    createViews(bench),
    createInspector(bench),
    createInput(bench),
    createHistory(bench, act),
  ];
  const cards = h(
    bench.setup.served ? "main.cards" : "div.cards",
    {},
    parts.map((part) => bench.add(part)),
  );
  cards.classList.toggle("wide-board", bench.setup.board === "custom");
  cards.classList.toggle("with-lesson", Boolean(lesson));
  root.append(bench.add(header), notices.el, cards);
  bench.draw();
  header.takeOver();

  // On a page of its own the keys work wherever the focus is; in a notebook, only within it.
  (bench.setup.served ? document : root).addEventListener("keydown", (event) => {
    const request = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key?.toLowerCase()];
    // In a field these keys undo typing.
    if (!request || !(event.ctrlKey || event.metaKey) || isTyping(event)) return;
    event.preventDefault();
    act(request);
  });
}

export function render({ model: component, view }) {
  const bench = new Bench(component);
  const notices = createNotices();
  // The last two keep JupyterLab from taking our keys as its own shortcuts, and our text as TeX.
  const root = h("div.bench.mathjax_ignore", { "data-lm-suppress-shortcuts": true });
  if (bench.setup.served) {
    completeDocument(bench.setup);
    view.model.document.on_event("connection_lost", () => {
      const kept = bench.setup.page ? " Your work is kept in this browser." : "";
      const reload = button("Reload", () => location.reload(), "outlined");
      notices.show("connection", `The connection to the server is lost.${kept}`, [reload]);
    });
  }
  root.append(bench.add(createBusyMark(bench)));
  assemble(bench, component, root, notices);
  return h("div.frame", {}, root);
}
