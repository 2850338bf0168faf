// The lesson beside the workbench: its steps, the verdict on each, and the way from one to the next.

import { button, fill, h, openOnKeys, setText, whenChanged } from "../dom.js";
import { createProgress } from "./progress.js";
import { proseOf, withCode, withoutCode } from "./prose.js";
import { TASKS } from "./tasks.js";

const VERDICTS = {
  predict: ["Right.", "Not quite."],
  check: ["That works.", "Not yet."],
  solve: ["That works.", "Not yet."],
  advance: ["The program has ended."],
};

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
function createStep(step, send, note, isSeen) {
  const verdict = h("div", { role: "status" });
  const afterwards = h("div.afterwards", { hidden: !isSeen }, proseOf(step.afterwards));
  const help = h("div.stack", { "aria-live": "polite" });
  const response = h("div.response.prose", {}, verdict, afterwards, help);
  // The model of which the verdict was given.
  let [work, judged] = [null, null];

  async function submit(request, details) {
    const reply = await send(request, details);
    if (!reply || !(reply.error || "right" in reply)) return reply;
    // Whoever has predicted has now seen the answer, right or wrong.
    const seen = reply.right || (request === "predict" && !reply.error && !reply.again);
    const [good, bad] = VERDICTS[request];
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
    fill(verdict, line);
    judged = work;
    if (seen) {
      afterwards.hidden = false;
      fill(help);
      note(reply.right ? { done: true } : { seen: true });
    }
    response.scrollIntoView({ block: "nearest" });
    line.scrollIntoView({ block: "nearest" });
    return reply;
  }

  function offer(...children) {
    fill(help, h("div.hint", {}, children));
    help.scrollIntoView({ block: "nearest" });
  }

  let hinted = 0;
  function hint() {
    const [n, count] = [hinted++ % step.hints.length, step.hints.length];
    offer(h("h3", {}, count > 1 ? `Hint ${n + 1} of ${count}` : "Hint"), proseOf(step.hints[n]));
  }

  async function solve() {
    if (await submit("solve")) task.actions.focus();
  }

  const solution = () =>
    offer(
      h("div.row.spread", {}, h("h3", {}, "Solution"), button("Use it", solve, "tool")),
      h("pre", {}, step.script),
    );
  const task = TASKS[step.kind](step, submit);
  const aids = [
    step.hints.length > 0 && button("Hint", hint, "outlined"),
    step.kind === "check" && button("Solution", solution, "outlined"),
  ];
  task.el.append(h("div.row.actions", {}, task.actions, aids));
  const el = h(
    "div.lesson-step",
    { "data-kind": step.kind },
    h("div.prose", {}, proseOf(step.prose)),
    h("div.task", {}, task.el),
    response,
  );

  function draw(bench) {
    work = bench.work;
    // A prediction is of the step's own model. Any other verdict is of the model as it then was.
    if (work !== judged && ["check", "program"].includes(step.kind)) fill(verdict);
    task.draw?.(bench.frame);
  }
  return { el, draw };
}

