"""Python's arithmetic, in a spreadsheet's terms."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from definitive._export.formulas.terms import (
    ATOM,
    LARGEST_WHOLE,
    SIGNED,
    UNKNOWN,
    Inexact,
    Sort,
    Term,
    call,
    choose,
    compare,
    infix,
    made,
    need,
    number,
    term_of,
    unless,
)

# A number is split at this many parts to the unit, into two that can be multiplied exactly.
_GRAIN = 2**20
_MOST_DECIMALS = 6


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
    if _are_known_wholes(left) and sign > 0 and (left.known == 0 or right.span):
        left, right = right, left
    if not _are_known_wholes(right):
        total = infix(left, "+" if sign > 0 else "-", right, sort)
        least = left.least + right.least if sign > 0 else -math.inf
        return total.but(size=left.size + right.size, least=least)
    by = sign * right.known
    span = left.span and range(left.span.start + by, left.span.stop + by)
    # As positions are counted from 0 and then from 1, they would gather a tail such as -1+1.
    if left.sort == "whole" and left.tail:
        left, by = left.tail[0], left.tail[1] + by
    if not by:
        return number(left).but(span=span)
    total = infix(left, "+" if by > 0 else "-", abs(by), sort)
    return total.but(size=left.size + abs(by), least=left.least + by, span=span, tail=(left, by))


def subtract(left: Any, right: Any) -> Term:
    return add(left, right, -1)


def multiply(left: Any, right: Any) -> Term:
    left, right, sort = _operands(left, right)
    if _are_known_wholes(left, right):
        return term_of(left.known * right.known)
    return infix(left, "*", right, sort).but(size=max(left.size, 1) * max(right.size, 1))


def divide(left: Any, right: Any) -> Term:
    left, right, _ = _operands(left, right)
    return infix(left, "/", right).but(is_sure=left.is_sure and right.known not in (UNKNOWN, 0))


def negative(value: Any) -> Term:
    term = number(value)
    if term.known is not UNKNOWN:
        return term_of(-term.known)
    return made("-" + term.within(ATOM), term.sort, [term], SIGNED, sure=True)


def power(base: Any, exponent: Any) -> Term:
    base, exponent, sort = _operands(base, exponent)
    raised = infix(base, "^", exponent, sort if exponent.least >= 0 else "number")
    size = math.exp(min(700, math.log(max(base.size, 1)) * exponent.size))
    # Excel has no answer for 0^0. A base that is worked out, as 1+rate is, is seldom 0.
    if base.rank == ATOM and base.known in (UNKNOWN, 0) and exponent.known in (UNKNOWN, 0):
        raised = choose(compare(exponent, "=", term_of(0)), 1, raised)
    return raised.but(size=size)


def _require_digits(*terms: Term) -> None:
    if any(t.size >= LARGEST_WHOLE and t.known is UNKNOWN for t in terms):
        raise Inexact("It may need more than the 15 digits that a spreadsheet keeps.")


def _head(term: Term) -> Term:
    """A number a little below this one, with few enough binary digits to be multiplied exactly."""
    return divide(subtract(call("INT", "whole", multiply(term, _GRAIN)), 1), _GRAIN)


def _is_exact(divisor: Term) -> bool:
    return (divisor.sort == "whole" and not divisor.may_be_broken) or (
        divisor.known is not UNKNOWN and (divisor.known * _GRAIN).is_integer()
    )


def floor_divide(left: Any, right: Any) -> Term:
    """In Python 1 // 0.1 is 9, since 0.1 is stored as a little more. A spreadsheet would say 10."""
    left, right, sort = _operands(number(term_of(left)), number(term_of(right)))
    _require_digits(left, right)
    plain = call("INT", sort, divide(left, right))
    if _is_exact(right):
        return plain
    near, head = call("ROUND", "whole", divide(left, right), 0), _head(right)
    rest, wanted = subtract(left, multiply(near, head)), multiply(near, subtract(right, head))
    sign = call("SIGN", "whole", right)
    exact = infix(near, "-", infix(multiply(sign, rest), "<", multiply(sign, wanted)), sort)
    is_whole = infix(right, "=", call("INT", "whole", right))
    return choose(is_whole, plain, exact).but(may_be_broken=False)


