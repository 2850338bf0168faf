// The lesson beside the workbench: its steps, the verdict on each, and the way from one to the
// next.

import { encoded, handOver } from "../actions/share.js";
import { button, fill, h, openOnKeys, setText, whenChanged } from "../display/dom.js";
import { withCode, withoutCode } from "../display/prose.js";
import { createHandIn, gather, partOf as partNamed, withTimeout } from "./handin.js";
import { createLearner } from "./learner.js";
import { createProgress, hasAnswersOn } from "./progress.js";
import { createReports } from "./reports.js";
import { createStep } from "./step.js";

// How often a class counts the time spent on a step, in seconds.
const TICK = 10;
const MOST_NAMED = 5;

function caughtUp(names) {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return (
    `What you put right in an earlier step has been brought into this one: ` +
    `${names.slice(0, MOST_NAMED).join(", ")}${more}. Undo takes it out.`
  );
}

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

/**
 * Whether work that began from an edition is resumed at this step. Homework is made of the
 * learner's own answers, so its edition leaves out the solutions, and still fits when they are
 * given out. An edition that has them cannot be tested while they are withheld, and then the work
 * is kept.
 */
function fits(step, began) {
  if (String(began).startsWith("own:")) return began === step.ownEdition;
  return step.withheld || began === step.edition;
}

/** Resolves, once the learner's work is back, to the part that shows the lesson. */
export async function createLesson(client, notices, autosave) {
  const { course, lesson, links, inClass } = client.setup.page;
  const progress = createProgress(notices, autosave);
  const elsewhere = lessonToResume(course, progress);
  if (elsewhere) return new Promise(() => location.replace(addressOf(elsewhere)));

  const place = course.findIndex(({ name }) => name === lesson.name);
  const wanted = new URLSearchParams(location.search).get("lesson") ?? lesson.name;
  if (wanted !== lesson.name) notices.show("lesson", `There is no lesson called ${wanted}.`);
  const partOf = ({ title }) => partNamed(lesson.name, title);
  progress.handOver(lesson.name, partOf);
  // The step on show, and the work that was found for the one that has been asked for.
  let [current, found] = [null, null];
  let moves = 0;

  /** The page is loaded again for the next learner, once the last one's work is safe. */
  async function onLeave() {
    await withTimeout(client, client.idle().then(reports?.report));
    location.reload();
  }

  const onChange = () => reports?.report();
  const hasWorkOn = (profile) => autosave.hasModelsOn(profile) || hasAnswersOn(profile);
  const learner = createLearner(inClass, autosave.profile, {
    notices,
    hasWorkOn,
    onChange,
    onLeave,
  });
  const work = () => gather(course, progress, autosave);
  const here = () => ({ lesson: lesson.name, step: lesson.steps[current.number].title });
  const reports = inClass ? createReports(client, { learner, work, place: here }) : null;
  const handIn = createHandIn(client, { notices, learner, work });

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
    else location.assign(addressOf(course[place + 1]));
  }

  /** The workbench passes a game on to that game's own page. */
  async function openInWorkbench() {
    await client.idle();
    if (!client.work) return location.assign(links.Workbench);
    const name = `${withoutCode(course[place].title)}.json`;
    handOver({ name, data: await encoded(new Blob([client.work])) }, links.Workbench);
  }

  const ending = h(
    "div.row.ending",
    { role: "group", "aria-label": "The end of the lesson" },
    button("Hand it in", handIn, "outlined", { "data-once": true }),
    button("On to the workbench", openInWorkbench, "outlined", {
      "data-once": true,
      title: "Take this model with you",
    }),
  );

  const workOf = (step) => autosave.find(partOf(step), step.edition, (began) => fits(step, began));

  /** The learner's work before that step: the last, or with no solutions, that on each check. */
  function before(number) {
    const steps = lesson.steps.slice(0, number);
    const models = steps.map((step) => workOf(step).model ?? "");
    if (lesson.steps[number].withheld) {
      const { met = [] } = progress.stepOf(lesson.name, lesson.steps[number].title);
      return { own: models.map((text, n) => (steps[n].kind === "check" ? text : "")), met };
    }
    const nearest = models.findLastIndex(Boolean);
    return { earlier: nearest < 0 ? null : { number: nearest, text: models[nearest] } };
  }

  function stepRequest(number) {
    found = workOf(lesson.steps[number]);
    return { number, kept: found.model ?? null, ...before(number) };
  }

  async function go(number) {
    if (number === current?.number && !moves) return;
    moves += 1;
    const { error } = await client.send("step", () => stepRequest(number));
    moves -= 1;
    if (error) notices.show("refusal", error, [], { untilChange: true });
  }

  // Before the frame is drawn, so that one step's model is never kept as another's.
  client.onReply((reply, { do: request, number }) => {
    const { error, unopened, afterwards, met, caught, gap = null } = reply;
    if (request !== "step" && "gap" in reply) current.view.warnOf(gap);
    if (request !== "step" || error) return;
    const step = lesson.steps[number];
    autosave.begin(partOf(step), step.edition, { ...found, reason: found.reason ?? unopened });
    const note = (facts) => {
      progress.note(lesson.name, step.title, facts);
      drawProgress();
      reports?.report();
    };
    const known = () => progress.stepOf(lesson.name, step.title);
    // Once the learner has asked to leave, the session may be at another step already.
    const send = async (...details) => (moves ? null : client.send(...details));
    const view = createStep(
      { ...step, afterwards: afterwards ?? step.afterwards },
      { send, known, note },
    );
    view.warnOf(gap);
    current = { number, view, known, note };
    [client.chosenNotation, client.subjects] = [step.notation, step.subjects];
    note({ met, ...(step.kind === "read" && { done: true }) });
    if (caught?.length) notices.show("caught", caughtUp(caught), [], { untilChange: true });
    fill(title, withCode(step.title));
    fill(body, current.view.el);
    body.scrollTop = 0;
    title.focus();
  });

  client.resumeRequest = () => {
    if (!current) return null;
    const { number } = current;
    return { do: "step", number, kept: autosave.latest?.model ?? null, ...before(number) };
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
    ending.hidden = number + 1 < lesson.steps.length;
    next.hidden = !ending.hidden && !course[place + 1];
    setText(next, ending.hidden ? "Next step" : "Next lesson");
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
  await autosave.findOtherTabs();
  await go(Math.max(0, course[place].steps.indexOf(at)));
  const el = h(
    "section.card.lesson",
    { "aria-label": "This lesson" },
    h("div.lesson-title", {}, menu, title),
    body,
    h("nav.lesson-steps", { "aria-label": "Steps" }, next, h("div.pills", {}, pills), ending),
  );
  const numberOf = (part) => lesson.steps.findIndex((step) => partOf(step) === part);
  const places = {
    titleOf: (part) =>
      lesson.steps[numberOf(part)] && withoutCode(lesson.steps[numberOf(part)].title),
    visit: (part) => go(numberOf(part)),
  };

  /** Only time in sight counts towards being stuck. */
  function tick() {
    if (document.hidden || !learner.known()) return;
    const { done, seconds = 0 } = current.known();
    current.note(done ? {} : { seconds: seconds + TICK });
  }

  function greet() {
    learner.showWayBack();
    if (!inClass) return;
    learner.introduce();
    setInterval(tick, TICK * 1000);
  }

  function draw() {
    current.view.draw(client);
    reports?.draw();
  }

  const commands = [learner.el, button("Hand in", handIn, "plain.hand-in", { "data-once": true })];
  return { el, draw, places, commands, greet };
}
