"""The *shape* of a formula: its text without its own names and numbers.

A large model is mostly a few shapes. `x7 * 1.2` and `y * 0.5` are both `n0 * 0.0`, and translating
that once serves for both.
"""

from __future__ import annotations

import re
from keyword import kwlist
from typing import NamedTuple

from definitive._formula.runtime.library import CONSTANTS, FORMS, FUNCTIONS, WITHHELD

# Operators and brackets, with no string, attribute, keyword argument or odd number.
_SIMPLE = re.compile(
    r"(?:[A-Za-z]\w*+|\d++(?:\.\d++)?(?![\w.])|[=!<>]=|[-+*/%<>()\[\], :])++", re.A
)
_TOKEN = re.compile(r"([A-Za-z]\w*|[\d.]+)")
_LONGEST = 500
_KEPT = frozenset({*kwlist, *FUNCTIONS, *WITHHELD})
# With one of these, what a word means depends on where it stands.
_UNSHAPED = frozenset({"for", "lambda", *CONSTANTS, *FORMS})


class Shape(NamedTuple):
    text: str
    # The real name for each of n0, n1 and so on, and the real number for each of 0, 1.0 and so on.
    names: dict[str, str]
    numbers: list[float]


def shape_of(text: str) -> Shape | None:
    """None if the text is not simple enough to have one."""
    if len(text) > _LONGEST or not _SIMPLE.fullmatch(text):
        return None
    pieces, stand_ins, numbers = _TOKEN.split(text), dict[str, str](), list[float]()
    for place in range(1, len(pieces), 2):
        token = pieces[place]
        if token in _UNSHAPED:
            return None
        if token[0].isdigit():
            if "." not in token and (len(token) > 15 or token != str(int(token))):
                return None  # A long integer is translated differently, and 007 is an error.
            numbers.append(number := float(token) if "." in token else int(token))
            pieces[place] = repr(type(number)(len(numbers) - 1))
        elif token not in _KEPT:
            pieces[place] = stand_ins.setdefault(token, f"n{len(stand_ins)}")
    return Shape("".join(pieces), {short: name for name, short in stand_ins.items()}, numbers)