/** Resolves, once the learner's work is back, to the part that shows the lesson. */
export async function createLesson(bench, notices, keeper) {
  const { course, lesson, links } = bench.setup.page;
  const progress = createProgress(notices, keeper);
  const elsewhere = lessonToResume(course, progress);
  if (elsewhere) return new Promise(() => location.replace(addressOf(elsewhere)));

  const place = course.findIndex(({ name }) => name === lesson.name);
  const wanted = new URLSearchParams(location.search).get("lesson") ?? lesson.name;
  if (wanted !== lesson.name) notices.show("lesson", `There is no lesson called ${wanted}.`);
  const partOf = ({ title }) => `${lesson.name}/${title}`;
  progress.handOver(lesson.name, partOf);
  // The step on show, and the work that was found for the one that has been asked for.
  let [current, found] = [null, null];
  let moves = 0;

  const title = h("h2", { tabindex: -1 });
  const body = h("div.lesson-body.scrolls", { tabindex: 0 });
  const menu = h(
    "select",
    { "aria-label": "Lesson", onchange: () => location.assign(addressOf(course[menu.value])) },
    course.map((_, value) => h("option", { value, selected: value === place })),
  );
  openOnKeys(menu);
  addEventListener("pageshow", () => (menu.value = place));
  const pills = lesson.steps.map((_, n) => button("", () => go(n), "pill"));
  const next = button("", onward, "outlined", { "data-once": true });

  function onward() {
    if (moves) return;
    if (current.number + 1 < lesson.steps.length) go(current.number + 1);
    else location.assign(course[place + 1] ? addressOf(course[place + 1]) : links.Workbench);
  }

  const workOf = (step) => keeper.find(partOf(step), step.edition);

  /** The learner's last work before that step. */
  function earlierThan(number) {
    const before = lesson.steps.slice(0, number).map((step) => workOf(step).model);
    const nearest = before.findLastIndex(Boolean);
    return nearest < 0 ? null : { number: nearest, text: before[nearest] };
  }

  function stepRequest(number) {
    found = workOf(lesson.steps[number]);
    return { number, kept: found.model ?? null, earlier: earlierThan(number) };
  }

  async function go(number) {
    if (number === current?.number && !moves) return;
    moves += 1;
    const { error } = await bench.send("step", () => stepRequest(number));
    moves -= 1;
    if (error) notices.show("refusal", error, [], { untilChange: true });
  }

  // Before the frame is drawn, so that one step's model is never kept as another's.
  bench.onReply(({ error, unopened }, { do: request, number }) => {
    if (request !== "step" || error) return;
    const step = lesson.steps[number];
    keeper.begin(partOf(step), step.edition, { ...found, reason: found.reason ?? unopened });
    const note = (facts) => {
      progress.note(lesson.name, step.title, facts);
      drawProgress();
    };
    // Once the learner has asked to leave, the desk may be at another step already.
    const send = async (...details) => (moves ? null : bench.send(...details));
    const { done, seen } = progress.stepOf(lesson.name, step.title);
    current = { number, view: createStep(step, send, note, done || seen || step.kind === "read") };
    [bench.chosenNotation, bench.subjects] = [step.notation, step.subjects];
    note(step.kind === "read" ? { done: true } : {});
    fill(title, withCode(step.title));
    fill(body, current.view.el);
    body.scrollTop = 0;
    title.focus();
  });

  bench.resumption = () => {
    if (!current) return null;
    const { number } = current;
    return { do: "step", number, kept: keeper.latest?.model ?? null, earlier: earlierThan(number) };
  };

  const markProgress = whenChanged((number, done) => {
    course.forEach(({ title: name, steps }, n) => {
      const count = done[n].filter(Boolean).length;
      const mark = count === steps.length ? " ✓" : count ? ` (${count}/${steps.length})` : "";
      setText(menu.options[n], `${n + 1}. ${withoutCode(name)}${mark}`);
    });
    pills.forEach((pill, n) => {
      const words = `Step ${n + 1}: ${withoutCode(lesson.steps[n].title)}${done[place][n] ? ", done" : ""}`;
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

  const { at } = progress.read(lesson.name);
  await keeper.rollCall();
  await go(Math.max(0, course[place].steps.indexOf(at)));
  const el = h(
    "section.card.lesson",
    { "aria-label": "This lesson" },
    h("div.lesson-title", {}, menu, title),
    body,
    h("nav.lesson-steps", { "aria-label": "Steps" }, next, h("div.pills", {}, pills)),
  );
  const numberOf = (part) => lesson.steps.findIndex((step) => partOf(step) === part);
  const places = {
    titleOf: (part) =>
      lesson.steps[numberOf(part)] && withoutCode(lesson.steps[numberOf(part)].title),
    visit: (part) => go(numberOf(part)),
  };
  return { el, draw: () => current.view.draw(bench), places };
}
