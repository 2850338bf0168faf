"""Many items to one value, as in a sum. A few are written out, and more are an array."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from definitive._workbooks.formulas.items import Element, Items, NestedError, elements, extreme
from definitive._workbooks.formulas.limits import MOST_ROWS
from definitive._workbooks.formulas.logic import (
    as_term,
    choose,
    compare,
    every,
    filled,
    gathered,
    is_blank,
    need,
    negation,
    number,
    some,
    truth,
    unless,
)
from definitive._workbooks.formulas.numbers import add, subtract
from definitive._workbooks.formulas.terms import (
    ATOM,
    UNKNOWN,
    Digits,
    Inexact,
    Term,
    call,
    failure,
    infix,
    spread,
    term_of,
)
from definitive.values._spreadsheet import joined

_FEW, _ZERO = 8, term_of(0)
# A position at which to ask what the items are like. It is never written in a formula.
_ANYWHERE = Term("0", "whole", least=0)


def _folded(
    items: Items,
    one_by_one: Callable[[list[Element]], Term],
    at_once: Callable[[Element, Term], Term],
    if_empty: Term,
) -> Term:
    """Reduce items to one term: written out one by one if they are few, or else as an array.

    `at_once` is given all the elements as arrays, and their positions.
    """
    length = items.length
    is_few = length.known is not UNKNOWN and length.known <= (0 if items.is_in_cells else _FEW)
    if is_few or items.is_written_out:
        return one_by_one(elements(items))
    if length.size > MOST_ROWS:
        raise Inexact(f"A spreadsheet's formula cannot loop more than {MOST_ROWS:,} times.")
    try:
        loop = object()
        last = term_of(f"1:{length.known}") if length.known is not UNKNOWN else None
        rows = call("ROW", "whole", call("INDIRECT", "any", last or infix("1:", "&", length)))
        rows = rows.but(loops=rows.loops | {loop}, least=1, now=(1, length.size), is_sure=True)
        positions = subtract(rows, 1).but(span=last and range(length.known))
        value, is_kept = items.at(positions), items.kept(positions)
        if not any(loop in t.loops and not t.may_be_single for t in (as_term(value), is_kept)):
            is_kept = every([infix(rows, ">", 0), is_kept]) if items.keeps else infix(rows, ">", 0)
            is_kept = is_kept.but(loops=is_kept.loops | {loop})
        result = at_once(Element(value, is_kept), positions)
        if result.loops - {loop}:
            raise NestedError
    except NestedError:
        return one_by_one(elements(items))
    is_a_range = last is not None and value.rank == ATOM and "(" not in value.text
    is_plain = items.is_in_cells and is_a_range and not items.keeps
    result = result.but(
        loops=frozenset(), may_be_single=False, has_array=result.has_array or not is_plain
    )
    return choose(compare(length, ">=", term_of(1)), result, if_empty)


def without_blanks(items: Items) -> Items:
    """For a statistic. Given a plain range of numbers, a spreadsheet's own skip its blanks."""
    if items.is_written_out:
        samples = [element.value for element in elements(items)]
    else:
        samples = [items.at(_ANYWHERE)]
    if not any(as_term(sample).may_be_blank for sample in samples):
        return items
    if all(sample.sort == "blank" for sample in samples):
        raise Inexact("It works only on blanks.")
    stand_in = next(sample.sort for sample in samples if sample.sort != "blank")

    def at(position: Term) -> Term:
        found = as_term(items.at(position))
        return failure(stand_in) if found.sort == "blank" else filled(found)

    def keeps(position: Term) -> Term:
        return every([items.kept(position), negation(is_blank(as_term(items.at(position))))])

    return replace(items, at=at, keeps=keeps)


def _is_plain_range(items: Items) -> bool:
    is_set = items.is_in_cells and not items.keeps and items.length.known not in (UNKNOWN, 0)
    return is_set and as_term(items.at(_ZERO)).sort != "truth"


def total(items: Items) -> Term:
    def part(element: Element) -> Term:
        return choose(element.is_kept, element.value, 0)

    def one_by_one(each: list[Element]) -> Term:
        added = reduce(add, map(part, each), _ZERO)
        # From Python 3.12, a sum is more exact than adding one number after another.
        is_close = len(each) > 2 and added.sort == "number"
        return added.but(digits=Digits.CLOSE, tail=None) if is_close else added

    def at_once(element: Element, _: Term) -> Term:
        now = spread(end * count for end in element.value.now for count in (0, items.length.size))
        added = call("SUM", element.value.sort, part(element))
        return added.but(now=now, digits=Digits.SAME if added.sort == "whole" else Digits.CLOSE)

    numbers = replace(items.mapped(number), is_in_cells=items.is_in_cells)
    return _folded(numbers, one_by_one, at_once, _ZERO)


def total_of_filled(items: Items) -> Term:
    if _is_plain_range(items):
        return total(replace(items.mapped(filled), is_in_cells=True))
    return total(without_blanks(items))


def count(items: Items, test: Callable[[Any], Term] | None = None) -> Term:
    if test is None and not items.keeps:
        return items.length
    return total(items.mapped(test or (lambda _: term_of(1)))).but(least=0)


