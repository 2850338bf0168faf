// Starting a table, and adding a column, for someone who does not know the syntax.

import { button, fill, h, problemLine, uniqueId } from "../../display/dom.js";
import { textBox } from "../../display/field.js";
import { choiceButtons } from "./choices.js";

function labelled(label, control, hint) {
  const help = hint && h("p.faint", { id: uniqueId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div.field", {}, h("label", { for: control.id }, label), control, help);
}

/** A button that opens a form. `request` gives what to ask for, from what has been typed. */
function createForm(client, { opener, title, verb, fields, request, done }) {
  const problem = problemLine();

  async function submit(answers) {
    const reply = await client.send("table", { ...request(), answers });
    const isOpen = panel.matches(":popover-open");
    const buttons = isOpen && choiceButtons(reply, answers, submit, dropQuestion);
    dropQuestion();
    fill(problem, reply.error, buttons);
    if (buttons) buttons.firstChild.focus();
    if (reply.error) return problem.scrollIntoView({ block: "nearest" });
    form.reset();
    form.dispatchEvent(new Event("change"));
    panel.hidePopover();
    done();
  }

  /** The question's buttons are removed, so the focus must be put somewhere else. */
  function dropQuestion() {
    if (problem.matches(":focus-within")) form.querySelector(".solid").focus();
    if (problem.querySelector("button")) fill(problem);
  }

  const cancel = button("Cancel", () => panel.hidePopover(), "outlined");
  const commands = h("div.row", {}, h("button.solid", { "data-once": true }, verb), cancel);
  const form = h("form.stack", {}, h("h2", {}, title), fields, problem, commands);
  // A question is about the text as it was, so its answers must not be sent with another.
  form.oninput = dropQuestion;
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const attributes = { id: uniqueId(), popover: true, role: "dialog", "aria-label": title };
  const panel = h("div.form", attributes, form);
  form.querySelector("input").autofocus = true;
  const open = h("button.tool", { type: "button", popovertarget: panel.id }, opener);
  panel.addEventListener("beforetoggle", () => {
    if (panel.matches(":focus-within")) open.focus();
    dropQuestion();
  });
  return { el: h("span", {}, open, panel), form };
}

/** `done` is called when the column has been added. */
export function createColumnForm(client, name, done) {
  const [key, formula] = [textBox(), textBox({ class: "code" })];
  const hint =
    "Other columns go by their names, as in price * count, or in backticks, as in `Cost (£)`. " +
    "prev(total, 0) is total in the row above. Leave it empty for a column to type into.";
  return createForm(client, {
    opener: "+ Column",
    title: `A new column of ${name}`,
    verb: "Add the column",
    fields: [labelled("Column name", key), labelled("Column formula", formula, hint)],
    request: () => ({ action: "add_column", name, key: key.value, formula: formula.value }),
    done,
  }).el;
}

export function createTableForm(client) {
  const name = textBox({ placeholder: "sales" });
  const text = textBox({ rows: 4, placeholder: "item, price, count" }, "textarea");
  const [key, first, last] = ["n", "1", "10"].map((value) => textBox({ value }));
  const group = uniqueId();
  const [typed, counted] = [true, false].map((checked) =>
    h("input", { type: "radio", name: group, checked }),
  );
  const data = labelled(
    "Headings, and any rows",
    text,
    "Type the headings with commas between them, or paste from a spreadsheet or a CSV file.",
  );
  const count = h(
    "div.stack",
    { hidden: true },
    h(
      "div.row.tight",
      {},
      labelled("Counted by", key),
      labelled("From", first),
      labelled("To", last),
    ),
    h("p.faint", {}, "To may be the name of an input, which the rows then follow."),
  );
  const kinds = h(
    "div.ticks",
    { role: "radiogroup", "aria-label": "Its rows" },
    h("label", {}, typed, "Rows of data"),
    h("label", {}, counted, "Numbered rows"),
  );
  const { el, form } = createForm(client, {
    opener: "+ Table",
    title: "A new table",
    verb: "Make the table",
    fields: [labelled("Table name", name), kinds, data, count],
    request: () =>
      typed.checked
        ? { action: "from_data", name: name.value, text: text.value }
        : {
            action: "from_count",
            name: name.value,
            key: key.value,
            first: first.value,
            last: last.value,
          },
    done: () =>
      el.closest(".app").querySelector(".display.chosen .grid")?.dispatchEvent(new Event("made")),
  });
  form.onchange = () => ([data.hidden, count.hidden] = [counted.checked, typed.checked]);
  return el;
}
