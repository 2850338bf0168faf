"""Tests and choices, in a spreadsheet's terms; and what an operation needs of its operands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from definitive._workbooks.formulas.limits import MOST_ARGUMENTS
from definitive._workbooks.formulas.terms import (
    ATOM,
    SIGNED,
    UNKNOWN,
    Digits,
    Inexact,
    Term,
    call,
    failure,
    infix,
    made,
    one_of,
    term_of,
    too_many_digits,
)
from definitive.values._spreadsheet import NUMERIC, Sort, joined

_IN_WORDS = {
    **{"whole": "a whole number", "number": "a number", "truth": "True or False", "text": "text"},
    **{"date": "a date", "days": "a length of time", "any": "times of day or mixed values"},
}
_NEARLY = 0.999

# Operands


def as_term(value: Any) -> Term:
    """Any one value, blank or not."""
    if not isinstance(value, Term):
        raise Inexact("It uses a list or a function in a way that a spreadsheet cannot match.")
    return value


def need(value: Any, *sorts: Sort) -> Term:
    """An operand. Python fails at a blank, where a spreadsheet would take it for 0."""
    term = as_term(value)
    if term.sort == "blank":
        return failure(sorts[0])
    if term.sort not in sorts:
        raise Inexact(f"It uses {_IN_WORDS[term.sort]} in a way that a spreadsheet cannot match.")
    if term.may_be_blank:
        term = unless(is_blank(term), filled(term))
    if sorts == ("whole",) and term.may_be_broken:  # A spreadsheet would drop the fraction.
        return unless(is_broken(term), term).but(may_be_broken=False)
    return term


def number(value: Any) -> Term:
    return as_sort(need(value, "whole", "number", "truth"), "number")


def as_sort(term: Term, sort: Sort) -> Term:
    """To be passed on as a result. In a spreadsheet TRUE is not 1 until it has been in a sum."""
    is_counted = term.sort == "truth" and sort in ("whole", "number")
    if term.may_be_empty and term.sort == "text":
        return one_of(infix(term, "&", "", "text"), [term])
    if term.may_be_empty or (term.may_be_blank and is_counted):
        rest = as_sort(term.but(may_be_empty=False, may_be_blank=False), sort)
        return choose(infix(term, "=", ""), None, rest).but(may_be_blank=term.may_be_blank)
    if is_counted and term.known is not UNKNOWN:
        return term_of(int(term.known))
    if is_counted:
        return made("--" + term.within(ATOM), "whole", [term], SIGNED, sure=True).but(least=0)
    return term


def is_broken(term: Term) -> Term:
    return infix(term, "<>", call("INT", "whole", term, sure=True))


# Blanks


def is_blank(term: Term) -> Term:
    if term.known is not UNKNOWN:
        return term_of(term.known is None)
    if not term.may_be_no_text:
        return infix(term, "=", "")
    if term.may_be_blank:
        raise Inexact("A spreadsheet cannot tell None from empty text.")
    return term_of(False) if term.is_sure else infix(call("LEN", "whole", term), "<", 0)


def filled(term: Term) -> Term:
    """The same term, for a place that is reached only if it is not blank."""
    return term.but(may_be_blank=False, may_be_empty=term.may_be_empty and term.may_be_no_text)


def if_blank(term: Term, then: Any, otherwise: Any) -> Term:
    """`otherwise` is a function of the term, once that is known not to be blank."""
    if not term.may_be_blank:
        return term_of(otherwise(term))
    if term.sort == "blank":
        return choose(is_blank(term), then, then)
    return choose(is_blank(term), then, otherwise(filled(term)))


# Choices


def truth(value: Any) -> Term:
    term = as_term(value)
    if term.known is not UNKNOWN:
        return term_of(bool(term.known))
    if term.sort == "text":
        return infix(call("LEN", "whole", term, sure=True), ">", 0)
    return if_blank(term, False, _is_not_zero)


def _is_not_zero(term: Term) -> Term:
    if need(term, "whole", "number", "truth", "days", "date").sort == "truth":
        return term
    # Every date is true, but an input may have been emptied.
    return infix(term, "<>", "" if term.sort == "date" else 0)


def choose(test: Term, yes: Any, no: Any) -> Term:
    options = term_of(yes), term_of(no)
    if test.known is not UNKNOWN:
        return options[not test.known]
    sort = joined(*(each.sort for each in options))
    if sort == "any" and joined(*(o.sort for o in options if o.sort != "date")) in NUMERIC:
        raise Inexact("It may give a date or a number, which one cell would show alike.")
    passed = [as_sort(each, sort) for each in options]
    return one_of(call("IF", sort, test, *passed, sure=True), passed)


def unless(fault: Term, term: Term) -> Term:
    """The term, or #N/A if `fault` holds. Python would raise there, but a spreadsheet goes on."""
    return choose(fault, failure(term.sort), term)


