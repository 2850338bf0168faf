// In a class, the learner's browser tells the server what the teacher is to see.
//
// A report is a hand-in of the steps that have changed since the last. The browser has the only
// lasting copy, so a server that has restarted asks for the whole.

import { handInText } from "./handin.js";

// In milliseconds: the longest that a change to the model goes unreported.
const DELAY = 3000;

/** `work` gathers the lessons, and `place` says which `lesson` and `step` are on show. */
export function createReports(client, { learner, work, place }) {
  // The text of each step that the server has, or null if it is not known to have any.
  let sent = null;
  let [turn, timer, isDue, wasLost, lastWork] = [Promise.resolve(), null, false, false, null];

  async function post() {
    isDue = false;
    const who = learner.known();
    if (!who || client.outage) return;
    const texts = new Map();
    const lessons = work().map(({ steps, ...lesson }) => {
      const isNew = (step) => {
        const key = JSON.stringify([lesson.name, step.title]);
        return texts.set(key, JSON.stringify(step)).get(key) !== sent?.get(key);
      };
      return { ...lesson, steps: steps.filter(isNew) };
    });
    const changes = lessons.filter(({ steps }) => steps.length);
    const answer = await fetch("./report", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: handInText(who.name, changes, {
        id: who.id,
        replaces: who.replaces,
        whole: !sent,
        ...place(),
      }),
      signal: AbortSignal.timeout(10 * DELAY),
    });
    sent = (await answer.json()).heard ? texts : null;
    if (!sent) report();
  }

  /** One at a time. What a report that fails would have said goes in the next. */
  function report() {
    clearTimeout(timer);
    timer = null;
    if (!isDue) turn = turn.then(post).catch(() => {});
    isDue = true;
    return turn;
  }

  function draw() {
    if (wasLost && !client.outage) report();
    else if (client.work !== lastWork) timer ??= setTimeout(report, DELAY);
    [wasLost, lastWork] = [Boolean(client.outage), client.work];
  }

  return { report, draw };
}
