"""Following a path. Whatever makes no sense gives null."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from definitive._engine.node import FaultRead
from definitive._notations.dasm.parser import Tree
from definitive._notations.dasm.values import EDEN, MATH, ROOT, Object, holder_of, key_text
from definitive._notations.eden.operators import remainder
from definitive._notations.eden.values import Char
from definitive._workspace import Workspace
from definitive.errors import ScriptError
from definitive.values import UNDEFINED, Failure

PARENT = "@parent"
# `@root itime`: the seconds that one instant of `:=` stands for, unless a script sets it.
_INSTANT = 0.02
_MATHS = {name: getattr(math, name) for name in ("sqrt", "sin", "cos", "tan", "atan")}


def _divide(left: float, right: float) -> float:
    return left / right if right else math.copysign(math.inf, left) if left else math.nan


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: (
        remainder(left, right) if type(left) is type(right) is int else UNDEFINED
    ),
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


class Walker:
    """Evaluates paths in which `.` is `here`."""

    def __init__(self, graph: Workspace, here: Object, shorthand: Callable[[Tree], Any]) -> None:
        self.graph, self.here, self._shorthand = graph, here, shorthand

    def read(self, name: str) -> Any:
        graph = self.graph
        if graph.console.require_visible and not graph.settling:
            graph.console.require_visible([name])
        node = graph.tracker.mention(name) or graph.nodes.get(name)
        value = UNDEFINED if node is None else graph.tracker.read(node, copy=False)
        if isinstance(value, Failure):
            raise FaultRead(value)
        return UNDEFINED if value is None else value

    def value(self, tree: Tree) -> Any:
        self.graph.meter.tick()
        match tree.kind:
            case "value":
                return tree.parts[0]
            case "shorthand":
                return self._shorthand(tree)
            case "here":
                return self.here
            case "if":
                return self._conditional(*tree.parts)
        first, steps = tree.parts
        value = self.value(first)
        for step in steps:
            value = self.step(value, step)
        return value

    def _conditional(self, arms: list[tuple[Tree, Tree]], otherwise: Tree | None) -> Any:
        for test, branch in arms:
            verdict = self.value(test)
            if verdict is True or verdict is UNDEFINED:
                return verdict if verdict is UNDEFINED else self.value(branch)
        return UNDEFINED if otherwise is None else self.value(otherwise)

    def step(self, value: Any, step: Tree) -> Any:
        if step.kind == "parent":
            self.graph.meter.tick()
            return self.parent(value) if isinstance(value, Object) and value != ROOT else UNDEFINED
        operand = self.value(step.parts[0])
        try:
            return (
                self._key(value, operand)
                if step.kind == "key"
                else self._apply(value, step.kind, operand)
            )
        except (ArithmeticError, ValueError) as error:
            if isinstance(error, ScriptError):
                raise
            return UNDEFINED

    def parent(self, child: Object) -> Object:
        moved = self.read(child.member(PARENT))
        return moved if isinstance(moved, Object) else holder_of(child.home)

    def _apply(self, left: Any, mark: str, right: Any) -> Any:
        if mark in ("==", "!="):
            equal = left is right or (type(left) is type(right) and bool(left == right))
            return equal is (mark == "==")
        if mark in ("and", "or"):
            both = type(left) is type(right) is bool
            return (left and right if mark == "and" else left or right) if both else UNDEFINED
        right = 0 if right is UNDEFINED else right
        numbers = type(left) in (int, float) and type(right) in (int, float)
        return self.graph.meter.check(_ARITHMETIC[mark](left, right)) if numbers else UNDEFINED

    def _key(self, value: Any, key: Any) -> Any:
        if value is UNDEFINED or key is UNDEFINED:
            return UNDEFINED
        if isinstance(value, Object) and holder_of(value.home) == MATH:  # As in `@math sqrt 2`.
            function = _MATHS.get(value.home.rpartition(".")[2])
            return function(key) if function and type(key) in (int, float) else UNDEFINED
        if isinstance(value, Object):
            return self._member(value, key_text(key))
        if not isinstance(key, str | int):
            return UNDEFINED
        if type(value) is bool and key == "not":
            return not value
        if type(value) in (int, float) and key == "lower":
            return math.trunc(value)
        if type(value) in (str, list):  # A list from another notation reads like a string.
            if type(key) is int and 0 <= key < len(value):
                return Char(value[key]) if type(value) is str else value[key]
            return len(value) if key == "size" else UNDEFINED
        return UNDEFINED

    def _member(self, holder: Object, key: str) -> Any:
        if holder == MATH:
            return Object(MATH.member(key)) if key in _MATHS else UNDEFINED
        if holder == ROOT and key == EDEN.home:
            return EDEN
        if holder == ROOT and key == "itime":
            return _INSTANT if self.read(key) is UNDEFINED else self.read(key)
        if holder_of(holder.home) == EDEN and is_bridge(self.read(holder.member("type")), "Handle"):
            written = self.read(f"{holder.home.removeprefix('eden.')}::{key}")
            if written is not UNDEFINED:
                return written
        return self.read(holder.member(key))


def is_bridge(kind: Any, wanted: str) -> bool:
    return isinstance(kind, str) and kind == wanted
