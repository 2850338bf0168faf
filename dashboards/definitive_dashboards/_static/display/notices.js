// What the page has to say of itself: notices under the header, and a mark while it waits.

import { button, h, setText } from "./dom.js";

const SLOW_REPLY = 400;

/** Each topic has one notice at most. */
export function createNotices(client) {
  const el = h("div.notices");
  const open = new Map();

  function clear(topic) {
    open.get(topic)?.notice.remove();
    open.delete(topic);
  }

  function show(topic, text, buttons = [], { untilChange = false } = {}) {
    if (!untilChange && open.get(topic)?.text === text) return;
    clear(topic);
    const close = button("×", () => (notice.hidden = true), "plain.square", {
      "aria-label": "Dismiss",
    });
    const notice = h("div.notice", { role: "alert" }, h("p", {}, text), buttons, close);
    open.set(topic, { text, notice, at: untilChange ? client.frame.changes : null });
    el.append(notice);
  }

  function draw() {
    open.forEach(({ at }, topic) => at !== null && at !== client.frame.changes && clear(topic));
  }

  return { el, show, clear, draw };
}

/** A mark that shows while the server is slow to answer. */
export function createBusyMark(client) {
  const el = h("div.busy", { role: "status" });
  const words = () =>
    client.outage && !client.setup.static ? "Waiting for the server…" : "Working…";
  function draw() {
    el.dataset.waiting = client.unanswered;
    setText(el, client.delay >= SLOW_REPLY ? words() : "");
  }
  client.onRequest = () => {
    draw();
    setTimeout(draw, SLOW_REPLY + 10);
  };
  return { el, draw };
}

const AFTER_A_RESTART = {
  kept: "The connection is back. Your work has been carried over, without its history.",
  own: "Python is running again. Your work has been carried over, without its history.",
  dropped: "The connection is back, but the server has begun again with its first model.",
};

/** Says when the session cannot be reached, and whether the work is safe meanwhile. */
export function watchConnection(client, notices, autosave) {
  addEventListener("beforeunload", (event) => {
    if (client.outage === "lost" && client.unanswered) event.preventDefault();
  });

  function draw() {
    const { outage, restarted } = client;
    if (!outage) {
      const words =
        AFTER_A_RESTART[client.setup.static && restarted === "kept" ? "own" : restarted];
      if (words) notices.show("restart", words, [], { untilChange: true });
      client.restarted = null;
      return notices.clear("connection");
    }
    notices.clear("restart");
    const lost = client.setup.static
      ? "Python has stopped, and is being started again. What you do will wait for it."
      : "The connection to the server is lost. Trying again; what you do will wait for it.";
    const safety = autosave?.isKept ? "Your work until then is kept in this browser." : "Use Save.";
    const words = [outage === "lost" ? lost : outage, autosave && safety];
    const reload = button("Reload", () => location.reload(), "outlined");
    notices.show("connection", words.filter(Boolean).join(" "), [reload]);
  }

  return { draw };
}
