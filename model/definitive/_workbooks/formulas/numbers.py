"""Python's arithmetic, in a spreadsheet's terms.

MOD is never used, since Excel's fails once the quotient is large.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from definitive._workbooks.formulas.logic import (
    as_term,
    choose,
    compare,
    if_blank,
    need,
    number,
    to_the_last_digit,
    unless,
)
from definitive._workbooks.formulas.terms import (
    ATOM,
    SIGNED,
    UNKNOWN,
    Digits,
    Inexact,
    Term,
    call,
    infix,
    made,
    spread,
    term_of,
    too_many_digits,
)
from definitive.values._spreadsheet import Sort

_MOST_DECIMALS = 6
# Below this, the first 15 digits of a quotient show whether it is whole.
_LARGEST_DIVIDEND = 2e14
_LARGEST_ANGLE = 2**27


def _operands(left: Any, right: Any) -> tuple[Term, Term, Sort]:
    """An operator turns a truth into a number by itself."""
    left, right = (need(term_of(each), "whole", "number", "truth") for each in (left, right))
    return left, right, "number" if "number" in (left.sort, right.sort) else "whole"


def _are_known_wholes(*terms: Term) -> bool:
    return all(type(term.known) is int for term in terms)


def add(left: Any, right: Any, sign: int = 1) -> Term:
    left, right, sort = _operands(left, right)
    if _are_known_wholes(left, right):
        return term_of(left.known + sign * right.known)
    if left.is_too_long and right.is_too_long:  # All their first digits may cancel.
        raise too_many_digits()
    now = spread(a + sign * b for a in left.now for b in right.now)
    if _are_known_wholes(left) and sign > 0 and (left.known == 0 or right.span):
        left, right = right, left
    if not _are_known_wholes(right):
        total = infix(left, "+" if sign > 0 else "-", right, sort)
        return total.but(now=now, least=left.least + right.least if sign > 0 else -math.inf)
    by = sign * right.known
    span = left.span and range(left.span.start + by, left.span.stop + by)
    # As positions are counted from 0 and then from 1, they would gather a tail such as -1+1.
    if not left.may_be_fractional and left.tail:
        left, by = left.tail[0], left.tail[1] + by
    if not by:
        return number(left).but(span=span)
    total = infix(left, "+" if by > 0 else "-", abs(by), sort)
    return total.but(now=now, least=left.least + by, span=span, tail=(left, by))


def subtract(left: Any, right: Any) -> Term:
    return add(left, right, -1)


def multiply(left: Any, right: Any) -> Term:
    left, right, sort = _operands(left, right)
    if _are_known_wholes(left, right):
        return term_of(left.known * right.known)
    return infix(left, "*", right, sort).but(now=spread(a * b for a in left.now for b in right.now))


def divide(left: Any, right: Any) -> Term:
    left, right, _ = _operands(left, right)
    divisors = (-1, 1) if right.now[0] <= 0 <= right.now[1] else right.now
    now = spread(a / b for a in left.now for b in divisors)
    is_sure = left.is_sure and right.known not in (UNKNOWN, 0)
    return infix(left, "/", right).but(is_sure=is_sure, now=now)


def negative(value: Any) -> Term:
    term = number(value)
    if term.known is not UNKNOWN:
        return term_of(-term.known)
    negated = made("-" + term.within(ATOM), term.sort, [term], SIGNED, sure=True)
    return negated.but(now=spread(-end for end in term.now))


def power(base: Any, exponent: Any) -> Term:
    base, exponent, sort = _operands(base, exponent)
    raised = infix(base, "^", exponent, sort if exponent.now[0] >= 0 else "number")
    if raised.sort == "whole" and exponent.least < 0:  # A negative exponent would give a fraction.
        raised = raised.but(may_be_broken=True)
    if base.known in (UNKNOWN, 0) and exponent.known in (UNKNOWN, 0):  # Excel has no 0^0.
        one = infix(infix(base, "*", 0, raised.sort), "+", 1, raised.sort)
        raised = choose(compare(exponent, "=", term_of(0)), 1 if base.is_sure else one, raised)
    size = math.exp(min(700, math.log(max(base.size, 1)) * max(exponent.now[1], 0)))
    return raised.but(now=(0 if base.now[0] >= 0 else -size, size))


# Whole numbers from others


def floor(value: Any) -> Term:
    """INT would first round to 15 digits, and so make 29 of 0.29 * 100, which is a little less."""
    term = number(value)
    below = call("INT", "whole", term)
    if term.last_digits != Digits.SAME:
        return below
    return infix(below, "-", to_the_last_digit(term, "<", below), "whole").but(now=below.now)


def _truncated(value: Any) -> Term:
    term = number(value)
    if term.last_digits != Digits.SAME:
        return call("TRUNC", "whole", term)
    size = floor(call("ABS", term.sort, term))
    return infix(call("SIGN", "whole", term), "*", size, "whole").but(now=term.now)


def _head(term: Term) -> Term:
    """A number a little nearer to 0 than this one, with only half of its binary digits.

    Both it and what is left over can then be multiplied exactly.
    """
    return infix(infix(term, "*", 2**26), "-", infix(term, "*", 2**26 - 1 + 1e-7).but(now=term.now))


def _is_exact(divisor: Term) -> bool:
    return not divisor.may_be_fractional or (
        divisor.known is not UNKNOWN and (divisor.known * 2**20).is_integer()
    )


def floor_divide(left: Any, right: Any) -> Term:
    """In Python 1 // 0.1 is 9, since 0.1 is stored as a little more. A spreadsheet would say 10."""
    left, right, sort = _operands(number(term_of(left)), number(term_of(right)))
    quotient = divide(left, right)
    if max(left.size, right.size, quotient.size) >= _LARGEST_DIVIDEND:
        raise too_many_digits()
    plain = floor(quotient.but(digits=left.last_digits)).but(sort=sort, digits=Digits.SHORT)
    if _is_exact(right):
        return plain
    near, head = call("ROUND", "whole", quotient, 0), _head(right)
    rest = infix(left, "-", infix(near, "*", head))
    wanted = infix(near, "*", infix(right, "-", head))
    if right.known is UNKNOWN or right.known < 0:
        rest, wanted = (infix(call("SIGN", "whole", right), "*", each) for each in (rest, wanted))
    exact = infix(near, "-", infix(rest, "<", wanted), sort)
    if right.known is UNKNOWN:
        exact = choose(infix(right, "=", call("INT", "whole", right)), plain, exact)
    return exact.but(may_be_broken=False, digits=Digits.SHORT, now=quotient.now)


