// The workbench: it puts the parts of the page together.

import { createHeader, resumeView } from "./actions/header.js";
import { followLinks } from "./actions/share.js";
import { createCards } from "./cards.js";
import { openCopy } from "./class/copy.js";
import { Bench } from "./connection/client.js";
import { PanelConnection } from "./connection/panel.js";
import { fill, h, isTyping } from "./display/dom.js";
import { historyKey, separateUndo } from "./display/field_undo.js";
import { createBusyMark, createNotices, watchConnection } from "./display/notices.js";
import { createLesson } from "./lessons/lesson.js";
import { createKeeper, resumeWork } from "./state/autosave.js";
import { createEarlier } from "./state/earlier.js";
import { withdrawQuestion } from "./views/tables/choices.js";

// The workbenches that Panel has served to this page. Each outlives a lost connection.
const served = [];
const NOT_LIVE =
  "This page is not live: it was saved without Python, so nothing in it can be changed. " +
  "For one that works with no server, run: definitive export FILE --site DIR";

/** Panel's page leaves out what a phone and a screen reader need. */
function completeDocument({ setup: { page, locked }, frame }) {
  document.documentElement.lang ||= "en";
  if (!document.querySelector("meta[name=viewport]")) {
    document.head.append(
      h("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    );
  }
  if (page) document.title = `${locked && !page.copy ? frame.title : page.title} · Definitive`;
}

function listenToKeys(bench, root, act) {
  separateUndo(root);
  // On a page of its own the keys work wherever the focus is; in a notebook, only within it.
  (bench.setup.served ? document : root).addEventListener("keydown", (event) => {
    const { altKey, ctrlKey, code } = event;
    const shortcut = `[aria-keyshortcuts="Alt+${code?.match(/^Key(\w)$/)?.[1]}"]`;
    const target = altKey && !ctrlKey && root.querySelector(shortcut);
    const request = !isTyping(event) && historyKey(event);
    if (target || request) event.preventDefault();
    if (request) act(request);
    if (target) target.focus();
    if (target && target.matches("button")) target.click();
  });
}

/** Leaving a field may change the model, and that must not move what is being clicked. */
function keepStillForClicks(bench, root) {
  root.addEventListener("pointerdown", ({ target }) => {
    if (target.closest("button, a, label, [type=checkbox], .pebble")) bench.pause();
  });
  for (const ending of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
    addEventListener(ending, () => setTimeout(() => bench.carryOn()), true);
  }
}

/**
 * The second half of a double click must not press what the first has put under the pointer, nor
 * a button that is marked `data-once`.
 */
function guardDoubleClicks(root) {
  let first = null;
  function guard(event) {
    const pressed = event.target.closest("button");
    const meaning = pressed && (pressed.dataset.key ?? pressed.textContent);
    if (event.detail <= 1) first = meaning;
    else if (pressed && (meaning !== first || "once" in pressed.dataset)) event.stopPropagation();
  }
  root.addEventListener("click", guard, true);
}

async function assemble(bench, connection, root) {
  const { page } = bench.setup;
  const notices = createNotices(bench);
  const keeper = page && !page.copy && createKeeper(bench, notices);

  async function act(request, details) {
    // A paste that is asking a question is the last thing that was done, though it is no step yet.
    if (request === "undo" && withdrawQuestion(root)) return {};
    const reply = await bench.send(request, details);
    notices.clear("refusal");
    if (reply.error) notices.show("refusal", reply.error, [], { untilChange: true });
    return reply;
  }

  root.append(bench.add(createBusyMark(bench)), bench.add(notices));
  if (keeper) bench.add(keeper);
  bench.add(watchConnection(bench, notices, keeper));
  // Nothing else is drawn until the kept work is back, so nothing typed can be lost to it.
  const lesson = page?.lesson && (await createLesson(bench, notices, keeper));
  const copy = page?.copy && (await openCopy(bench));
  if (keeper && !lesson) await resumeWork(bench, keeper);
  if (keeper && !lesson) await resumeView(bench);
  if (keeper) await followLinks(bench, act);
  const earlier = keeper && createEarlier(bench, keeper, { act, notices, ...lesson?.places });
  if (earlier) keeper.onOffer = earlier.show;
  const header = createHeader(bench, root, { act, notices, earlier, commands: lesson?.commands });
  const cards = createCards(bench, { act, lesson, copy, component: () => connection.component });
  notices.el.before(bench.add(header));
  root.append(bench.add(cards));
  // With no Input in sight, what the model prints needs another place.
  bench.onReply(({ output }) => {
    if (output && (bench.isDashboard || bench.setup.locked))
      notices.show("output", output.trim(), [], { untilChange: true });
  });
  if (connection.isDead) {
    [header.el, cards.el].forEach((part) => (part.inert = true));
    notices.show("dead", NOT_LIVE);
  }
  bench.draw();
  header.takeOver();
  lesson?.greet();
  listenToKeys(bench, root, act);
  keepStillForClicks(bench, root);
  guardDoubleClicks(root);
}

export function createWorkbench(connection, looks) {
  const bench = new Bench(connection);
  // The last two keep JupyterLab from taking our keys as its own shortcuts, and our text as TeX.
  const root = h("div.bench.mathjax_ignore", { "data-lm-suppress-shortcuts": true });
  const frame = h("div.frame", {}, h("style", {}, looks), root);
  if (bench.setup.served) completeDocument(bench);
  assemble(bench, connection, root);
  if (!bench.setup.page) return frame;
  // A whole page stands outside Panel's view, which is taken down each time that it reconnects.
  const host = document.body.appendChild(h("div", { style: "position: fixed; inset: 0" }));
  fill(host.attachShadow({ mode: "open" }), frame);
  return h("div");
}

export function render({ model: component, view }) {
  const lost = served.filter(({ connection }) => connection.isLost);
  const { line } = JSON.parse(component.setup);
  const old = lost.find(({ connection }) => connection.setup.line === line) ?? lost[0];
  const connection = old?.connection ?? new PanelConnection();
  connection.attach(component, view);
  if (old) return old.el;
  const el = createWorkbench(connection, component.looks);
  if (connection.setup.served) served.push({ connection, el });
  return el;
}
