// The teacher's page. It asks the server for the state of the class, once a second.

import { themeButton } from "../actions/theme.js";
import { button, h, plural, setText } from "../display/dom.js";
import { createGrid } from "./grid.js";
import { createAnswers, createStuck } from "./side.js";
import { STATES, createHiding } from "./words.js";

const INTERVAL = 1000;
const LOST = "The server cannot be reached, so this is out of date. Trying again.";
const NEW_KEY =
  "The server has restarted, with a new key. Open the teacher's link that it printed. " +
  "The grid will refill from the learners' browsers.";
const ALPHABET = new Intl.Collator(undefined, { numeric: true });

/** Every step of the course, with its `place` in this list and its `number` in its lesson. */
function stepsOf(course) {
  const lessons = course.map((lesson, n) => ({ ...lesson, number: n + 1 }));
  const inLesson = (lesson) =>
    lesson.steps.map((title, n) => ({ lesson, title, number: n + 1, kind: lesson.kinds[n] }));
  return lessons.flatMap(inLesson).map((step, place) => ({ ...step, place }));
}

function legend() {
  const key = ([words, style, mark]) =>
    h("li", {}, h(`span.mark.${style}`, { "aria-hidden": "true" }, mark), words);
  const keys = [...Object.values(STATES).toReversed(), ["here now", "here", ""]];
  return h("ul.key", {}, keys.map(key));
}

export function render(course) {
  // The key would be on the projector. A cookie now stands for it.
  history.replaceState(null, "", location.pathname);
  const steps = stepsOf(course);
  let [state, chosen, isRefused] = [null, "", false];

  const hiding = createHiding(draw);
  const hide = button("Hide names", hiding.flip, "plain");
  const [count, trouble] = [h("span", { role: "status" }), h("p")];
  const notice = h("div.notice", { role: "alert", hidden: true }, trouble);
  const empty = h(
    "p.faint",
    {},
    "Nobody has joined yet. Learners appear here when they open /lessons and give a name.",
  );
  const parts = [createGrid(steps, choose), createStuck(steps), createAnswers(steps)];
  const [grid, stuck, answers] = parts.map(({ el }) => el);
  const tip = h(
    "p.faint",
    {},
    "A number shows that step's answers. A mark opens that learner's model.",
  );
  const root = h("div.app");
  root.append(
    h(
      "header",
      {},
      [h("h1", {}, "The class"), count],
      h("div.commands", {}, hide, themeButton(root)),
    ),
    notice,
    h(
      "main.classroom",
      {},
      h("section.card.everyone", {}, h("div.scrolls", { tabindex: 0 }, grid, empty), legend(), tip),
      [stuck, answers],
    ),
  );
  document.body.append(h("div.frame", {}, root));

  function draw() {
    hide.setAttribute("aria-pressed", hiding.isOn());
    if (!state) return;
    // While they are hidden, the order of the rows must not give the names away.
    const { nameOf } = hiding;
    const learners = state.learners.toSorted((a, b) => ALPHABET.compare(nameOf(a), nameOf(b)));
    const away = learners.filter((learner) => learner.away).length;
    setText(count, plural(learners.length, "learner") + (away ? `, ${away} away` : ""));
    empty.hidden = learners.length > 0;
    parts.forEach((part) => part.draw({ ...state, learners }, nameOf));
  }

  async function refresh() {
    const asked = chosen;
    try {
      const signal = AbortSignal.timeout(10 * INTERVAL);
      const answer = await fetch(`./teacher/class?place=${asked}`, { signal });
      isRefused = answer.status === 403;
      const found = isRefused ? state : await answer.json();
      if (asked === chosen) state = found;
      setText(trouble, isRefused ? NEW_KEY : "");
    } catch {
      setText(trouble, LOST);
    }
    notice.hidden = !trouble.textContent;
    draw();
  }

  function choose(place) {
    chosen = place;
    refresh();
  }

  async function watch() {
    await refresh();
    if (!isRefused) setTimeout(watch, INTERVAL);
  }

  draw();
  watch();
}
