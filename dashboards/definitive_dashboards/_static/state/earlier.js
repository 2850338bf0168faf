// The list of earlier work: all that is kept for this page, and is not on show.

import { button, download, h, plural, refill, setText, uniqueId } from "../display/dom.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** `act` sends a request and reports a refusal. `titleOf` and `visit` know a lesson's parts. */
export function createEarlier(client, autosave, { act, notices, ...places }) {
  const { titleOf = () => client.setup.page.title, visit } = places;
  const list = h("ul.scrolls");
  const panel = h(
    "div.earlier",
    { id: uniqueId(), popover: true, role: "dialog", "aria-label": "Earlier work" },
    h("h2", {}, "Earlier work, kept in this browser"),
    list,
  );
  const opener = h("button", { type: "button", popovertarget: panel.id });
  panel.addEventListener(
    "toggle",
    ({ newState }) => newState === "open" && autosave.findOtherTabs(),
  );

  async function bringBack(record) {
    panel.hidePopover();
    await visit?.(record.part);
    const { error } = await act("bring_back", { text: record.model, origin: record.origin });
    if (!error && autosave.isKept) autosave.discard(record);
  }

  function discard(record) {
    panel.hidePopover(); // It would cover the notice.
    autosave.discard(record);
    const keep = () => autosave.putBack(record) && notices.clear("discarded");
    const buttons = [button("Keep it after all", keep, "outlined")];
    const words = `${record.name ? `The work with ${record.name}` : "That work"} has been discarded.`;
    notices.show("discarded", words, buttons, { untilChange: true });
  }

  function item(record) {
    const { key, model, text, name, origin, part, written } = record;
    const title = titleOf(part) && (origin?.name ?? titleOf(part));
    const command = (label, action) => button(label, action, "tool", { "data-key": label + key });
    return h(
      "li",
      {},
      h(
        "div",
        {},
        h(
          "b",
          {},
          model === undefined ? "Work that cannot be opened" : (title ?? "Another lesson"),
        ),
        name && h("code", {}, name),
        Number.isFinite(written) && h("time.faint", {}, WHEN.format(written)),
      ),
      h(
        "div.row",
        {},
        model !== undefined && title && command("Bring it back", () => bringBack(record)),
        command("Download it", () => download("earlier-work.json", model ?? text)),
        command("Discard it", () => discard(record)),
      ),
    );
  }

  function update() {
    const records = autosave.earlier();
    opener.hidden = !records.length;
    setText(opener, `Earlier work (${records.length})`);
    opener.title = `${plural(records.length, "model")} kept in this browser`;
    refill(list, records.map(item));
    if (!records.length && panel.matches(":popover-open")) panel.hidePopover();
  }

  autosave.onChange(update);
  update();
  return { el: h("span", {}, opener, panel), show: () => panel.showPopover() };
}
