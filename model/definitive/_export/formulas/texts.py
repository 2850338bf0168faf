"""Python's strings, in a spreadsheet's terms. FIND, SUBSTITUTE and EXACT all heed case."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from definitive._export.formulas.items import Items, at_least, elements, from_the_start
from definitive._export.formulas.numbers import add, divide, multiply, rounded, subtract
from definitive._export.formulas.terms import (
    UNKNOWN,
    Inexact,
    Term,
    call,
    choose,
    compare,
    infix,
    need,
    negation,
    number,
    some,
    term_of,
    truth,
)

_SPEC = re.compile(r"(,?)(?:\.(\d)([f%])|d?)")


def text(value: Any) -> Term:
    return need(value, "text")


def length(value: Any) -> Term:
    if (term := text(value)).known is not UNKNOWN:
        return term_of(len(term.known))
    return call("LEN", "whole", term, sure=True).but(least=0)


def join(*terms: Term) -> Term:
    pieces = [term for term in map(text, terms) if term.known != ""] or [term_of("")]
    return reduce(lambda left, right: infix(left, "&", right, "text"), pieces)


def repeat(value: Any, times: Any) -> Term:
    return call("REPT", "text", text(value), at_least(need(number(times), "whole"), 0))


def letters(value: Any) -> Items:
    term = text(value)
    return Items(length(term), lambda at: call("MID", "text", term, add(at, 1), 1, sure=True))


def different_letters(value: Any) -> Items:
    """`set`"""
    every = letters(value)

    def is_the_first(at: Term) -> Term:
        return compare(call("FIND", "whole", every.at(at), value), "=", add(at, 1))

    return replace(every, keeps=is_the_first, is_ordered=False)


def sliced(value: Any, lower: Any, upper: Any) -> Term:
    whole = length(value)
    start = term_of(0) if lower is None else from_the_start(lower, whole)
    size = whole if upper is None else at_least(subtract(from_the_start(upper, whole), start), 0)
    return call("MID", "text", value, add(start, 1), size, sure=True)


def _if_empty(part: Term, then: Any, otherwise: Term) -> Term:
    """Spreadsheets differ from Python, and from each other, over finding nothing in a text."""
    return choose(truth(part), otherwise, then)


def contains(value: Any, part: Any) -> Term:
    found = call("FIND", "whole", text(part), text(value))
    is_found = call("ISNUMBER", "truth", found, sure=True)
    # The length is asked for so that a fault in the text is not taken for "not found".
    is_found = is_found if value.is_sure else choose(truth(value), is_found, False)
    return some([negation(truth(part)), is_found.but(is_sure=value.is_sure and part.is_sure)])


def _index(value: Term, part: Any) -> Term:
    return _if_empty(text(part), 0, subtract(call("FIND", "whole", part, value), 1))


def _count(value: Term, part: Any) -> Term:
    without = call("SUBSTITUTE", "text", value, text(part), "")
    found = subtract(length(value), length(without))
    found = found if length(part).known == 1 else divide(found, length(part))
    return _if_empty(part, add(length(value), 1), found.but(sort="whole", tail=None))


def _replace(value: Term, old: Any, new: Any) -> Term:
    if text(old).known in (UNKNOWN, ""):
        raise Inexact("A spreadsheet can replace only a set piece of text exactly.")
    return call("SUBSTITUTE", "text", value, old, text(new))


def _joined_by(value: Term, items: Any) -> Term:
    items = items if isinstance(items, Items) else letters(items)
    pieces = [each for piece, _ in elements(items.require_plain()) for each in (value, piece)]
    return join(*pieces[1:])


def _has_at(end: str, value: Term, part: Any) -> Term:
    return compare(call(end, "text", value, length(part)), "=", part)


def written(value: Any, spec: str = "") -> Term:
    """As `format` writes it."""
    term, form = need(value, "text", "truth", "whole", "number"), _SPEC.fullmatch(spec)
    if not spec and term.sort == "truth":
        return choose(term, "True", "False")
    if not spec and term.sort != "number":
        return term if term.sort == "text" else infix(term, "&", "", "text")
    if form is None or (form[2] is None and term.sort != "whole"):
        raise Inexact('A spreadsheet writes numbers its own way, except in a format like ",.2f".')
    term = need(term, "whole") if form[2] is None else term
    is_share, places = form[3] == "%", int(form[2] or 0)
    size = call("ABS", "number", multiply(term, 100) if is_share else number(term))
    shown = size if form[2] is None else rounded(size, term_of(places))
    digits = call("FIXED", "text", shown, places, not form[1])
    return join(choose(compare(term, "<", term_of(0)), "-", ""), digits, term_of("%" * is_share))


METHODS: dict[str, Callable[..., Term]] = {
    "upper": lambda value: call("UPPER", "text", value, sure=True),
    "lower": lambda value: call("LOWER", "text", value, sure=True),
    "startswith": lambda value, part: _has_at("LEFT", value, part),
    "endswith": lambda value, part: _has_at("RIGHT", value, part),
    "index": _index,
    "find": lambda value, part: choose(contains(value, part), _index(value, part), -1),
    "count": _count,
    "replace": _replace,
    "join": _joined_by,
}
