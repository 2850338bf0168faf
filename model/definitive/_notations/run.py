"""One run of a script: all that a notation may do to a model and to the world."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

from definitive._engine.graph import Graph
from definitive._engine.node import Definition
from definitive.errors import ScriptError
from definitive.values import Failure


class Subject(Protocol):
    """The model that a script changes."""

    graph: Graph

    def assign(self, name: str, value: Any) -> None: ...

    def define(self, name: str, definition: Definition) -> None: ...


@dataclass
class Run:
    model: Subject
    input: Callable[[str], str] | None = None
    output: Callable[[str], object] | None = None
    # Whether a failing definition stops the script, as on the command line.
    strict: bool = False
    # Raises if the script may not see the values of these names, as when one is a game's secret.
    vet: Callable[[Iterable[str]], None] = lambda names: None
    printed: list[str] = field(default_factory=list)
    _length: int = 0
    _checked: int = 0

    def write(self, text: str) -> None:
        self._length += len(text)
        self.model.graph.meter.require("output", self._length)
        self.printed.append(text)
        if self.output is not None:
            with self.model.graph.meter.paused():
                self.output(text)

    def end_statement(self) -> None:
        graph = self.model.graph
        graph.settle()
        if self.strict:
            news, self._checked = graph.journal[self._checked :], len(graph.journal)
            for entry in news:
                if isinstance(entry[0].value, Failure):
                    raise failing(entry[0].value)


def failing(failure: Failure) -> ScriptError:
    error = ScriptError(
        f"The definition of {failure.origin} fails with {describe(failure.cause)}. "
        "Change it, or the values that it reads."
    )
    error.__cause__ = failure.cause
    return error


def describe(cause: Exception) -> str:
    return f"{type(cause).__name__}: {str(cause).rstrip('.')}"
