// The graph's nodes and wires: built when the layout changes, and painted when values do.

import { fill, h, keywordOf, observe, quoted, setText } from "../../display/dom.js";
import { fitted } from "../../display/numbers.js";
import { cellAt, route } from "./layout.js";

const SVG = "http://www.w3.org/2000/svg";
// Beyond this many nodes, only those in sight are elements. If even those are more, they are too
// small to read, and are sketched as plain rectangles.
const MOST_ELEMENTS = 300;
const SIGHT_MARGIN = 120;
const STATE_WORDS = { changed: "changed", same: "recomputed, same", untouched: "untouched" };

function placed(element, { x, y, width, height }) {
  Object.assign(element.style, {
    left: `${x}px`,
    top: `${y}px`,
    width: `${width}px`,
    height: `${height}px`,
  });
  return element;
}

function curve([first, ...rest]) {
  let [x1, y1] = [first.x + first.width, first.y + first.height / 2];
  let path = `M${x1} ${y1}`;
  for (const { x, y, width, height } of rest) {
    const [middle, level] = [(x1 + x) / 2, y + height / 2];
    path += `C${middle} ${y1} ${middle} ${level} ${x} ${level}${height ? "" : `h${width}`}`;
    [x1, y1] = [x + width, level];
  }
  return path;
}

function outline({ x, y, width, height }) {
  return `M${x} ${y}h${width}v${height}h${-width}z`;
}

function isNear(a, b) {
  const meets = (start, size) =>
    a[start] < b[start] + b[size] + SIGHT_MARGIN && b[start] < a[start] + a[size] + SIGHT_MARGIN;
  return meets("x", "width") && meets("y", "height");
}

/** One path for many shapes. `trace` gives the path of each. */
function drawing(style, trace) {
  const svg = document.createElementNS(SVG, "svg");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  svg.setAttribute("class", style);
  svg.setAttribute("aria-hidden", "true");
  const show = (shapes) => {
    const d = shapes.map(trace).join("");
    if (d !== path.getAttribute("d")) path.setAttribute("d", d);
  };
  return { svg, show };
}

function sparkline(heights) {
  const { svg, show } = drawing("spark", (y, n) => `${n ? "L" : "M"}${n} ${-y}`);
  svg.setAttribute("viewBox", `0 -15 ${heights.length - 1} 16`);
  svg.setAttribute("preserveAspectRatio", "none");
  show(heights);
  return svg;
}

function brief([sort, plain, text = plain], small, room) {
  if (sort === "truth" && small) return text === "True" ? "✓" : "·";
  if (sort === "undefined") return "?";
  if (sort === "failed") return small ? "⚠" : "⚠ failed";
  if (sort === "hidden" && small) return "";
  if (sort === "other") return fitted(text, room);
  return text.trim() ? text : JSON.stringify(text);
}

