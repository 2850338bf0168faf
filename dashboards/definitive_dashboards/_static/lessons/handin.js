// Hand in: one file with all of a learner's work. docs/files.md gives the format.

import { button, download, plural } from "../dom.js";
import { withoutCode } from "./prose.js";

// In milliseconds: the longest that it waits for any answer from the desk.
const PATIENCE = 3000;
const MOST_NAMED = 4;

export const partOf = (lesson, title) => `${lesson}/${title}`;

/** Each lesson that has been begun, with the progress and the model of each step visited. */
export function gather(course, progress, keeper) {
  const workOn = keeper.survey();
  const lessons = course.map(({ name, edition, steps: titles }) => {
    const noted = progress.read(name).steps;
    const steps = titles.flatMap((title) => {
      const [facts, work] = [
        noted.find((each) => each.title === title),
        workOn(partOf(name, title)),
      ];
      const { model = facts?.model, edition } = work ?? {};
      return facts || model ? [{ ...facts, title, edition, model }] : [];
    });
    return { name, edition, steps };
  });
  return lessons.filter(({ steps }) => steps.length);
}

/** The model with which a step was `passing` stays in the browser. */
export function handInText(learner, lessons, more = {}) {
  const heading = { format: "definitive-hand-in", version: 1, learner };
  const omit = (key, value) => (key === "passing" ? undefined : value);
  return JSON.stringify({ ...heading, ...more, lessons }, omit, 1);
}

export function createHandIn(bench, { notices, learner, work }) {
  const { course } = bench.setup.page;

  /** Resolves to null if the desk is not there to answer. */
  const patiently = (promise) =>
    Promise.race([
      promise,
      new Promise((end) => setTimeout(end, bench.trouble ? 0 : PATIENCE, null)),
    ]);

  /** The checks that are ticked, but whose models have been changed since, and may now fail. */
  async function lapsedIn(lessons) {
    const lapsed = [];
    let isSure = !bench.trouble;
    for (const { name, steps } of lessons) {
      const { steps: titles, kinds } = course.find((lesson) => lesson.name === name);
      for (const step of steps) {
        const [number, text] = [titles.indexOf(step.title), step.model ?? ""];
        if (!step.done || kinds[number] !== "check" || text === step.passing) continue;
        const reply =
          isSure && (await patiently(bench.send("mark", { lesson: name, number, text })));
        isSure = Boolean(reply);
        if (isSure ? !reply.passes : step.passing) lapsed.push(step);
      }
    }
    return { lapsed, isSure };
  }

  function give(lessons, ending = "") {
    const { name } = learner.known();
    const stem = name.match(/[\p{L}\p{N}\p{M}]+/gu)?.join("-") ?? "learner";
    const file = `${stem}-hand-in${ending}.json`;
    download(file, handInText(name, lessons, { written: Date.now() }));
    return file;
  }

  function tell(file, lessons, { lapsed, isSure }) {
    function again() {
      lapsed.forEach((step) => (step.model = step.passing ?? step.model));
      const left = lapsed.filter(({ passing }) => !passing);
      tell(give(lessons, "-2"), lessons, { lapsed: left, isSure });
    }
    const titles = lapsed.slice(0, MOST_NAMED).map(({ title }) => `“${withoutCode(title)}”`);
    const more = lapsed.length > MOST_NAMED ? ` and ${lapsed.length - MOST_NAMED} more` : "";
    const verb = isSure
      ? "no longer pass, and will earn no mark"
      : "have changed since they passed";
    const words = lapsed.length
      ? `Wait: ${file} has your models as they are now, and these ${verb}: ${titles.join(", ")}${more}.`
      : `Your work on ${plural(lessons.length, "lesson")} is in ${file}. Send that to your teacher.`;
    const canMend = lapsed.some(({ passing }) => passing);
    const mend = canMend && button("Hand in the models that passed", again, "solid");
    notices.show("hand-in", words, [mend], { untilChange: true });
  }

  return async function handIn() {
    await learner.introduce();
    if (!learner.known()) return;
    await patiently(bench.quiet());
    notices.clear("hand-in");
    const lessons = work();
    tell(give(lessons), lessons, await lapsedIn(lessons));
  };
}
