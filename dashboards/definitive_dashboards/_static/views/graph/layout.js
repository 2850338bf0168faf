// Where each node goes: columns by depth, families as grids, and tables and parts as lists.
// It is redone only when the model's structure changes, so values never move it.

const NODE_HEIGHT = 46;
const ROOMY_WIDTH = 112;
const CHARACTER = 7.6;
const GRID_CELL = { width: 31, height: 32 };
const LIST_CELL = { width: 66, height: 40 };
const LINE = { height: 23, gap: 3, value: 92, indent: 12 };
const CELL_GAP = 3;
const PADDING = 7;
const TITLE = 24;
const HEADING = 17;
// Columns spread out, between these gaps, to fill about this width.
const [NARROWEST_GAP, WIDEST_GAP, USUAL_WIDTH] = [22, 70, 660];
const TIGHT_HEIGHT = 280;
const SMALLEST_FAMILY = 4;
const CLEARANCE = 9;
const LONGEST_ROUTED = 30;

/**
 * Returns the boxes (single nodes and families), the place of every node that is drawn, and the
 * wires between boxes. `only`, if given, is the set of nodes to draw.
 */
export function layOut(structure, values, isFolded, only) {
  const boxOf = new Map();
  const boxes = [];
  const add = (box) => {
    boxes.push({ ...box, depth: structure.nodes[box.members[0]].depth });
    box.members.forEach((member) => boxOf.set(member, boxes.at(-1)));
  };
  for (const family of structure.families) {
    const members = family.cells.flat().filter((cell) => cell !== null);
    const fewest = family.group ? 1 : SMALLEST_FAMILY;
    if (only && members.filter((member) => only.has(member)).length < fewest) continue;
    const create = family.group ? groupBox : familyBox;
    add(create(structure.nodes, family, members, isFolded(family, members)));
  }
  structure.nodes.forEach((node, place) => {
    if (boxOf.has(place) || (only && !only.has(place))) return;
    // A list or a phrase gets room to grow into.
    const [sort, text, formatted = text] = values[place];
    const isLong = formatted === text ? /^[[({]|^.{9}/.test(text) : formatted.length > 5;
    const roomy = isLong && ["text", "other"].includes(sort);
    const needed = ["rows", "embed"].includes(sort) ? widthFor(`${formatted}  `) : 0;
    add({
      members: [place],
      width: Math.max(widthFor(node.name), roomy ? ROOMY_WIDTH : 0, needed),
      height: NODE_HEIGHT,
    });
  });

  for (const box of boxes) {
    const sources = box.members.flatMap((member) => structure.nodes[member].sources);
    const others = sources.map((source) => boxOf.get(source));
    box.sources = new Set(others.filter((other) => other && other.depth < box.depth));
  }
  // A table is tall, and the graph shares its card's height with that table's grid.
  const size = arrange(
    boxes,
    boxes.some((box) => box.family?.group),
  );
  const places = new Map(boxes.flatMap(placesIn));
  // A wire stops at a family's frame, but goes to the very line of a table or a part.
  const ends = new Map();
  for (const [place, box] of boxOf) {
    const { y, height } = places.get(place);
    ends.set(place, box.family?.group && !box.folded ? { ...box, y, height } : box);
  }
  const wireOf = (from, to) =>
    ends.has(from) && ends.has(to) && boxOf.get(from) !== boxOf.get(to)
      ? [[ends.get(from), ends.get(to)]]
      : [];
  const joined = new Map();
  for (const [place, { family, members }] of boxOf) {
    // A table's given columns read all that it does.
    if (family?.role === "table" && place === members[0] && members.length > 1) continue;
    for (const [from, to] of structure.nodes[place].sources.flatMap((s) => wireOf(s, place)))
      joined.set(to, (joined.get(to) ?? new Set()).add(from));
  }
  const wires = [...joined].flatMap(([to, sources]) => [...sources].map((from) => [from, to]));
  return { boxes, boxOf, places, wires, wireOf, ...size };
}

/**
 * A table's own node shares the top line with the fold. Within a part, its columns are indented.
 */
function groupBox(nodes, family, members, folded) {
  const box = { family, members, title: family.group, folded };
  if (folded)
    return { ...box, width: widthFor(`> ${box.title.padEnd(12)}`), height: NODE_HEIGHT + 6 };
  const names = new Set(members.map((member) => nodes[member].name));
  const lines = new Map(
    members.map((member) => {
      const { name } = nodes[member];
      const table = [...names].find((other) => name.startsWith(`${other}.`));
      const label = name === family.group ? name : name.slice((table ?? family.group).length + 1);
      return [member, { label, indent: table && table !== family.group ? LINE.indent : 0 }];
    }),
  );
  const widest = Math.max(
    ...[...lines.values()].map(({ label, indent }) => widthFor(label) + indent),
  );
  const top = family.role === "table" ? 2 : TITLE + 2;
  const height = top + members.length * (LINE.height + LINE.gap) + 3;
  return {
    ...box,
    lines,
    top,
    width: Math.max(widest + LINE.value, widthFor(`> ${box.title}`)),
    height,
  };
}

function linesIn({ x, y, width, top, lines, family }) {
  return [...lines].map(([member, { indent }], n) => {
    const inset = 5 + (n === 0 && family.role === "table" ? TITLE - 4 : indent);
    const level = y + top + n * (LINE.height + LINE.gap);
    return [member, { x: x + inset, y: level, width: width - inset - 5, height: LINE.height }];
  });
}

function widthFor(label) {
  return Math.min(220, Math.max(74, Math.ceil(label.length * CHARACTER + 22)));
}

function familyBox(nodes, family, members, folded) {
  // A path is written out once: wordgame.match.11 … 44.
  const title = `${nodes[members[0]].name} … ${nodes[members.at(-1)].name.split(".").at(-1)}`;
  const box = { family, members, title, folded };
  if (folded) return { ...box, width: widthFor(`> ${title}`), height: NODE_HEIGHT + 6 };
  const cell = family.rows ? GRID_CELL : LIST_CELL;
  const inset = PADDING + (family.rows ? HEADING : 0);
  const across = family.cells[0].length * (cell.width + CELL_GAP) - CELL_GAP;
  const down = family.cells.length * (cell.height + CELL_GAP) - CELL_GAP;
  const width = Math.max(inset + across + PADDING, widthFor(`> ${title}`));
  const spare = (width - inset - across - PADDING) / 2;
  const top = TITLE + inset - PADDING;
  return { ...box, cell, left: inset + spare, top, width, height: top + down + PADDING };
}

/** Give each box its x and y, and return the columns and the size of the whole. */
function arrange(boxes, isTight) {
  const byDepth = new Map();
  for (const box of boxes) {
    if (!byDepth.has(box.depth)) byDepth.set(box.depth, []);
    byDepth.get(box.depth).push(box);
  }
  const layers = [...byDepth.values()];
  const taken = layers.reduce(
    (sum, layer) => sum + Math.max(...layer.map(({ width }) => width)),
    0,
  );
  const spare = (USUAL_WIDTH - taken) / Math.max(1, layers.length - 1);
  const columnGap = Math.min(WIDEST_GAP, Math.max(NARROWEST_GAP, spare));
  let x = 0;
  let height = 0;
  const columns = [];
  for (const depth of [...byDepth.keys()].sort((a, b) => a - b)) {
    const layer = byDepth.get(depth);
    // Each box goes near its sources, which uncrosses most wires.
    layer.forEach((box) => (box.pull = mean([...box.sources].map((s) => s.y + s.height / 2))));
    layer.sort((a, b) => a.pull - b.pull || a.members[0] - b.members[0]);
    for (const column of wrapped(layer, isTight)) {
      const gap = isTight ? 10 : column.length <= 2 ? 84 : column.length <= 4 ? 44 : 16;
      const tall = column.reduce((sum, box) => sum + box.height + gap, -gap);
      const wide = Math.max(...column.map((box) => box.width));
      let y = -tall / 2;
      for (const box of column) {
        Object.assign(box, { x: x + (wide - box.width) / 2, y, column: columns.length });
        y += box.height + gap;
      }
      columns.push({ x, width: wide, boxes: column });
      x += wide + columnGap;
      height = Math.max(height, tall);
    }
  }
  boxes.forEach((box) => (box.y += height / 2));
  return { columns, width: Math.max(0, x - columnGap), height };
}

/** A very tall layer is wrapped into several columns. So is any tall one, if height is tight. */
function wrapped(layer, isTight) {
  const most = Math.max(12, Math.ceil(Math.sqrt(2 * layer.length)));
  const room = isTight && layer.length <= most ? TIGHT_HEIGHT : Infinity;
  const columns = [];
  let tall = 0;
  for (const box of layer) {
    tall += box.height;
    if (!columns.length || columns.at(-1).length === most || tall > room) {
      columns.push([]);
      tall = box.height;
    }
    columns.at(-1).push(box);
  }
  return columns;
}

function mean(numbers) {
  return numbers.length ? Math.round(numbers.reduce((a, b) => a + b) / numbers.length) : 0;
}

function placesIn(box) {
  if (!box.family || box.folded) return box.members.map((member) => [member, box]);
  if (box.lines) return linesIn(box);
  return box.family.cells.flatMap((row, r) =>
    row.flatMap((member, c) => (member === null ? [] : [[member, cellAt(box, r, c)]])),
  );
}

/** The rectangle of a family's cell. Row or column -1 is where the headings go. */
export function cellAt(box, row, column) {
  const { width, height } = box.cell;
  return {
    x: box.x + box.left + (column < 0 ? -HEADING - 1 : column * (width + CELL_GAP)),
    y: box.y + box.top + (row < 0 ? -HEADING - 1 : row * (height + CELL_GAP)),
    width: column < 0 ? HEADING : width,
    height: row < 0 ? HEADING : height,
  };
}

/** The rectangles that a wire passes through: in each column on its way, the nearest gap. */
export function route(columns, from, to) {
  const [start, end] = [from, to].map(({ y, height }) => y + height / 2);
  // A table may read what reads it. Such a wire runs back, over the top of both.
  if (to.column <= from.column) {
    const y = Math.min(...columns.slice(to.column, from.column + 1).map(({ boxes }) => boxes[0].y));
    const [right, left] = [from.x + from.width + CLEARANCE, to.x - CLEARANCE];
    return [from, { x: right, y: y - CLEARANCE / 2, width: left - right, height: 0 }, to];
  }
  const between =
    to.column - from.column > LONGEST_ROUTED ? [] : columns.slice(from.column + 1, to.column);
  let y = start;
  const gaps = between.map(({ x, width, boxes }, n) => {
    y += (end - y) / (2 * (between.length - n + 1));
    const obstacle = boxes.find(
      (box) => y > box.y - CLEARANCE && y < box.y + box.height + CLEARANCE,
    );
    if (obstacle) {
      const [above, below] = [obstacle.y - CLEARANCE, obstacle.y + obstacle.height + CLEARANCE];
      y = (y + end) / 2 <= (above + below) / 2 ? above : below;
    }
    return { x, y, width, height: 0 };
  });
  return [from, ...gaps, to];
}

/** The nodes within two steps upstream or downstream of one, nearest first. */
export function neighbourhood(nodes, centre, most = 120) {
  const found = new Set([centre]);
  let [up, down] = [[centre], [centre]];
  for (let step = 0; step < 2; step += 1) {
    up = up.flatMap((place) => nodes[place].sources).slice(0, most);
    down = down.flatMap((place) => nodes[place].dependents).slice(0, most);
    [...up, ...down].forEach((place) => found.size < most && found.add(place));
  }
  return found;
}
