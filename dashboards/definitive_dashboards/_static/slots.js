// Which of a page's slots in localStorage belongs to this tab. Each open tab holds one.

const ROLL_CALL_TIME = 120;

/** What a slot holds, or null if that cannot be read. */
export function parseKept(text) {
  try {
    const kept = JSON.parse(text);
    return typeof kept?.model === "string" ? kept : null;
  } catch {
    return null;
  }
}

export function keysFrom(prefix) {
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
}

/**
 * Returns the key of this tab's slot, and those of the other work that no open tab holds. The
 * slot is the one from before a reload, or else the free one with the latest work.
 */
export async function claimSlot(page) {
  const name = `definitive:${page}`;
  const keyOf = (number) => `${name}:${number}`;
  const channel = new BroadcastChannel(name);
  const taken = new Set();
  let slot = null;
  channel.onmessage = ({ data }) => {
    if (data !== "?") taken.add(data);
    else if (slot !== null) channel.postMessage(slot);
  };
  channel.postMessage("?");
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_TIME));

  const free = keysFrom(keyOf(""))
    .map((key) => {
      const { written = 0, untouched = false } = parseKept(localStorage.getItem(key)) ?? {};
      return { number: Number(key.slice(keyOf("").length)), written, untouched };
    })
    .filter(({ number }) => Number.isInteger(number) && !taken.has(number))
    .sort((a, b) => a.untouched - b.untouched || b.written - a.written);
  const own = sessionStorage.getItem(name);
  slot = own !== null && !taken.has(Number(own)) ? Number(own) : (free[0]?.number ?? 0);
  while (taken.has(slot)) slot += 1;
  channel.postMessage(slot);
  sessionStorage.setItem(name, slot);
  const others = free.filter(({ number, untouched }) => number !== slot && !untouched);
  return { key: keyOf(slot), others: others.map(({ number }) => keyOf(number)) };
}