def remainder(left: Any, right: Any) -> Term:
    left, right, sort = _operands(number(term_of(left)), number(term_of(right)))
    rest = infix(left, "-", infix(right, "*", floor_divide(left, right), sort), sort)
    digits = rest.digits if _is_exact(right) else Digits.CLOSE
    least = 0 if right.least >= 0 else -math.inf
    return rest.but(now=spread([0, *right.now]), least=least, digits=digits)


def rounded(value: Any, digits: Any = None) -> Term:
    """Python rounds a half to the even side, and sees that 2.675 is stored as a little less.

    ROUND does neither, so this decides for itself. It compares only the tails of two numbers,
    since a spreadsheet takes any two that agree to 15 digits for equal.
    """
    if digits is not None and as_term(digits).known is None:
        digits = None
    term, places = number(value), 0 if digits is None else need(digits, "whole").known
    if places is UNKNOWN or abs(places) > _MOST_DECIMALS:
        raise Inexact("It can be rounded exactly only to a set number of places, up to 6.")

    def times(number: Term, zeros: int) -> Term:
        return infix(number, "*" if zeros > 0 else "/", 10 ** abs(zeros)) if zeros else number

    below, head = call("INT", "whole", times(term, places)), _head(term)
    beyond = times(infix(term, "-", head), max(places, 0))
    gap = infix(times(infix(below, "+", 0.5), max(-places, 0)), "-", times(head, max(places, 0)))
    # An exact half goes up only from an odd number. The tail of a negative number is negative.
    odd = infix(below, "-", infix(2, "*", call("TRUNC", "whole", infix(below, "/", 2))))
    nudged = infix(beyond, "*", infix(1, "+", infix(odd, "*", 3e-14)))
    result = times(infix(below, "+", infix(nudged, ">", gap)), -places)
    return result.but(
        sort="whole" if digits is None else term.sort,
        now=term.now,
        may_be_broken=term.may_be_broken and places > 0,
        digits=Digits.SHORT,
    )


