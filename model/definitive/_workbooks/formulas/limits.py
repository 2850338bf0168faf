"""Excel's limits on one formula. It will not open a workbook that passes any of them."""

from __future__ import annotations

import re

from definitive.values._spreadsheet import length_of

LONGEST_FORMULA, MOST_ARGUMENTS, MOST_ROWS = 8_192, 255, 1_048_576
_MOST_BYTES, _DEEPEST, _MOST_WAITING = 16_384, 64, 1_024
TOO_LONG, TOO_DEEP = "Its formula would be too long for a spreadsheet.", "It is nested too deeply."
_TOKEN = re.compile(
    r"""(?P<text>"[^"]*")|(?P<open>\w*\()|(?P<number>\d[\d.]*(?:E[-+]?\d+)?)"""
    r"""|(?P<name>(?:'[^']*'!)?[\w$]+)|."""
)


def fault_in(formula: str) -> str | None:
    """Which limit it passes, if any."""
    if length_of(formula) > LONGEST_FORMULA:
        return TOO_LONG
    size, waiting = 0, [0]  # For each open bracket, the arguments that have been read in it.
    for token in _TOKEN.finditer(formula) if len(formula) > _DEEPEST else ():
        size += _bytes_for(token)
        if token.lastgroup == "open":
            waiting.append(0)
        elif token[0] == ")":
            waiting.pop()
        elif token[0] == ",":
            waiting[-1] += 1
        if len(waiting) > _DEEPEST + 1:
            return TOO_DEEP
        if size > _MOST_BYTES or waiting[-1] >= MOST_ARGUMENTS:
            return TOO_LONG
        if token[0] == "," and sum(waiting) + 2 * len(waiting) > _MOST_WAITING:
            return TOO_LONG
    return None


def _bytes_for(token: re.Match[str]) -> int:
    """No fewer than Excel takes to hold it. A comma stands for the jump that IF makes there."""
    match token.lastgroup:
        case "text":
            return 3 + 2 * length_of(token[0])
        case "number":
            return 3 if token[0].isdigit() and int(token[0]) < 2**16 else 9
        case "name":
            return 9 if "!" in token[0] else 7
        case "open":
            return 1 if token[0] == "(" else 8
    return {",": 4, ")": 0}.get(token[0], 1)
