// What was typed into a grid and refused. It waits under the grid, and the typist is never moved:
// someone who is not looking up would type the next value into the wrong cell.

import { button, fill, h, whenChanged } from "../../display/dom.js";

/**
 * `placeOf(refusal)` is its cell in this grid, if it has one. `retry(place, text)` tries again,
 * and `mend(place)` opens the cell. The client holds the refusals, as each view has its own grid.
 */
export function createRefusals(client, name, { placeOf, retry, mend }) {
  const el = h("div.refusals", { role: "alert", hidden: true });
  const listed = () => client.refusals.get(name) ?? [];
  // Undo may have moved the rows, so a refusal from before it keeps its text but not its cell.
  const cellOf = (refusal) => (refusal.jumps === client.jumps ? placeOf(refusal) : null);

  const find = ({ row, column }) =>
    listed().find((each) => each.row === row && cellOf(each)?.column === column);

  const write = whenChanged((lines) => {
    fill(el, lines.map(line));
    el.hidden = !lines.length;
  });

  function line([{ label, text, error, choices = [] }, place]) {
    const words = place ? `${label}, row ${(place.row + 1).toLocaleString("en")}` : label;
    const answer = ([reading, clear]) => button(reading, () => retry(place, clear), "tool.answer");
    const offers = place && [choices.map(answer), button("Mend", () => mend(place), "link")];
    return h("p.problem", {}, `${words}: “${text}” was not entered. ${error} `, offers);
  }

  const draw = () => write(listed().map((each) => [each, cellOf(each)]));

  function become(refusals) {
    client.refusals.set(name, refusals);
    draw();
  }

  /** The answer to typing in a cell takes the place of any earlier one. */
  function record(answer) {
    const isOld = ({ row, column, jumps }) =>
      row === answer.row && column === answer.column && jumps === client.jumps;
    const others = listed().filter((each) => !isOld(each));
    become(answer.error ? [{ ...answer, jumps: client.jumps }, ...others] : others);
    if (answer.error) el.scrollIntoView({ block: "nearest" });
  }

  /** From this row on, so many have been added, or with a negative count removed. */
  function shift(first, count) {
    const kept = listed().filter(({ row }) => row < first || row >= first - count);
    become(kept.map((each) => (each.row < first ? each : { ...each, row: each.row + count })));
  }

  return { el, draw, find, record, shift, clear: () => become([]) };
}
