"""A piece of a spreadsheet's formula, with what is known of its value; and logic on such pieces."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal

# A spreadsheet has only numbers, truths and text. "any" is a mixture, which can only be shown.
Sort = Literal["whole", "number", "truth", "text", "date", "days", "any"]
NUMERIC = ("whole", "number", "truth")

# How tightly a piece holds together. A minus sign binds tighter than ^ in a spreadsheet.
COMPARISON, JOINING, SUM, PRODUCT, POWER, SIGNED, ATOM = range(7)
_RANKS = {"&": JOINING, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "^": POWER}

LONGEST_FORMULA, LONGEST_TEXT, LARGEST_WHOLE = 8_192, 32_767, 10**15
# Before this, spreadsheets disagree about the calendar.
_FIRST_DAY, _DAY_ZERO = dt.date(1900, 3, 1), dt.date(1899, 12, 30)
# A literal has at most 255 characters. XlsxWriter would rewrite SORT( or .: even inside one.
_PIECE = re.compile(r"[\0-\x1f]|(?:[^\0-\x1f](?<![A-Z](?=\())(?<![.:](?=[.:]))){0,119}[^\0-\x1f]?")
UNKNOWN: Any = object()
_IN_WORDS = {
    **{"whole": "a whole number", "number": "a number", "truth": "True or False", "text": "text"},
    **{"date": "a date", "days": "a length of time", "any": "None or a time of day"},
}


class Inexact(Exception):
    """Says why a spreadsheet cannot be relied on to give the same answer."""


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    sort: Sort
    rank: int = ATOM
    known: Any = UNKNOWN
    # The loops over which it is an array, and whether it has an array anywhere inside it.
    loops: frozenset[object] = frozenset()
    has_array: bool = False
    # Whether it cannot fail, so that working it out needlessly does no harm.
    is_sure: bool = False
    # Whether it is a cell that may be empty, which a spreadsheet would pass on as 0.
    may_be_empty: bool = False
    # Whether it is whole only for now, since someone may type 2.5 in an input that holds 2.
    may_be_broken: bool = False
    # A number that it is never below, and about how large it is with the present inputs.
    least: float = -math.inf
    size: float = 0.0
    # If it is an array of consecutive whole numbers, those.
    span: range | None = None
    # If it ends by adding a whole number: what comes before, and that number.
    tail: tuple[Term, int] | None = None

    def within(self, rank: int) -> str:
        return self.text if self.rank >= rank else f"({self.text})"

    def but(self, **facts: Any) -> Term:
        return replace(self, **facts)


def made(text: str, sort: Sort, parts: Iterable[Term], rank: int = ATOM, *, sure: bool) -> Term:
    if len(text) > 2 * LONGEST_FORMULA:  # References are yet to be written out.
        raise Inexact("Its formula would be too long for a spreadsheet.")
    parts = list(parts)
    return Term(
        text,
        sort,
        rank,
        loops=frozenset().union(*(part.loops for part in parts)),
        has_array=any(part.has_array for part in parts),
        is_sure=sure and all(part.is_sure for part in parts),
        may_be_broken=sort == "whole" and any(part.may_be_broken for part in parts),
        size=max((part.size for part in parts), default=0.0),
    )


def call(name: str, sort: Sort, *arguments: Any, sure: bool = False) -> Term:
    terms = [*map(term_of, arguments)]
    result = made(f"{name}({','.join(term.text for term in terms)})", sort, terms, sure=sure)
    return result.but(may_be_broken=False) if name in ("INT", "TRUNC", "MATCH") else result


def infix(left: Any, mark: str, right: Any, sort: Sort = "number") -> Term:
    left, right, rank = term_of(left), term_of(right), _RANKS.get(mark, COMPARISON)
    outer = {COMPARISON: JOINING, POWER: ATOM}.get(rank, rank)
    text = left.within(outer) + mark + right.within(ATOM if rank == POWER else rank + 1)
    sort = "truth" if rank == COMPARISON else sort
    return made(text, sort, (left, right), rank, sure=mark not in "/^")


def failure(sort: Sort) -> Term:
    return Term("NA()", sort)


# Values


def sort_of(value: Any) -> Sort | None:
    """None if no cell can hold it exactly."""
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):  # NumPy's too.
        return "truth"
    if isinstance(value, Integral):
        return "whole" if abs(int(value)) < LARGEST_WHOLE else None
    if isinstance(value, float):
        return "number" if math.isfinite(value) else None
    if isinstance(value, str):
        is_plain = len(value) <= LONGEST_TEXT and not re.search("[\ud800-\udfff]", value)
        return "text" if is_plain else None
    if isinstance(value, dt.datetime):
        return "any" if value.tzinfo is None and value.date() >= _FIRST_DAY else None
    if isinstance(value, dt.date):
        return "date" if value >= _FIRST_DAY else None
    if isinstance(value, dt.timedelta):
        return "any" if value % dt.timedelta(days=1) else "days"
    return "any" if value is None or isinstance(value, Real) else None


def in_a_cell(value: Any) -> Any:
    """A value that has a sort, as the number, truth or text that a cell holds."""
    if isinstance(value, dt.datetime):
        value -= dt.datetime.combine(_DAY_ZERO, dt.time())
    elif isinstance(value, dt.date):
        value -= _DAY_ZERO
    if isinstance(value, dt.timedelta):
        return value / dt.timedelta(days=1)
    plain = {"truth": bool, "whole": int, "text": str}.get(sort_of(value) or "", float)
    return "" if value is None else plain(value)


def term_of(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    sort = sort_of(value)
    if sort is None or (sort == "any" and value is not None):
        raise Inexact(f"A spreadsheet's formula cannot hold this {type(value).__name__} exactly.")
    held, constant = in_a_cell(value), Term("", sort, known=value, is_sure=True)
    if sort == "date":
        return constant.but(text=f"DATE({value.year},{value.month},{value.day})")
    if isinstance(held, str):
        pieces = [_quoted(piece) for piece in _PIECE.findall(held) if piece] or ['""']
        return constant.but(text="&".join(pieces), rank=JOINING if pieces[1:] else ATOM)
    text = repr(held).upper().removesuffix(".0")
    return constant.but(text=text, rank=SIGNED if held < 0 else ATOM, least=held, size=abs(held))


def _quoted(piece: str) -> str:
    if piece == "\0":
        raise Inexact("A spreadsheet's text cannot hold a null character.")
    return f"CHAR({ord(piece)})" if piece < " " else '"' + piece.replace('"', '""') + '"'


def joined(*sorts: Sort) -> Sort:
    """The sort of what may have any of these."""
    kinds = set(sorts)
    if len(kinds) == 1:
        return sorts[0]
    return "number" if kinds <= set(NUMERIC) else "any"


def as_sort(term: Term, sort: Sort) -> Term:
    """To be passed on as a result. In a spreadsheet TRUE is not 1 until it has been in a sum."""
    if term.sort == "truth" and sort in ("whole", "number"):
        if term.known is not UNKNOWN:
            return term_of(int(term.known))
        return made("--" + term.within(ATOM), "whole", [term], SIGNED, sure=True).but(least=0)
    return infix(term, "&", "", term.sort) if term.may_be_empty else term


def need(value: Any, *sorts: Sort) -> Term:
    if not isinstance(value, Term) or value.sort not in sorts:
        what = _IN_WORDS[value.sort] if isinstance(value, Term) else "a list or a function"
        raise Inexact(f"It uses {what} in a way that a spreadsheet cannot match.")
    if sorts == ("whole",) and value.may_be_broken:  # A spreadsheet would drop the fraction.
        return unless(is_broken(value), value).but(may_be_broken=False, least=value.least)
    return value


def is_broken(term: Term) -> Term:
    return infix(term, "<>", call("INT", "whole", term, sure=True))


def number(value: Any) -> Term:
    return as_sort(need(value, "whole", "number", "truth"), "number")


# Logic


def truth(value: Any) -> Term:
    term = need(value, "whole", "number", "truth", "text", "days")
    if term.known is not UNKNOWN:
        return term_of(bool(term.known))
    if term.sort == "text":
        return infix(call("LEN", "whole", term, sure=True), ">", 0)
    return term if term.sort == "truth" else infix(term, "<>", 0)


def choose(test: Term, yes: Any, no: Any) -> Term:
    return _choose(test, term_of(yes), term_of(no))


def _choose(test: Term, yes: Term, no: Term) -> Term:
    sort = joined(yes.sort, no.sort)
    if test.known is not UNKNOWN:
        return yes if test.known else no
    chosen = call("IF", sort, test, as_sort(yes, sort), as_sort(no, sort), sure=True)
    return chosen.but(least=min(yes.least, no.least), size=max(yes.size, no.size))


def unless(fault: Term, term: Term) -> Term:
    """Python would raise, where a spreadsheet would go on."""
    return choose(fault, failure(term.sort), term)


def negation(test: Term) -> Term:
    if test.known is not UNKNOWN:
        return term_of(not test.known)
    return call("NOT", "truth", test, sure=True)


def every(tests: list[Term], verdict: bool = True) -> Term:
    """`and`; or with False, `or`. AND and OR run all their arguments, and merge an array."""
    tests = [test for test in tests if test.known is not verdict] or [term_of(verdict)]
    if len(tests) > 1 and all(t.is_sure for t in tests[1:]) and not any(t.loops for t in tests):
        return call("AND" if verdict else "OR", "truth", *tests, sure=True)
    result = tests[-1]
    for test in reversed(tests[:-1]):
        result = choose(test, result, False) if verdict else choose(test, True, result)
    return result


def some(tests: list[Term]) -> Term:
    return every(tests, verdict=False)


def compare(left: Term, mark: str, right: Term) -> Term:
    """`mark` is a spreadsheet's. Its own = ignores case, and its order of text is not Python's."""
    sorts = {"number" if term.sort in NUMERIC else term.sort for term in (left, right)}
    if "any" in sorts:
        need(left if left.sort == "any" else right)
    if len(sorts) > 1 and not (left.is_sure and right.is_sure and mark in ("=", "<>")):
        raise Inexact("It compares values of different kinds.")
    if mark in ("=", "<>") and (len(sorts) > 1 or "text" in sorts):
        same = call("EXACT", "truth", left, right, sure=True) if len(sorts) == 1 else term_of(False)
        return same if mark == "=" else negation(same)
    if "text" in sorts:
        raise Inexact("A spreadsheet puts text in another order than Python does.")
    if "number" in sorts and not left.sort == right.sort == "truth":
        left, right = number(left), number(right)
    if left.known is not UNKNOWN and right.known is not UNKNOWN:
        signs = "<" if left.known < right.known else ">" if left.known > right.known else "="
        return term_of(signs in mark)
    is_bounded = "number" in sorts and right.known is not UNKNOWN and left.least >= right.known
    if mark in ("<", ">=") and is_bounded and left.is_sure:
        return term_of(mark == ">=")
    return infix(left, mark, right)
