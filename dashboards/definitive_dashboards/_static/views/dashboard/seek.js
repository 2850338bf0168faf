// Goal seek: make the selected number something else, by changing an input.

import { button, fill, h, problemLine, setText, uniqueId, whenChanged } from "../../display/dom.js";
import { textBox } from "../../display/field.js";
import { setValue } from "../../display/field_undo.js";

export function createSeek(client) {
  const [goal, by] = [textBox(), h("select", { id: uniqueId() })];
  const [problem, answer] = [problemLine(), h("p", { role: "status" })];
  // The answer that is on show, and the count of changes for which it holds.
  let found = null;
  let chosen = null;
  by.onchange = () => (chosen = by.value);

  function offer(fresh) {
    found = fresh;
    setText(answer, found?.answer ?? "");
    if (!found && apply.matches(":focus")) search.focus();
    apply.hidden = !found;
  }

  async function seek(event) {
    event.preventDefault();
    const question = { name: client.frame.inspector.name, text: goal.value, by: by.value };
    const reply = await client.send("seek", question);
    const isStill = question.name === client.frame.inspector?.name && question.text === goal.value;
    if (!isStill || question.by !== by.value) return;
    client.showRefusal(problem, reply);
    offer(reply.error ? null : { ...reply, by: question.by, changes: client.frame.changes });
    (reply.error ? problem : apply).scrollIntoView({ block: "nearest" });
  }

  async function applyIt() {
    const { by: name, text } = found;
    offer(null);
    client.showRefusal(problem, await client.send("set", { name, sort: "number", text }));
  }

  const search = h("button.outlined", {}, "Seek");
  const apply = button("Apply", applyIt, "solid", { hidden: true });
  const el = h(
    "form.seek.stack",
    { onsubmit: seek, oninput: () => [offer(null), setText(problem, "")] },
    h("h3", {}, "Goal seek"),
    h("div.field", {}, h("label", { for: goal.id }, "Make this"), goal),
    h("div.field", {}, h("label", { for: by.id }, "by changing"), by),
    h("div.row", {}, search),
    problem,
    answer,
    h("div.row", {}, apply),
  );

  const drawInputs = whenChanged((seekInputs) => {
    fill(
      by,
      seekInputs.map(([value, label]) => h("option", { value }, label)),
    );
    if (seekInputs.some(([name]) => name === chosen)) by.value = chosen;
  });
  const beginAgain = whenChanged(() => [setValue(goal, ""), setText(problem, ""), offer(null)]);

  function draw({ name, seekInputs }, now) {
    el.hidden = !seekInputs.length;
    beginAgain(name);
    drawInputs(seekInputs);
    goal.placeholder = now;
    if (found && found.changes !== client.frame.changes) offer(null);
  }

  return { el, draw };
}
