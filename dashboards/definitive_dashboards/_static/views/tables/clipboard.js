// A block of cells as the text that spreadsheets exchange.

/** Text that a spreadsheet would take for a formula gets a quote mark. */
function asCopied([sort, text]) {
  if (["blank", "undefined", "failed"].includes(sort)) return "";
  const safe = sort === "text" && /^\s*[=+\-@']/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** `cells` has a list of values for each column, as the session sends them. */
export function asText(cells) {
  const lines = cells[0].map((_, row) => cells.map((column) => asCopied(column[row])).join("\t"));
  return lines.join("\n") + (lines.length > 1 ? "\n" : "");
}
