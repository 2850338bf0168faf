// Who the learner is. They are asked once, and the browser keeps the answer.

import { button, h, problemLine, setText, uniqueId } from "../dom.js";
import { quietly } from "../keeping/store.js";

const LEARNER_KEY = "definitive-learner";
const LONGEST_NAME = 60;
const IN_CLASS =
  "Your teacher can see your work in these lessons as you do it: your answers, your models and " +
  "how far you have got. It is shown under this name.";
const ALONE = "This name goes on the work that you hand in. It is kept in this browser.";

function secretId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
}

/** `onChange` is called when they have given a name. */
export function createLearner(inClass, onChange) {
  // What storage would not take. It lasts as long as the page.
  let unkept = null;

  /** Their `name`, the `id` under which they report, and whether they have been `told` of that. */
  function read() {
    const kept = unkept ?? quietly(() => JSON.parse(localStorage.getItem(LEARNER_KEY)));
    return typeof kept?.name === "string" && typeof kept.id === "string" ? kept : {};
  }

  const isKnown = () => Boolean(read().name && (read().told || !inClass));
  const field = h("input", { type: "text", maxlength: LONGEST_NAME, autocomplete: "nickname" });
  const problem = problemLine();
  const cancel = button("Cancel", () => dialog.close(), "outlined");
  const heading = h("h2", { id: uniqueId() }, "Who is working here?");
  const form = h(
    "form.stack",
    { onsubmit: submit },
    heading,
    h("p", {}, inClass ? IN_CLASS : ALONE),
    h("label", {}, "Your name or nickname", field),
    problem,
    h("div.row", {}, h("button.solid", { type: "submit" }, "Continue"), cancel),
  );
  const dialog = h("dialog.form.handing", { "aria-labelledby": heading.id }, form);
  const opener = button("", ask, "plain.learner");

  function submit(event) {
    event.preventDefault();
    const name = field.value.replace(/[\s\p{Cc}\u200b]+/gu, " ").trim();
    if (!/[\p{L}\p{N}\p{S}\p{P}]/u.test(name)) return setText(problem, "Type a name first.");
    const { id = secretId(), told = false } = read();
    const record = { version: 1, id, name, told: told || inClass };
    const isKept =
      quietly(() => localStorage.setItem(LEARNER_KEY, JSON.stringify(record))) !== null;
    unkept = isKept ? null : record;
    dialog.close();
    draw();
    onChange();
  }

  /** Resolves when the question has been put away. In a class, only a name does that. */
  function ask() {
    cancel.hidden = inClass && !isKnown();
    field.value = read().name ?? "";
    setText(problem, "");
    dialog.showModal();
    field.select();
    return new Promise((resolve) => {
      dialog.onclose = () => (inClass && !isKnown() ? dialog.showModal() : resolve());
    });
  }

  function draw() {
    opener.hidden = !isKnown();
    setText(opener, read().name ?? "");
    opener.title = `Change your name.${inClass ? " Your teacher can see your work." : ""}`;
  }

  addEventListener("storage", ({ key }) => {
    if (key !== LEARNER_KEY) return;
    if (isKnown() && cancel.hidden) dialog.close(); // It has been answered in another tab.
    draw();
  });
  // The page's own keys, such as Ctrl+Z, are not for the dialog.
  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Escape" && cancel.hidden) event.preventDefault();
  });
  draw();
  return {
    el: h("span", {}, opener, dialog),
    known: () => (isKnown() ? read() : null),
    introduce: () => (isKnown() ? null : ask()),
  };
}
