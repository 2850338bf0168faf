// The teacher's grid: a row for each learner, and a column for each step.

import { button, fill, h, setText, whenChanged } from "../display/dom.js";
import { withoutCode } from "../display/prose.js";
import { STATES, copyAddress } from "./words.js";

/** One learner's row. It is redrawn only when it changes, so that a click on it is never lost. */
function createRow(steps) {
  const link = h("a", { target: "_blank" });
  const away = h("span.faint");
  const cells = steps.map((step) => h(step.number === 1 ? "td.first" : "td"));
  const el = h("tr", {}, h("th", { scope: "row" }, h("div", {}, link, away)), cells);
  const drawCells = steps.map((step, n) =>
    whenChanged((letter, isHere, seat) => {
      const [words, style, mark] = STATES[letter];
      const title = `${withoutCode(step.title)}: ${words}${isHere ? ", here now" : ""}`;
      const href = copyAddress({ seat }, step);
      // Tab passes over the marks, since the names and the list beside the grid lead to the same
      // pages.
      const attributes = { href, target: "_blank", tabindex: -1, title, "aria-label": title };
      const content = mark
        ? h(`a.mark.${style}`, attributes, mark)
        : h(`span.mark.${style}`, { title }, h("span.unseen", {}, words));
      content.classList.toggle("here", isHere);
      cells[n].dataset.state = words;
      fill(cells[n], content);
    }),
  );

  function draw(learner, name) {
    const { row, at, seat } = learner;
    setText(link, name);
    link.title = name;
    if (at !== null)
      link.href = copyAddress(
        learner,
        steps.find(({ place }) => place === at),
      );
    setText(away, learner.away ? "away" : "");
    steps.forEach(({ place }, n) => drawCells[n](row[place], place === at && !learner.away, seat));
  }
  return { el, draw };
}

/** `choose` is given the place of a step whose heading is pressed. */
export function createGrid(steps, choose) {
  const [head, body] = [h("thead"), h("tbody")];
  const el = h("table.register", { "aria-label": "Learners by steps" }, head, body);
  let [shown, buttons, rows] = [[], [], new Map()];

  /** Only the lessons that someone has begun have columns. */
  const drawHead = whenChanged((names) => {
    shown = steps.filter(({ lesson }) => names.includes(lesson.name));
    buttons = shown.map(({ place, number, title, lesson }) => {
      const words = withoutCode(`${lesson.title}, step ${number}: ${title}`);
      return button(String(number), () => choose(place), "plain", {
        title: words,
        "aria-label": words,
      });
    });
    const lessonHeading = ({ lesson: { title, number, steps: titles } }) => {
      const words = `${number}. ${withoutCode(title)}`;
      const attributes = { colspan: titles.length, scope: "colgroup", title: words };
      return h("th.first.lesson-name", attributes, h("div", {}, words));
    };
    fill(
      head,
      h(
        "tr",
        {},
        h("th.corner", { rowspan: 2, scope: "col" }, "Learner"),
        shown.filter(({ number }) => number === 1).map(lessonHeading),
      ),
      h(
        "tr",
        {},
        shown.map(({ number }, n) =>
          h(number === 1 ? "th.first" : "th", { scope: "col" }, buttons[n]),
        ),
      ),
    );
    rows = new Map();
  });

  /** The grid scrolls only sideways, and only when there is another step to show. */
  const bringIntoSight = whenChanged((place) => {
    const [view, names] = [el.parentElement, head.querySelector(".corner")];
    const heading = buttons[shown.findIndex((step) => step.place === place)];
    const [edge, at] = [names, heading].map((each) => each.getBoundingClientRect());
    const { right } = view.getBoundingClientRect();
    if (at.left < edge.right || at.right > right - at.width)
      view.scrollLeft += at.left - (edge.right + right) / 2;
  });

  function draw({ learners, place: chosen }, nameOf) {
    const isBegun = ({ place }) =>
      place === chosen || learners.some(({ row }) => row[place] !== "-");
    drawHead([...new Set(steps.filter(isBegun).map(({ lesson }) => lesson.name))]);
    buttons.forEach((each, n) => each.setAttribute("aria-pressed", shown[n].place === chosen));
    const wanted = learners.map((learner) => {
      if (!rows.has(learner.seat)) rows.set(learner.seat, createRow(shown));
      rows.get(learner.seat).draw(learner, nameOf(learner));
      return rows.get(learner.seat).el;
    });
    const isInOrder = wanted.every((row, n) => row === body.children[n]);
    if (!isInOrder || wanted.length !== body.children.length) fill(body, wanted);
    bringIntoSight(chosen, shown.length);
  }

  return { el, draw };
}
