// What the teacher's pages call things.

import { tryStorage } from "../state/store.js";

const HIDING_KEY = "definitive-hide-names";

// By the letters of a learner's row: the name of a state, its class, and its mark in the grid.
export const STATES = {
  s: ["stuck", "stuck", "!"],
  w: ["working", "working", "…"],
  h: ["passed with the solution", "helped", "(✓)"],
  p: ["passed", "passed", "✓"],
  "-": ["not started", "unstarted", ""],
};

/** Whether names are hidden, for a projector. All the teacher's tabs share it. */
export function createHiding(onChange) {
  const stored = () => tryStorage(() => localStorage.getItem(HIDING_KEY)) === "true";
  let isOn = stored();
  addEventListener("storage", ({ key }) => {
    if (key !== HIDING_KEY) return;
    isOn = stored();
    onChange();
  });
  return {
    isOn: () => isOn,
    nameOf: ({ name, number }) => (isOn ? `Learner ${number}` : name),
    flip() {
      isOn = !isOn;
      tryStorage(() => localStorage.setItem(HIDING_KEY, String(isOn)));
      onChange();
    },
  };
}

export function copyAddress({ seat }, { lesson, place }) {
  return `./copy?${new URLSearchParams({ lesson: lesson.name, seat, place })}`;
}
