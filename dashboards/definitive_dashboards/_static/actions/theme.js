// Light or dark: as the user last chose, or else as their system or notebook is.

import { button } from "../display/dom.js";
import { tryStorage } from "../state/store.js";

const THEME_KEY = "definitive-theme";

/** Gives `root` its theme. `onFlip` is called after each press. */
export function themeButton(root, onFlip = () => {}) {
  const lab = document.body.dataset.jpThemeLight;
  const prefersDark = lab ? lab === "false" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme =
    tryStorage(() => localStorage.getItem(THEME_KEY)) ?? (prefersDark ? "dark" : "light");
  const flip = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    onFlip();
    tryStorage(() => localStorage.setItem(THEME_KEY, root.dataset.theme));
  };
  return button("◐", flip, "plain.square", {
    "aria-label": "Switch theme",
    title: "Light or dark theme",
  });
}
