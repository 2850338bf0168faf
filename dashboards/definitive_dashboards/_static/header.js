// The bar at the top: pages, undo, files and the theme.

import { button, download, fill, h, openOnKeys } from "./dom.js";
import { quietly } from "./keeping/store.js";

const THEME_KEY = "definitive-theme";
const HANDOVER_KEY = "definitive-handover";
// The longest that Save waits for the changes that are on their way.
const PATIENCE = 3000;

function themeButton(root) {
  const lab = document.body.dataset.jpThemeLight;
  const prefersDark = lab ? lab === "false" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme =
    quietly(() => localStorage.getItem(THEME_KEY)) ?? (prefersDark ? "dark" : "light");
  const flip = () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    quietly(() => localStorage.setItem(THEME_KEY, root.dataset.theme));
  };
  return button("◐", flip, "plain.square", {
    "aria-label": "Switch theme",
    title: "Light or dark theme",
  });
}

function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

/** `act` sends a request and reports a refusal. */
export function createHeader(bench, root, { act, notices, earlier }) {
  const { page, title, endings, largest } = bench.setup;

  /** The page's own copy serves when the desk cannot be reached. */
  async function save() {
    const ownCopy = new Promise((resolve) => {
      if (bench.work) setTimeout(() => resolve({ file: bench.work }), bench.trouble ? 0 : PATIENCE);
    });
    const asked = bench.trouble && bench.work ? [] : [act("save")];
    const { file } = await Promise.race([ownCopy, ...asked]);
    const stem = (page?.title ?? title).replace(/\..*/, "").toLowerCase();
    if (file) download(`${stem}.json`, file);
  }

  function refuseLarge({ name }) {
    const limit = `${largest.toLocaleString("en")} characters (about ${largest / 1e6} MB)`;
    const way = page ? `Serve it with: definitive serve ${name}` : "Open it with load, in Python.";
    notices.show("refusal", `${name} is too large. This page opens up to ${limit}. ${way}`, [], {
      untilChange: true,
    });
  }

  async function open(file) {
    const reply = await act("open", file);
    if (reply.large) refuseLarge(file);
    const home = reply.game && page?.links[reply.game];
    if (!home) return;
    sessionStorage.setItem(HANDOVER_KEY, JSON.stringify(file));
    location.assign(home);
  }

  /** Open the file that another page was given, if it was a game of this page's. */
  async function takeOver() {
    const file = quietly(() => sessionStorage.getItem(HANDOVER_KEY));
    if (!file) return;
    sessionStorage.removeItem(HANDOVER_KEY);
    await open(JSON.parse(file));
  }

  const chooser = h("input", { type: "file", accept: endings.join(), hidden: true });
  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    // No encoding takes more than four bytes for a character.
    if (file.size > 4 * largest) refuseLarge(file);
    else await open({ name: file.name, data: await encoded(file) });
    chooser.value = "";
  };

  const examples = h("select", { "aria-label": "Examples", hidden: !page?.examples.length });
  fill(
    examples,
    h("option", { value: "" }, "Examples"),
    page?.examples.map((name) => h("option", {}, name)),
  );
  examples.onchange = async () => {
    if (examples.value) await act("example", { title: examples.value });
    examples.value = "";
  };

  openOnKeys(examples);

  const link = ([name, href]) =>
    h("a", { href, "aria-current": name === page.title && "page" }, name);
  const [undo, redo] = [button("Undo", () => act("undo")), button("Redo", () => act("redo"))];
  const reset = button("Reset", () => act("reset"), "plain", { "data-once": true });
  const el = h(
    "header",
    {},
    h("h1", {}, "Definitive"),
    page ? h("nav", {}, Object.entries(page.links).map(link)) : h("span.subject", {}, title),
    h(
      "div.commands",
      {},
      [earlier?.el, examples, undo, redo, reset],
      [button("Open", () => chooser.click()), button("Save", save), themeButton(root), chooser],
    ),
  );

  function draw() {
    const { steps, done } = bench.frame;
    // Not `disabled`, which would drop the focus from the button that was just pressed.
    undo.setAttribute("aria-disabled", String(done === 0));
    redo.setAttribute("aria-disabled", String(done === steps.length));
  }

  return { el, draw, takeOver };
}
