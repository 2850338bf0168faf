// The board of Pebbles.

import {
  button,
  fill,
  h,
  isTyping,
  observe,
  plural,
  problemLine,
  refill,
  setText,
  whenChanged,
} from "../display/dom.js";
import { labelledField, sizeField, textBox } from "../display/field.js";
import { CONTROLS } from "./controls.js";

const MOST_DRAWN = 200;
const MOST_AT_FULL_SIZE = 30;
// One key is one move, so beyond a single digit a take is typed in a field.
const MOST_BUTTONS = 9;
const OPPONENTS = { classic: "classic (1980)", perfect: "perfect", none: "none (two people)" };

function playerName({ opponent }, seat) {
  const names = opponent === "none" ? ["Player 1", "Player 2"] : ["You", "The machine"];
  return names[seat === "human" ? 0 : 1];
}

function situation(board, reply) {
  const { winner, turn, opponent, moves, most, redefined } = board;
  if (winner)
    return `${playerName(board, winner)} ${playerName(board, winner) === "You" ? "win" : "wins"}!`;
  if (opponent === "none") return `${playerName(board, turn)} to move.`;
  if (turn === "machine")
    return `The machine has not moved. Its reply is ${reply}, and 1 to ${most} may be taken. Take for it, or start a new game.`;
  return moves.length
    ? `The machine took ${moves.at(-1)}. Your move.`
    : `Your move. ${redefined.length ? "The rules are redefined." : "The last pebble loses."}`;
}

function explanation({ count, max_take: most, redefined }) {
  if (redefined.length)
    return `The rules are redefined (${redefined.join(", ")}), so the usual reasoning may not hold. Select winning_take to see how it is worked out now.`;
  if (count < 1) return "Whoever took the last pebble has lost.";
  const [lap, spare] = [most + 1, (count - 1) % (most + 1)];
  const laps = Math.floor((count - 1) / lap);
  const sum = `${count} = 1 + ${laps} × ${lap}${spare ? ` + ${spare}` : ""}.`.replaceAll(
    " ",
    "\u00a0",
  );
  const pairs = `Any take can be answered so that the two add up to ${lap}`;
  if (count === 1) return "Lost for whoever is to move: only the last pebble is left.";
  if (!spare)
    return `Lost for whoever is to move. ${sum} ${pairs}, until only the last pebble is left.`;
  const then = laps
    ? `${pairs}, until the other side is left the last pebble.`
    : "That leaves the last pebble.";
  return `Won for whoever is to move. ${sum} Take ${spare}. ${then}`;
}

export function createPebblesBoard(client) {
  const sizes = {
    pile: sizeField(client, "pile", "Pile"),
    max_take: sizeField(client, "max_take", "Max take"),
  };
  const send = (opponent) => client.move("opponent", { opponent });
  const menu = CONTROLS.choice({ options: Object.keys(OPPONENTS), words: OPPONENTS });
  const opponent = labelledField(client, { name: "opponent", label: "Opponent", send, ...menu });
  const [pile, takes, left] = [
    h("div.pile", { "aria-hidden": "true" }),
    h("div.row"),
    h("p.count"),
  ];
  const [status, problem, reason] = [
    h("p.outcome", { role: "status", tabindex: -1 }),
    problemLine(),
    h("p.note"),
  ];
  let explaining = false;

  const attempt = async (...move) => client.showRefusal(problem, await client.move(...move));
  for (const size of Object.values(sizes)) {
    // After Enter, a digit is a move. So the focus leaves at once, and returns for a refusal.
    size.control.addEventListener("keydown", async ({ key }) => {
      if (key !== "Enter") return;
      status.focus();
      if ((await size.answer)?.error && status.matches(":focus")) size.control.focus();
    });
  }
  const take = (n) => attempt("take", { n });
  const amount = textBox({ inputmode: "numeric", "aria-label": "How many to take" });
  const takeTyped = () => {
    attempt("take_typed", { text: amount.value });
    amount.select();
  };
  amount.addEventListener("keydown", (event) => event.key === "Enter" && takeTyped());
  const typed = h("div.row.tight", {}, amount, button("Take", takeTyped, "solid"));
  const advice = h("p.faint");
  const why = button(
    "Why won or lost?",
    () => {
      explaining = !explaining;
      draw(client.frame.board);
    },
    "outlined",
  );

  why.hidden = Boolean(client.setup.page?.lesson); // There, it is for the learner to say why.

  const drawPile = whenChanged((count, most, lap, grouped) => {
    const drawn = Math.max(0, Math.min(count, MOST_DRAWN));
    const pebbles = Array.from({ length: drawn }, (_, n) => {
      const taken = drawn - n;
      return h(
        taken <= most ? "span.pebble.free" : "span.pebble",
        taken <= most ? { onclick: () => take(taken), title: `Take ${taken}` } : {},
      );
    });
    pile.style.setProperty("--size", Math.min(1, Math.sqrt(MOST_AT_FULL_SIZE / drawn)));
    // The groups are the last pebble, then whole laps, and then any pebbles that are left over.
    const groups = [pebbles.slice(0, 1)];
    for (let n = 1; n < drawn; n += lap) groups.push(pebbles.slice(n, n + lap));
    fill(
      pile,
      grouped && drawn === count && count
        ? groups.map((group) => h("span.lap", {}, group))
        : pebbles,
      drawn < count && h("span.faint", {}, `and ${count - drawn} more`),
    );
    const offered = Array.from({ length: lap - 1 > MOST_BUTTONS ? 0 : lap - 1 }, (_, n) => n + 1);
    refill(
      takes,
      offered.map((n) =>
        button(`Take ${n}`, () => take(n), "solid", {
          "data-key": n,
          "data-once": true,
          "aria-disabled": String(n > most),
        }),
      ),
    );
  });

  function draw(board) {
    Object.entries(sizes).forEach(([name, field]) => field.follow(String(board[name])));
    opponent.follow(board.opponent);
    setText(
      observe(left, "count", client.valueOf("count")),
      `${plural(board.count, "pebble")} left`,
    );
    setText(
      observe(status, "winner", client.valueOf("winner")),
      situation(board, client.valueOf("reply")[1]),
    );
    drawPile(
      board.count,
      board.most,
      Math.max(2, board.max_take + 1),
      explaining && !board.redefined.length,
    );
    takes.hidden = board.max_take > MOST_BUTTONS;
    typed.hidden = !takes.hidden;
    amount.placeholder = board.most ? `1 to ${board.most}` : "";
    setText(
      advice,
      board.most ? `Or click a ringed pebble${takes.hidden ? "" : ", or type a number"}.` : "",
    );
    why.setAttribute("aria-pressed", String(explaining));
    reason.hidden = !explaining;
    setText(reason, explaining ? explanation(board) : "");
  }

  const el = h(
    "div.stack.scrolls",
    {},
    [h("div.row.tight.settings", {}, sizes.pile.el, sizes.max_take.el), opponent.el],
    [left, status, takes, typed, advice, problem],
    [
      h(
        "div.row",
        {},
        why,
        button("New game", () => attempt("new_game"), "outlined"),
      ),
      reason,
      pile,
    ],
  );

  // On a page of its own a key works anywhere; in a notebook, only on the board.
  (client.setup.served ? document : el).addEventListener("keydown", (event) => {
    const taken = isTyping(event) || event.composedPath()[0].matches?.("select");
    if (!/^[1-9]$/.test(event.key) || taken || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if (typed.hidden) return take(Number(event.key));
    amount.value = "";
    amount.focus(); // The digit goes on into the field.
  });

  return { el, draw };
}
