// Beside the teacher's grid: who is stuck now, and what the class has made of one step.

import { card, fill, h, refill, whenChanged } from "../display/dom.js";
import { withCode, withoutCode } from "../display/prose.js";
import { STATES, copyAddress } from "./words.js";

const HEADINGS = {
  check: ["Commonest wrong answers", "Nobody has failed this check."],
  predict: ["First predictions", "Nobody has predicted yet."],
  recomputes: ["First predictions", "Nobody has predicted yet."],
};

function linkTo(learner, step) {
  const attributes = { href: copyAddress(learner, step), target: "_blank" };
  return h("a", { ...attributes, "data-key": learner.seat }, h("bdi", {}, learner.name));
}

export function createStuck(steps) {
  const list = h("ul.scrolls");
  const show = whenChanged((stuck) => {
    const item = (learner) => {
      const { lesson, number, title } = steps[learner.at];
      const words = `${learner.why} at ${lesson.number}.${number}`;
      const why = h("span.faint", { title: withoutCode(title) }, words);
      return h("li", {}, linkTo(learner, steps[learner.at]), why);
    };
    refill(list, stuck.length ? stuck.map(item) : h("li.faint", {}, "Nobody."));
  });

  function draw({ learners }, nameOf) {
    const stuck = learners.filter(({ why, away }) => why && !away);
    show(
      stuck.map((each) => ({ seat: each.seat, name: nameOf(each), at: each.at, why: each.why })),
    );
  }
  return { el: card("Stuck now", "stuck-now", list), draw };
}

function tallyOf(answers) {
  const most = Math.max(...answers.map(({ count }) => count));
  const item = ({ text, count, right }) =>
    h(
      right ? "li.right" : "li",
      { style: `--share: ${(100 * count) / most}%` },
      h("code", {}, text),
      right && h("span", { role: "img", "aria-label": "right" }, "✓"),
      h("b", {}, String(count)),
    );
  return h("ol.tally", {}, answers.map(item));
}

export function createAnswers(steps) {
  const [where, title] = [h("h2"), h("p.title")];
  const body = h("div.stack.scrolls", { tabindex: 0 });
  const show = whenChanged((place, answers, learners) => {
    const step = steps[place];
    const [heading, none] = HEADINGS[step.kind] ?? [];
    const group = ([letter, [words, style, mark]]) => {
      const those = learners.filter((learner) => learner.letter === letter);
      const name = (learner) => (mark ? linkTo(learner, step) : h("bdi", {}, learner.name));
      return (
        those.length > 0 &&
        h(
          "div.group",
          {},
          h(
            "p",
            {},
            h(`span.mark.${style}`, { "aria-hidden": "true" }, mark),
            `${those.length} ${words}`,
          ),
          h("p.names", {}, those.map(name)),
        )
      );
    };
    fill(where, `Lesson ${step.lesson.number}, step ${step.number}`);
    fill(title, withCode(step.title));
    refill(
      body,
      heading && [h("h3", {}, heading), answers.length ? tallyOf(answers) : h("p.faint", {}, none)],
      learners.length > 0 && h("h3", {}, "Learners"),
      Object.entries(STATES).map(group),
    );
  });

  function draw({ learners, place, answers }, nameOf) {
    const atStep = (each) => ({ seat: each.seat, name: nameOf(each), letter: each.row[place] });
    show(place, answers, learners.map(atStep));
  }
  return { el: h("section.card.answers-to", {}, where, title, body), draw };
}
