// What was typed into a grid and refused. It waits under the grid, and the typist is never moved:
// someone who is not looking up would type the next value into the wrong cell.

import { button, fill, h } from "../dom.js";

/** `retry(place, text)` tries again, and `mend(place)` opens the cell. */
export function createRefusals({ retry, mend }) {
  const el = h("div.refusals", { role: "alert", hidden: true });
  let listed = [];

  const find = ({ row, column }) =>
    listed.find(({ place }) => place.row === row && place.column === column);

  function line({ place, words, text, error, choices = [] }) {
    const answers = choices.map(([label, clear]) =>
      button(label, () => retry(place, clear), "tool"),
    );
    const said = `${words}: “${text}” was not entered. ${error} `;
    return h(
      "p.problem",
      {},
      said,
      answers,
      button("Mend", () => mend(place), "link"),
    );
  }

  function become(refusals) {
    if (!listed.length && !refusals.length) return;
    listed = refusals;
    fill(el, listed.map(line));
    el.hidden = !listed.length;
  }

  /** The answer to typing in a cell takes the place of any earlier one. */
  function hear(place, answer) {
    const old = find(place);
    if (!old && !answer.error) return;
    const others = listed.filter((each) => each !== old);
    become(answer.error ? [{ ...answer, place }, ...others] : others);
    if (answer.error) el.scrollIntoView({ block: "nearest" });
  }

  /** From this row on, so many have been added, or with a negative count removed. */
  function shift(first, count) {
    const kept = listed.filter(({ place }) => place.row < first || place.row >= first - count);
    kept.forEach(({ place }) => (place.row += place.row >= first ? count : 0));
    become(kept);
  }

  return { el, find, hear, shift, clear: () => become([]) };
}
