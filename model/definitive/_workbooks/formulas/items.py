"""Sequences: what is at each position, and whether it passes a comprehension's `if`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Literal, NamedTuple

from definitive._workbooks.formulas.limits import MOST_ARGUMENTS
from definitive._workbooks.formulas.logic import (
    as_sort,
    as_term,
    choose,
    compare,
    gathered,
    need,
    number,
    some,
    unless,
)
from definitive._workbooks.formulas.numbers import add, divide, multiply, subtract
from definitive._workbooks.formulas.terms import (
    UNKNOWN,
    Inexact,
    Term,
    call,
    infix,
    one_of,
    term_of,
)
from definitive.values._spreadsheet import joined

MOST_WRITTEN_OUT, _MOST_LISTED = 250, 2_000
# What it is to Python, which will join only some of these. A slice is of a column.
Kind = Literal["list", "tuple", "column", "slice", "other"]
_ZERO, _YES = term_of(0), term_of(True)


class NestedError(Inexact):
    def __init__(self) -> None:
        super().__init__("A spreadsheet's formula cannot have this loop inside another.")


@dataclass(frozen=True)
class Items:
    """`at` and `keeps` take a position, from 0, which may be an array of positions."""

    length: Term
    at: Callable[[Term], Any]
    # Whether the item at a position passes a comprehension's `if`.
    keeps: Callable[[Term], Term] | None = None
    is_written_out: bool = False
    is_in_cells: bool = False
    is_ordered: bool = True
    kind: Kind = "list"
    # Whether Python works out an item only when it comes to it, as in any(... for ...).
    is_lazy: bool = False

    def mapped(self, change: Callable[[Any], Any]) -> Items:
        return replace(
            self, at=lambda position: change(self.at(position)), is_in_cells=False, kind="list"
        )

    def kept(self, position: Term) -> Term:
        return self.keeps(position) if self.keeps else _YES

    def require_plain(self) -> Items:
        if self.keeps or not self.is_ordered:
            raise Inexact(
                "A spreadsheet's formula cannot use a filtered list or a set in that way."
            )
        return self


class Element(NamedTuple):
    value: Any
    is_kept: Term


def written_out(values: Sequence[Any], keeps: Sequence[Term] | None = None) -> Items:
    def pick(among: Sequence[Any], position: Term) -> Any:
        if position.known is not UNKNOWN:
            if position.known >= len(among):
                raise Inexact("It reads an item that is not there.")
            return among[position.known]
        if not all(isinstance(each, Term) for each in among) or not 0 < len(among) < MOST_ARGUMENTS:
            raise NestedError
        sort = joined(*(each.sort for each in among))
        options = [as_sort(each, sort) for each in among]
        return one_of(call("CHOOSE", sort, add(position, 1), *options), options)

    is_filtered = keeps and any(each.known is not True for each in keeps)
    return Items(
        term_of(len(values)),
        lambda position: pick(values, position),
        (lambda position: pick(keeps or (), position)) if is_filtered else None,
        is_written_out=True,
    )


def elements(items: Items) -> list[Element]:
    most = _MOST_LISTED if items.is_written_out else MOST_WRITTEN_OUT
    if items.length.known is UNKNOWN or items.length.known > most:
        raise NestedError
    positions = map(term_of, range(items.length.known))
    return [Element(items.at(position), items.kept(position)) for position in positions]


def at_least(term: Term, least: int) -> Term:
    return term if term.least >= least else extreme("MAX", [term, term_of(least)]).but(least=least)


def extreme(name: str, terms: list[Term]) -> Term:
    """MIN or MAX of some terms. Arrays are compared with IF, since those would merge them."""
    sort = joined(*(term.sort for term in terms))
    if all(term.known is not UNKNOWN for term in terms):
        return term_of((min if name == "MIN" else max)(term.known for term in terms))
    best = min if name == "MIN" else max
    if any(term.loops for term in terms):
        mark = "<" if name == "MIN" else ">"
        found = reduce(lambda kept, each: choose(infix(each, mark, kept), each, kept), terms)
    else:
        found = gathered(name, sort, terms)
    now = best(term.now[0] for term in terms), best(term.now[1] for term in terms)
    return found.but(least=best(term.least for term in terms), now=now)


def counting(*bounds: Any) -> Items:
    """The translation of `range`."""
    given = [need(bound, "whole") for bound in bounds]
    start, stop, step = (_ZERO, *given, term_of(1)) if len(given) == 1 else (*given, term_of(1))[:3]
    if step.known in (UNKNOWN, 0) or len(given) > 3:
        raise Inexact("A spreadsheet needs a set step for a range.")
    distance = subtract(stop, start) if step.known > 0 else subtract(start, stop)
    if (stride := abs(step.known)) > 1 and distance.known is not UNKNOWN:
        distance = term_of(-(-distance.known // stride))
    elif stride > 1:
        distance = call("INT", "whole", divide(add(distance, stride - 1), stride))
    return Items(
        at_least(distance, 0),
        lambda position: add(position if step.known == 1 else multiply(position, step), start),
        kind="other",
    )


def zipped(*several: Items) -> Items:
    each = [items.require_plain() for items in several]
    return Items(
        extreme("MIN", [items.length for items in each]),
        lambda position: replace(written_out([items.at(position) for items in each]), kind="tuple"),
        is_written_out=any(items.is_written_out for items in each),
    )


def item(items: Items, index: Any) -> Any:
    """A negative index counts from the end, and one that is out of range fails."""
    if items.kind != "column":
        index = as_sort(as_term(index), "whole")
    index, length = need(index, "whole"), items.require_plain().length
    position = choose(compare(index, "<", _ZERO), add(length, index), index)
    is_outside = some([compare(position, "<", _ZERO), compare(position, ">=", length)])
    if is_outside.known is True:
        raise Inexact("It reads an item that is not there.")
    found = items.at(position)
    return found if is_outside.known is False else unless(is_outside, as_term(found))


def from_the_start(index: Any, length: Term) -> Term:
    """An end of a slice, as a position that is not negative."""
    if as_term(index).may_be_blank:
        raise Inexact("A spreadsheet's formula cannot leave out one end of a slice.")
    end = need(number(index), "whole")
    is_back = compare(end, "<", _ZERO)
    if is_back.known is False:
        return end
    return choose(is_back, at_least(add(length, end), 0), end).but(least=0)


def sliced(items: Items, lower: Any, upper: Any) -> Items:
    length = items.require_plain().length
    start = _ZERO if lower is None else from_the_start(lower, length)
    stop = length if upper is None else extreme("MIN", [from_the_start(upper, length), length])
    return replace(
        items,
        length=at_least(subtract(stop, start), 0),
        at=lambda position: items.at(add(position, start)),
        kind="slice" if items.kind == "column" else items.kind,
    )


def reverse(items: Items) -> Items:
    last = subtract(items.require_plain().length, 1)
    backwards = replace(items, at=lambda position: items.at(subtract(last, position)))
    return backwards.mapped(lambda each: each)


def chained(*several: Items) -> Items:
    every_one = [element for items in several for element in elements(items)]
    whole = written_out([each.value for each in every_one], [each.is_kept for each in every_one])
    return replace(whole, is_ordered=all(items.is_ordered for items in several))
