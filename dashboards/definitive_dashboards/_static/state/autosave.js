// Keeping work in the browser, so that it outlives a reload and the server stores nothing.
//
// A page works on one `part` at a time: a lesson's step, or null for a page with a single model.
// Work that is replaced, or cannot be resumed, is set aside until the user opens or discards it.

import { button } from "../display/dom.js";
import { currentProfile } from "./profiles.js";
import { createStore, tryStorage, recordsOf } from "./store.js";

const MOST_NAMED = 3;

export function createAutosave(client, notices) {
  const { title, lesson } = client.setup.page;
  const profile = lesson ? currentProfile() : "";
  // What is being worked on: its part, its edition, its key in storage, and the `untouched`
  // models, such as an example as it was opened, which are nobody's work.
  let current = null;
  // The record of the latest frame, and whether storage has it.
  let [last, isWritten] = [null, false];
  // Work that has been replaced and is not yet set aside. Until it is, its key is not overwritten.
  let toSetAside = [];
  // The keys under which this tab has set models aside, in case Undo or Redo brings them back.
  let asideKeys = new Map();
  // The model as it was before the user began to undo. It is set aside, since a reload would drop
  // the steps that Redo needs to get back to it.
  let undone = null;
  let wasAtEnd = true;
  const held = () => [current?.key, undone && asideKeys.get(undone)].filter(Boolean);
  const store = createStore(title + profile, held);
  const listeners = [];
  const changed = () => listeners.forEach((listener) => listener());

  const tabKey = (part) => `definitive:${title}${profile}${part ? `:${part}` : ""}`;
  const isFor = (part) => (record) => !record.isAside && (record.part ?? null) === part;

  /** This tab's own record of a part, from before a reload, or else the latest that is free. */
  function recordFor(part, records = store.records()) {
    const own = tryStorage(() => sessionStorage.getItem(tabKey(part)));
    // Two tabs at one step of a lesson may resume the same work. On any other page they may not.
    const free = records.filter(isFor(part)).filter(({ key }) => part || !store.isElsewhere(key));
    // The first release remembered only the end of the key.
    const isOwn = ({ key }) => key === own || key === `${tabKey(part)}:${own}`;
    return free.find(isOwn) ?? free.find(({ untouched }) => !untouched) ?? free[0];
  }

  /**
   * What to resume: the `record` found, if any, and its `model` or the `reason` why not. `fits`
   * says whether work that began from an edition will serve for this one.
   */
  function find(part, edition = null, fits = (other) => other === edition) {
    const record = recordFor(part);
    // An untouched model of a file or a lesson can be made again. A game's has a secret to keep.
    if (!record || (record.untouched && edition)) return { record };
    if (record.model === undefined) return { record, reason: "It cannot be read." };
    if (record.edition !== undefined && !fits(record.edition))
      return { record, reason: `It began from another version of ${part ? "this step" : title}.` };
    return { record, model: record.model };
  }

  /** From now on, keep the work as this part's. The last argument is what `find` gave for it. */
  function begin(part, edition, { record, model, reason }) {
    const isResumed = model !== undefined && !reason;
    const untouched = new Set(isResumed && !record.untouched ? [] : [client.work]);
    current = { part, edition, key: store.newKey({}), untouched };
    [last, isWritten, toSetAside, asideKeys, undone] = [null, false, [], new Map(), null];
    if (reason) setAsideUnread(record, reason);
    else if (record) store.move(record, current.key);
    if (isResumed) last = { ...describe(), written: record.written, name: record.name };
    tryStorage(() => sessionStorage.setItem(tabKey(part), current.key));
    store.announce();
    draw();
    changed();
  }

  /** The record of the present work. Its `name` has no values, since one may become a secret. */
  function describe() {
    const { origin, events } = client.frame;
    const edited = events.filter(([, verdict]) => verdict === "set").map(([place]) => place);
    const names = [...new Set([...edited, ...client.nodes.keys()])].map(
      (n) => client.nodes[n].name,
    );
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    const { part, edition, untouched } = current;
    return {
      edition,
      model: client.work,
      written: Date.now(),
      untouched: untouched.has(client.work),
      name: names.slice(0, MOST_NAMED).join(", ") + more,
      origin,
      part,
    };
  }

  function setAside(record) {
    if (record.untouched || asideKeys.has(record.model)) return true;
    const key = store.newKey({ isAside: true });
    return store.write(key, record) && asideKeys.set(record.model, key);
  }

  function setAsideUnread(record, reason = "It cannot be read.") {
    announce(`Your earlier work was not opened, and is still kept. ${reason}`);
    return store.move(record, store.newKey({ isAside: true }));
  }

  function dropAside(model) {
    if (!asideKeys.has(model)) return;
    store.remove({ key: asideKeys.get(model) });
    asideKeys.delete(model);
    if (model === undone) undone = null;
    notices.clear("aside");
    changed();
  }

  function announce(words) {
    const show = button("Show earlier work", () => autosave.onOffer(), "outlined");
    notices.show("aside", words, [show], { untilChange: true });
  }

  client.onReply(({ replaced, fresh }, request) => {
    if (!current || request.do === "step") return;
    if (fresh) current.untouched.add(client.work);
    if (!last || last.model === client.work) return;
    if (replaced) {
      // A state part-way along the history is only a stage of the one at its end.
      if ((wasAtEnd || request.do !== "go") && !last.untouched) toSetAside.push(last);
      undone = null;
      changed();
    } else if (request.do === "undo" && wasAtEnd && !asideKeys.has(last.model)) {
      if (setAside(last)) undone = last.model;
      store.announce();
    }
  });

  function draw() {
    if (!current) return;
    const { work, frame } = client;
    wasAtEnd = frame.done === frame.steps.length;
    if (wasAtEnd) dropAside(undone);
    if (toSetAside.length) {
      toSetAside = toSetAside.filter((record) => !setAside(record));
      if (!toSetAside.length) announce("The work that this replaced is still kept.");
      changed();
    }
    if (work !== undefined && work !== last?.model) [last, isWritten] = [describe(), false];
    if (last && !isWritten && !toSetAside.length) isWritten = store.write(current.key, last);
    if (autosave.isKept) {
      dropAside(work);
      return notices.clear("unkept");
    }
    const reason = frame.unkept ?? "Its storage is full or switched off. Use Save.";
    notices.show("unkept", `Your work is not being kept in this browser. ${reason}`);
  }

  // Another tab has taken this one for closed and carried on from its work, or cleared the storage.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== null && newValue !== null) return;
    if (key === null || key === current?.key) isWritten = false;
    draw();
    changed();
  });

  const autosave = {
    profile,
    hasModelsOn: (other) => recordsOf(title + other).some(({ untouched }) => !untouched),
    findOtherTabs: () => store.findOtherTabs().then(changed),
    find,
    begin,
    setAsideUnread,
    draw,
    onChange: (listener) => listeners.push(listener),

    get isKept() {
      return isWritten && last?.model === client.work;
    },

    /** The latest work that could be saved, whether or not storage took it. */
    get latest() {
      return last;
    },

    /** Returns a function from a part to the record of its work, as things now stand. */
    recordFinder() {
      const records = store.records();
      return (part) => (part === current?.part && last) || recordFor(part, records);
    },

    /** Take in a model that the first release kept with a lesson's progress. */
    adopt: (part, model, written) => store.write(store.newKey({}), { model, written, part }),

    /** The work that no tab is using, and that no step of a lesson would open. */
    earlier() {
      const records = store.records();
      const isNext = ({ part, key }) =>
        part && part !== current?.part && recordFor(part, records)?.key === key;
      const isUsed = ({ key }) => held().includes(key) || store.isElsewhere(key);
      return records.filter((each) => !(each.untouched || isUsed(each) || isNext(each)));
    },

    discard(record) {
      store.remove(record);
      asideKeys.delete(record.model);
      notices.clear("aside");
      changed();
    },

    /** Take back a `discard`. Returns whether there was room. */
    putBack(record) {
      const hadRoom = tryStorage(() => store.move(record, store.newKey({ isAside: true })));
      changed();
      return hadRoom;
    },
  };
  return autosave;
}

/** Resume the work of a page that has a single model. */
export async function resumeWork(client, autosave) {
  const { edition } = client.setup.page;
  const request = ({ model: text, origin }) => ({ text, origin });
  await autosave.findOtherTabs();
  const found = autosave.find(null, edition);
  if (found.model) found.reason = (await client.send("resume", request(found.record))).error;
  autosave.begin(null, edition, found);
  client.resumeRequest = () => autosave.latest && { do: "resume", ...request(autosave.latest) };
}
