// The bar at the top: views, pages, undo, files and the theme.

import { button, download, fill, h, openOnKeys, setText, whenChanged } from "../display/dom.js";
import { tryStorage } from "../state/store.js";
import { createDownload, createShare, encoded, handOver, handedOver } from "./share.js";
import { themeButton } from "./theme.js";

// The longest that Save waits for the changes that are on their way.
const LONGEST_WAIT = 3000;

const viewKey = ({ page }) => `definitive-view:${page.title}`;

/** A tab that is reloaded comes back to the view that it had. */
export async function resumeView(client) {
  const view = tryStorage(() => sessionStorage.getItem(viewKey(client.setup)));
  if (view && view !== client.frame.showing) await client.send("show", { view });
}

function createSwitch(client) {
  const buttons = ["Dashboard", "Workings"].map((title) =>
    button(title, () => client.send("show", { view: title.toLowerCase() })),
  );
  const remember = whenChanged((view) => {
    if (client.setup.page) tryStorage(() => sessionStorage.setItem(viewKey(client.setup), view));
  });
  function draw() {
    buttons.forEach((each, n) => each.setAttribute("aria-pressed", client.isDashboard === !n));
    remember(client.frame.showing);
  }
  return { el: h("div.switch", { role: "group", "aria-label": "View" }, buttons), draw };
}

/** `act` sends a request and reports a refusal. A lesson has `commands` of its own. */
export function createHeader(client, root, { act, notices, earlier, commands }) {
  const { page, title, endings, largest, locked } = client.setup;

  /** The page's own copy serves when the session cannot be reached. */
  async function save() {
    const ownCopy = new Promise((resolve) => {
      if (client.work)
        setTimeout(() => resolve({ file: client.work }), client.outage ? 0 : LONGEST_WAIT);
    });
    const asked = client.outage && client.work ? [] : [act("save")];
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
    if (home) handOver(file, home);
  }

  async function takeOver() {
    const file = handedOver();
    if (file) await open(file);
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
    [...(page?.examples ?? []), ...Object.keys(page?.elsewhere ?? {})].map((name) =>
      h("option", {}, name),
    ),
  );
  examples.onchange = async () => {
    const elsewhere = page.elsewhere[examples.value];
    if (elsewhere) location.assign(elsewhere);
    else if (examples.value) await act("example", { title: examples.value });
    examples.value = "";
  };

  openOnKeys(examples);

  const link = ([name, href]) =>
    h("a", { href, "aria-current": name === page.title && "page" }, name);
  const [undo, redo] = [button("Undo", () => act("undo")), button("Redo", () => act("redo"))];
  const reset = button("Reset", () => act("reset"), "plain", { "data-once": true });
  const [heading, views] = [h("h1"), createSwitch(client)];
  const links = Object.entries(page?.links ?? {});
  const theme = themeButton(root, () => {
    client.theme = root.dataset.theme;
    client.draw();
  });
  client.theme = root.dataset.theme;
  const el = h(
    "header",
    {},
    heading,
    !page?.lesson && !page?.copy && views.el,
    links.length > 0 && h("nav", {}, links.map(link)),
    h(
      "div.commands",
      {},
      !page?.copy && [earlier?.el, examples, undo, redo, reset],
      !locked && [button("Open", () => chooser.click()), chooser],
      [button("Save", save), createDownload(client, { act, notices })],
      [page && !page.lesson && !page.copy && createShare(client, save), commands, theme],
    ),
  );

  function draw() {
    const { steps, done, floor = 0 } = client.frame;
    const name = page?.copy ? "A read-only copy" : client.frame.title;
    setText(heading, client.isDashboard || !links.length ? name : "Definitive");
    views.draw();
    // Not `disabled`, which would drop the focus from the button that was just pressed.
    undo.setAttribute("aria-disabled", String(done <= floor));
    redo.setAttribute("aria-disabled", String(done === steps.length));
  }

  return { el, draw, takeOver };
}
