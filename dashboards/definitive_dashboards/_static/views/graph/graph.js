// The Graph view: the picture, with finding, focusing, folding and moving about it.

import { CODE_FIELD, button, fill, h, setText, uniqueId } from "../../display/dom.js";
import { layOut, neighbourhood } from "./layout.js";
import { createPicture } from "./picture.js";
import { createReplay, moment } from "./replay.js";
import { createViewport } from "./viewport.js";

const LARGEST_OPEN_FAMILY = 100;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LEGEND = [
  ["changed", { "data-state": "changed" }],
  ["recomputed, same", { "data-state": "same" }],
  ["untouched", { "data-state": "untouched" }],
  ["input", { "data-kind": "input" }],
  ["overridden", { "data-kind": "overridden" }],
  ["function", { "data-kind": "function" }],
];

export function createGraph(client) {
  const folds = new Map();
  let focused = false;
  let layout;
  let built = {};
  let lastCentre = client.selected;

  const picture = createPicture(client, (family, fold) => {
    folds.set(family.id, fold);
    built = { ...built, structure: null };
    draw();
  });
  const placeOf = (place) => layout?.places.get(place);
  const viewport = createViewport(picture.el, {
    wheelZooms: client.setup.served,
    isInLesson: Boolean(client.setup.page?.lesson),
    // While another view is on show, the picture may be of an older model.
    onMove: (sight) => picture.setViewport(sight, built.structure === client.structure),
    // What a lesson's step names, and then the model's first observable.
    wanted: () =>
      [...client.subjects.map((name) => client.index.get(name)), 0].map(placeOf).filter(Boolean),
    centre: () => placeOf(client.selected),
  });
  const empty = h("p.empty", {}, "Nothing here yet. Type a definition below, such as ");
  empty.append(h("code", {}, "area is width * height"), ".");

  const focus = button("Focus", toggleFocus, "tool", {
    title: "Show only what is near the selection",
  });
  const suggestions = h("datalist", { id: uniqueId() });
  const missing = h("span.problem", { role: "status" });
  const finder = h("input.find", {
    ...CODE_FIELD,
    type: "search",
    placeholder: "Find by name",
    "aria-label": "Find by name",
    list: suggestions.id,
    oninput: (event) => find(event.inputType === "insertReplacementText"),
    onkeydown: (event) => event.key === "Enter" && find(true),
  });

  // Each step of a lesson begins with what it is about in sight.
  client.onReply((_, request) => {
    if (request.do === "step") [built, lastCentre, focused] = [{}, client.selected, false];
  });

  function toggleFocus() {
    focused = !focused;
    draw();
  }

  async function find(go) {
    const wanted = finder.value.trim().toLowerCase();
    const names = client.nodes
      .map(({ name }) => name)
      .filter((n) => n.toLowerCase().includes(wanted));
    names.sort((a, b) => a.length - b.length);
    fill(suggestions, wanted && names.slice(0, 12).map((value) => h("option", { value })));
    setText(missing, wanted && !names.length ? "No such name" : "");
    if (!go || !wanted || !names.length) return;
    await client.select(names.includes(finder.value) ? finder.value : names[0]);
    lastCentre = undefined; // It may have been selected already, and out of sight.
    draw();
  }

  function rebuild(centre) {
    const only = centre === undefined ? null : neighbourhood(client.nodes, centre);
    const isFolded = (family, members) =>
      folds.get(family.id) ?? members.length > LARGEST_OPEN_FAMILY;
    layout = layOut(client.structure, client.frame.values, isFolded, only);
    picture.build(layout);
    viewport.resize(layout, centre !== built.centre || !client.index.has(built.first));
    built = { structure: client.structure, centre, first: client.nodes[0]?.name };
  }

  function draw() {
    const now = moment(client);
    const key = picture.el.querySelector(":focus")?.dataset.key;
    const centre = focused ? client.selected : undefined;
    if (built.structure !== client.structure || built.centre !== centre) rebuild(centre);
    const sought = now.current ?? client.selected;
    if (sought !== lastCentre && layout.boxOf.has(sought)) {
      const box = layout.boxOf.get(sought);
      if (box.folded && now.current === undefined) {
        folds.set(box.family.id, false);
        rebuild(centre);
      }
      viewport.reveal(layout.places.get(sought));
    }
    lastCentre = sought;
    picture.paint(now);
    if (key !== undefined && !picture.el.matches(":focus-within")) {
      stops()
        .find((stop) => stop.dataset.key === key)
        ?.focus({ preventScroll: true });
    }
    // The graph is one stop for the Tab key. The arrows move within it.
    const entry =
      picture.el.querySelector(":focus") ??
      picture.el.querySelector(".selected") ??
      picture.el.querySelector("button");
    picture.el.querySelectorAll('[tabindex="0"]').forEach((stop) => (stop.tabIndex = -1));
    if (entry) entry.tabIndex = 0;
    empty.hidden = client.nodes.length > 0;
    focus.setAttribute("aria-pressed", String(focused));
    focus.disabled = !focused && client.selected === undefined;
  }

  function stops() {
    return [...picture.el.querySelectorAll("button")];
  }

  function rectangleOf(stop) {
    const { style } = stop.matches(".fold") ? stop.parentElement : stop;
    const [x, y, width, height] = [style.left, style.top, style.width, style.height].map(
      parseFloat,
    );
    return {
      x,
      y,
      width: stop.matches(".beside") ? 24 : width,
      height: stop.matches(".fold") ? 24 : height,
    };
  }

  picture.el.addEventListener("keydown", (event) => {
    if (event.key === "+" || event.key === "-")
      return viewport.zoom(event.key === "+" ? 1.25 : 0.8);
    if (!DIRECTIONS[event.key]) return;
    event.preventDefault();
    const [dx, dy] = DIRECTIONS[event.key];
    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    const [x0, y0] = middle(rectangleOf(event.target));
    let best = { cost: Infinity };
    for (const stop of stops()) {
      const [x, y] = middle(rectangleOf(stop));
      const ahead = (x - x0) * dx + (y - y0) * dy;
      const cost = ahead + 2 * Math.abs((x - x0) * dy + (y - y0) * dx);
      if (ahead > 1 && cost < best.cost) best = { cost, stop };
    }
    if (!best.stop) return;
    [event.target.tabIndex, best.stop.tabIndex] = [-1, 0];
    best.stop.focus({ preventScroll: true });
    viewport.reveal(rectangleOf(best.stop));
  });

  const zoomer = (label, sign, factor) =>
    button(sign, () => viewport.zoom(factor), "tool.square", { "aria-label": label, title: label });
  const tools = h("div.tools", {}, missing, finder, suggestions, focus);
  tools.append(zoomer("Zoom out", "−", 0.8), zoomer("Zoom in", "+", 1.25));
  tools.append(button("Fit", viewport.showAll, "tool", { title: "Show the whole model" }));
  const legend = h("ul.legend");
  fill(
    legend,
    LEGEND.map(([words, marks]) => h("li", {}, h("span.node.swatch", marks), words)),
  );
  viewport.el.append(empty);
  return {
    el: h("div.graph", {}, viewport.el, legend, client.add(createReplay(client))),
    tools,
    draw,
  };
}
