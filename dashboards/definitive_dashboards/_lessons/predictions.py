"""Reading a prediction as a person types it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from definitive._model.view import plain, read_numeral

_LONGEST = 100
_TRUTHS = {"on": 1, "yes": 1, "true": 1, "off": 0, "no": 0, "false": 0}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = _TRUTHS | {word: number for number, word in enumerate(_COUNTING.split())}
_FRACTION = re.compile(r"([-+]?) ?(?:(\d+) )?(\d+) ?/ ?(0*[1-9]\d*)")
_QUOTES = "\"'`“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"


def unquoted(typed: str) -> str:
    is_quoted = len(typed) > 1 and typed[0] in _QUOTES and typed[-1] in _QUOTES
    return typed[1:-1] if is_quoted else typed


def numbers_meant(typed: str) -> Iterator[tuple[float, float]]:
    """Each number that this could be, and how far off a value may be and yet round to it."""
    text = plain(typed).removesuffix(".")
    if text.lower() in _WORDS:
        yield _WORDS[text.lower()], 0
    if len(text) > _LONGEST:
        return
    if fraction := _FRACTION.fullmatch(text):
        size = int(fraction[2] or 0) + int(fraction[3]) / int(fraction[4])
        yield -size if fraction[1] == "-" else size, 0
    try:
        numeral = read_numeral(text)
    except ValueError:
        return
    meanings = [numeral.meaning(".")]
    # 1,125 may have a decimal comma, but nobody writes 1,000 for one.
    if numeral.is_doubtful and re.search(r",\d\d[1-9]", text):
        meanings.append(numeral.meaning(","))
    for number, places in meanings:
        # Nobody can type all of a third, but 3.3 or 0.01 is too rough to show that they knew.
        is_rounded = isinstance(number, float) and re.search(r"[.,]\d\d+(?![\d.,])", text)
        step = float(f"1e{-places}") if is_rounded else 0
        yield number, step / 2 if abs(number) > 9.5 * step else 0
