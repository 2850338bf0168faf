"""Definitions that are written in Python."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from tokenize import TokenError
from typing import Any
from weakref import WeakKeyDictionary

from definitive._engine.node import Definition, Node
from definitive._workspace import Workspace
from definitive.values._columns import whole_column
from definitive.values._kinds import UNCHANGING

_SOURCES: WeakKeyDictionary[Any, str | None] = WeakKeyDictionary()


@dataclass(frozen=True)
class Method(Definition):
    """A definition in Python: a function of the model, whose sources are whatever it reads."""

    function: Callable[[Any], Any]
    # The part of which it is a method, or "" for the whole model.
    part: str = ""
    names = ()
    tracked = True
    text = None

    def defining(self, name: str, home: str = "") -> Method:
        return replace(self, part=home[:-1]) if home else self

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        model = graph.parts[self.part] if self.part else graph.subject.model
        if graph.meter.last_look is None:  # This spares most runs a call.
            result = graph.tracker.evaluate(node, self.function, model)
        else:
            result = graph.meter.untimed(graph.tracker.evaluate, node, self.function, model)
        return result if type(result) in UNCHANGING else _kept(graph, node, result)

    def source(self) -> str | None:
        """Its Python text, if that can be found."""
        return _source(self.function) if inspect.isfunction(self.function) else None


def _kept(graph: Workspace, node: Node, result: Any) -> Any:
    """Our own copy of a result. A column that the method only hands on is still a column."""
    for source in node.sources if type(result) is tuple and result else ():
        if source.value is result and source.role == "column":
            return whole_column(node.name, result)
    return graph.altered.own_copy(node, result)


def _source(function: Any) -> str | None:
    if function not in _SOURCES:
        try:
            _SOURCES[function] = textwrap.dedent(inspect.getsource(function)).strip()
        except (OSError, TypeError, SyntaxError, TokenError):
            _SOURCES[function] = None
    return _SOURCES[function]


@dataclass(frozen=True)
class MethodWithArguments(Method):
    """Its value is the method itself. Whatever calls that, reads what it reads."""

    def evaluate(self, graph: Workspace, node: Node) -> Bound:
        return Bound(graph.parts[self.part] if self.part else graph.subject.model, self.function)


class Bound:
    """As a bound method, but pickle can find it, although its class has a param in its place."""

    __slots__ = ("_function", "_model")

    def __init__(self, model: Any, function: Any) -> None:
        self._model, self._function = model, function

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        return self._function(self._model, *arguments, **options)

    def __repr__(self) -> str:
        return f"<function of {', '.join([*inspect.signature(self._function).parameters][1:])}>"

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Bound) and self._function is other._function
        return is_alike and self._model is other._model  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash(self._function)

    def __reduce__(self) -> tuple[Any, ...]:
        for place, cls in enumerate(type(self._model).__mro__):
            for name, declared in vars(cls).items():
                if getattr(getattr(declared, "rule", None), "function", None) is self._function:
                    return _bound_again, (self._model, place, name)
        return Bound, (self._model, self._function)


def _bound_again(model: Any, place: int, name: str) -> Bound:
    return Bound(model, vars(type(model).__mro__[place])[name].rule.function)
