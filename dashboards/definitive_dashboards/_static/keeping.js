// Keeping work in the browser, so that it outlives a reload and the server stores nothing.
//
// A page's work is in localStorage under "definitive:PAGE:SLOT", as {edition, model}, where model
// is the text of a saved model. Each open tab holds a slot of its own. Work that cannot be resumed
// moves to "definitive-aside:PAGE:ID", and stays there until the user discards it.

import { button, download, uniqueId } from "./dom.js";

const ROLL_CALL_TIME = 120;

/** The slot that this tab had before a reload, or else the first that no open tab holds. */
async function claimSlot(page) {
  const channel = new BroadcastChannel(`definitive:${page}`);
  const taken = new Set();
  let slot = null;
  channel.onmessage = ({ data }) => {
    if (data !== "?") taken.add(data);
    else if (slot !== null) channel.postMessage(slot);
  };
  channel.postMessage("?");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_TIME));
  slot = Number(sessionStorage.getItem(`definitive:${page}`) ?? 0);
  if (taken.has(slot)) for (slot = 0; taken.has(slot); ) slot += 1;
  channel.postMessage(slot);
  sessionStorage.setItem(`definitive:${page}`, slot);
  return slot;
}

function parseKept(text) {
  try {
    const kept = JSON.parse(text);
    return typeof kept?.model === "string" ? kept : null;
  } catch {
    return null;
  }
}

/** Resume the work kept for this page. Returns a part that keeps each later frame's. */
export async function keepWork(bench, notices) {
  const { title, edition } = bench.setup.page;
  const asidePrefix = `definitive-aside:${title}:`;
  let key;
  let last;

  function offer(asideKey, reason) {
    const text = localStorage.getItem(asideKey);
    const discard = () => {
      localStorage.removeItem(asideKey);
      notices.clear(asideKey);
    };
    notices.show(asideKey, `Your earlier work was not opened, and is still kept. ${reason}`, [
      button(
        "Download it",
        () => download("earlier-work.json", parseKept(text)?.model ?? text),
        "outlined",
      ),
      button("Discard it", discard, "outlined"),
    ]);
  }

  async function resume(text) {
    const kept = parseKept(text);
    if (!kept) return "It cannot be read.";
    if (kept.edition !== edition) return `It began from another version of ${title}.`;
    return (await bench.send("resume", { text: kept.model })).error;
  }

  function warn(reason) {
    notices.show("unkept", `Your work is not being kept in this browser. ${reason}`);
  }

  try {
    const aside = Object.keys(localStorage).filter((other) => other.startsWith(asidePrefix));
    aside.forEach((asideKey) => offer(asideKey, ""));
    const slotKey = `definitive:${title}:${await claimSlot(title)}`;
    const text = localStorage.getItem(slotKey);
    const reason = text === null ? null : await resume(text);
    if (reason) {
      const asideKey = asidePrefix + uniqueId();
      localStorage.setItem(asideKey, text);
      localStorage.removeItem(slotKey);
      offer(asideKey, reason);
    }
    key = slotKey;
    // A served file that nobody has touched is no work to keep. A game's secret is.
    if (edition) last = bench.frame.work;
  } catch {
    warn("Its storage is full or switched off. Use Save.");
  }

  function draw() {
    const { work, unkept } = bench.frame;
    if (unkept) return warn(unkept);
    if (!key) return;
    try {
      if (work !== last) localStorage.setItem(key, JSON.stringify({ edition, model: work }));
      last = work;
      notices.clear("unkept");
    } catch {
      warn("Its storage is full. Use Save.");
    }
  }

  return { draw };
}
