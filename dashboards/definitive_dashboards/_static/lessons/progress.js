// A learner's progress and work, kept in the browser. docs/files.md gives the format.

import { button, download, uniqueId } from "../dom.js";
import { keysFrom } from "../slots.js";

const PROGRESS_VERSION = 1;
const PROGRESS_KEY = "definitive-lesson:";
const PROGRESS_ASIDE = "definitive-aside:Lessons:";

/** A lesson's record, or null if the text is not one. */
function parseProgress(text) {
  try {
    const record = JSON.parse(text);
    if (record.version > PROGRESS_VERSION) return { version: record.version, steps: [] };
    return record.steps.every(({ title }) => typeof title === "string") ? record : null;
  } catch {
    return null;
  }
}

export function createProgress(notices) {
  // Records that storage would not take. They last as long as the page.
  const unkept = new Map();

  function warn(reason) {
    notices.show("unkept", `Your progress is not being kept in this browser. ${reason}`);
  }

  function stored(lesson) {
    try {
      return localStorage.getItem(PROGRESS_KEY + lesson);
    } catch {
      return null;
    }
  }

  function read(lesson) {
    const blank = { version: PROGRESS_VERSION, steps: [] };
    return unkept.get(lesson) ?? parseProgress(stored(lesson)) ?? blank;
  }

  function offer(key) {
    const text = localStorage.getItem(key);
    const discard = () => {
      localStorage.removeItem(key);
      notices.clear(key);
    };
    notices.show(key, "Some of your earlier work could not be opened, and is still kept.", [
      button("Download it", () => download("earlier-work.json", text), "outlined"),
      button("Discard it", discard, "outlined"),
    ]);
  }

  function setAside(text) {
    const key = PROGRESS_ASIDE + uniqueId();
    localStorage.setItem(key, text);
    offer(key);
  }

  /** Change what is kept of one step. The record is read afresh, as another tab may share it. */
  function note(lesson, title, facts, unopened = null) {
    const record = read(lesson);
    const step = record.steps.find((other) => other.title === title);
    if (step) Object.assign(step, facts);
    else record.steps.push({ title, ...facts });
    Object.assign(record, { at: title, written: Date.now() });
    unkept.set(lesson, record);
    if (record.version > PROGRESS_VERSION)
      return warn("What is kept came from a newer Definitive, and has been left as it is.");
    try {
      const old = stored(lesson);
      if (old !== null && !parseProgress(old)) setAside(old);
      if (unopened) setAside(unopened);
      localStorage.setItem(PROGRESS_KEY + lesson, JSON.stringify(record));
      unkept.delete(lesson);
      notices.clear("unkept");
    } catch {
      warn("Its storage is full or switched off.");
    }
  }

  function stepOf(lesson, title) {
    return read(lesson).steps.find((step) => step.title === title) ?? {};
  }

  try {
    keysFrom(PROGRESS_ASIDE).forEach(offer);
  } catch {
    warn("Its storage is switched off.");
  }
  return { read, stepOf, note };
}
