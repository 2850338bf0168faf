// One step of a lesson: its words, its task, and what is said in reply.

import { button, fill, h } from "../display/dom.js";
import { proseOf, withCode } from "../display/prose.js";
import { TASKS } from "./tasks.js";

const VERDICTS = {
  predict: ["Right.", "Not quite."],
  check: ["That works.", "Not yet."],
  solve: ["That works.", "Not yet."],
  advance: ["The program has ended."],
};

const WRONG_ANSWERS_KEPT = 5;

/** What a verdict adds to what is `known` of a step. Nothing counts against one who has passed. */
function factsOf(request, { answers }, { right, again, answer }, known) {
  if (known.done || again) return {};
  const facts = right ? { done: true } : { misses: (known.misses ?? 0) + 1 };
  if (request === "predict") {
    const first = known.predicted || known.seen ? {} : { predicted: answers, foretold: right };
    // Whoever has predicted has now seen the answer.
    return { ...facts, ...first, ...(right ? {} : { seen: true, helped: true }) };
  }
  if (right || answer === undefined) return facts;
  const others = (known.wrong ?? []).filter((other) => other !== answer);
  return { ...facts, wrong: [...others, answer].slice(-WRONG_ANSWERS_KEPT) };
}

/** `send` may give no reply. `known` gives the step's progress, and `note` adds to it. */
export function createStep(step, { send, known, note }) {
  const caution = h("div", { role: "status" });
  const verdict = h("div", { role: "status" });
  const isSeen = known().done || known().seen || step.kind === "read";
  const afterwards = h("div.afterwards", { hidden: !isSeen }, proseOf(step.afterwards));
  const help = h("div.stack", { "aria-live": "polite" });
  const response = h("div.response.prose", {}, verdict, afterwards, help);
  // The text of the model as it is now, and as it was when the verdict was given.
  let [work, judged] = [null, null];

  async function submit(request, details) {
    const reply = await send(request, details);
    if (!reply || !(reply.error || "right" in reply)) return reply;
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
      if (reply.afterwards) fill(afterwards, proseOf(reply.afterwards));
      fill(help);
    }
    // A model may be played with until it no longer passes, and Hand in then offers this one.
    const passing = reply.right && step.kind === "check" ? { passing: work } : {};
    if (!reply.error) note({ ...factsOf(request, details ?? {}, reply, known()), ...passing });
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

  function solution() {
    offer(
      h("div.row.spread", {}, h("h3", {}, "Solution"), button("Use it", solve, "tool")),
      h("pre", {}, step.script),
    );
    if (!known().done) note({ helped: true });
  }

  const task = TASKS[step.kind](step, submit);
  const aids = [
    step.hints.length > 0 && button("Hint", hint, "outlined"),
    step.kind === "check" && !step.withheld && button("Solution", solution, "outlined"),
  ];
  task.el.append(h("div.row.actions", {}, task.actions, aids));
  const el = h(
    "div.lesson-step",
    { "data-kind": step.kind },
    caution,
    h("div.prose", {}, proseOf(step.prose)),
    h("div.task", {}, task.el),
    response,
  );

  /** `gap` is the number of an earlier step that the model does not pass, or null. */
  function warnOf(gap) {
    const words = `The model that you brought does not pass step ${gap + 1}. You may need that here.`;
    fill(caution, gap !== null && h("p.verdict.caution", {}, words));
    caution.hidden = gap === null;
  }

  function draw(client) {
    work = client.work;
    // A prediction is of the step's own model. Any other verdict is of the model as it then was.
    if (work !== judged && ["check", "program"].includes(step.kind)) fill(verdict);
    task.draw?.(client.frame);
  }
  return { el, draw, warnOf };
}