def _is_ever(tests: Term, positions: Term, is_lazy: bool) -> Term:
    if tests.is_sure:
        return call("OR", "truth", tests)
    found = infix(call("SUM", "whole", number(tests)), ">", 0)  # Calc's OR may pass over a fault.
    if not is_lazy:
        return found
    # Python stops at the first that holds, and never meets a fault that comes after it.
    first, fault = (
        call("MIN", "whole", call("IF", "whole", where, positions, MOST_ROWS))
        for where in (call("IFERROR", "truth", tests, False), call("ISERROR", "truth", tests))
    )
    return choose(infix(first, "<", fault), True, found)


def holds_for_any(items: Items, test: Callable[[Any], Term] = truth) -> Term:
    def one_by_one(each: list[Element]) -> Term:
        tests = [every([is_kept, value]) for value, is_kept in each]
        if items.is_lazy or all(test.is_sure for test in tests[1:]):
            return some(tests)
        if any(test.loops for test in tests):
            return infix(reduce(add, tests), ">", 0)
        return gathered("OR", "truth", tests)

    def at_once(each: Element, positions: Term) -> Term:
        return _is_ever(every([each.is_kept, each.value]), positions, items.is_lazy)

    return _folded(items.mapped(test), one_by_one, at_once, term_of(False))


def holds_for_all(items: Items, test: Callable[[Any], Term] = truth) -> Term:
    return negation(holds_for_any(items, lambda each: negation(test(each))))


def statistic(name: str, items: Items) -> Term:
    """A function of numbers, which skips the FALSE that an `if` leaves in an array."""
    is_extreme = name in ("MIN", "MAX")
    if items.length.known == 0:
        return term_of(1) if name == "PRODUCT" else failure("number")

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
        return _widened(name, call(name, "number", *terms), len(terms))

    def at_once(each: Element, _: Term) -> Term:
        kept = each.value if each.is_kept.known is True else call("IF", "any", *each[::-1])
        found = call(name, each.value.sort if is_extreme else "number", kept)
        return _widened(name, found.but(now=each.value.now), items.length.size)

    numbers = replace(items.mapped(operand), is_in_cells=items.is_in_cells)
    if items.keeps:  # Only an array can leave items out.
        numbers = replace(numbers, is_written_out=False, is_in_cells=True)
    nothing = term_of(1) if name == "PRODUCT" else None
    sort = operand(items.at(_ZERO if items.is_written_out else _ANYWHERE)).sort
    result = _folded(numbers, one_by_one, at_once, nothing or failure(sort))
    if not items.keeps:
        return result
    is_empty = compare(count(items), "=", _ZERO)
    return choose(is_empty, nothing or failure(sort), result).but(has_array=True)


def _widened(name: str, term: Term, count: float) -> Term:
    """The term with its range widened if it is a product, which may be far above its factors."""
    if name != "PRODUCT":
        return term
    size = math.exp(min(700, math.log(max(term.size, 1)) * count))
    return term.but(now=(-size, size))


def statistic_of_filled(name: str, items: Items) -> Term:
    if not (_is_plain_range(items) and items.at(_ZERO).may_be_blank):
        return statistic(name, without_blanks(items))
    cells = replace(items.mapped(filled), is_in_cells=True)
    found = statistic(name, cells)
    if name not in ("MIN", "MAX"):
        return found
    # Of no numbers, the others fail, but these give 0.
    counted = _folded(cells, _refuse, lambda each, _: call("COUNT", "whole", each.value), _ZERO)
    return unless(compare(counted, "=", _ZERO), found)


def _refuse(_: list[Element]) -> Term:
    raise NestedError


def position_of(items: Items, wanted: Term) -> Term:
    """The translation of `list.index`."""

    def one_by_one(each: list[Element]) -> Term:
        found = failure("whole")
        for place in reversed(range(len(each))):
            found = choose(compare(as_term(each[place].value), "=", wanted), place, found)
        return found

    def at_once(each: Element, _: Term) -> Term:
        pair = each.value, wanted
        if each.is_kept.known is True and all(
            term.sort in ("whole", "number") and not term.may_be_blank for term in pair
        ):
            return subtract(call("MATCH", "whole", wanted, each.value, 0), 1)
        matches = number(every([each.is_kept, compare(each.value, "=", wanted)]))
        return subtract(call("MATCH", "whole", 1, matches, 0), 1).but(has_array=True)

    return _folded(items.require_plain(), one_by_one, at_once, failure("whole"))


def nth_kept(items: Items, place: int) -> Term:
    """The item at this place of a filtered list, or else nothing."""
    positions = Items(items.length, lambda position: position, items.keeps, is_in_cells=True)

    def at_once(each: Element, _: Term) -> Term:
        return call("SMALL", "whole", call("IF", "any", each.is_kept, each.value), place + 1)

    position = _folded(positions, _refuse, at_once, _ZERO).but(has_array=True, least=0)
    found = as_term(items.at(position))
    is_there = compare(count(items), ">", term_of(place))
    return choose(is_there, found, None).but(may_be_blank=found.may_be_blank)


def is_among(wanted: Term, items: Items) -> Term:
    return holds_for_any(items, lambda each: compare(as_term(each), "=", wanted))


def is_not_empty(items: Items) -> Term:
    return negation(compare(count(items), "=", _ZERO))
