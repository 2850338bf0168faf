// What each kind of step asks the learner to do.
//
// Each is given the step, and `submit`, which sends a request and shows the verdict on it.

import { CODE_FIELD, button, fill, h, setText, whenChanged } from "../display/dom.js";

const SHORTCUT = { "aria-keyshortcuts": "Alt+C", title: "Alt+C" };

function predictionForm(step, controls, answers, submit) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit("predict", { answers: answers() });
  };
  const go = h("button.solid", { type: "submit", ...SHORTCUT }, "See what happens");
  const change = h("pre", {}, step.script);
  return { el: h("form.stack", { onsubmit }, change, controls), actions: go };
}

function valuesTask(step, submit) {
  const fields = step.names.map(() => h("input", { ...CODE_FIELD, type: "text", required: true }));
  const labels = step.names.map((name, n) =>
    h("label", {}, h("span", {}, h("code", {}, name), " will be"), fields[n]),
  );
  const answers = () => fields.map((field) => field.value);
  return predictionForm(step, h("div.answers", {}, labels), answers, submit);
}

function recomputesTask(step, submit) {
  const boxes = step.names.map((value) => h("input", { type: "checkbox", value }));
  const choices = h(
    "fieldset.choices",
    {},
    h("legend", {}, "Which of these will be recomputed?"),
    boxes.map((box) => h("label", {}, box, h("code", {}, box.value))),
  );
  const answers = () => boxes.filter((box) => box.checked).map((box) => box.value);
  return predictionForm(step, choices, answers, submit);
}

function checkTask(step, submit) {
  return { el: h("div.stack"), actions: button("Check", () => submit("check"), "solid", SHORTCUT) };
}

function programTask(step, submit) {
  const lines = step.script.split("\n").map((text) => h("li", {}, h("code", {}, text)));
  const listing = h("ol.listing", { tabindex: 0, "aria-label": "Program" }, lines);
  const watch = h("div.watch", { role: "status" });
  const printed = h("code.printed");

  async function advance() {
    const reply = await submit("advance");
    if (reply?.output) setText(printed, `Prints, in octal: ${reply.output.trim()}`);
  }

  const go = button("Step", advance, "solid", SHORTCUT);
  const gauge = (name, { value, defined }, stale) =>
    h(
      "p.gauge",
      { "data-stale": stale },
      h("code", {}, name, " ", h("b", {}, value[1])),
      h("span", {}, stale ? "out of date" : defined ? "definition" : "variable"),
    );
  const show = whenChanged(({ line, over, pairs }) => {
    lines.forEach((item, n) =>
      n + 1 === line
        ? item.setAttribute("aria-current", "step")
        : item.removeAttribute("aria-current"),
    );
    if (line) listing.scrollTop = (lines[line - 1]?.offsetTop ?? 0) - listing.clientHeight / 2;
    go.setAttribute("aria-disabled", String(over));
    setText(printed, "");
    fill(
      watch,
      pairs.map(({ gauges, stale }, n) => [
        gauge(step.names[n][0], gauges[0], stale),
        gauge(step.names[n][1], gauges[1], false),
      ]),
    );
  });
  return {
    el: h("div.stack", {}, h("div.stepper", {}, listing, watch)),
    actions: [go, printed],
    draw: ({ program }) => program && show(program),
  };
}

export const TASKS = {
  read: () => ({ el: h("div.stack") }),
  predict: valuesTask,
  recomputes: recomputesTask,
  check: checkTask,
  program: programTask,
};
