// The choice of notation, and what the page knows of each one's syntax.

import { button, h } from "./dom.js";

const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/;
// `otherwise` is what comes before each later alternative of a conditional.
const SYNTAX = {
  python: { sample: "x is a + b,  or  print(x)", comment: /#.*/, otherwise: /\s+(?=else\b)/ },
  eden: {
    sample: "x is a + b;  writeln(x);",
    comment: /##.*|\/\*.*?\*\//,
    otherwise: /\s+(?=:)|(?<!\s)(?=:)/,
  },
  dasm: { sample: ".x is {.a + (.b)};  ?.x;" },
  scout: { sample: 'window w = { string: "hello" };  screen = <w>;' },
  donald: { sample: "line l,  and then  l = [{0, 0}, {500, 500}]" },
  mocc: { sample: ".SETN COUNT COUNT+1", comment: /;.*/ },
};

function syntaxOf(notation) {
  return { ...SYNTAX.python, sample: "", ...SYNTAX[notation] };
}

function outsideStrings(pattern) {
  return new RegExp(`(${STRING.source})|${pattern.source}`, "g");
}

export function sampleOf(notation) {
  return syntaxOf(notation).sample;
}

/** The notation that a text such as "%eden" switches to. */
export function switchIn(text) {
  return text.match(/^\s*%(\w+)/)?.[1].toLowerCase();
}

/** Whether Enter should run the text, and not start another line. */
export function isComplete(text, notation) {
  const { comment } = syntaxOf(switchIn(text) ?? notation);
  const bare = text.replace(outsideStrings(comment), (_, string) => (string ? "0" : ""));
  return !text.trim().includes("\n") && !/[([{,\\]\s*$/.test(bare);
}

/** Part of a formula, with each alternative starting a line, as in a table of cases. */
export function asCases(text, notation) {
  return text.replace(outsideStrings(syntaxOf(notation).otherwise), (_, string) => string ?? "\n");
}

export function createNotationChooser(client, onChoice) {
  const choices = Object.entries(client.setup.notations).map(([name, title]) => {
    const choose = () => {
      client.chosenNotation = name;
      onChoice();
    };
    return [name, button(title, choose, "notation")];
  });
  const draw = () =>
    choices.forEach(([name, choice]) =>
      choice.setAttribute("aria-pressed", String(name === client.notation)),
    );
  const row = choices.map(([, choice], n) => [n > 0 && " · ", choice]);
  return { el: h("div.notations", { role: "group", "aria-label": "Notation" }, row), draw };
}
