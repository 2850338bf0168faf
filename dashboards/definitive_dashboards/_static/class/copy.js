// A teacher's copy of one learner's model: this fetches it, and says whose it is.

import { button, card, fill, h } from "../display/dom.js";
import { withoutCode } from "../display/prose.js";
import { STATES, createHiding } from "./words.js";

/** The learner's work, or why there is none. Only the teacher's browser is given it. */
async function fetchWork() {
  try {
    const answer = await fetch(`./teacher/work${location.search}`);
    if (!answer.ok) return { error: await answer.text() };
    return (await answer.json()).work ?? { error: "There is no such work on this server." };
  } catch {
    return { error: "The server cannot be reached." };
  }
}

/** Resolves, once the model is open, to the card that stands in place of History. */
export async function openCopy(client) {
  const work = await fetchWork();
  const request = { do: "resume", text: work.model };
  const { error } = work.model ? await client.send("resume", request) : work;
  const problem = error ?? (work.model ? "" : "The server has not been given this model.");
  client.subjects = work.subjects ?? [];
  const name = client.subjects.find((subject) => client.index.has(subject));
  if (name) await client.select(name);
  client.resumeRequest = () => (problem ? null : request);
  const [body, hiding] = [h("div.stack.scrolls", { tabindex: 0 }), createHiding(draw)];
  const refresh = button("Refresh", () => location.reload(), "tool");

  function draw() {
    const { lesson, step, state, why, wrong = [], predicted = [] } = work;
    const answers = [...predicted.map(({ text }) => text), ...wrong.toReversed()];
    fill(
      body,
      state && [
        h("div.row", {}, h("b", {}, h("bdi", {}, hiding.nameOf(work))), refresh),
        h("p", {}, withoutCode(`${lesson}: ${step}`)),
        h("p.faint", {}, STATES[state][0], why && ` (${why})`),
      ],
      h("p.problem", {}, problem),
      answers.length > 0 && h("h3", {}, predicted.length ? "First prediction" : "Wrong answers"),
      answers.map((text) => h("pre", {}, text || "(nothing changed)")),
    );
  }

  draw();
  return { el: card("Whose work", "history.whose", body) };
}