def after(arguments: Iterable[Any], term: Term) -> Term:
    """Python works out every argument first, and so fails for one that is then not used."""
    doubtful = (each for each in arguments if isinstance(each, Term) and not each.is_sure)
    return unless(some([call("ISERROR", "truth", each, sure=True) for each in doubtful]), term)


def negation(test: Term) -> Term:
    if test.known is not UNKNOWN:
        return term_of(not test.known)
    return call("NOT", "truth", test, sure=True)


def every(tests: list[Term], verdict: bool = True) -> Term:
    """Whether all the tests hold, or with `verdict` False, whether any does.

    AND and OR work out all their arguments and merge an array, so they serve only where that is
    safe.
    """
    tests = [test for test in tests if test.known is not verdict] or [term_of(verdict)]
    if len(tests) > 1 and all(t.is_sure for t in tests[1:]) and not any(t.loops for t in tests):
        return gathered("AND" if verdict else "OR", "truth", tests)
    result = tests[-1]
    for test in reversed(tests[:-1]):
        result = choose(test, result, False) if verdict else choose(test, True, result)
    return result


def some(tests: list[Term]) -> Term:
    return every(tests, verdict=False)


def gathered(name: str, sort: Sort, terms: list[Term]) -> Term:
    """A function such as OR or MAX, which may be given its arguments in groups."""
    if len(terms) > MOST_ARGUMENTS:
        starts = range(0, len(terms), MOST_ARGUMENTS)
        terms = [gathered(name, sort, terms[start : start + MOST_ARGUMENTS]) for start in starts]
    return call(name, sort, *terms, sure=True)


# Comparing


def compare(left: Term, mark: str, right: Term) -> Term:
    """`mark` is a spreadsheet's. Its own = ignores case, and its order of text is not Python's."""
    if mark not in ("=", "<>"):
        sorts: tuple[Sort, ...] = "whole", "number", "truth", "date", "days", "text"
        return _in_order(need(left, *sorts), mark, need(right, *sorts))
    if not (left.may_be_blank or right.may_be_blank):
        return _in_order(left, mark, right)
    if left.sort == right.sort == "text" and any(
        t.known not in (UNKNOWN, "") for t in (left, right)
    ):
        return _in_order(left, mark, right)
    left, right = (left, right) if left.may_be_blank else (right, left)
    if right.may_be_blank:
        both = is_blank(right)
    else:  # It is not blank, but it may yet fail.
        both = term_of(False) if right.is_sure else infix(call("LEN", "whole", right), "<", 0)
    is_equal = if_blank(left, both, lambda a: if_blank(right, False, lambda b: _is_equal(a, b)))
    return is_equal if mark == "=" else negation(is_equal)


def _is_equal(cell: Term, other: Term) -> Term:
    """A column that has only blanks so far is taken for numbers, but may be given text."""
    if cell.sort == "number" and other.sort == "text":
        same = call("EXACT", "truth", cell, other, sure=True)
        return every([same, call("ISTEXT", "truth", cell, sure=True)])
    return _in_order(cell, "=", other)


def _in_order(left: Term, mark: str, right: Term) -> Term:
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
    if left.is_too_long and right.is_too_long:
        raise too_many_digits()
    is_bounded = "number" in sorts and right.known is not UNKNOWN and left.least >= right.known
    if mark in ("<", ">=") and is_bounded and left.is_sure:
        return term_of(mark == ">=")
    if max(left.last_digits, right.last_digits) == Digits.SAME and 0 not in (
        left.known,
        right.known,
    ):
        return to_the_last_digit(left, mark, right)
    return infix(left, mark, right)


def to_the_last_digit(left: Term, mark: str, right: Term) -> Term:
    """A spreadsheet takes numbers that agree to 15 digits for equal, as 0.1 + 0.2 and 0.3 do.

    So nearly all of one is first taken from both, which leaves the digits in which they differ.
    """
    simpler = min(left, right, key=lambda term: (term.known is UNKNOWN, len(term.text)))
    if simpler.known is UNKNOWN:
        most = infix(_NEARLY, "*", simpler)
    else:
        most = term_of(float(f"{simpler.known * _NEARLY:.6g}"))
    return infix(infix(left, "-", most), mark, infix(right, "-", most))