# Functions


def _of_one(name: str, own: Callable[[float], float], value: Any) -> Term:
    term, now = number(value), (-1.0, 1.0)
    if name in ("SIN", "COS", "TAN") and term.size >= _LARGEST_ANGLE:
        raise Inexact(f"Excel's {name} fails for an angle as large as this may be.")
    with suppress(ValueError, OverflowError):
        now = spread(map(own, term.now))
    return call(name, "number", term).but(now=now)


def _absolute(value: Any) -> Term:
    term = number(value)
    return call("ABS", term.sort, term).but(now=(max(term.now[0], 0), term.size))


def _as_float(term: Term) -> Term:
    return term.but(sort="number", known=UNKNOWN, tail=None, span=None, digits=term.last_digits)


def _log(value: Any, base: Any = None) -> Term:
    if base is None:
        return _of_one("LN", math.log, value)
    return divide(_log(value), _log(base))


def _atan2(y: Any, x: Any) -> Term:
    y, x = number(y), number(x)
    is_nowhere = infix(add(_absolute(x), _absolute(y)), "=", 0)
    return choose(is_nowhere, 0.0, call("ATAN2", "number", x, y))


def _factorial(value: Any) -> Term:
    term = need(value, "whole")
    return call("FACT", "whole", term).but(now=(1, math.gamma(min(term.size, 170) + 1)))


def _comb(n: Any, k: Any) -> Term:
    n, k = need(n, "whole"), need(k, "whole")
    ways = choose(compare(k, ">", n), 0, call("COMBIN", "whole", n, k))
    most = min(2 ** min(n.size, 1000), math.exp(min(700, math.log(n.size + 1) * k.size)))
    return unless(compare(n, "<", term_of(0)), ways).but(now=(0, most))


def _test(if_missing: bool, otherwise: bool, value: Any) -> Term:
    """`isnan` and its like. No cell holds a NaN or an infinity, but a blank counts as a NaN."""
    term = as_term(value)
    if term.sort != "blank":
        need(term, "whole", "number", "truth")
    return if_blank(term.but(may_be_blank=True), if_missing, lambda _: otherwise)


_SAME_NAME = "sqrt exp log10 sin cos tan asin acos atan sinh cosh tanh degrees radians"
FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{name: partial(_of_one, name.upper(), getattr(math, name)) for name in _SAME_NAME.split()},
    "abs": _absolute,
    "fabs": lambda x: _as_float(_absolute(x)),
    "floor": floor,
    "int": _truncated,
    "trunc": _truncated,
    "ceil": lambda x: negative(floor(negative(x))),
    "float": lambda x: _as_float(number(x)),
    "isnan": partial(_test, True, False),
    "isinf": partial(_test, False, False),
    "isfinite": partial(_test, False, True),
    "log": _log,
    "log2": lambda x: _log(x, term_of(2)).but(digits=Digits.CLOSE),
    "hypot": lambda x, y: call("SQRT", "number", add(power(x, 2.0), power(y, 2.0))),
    "atan2": _atan2,
    "factorial": _factorial,
    "comb": _comb,
    "pow": power,
    "round": rounded,
}
