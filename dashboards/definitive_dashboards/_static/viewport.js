// Panning and zooming a large picture inside a small window.

import { h } from "./dom.js";

const MARGIN = 14;
// Below this the text cannot be read, so a large model opens on its first part.
const SMALLEST_AT_FIRST = 0.6;
// On a phone few models fit whole at any legible size, so they might as well be easy to read.
const [NARROW, SMALLEST_WHEN_NARROW] = [480, 0.9];
const DRAG_THRESHOLD = 4;

/** `onMove` is given the rectangle of the picture that is in sight. */
export function createViewport(picture, wheelZooms, onMove) {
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

  function legible() {
    return el.clientWidth < NARROW ? SMALLEST_WHEN_NARROW : SMALLEST_AT_FIRST;
  }

  function fit(smallest = 0.002) {
    const [width, height] = [el.clientWidth - 2 * MARGIN, el.clientHeight - 2 * MARGIN];
    if (width <= 0) return;
    view.scale = Math.max(smallest, Math.min(1.2, width / size.width, height / size.height));
    view.x = MARGIN + Math.max(0, (width - size.width * view.scale) / 2);
    view.y = MARGIN + (height - size.height * view.scale) / 2;
    apply();
  }

  function zoom(factor, x = el.clientWidth / 2, y = el.clientHeight / 2) {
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
    if (!el.clientWidth || (across && down && view.scale >= SMALLEST_AT_FIRST)) return;
    view.scale = Math.max(view.scale, 0.9);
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
  new ResizeObserver(() => (moved ? apply() : fit(legible()))).observe(el);

  return {
    el,
    zoom,
    reveal,
    showAll() {
      fit();
      moved = view.scale < legible();
    },
    /** The picture has changed. Keep the user's own view of it, unless told to start afresh. */
    resize(newSize, afresh) {
      size = newSize;
      moved &&= !afresh;
      if (!moved) fit(legible());
    },
  };
}
