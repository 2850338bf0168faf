// Hand in: one file with all of a learner's work. docs/files.md gives the format.

import { button, download, plural } from "../display/dom.js";
import { withoutCode } from "../display/prose.js";

// In milliseconds: the longest that it waits for any answer from the session.
const LONGEST_WAIT = 3000;
const MOST_NAMED = 4;

export const partOf = (lesson, title) => `${lesson}/${title}`;

/** Each lesson that has been begun, with the progress and the model of each step visited. */
export function gather(course, progress, autosave) {
  const workOn = autosave.recordFinder();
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

/** Each step's `passing` model is left out, since only its present model is handed in. */
export function handInText(learner, lessons, more = {}) {
  const heading = { format: "definitive-hand-in", version: 1, learner };
  const omit = (key, value) => (key === "passing" ? undefined : value);
  return JSON.stringify({ ...heading, ...more, lessons }, omit, 1);
}

/** Resolves to null if the session is not there to answer. */
export function withTimeout(client, promise) {
  const wait = new Promise((end) => setTimeout(end, client.outage ? 0 : LONGEST_WAIT, null));
  return Promise.race([promise, wait]);
}

export function createHandIn(client, { notices, learner, work }) {
  const { course } = client.setup.page;

  /** The checks that are ticked, but whose models have been changed since, and may now fail. */
  async function lapsedIn(lessons) {
    const lapsed = [];
    let isSure = !client.outage;
    for (const { name, steps } of lessons) {
      const { steps: titles, kinds } = course.find((lesson) => lesson.name === name);
      const modelOf = (title) => steps.find((step) => step.title === title)?.model ?? "";
      const texts = titles.map((title, n) => (kinds[n] === "check" ? modelOf(title) : ""));
      for (const step of steps) {
        const number = titles.indexOf(step.title);
        if (!step.done || kinds[number] !== "check" || texts[number] === step.passing) continue;
        const question = { lesson: name, number, texts, met: step.met };
        const reply = isSure && (await withTimeout(client, client.send("mark", question)));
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

  /** Why the work that the browser holds is not all that the learner has done, if it is not. */
  function shortfall() {
    if (client.unanswered)
      return "it is still waiting to be carried out. Keep this page open, and hand in again when it has been.";
    return client.frame.unkept && `it cannot be saved. ${client.frame.unkept}`;
  }

  function tell(file, lessons, { lapsed, isSure, lack }) {
    function again() {
      lapsed.forEach((step) => (step.model = step.passing ?? step.model));
      const left = lapsed.filter(({ passing }) => !passing);
      tell(give(lessons, "-2"), lessons, { lapsed: left, isSure, lack });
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
    // This must outlast the change that it warns of, since the file will still lack it.
    if (lack)
      notices.show("short", `Wait: ${file} does not have the last thing that you did, as ${lack}`);
    if (!lack || lapsed.length) notices.show("hand-in", words, [mend], { untilChange: true });
  }

  return async function handIn() {
    await learner.introduce();
    if (!learner.known()) return;
    await withTimeout(client, client.idle());
    ["hand-in", "short"].forEach(notices.clear);
    const [lessons, lack] = [work(), shortfall()];
    tell(give(lessons), lessons, { ...(await lapsedIn(lessons)), lack });
  };
}
