// The lesson above the workbench: its steps, the verdict on each, and the way from one to the next.

import { button, fill, h, openOnKeys, setText, whenChanged } from "../dom.js";
import { createProgress } from "./progress.js";
import { proseOf, withCode } from "./prose.js";
import { TASKS } from "./tasks.js";

function addressOf(lesson) {
  return `?lesson=${encodeURIComponent(lesson.name)}`;
}

/** The address that names no lesson leads to the one that was worked on last. */
function lessonToResume(course, progress) {
  if (new URLSearchParams(location.search).has("lesson")) return null;
  const written = ({ name }) => progress.read(name).written ?? 0;
  const last = course.reduce((best, other) => (written(other) > written(best) ? other : best));
  return last === course[0] ? null : last;
}

/** One step: its words, its task and what is said in reply. `send` may give no reply. */
function createStep(step, send, onDone) {
  const verdict = h("div", { role: "status" });
  const help = h("div.stack", { "aria-live": "polite" });
  const response = h("div.response.prose.scrolls", { tabindex: 0 }, verdict, help);

  async function submit(request, details) {
    const reply = await send(request, details);
    if (!reply || !(reply.error || "right" in reply)) return reply;
    // Whoever has predicted has now seen the answer, right or wrong.
    const seen = reply.right || (request === "predict" && !reply.error && !reply.again);
    const [good, bad] = { check: ["That works.", "Not yet."], advance: ["The program has ended."] }[
      request
    ] ?? ["Right.", "Not quite."];
    const miss = reply.again ? "Look again." : (bad ?? "The program cannot go on.");
    const heading = reply.right ? `✓ ${good}` : miss;
    const words = withCode(reply.error ?? reply.words);
    const line = h(
      reply.right ? "p.verdict.right" : "p.verdict",
      {},
      h("b", {}, heading),
      " ",
      words,
    );
    fill(verdict, line, seen && proseOf(step.afterwards));
    if (seen) fill(help);
    response.scrollTop = 0;
    if (reply.right) onDone();
    return reply;
  }

  function offer(...children) {
    fill(help, h("div.hint", {}, children));
    response.scrollTop = help.offsetTop;
  }

  let hinted = 0;
  function hint() {
    const [n, count] = [hinted++ % step.hints.length, step.hints.length];
    offer(h("h3", {}, count > 1 ? `Hint ${n + 1} of ${count}` : "Hint"), proseOf(step.hints[n]));
  }

  async function solve() {
    if (!(await submit("solve"))) return;
    check.focus();
    submit("check");
  }

  const solution = () =>
    offer(
      h("div.row.spread", {}, h("h3", {}, "Solution"), button("Use it", solve, "tool")),
      h("pre", {}, step.script),
    );
  const task = TASKS[step.kind](step, submit);
  const check = task.actions;
  const aids = [
    step.hints.length > 0 && button("Hint", hint, "outlined"),
    step.kind === "check" && button("Solution", solution, "outlined"),
  ];
  task.el.append(h("div.row.actions", {}, task.actions, aids));
  const words = proseOf([...step.prose, ...(step.kind === "read" ? step.afterwards : [])]);
  const el = h(
    "div.lesson-step",
    { "data-kind": step.kind },
    h("div.prose.scrolls", { tabindex: 0 }, words),
    h("div.task.scrolls", {}, task.el),
    response,
  );

  // A check's verdict is of the model as it then was.
  const dropVerdict = whenChanged(() => verdict.querySelector(".verdict")?.remove());
  function draw(frame) {
    if (step.kind === "check") dropVerdict(frame.work);
    task.draw?.(frame);
  }
  return { el, draw };
}

