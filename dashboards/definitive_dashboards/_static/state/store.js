// The work of one page in localStorage. docs/files.md gives the format.
//
// A tab writes only under keys that it has made itself, so it never replaces another's work.

import { uniqueId } from "../display/dom.js";

const ROLL_CALL_TIME = 120;

function parsed(text) {
  try {
    const record = JSON.parse(text);
    return typeof record?.model === "string" ? record : {};
  } catch {
    return {};
  }
}

/** Storage that is switched off throws at a touch. */
export function quietly(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

const prefixesOf = (page) => [`definitive:${page}:`, `definitive-aside:${page}:`];

/** Every record, the latest first. One that cannot be read has only its `key` and `text`. */
export function recordsOf(page) {
  const [current, aside] = prefixesOf(page);
  return (quietly(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(current) || key.startsWith(aside))
    .map((key) => [key, localStorage.getItem(key)])
    .map(([key, text]) => ({ ...parsed(text), key, text, isAside: key.startsWith(aside) }))
    .sort((a, b) => (b.written ?? 0) - (a.written ?? 0));
}

/** `held` gives the keys that this tab is using. */
export function createStore(page, held) {
  const [current, aside] = prefixesOf(page);
  // The keys that other tabs seem to be using. A frozen tab cannot say, so nothing may rest on it.
  let elsewhere = new Set();
  const channel = new BroadcastChannel(`definitive-tabs:${page}`);
  channel.onmessage = ({ data }) => {
    if (data === "?") channel.postMessage(held());
    else data.forEach((key) => elsewhere.add(key));
  };

  return {
    newKey: ({ isAside }) => (isAside ? aside : current) + uniqueId(),
    isElsewhere: (key) => elsewhere.has(key),
    records: () => recordsOf(page),
    announce: () => channel.postMessage(held()),

    async rollCall() {
      elsewhere = new Set();
      channel.postMessage("?");
      await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_TIME));
    },

    /** Returns whether there was room. */
    write(key, record) {
      return quietly(() => localStorage.setItem(key, JSON.stringify(record))) !== null;
    },

    /** Remove a record, unless the tab that wrote it has written it again since it was read. */
    remove({ key, text }) {
      const isAsRead = text === undefined || localStorage.getItem(key) === text;
      if (isAsRead) localStorage.removeItem(key);
    },

    /** Put a record under another key. It needs no room for two. */
    move(record, key) {
      this.remove(record);
      if (quietly(() => localStorage.setItem(key, record.text)) !== null) return true;
      localStorage.setItem(record.key, record.text);
      return false;
    },
  };
}
