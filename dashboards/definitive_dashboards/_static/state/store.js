// The work of one page in localStorage. docs/files.md gives the format.
//
// A tab writes only under keys that it has made itself, so it never replaces another's work.

import { uniqueId } from "../display/dom.js";

const WAIT_FOR_OTHER_TABS = 120;

function parsed(text) {
  try {
    const record = JSON.parse(text);
    return typeof record?.model === "string" ? record : {};
  } catch {
    return {};
  }
}

/**
 * Returns null if the action throws, as any use of storage does when it is full or switched off.
 */
export function tryStorage(action) {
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
  return (tryStorage(() => Object.keys(localStorage)) ?? [])
    .filter((key) => key.startsWith(current) || key.startsWith(aside))
    .map((key) => [key, localStorage.getItem(key)])
    .map(([key, text]) => ({ ...parsed(text), key, text, isAside: key.startsWith(aside) }))
    .sort((a, b) => (b.written ?? 0) - (a.written ?? 0));
}

/** `held` gives the keys that this tab is using. */
export function createStore(page, held) {
  const [current, aside] = prefixesOf(page);
  // The keys that other tabs say they are using. A frozen tab cannot answer, so it is only a guide.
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

    async findOtherTabs() {
      elsewhere = new Set();
      channel.postMessage("?");
      await new Promise((resolve) => setTimeout(resolve, WAIT_FOR_OTHER_TABS));
    },

    /** Returns whether there was room. */
    write(key, record) {
      return tryStorage(() => localStorage.setItem(key, JSON.stringify(record))) !== null;
    },

    /** Remove a record, unless the tab that wrote it has written it again since it was read. */
    remove({ key, text }) {
      const isAsRead = text === undefined || localStorage.getItem(key) === text;
      if (isAsRead) localStorage.removeItem(key);
    },

    /** Put a record under another key. It is removed first, so storage needs no room for two. */
    move(record, key) {
      this.remove(record);
      if (tryStorage(() => localStorage.setItem(key, record.text)) !== null) return true;
      localStorage.setItem(record.key, record.text);
      return false;
    },
  };
}
