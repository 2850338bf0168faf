// The Wordgame's board.

import {
  button,
  fill,
  h,
  observe,
  plural,
  problemLine,
  refill,
  setText,
  whenChanged,
} from "../display/dom.js";
import { labelledField, textBox } from "../display/field.js";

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

function wordField(client, name, label) {
  const send = (text, edit) => client.move("type", { name, text, edit });
  return labelledField(client, { name, label, send, control: textBox({ class: "word" }) });
}

export function createWordgameBoard(client) {
  const [target, guess] = [
    wordField(client, "target", "Target"),
    wordField(client, "guess", "Guess"),
  ];
  const panels = PANEL_NAMES.map((name) => button("", () => client.select(name), "panel"));
  const [note, outcome, rows] = [h("div.note"), h("p.outcome", { role: "status" }), h("ol.tries")];
  const [problem, scored] = [problemLine(), h("p.faint")];
  // Whether a game for two is being played, or is about to be.
  let [isPlaying, starting] = [false, 0];

  async function begin(action, details) {
    const before = guess.control.value;
    starting += 1;
    const reply = await client.move(action, details);
    starting -= 1;
    if (target.draft === undefined) client.showRefusal(problem, reply);
    if (reply.error) return target.control.focus();
    if (guess.control.value === before) guess.start("");
    guess.control.focus();
  }

  async function record() {
    const text = guess.control.value;
    // At once, not after the reply, so that a quick typist's next word replaces this one.
    if ([...text.trim()].length === 4) guess.control.select();
    const reply = await client.move("record", { text });
    client.showRefusal(problem, guess.draft === undefined ? reply : {});
  }

  const hideOrShow = () =>
    isPlaying ? client.move("show") : begin("hide", { text: target.control.value });
  const toggle = button("hide", hideOrShow, "tool");
  const random = button("random", () => begin("random"), "tool");
  target.caption.after(h("span.aside", {}, toggle, random));
  const recorder = button("Record", record, "tool", { title: "Or press Enter" });
  guess.caption.after(h("span.aside", {}, recorder));
  // In a hidden game only a recorded guess is scored, so its keys go no further than the page.
  guess.el.addEventListener(
    "input",
    (event) => {
      setText(problem, "");
      if (isPlaying || starting) event.stopPropagation();
    },
    true,
  );
  guess.control.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) record();
  });

  const drawNote = whenChanged((difference, repaired, hidden) => {
    const repair =
      !repaired &&
      button("Count letters once", () => client.move("repair"), "outlined", {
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
    const [hasBegun, hasEnded] = [board.hidden && !isPlaying, isPlaying && !board.hidden];
    isPlaying = board.hidden;
    for (const [name, field] of Object.entries({ target, guess })) {
      const [sort, text] = client.valueOf(name);
      const word = sort === "text" ? text : "";
      if (hasEnded && field.control.value !== word) field.start(word);
      if (name === "target" || !isPlaying) field.follow(word);
      observe(field.control, name, [sort, text]);
      field.control.placeholder = { hidden: "••••", text: "" }[sort] ?? "?";
    }
    target.control.readOnly = isPlaying;
    if (hasBegun) target.start("");
    if (hasBegun && !starting) guess.start("");
    const last = isPlaying && client.valueOf("guess");
    setText(scored, last && last[0] === "text" && last[1] ? `The score of ${last[1]}:` : "");
    setText(toggle, board.hidden ? "show" : "hide");
    PANEL_NAMES.forEach((name, k) =>
      paintPanel(observe(panels[k], name, client.valueOf(name)), client.valueOf(name)),
    );
    setText(outcome, board.found ? `Found in ${plural(board.count, "guess", "guesses")}!` : "");
    // In a lesson, the miscount is for the learner to find.
    if (client.setup.page?.lesson) note.hidden = true;
    else drawNote(board.difference, board.repaired, board.hidden);
    drawRows(board.rows, board.count);
  }

  return {
    el: h(
      "div.scrolls.stack",
      {},
      target.el,
      [guess.el, problem, scored],
      h("div.panels", {}, panels),
      h("p.faint", {}, "Black: a letter in its place. Red: in another place. White: neither."),
      outcome,
      note,
      rows,
    ),
    draw,
  };
}
