// The workbench: it puts the parts of the page together.

import { createHeader, resumeView } from "./actions/header.js";
import { followLinks } from "./actions/share.js";
import { createCards } from "./cards.js";
import { openCopy } from "./class/copy.js";
import { Client } from "./connection/client.js";
import { PanelConnection } from "./connection/panel.js";
import { fill, h, isTyping } from "./display/dom.js";
import { historyKey, separateUndo } from "./display/field_undo.js";
import { createBusyMark, createNotices, watchConnection } from "./display/notices.js";
import { createLesson } from "./lessons/lesson.js";
import { createAutosave, resumeWork } from "./state/autosave.js";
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

function listenToKeys(client, root, act) {
  separateUndo(root);
  // On a page of its own the keys work wherever the focus is; in a notebook, only within it.
  (client.setup.served ? document : root).addEventListener("keydown", (event) => {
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

/** A click that leaves a field may change the model. That must not move what is being clicked. */
function keepStillForClicks(client, root) {
  root.addEventListener("pointerdown", ({ target }) => {
    if (target.closest("button, a, label, [type=checkbox], .pebble")) client.pause();
  });
  for (const ending of ["pointerup", "pointercancel", "contextmenu", "keydown"]) {
    addEventListener(ending, () => setTimeout(() => client.unpause()), true);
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

async function assemble(client, connection, root) {
  const { page } = client.setup;
  const notices = createNotices(client);
  const autosave = page && !page.copy && createAutosave(client, notices);

  async function act(request, details) {
    // A paste that is asking a question is the last thing that was done, though it is no step yet.
    if (request === "undo" && withdrawQuestion(root)) return {};
    const reply = await client.send(request, details);
    notices.clear("refusal");
    if (reply.error) notices.show("refusal", reply.error, [], { untilChange: true });
    return reply;
  }

  root.append(client.add(createBusyMark(client)), client.add(notices));
  if (autosave) client.add(autosave);
  client.add(watchConnection(client, notices, autosave));
  // Nothing else is drawn until the kept work is back, so nothing typed can be lost to it.
  const lesson = page?.lesson && (await createLesson(client, notices, autosave));
  const copy = page?.copy && (await openCopy(client));
  if (autosave && !lesson) await resumeWork(client, autosave);
  if (autosave && !lesson) await resumeView(client);
  if (autosave) await followLinks(client, act);
  const earlier = autosave && createEarlier(client, autosave, { act, notices, ...lesson?.places });
  if (earlier) autosave.onOffer = earlier.show;
  const header = createHeader(client, root, { act, notices, earlier, commands: lesson?.commands });
  const cards = createCards(client, { act, lesson, copy, component: () => connection.component });
  notices.el.before(client.add(header));
  root.append(client.add(cards));
  // With no Input in sight, what the model prints needs another place.
  client.onReply(({ output }) => {
    if (output && (client.isDashboard || client.setup.locked))
      notices.show("output", output.trim(), [], { untilChange: true });
  });
  if (connection.isDead) {
    [header.el, cards.el].forEach((part) => (part.inert = true));
    notices.show("dead", NOT_LIVE);
  }
  client.draw();
  header.takeOver();
  lesson?.greet();
  listenToKeys(client, root, act);
  keepStillForClicks(client, root);
  guardDoubleClicks(root);
}

export function createWorkbench(connection, styles) {
  const client = new Client(connection);
  // The last two keep JupyterLab from taking our keys as its own shortcuts, and our text as TeX.
  const root = h("div.app.mathjax_ignore", { "data-lm-suppress-shortcuts": true });
  const frame = h("div.frame", {}, h("style", {}, styles), root);
  if (client.setup.served) completeDocument(client);
  assemble(client, connection, root);
  if (!client.setup.page) return frame;
  // A whole page stands outside Panel's view, which is taken down each time that it reconnects.
  const host = document.body.appendChild(h("div", { style: "position: fixed; inset: 0" }));
  fill(host.attachShadow({ mode: "open" }), frame);
  return h("div");
}

export function render({ model: component, view }) {
  const lost = served.filter(({ connection }) => connection.isLost);
  const { sessionId } = JSON.parse(component.setup);
  const old = lost.find(({ connection }) => connection.setup.sessionId === sessionId) ?? lost[0];
  const connection = old?.connection ?? new PanelConnection();
  connection.attach(component, view);
  if (old) return old.el;
  const el = createWorkbench(connection, component.css);
  if (connection.setup.served) served.push({ connection, el });
  return el;
}
