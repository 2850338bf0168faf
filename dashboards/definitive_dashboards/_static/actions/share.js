// Share, which makes a link to the model, and Download, which makes a file for another program.

import {
  button,
  copyText,
  download,
  fill,
  h,
  problemLine,
  setText,
  uniqueId,
} from "../display/dom.js";
import { textBox } from "../display/field.js";
import { tryStorage } from "../state/store.js";

const MOST_NAMED = 5;
const HANDOVER_KEY = "definitive-handover";

/** A file's contents, in base64. */
export function encoded(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

/** Go to another of our pages, which is to open this file. */
export function handOver(file, address) {
  tryStorage(() => sessionStorage.setItem(HANDOVER_KEY, JSON.stringify(file)));
  location.assign(address);
}

/** The file that the page before this one handed over, if any. */
export function handedOver() {
  const file = tryStorage(() => sessionStorage.getItem(HANDOVER_KEY));
  if (file) sessionStorage.removeItem(HANDOVER_KEY);
  return file && JSON.parse(file);
}

/** A button, and the panel that it opens. `onOpen` fills that. */
function createPanel(label, title, contents, onOpen, buttons = []) {
  const attributes = { id: uniqueId(), popover: true, role: "dialog", "aria-label": title };
  const close = button("Close", () => panel.hidePopover(), "outlined");
  const body = h("div.stack", {}, h("h2", {}, title), contents, h("div.row", {}, buttons, close));
  const panel = h("div.form.popup", attributes, body);
  panel.addEventListener("beforetoggle", ({ newState }) => newState === "open" && onOpen());
  const opener = h("button", { type: "button", popovertarget: panel.id }, label);
  return { el: h("span", {}, opener, panel), hide: () => panel.hidePopover() };
}

export function createShare(client, save) {
  const [link, problem] = [textBox({ readonly: true, "aria-label": "Link" }), problemLine()];
  const note = h("p.faint", { role: "status" });
  const copy = button("Copy the link", copyIt, "solid");
  const file = button("Save it as a file", save, "solid");
  link.onfocus = () => link.setSelectionRange(0, link.value.length, "backward");

  async function copyIt() {
    const isCopied = await copyText(link.value);
    setText(note, isCopied ? "Copied." : "The browser did not allow that. Copy it from the box.");
  }

  async function make() {
    link.hidden = copy.hidden = file.hidden = true;
    [note, problem].forEach((line) => setText(line, ""));
    const { fragment, error, large } = await client.send("share");
    setText(problem, error ?? "");
    file.hidden = !large;
    if (error) return;
    link.value = location.href.replace(/#.*/, "") + fragment;
    link.hidden = copy.hidden = false;
    link.focus();
    link.scrollLeft = 0;
    const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    const reach = isLocal ? " This page's address works only on this computer." : "";
    setText(note, `The link holds the whole model as it is now.${reach}`);
  }

  return createPanel("Share", "Share a link", [link, problem, note], make, [copy, file]).el;
}

/** Open the model in the page's address, now and whenever another link is pasted there. */
export async function followLinks(client, act) {
  async function follow() {
    const fragment = location.hash;
    if (!fragment.startsWith("#model")) return;
    const { lesson, links } = client.setup.page;
    const { game } = lesson ? { game: "Workbench" } : await act("open_link", { fragment });
    if (links[game]) return location.replace(links[game] + fragment);
    // A reload must keep what has been done since.
    history.replaceState(null, "", location.href.replace(/#.*/, ""));
  }
  addEventListener("hashchange", follow);
  await follow();
}

function inWords(file, reasons) {
  const names = Object.keys(reasons);
  const said = names.slice(0, MOST_NAMED).map((name) => `${name}: ${reasons[name]}`);
  const more = names.length > MOST_NAMED ? [`and ${names.length - MOST_NAMED} more.`] : [];
  return [`These are not live in ${file}.`, ...said, ...more].join("\n");
}

export function createDownload(client, { act, notices }) {
  const list = h("div.stack");

  async function fetchFile(stem, ending, table) {
    hide();
    const { data, not_live: reasons } = await act("download", { ending, table });
    if (data === undefined) return;
    const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    download(stem + ending, bytes, "application/octet-stream");
    notices.clear("download");
    if (Object.keys(reasons).length)
      notices.show("download", inWords(stem + ending, reasons), [], { untilChange: true });
  }

  function offer() {
    const stem = client.frame.title.toLowerCase().replaceAll(" ", "-");
    const choice = (label, words, ...file) =>
      h(
        "div.choice",
        {},
        button(label, () => fetchFile(...file), "outlined"),
        h("span.faint", {}, words),
      );
    const tables = client.nodes.filter(({ table }) => table).map(({ name }) => name);
    fill(
      list,
      choice("Workbook (.xlsx)", "A spreadsheet with live formulas", stem, ".xlsx"),
      choice("Script (.def)", "The model as text", stem, ".def"),
      tables.map((name) => choice(`${name} (.csv)`, "This table's values", name, ".csv", name)),
    );
  }

  const { el, hide } = createPanel("Download", "Download", list, offer);
  return el;
}
