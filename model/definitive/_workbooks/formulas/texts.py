"""Python's strings, in a spreadsheet's terms. FIND, SUBSTITUTE and EXACT all heed case."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from definitive._workbooks.formulas.items import Items, at_least, elements, from_the_start
from definitive._workbooks.formulas.logic import (
    as_term,
    choose,
    compare,
    if_blank,
    need,
    negation,
    number,
    some,
    truth,
)
from definitive._workbooks.formulas.numbers import add, divide, multiply, rounded, subtract
from definitive._workbooks.formulas.terms import (
    UNKNOWN,
    Inexact,
    Term,
    call,
    infix,
    term_of,
    too_many_digits,
)
from definitive.values._spreadsheet import LARGEST_WHOLE, LONGEST_TEXT, length_of

_SPEC = re.compile(r"(,?)(?:\.(\d)([f%])|d?)")
# The length of a number as text.
_DIGITS = 1, 24


def text(value: Any) -> Term:
    return need(value, "text")


def length(value: Any) -> Term:
    if (term := text(value)).known is not UNKNOWN and length_of(term.known) == len(term.known):
        return term_of(len(term.known))
    return call("LEN", "whole", term, sure=True).but(least=0, now=(0, term.size))


def _countable(value: Any) -> Term:
    """A text in which Excel counts positions as Python does."""
    if wide := [letter for letter in text(value).letters if length_of(letter) > 1]:
        raise Inexact(f"Excel counts {min(wide)} as two characters.")
    return text(value)


def _grown(term: Term, most: float) -> Term:
    if most > LONGEST_TEXT:
        raise Inexact(f"A spreadsheet's text may have at most {LONGEST_TEXT:,} characters.")
    return term.but(now=(0, most))


def join(*terms: Term) -> Term:
    pieces = [term for term in map(text, terms) if term.known != ""] or [term_of("")]
    whole = reduce(lambda left, right: infix(left, "&", right, "text"), pieces)
    is_nothing = all(piece.may_be_no_text for piece in pieces)
    return _grown(whole.but(may_be_no_text=is_nothing), sum(piece.size for piece in pieces))


def repeat(value: Any, times: Any) -> Term:
    term, count = text(value), at_least(need(number(times), "whole"), 0)
    return _grown(call("REPT", "text", term, count), term.size * count.size)


def letters(value: Any) -> Items:
    term = _countable(value)

    def at(position: Term) -> Term:
        return call("MID", "text", term, add(position, 1), 1, sure=True).but(now=(1, 1))

    return Items(length(term), at, kind="other")


def different_letters(value: Any) -> Items:
    """The translation of `set` of a text."""
    every, value = letters(value), text(value)

    def is_the_first(at: Term) -> Term:
        return compare(call("FIND", "whole", every.at(at), value), "=", add(at, 1))

    return replace(every, keeps=is_the_first, is_ordered=False)


def sliced(value: Any, lower: Any, upper: Any) -> Term:
    whole = length(value := _countable(value))
    start = term_of(0) if lower is None else from_the_start(lower, whole)
    size = whole if upper is None else at_least(subtract(from_the_start(upper, whole), start), 0)
    return call("MID", "text", value, add(start, 1), size, sure=True)


def _if_empty(part: Term, then: Any, otherwise: Term) -> Term:
    """Spreadsheets differ from Python, and from each other, over finding nothing in a text."""
    return choose(truth(part), otherwise, then)


def contains(value: Any, part: Any) -> Term:
    value, part = text(value), text(part)
    found = call("FIND", "whole", part, value)
    is_found = call("ISNUMBER", "truth", found, sure=True)
    if value.is_sure:
        return some([negation(truth(part)), is_found.but(is_sure=part.is_sure)])
    # The lengths are asked for so that a fault in either text is not taken for an answer.
    return choose(truth(value), some([negation(truth(part)), is_found]), negation(truth(part)))


def _index(value: Term, part: Any) -> Term:
    found = call("FIND", "whole", part := text(part), _countable(value)).but(now=(1, value.size))
    return _if_empty(part, 0 if value.is_sure else multiply(length(value), 0), subtract(found, 1))


def _count(value: Term, part: Any) -> Term:
    if (part := text(part)).known in (UNKNOWN, ""):
        _countable(value)
    without = call("SUBSTITUTE", "text", value, part, "")
    found = subtract(length(value), length(without))
    found = found if length(part).known == 1 else divide(found, length(part))
    return _if_empty(
        part, add(length(value), 1), found.but(sort="whole", tail=None, now=(0, value.size))
    )


def _replace(value: Term, old: Any, new: Any) -> Term:
    if text(old).known in (UNKNOWN, ""):
        raise Inexact("A spreadsheet can replace only a set piece of text exactly.")
    replaced = call("SUBSTITUTE", "text", value, old, new := text(new))
    return _grown(replaced, value.size * max(new.size / old.size, 1))


def _joined_by(value: Term, items: Any) -> Term:
    items = items if isinstance(items, Items) else letters(items)
    pieces = [each for piece, _ in elements(items.require_plain()) for each in (value, piece)]
    return join(*pieces[1:])


def _has_at(end: str, value: Term, part: Any) -> Term:
    return compare(call(end, "text", value, length(part)), "=", text(part))


def _in_case(name: str, value: Term) -> Term:
    """Python knows letters that change in other ways than one for one, as ß does to SS."""
    for letter in sorted(value.letters):
        other = letter.upper() if name == "UPPER" else letter.lower()
        is_simple = other == letter or (len(other) == 1 and other.swapcase() == letter)
        if not is_simple or (other != letter and letter >= "\u0530") or other == "\u03c3":
            raise Inexact(f"A spreadsheet may change the case of {letter} in another way.")
    changed = call(name, "text", value, sure=True)
    return changed.but(letters=frozenset({*value.letters, *"".join(value.letters).swapcase()}))


def written(value: Any, spec: str = "") -> Term:
    """As `format` writes it."""
    if not spec and as_term(value).may_be_blank:
        return if_blank(value, "None", written)
    term, form = need(value, "text", "truth", "whole", "number"), _SPEC.fullmatch(spec)
    if not spec and term.sort in ("text", "truth"):
        return term if term.sort == "text" else choose(term, "True", "False")
    if spec or term.sort == "number":
        return _in_a_format(term, form)
    if term.is_too_long:
        raise too_many_digits()
    return infix(term, "&", "", "text").but(may_be_no_text=False, now=_DIGITS)


def _in_a_format(term: Term, form: re.Match[str] | None) -> Term:
    if form is None or (form[2] is None and term.sort != "whole"):
        raise Inexact('A spreadsheet writes numbers its own way, except in a format like ",.2f".')
    term = need(term, "whole") if form[2] is None else term
    is_share, places = form[3] == "%", int(form[2] or 0)
    size = call("ABS", "number", multiply(term, 100) if is_share else number(term))
    if size.size * 10**places >= LARGEST_WHOLE:
        raise too_many_digits()
    shown = size if form[2] is None else rounded(size, term_of(places))
    digits = call("FIXED", "text", shown, places, not form[1])
    sign = choose(compare(term, "<", term_of(0)), "-", "")
    return join(sign, digits.but(may_be_no_text=False, now=_DIGITS), term_of("%" * is_share))


METHODS: dict[str, Callable[..., Term]] = {
    "upper": partial(_in_case, "UPPER"),
    "lower": partial(_in_case, "LOWER"),
    "startswith": lambda value, part: _has_at("LEFT", value, part),
    "endswith": lambda value, part: _has_at("RIGHT", value, part),
    "index": _index,
    "find": lambda value, part: choose(contains(value, part), _index(value, part), -1),
    "count": _count,
    "replace": _replace,
    "join": _joined_by,
}
