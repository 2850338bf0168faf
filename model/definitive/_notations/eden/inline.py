"""An EDEN formula on numbers as code with no checks, for the fast path."""

from __future__ import annotations

from functools import lru_cache

from definitive._engine.fast.terms import (
    FLOAT,
    INT,
    TEXT,
    Scope,
    Term,
    Unfit,
    arithmetic,
    constant,
    one_of,
)
from definitive._notations.eden.operators import divide, remainder
from definitive._notations.eden.parser import Parser, Tree
from definitive.values import UNDEFINED

_NUMBER = INT | FLOAT
_PURE = ("chain", "choice", "index", "list", "literal", "name", "prefix")


@lru_cache(maxsize=512)
def tree_of(text: str) -> Tree:
    return Parser(text, 0, lambda _: UNDEFINED).expression()


def is_pure(tree: Tree) -> bool:
    """Whether it can neither assign, nor read anything but its sources."""
    waiting: list[object] = [tree]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Tree):
            if part.kind not in _PURE:
                return False
            waiting += part.parts
        elif isinstance(part, list | tuple):
            waiting += part
    return True


def write(tree: Tree, scope: Scope, sources: tuple[str, ...]) -> Term:
    def go(part: Tree) -> Term:
        return write(part, scope, sources)

    match tree:
        case Tree("literal", (value,)):
            return constant(value, scope).of(_NUMBER | TEXT)
        case Tree("name", (name,)) if name in sources:
            return scope.source(name).of(_NUMBER | TEXT)
        case Tree("prefix", (operand, "-")):
            number = go(operand).of(_NUMBER)
            return number._replace(code=f"(-{number.code})")
        case Tree("chain", (first, steps)):
            result = go(first)
            for mark, operand in steps:
                result = _binary(result.of(_NUMBER), mark, go(operand).of(_NUMBER), scope)
            return result
        case Tree("choice", (arms, otherwise)):
            result = go(otherwise)
            for test, chosen in reversed(arms):
                yes = go(chosen)
                code = f"({yes.code} if {go(test).of(INT).code} else {result.code})"
                result = one_of(code, (yes, result))
            return result
    raise Unfit


def _binary(left: Term, mark: str, right: Term, scope: Scope) -> Term:
    if mark in ("+", "-", "*"):
        return arithmetic(left, mark, right)
    if mark in ("/", "%"):  # These round as C does, but are of the same kind as Python's.
        function, like = (divide, "//") if mark == "/" else (remainder, "%")
        code = f"{scope.refer(function)}({left.code}, {right.code})"
        return arithmetic(left, like, right)._replace(code=code)
    if mark in ("&&", "||"):
        left, mark, right = left.of(INT), "and" if mark == "&&" else "or", right.of(INT)
    elif mark not in ("==", "!=", "<", "<=", ">", ">="):
        raise Unfit
    return Term(f"(1 if {left.code} {mark} {right.code} else 0)", INT, 1)
