"""One run of a script: all that a notation may do to a model and to the world."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from definitive._engine.locks import Phases, block
from definitive._workspace import Console, Subject
from definitive.errors import ScriptError
from definitive.values._faults import Failure, Flawed


class Ended(BaseException):
    """The model's code has called `exit`. It is no error, and what has been done stays."""


@dataclass
class Run(Console):
    model: Subject
    input: Callable[[str], str] | None = None
    output: Callable[[str], object] | None = None
    # Whether a failing definition stops the script, as on the command line.
    strict: bool = False
    require_visible: Callable[[Iterable[str]], None] | None = None
    # Gives the text of a file. Without it, the script can read none.
    read_file: Callable[[str], str] | None = None
    # The file that is being run, against which the names of others are resolved.
    file: str | None = None
    # The notation in which the script ended.
    notation: str = "python"
    # Whether the text is the model's owner's, who may allow more than its class does.
    is_owner: bool = True
    # The definitions to look at again when the script ends, and how to place an error in each.
    doubts: dict[str, Callable[[ScriptError], ScriptError]] = field(default_factory=dict)
    printed: list[str] = field(default_factory=list)
    _length: int = 0
    _checked: int = 0

    @block
    def listening(self) -> Phases:
        """Take what the model's own code prints, during this block."""
        graph = self.model.graph
        with graph.changes.lock.held():
            outer = graph.console
            try:
                graph.console = self
                yield
            finally:
                graph.console = outer

    def write(self, text: str) -> None:
        self._length += len(text)
        self.model.graph.meter.require("output", self._length)
        self.printed.append(text)
        if self.output is not None:
            self.model.graph.meter.untimed(self.output, text)

    def ask(self, question: str) -> str:
        """The user's answer. The wait for it is not running time."""
        quoted = repr(question.rstrip(": "))
        if self.input is None:
            raise ScriptError(
                f"This asks {quoted}, and there is nobody to answer. "
                "Use `definitive run`, or give input= to script.run."
            )
        self.model.graph.meter.tick()
        try:
            answer: object = self.model.graph.meter.untimed(self.input, question)
        except (EOFError, StopIteration):
            answer = None
        if answer is None:
            raise ScriptError(f"The input ended with no answer to {quoted}. Give one more answer.")
        return str(answer)

    def end(self, status: int) -> None:
        self.status = status

    def failed(self, failure: Failure) -> None:
        if self.strict:
            raise failing(failure)

    def end_statement(self, settle: Callable[[], None] | None = None) -> None:
        graph = self.model.graph
        (settle or graph.settle)()
        if self.status is not None:
            raise Ended
        if self.strict:
            news, self._checked = graph.journal.nodes[self._checked :], len(graph.journal.nodes)
            for node in news:
                if failure := failure_in(node.value):
                    raise failing(failure[0])


@contextmanager
def refusing(error: Callable[[str], ScriptError] = ScriptError) -> Iterator[None]:
    """An observable's own checks may raise anything. A script reports that as its own error."""
    try:
        yield
    except ScriptError:
        raise
    except Exception as refusal:
        raise error(str(refusal)) from refusal


def failure_in(value: Any) -> list[Failure]:
    """The Failure that a value is, or the first in its cells; in a list, as it has no truth."""
    cells = value if type(value) is Flawed else [value]
    return [*islice((cell for cell in cells if isinstance(cell, Failure)), 1)]


def failing(failure: Failure) -> ScriptError:
    cause = failure.cause
    if isinstance(cause, ScriptError):  # It has a remedy of its own.
        error = ScriptError(f"The definition of {failure.origin} fails. {cause.message}")
    else:
        error = ScriptError(
            f"The definition of {failure.origin} fails with {describe(cause)}. "
            "Change it, or the values that it reads."
        )
    error.__cause__ = cause
    return error


def describe(cause: Exception) -> str:
    return f"{type(cause).__name__}: {str(cause).rstrip('.')}"
