// Who the learner is. They are asked once, and the browser keeps the answer. Another name is
// another learner, with work of their own.

import { button, h, problemLine, setText, uniqueId } from "../display/dom.js";
import {
  LEARNER_KEY,
  chooseProfile,
  isSameName,
  learnerOn,
  newProfile,
  profileOf,
} from "../state/profiles.js";
import { tryStorage } from "../state/store.js";

const LONGEST_NAME = 60;
// The name of whoever has just made way. It is kept for the page that is loaded next.
const LEFT_KEY = "definitive-left";
const SOMEONE_ELSE = "Start as someone else";
const IN_CLASS =
  "Your teacher can see your work in these lessons as you do it: your answers, your models and " +
  "how far you have got. It is shown under this name.";
const ALONE = "This name goes on the work that you hand in. It is kept in this browser.";
const NO_ROOM =
  "This browser's storage is full or switched off, so it cannot take another learner.";

function secretId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");
}

/**
 * `onChange` is called when they have given a name, and `onLeave` to make way for another.
 * `hasWorkOn` says whether anything has been done on a profile.
 */
export function createLearner(inClass, profile, { notices, hasWorkOn, onChange, onLeave }) {
  // What storage would not take. It lasts as long as the page.
  let unkept = null;

  const read = () => unkept ?? learnerOn(profile);
  const isKnown = () => Boolean(read().name && (read().told || !inClass));
  const field = h("input", { type: "text", maxlength: LONGEST_NAME, autocomplete: "nickname" });
  const problem = problemLine();
  const cancel = button("Cancel", () => dialog.close(), "outlined");
  const rename = button("Only change my name", () => submit({ isRenaming: true }), "outlined");
  const proceed = h("button.solid", { type: "submit" });
  const whose = h("p");
  const heading = h("h2", { id: uniqueId() }, "Who is working here?");
  const form = h(
    "form.stack",
    { onsubmit },
    heading,
    h("p", {}, inClass ? IN_CLASS : ALONE),
    whose,
    h("label", {}, "Your name or nickname", field),
    problem,
    h("div.row", {}, proceed, rename, cancel),
  );
  const dialog = h("dialog.form.popup", { "aria-labelledby": heading.id }, form);
  const opener = button("", ask, "plain.learner");

  /** Returns the record, and whether storage took it. */
  function write(place, name, replaces) {
    const { id = secretId(), told = false } = place === profile ? read() : learnerOn(place);
    const record = { version: 1, id, name, told: told || inClass, replaces };
    const text = JSON.stringify(record);
    return [record, tryStorage(() => localStorage.setItem(LEARNER_KEY + place, text)) !== null];
  }

  function onsubmit(event) {
    event.preventDefault();
    submit({ isRenaming: false });
  }

  function submit({ isRenaming }) {
    const name = field.value.replace(/[\s\p{Cc}\u200b]+/gu, " ").trim();
    if (!/[\p{L}\p{N}\p{S}\p{P}]/u.test(name)) return setText(problem, "Type a name first.");
    const [old, theirs] = [read().name, profileOf(name)];
    const isOther = old !== undefined && !isSameName(old, name);
    if (isOther && !isRenaming) return makeWay(theirs ?? newProfile(), name);
    const isTaken = isOther && theirs !== undefined;
    if (isTaken && hasWorkOn(theirs))
      return setText(problem, `${name} has work here already. To open it, press ${SOMEONE_ELSE}.`);
    const [record, isKept] = write(profile, name, isTaken ? learnerOn(theirs).id : undefined);
    unkept = isKept ? null : record;
    if (isTaken && isKept && chooseProfile(profile)) localStorage.removeItem(LEARNER_KEY + theirs);
    notices.clear("learner");
    dialog.close();
    draw();
    onChange();
  }

  function makeWay(place, name) {
    const [, isKept] = write(place, name);
    if (!isKept || !chooseProfile(place)) return setText(problem, NO_ROOM);
    if (hasWorkOn(profile)) tryStorage(() => sessionStorage.setItem(LEFT_KEY, read().name));
    onLeave();
  }

  /** They may have meant only to correct their name, and would think that their work was lost. */
  function showWayBack() {
    const left = tryStorage(() => sessionStorage.getItem(LEFT_KEY));
    if (!left) return;
    sessionStorage.removeItem(LEFT_KEY);
    const words =
      `You are now working as ${read().name}. ${left}'s work is kept: to go back to it, ` +
      `press your name at the top and type ${left}.`;
    notices.show("learner", words, [], { untilChange: true });
  }

  /** Resolves when the question has been put away. In a class, only a name does that. */
  function ask() {
    cancel.hidden = inClass && !isKnown();
    const { name = "" } = read();
    field.value = name;
    rename.hidden = whose.hidden = !name;
    setText(proceed, isKnown() ? SOMEONE_ELSE : "Continue");
    setText(
      whose,
      `Each name has its own work. If someone else starts, ${name}'s work is kept for later. ` +
        "If you only change your name, your work goes with you.",
    );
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
    opener.title = `Change your name, or let someone else work here.${inClass ? " Your teacher can see your work." : ""}`;
  }

  addEventListener("storage", ({ key, newValue }) => {
    if (key !== LEARNER_KEY + profile) return;
    if (newValue === null) return onLeave(); // In another tab, someone has taken this unused name.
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
    showWayBack,
    introduce: () => (isKnown() ? null : ask()),
  };
}
