// Keeping work in the browser, so that it outlives a reload and the server stores nothing.
//
// docs/files.md gives the format. Work that cannot be resumed, or whose place an example or a file
// has taken, is set aside, and stays there until the user opens or discards it.

import { button, download, uniqueId } from "./dom.js";
import { claimSlot, keysFrom, parseKept } from "./slots.js";

/** Resume the work kept for this page. Returns a part that keeps each later frame's. */
export async function keepWork(bench, notices, act) {
  const { title, edition } = bench.setup.page;
  const asidePrefix = `definitive-aside:${title}:`;
  // Models that are nobody's work: the page's first, and the examples.
  const untouched = new Set([bench.frame.work]);
  // The work that this tab has set aside, and its key.
  const displaced = new Map();
  let key;
  let last;

  function record(model) {
    return JSON.stringify({ edition, model, written: Date.now(), untouched: untouched.has(model) });
  }

  function discard(otherKey) {
    localStorage.removeItem(otherKey);
    notices.clear(otherKey);
  }

  function offer(otherKey, words, usable = true) {
    const text = localStorage.getItem(otherKey);
    const kept = parseKept(text);
    const open = async () => {
      const { error } = await act("bring_back", { text: kept.model });
      if (!error && last === bench.frame.work) discard(otherKey);
    };
    notices.show(otherKey, words, [
      usable && kept?.edition === edition && button("Bring it back", open, "outlined"),
      button("Download it", () => download("earlier-work.json", kept?.model ?? text), "outlined"),
      button("Discard it", () => discard(otherKey), "outlined"),
    ]);
  }

  function setAside(text, words, usable) {
    const asideKey = asidePrefix + uniqueId();
    localStorage.setItem(asideKey, text);
    offer(asideKey, words, usable);
    return asideKey;
  }

  /** Returns why not, if it cannot. */
  async function resume(text) {
    const kept = parseKept(text);
    if (!kept) return "It cannot be read.";
    if (kept.edition !== edition) return `It began from another version of ${title}.`;
    const { error } = await bench.send("resume", { text: kept.model });
    if (!error && kept.untouched) untouched.add(bench.frame.work);
    return error;
  }

  function warn(reason) {
    notices.show("unkept", `Your work is not being kept in this browser. ${reason}`);
  }

  try {
    keysFrom(asidePrefix).forEach((other) => offer(other, "Your earlier work is still kept."));
    const slot = await claimSlot(title);
    slot.others.forEach((other) => offer(other, "Your work from another tab is still kept."));
    const text = localStorage.getItem(slot.key);
    const reason = text === null ? null : await resume(text);
    if (reason) {
      setAside(text, `Your earlier work was not opened, and is still kept. ${reason}`, false);
      localStorage.removeItem(slot.key);
    }
    key = slot.key;
    // A served file that nobody has touched is no work to keep. A game's secret is.
    if (edition && (text === null || reason)) last = bench.frame.work;
  } catch {
    warn("Its storage is full or switched off. Use Save.");
  }

  // Another tab has taken up that work, so it is no longer ours to offer or to discard.
  addEventListener("storage", (event) => notices.clear(event.key));

  let unsafe = null;
  bench.onReply(({ replaced }) => {
    if (replaced === "example") untouched.add(bench.frame.work);
    if (replaced && last && !untouched.has(last)) unsafe ??= last;
  });

  function keep(work) {
    // The slot is not written until what it holds is safe elsewhere.
    if (unsafe && unsafe !== work) {
      displaced.set(unsafe, setAside(record(unsafe), "The work that this replaced is still kept."));
    }
    unsafe = null;
    if (work !== last) localStorage.setItem(key, record(work));
    last = work;
    if (displaced.has(work)) discard(displaced.get(work)); // Undo has brought it back.
    displaced.delete(work);
  }

  function draw() {
    const { work, unkept } = bench.frame;
    if (unkept) return warn(unkept);
    if (!key) return;
    try {
      keep(work);
      notices.clear("unkept");
    } catch {
      warn("Its storage is full. Use Save.");
    }
  }

  return { draw };
}
