// The Input card: type definitions, and read what they print.

import {
  CODE_FIELD,
  button,
  card,
  fill,
  h,
  problemLine,
  setText,
  uniqueId,
} from "../display/dom.js";
import { forgetTyping, setValue } from "../display/field_undo.js";
import { createNotationChooser, isComplete, sampleOf, switchIn } from "../display/notations.js";
import { withCode } from "../display/prose.js";
import { tryStorage } from "../state/store.js";
import { createQuestion } from "./question.js";

const MOST_OUTPUTS = 30;
const MOST_SUGGESTIONS = 8;
const PARTIAL_NAME = /[\p{L}_][\p{L}\p{N}_]*$/u;

/** Text that has not been run is still there when the tab comes back to this page. */
function keepDraft(field, { title }) {
  const key = `definitive-input:${title}`;
  field.value = tryStorage(() => sessionStorage.getItem(key)) ?? "";
  addEventListener("pagehide", () => tryStorage(() => sessionStorage.setItem(key, field.value)));
}

export function createInput(client) {
  let earlier = [];
  let recalled = 0;
  let draft = "";
  let matches = [];
  let chosen = -1;
  let running = false;
  let unfinished = null;
  let advisedAt = null;
  let lastSecret = client.frame.secret;

  const problem = problemLine();
  const advice = h("div.advice", { role: "status" });
  const output = h("div.output", { role: "log" });
  const menu = h("div.suggestions", { id: uniqueId(), hidden: true, "aria-live": "polite" });
  const help = h("span.faint.help");
  const field = h("textarea", {
    ...CODE_FIELD,
    rows: 1,
    "aria-label": "Input",
    "aria-keyshortcuts": "Alt+I",
    title: "Alt+I comes here",
    "aria-describedby": problem.id,
    oninput: () => {
      if (!field.value) report({});
      edited(true);
    },
    onblur: () => suggest([]),
    onkeydown,
  });

  const chooser = createNotationChooser(client, () => {
    draw();
    field.focus();
  });

  function edited(typing) {
    const lines = field.value.split("\n", 4).length;
    if (field.rows !== lines) field.rows = lines;
    setText(
      help,
      lines > 1 ? "Ctrl+Enter runs these lines" : "Enter runs · ↑ recalls · Tab completes",
    );
    const start = typing && partial();
    const names = start ? client.nodes.map(({ name }) => name) : [];
    suggest(names.includes(start) ? [] : names.filter((name) => name.startsWith(start)));
  }

  function partial() {
    return (
      field.value
        .substring(field.selectionStart - 100, field.selectionStart)
        .match(PARTIAL_NAME)?.[0] ?? ""
    );
  }

  function suggest(names, choice = -1) {
    if (!names.length && !matches.length) return;
    [matches, chosen] = [names.slice(0, MOST_SUGGESTIONS), choice];
    menu.hidden = !matches.length;
    const pick = (name) => (event) => {
      event.preventDefault(); // Keep the focus in the field.
      complete(name);
    };
    fill(
      menu,
      matches.map((name, n) =>
        h(n === chosen ? "code.chosen" : "code", { onpointerdown: pick(name) }, name),
      ),
    );
  }

  function complete(name) {
    field.setRangeText(name, field.selectionStart - partial().length, field.selectionStart, "end");
    edited(false);
  }

  function recall(step) {
    const before = field.value.slice(0, field.selectionStart);
    const after = field.value.slice(field.selectionEnd);
    if ((step < 0 ? before : after).includes("\n")) return false;
    if (recalled === earlier.length) draft = field.value;
    recalled = Math.max(0, Math.min(earlier.length, recalled + step));
    setValue(field, earlier[recalled] ?? draft);
    edited(false);
    return true;
  }

  function handle({ key, shiftKey, ctrlKey, metaKey }) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (matches.length && step)
      suggest(
        matches,
        (chosen < 0 && step < 0 ? matches.length - 1 : chosen + step + matches.length) %
          matches.length,
      );
    else if (matches.length && key === "Escape") suggest([]);
    else if (matches.length && key === "Tab" && !shiftKey) complete(matches[Math.max(chosen, 0)]);
    else if (key === "Enter" && chosen >= 0) complete(matches[chosen]);
    else if (
      key === "Enter" &&
      (ctrlKey || metaKey || (!shiftKey && isComplete(field.value, client.notation)))
    )
      run();
    else return Boolean(step) && recall(step);
    return true;
  }

  function onkeydown(event) {
    if (!event.isComposing && handle(event)) event.preventDefault();
  }

  async function run() {
    const text = field.value;
    if (!text.trim() || running === text) return;
    suggest([]);
    running = text;
    const reply = await client.send("run", { text, notation: client.notation });
    running = false;
    report(reply);
    if (reply.error) return field.value === text && point(reply);
    if (!reply.private && text !== earlier.at(-1)) earlier.push(text);
    // A switch with nothing after it can only be meant for what is typed next.
    if (/^%\w+$/.test(text.trim())) client.chosenNotation = switchIn(text);
    draw();
    recalled = earlier.length;
    // Whatever was typed while the server was answering stays.
    if (field.value.startsWith(text)) setValue(field, field.value.slice(text.length));
    edited(false);
  }

  function point({ line, column }) {
    if (!line) return;
    const above = field.value.split("\n").slice(0, line - 1);
    const offset = above.reduce((sum, text) => sum + text.length + 1, column - 1);
    field.focus();
    field.setSelectionRange(offset, offset);
  }

  function print(printed) {
    if (!printed) return null;
    const block = output.appendChild(h("pre", {}, printed));
    if (output.childElementCount > MOST_OUTPUTS) output.firstChild.remove();
    results.scrollTop = results.scrollHeight;
    return block;
  }

  function report({ error, line, column, excerpt, hints = [] }) {
    fill(
      advice,
      hints.map((hint) => h("p", {}, withCode(hint))),
    );
    const place = line ? ` Line ${line}, column ${column}:` : "";
    setText(problem, error ? `Not applied.${place} ${error}` : "");
    if (excerpt && (line > 1 || column > 1))
      problem.append(h("code.excerpt", {}, excerpt.slice(1)));
    field.setAttribute("aria-invalid", String(Boolean(error)));
    results.scrollTop = error ? problem.offsetTop : results.scrollHeight;
    if (error) results.scrollIntoView({ block: "nearest" });
  }

  function clear() {
    fill(output);
    report({});
  }

  function draw() {
    if (client.frame.secret && client.frame.secret !== lastSecret) {
      // What was typed or printed before may be the very word that is now hidden.
      [earlier, recalled] = [[], 0];
      forgetTyping(field);
      clear();
    }
    lastSecret = client.frame.secret;
    chooser.draw();
    field.placeholder = sampleOf(client.notation);
  }

  const results = h("div.scrolls.results", { tabindex: 0 }, output, advice, problem);
  const entry = h("div.row.tight.entry", {}, field, button("Run", run, "outlined"), menu);
  if (client.setup.page) keepDraft(field, client.setup.page);
  edited(false);
  print(client.setup.page?.output);
  const question = createQuestion();
  client.prompt = {
    ask: question.ask,
    close() {
      const answering = question.el.matches(":focus-within");
      question.close();
      if (answering) field.focus();
    },
  };
  client.onReply((reply, request) => {
    // What another model printed would be taken for this one's.
    if (request.do === "step" || (reply.replaced && request.do !== "go")) clear();
    if (client.frame.changes !== advisedAt) fill(advice);
    advisedAt = client.frame.changes;
    // A script runs again from its start with each answer, and prints it all again.
    if (request.replies) unfinished?.remove();
    if (reply.question) report({});
    const printed = print(reply.output);
    if (reply.question) unfinished = printed;
  });
  return { el: card("Input", "input", chooser.el, help, question.el, entry, results), draw };
}
