// The graph's nodes and wires: built when the layout changes, and painted when values do.

import { fill, h, observe, setText } from "./dom.js";
import { cellAt, route } from "./layout.js";

const SVG = "http://www.w3.org/2000/svg";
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

function wiring(look) {
  const svg = document.createElementNS(SVG, "svg");
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  svg.setAttribute("class", look);
  svg.setAttribute("aria-hidden", "true");
  return { svg, show: (wires) => path.setAttribute("d", wires.map(curve).join("")) };
}

function brief([sort, text], small) {
  if (sort === "truth" && small) return text === "True" ? "✓" : "·";
  if (sort === "undefined") return "?";
  if (sort === "failed") return small ? "⚠" : "⚠ failed";
  if (sort === "hidden" && small) return "";
  return text === "" ? '""' : text;
}

export function createPicture(bench, onFold) {
  const el = h("div.picture");
  const [wires, chosenWires] = [wiring("wires"), wiring("wires chosen")];
  let layout;
  let drawn = new Map();
  let folded = [];
  let headings = [];

  function nodeElement(place, box) {
    const node = bench.nodes[place];
    const small = Boolean(box.family?.rows);
    const [value, words] = [h("span.value"), h("span.unseen")];
    const element = h(
      `button.node${small ? ".small" : box.family ? ".listed" : ""}`,
      { type: "button", tabindex: -1, "data-kind": node.kind, "data-key": node.name },
      h(small ? "span.unseen" : "span.name", {}, node.name),
      value,
      words,
    );
    element.onclick = () => bench.select(node.name);
    drawn.set(place, { element, value, words, small });
    return placed(element, layout.places.get(place));
  }

  function familyElements(box) {
    const { family } = box;
    const toggle = h(
      "button.fold",
      { type: "button", tabindex: -1, "aria-expanded": String(!box.folded), "data-key": family.id },
      box.title,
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
    const open = layout.boxes.filter((box) => !box.folded);
    const nodes = open.flatMap((box) => box.members.map((place) => nodeElement(place, box)));
    fill(el, wires.svg, frames, chosenWires.svg, nodes);
  }

  function paint({ values, states, current }) {
    const centre = current ?? bench.selected;
    const { sources = [], dependents = [] } = bench.nodes[centre] ?? {};
    const near = new Set([...sources, ...dependents]);
    for (const [place, { element, value, words, small }] of drawn) {
      const { name, kind } = bench.nodes[place];
      const look = [values[place], states[place], place === centre, near.has(place)].join();
      if (look === element.look) continue;
      element.look = look;
      observe(element, name, values[place]).dataset.state = states[place];
      element.title = `${name} = ${values[place][1]}`;
      element.classList.toggle("selected", place === centre);
      element.classList.toggle("near", near.has(place));
      setText(value, brief(values[place], small));
      setText(words, ` (${kind}, ${STATE_WORDS[states[place]] ?? "hidden"})`);
    }
    for (const { box, frame, summary } of folded) {
      const count = (test) => box.members.filter(test).length;
      const changed = count((place) => states[place] === "changed");
      const failed = count((place) => values[place][0] === "failed");
      const ran = count((place) => states[place] === "same");
      frame.dataset.state = changed ? "changed" : ran ? "same" : "untouched";
      const news = failed ? `⚠ ${failed} failed` : changed ? `${changed} changed` : "folded";
      setText(summary, `${box.members.length}: ${news}`);
    }
    for (const { element, stem, axis, label } of headings) {
      setText(element, bench.frame.board.headings?.[stem]?.[axis][label - 1] ?? label);
    }
    const pairs = [...sources.map((s) => [s, centre]), ...dependents.map((d) => [centre, d])];
    chosenWires.show(
      pairs
        .map(ends)
        .filter(([from, to]) => from && to)
        .map(routed),
    );
  }

  /** A wire stops at a family's frame, and the cell that it means is outlined instead. */
  function ends(pair) {
    return pair.map((place) => layout.boxOf.get(place));
  }

  function routed([from, to]) {
    return route(layout.columns, from, to);
  }

  return { el, build, paint };
}
