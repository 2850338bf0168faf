// The Board card: what a model is about, its screen, and the controls of its game or its inputs.

import { button, card, fill, h, setText, whenChanged } from "../display/dom.js";
import { createInputsBoard } from "./inputs.js";
import { createMastermindBoard } from "./mastermind.js";
import { createPebblesBoard } from "./pebbles.js";
import { createWordgameBoard } from "./wordgame.js";

const BOARDS = {
  inputs: createInputsBoard,
  wordgame: createWordgameBoard,
  mastermind: createMastermindBoard,
  pebbles: createPebblesBoard,
};

/** A Panel object of the user's. `component` gives the one that holds it now. */
function createCustomBoard(component) {
  const holder = h("div.scrolls");
  let shown = null;
  function draw() {
    if (shown !== component()) fill(holder, (shown = component()).get_child("custom_board"));
  }
  draw();
  return { el: card("Board", "board.custom", holder), draw, place: (screen) => screen.remove() };
}

function whyBroken({ redefined: names = [] }) {
  const way = names.length
    ? `Select what you redefined (${names.join(", ")}) and press Restore, or press Reset.`
    : "Take back your change, or press Reset.";
  return `The board cannot show the model as it now is. ${way}`;
}

export function createBoard(client, act, component) {
  if (client.setup.board === "custom") return createCustomBoard(component);
  const board = BOARDS[client.setup.board](client);
  const broken = h("p.problem");
  const [about, withheld] = [
    h("p.faint.about", { tabindex: 0 }),
    h("p.note.withheld", { role: "status" }),
  ];
  const leave = button("Close this example", () => act("begin"), "link");
  const drawAbout = whenChanged((words, isExample) => {
    fill(about, words, isExample && [" ", leave]);
    about.hidden = !about.textContent;
  });

  function draw() {
    const { frame, setup } = client;
    // A game's board speaks for itself, and needs the room.
    drawAbout(setup.board === "inputs" && frame.about, frame.origin.example);
    const names = frame.withheld.join(", ");
    withheld.hidden = !names;
    setText(
      withheld,
      names &&
        `The score is hidden, because redefining ${names} could give the secret away. Undo, restore it, or end the game.`,
    );
    [board.el.hidden, broken.hidden] = [Boolean(frame.board.broken), !frame.board.broken];
    if (broken.hidden) board.draw(frame.board);
    else setText(broken, whyBroken(frame.board));
  }

  const el = card("Board", "board", about, withheld, board.el, broken);
  return { el, draw, place: (screen) => about.after(screen) };
}
