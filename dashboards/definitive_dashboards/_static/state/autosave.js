// Keeping work in the browser, so that it outlives a reload and the server stores nothing.
//
// A page works on one `part` at a time: a lesson's step, or null for a page with a single model.
// Work that is replaced, or cannot be resumed, is set aside until the user opens or discards it.

import { button } from "../display/dom.js";
import { currentProfile } from "./profiles.js";
import { createStore, quietly, recordsOf } from "./store.js";

const MOST_NAMED = 3;

export function createAutosave(client, notices) {
  const { title, lesson } = client.setup.page;
  const profile = lesson ? currentProfile() : "";
  // What is being worked on: its part, edition and key, and the models that are nobody's work.
  let job = null;
  // The record of the latest frame, and whether storage has it.
  let [last, isWritten] = [null, false];
  // Replaced work that is not yet safe elsewhere. Until it is, its key is not written.
  let unsafe = [];
  // The keys under which this tab has set models aside, in case Undo or Redo brings them back.
  let displaced = new Map();
  // The model from which Undo set out. A reload would drop the steps that lead back to it.
  let undone = null;
  let wasAtEnd = true;
  const held = () => [job?.key, undone && displaced.get(undone)].filter(Boolean);
  const store = createStore(title + profile, held);
  const listeners = [];
  const changed = () => listeners.forEach((listener) => listener());

  const pointer = (part) => `definitive:${title}${profile}${part ? `:${part}` : ""}`;
  const isFor = (part) => (record) => !record.isAside && (record.part ?? null) === part;

  /** This tab's own record of a part, from before a reload, or else the latest that is free. */
  function choice(part, records = store.records()) {
    const own = quietly(() => sessionStorage.getItem(pointer(part)));
    // Two tabs at one step of a lesson begin alike. Two tabs of any other page do not.
    const free = records.filter(isFor(part)).filter(({ key }) => part || !store.isElsewhere(key));
    // The first release remembered only the end of the key.
    const isOwn = ({ key }) => key === own || key === `${pointer(part)}:${own}`;
    return free.find(isOwn) ?? free.find(({ untouched }) => !untouched) ?? free[0];
  }

  /**
   * What to resume: the `record` found, if any, and its `model` or the `reason` why not. `fits`
   * says whether work that began from an edition will serve for this one.
   */
  function find(part, edition = null, fits = (other) => other === edition) {
    const record = choice(part);
    // What a file or a lesson begins with is not worth keeping. A game's secret is.
    if (!record || (record.untouched && edition)) return { record };
    if (record.model === undefined) return { record, reason: "It cannot be read." };
    if (record.edition !== undefined && !fits(record.edition))
      return { record, reason: `It began from another version of ${part ? "this step" : title}.` };
    return { record, model: record.model };
  }

  /** Keep each later frame's work as this part's. The session has opened what `find` gave, or not. */
  function begin(part, edition, { record, model, reason }) {
    const isResumed = model !== undefined && !reason;
    const untouched = new Set(isResumed && !record.untouched ? [] : [client.work]);
    job = { part, edition, key: store.newKey({}), untouched };
    [last, isWritten, unsafe, displaced, undone] = [null, false, [], new Map(), null];
    if (reason) setAsideUnread(record, reason);
    else if (record) store.move(record, job.key);
    if (isResumed) last = { ...describe(), written: record.written, name: record.name };
    quietly(() => sessionStorage.setItem(pointer(part), job.key));
    store.announce();
    draw();
    changed();
  }

  /** Values are left out of its name, as one may become a secret. */
  function describe() {
    const { origin, events } = client.frame;
    const edited = events.filter(([, verdict]) => verdict === "set").map(([place]) => place);
    const names = [...new Set([...edited, ...client.nodes.keys()])].map(
      (n) => client.nodes[n].name,
    );
    const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
    const { part, edition, untouched } = job;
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
    if (record.untouched || displaced.has(record.model)) return true;
    const key = store.newKey({ isAside: true });
    return store.write(key, record) && displaced.set(record.model, key);
  }

  function setAsideUnread(record, reason = "It cannot be read.") {
    announce(`Your earlier work was not opened, and is still kept. ${reason}`);
    return store.move(record, store.newKey({ isAside: true }));
  }

  function dropAside(model) {
    if (!displaced.has(model)) return;
    store.remove({ key: displaced.get(model) });
    displaced.delete(model);
    if (model === undone) undone = null;
    notices.clear("aside");
    changed();
  }

  function announce(words) {
    const show = button("Show earlier work", () => autosave.onOffer(), "outlined");
    notices.show("aside", words, [show], { untilChange: true });
  }

  client.onReply(({ replaced, fresh }, request) => {
    if (!job || request.do === "step") return;
    if (fresh) job.untouched.add(client.work);
    if (!last || last.model === client.work) return;
    if (replaced) {
      // A state part-way along the history is only a stage of the one at its end.
      if ((wasAtEnd || request.do !== "go") && !last.untouched) unsafe.push(last);
      undone = null;
      changed();
    } else if (request.do === "undo" && wasAtEnd && !displaced.has(last.model)) {
      if (setAside(last)) undone = last.model;
      store.announce();
    }
  });

  function draw() {
    if (!job) return;
    const { work, frame } = client;
    wasAtEnd = frame.done === frame.steps.length;
    if (wasAtEnd) dropAside(undone);
    if (unsafe.length) {
      unsafe = unsafe.filter((record) => !setAside(record));
      if (!unsafe.length) announce("The work that this replaced is still kept.");
      changed();
    }
    if (work !== undefined && work !== last?.model) [last, isWritten] = [describe(), false];
    if (last && !isWritten && !unsafe.length) isWritten = store.write(job.key, last);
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
    if (key === null || key === job?.key) isWritten = false;
    draw();
    changed();
  });

  const autosave = {
    profile,
    hasModelsOn: (other) => recordsOf(title + other).some(({ untouched }) => !untouched),
    rollCall: () => store.rollCall().then(changed),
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
    survey() {
      const records = store.records();
      return (part) => (part === job?.part && last) || choice(part, records);
    },

    /** Take in a model that the first release kept with a lesson's progress. */
    adopt: (part, model, written) => store.write(store.newKey({}), { model, written, part }),

    /** The work that no tab is using, and that no step of a lesson would open. */
    earlier() {
      const records = store.records();
      const isNext = ({ part, key }) =>
        part && part !== job?.part && choice(part, records)?.key === key;
      const isUsed = ({ key }) => held().includes(key) || store.isElsewhere(key);
      return records.filter((each) => !(each.untouched || isUsed(each) || isNext(each)));
    },

    discard(record) {
      store.remove(record);
      displaced.delete(record.model);
      notices.clear("aside");
      changed();
    },

    /** Take back a `discard`. Returns whether there was room. */
    putBack(record) {
      const hadRoom = quietly(() => store.move(record, store.newKey({ isAside: true })));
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
  await autosave.rollCall();
  const found = autosave.find(null, edition);
  if (found.model) found.reason = (await client.send("resume", request(found.record))).error;
  autosave.begin(null, edition, found);
  client.resumption = () => autosave.latest && { do: "resume", ...request(autosave.latest) };
}
