"""A piece of a spreadsheet's formula, with what is known of its value."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from definitive._workbooks.formulas.budget import step
from definitive._workbooks.formulas.limits import LONGEST_FORMULA, TOO_LONG
from definitive.values._spreadsheet import (
    LARGEST_WHOLE,
    Sort,
    in_a_cell,
    is_short,
    joined,
    length_of,
    sort_of,
)

# How tightly a piece holds together. A minus sign binds tighter than ^ in a spreadsheet.
COMPARISON, JOINING, SUM, PRODUCT, POWER, SIGNED, ATOM = range(7)
_RANKS = {"&": JOINING, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}

# A literal has at most 255 characters, and in one Excel would read _x0041_ as the letter A.
_PIECE = re.compile(r"[\0-\x1f]|(?:(?!_x[0-9a-fA-F]{4}_)[^\0-\x1f]){1,120}|_")
# The functions that give one of their arguments as it is, and those that round as Python does.
_PICKING = frozenset({"IF", "CHOOSE", "INDEX", "LOOKUP", "MIN", "MAX", "ABS", "SMALL"})
_ROUNDING_ALIKE = frozenset({"SQRT", "LN", "MEDIAN"})
UNKNOWN: Any = object()


class Inexact(Exception):
    """Says why a spreadsheet cannot be relied on to give the same answer."""


class Digits(IntEnum):
    """A number has 16 or 17 digits, and a spreadsheet heeds 15. What is known of the rest."""

    SHORT = 0  # There are none.
    SAME = 1  # They are the model's, since it was worked out by the same steps.
    CLOSE = 2  # They may differ from the model's.


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    sort: Sort
    rank: int = ATOM
    known: Any = UNKNOWN
    # The loops over which it is an array, and whether it has an array anywhere inside it.
    loops: frozenset[object] = frozenset()
    has_array: bool = False
    # Whether it may yet give one value for all the turns of a loop, as IF(p,array,0) may.
    may_be_single: bool = False
    # Whether it cannot fail, so that working it out needlessly does no harm.
    is_sure: bool = False
    # Whether it is a cell that may be empty, which a spreadsheet would pass on as 0.
    may_be_empty: bool = False
    # Whether it may be None. A formula cannot give an empty cell, so it gives "" for that.
    may_be_blank: bool = False
    # Whether it may be the text "" itself, which could then not be told from None.
    may_be_no_text: bool = False
    # Whether it is whole only for now, since someone may type 2.5 in an input that holds 2.
    may_be_broken: bool = False
    digits: Digits = Digits.SHORT
    # A number that it is never below.
    least: float = -math.inf
    # With the present inputs: about how low and high it goes, or for a text its length; and the
    # characters in it that are not ASCII.
    now: tuple[float, float] = (0, 0)
    letters: frozenset[str] = frozenset()
    # If it is an array of consecutive whole numbers, those.
    span: range | None = None
    # If it ends by adding a whole number: what comes before, and that number.
    tail: tuple[Term, int] | None = None

    @property
    def size(self) -> float:
        return max(map(abs, self.now))

    @property
    def may_be_fractional(self) -> bool:
        return self.sort == "number" or self.may_be_broken

    @property
    def last_digits(self) -> Digits:
        return self.digits if self.may_be_fractional else Digits.SHORT

    @property
    def is_too_long(self) -> bool:
        """Whether it is a whole number of which Python keeps more digits than a spreadsheet."""
        return self.sort == "whole" and self.size >= LARGEST_WHOLE

    def within(self, rank: int) -> str:
        return self.text if self.rank >= rank else f"({self.text})"

    def but(self, **facts: Any) -> Term:
        return replace(self, **facts)


def too_many_digits() -> Inexact:
    return Inexact("It may need more than the 15 digits that a spreadsheet keeps.")


def spread(numbers: Iterable[float]) -> tuple[float, float]:
    sound = [number for number in numbers if not math.isnan(number)]
    return float(min(sound, default=0)), float(max(sound, default=0))


def made(text: str, sort: Sort, parts: Iterable[Term], rank: int = ATOM, *, sure: bool) -> Term:
    step()
    if len(text) > 2 * LONGEST_FORMULA:  # References are yet to be written out.
        raise Inexact(TOO_LONG)
    parts = list(parts)
    alike = (part for part in parts if (part.sort == "text") == (sort == "text"))
    return Term(
        text,
        sort,
        rank,
        loops=frozenset().union(*(part.loops for part in parts)),
        has_array=any(part.has_array for part in parts),
        may_be_single=any(part.may_be_single for part in parts),
        is_sure=sure and all(part.is_sure for part in parts),
        may_be_no_text=sort == "text",
        may_be_broken=sort == "whole" and any(part.may_be_broken for part in parts),
        digits=max((part.last_digits for part in parts), default=Digits.SHORT),
        now=(0, 1) if sort == "truth" else spread(end for part in alike for end in part.now),
        letters=frozenset().union(*(part.letters for part in parts if sort == "text")),
    )


def call(name: str, sort: Sort, *arguments: Any, sure: bool = False) -> Term:
    terms = [*map(term_of, arguments)]
    result = made(f"{name}({','.join(term.text for term in terms)})", sort, terms, sure=sure)
    if name in ("IF", "CHOOSE") and not terms[0].loops and result.loops:
        return result.but(may_be_single=True)
    if name in ("INT", "TRUNC", "MATCH", "SIGN"):
        return result.but(may_be_broken=False, digits=Digits.SHORT)
    if name in _PICKING or not result.may_be_fractional:
        return result
    own = Digits.SAME if name in _ROUNDING_ALIKE else Digits.CLOSE
    return result.but(digits=max(result.digits, own))


def infix(left: Any, mark: str, right: Any, sort: Sort = "number") -> Term:
    left, right, rank = term_of(left), term_of(right), _RANKS.get(mark, COMPARISON)
    outer = {COMPARISON: JOINING, POWER: ATOM}.get(rank, rank)
    text = left.within(outer) + mark + right.within(ATOM if rank == POWER else rank + 1)
    sort = "truth" if rank == COMPARISON else sort
    result = made(text, sort, (left, right), rank, sure=mark not in "/^")
    return result.but(digits=max(result.digits, Digits.CLOSE if mark == "^" else Digits.SAME))


def one_of(term: Term, options: Iterable[Term]) -> Term:
    """A term that gives one of these, with what is known of them all."""
    options = list(options)
    filled = [each for each in options if each.sort != "blank" and each.text != "NA()"]
    return term.but(
        may_be_blank=any(each.may_be_blank for each in options),
        may_be_no_text=any(each.may_be_no_text for each in options),
        may_be_broken=term.sort == "whole" and any(each.may_be_broken for each in options),
        digits=max(each.last_digits for each in options),
        least=min((each.least for each in filled), default=-math.inf),
        now=spread(end for each in filled for end in each.now),
        letters=frozenset().union(*(each.letters for each in options)),
    )


def failure(sort: Sort) -> Term:
    return Term("NA()", sort)


# Values


def like(values: Iterable[Any]) -> Term:
    """A term with no text, of which all is known that can be learnt from these values."""
    sorts, numbers, letters = set[Sort](), [], set[str]()
    digits, has_no_text = Digits.SHORT, False
    for value in values:
        sorts.add((sort := sort_of(value)) or "any")
        if sort is None or sort == "blank":
            continue
        if isinstance(held := in_a_cell(value), str):
            letters.update(() if held.isascii() else held)
            held, has_no_text = length_of(held), has_no_text or not held
        elif sort == "number" and not digits and not is_short(held):
            digits = Digits.SAME
        numbers.append(held)
    return Term(
        "",
        joined(*sorts),
        may_be_blank="blank" in sorts,
        may_be_no_text=has_no_text,
        digits=digits,
        now=spread(numbers),
        letters=frozenset(letter for letter in letters if not letter.isascii()),
    )


def term_of(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    step()
    if (sort := sort_of(value)) in (None, "any"):
        raise Inexact(f"A spreadsheet's formula cannot hold this {type(value).__name__} exactly.")
    held = in_a_cell(value)
    constant = like([value]).but(known=value if sort in ("date", "days", "blank") else held)
    constant = constant.but(is_sure=True)
    if sort == "date":
        return constant.but(text=f"DATE({value.year},{value.month},{value.day})")
    if isinstance(held, str):
        pieces = [*map(_quoted, _PIECE.findall(held))] or ['""']
        return constant.but(text="&".join(pieces), rank=JOINING if pieces[1:] else ATOM)
    text = repr(held).upper().removesuffix(".0")
    return constant.but(text=text, rank=SIGNED if text[0] == "-" else ATOM, least=held)


def _quoted(piece: str) -> str:
    return f"CHAR({ord(piece)})" if piece < " " else '"' + piece.replace('"', '""') + '"'
