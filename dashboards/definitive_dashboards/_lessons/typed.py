"""Reading a prediction as a person types it."""

from __future__ import annotations

import re
from collections.abc import Iterator

_LONGEST = 100
_TRUTHS = {"on": 1, "yes": 1, "true": 1, "off": 0, "no": 0, "false": 0}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_WORDS = _TRUTHS | {word: number for number, word in enumerate(_COUNTING.split())}
_SIGNED = re.compile(r"([-+]?) ?[$£€]? ?([\d.,/ ]+?) ?[$£€]?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?")
_DECIMAL = re.compile(r"(\d*)(?:[.,](\d*))?")
_FRACTION = re.compile(r"(?:(\d+) )?(\d+) ?/ ?(0*[1-9]\d*)")
_DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
_QUOTES = "\"'`“”\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"


def unquoted(typed: str) -> str:
    is_quoted = len(typed) > 1 and typed[0] in _QUOTES and typed[-1] in _QUOTES
    return typed[1:-1] if is_quoted else typed


def numbers_meant(typed: str) -> Iterator[tuple[float, float]]:
    """Each number that this could be, and how far off a value may be and yet round to it."""
    text = " ".join(typed.lower().translate(_DASHES).split()).removesuffix(".")
    if text in _WORDS:
        yield _WORDS[text], 0
    if len(text) > _LONGEST or not (signed := _SIGNED.fullmatch(text)):
        return
    sign, digits = -1 if signed[1] == "-" else 1, signed[2]
    if fraction := _FRACTION.fullmatch(digits):
        yield sign * (int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3])), 0
    spellings = [digits]
    if _GROUPED.fullmatch(digits):
        # 1,125 may have a decimal comma, but nobody writes 1,000 for one.
        spellings = [re.sub("[, ]", "", digits), *([] if digits.endswith("0") else spellings)]
    for spelling in spellings:
        if (found := _DECIMAL.fullmatch(spelling)) and (found[1] or found[2]):
            whole, places = found[1], found[2] or ""
            # Nobody can type all of a third, but 3.3 or 0.01 is too rough to show that they knew.
            is_rounded = len(places) > 1 and len((whole + places).lstrip("0")) > 1
            number = float(f"{whole}.{places}") if places else int(whole)
            yield sign * number, 0.5 / 10 ** len(places) if is_rounded else 0
