// Making elements. Text only ever enters the page as text nodes, so it can never become markup.

/** h("button.plain", {onclick}, "Undo"): an element with classes, attributes and children. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(key, value === true ? "" : value);
    }
  }
  fill(element, ...children);
  return element;
}

export function fill(element, ...children) {
  const present = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...present);
}

export function button(label, onclick, style = "plain", attributes = {}) {
  return h(`button.${style}`, { type: "button", onclick, ...attributes }, label);
}

export function card(title, style, ...children) {
  return h(`section.card.${style}`, {}, h("h2", {}, title), children);
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Mark an element as showing an observable. A value is [sort, text, text in its format]. */
export function observe(element, name, value) {
  if (element.dataset.observable !== name) element.dataset.observable = name;
  if (element.dataset.value !== value[1]) element.dataset.value = value[1];
  if (element.dataset.sort !== value[0]) element.dataset.sort = value[0];
  return element;
}

/** A value in its format, or else as it would be typed, so that "1" and 1 style different. */
export function quoted([sort, text, formatted]) {
  return formatted ?? (sort === "text" ? JSON.stringify(text) : text);
}

/** A value as a visitor reads it. */
export function displayText([sort, text, formatted = text]) {
  return { failed: "⚠ failed", undefined: "?" }[sort] ?? formatted;
}

/** "func" or "proc", from a function's value. */
export function keywordOf([, text]) {
  return text.split(" ")[0];
}

/** Whether a key applies what is in a field. In a function's text, a plain Enter adds a line. */
export function applies({ key, shiftKey, ctrlKey, metaKey }, field) {
  return key === "Enter" && (ctrlKey || metaKey || !(shiftKey || field.matches(".program")));
}

/** Returns a function that calls `draw` only when what it is given has changed. */
export function whenChanged(draw) {
  let last;
  return (...facts) => {
    const now = JSON.stringify(facts);
    if (now !== last) draw(...facts);
    last = now;
  };
}

/** Redraw an element's contents, and give the focus back to the control with the same key. */
export function refill(element, ...children) {
  const active = element.getRootNode().activeElement;
  const key = element.contains(active) ? active.dataset.key : undefined;
  fill(element, ...children);
  if (key === undefined) return;
  const keyed = [...element.querySelectorAll("[data-key]")];
  (keyed.find((other) => other.dataset.key === key) ?? keyed[0])?.focus();
}

/** Whether a key was pressed in a field that has its own use for it. */
export function isTyping(event) {
  const fields =
    'input:not([type="range"], [type="checkbox"], [type="color"]), textarea, [contenteditable]';
  return event.composedPath()[0].matches?.(fields);
}

/** On a closed menu these keys would choose at once, and so replace the model. They open it. */
export function openOnKeys(menu) {
  menu.onkeydown = (event) => {
    const chooses = /^(Arrow.+|Page.+|Home|End|\S)$/.test(event.key);
    if (!chooses || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    menu.showPicker?.();
  };
}

export function plural(count, noun, nouns = `${noun}s`) {
  return `${count} ${String(count) === "1" ? noun : nouns}`;
}

export function uniqueId() {
  return `d${Math.random().toString(36).slice(2)}`;
}

/** A line for what was refused. It takes no room while it is empty. */
export function problemLine() {
  return h("p.problem", { role: "alert", id: uniqueId() });
}

export function download(name, contents, type = "application/json") {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Returns whether the browser allowed it. */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers keep the clipboard from a page that is neither local nor HTTPS.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", supply, true);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", supply, true);
    return isCopied;
  }
}

export const CODE_FIELD = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