def remainder(left: Any, right: Any) -> Term:
    left, right, sort = _operands(number(term_of(left)), number(term_of(right)))
    _require_digits(left, right)
    if _is_exact(right):
        rest = call("MOD", sort, left, right)
    else:
        rest = subtract(left, multiply(right, floor_divide(left, right)))
    return rest.but(size=right.size, least=0 if right.least >= 0 else -math.inf)


def rounded(value: Any, digits: Any = None) -> Term:
    """Python rounds a half to the even side, and sees that 2.675 is stored as a little less.

    ROUND does neither, so near a half this decides for itself. It compares only the tails of two
    numbers, since a spreadsheet takes any two that agree to 15 digits for equal.
    """
    term, places = number(value), 0 if digits is None else need(digits, "whole").known
    if places is UNKNOWN or abs(places) > _MOST_DECIMALS:
        raise Inexact("It can be rounded exactly only to a set number of places, up to 6.")
    scale = 10 ** abs(places)
    up, down = (multiply, divide) if places > 0 else (divide, multiply)
    scaled = up(term, scale) if places else term
    below, head = call("INT", "whole", scaled), _head(term)
    tail, half = subtract(term, head), add(below, 0.5)
    if places < 0:
        beyond, gap = tail, subtract(multiply(half, scale), head)
    else:
        beyond, gap = multiply(tail, scale), subtract(half, multiply(head, scale))
    if not places:
        beyond, gap = tail, subtract(half, head)
    # An exact half goes up only from an odd number.
    nudge = add(1, multiply(call("MOD", "whole", below, 2), 1e-13))
    exact = add(below, infix(multiply(beyond, nudge), ">", gap))
    is_clear = infix(
        call("ABS", "number", subtract(call("MOD", "number", scaled, 1), 0.5)), ">", 1e-7
    )
    plain = call("ROUND", "number", term, places)
    result = choose(is_clear, plain, down(exact, scale) if places else exact)
    is_broken = term.may_be_broken and places > 0
    sort: Sort = "whole" if digits is None else term.sort
    return result.but(sort=sort, size=term.size, may_be_broken=is_broken)


def _of_numbers(name: str, sort: Sort | None, count: int, *given: Any) -> Term:
    if len(given) != count:
        raise TypeError
    terms = [*map(number, given)]
    return call(name, sort or terms[0].sort, *terms)


def _log(value: Any, base: Any = None) -> Term:
    if base is None:
        return call("LN", "number", number(value))
    return divide(_log(value), _log(base))


def _atan2(y: Any, x: Any) -> Term:
    y, x = number(y), number(x)
    is_nowhere = infix(add(call("ABS", "number", x), call("ABS", "number", y)), "=", 0)
    return choose(is_nowhere, 0.0, call("ATAN2", "number", x, y))


def _factorial(value: Any) -> Term:
    term = need(value, "whole")
    return call("FACT", "whole", term).but(size=math.gamma(min(term.size, 170) + 1))


def _comb(n: Any, k: Any) -> Term:
    n, k = need(n, "whole"), need(k, "whole")
    ways = choose(compare(k, ">", n), 0, call("COMBIN", "whole", n, k))
    return unless(compare(n, "<", term_of(0)), ways).but(size=2 ** min(n.size, 1000))


_SAME_NAME = "sqrt exp log10 sin cos tan asin acos atan sinh cosh tanh degrees radians"
FUNCTIONS: dict[str, Callable[..., Term]] = {
    **{name: partial(_of_numbers, name.upper(), "number", 1) for name in _SAME_NAME.split()},
    "abs": partial(_of_numbers, "ABS", None, 1),
    "fabs": partial(_of_numbers, "ABS", "number", 1),
    "floor": partial(_of_numbers, "INT", "whole", 1),
    "int": partial(_of_numbers, "TRUNC", "whole", 1),
    "trunc": partial(_of_numbers, "TRUNC", "whole", 1),
    "ceil": lambda x: negative(call("INT", "whole", negative(x))),
    "float": lambda x: number(x).but(sort="number", known=UNKNOWN, tail=None, span=None),
    "log": _log,
    "log2": lambda x: _log(x, term_of(2)),
    "hypot": lambda x, y: call("SQRT", "number", add(power(x, 2), power(y, 2))),
    "atan2": _atan2,
    "factorial": _factorial,
    "comb": _comb,
    "pow": power,
    "round": rounded,
}
