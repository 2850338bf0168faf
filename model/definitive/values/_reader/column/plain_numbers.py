"""The quick way to read a long column of numbers that are written as programs write them.

It gives what the careful way would, and hands back any column of which it cannot be sure.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from definitive.values._reader.cell.read import BLANKS

_AS_JSON = dict.fromkeys((*BLANKS, "NA", "NaN", "nan"), "null")
# With such an exponent, and no more than this length, a number cannot pass the limits of a float.
_ONLY_NUMBERS = re.compile(r"(?:[-0-9.,]++|null|e-[0-9][0-9](?![0-9]))*+")
_LONGEST = 100
# A point that cannot be a mark for thousands, as the one in 1.250 can.
_DECIMAL_POINT = re.compile(r"\.(?:(?![0-9]{3}(?:,|$))|(?<=[0-9]{4}\.)|(?<![0-9]{2}\.)(?<=0\.))")


class PlainNumbers(NamedTuple):
    # With a point as the decimal mark.
    cells: list[Any]
    has_points: bool
    # Whether some cell can be read only so.
    has_a_decimal_point: bool


def plain_numbers(texts: Sequence[str]) -> PlainNumbers | None:
    """JSON writes numbers in just this way, with no 0 in front, and its parser is in C."""
    if texts and texts[0] not in _AS_JSON and not _ONLY_NUMBERS.fullmatch(texts[0]):
        return None
    joined = ",".join(texts)
    if ",," in f",{joined}," or not _ONLY_NUMBERS.fullmatch(joined):
        joined = ",".join(map(_AS_JSON.get, texts, texts))
        if not _ONLY_NUMBERS.fullmatch(joined):
            return None
    if joined.count(",") != len(texts) - 1 or max(map(len, texts)) > _LONGEST:
        return None
    try:
        cells = json.loads(f"[{joined}]")
    except ValueError:
        return None
    if not any(cells):
        return None  # Nothing but blanks may not be a column of numbers at all.
    return PlainNumbers(cells, "." in joined, bool(_DECIMAL_POINT.search(joined)))
