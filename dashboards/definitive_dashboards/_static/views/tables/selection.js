// Which cells of a grid are selected, and the keys that move that. Row -1 has the headings.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const within = (number, least, most) => Math.max(least, Math.min(most, number));

export class Selection {
  // The cell that typing goes into, and the opposite corner of the block. Null for none.
  cell = null;
  corner = null;
  length = 0;
  width = 0;
  // How many rows past the last a single cell can go to.
  spare = 0;
  // The column in which a run of Tabs began. Enter goes back to it.
  #home = null;

  #inside({ row, column }, top, spare = 0) {
    const last = this.length - 1 + (row === Infinity ? 0 : spare);
    return { row: Math.max(top, Math.min(row, last)), column: within(column, 0, this.width - 1) };
  }

  resize(length, width, spare) {
    [this.length, this.width, this.spare] = [length, width, spare];
    if (!this.cell || !width) return this.clear();
    const places = [this.cell, this.corner];
    [this.cell, this.corner] = places.map((place) => this.#inside(place, -1, spare));
  }

  clear() {
    this.cell = this.corner = null;
  }

  moveTo(place, isExtending = false) {
    if (!this.width) return;
    this.#home = null;
    if (isExtending && this.cell) this.corner = this.#inside(place, this.cell.row < 0 ? -1 : 0);
    else this.cell = this.corner = this.#inside(place, -1, this.spare);
  }

  /** Its first row and how many, and the same for columns. A heading stands for its column. */
  get block() {
    const { cell, corner } = this;
    const span = (a, b) => [Math.min(a, b), Math.abs(a - b) + 1];
    const rows = cell.row < 0 ? [0, this.length] : span(cell.row, Math.max(0, corner.row));
    return { rows, columns: span(cell.column, corner.column) };
  }

  has(row, column) {
    if (!this.cell || (row < 0 && this.cell.row >= 0)) return false;
    const { rows, columns } = this.block;
    const holds = ([first, count], n) => n >= first && n < first + count;
    return holds(columns, column) && (row < 0 || holds(rows, row));
  }

  /** Returns whether the key moved it. Tab does not at the end of a row, and so leaves the grid. */
  follow({ key, shiftKey, ctrlKey, metaKey }, page) {
    const isFar = ctrlKey || metaKey;
    const isWalk = key === "Enter" || key === "Tab";
    const { row, column } = shiftKey && !isWalk ? this.corner : this.cell;
    const [sign, home] = [shiftKey ? -1 : 1, this.#home ?? column];
    if (isFar && key.toLowerCase() === "a") {
      this.moveTo({ row: 0, column: 0 });
      this.moveTo({ row: Infinity, column: Infinity }, true);
    } else if (key === "Tab") {
      if (column + sign < 0 || column + sign >= this.width) return false;
      this.moveTo({ row, column: column + sign });
      this.#home = home;
    } else if (key === "Enter") this.moveTo({ row: Math.max(0, row + sign), column: home });
    else {
      const [down, across] = STEPS[key] ?? [];
      const reach = (from, step) => (isFar && step ? Math.max(0, step * Infinity) : from + step);
      const places = {
        Home: [isFar ? 0 : row, 0],
        End: [isFar ? Infinity : row, Infinity],
        PageUp: [Math.max(0, row - page), column],
        PageDown: [row + page < this.length ? row + page : Infinity, column],
      };
      const place = STEPS[key] ? [reach(row, down), reach(column, across)] : places[key];
      if (!place) return false;
      this.moveTo({ row: place[0], column: place[1] }, shiftKey);
    }
    return true;
  }
}
