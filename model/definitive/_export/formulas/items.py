"""Sequences, and sums and the like of them. A short one is written out; a long one is an array."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, NamedTuple

from definitive._export.formulas.numbers import add, divide, multiply, subtract
from definitive._export.formulas.terms import (
    UNKNOWN,
    Inexact,
    Sort,
    Term,
    as_sort,
    call,
    choose,
    compare,
    every,
    failure,
    infix,
    joined,
    need,
    negation,
    number,
    some,
    term_of,
    truth,
    unless,
)

_FEW, MOST_WRITTEN_OUT = 8, 250
EVERY_SORT: tuple[Sort, ...] = ("whole", "number", "truth", "text", "date", "days", "any")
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

    def mapped(self, change: Callable[[Any], Any]) -> Items:
        return replace(self, at=lambda position: change(self.at(position)), is_in_cells=False)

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
            return among[position.known]
        if not all(isinstance(each, Term) for each in among) or not 0 < len(among) < 255:
            raise NestedError
        sort = joined(*(each.sort for each in among))
        return call("CHOOSE", sort, add(position, 1), *(as_sort(each, sort) for each in among))

    is_filtered = keeps and any(each.known is not True for each in keeps)
    return Items(
        term_of(len(values)),
        lambda position: pick(values, position),
        (lambda position: pick(keeps or (), position)) if is_filtered else None,
        is_written_out=True,
    )


def elements(items: Items) -> list[Element]:
    if items.length.known is UNKNOWN or items.length.known > MOST_WRITTEN_OUT:
        raise NestedError
    positions = map(term_of, range(items.length.known))
    return [Element(items.at(position), items.kept(position)) for position in positions]


def at_least(term: Term, least: int) -> Term:
    return term if term.least >= least else extreme("MAX", [term, term_of(least)]).but(least=least)


def extreme(name: str, terms: list[Term]) -> Term:
    """MIN and MAX would merge an array."""
    sort = joined(*(term.sort for term in terms))
    if all(term.known is not UNKNOWN for term in terms):
        return term_of((min if name == "MIN" else max)(term.known for term in terms))
    least = (min if name == "MIN" else max)(term.least for term in terms)
    if not any(term.loops for term in terms):
        return call(name, sort, *terms, sure=True).but(least=least)
    mark = "<" if name == "MIN" else ">"
    return reduce(lambda best, each: choose(infix(each, mark, best), each, best), terms)


def counting(*bounds: Any) -> Items:
    """`range`"""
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
    )


def zipped(*several: Items) -> Items:
    each = [items.require_plain() for items in several]
    return Items(
        extreme("MIN", [items.length for items in each]),
        lambda position: written_out([items.at(position) for items in each]),
        is_written_out=any(items.is_written_out for items in each),
    )


def item(items: Items, index: Any) -> Any:
    """A negative index counts from the end, and one that is out of range fails."""
    index, length = need(as_sort(index, "whole"), "whole"), items.require_plain().length
    position = choose(compare(index, "<", _ZERO), add(length, index), index)
    is_outside = some([compare(position, "<", _ZERO), compare(position, ">=", length)])
    if is_outside.known is True:
        raise Inexact("It reads an item that is not there.")
    found = items.at(position)
    return found if is_outside.known is False else unless(is_outside, need(found, *EVERY_SORT))


def from_the_start(index: Any, length: Term) -> Term:
    """An end of a slice, as a position that is not negative."""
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
    )


def reverse(items: Items) -> Items:
    last = subtract(items.require_plain().length, 1)
    return replace(items, at=lambda position: items.at(subtract(last, position)), is_in_cells=False)


def chained(*several: Items) -> Items:
    every_one = [element for items in several for element in elements(items)]
    whole = written_out([each.value for each in every_one], [each.is_kept for each in every_one])
    return replace(whole, is_ordered=all(items.is_ordered for items in several))


# Many items to one value


def _folded(
    items: Items,
    one_by_one: Callable[[list[Element]], Term],
    at_once: Callable[[Element, Term], Term],
    if_empty: Term,
) -> Term:
    """`at_once` is given all the elements as arrays, and their positions."""
    length = items.length
    is_few = length.known is not UNKNOWN and length.known <= (0 if items.is_in_cells else _FEW)
    if is_few or items.is_written_out:
        return one_by_one(elements(items))
    try:
        loop = object()
        last = term_of(f"1:{length.known}") if length.known is not UNKNOWN else None
        rows = call("ROW", "whole", call("INDIRECT", "any", last or infix("1:", "&", length)))
        rows = rows.but(loops=rows.loops | {loop}, least=1, size=length.size, is_sure=True)
        positions = subtract(rows, 1).but(span=last and range(length.known))
        value, is_kept = items.at(positions), items.kept(positions)
        if loop not in need(value, *EVERY_SORT).loops | is_kept.loops:
            is_kept = every([infix(rows, ">", 0), is_kept]) if items.keeps else infix(rows, ">", 0)
            is_kept = is_kept.but(loops=is_kept.loops | {loop})
        result = at_once(Element(value, is_kept), positions)
        if result.loops - {loop}:
            raise NestedError
    except NestedError:
        return one_by_one(elements(items))
    is_plain = items.is_in_cells and last is not None and value.rank == result.rank
    result = result.but(loops=frozenset(), has_array=result.has_array or not is_plain)
    return choose(compare(length, ">=", term_of(1)), result, if_empty)


def total(items: Items) -> Term:
    def part(element: Element) -> Term:
        return choose(element.is_kept, element.value, 0)

    def at_once(element: Element, _: Term) -> Term:
        size = element.value.size * items.length.size
        return call("SUM", element.value.sort, part(element)).but(size=size)

    numbers = replace(items.mapped(number), is_in_cells=items.is_in_cells)
    return _folded(numbers, lambda each: reduce(add, map(part, each), _ZERO), at_once, _ZERO)


def count(items: Items, test: Callable[[Any], Term] | None = None) -> Term:
    if test is None and not items.keeps:
        return items.length
    return total(items.mapped(test or (lambda _: term_of(1)))).but(least=0)


def holds_for_any(items: Items, test: Callable[[Any], Term] = truth) -> Term:
    return _folded(
        items.mapped(test),
        lambda each: some([every([is_kept, value]) for value, is_kept in each]),
        lambda each, _: call("OR", "truth", every([each.is_kept, each.value])),
        term_of(False),
    )


def holds_for_all(items: Items, test: Callable[[Any], Term] = truth) -> Term:
    return _folded(
        items.mapped(test),
        lambda each: every([choose(is_kept, value, True) for value, is_kept in each]),
        lambda each, _: call("AND", "truth", choose(each.is_kept, each.value, True)),
        _YES,
    )


def statistic(name: str, items: Items) -> Term:
    """A function of numbers, which skips the FALSE that an `if` leaves in an array."""
    is_extreme = name in ("MIN", "MAX")

    def operand(value: Any) -> Term:
        term = need(value, "whole", "number", "truth", *("date", "days") * is_extreme)
        # Python's max may give True itself, which is not written as 1 is.
        return number(term).but(sort="number") if term.sort == "truth" else term

    def one_by_one(each: list[Element]) -> Term:
        terms = [element.value for element in each]
        if items.keeps or not terms or joined(*(term.sort for term in terms)) == "any":
            raise Inexact(f"A spreadsheet's {name} cannot be relied on for this list.")
        if is_extreme:
            return extreme(name, terms)
        if any(term.loops for term in terms):
            raise NestedError
        return call(name, "number", *terms)

    def at_once(each: Element, _: Term) -> Term:
        kept = each.value if each.is_kept.known is True else call("IF", "any", *each[::-1])
        return call(name, each.value.sort if is_extreme else "number", kept)

    numbers = replace(items.mapped(operand), is_in_cells=items.is_in_cells)
    if items.keeps:  # Only an array can leave items out.
        numbers = replace(numbers, is_written_out=False, is_in_cells=True)
    nothing = term_of(1) if name == "PRODUCT" else None
    sort = operand(items.at(Term("0", "whole") if not items.is_written_out else _ZERO)).sort
    result = _folded(numbers, one_by_one, at_once, nothing or failure(sort))
    if not items.keeps:
        return result
    is_empty = compare(count(items), "=", _ZERO)
    return choose(is_empty, nothing or failure(sort), result).but(has_array=True)


def position_of(items: Items, wanted: Term) -> Term:
    """`index`"""

    def one_by_one(each: list[Element]) -> Term:
        found = failure("whole")
        for place in reversed(range(len(each))):
            found = choose(compare(each[place].value, "=", wanted), place, found)
        return found

    def at_once(each: Element, _: Term) -> Term:
        if each.value.sort in ("whole", "number") and wanted.sort in ("whole", "number"):
            return subtract(call("MATCH", "whole", wanted, each.value, 0), 1)
        matches = number(compare(each.value, "=", wanted))
        return subtract(call("MATCH", "whole", 1, matches, 0), 1).but(has_array=True)

    return _folded(items.require_plain(), one_by_one, at_once, failure("whole"))


def nth_kept(items: Items, place: int) -> Term:
    """The item at this place of a filtered list, or else nothing."""
    positions = Items(items.length, lambda position: position, items.keeps, is_in_cells=True)

    def at_once(each: Element, _: Term) -> Term:
        return call("SMALL", "whole", call("IF", "any", each.is_kept, each.value), place + 1)

    def refuse(_: list[Element]) -> Term:
        raise NestedError

    position = _folded(positions, refuse, at_once, _ZERO).but(has_array=True, least=0)
    found = need(items.at(position), *EVERY_SORT)
    is_there = compare(count(items), ">", term_of(place))
    return call("IF", found.sort, is_there, as_sort(found, found.sort), "")


def is_among(wanted: Term, items: Items) -> Term:
    return holds_for_any(items, lambda each: compare(need(each, *EVERY_SORT), "=", wanted))


def is_not_empty(items: Items) -> Term:
    return negation(compare(count(items), "=", _ZERO))
