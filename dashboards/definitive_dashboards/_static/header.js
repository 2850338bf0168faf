// The bar at the top: pages, undo, files and the theme. Also the notices beneath it.

import { button, download, fill, h, openOnKeys, setText } from "./dom.js";

const THEME_KEY = "definitive-theme";
const HANDOVER_KEY = "definitive-handover";
// The server takes messages of up to 20 MB, and encoding adds a third.
const LARGEST_FILE = 10_000_000;
const SLOW_REPLY = 400;

export function createNotices() {
  const el = h("div.notices");
  const open = new Map();

  function clear(topic) {
    open.get(topic)?.remove();
    open.delete(topic);
  }

  function show(topic, text, buttons = []) {
    if (open.get(topic)?.firstChild.textContent === text) return;
    clear(topic);
    const close = button("×", () => (notice.hidden = true), "plain.square", {
      "aria-label": "Dismiss",
    });
    const notice = h("div.notice", { role: "alert" }, h("p", {}, text), buttons, close);
    open.set(topic, el.appendChild(notice));
  }

  return { el, show, clear };
}

/** A mark that shows while the server is slow to answer. */
export function createBusyMark(bench) {
  const el = h("div.busy", { role: "status" });
  const draw = () => setText(el, bench.delay >= SLOW_REPLY ? "Working…" : "");
  bench.onRequest = () => setTimeout(draw, SLOW_REPLY + 10);
  return { el, draw };
}

/** Storage that is switched off throws at a touch, and a theme is not worth an error. */
function quietly(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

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
export function createHeader(bench, root, { act, notices }) {
  const { page, title, endings } = bench.setup;

  async function save() {
    const reply = await act("save");
    const stem = (page?.title ?? title).replace(/\..*/, "").toLowerCase();
    if (reply.file) download(`${stem}.json`, reply.file);
  }

  async function open(file) {
    const reply = await act("open", file);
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
    if (file.size > LARGEST_FILE)
      notices.show("refusal", `${file.name} is over 10 MB: too large to open here.`);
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
  const el = h(
    "header",
    {},
    h("h1", {}, "Definitive"),
    page ? h("nav", {}, Object.entries(page.links).map(link)) : h("span.subject", {}, title),
    h(
      "div.commands",
      {},
      [examples, undo, redo, button("Reset", () => act("reset"))],
      [button("Open", () => chooser.click()), button("Save", save), themeButton(root), chooser],
    ),
  );

  function draw() {
    const { steps, done } = bench.frame.history;
    // Not `disabled`, which would drop the focus from the button that was just pressed.
    undo.setAttribute("aria-disabled", String(done === 0));
    redo.setAttribute("aria-disabled", String(done === steps.length));
  }

  return { el, draw, takeOver };
}