export function createPicture(client, onFold) {
  const el = h("div.picture");
  const [wires, chosenWires] = [drawing("wires", curve), drawing("wires chosen", curve)];
  const sketches = ["untouched", "same", "changed"].map((state) => ({
    state,
    ...drawing(`sketch ${state}`, outline),
  }));
  let sight = { x: 0, y: 0, width: 0, height: 0 };
  let now = null;
  let open = [];
  let layout;
  let drawn = new Map();
  let folded = [];
  let headings = [];

  function attach(place) {
    const box = layout.boxOf.get(place);
    const node = client.nodes[place];
    const small = Boolean(box.family?.rows);
    const [value, words] = [h("span.value"), h("span.unseen")];
    const line = box.lines?.get(place);
    const element = h(
      `button.node${line ? ".line" : small ? ".small" : box.family ? ".listed" : ""}`,
      { type: "button", tabindex: -1, "data-kind": node.kind, "data-key": node.name },
      h(small ? "span.unseen" : "span.name", {}, line?.label ?? node.name, node.recurs && " ↺"),
      value,
      words,
    );
    element.onclick = () => client.select(node.name);
    const rectangle = layout.places.get(place);
    // How many characters of its value fit, by the padding and the font in graph.css.
    const across = line ? rectangle.width - 7.6 * (line.label.length + 2) : rectangle.width;
    const room = Math.floor(box.family ? (across - 8) / 7.8 : (across - 16) / 8.4);
    drawn.set(place, { element, value, words, small, room });
    el.append(placed(element, rectangle));
  }

  function familyElements(box) {
    const { family } = box;
    const isBesideName = family.role === "table" && !box.folded;
    const toggle = h(
      isBesideName ? "button.fold.beside" : "button.fold",
      { type: "button", tabindex: -1, "aria-expanded": String(!box.folded), "data-key": family.id },
      isBesideName ? h("span.unseen", {}, box.title) : box.title,
    );
    toggle.onclick = () => onFold(family, !box.folded);
    const frame = placed(h(box.folded ? "div.family.folded" : "div.family", {}, toggle), box);
    if (box.folded) {
      folded.push({ box, frame, summary: toggle.appendChild(h("span.summary")) });
      return [frame];
    }
    const heading = (axis) => (label, n) => {
      const element = placed(h("span.heading"), axis ? cellAt(box, -1, n) : cellAt(box, n, -1));
      headings.push({ element, stem: family.stem, axis, label });
      return element;
    };
    return [frame, family.rows?.map(heading(0)), family.columns?.map(heading(1))];
  }

  function build(newLayout) {
    layout = newLayout;
    [drawn, folded, headings] = [new Map(), [], []];
    wires.show(layout.wires.map(routed));
    const frames = layout.boxes.filter((box) => box.family).map(familyElements);
    open = layout.boxes.filter((box) => !box.folded).flatMap((box) => box.members);
    now = null;
    fill(
      el,
      wires.svg,
      frames,
      sketches.map(({ svg }) => svg),
      chosenWires.svg,
    );
    if (open.length <= MOST_ELEMENTS) open.forEach(attach);
  }

  function setViewport(rectangle, isCurrent) {
    sight = rectangle;
    if (now && isCurrent && open.length > MOST_ELEMENTS) paint(now);
  }

  /** Have elements for the nodes in sight and for `centre`. Returns the nodes to sketch. */
  function cull(centre) {
    if (open.length <= MOST_ELEMENTS) return [];
    const inSight = open.filter((place) => isNear(layout.places.get(place), sight));
    const crowded = inSight.length > MOST_ELEMENTS;
    const wanted = new Set(crowded ? [] : inSight);
    if (open.includes(centre)) wanted.add(centre);
    for (const [place, { element }] of drawn) {
      if (wanted.has(place) || element.matches(":focus")) continue;
      element.remove();
      drawn.delete(place);
    }
    wanted.forEach((place) => drawn.has(place) || attach(place));
    return crowded ? inSight : [];
  }

  function paint(moment) {
    const { values, states, current } = (now = moment);
    const centre = current ?? client.selected;
    const sketched = cull(centre);
    for (const { state, show } of sketches) {
      const alike = sketched.filter(
        (place) => states[place].replace("hidden", "untouched") === state,
      );
      show(alike.map((place) => layout.places.get(place)));
    }
    const { sources = [], dependents = [] } = client.nodes[centre] ?? {};
    const near = new Set([...sources, ...dependents]);
    for (const [place, { element, value, words, small, room }] of drawn) {
      const { name, kind } = client.nodes[place];
      const painted = [values[place], states[place], place === centre, near.has(place)].join();
      if (painted === element.painted) continue;
      element.painted = painted;
      observe(element, name, values[place]).dataset.state = states[place];
      element.title = `${name} = ${values[place][0] === "other" ? values[place][1] : quoted(values[place])}`;
      element.classList.toggle("selected", place === centre);
      element.classList.toggle("near", near.has(place));
      const [held, spark] = [values[place], values[place][3]];
      if (spark) fill(value, sparkline(spark), h("span.unseen", {}, held[2]));
      else fill(value, kind === "function" ? keywordOf(held) : brief(held, small, room));
      setText(words, ` (${kind}, ${STATE_WORDS[states[place]] ?? "hidden"})`);
    }
    for (const { box, frame, summary } of folded) {
      const count = (test) => box.members.filter(test).length;
      const changed = count((place) => states[place] === "changed");
      const failed = count((place) => values[place][0] === "failed");
      const ran = count((place) => states[place] === "same");
      frame.dataset.state = changed ? "changed" : ran ? "same" : "untouched";
      const changes = failed ? `⚠ ${failed} failed` : changed ? `${changed} changed` : "folded";
      setText(summary, `${box.members.length}: ${changes}`);
    }
    for (const { element, stem, axis, label } of headings) {
      setText(element, client.frame.board.headings?.[stem]?.[axis][label - 1] ?? label);
    }
    const pairs = [...sources.map((s) => [s, centre]), ...dependents.map((d) => [centre, d])];
    chosenWires.show(pairs.flatMap((pair) => layout.wireOf(...pair)).map(routed));
  }

  function routed([from, to]) {
    return route(layout.columns, from, to);
  }

  return { el, build, paint, setViewport };
}
