// Fitting a number into a few characters. Cutting its end off would change its size.

const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/;

/** A number's text with as many significant digits as there is room for. Other text is left. */
export function fitted(text, room) {
  if (text.length <= room || !NUMBER.test(text)) return text;
  const number = Number(text);
  const forms = (digits) => [number.toPrecision(digits), number.toExponential(digits - 1)];
  for (let digits = Math.min(room, 17); digits > 0; digits -= 1) {
    const form = forms(digits)
      .map((each) => each.replace("e+", "e"))
      // Zeros stay where they show that the number has been rounded.
      .map((each) => (Number(each) === number ? each.replace(/\.0*e|(\.\d*?)0+e/, "$1e") : each))
      .find((each) => each.length <= room);
    if (form) return form;
  }
  return "…";
}
