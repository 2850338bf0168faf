// The Wordgame's board.

import { button, fill, h, observe, plural, refill, setText, whenChanged } from "../dom.js";
import { boundField } from "./fields.js";

const PANEL_NAMES = ["col1", "col2", "col3", "col4"];
const HOUSE_COLOURS = new Map([
  ["black", ["#111111", "#ffffff"]],
  ["red", ["#c92a2a", "#ffffff"]],
  ["white", ["#ffffff", "#111111"]],
]);

/** The paint for a panel and the ink that can be read on it, or null if the text is no colour. */
function colours(text) {
  if (HOUSE_COLOURS.has(text)) return HOUSE_COLOURS.get(text);
  if (!CSS.supports("color", text) || /var\(|inherit|initial|unset|revert|current/i.test(text))
    return null;
  const canvas = h("canvas", { width: 1, height: 1 }).getContext("2d");
  for (canvas.fillStyle of ["white", text]) canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  const light =
    0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2;
  return [`rgb(${red}, ${green}, ${blue})`, light > 0.18 ? "#000000" : "#ffffff"];
}

function paintPanel(panel, [sort, text], small) {
  const [paint, ink] = (sort === "text" && colours(text)) || ["", ""];
  Object.assign(panel.style, { backgroundColor: paint, color: ink });
  panel.classList.toggle("unpainted", !paint);
  panel.title = text;
  const words = { failed: "⚠", undefined: "?" }[sort] ?? text;
  fill(
    panel,
    small
      ? [h("span", { "aria-hidden": "true" }, [...words][0]), h("span.unseen", {}, text)]
      : words,
  );
  return panel;
}

function wordField(bench, name, label) {
  const send = (text, burst) => bench.move("type", { name, text, burst });
  const field = boundField(bench, {
    name,
    label,
    send,
    attributes: { type: "text", class: "word" },
  });
  // A whole word ends the step, so that the next word typed over it is a step of its own.
  field.control.addEventListener(
    "input",
    () => [...field.control.value.trim()].length === 4 && field.endBurst(),
  );
  return field;
}

export function createWordgameBoard(bench) {
  const [target, guess] = [
    wordField(bench, "target", "Target"),
    wordField(bench, "guess", "Guess"),
  ];
  const panels = PANEL_NAMES.map((name) => button("", () => bench.select(name), "panel"));
  const [note, outcome, rows] = [h("div.note"), h("p.outcome", { role: "status" }), h("ol.tries")];

  async function begin(action) {
    const before = guess.control.value;
    const { error } = await bench.move(action);
    target.complain(error);
    if (error || action === "show") return;
    guess.complain(null);
    if (guess.control.value === before) guess.control.value = "";
    guess.control.focus();
  }

  const toggle = button("hide", () => begin(bench.frame.board.hidden ? "show" : "hide"), "link");
  target.caption.after(
    h(
      "span.aside",
      {},
      toggle,
      " · ",
      button("random", () => begin("random"), "link"),
    ),
  );
  guess.caption.after(h("span.aside", {}, "Enter records it"));
  guess.control.addEventListener("keydown", async (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    guess.endBurst();
    const text = guess.control.value;
    // At once, not after the reply, so that a quick typist's next word replaces this one.
    if ([...text.trim()].length === 4) guess.control.select();
    const { error } = await bench.move("record", { text });
    guess.complain(error);
  });

  const drawNote = whenChanged((difference, repaired, hidden) => {
    const repair =
      !repaired &&
      button("Count letters once", () => bench.move("repair"), "outlined", {
        "data-key": "repair",
      });
    const { black, white, again = [] } = difference ?? {};
    const letters = again.flatMap((letter, n) => [n > 0 && " and ", h("b", {}, letter)]);
    const because = again.length
      ? [": ", h("code", {}, "numcomm"), " counts the ", letters, " again."]
      : ".";
    note.hidden = !difference && !(hidden && repair);
    const words = difference
      ? ["Mastermind would give ", h("b", {}, `${black} black, ${white} white`), because]
      : "A repeated letter may earn more red panels here than it would in Mastermind.";
    refill(note, !note.hidden && [h("p", {}, words), (hidden || again.length > 0) && repair]);
  });

  const drawRows = whenChanged((tries, count) => {
    const row = ({ guess: word, panels: colourings }, n) =>
      h(
        "li",
        {},
        h("span.number", {}, count - tries.length + n + 1),
        h("code", {}, word),
        colourings.map((value) => paintPanel(h("span.panel.small"), value, true)),
      );
    fill(rows, tries.map(row).reverse());
  });

  function draw(board) {
    for (const [name, field] of [
      ["target", target],
      ["guess", guess],
    ]) {
      const [sort, text] = bench.valueOf(name);
      field.follow(sort === "text" ? text : "");
      field.control.placeholder = { hidden: "••••", text: "" }[sort] ?? "?";
    }
    target.control.readOnly = board.hidden;
    if (board.hidden) target.control.value = "";
    setText(toggle, board.hidden ? "show" : "hide");
    PANEL_NAMES.forEach((name, k) =>
      paintPanel(observe(panels[k], name, bench.valueOf(name)), bench.valueOf(name)),
    );
    setText(outcome, board.found ? `Found in ${plural(board.count, "guess", "guesses")}!` : "");
    // In a lesson, the miscount is for the learner to find.
    if (bench.setup.page?.lesson) note.hidden = true;
    else drawNote(board.difference, board.repaired, board.hidden);
    drawRows(board.rows, board.count);
  }

  return {
    el: h(
      "div.scrolls.stack",
      {},
      target.el,
      guess.el,
      h("div.panels", {}, panels),
      outcome,
      note,
      rows,
    ),
    draw,
  };
}
