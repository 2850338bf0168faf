// A lesson's words, as elements.

import { h } from "./dom.js";

/** Each part is text, or a list of a tag, its attributes and its children. */
export function proseOf(parts) {
  return parts.map((part) =>
    typeof part === "string" ? part : h(part[0], part[1], proseOf(part.slice(2))),
  );
}

/** A sentence in which backticks mark code. */
export function withCode(sentence) {
  return sentence.split("`").map((piece, n) => (n % 2 ? h("code", {}, piece) : piece));
}

/** The same where there can be no markup, as in a menu. */
export function withoutCode(sentence) {
  return sentence.replaceAll("`", "");
}
