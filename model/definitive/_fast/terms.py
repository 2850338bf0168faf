"""Pieces of generated code, with what is known of their values before they run.

A formula is slow because it checks each operand for a fault, and each result for size. Code whose
operands are known to be small numbers or short strings needs neither check.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import isfinite, log2
from typing import Any, NamedTuple, Protocol

Types = frozenset[type]

BOOL, INT, FLOAT, TEXT = (Types({kind}) for kind in (bool, int, float, str))
WHOLE = BOOL | INT
NUMBER = WHOLE | FLOAT
PLAIN = NUMBER | TEXT | {type(None)}
# Nothing larger is built unchecked, so a model whose limits are lower has no generated code.
LARGEST = 4_000
LARGEST_LIST = 40_000
# The sizes to which a value that comes from outside the code may be held.
_SIZES = (64, 400)


class Unfit(Exception):
    """This cannot safely be written without checks."""


class Term(NamedTuple):
    code: str
    types: Types
    # The most bits that it can have as an integer, and the most characters as a string.
    size: float = 0

    def of(self, types: Types) -> Term:
        """This term, if its value is sure to have one of these types."""
        if not self.types <= types:
            raise Unfit
        return self


class Scope(Protocol):
    """What the code being written can refer to."""

    def source(self, name: str) -> Term: ...

    def share(self, code: str) -> str:
        """A name for the result of code that is cheap, cannot raise, and may be needed again."""

    def refer(self, thing: object) -> str:
        """A name for an object. No text of the user's is ever part of the code."""


def allows_generated_code(limits: Any) -> bool:
    return bool(limits.digits > LARGEST // 3 and limits.size >= LARGEST_LIST)


def term(code: str, types: Types, size: float = 0) -> Term:
    if size > LARGEST:
        raise Unfit
    return Term(code, types, 0 if types == FLOAT else size)


def size_of(value: Any) -> int:
    return len(value) if type(value) is str else value.bit_length() if type(value) is int else 1


def constant(value: Any, scope: Scope) -> Term:
    if type(value) not in PLAIN or size_of(value) > _SIZES[-1]:
        raise Unfit
    is_literal = type(value) is not str and (type(value) is not float or isfinite(value))
    code = f"({value!r})" if is_literal else scope.refer(value)
    return term(code, frozenset({type(value)}), size_of(value))


def sort_of(value: Any, before: Term | None) -> Term | None:
    """A term, with no code, for values like this and those seen before, if it is plain."""
    if type(value) not in PLAIN or size_of(value) > _SIZES[-1]:
        return None
    types, size = (before.types, before.size) if before else (frozenset(), 0)
    size = min(most for most in _SIZES if most >= max(size, size_of(value)))
    return Term("", types | {type(value)}, size)


def one_of(code: str, choices: Iterable[Term]) -> Term:
    """Code whose value is that of one of the choices."""
    _, types, sizes = zip(*choices, strict=True)
    return Term(code, frozenset().union(*types), max(sizes))


def size_of_sum(left: float, right: float) -> float:
    return max(left, right) + log2(1 + 2.0 ** -abs(left - right))


# For each operator, how large an integer it can make from integers of two sizes.
_GROWTH: dict[str, Callable[[float, float], float]] = {
    "+": size_of_sum,
    "-": size_of_sum,
    "*": lambda left, right: left + right,
    "/": lambda left, right: 0,
    "//": lambda left, right: left + 1,
    "%": lambda left, right: right,
}


def arithmetic(left: Term, mark: str, right: Term) -> Term:
    """Python's own arithmetic on two numbers."""
    left, right = left.of(NUMBER), right.of(NUMBER)
    types = FLOAT if mark == "/" or float in left.types | right.types else frozenset()
    if mark != "/" and left.types & WHOLE and right.types & WHOLE:
        types |= INT
    return term(f"({left.code} {mark} {right.code})", types, _GROWTH[mark](left.size, right.size))
