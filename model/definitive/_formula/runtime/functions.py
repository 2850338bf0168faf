"""Functions as values: those that formulas make with `lambda`, and calling any kind."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from definitive._engine.node import FaultRead
from definitive._engine.settle import settling_here
from definitive._formula.runtime.cells import sound
from definitive._formula.scope import BOUND, Scope
from definitive._limits.meter import Meter
from definitive.errors import LimitError
from definitive.values._copies import copy_of
from definitive.values._kinds import SCALARS, Foreign, UnwritableError, literal, same, weight

MAX_DEPTH = 100
# A function that holds more than this is not compared with another, or saved.
HEAVIEST = 100_000


@dataclass(frozen=True, slots=True)
class Code:
    """A part of a formula, compiled by itself: a function of values, the meter and arguments."""

    text: str
    shadowed: frozenset[str]
    scope: Scope
    parameters: tuple[str, ...]
    names: tuple[str, ...]
    function: Callable[..., Any] = field(compare=False)
    # Whether it is short and calls no other function, so that it cannot recurse.
    is_simple: bool = field(compare=False)


class Lambda:
    """It holds the values of its sources. When one of those changes its formula makes another
    function, and that is how all that calls it follows all that it reads."""

    def __init__(self, meter: Meter | None, code: Code, values: Sequence[Any], defaults: Any):
        self.meter, self.code, self.values, self.defaults = meter, code, tuple(values), defaults

    def run(self, meter: Meter, /, *arguments: Any, **options: Any) -> Any:
        if options or len(arguments) != len(self.code.parameters):
            bound = self.__signature__.bind(*arguments, **options)
            bound.apply_defaults()
            arguments = bound.args
        meter.tick()
        depth = meter.depth
        try:
            meter.depth = depth + 1
            if depth < MAX_DEPTH:
                return self.code.function(self.values, meter, *arguments)
        except RecursionError:
            pass
        finally:
            meter.depth = depth
        raise LimitError(
            f"Calls are nested too deeply; the most is {MAX_DEPTH}. "
            "Give the recursion a way to stop, or use a table with prev."
        )

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        """A call from Python."""
        return copy_of(self._call(arguments, options))

    def _call(self, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        if running := settling_here.get():
            return self.run(running.meter, *arguments, **options)  # type: ignore[arg-type]
        try:
            if self.meter is None or self.meter.graph is None:
                return self.run(Meter(), *arguments, **options)
            with self.meter.own_graph.changes.question():
                return self.run(self.meter, *arguments, **options)
        except FaultRead as read:
            return read.fault

    @cached_property
    def __signature__(self) -> inspect.Signature:
        names, kind = self.code.parameters, inspect.Parameter.POSITIONAL_OR_KEYWORD
        defaults = [*[inspect.Parameter.empty] * (len(names) - len(self.defaults)), *self.defaults]
        pairs = zip(names, defaults, strict=True)
        return inspect.Signature([inspect.Parameter(n, kind, default=d) for n, d in pairs])

    @cached_property
    def weight(self) -> int:
        return 1 + int(min(weight([*self.values, *self.defaults], HEAVIEST), HEAVIEST))

    def __repr__(self) -> str:
        return f"<function of {', '.join(self.code.parameters) or 'nothing'}>"

    def __eq__(self, other: object) -> bool:
        return same(self, other)

    def __hash__(self) -> int:
        return hash(self.code)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lambda, (None, self.code, self.values, self.defaults)

    def is_like(self, other: Lambda) -> bool:
        is_light = self.code == other.code and self.weight <= HEAVIEST
        mine, theirs = [*self.values, self.defaults], [*other.values, other.defaults]
        return is_light and same(mine, theirs)

    def literal(self) -> str:
        """As `(lambda rate: lambda amount: amount * rate)(0.2)`."""
        names = [name.removeprefix(BOUND) for name in self.code.names]
        if self.weight > HEAVIEST or self.code.scope.table or not all(map(str.isidentifier, names)):
            raise UnwritableError("function that reads a table or a part")
        parameters = [*self.code.parameters]
        for place, default in enumerate(self.defaults, start=len(parameters) - len(self.defaults)):
            parameters[place] += f"={literal(default)}"
        text = f"lambda {', '.join(parameters)}: {self.code.text}"
        values = ", ".join(map(literal, self.values))
        return f"(lambda {', '.join(names)}: {text})({values})" if names else text


def caller(name: str, function: Any, count: int | None = None) -> Callable[..., Any]:
    """How a formula calls a value. What this gives takes the meter, and then the arguments.

    `count` is how many of those there are, if that is known and none is given by keyword.
    """
    if type(function) is Lambda:
        is_direct = function.code.is_simple and count == len(function.code.parameters)
        return partial(function.code.function, function.values) if is_direct else function.run
    if not (callable(function) or isinstance(function, Foreign)):
        raise TypeError(f"{name} is an observable that holds no function, so it cannot be called")
    return partial(_call_out, function)


def _call_out(function: Any, meter: Meter, /, *arguments: Any, **options: Any) -> Any:
    """Call another notation's function, or one that the model's owner has written in Python."""
    meter.calls_out += 1
    if isinstance(function, Foreign) and not options:
        return function.call(meter.graph, list(arguments))
    if (graph := meter.graph) is None:
        return copy_of(function(*copy_of(arguments), **copy_of(options)))
    result = meter.untimed(graph.tracker.call, function, arguments, options)
    if type(result) in SCALARS:
        return result
    result = sound(result)
    return graph.altered.own_copy(graph.running, result) if graph.running else copy_of(result)


def callback(meter: Meter, function: Any) -> Any:
    """A function for one of Python's own to call, as `sorted` does its key."""
    if function is None:
        return None
    return lambda *arguments: caller("the function given", function)(meter, *arguments)
