// The middle card: the model as a graph, a sheet or a script.

import { button, copyText, fill, h, setText, uniqueId } from "../display/dom.js";
import { createGraph } from "./graph/graph.js";
import { createSheet } from "./sheet.js";
import { createTableForm } from "./tables/forms.js";

function createScript(client) {
  const el = h("pre.script.scrolls", { tabindex: 0 });
  const copied = h("span.faint", { role: "status" });

  async function copy() {
    const isCopied = await copyText(el.textContent);
    if (!isCopied) getSelection().selectAllChildren(el);
    setText(copied, isCopied ? "Copied" : "Press Ctrl+C to copy");
  }

  function draw() {
    if (el.textContent !== client.frame.script) setText(copied, "");
    setText(el, client.frame.script ?? "");
  }

  return { el, tools: h("div.tools", {}, copied, button("Copy", copy, "tool")), draw };
}

export function createTabs(client) {
  const views = {
    Graph: createGraph(client),
    Sheet: createSheet(client),
    Script: createScript(client),
  };
  const titles = Object.keys(views);
  const panel = h("div.view", { role: "tabpanel", id: uniqueId() });
  const tools = h("div.view-tools");
  let current = titles[0];

  const tabs = titles.map((title) =>
    button(title, () => choose(title), "tab", {
      role: "tab",
      id: uniqueId(),
      "aria-controls": panel.id,
    }),
  );

  function choose(title) {
    if ((title === "Script") !== (current === "Script")) {
      client.send("watch_script", { wanted: title === "Script" });
    }
    current = title;
    tabs.forEach((tab, n) => {
      tab.setAttribute("aria-selected", String(titles[n] === title));
      tab.tabIndex = titles[n] === title ? 0 : -1;
    });
    panel.setAttribute("aria-labelledby", tabs[titles.indexOf(title)].id);
    fill(panel, views[title].el);
    fill(tools, views[title].tools);
    views[title].draw();
  }

  function onkeydown(event) {
    const step = { ArrowLeft: titles.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const next = (titles.indexOf(current) + step) % titles.length;
    choose(titles[next]);
    tabs[next].focus();
  }

  choose(current);
  const adder = !client.setup.locked && !client.setup.page?.lesson && createTableForm(client);
  const bar = h("div.bar", {}, h("div.tabs", { role: "tablist", onkeydown }, tabs), adder, tools);
  return { el: h("section.card.views", {}, bar, panel), draw: () => views[current].draw() };
}
