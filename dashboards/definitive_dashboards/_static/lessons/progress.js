// Which steps a learner has done, kept in the browser. docs/files.md gives the format.
//
// Their models are kept by ../state/autosave.js. A record is only added to, so tabs can share it.

import { tryStorage } from "../state/store.js";

const PROGRESS_VERSION = 1;
// A step that is only to be read is `done` as soon as it is opened.
const NOTED_ON_SIGHT = ["title", "met", "seconds", "done"];

/** A lesson's record, or null if the text is not one. */
function parseProgress(text) {
  return tryStorage(() => {
    const record = JSON.parse(text);
    if (record.version > PROGRESS_VERSION) return { version: record.version, steps: [] };
    return record.steps.every(({ title }) => typeof title === "string") ? record : null;
  });
}

const prefixOf = (profile) => `definitive-lesson${profile}:`;

/** Whether the learner on a profile has done more than look at steps. If in doubt, they have. */
export function hasAnswersOn(profile) {
  const isOnlySeen = (step) => Object.keys(step).every((fact) => NOTED_ON_SIGHT.includes(fact));
  return (tryStorage(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(prefixOf(profile)))
    .map((key) => parseProgress(localStorage.getItem(key)))
    .some((record) => record?.version !== PROGRESS_VERSION || !record.steps.every(isOnlySeen));
}

export function createProgress(notices, autosave) {
  // Records that storage would not take. They last as long as the page.
  const unkept = new Map();
  const keyOf = (lesson) => prefixOf(autosave.profile) + lesson;
  const stored = (lesson) => tryStorage(() => localStorage.getItem(keyOf(lesson)));

  function read(lesson) {
    const blank = { version: PROGRESS_VERSION, steps: [] };
    return unkept.get(lesson) ?? parseProgress(stored(lesson)) ?? blank;
  }

  function warn(reason) {
    notices.show("progress", `Your progress is not being kept in this browser. ${reason}`);
  }

  function write(lesson, record) {
    unkept.set(lesson, record);
    if (record.version > PROGRESS_VERSION)
      return warn("What is kept came from a newer Definitive, and has been left as it is.");
    const [key, text] = [keyOf(lesson), stored(lesson)];
    const isClear = text === null || parseProgress(text) || autosave.setAsideUnread({ key, text });
    if (!isClear || tryStorage(() => localStorage.setItem(key, JSON.stringify(record))) === null)
      return warn("Its storage is full or switched off.");
    unkept.delete(lesson);
    notices.clear("progress");
  }

  /** Add to what is known of one step. The record is read afresh, as another tab may share it. */
  function note(lesson, title, facts) {
    const record = read(lesson);
    const step = record.steps.find((other) => other.title === title);
    if (step) Object.assign(step, facts);
    else record.steps.push({ title, ...facts });
    write(lesson, { ...record, at: title, written: Date.now() });
  }

  function stepOf(lesson, title) {
    return read(lesson).steps.find((step) => step.title === title) ?? {};
  }

  /** The first release kept each step's model here too. `partOf` names a step for the autosave. */
  function handOver(lesson, partOf) {
    const record = read(lesson);
    for (const step of record.steps.filter(({ model }) => typeof model === "string")) {
      if (!autosave.adopt(partOf(step), step.model, record.written)) continue;
      delete step.model;
      write(lesson, record);
    }
  }

  return { read, stepOf, note, handOver };
}
