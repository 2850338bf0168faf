// Hand in: one file with all of a learner's work. docs/files.md gives the format.

import { button, download, plural } from "../dom.js";
import { withoutCode } from "./prose.js";

// The longest that it waits for the changes that are on their way.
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

  /** The checks that are ticked, but whose models have been changed since, and would now fail. */
  async function lapsedIn(lessons) {
    const lapsed = [];
    for (const { name, steps } of lessons) {
      const { steps: titles, kinds } = course.find((lesson) => lesson.name === name);
      for (const step of steps) {
        const [number, text] = [titles.indexOf(step.title), step.model ?? ""];
        if (!step.done || kinds[number] !== "check" || text === step.passing) continue;
        if (!(await bench.send("mark", { lesson: name, number, text })).passes) lapsed.push(step);
      }
    }
    return lapsed;
  }

  function give(lessons) {
    const { name } = learner.known();
    const stem = name.match(/[\p{L}\p{N}\p{M}]+/gu)?.join("-") ?? "learner";
    const file = `${stem}-hand-in.json`;
    download(file, handInText(name, lessons, { written: Date.now() }));
    const count = plural(lessons.length, "lesson");
    notices.clear("hand-in");
    notices.show("hand-in", `Your work on ${count} is in ${file}. Send that to your teacher.`, [], {
      untilChange: true,
    });
  }

  function warn(lessons, lapsed) {
    const titles = lapsed.slice(0, MOST_NAMED).map(({ title }) => `“${withoutCode(title)}”`);
    const more = lapsed.length > MOST_NAMED ? ` and ${lapsed.length - MOST_NAMED} more` : "";
    const words =
      `The file has your models as they are now, and these no longer pass: ${titles.join(", ")}` +
      `${more}. They will earn no mark.`;
    function again() {
      lapsed.forEach((step) => (step.model = step.passing ?? step.model));
      notices.clear("lapsed");
      give(lessons);
      const left = lapsed.filter(({ passing }) => !passing);
      if (left.length) warn(lessons, left);
    }
    const canMend = lapsed.some(({ passing }) => passing);
    const mend = canMend && button("Hand in the models that passed", again, "solid");
    notices.show("lapsed", words, [mend], { untilChange: true });
  }

  return async function handIn() {
    await learner.introduce();
    if (!learner.known()) return;
    const patience = new Promise((resolve) => setTimeout(resolve, bench.trouble ? 0 : PATIENCE));
    await Promise.race([bench.quiet(), patience]);
    const lessons = work();
    notices.clear("lapsed");
    give(lessons);
    const lapsed = await lapsedIn(lessons);
    if (lapsed.length) warn(lessons, lapsed);
  };
}