/** Resolves, once the learner's work is back, to the part that shows the lesson. */
export async function createLesson(bench, notices) {
  const { course, lesson } = bench.setup.page;
  const progress = createProgress(notices);
  const elsewhere = lessonToResume(course, progress);
  if (elsewhere) return new Promise(() => location.replace(addressOf(elsewhere)));

  const place = course.findIndex(({ name }) => name === lesson.name);
  const wanted = new URLSearchParams(location.search).get("lesson") ?? lesson.name;
  if (wanted !== lesson.name) notices.show("lesson", `There is no lesson called ${wanted}.`);
  // The step on show, its model before the learner touched it, and the work last kept for it.
  let current = null;
  let moves = 0;

  const title = h("h2", { tabindex: -1 });
  const body = h("div.lesson-body");
  const menu = h(
    "select",
    { "aria-label": "Lesson", onchange: () => location.assign(addressOf(course[menu.value])) },
    course.map((_, value) => h("option", { value, selected: value === place })),
  );
  openOnKeys(menu);
  addEventListener("pageshow", () => (menu.value = place));
  const pills = lesson.steps.map((_, n) => button("", () => go(n), "pill"));
  const next = button("", onward, "outlined");

  function onward() {
    if (moves) return;
    if (current.number + 1 < lesson.steps.length) go(current.number + 1);
    else location.assign(course[place + 1] ? addressOf(course[place + 1]) : "/workbench");
  }

  async function go(number) {
    if (number === current?.number && !moves) return;
    const step = lesson.steps[number];
    const { model } = progress.stepOf(lesson.name, step.title);
    const kept = typeof model === "string" ? model : null;
    moves += 1;
    const reply = await bench.send("step", { number, kept });
    moves -= 1;
    if (reply.error) return notices.show("refusal", reply.error);
    const note = (facts, unopened) => {
      progress.note(lesson.name, step.title, facts, unopened);
      drawProgress();
    };
    // Once the learner has asked to leave, the server may be at another step already.
    const send = async (...request) => (moves ? null : bench.send(...request));
    const view = createStep(step, send, () => note({ done: true }));
    const untouched = reply.fresh && bench.frame.work;
    current = { number, view, note, untouched, last: untouched };
    bench.chosenNotation = step.notation;
    note(reply.unopened ? { model: undefined } : {}, reply.unopened && kept);
    if (step.kind === "read") note({ done: true });
    setText(title, step.title);
    fill(body, view.el);
    title.focus();
    bench.draw();
  }

  const markProgress = whenChanged((number, done) => {
    course.forEach(({ title: name, steps }, n) => {
      const count = done[n].filter(Boolean).length;
      const mark = count === steps.length ? " ✓" : count ? ` (${count}/${steps.length})` : "";
      setText(menu.options[n], `${n + 1}. ${name}${mark}`);
    });
    pills.forEach((pill, n) => {
      const words = `Step ${n + 1}: ${lesson.steps[n].title}${done[place][n] ? ", done" : ""}`;
      setText(pill, done[place][n] ? "✓" : String(n + 1));
      pill.setAttribute("aria-label", (pill.title = words));
      pill.setAttribute("aria-current", n === number ? "step" : "false");
      pill.classList.toggle("done", done[place][n]);
    });
    const beyond = course[place + 1] ? "Next lesson" : "On to the workbench";
    setText(next, number + 1 < lesson.steps.length ? "Next step" : beyond);
    next.className = done[place][number] ? "solid" : "outlined";
  });

  function drawProgress() {
    const done = course.map(({ name, steps }) => {
      const kept = progress.read(name).steps;
      return steps.map((step) => kept.some((each) => each.title === step && each.done === true));
    });
    markProgress(current.number, done);
  }

  function draw() {
    const { step, work } = bench.frame;
    if (step !== current?.number) return;
    current.view.draw(bench.frame);
    if (work === undefined || work === current.last) return;
    current.last = work;
    current.note({ model: work === current.untouched ? undefined : work });
  }

  const { at } = progress.read(lesson.name);
  await go(Math.max(0, course[place].steps.indexOf(at)));
  const el = h(
    "section.card.lesson",
    { "aria-label": "This lesson" },
    h("div.lesson-title", {}, menu, title),
    body,
    h("nav.lesson-steps", { "aria-label": "Steps" }, next, h("div.pills", {}, pills)),
  );
  return { el, draw };
}
