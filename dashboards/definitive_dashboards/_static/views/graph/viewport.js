// Panning and zooming a large picture inside a small window.

import { h } from "../../display/dom.js";

const MARGIN = 8;
// Below the first scale a name is under 11 px high. Below the second it cannot be made out.
const LEGIBLE = 0.88;
const RECOGNISABLE = 0.6;
const NARROW = 480;
const DRAG_THRESHOLD = 4;

/** Where to put a picture, along one axis, to show as many of the spans as it can, in order. */
function offsetFor(length, room, spans) {
  if (length <= room) return (room - length) / 2;
  let [start, end] = spans[0] ?? [0, 0];
  for (const [from, to] of spans) {
    if (Math.max(end, to) - Math.min(start, from) <= room)
      [start, end] = [Math.min(start, from), Math.max(end, to)];
  }
  return Math.max(room - length, Math.min(0, (room - start - end) / 2));
}

/**
 * `onMove` is given the rectangle of the picture that is in sight. `wanted` gives the rectangles
 * that should be, at first, and `centre` the one about which to zoom.
 */
export function createViewport(picture, { wheelZooms, isInLesson, onMove, wanted, centre }) {
  const el = h("div.viewport", {}, picture);
  const view = { x: 0, y: 0, scale: 1 };
  const pointers = new Map();
  let size = { width: 0, height: 0 };
  let moved = false;
  let dragged = false;

  function apply() {
    picture.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
    const { x, y, scale } = view;
    const [width, height] = [el.clientWidth / scale, el.clientHeight / scale];
    onMove({ x: -x / scale, y: -y / scale, width, height });
  }

  /** All of it, if that can be made out. Where names must be read, a part is better. */
  function fitAtFirst() {
    fit();
    const mustBeRead = isInLesson || el.clientWidth < NARROW;
    if (view.scale < (mustBeRead ? LEGIBLE : RECOGNISABLE)) fit(LEGIBLE);
  }

  function fit(smallest = 0.002) {
    const [width, height] = [el.clientWidth - 2 * MARGIN, el.clientHeight - 2 * MARGIN];
    if (width <= 0) return;
    view.scale = Math.max(smallest, Math.min(1.2, width / size.width, height / size.height));
    const { scale } = view;
    const spans = (start, extent) =>
      wanted().map((each) => [each[start] * scale, (each[start] + each[extent]) * scale]);
    const middle = [[(size.height * scale) / 2, (size.height * scale) / 2]];
    view.x = MARGIN + offsetFor(size.width * scale, width, spans("x", "width"));
    view.y = MARGIN + offsetFor(size.height * scale, height, [...spans("y", "height"), ...middle]);
    apply();
  }

  /** Zoom about the selection, which is first brought to the middle if it is out of sight. */
  function zoomOnCentre(factor) {
    const [middleX, middleY] = [el.clientWidth / 2, el.clientHeight / 2];
    const box = centre();
    if (!box) return zoom(factor, middleX, middleY);
    const x = view.x + (box.x + box.width / 2) * view.scale;
    const y = view.y + (box.y + box.height / 2) * view.scale;
    const [halfWidth, halfHeight] = [box.width, box.height].map(
      (n) => (n * view.scale * factor) / 2,
    );
    const isInSight =
      Math.abs(x - middleX) + halfWidth <= middleX && Math.abs(y - middleY) + halfHeight <= middleY;
    if (isInSight) return zoom(factor, x, y);
    view.x += middleX - x;
    view.y += middleY - y;
    zoom(factor, middleX, middleY);
  }

  function zoom(factor, x, y) {
    const scale = Math.min(3, Math.max(0.002, view.scale * factor));
    view.x = x - ((x - view.x) * scale) / view.scale;
    view.y = y - ((y - view.y) * scale) / view.scale;
    view.scale = scale;
    moved = true;
    apply();
  }

  /** Bring a rectangle of the picture into sight, if it is not. */
  function reveal({ x, y, width, height }) {
    const [left, top] = [view.x + x * view.scale, view.y + y * view.scale];
    const across = left >= 0 && left + width * view.scale <= el.clientWidth;
    const down = top >= 0 && top + height * view.scale <= el.clientHeight;
    if (!el.clientWidth || (across && down && view.scale >= RECOGNISABLE)) return;
    view.scale = Math.max(view.scale, LEGIBLE);
    view.x = el.clientWidth / 2 - (x + width / 2) * view.scale;
    view.y = el.clientHeight / 2 - (y + height / 2) * view.scale;
    moved = true;
    apply();
  }

  function inside(x, y) {
    const bounds = el.getBoundingClientRect();
    return [x - bounds.left, y - bounds.top];
  }

  el.addEventListener(
    "wheel",
    (event) => {
      if (!wheelZooms && !event.ctrlKey) return;
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 500), ...inside(event.clientX, event.clientY));
    },
    { passive: false },
  );
  el.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    dragged = false;
  });
  el.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last || !event.buttons) return;
    const now = { x: event.clientX, y: event.clientY };
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!dragged && distance(now, last) < DRAG_THRESHOLD) return;
    dragged = moved = true;
    el.setPointerCapture(event.pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, now);
    if (other)
      return zoom(distance(now, other) / distance(last, other), ...inside(other.x, other.y));
    view.x += now.x - last.x;
    view.y += now.y - last.y;
    apply();
  });
  for (const ending of ["pointerup", "pointercancel", "pointerleave"]) {
    el.addEventListener(ending, (event) => pointers.delete(event.pointerId));
  }
  new ResizeObserver(() => (moved ? apply() : fitAtFirst())).observe(el);

  return {
    el,
    zoom: zoomOnCentre,
    reveal,
    showAll() {
      fit();
      moved = view.scale < LEGIBLE;
    },
    /** The picture has changed. Keep the user's own view of it, unless told to start afresh. */
    resize(newSize, afresh) {
      size = newSize;
      moved &&= !afresh;
      if (!moved) fitAtFirst();
    },
  };
}
