// Mastermind's board.

import {
  CODE_FIELD,
  button,
  fill,
  h,
  observe,
  plural,
  problemLine,
  setText,
  uniqueId,
  whenChanged,
} from "../display/dom.js";
import { sizeField } from "../display/field.js";
import { setValue } from "../display/field_undo.js";

const ALPHABET = "abcdefghijklmnopqrstuvwxyz";
// A longer code does not fit on one line of round pegs, and a longer line cannot be read.
const [LONGEST_SHORT, LONGEST_LINE] = [7, 15];
const FIRST_HUES = [2, 215, 48, 135, 285, 26, 180, 325];

function paintPeg(element, letter) {
  const n = ALPHABET.indexOf(letter);
  // Beyond the first few, the golden angle keeps neighbouring letters apart.
  const [hue, light] = n < FIRST_HUES.length ? [FIRST_HUES[n], 70] : [(n * 137.5) % 360, 84];
  if (n >= 0) element.style.backgroundColor = `hsl(${hue} 85% ${light}%)`;
  return element;
}

function pegsOf(code) {
  return h(
    "span.pegs",
    {},
    [...code].map((letter) => paintPeg(h("span.peg", {}, letter), letter)),
  );
}

function feedbackOf(pegs) {
  if (!pegs) return h("span.feedback", {}, "?");
  const [black, white] = pegs;
  const part = (style, count) => [
    h(`span.key.${style}`),
    String(count),
    h("span.unseen", {}, ` ${style} `),
  ];
  return h(
    "span.feedback",
    { title: `${black} black, ${white} white` },
    part("black", black),
    part("white", white),
  );
}

export function createMastermindBoard(client) {
  const sizes = {
    letters: sizeField(client, "letters", "Letters"),
    length: sizeField(client, "length", "Length"),
  };
  const [secret, rows, palette] = [
    h("div.secret"),
    h("ol.tries.scrolls", { tabindex: 0 }),
    h("div.pegs.palette"),
  ];
  const [status, problem] = [h("p.outcome", { role: "status", tabindex: -1 }), problemLine()];
  const advice = h("p.faint", { role: "status" });
  const entry = h("input.word", {
    ...CODE_FIELD,
    type: "text",
    id: uniqueId(),
    "aria-describedby": problem.id,
  });

  async function attempt(action, details) {
    const reply = await client.move(action, details);
    client.showRefusal(problem, reply);
    setText(
      advice,
      reply.fits === false ? "This cannot be the code, but its score will tell you more." : "",
    );
    return reply;
  }

  async function play() {
    const text = entry.value;
    if (!text && client.unanswered) return; // Enter was pressed twice.
    setValue(entry, "");
    const { error } = await attempt("play", { text });
    if (error && !entry.value) entry.value = text;
  }

  async function askHint() {
    const { hint } = await attempt("hint");
    if (hint) setValue(entry, hint);
    entry.focus();
  }

  async function startAgain() {
    setValue(entry, "");
    await attempt("new_game");
    entry.focus();
  }

  entry.addEventListener("keydown", (event) => event.key === "Enter" && play());
  const [hint, giveUp] = [
    button("Hint", askHint, "outlined"),
    button("Give up", () => attempt("give_up"), "outlined"),
  ];
  const guessing = h(
    "div.stack",
    {},
    h(
      "div.field",
      {},
      h("label", { for: entry.id }, "Guess"),
      h("div.row.tight", {}, entry, button("Play", play, "solid")),
    ),
    palette,
  );

  const drawPalette = whenChanged((letters, length) => {
    const add = (letter) => () =>
      entry.value.replace(/\s/g, "").length < length && (entry.value += letter);
    const rubOut = () => (entry.value = entry.value.slice(0, -1));
    fill(
      palette,
      [...ALPHABET.slice(0, letters)].map((letter) =>
        paintPeg(button(letter, add(letter), "peg"), letter),
      ),
      button("←", rubOut, "peg.blank", { "aria-label": "Rub out", title: "Rub out" }),
    );
    el.style.setProperty("--across", length > LONGEST_LINE ? 10 : length);
    el.classList.toggle("long", length > LONGEST_SHORT);
  });

  const drawRows = whenChanged((tries) => {
    const row = ({ guess, pegs }, n) =>
      h("li", {}, h("span.number", {}, n + 1), pegsOf(guess), feedbackOf(pegs));
    fill(rows, tries.map(row));
    rows.hidden = !tries.length;
    rows.style.setProperty("--tries", tries.length);
    rows.scrollTop = rows.scrollHeight;
  });

  function secretOf({ secret: code, length }) {
    if (code !== null || length <= LONGEST_SHORT) return pegsOf(code ?? "?".repeat(length));
    return h("span.pegs", {}, h("span.peg", {}, "?"), h("span.times", {}, `× ${length}`));
  }

  function describe({ secret: code, solved, rows: tries, possible, standard }) {
    if (solved) return `Solved in ${plural(tries.length, "guess", "guesses")}!`;
    if (code !== null) return "The game is over: that was the code.";
    if (!standard) return "The scoring is redefined, so codes are not counted.";
    return possible === null
      ? "Too many codes to count."
      : `${plural(possible, "code")} still possible`;
  }

  function draw(board) {
    Object.entries(sizes).forEach(([name, field]) => field.follow(String(board[name])));
    const over = board.secret !== null;
    fill(secret, h("span.number"), secretOf(board));
    observe(secret, "secret", client.valueOf("secret"));
    observe(rows, "guesses", client.valueOf("guesses"));
    setText(status, describe(board));
    // A control that is hidden or disabled would drop the focus.
    if (over && [guessing, hint, giveUp].some((part) => part.matches(":focus-within")))
      status.focus();
    guessing.hidden = hint.disabled = giveUp.disabled = over;
    drawPalette(board.letters, board.length);
    drawRows(board.rows);
  }

  const commands = h("div.row", {}, hint, button("New game", startAgain, "outlined"), giveUp);
  const legend = h(
    "p.faint.pegs-legend",
    {},
    h("span", {}, h("span.key.black"), "right letter, right place"),
    h("span", {}, h("span.key.white"), "right letter, wrong place"),
  );
  const settings = h("div.row.tight.settings", {}, sizes.letters.el, sizes.length.el);
  const el = h(
    "div.stack.scrolls.mastermind",
    {},
    [settings, secret, rows, status],
    [guessing, problem, advice, commands, legend],
  );
  return { el, draw };
}
