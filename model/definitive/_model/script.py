"""`model.script`: the model as a script, and its history."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from definitive._engine.journal import Request, Step
from definitive._engine.node import Node
from definitive._engine.order import reachable
from definitive._limits.limits import Limits
from definitive._model.core import Core, describe_definition
from definitive._model.trace import Recomputation, trace
from definitive._notations import NOTATIONS, run_script
from definitive._notations.python import write_name
from definitive._notations.run import Run
from definitive._workspace import Container, is_hidden
from definitive.errors import ScriptError
from definitive.values._text import brief

_WIDEST_VALUE_IN_HISTORY = 200
_SETTING = re.compile(r"((@\w+(?= = )|viewport(?= \w+\n)).*)\n?")


@dataclass(frozen=True, slots=True)
class PastChange:
    """One step of the history."""

    text: str


class Script:
    """Everything that can be done with a model besides `define`, `batch` and `why`."""

    __slots__ = ("_core",)

    def __init__(self, core: Core) -> None:
        self._core = core

    def run(
        self,
        text: str,
        *,
        notation: str = "python",
        input: Callable[[str], str] | None = None,  # noqa: A002
        output: Callable[[str], object] | None = None,
    ) -> str:
        """Run a script as one change, and return what it printed.

        `output` is called with each piece as it is printed, and `input` with each question.
        """
        if not isinstance(text, str):
            raise TypeError(f"A script is text, not {type(text).__name__}. For a file, use load.")
        for role, function in (("input", input), ("output", output)):
            if function is not None and not callable(function):
                raise TypeError(f"{role} must be a function that takes a string.")
        return run(self._core, text, notation, Run(self._core, input, output))

    def undo(self) -> bool:
        """Take back the last change. Returns False if there is none."""
        return self._core.changes.travel(back=True)

    def redo(self) -> bool:
        """Make again the last change that was undone. Returns False if there is none."""
        return self._core.changes.travel(back=False)

    @property
    def history(self) -> tuple[PastChange, ...]:
        """The changes that can be undone, oldest first."""
        with self._core.graph.changes.lock.held():
            history = self._core.changes.history
            done = history.steps[: len(history.steps) - history.undone]
            return tuple(PastChange(text_of(step)) for step in done)

    @property
    def trace(self) -> tuple[Recomputation, ...]:
        """What the last change recomputed, in order."""
        return trace(self._core.graph)

    @property
    def limits(self) -> Limits:
        """The limits on time and size. Set a field to raise it."""
        return self._core.graph.meter.limits

    def restore(self, name: str) -> None:
        """Give an observable the definition, or the default value, that its class declares."""
        self._core.restore(name)

    def forget(self, name: str) -> None:
        """Remove an observable that was added at run time. What reads it becomes UNDEFINED."""
        self._core.forget(name)

    def formula(self, name: str) -> str | None:
        """The text of a definition; None for a value, or for a definition written in Python."""
        definition = self._core.find(name).definition
        return None if definition is None else definition.text

    def sources(self, name: str, *, transitive: bool = False) -> tuple[str, ...]:
        """The names that an observable reads, or all that it depends on, nearest first."""
        return self._neighbours(name, lambda node: node.sources, transitive)

    def dependents(self, name: str, *, transitive: bool = False) -> tuple[str, ...]:
        """The names that read an observable, or all that depend on it, nearest first."""
        return self._neighbours(
            name, lambda node: sorted(node.dependents, key=lambda other: other.serial), transitive
        )

    def _neighbours(
        self, name: str, step: Callable[[Node], Iterable[Node]], transitive: bool
    ) -> tuple[str, ...]:
        with self._core.graph.changes.lock.held():
            self._core.changes.settle()
            node = self._core.find(name)
            found = reachable([node], step) if transitive else step(node)
            return tuple(neighbour.name for neighbour in found if not is_hidden(neighbour.name))

    def __str__(self) -> str:
        return as_script(self._core.graph.in_order(hidden=True))

    __repr__ = __str__


def run(core: Core, text: str, notation: str, run: Run) -> str:
    try:
        with run.listening(), core.change(request := text.strip() or "# nothing"):
            core.graph.meter.hold_copy(request)  # The history holds it.
            run.notation = run_script(text, notation, run)
            core.graph.agenda.finish()
    except ScriptError as error:
        error.output = "".join(run.printed)
        raise
    return "".join(run.printed)


def as_script(nodes: list[Node]) -> str:
    """Each definition in its own notation, and each value in the likeliest that can write it."""
    used = [node.definition.notation for node in nodes if node.definition is not None]
    preferred = list(dict.fromkeys([*used[:1], *NOTATIONS]))
    lines, current = [], "python"
    settings: dict[str, str] = {}
    for node in sorted((node for node in nodes if node.given), key=_turn):
        notation, statement = _statement(
            node,
            list(reversed(NOTATIONS)) if is_hidden(node.name) or node.name[0] == "~" else preferred,
        )
        # A line that sets what is set already, such as a shorthand or a viewport, is left out.
        while (setting := _SETTING.match(statement)) and notation in ("dasm", "donald"):
            statement = statement[setting.end() :]
            if settings.get(setting[2]) != setting[1]:
                settings[setting[2]] = setting[1]
                lines += [setting[1]] if notation == current else [f"%{notation}", setting[1]]
                current = notation
        if statement:
            lines += [statement] if notation == current else [f"%{notation}", statement]
            current = notation
    return "".join(line + "\n" for line in lines)


def _turn(node: Node) -> tuple[int, int]:
    """Containers and declarations come before their use, and scheduled definitions as declared."""
    rule = node.definition
    if isinstance(node.value, Container) and node.value.home == node.name:
        return 0, node.name.count(".")
    if ".@" in node.name:  # A record about a container, which its links might disturb.
        return 3, 0
    declares = (is_hidden(node.name) and rule is None) or (
        rule and rule.is_statement and not node.sources
    )
    return (1, 0) if declares else (2, getattr(rule, "rank", -1))


def _statement(node: Node, notations: list[str]) -> tuple[str, str]:
    if node.definition is not None:
        return node.definition.notation, describe_definition(node.name, node.definition)
    for notation in notations:
        if (statement := NOTATIONS[notation].write_assignment(node.name, node.value)) is not None:
            return notation, statement
    note = f"# {write_name(node.name)} holds {brief(node.value)}, which a script cannot write"
    return "python", note


def text_of(step: Step) -> str:
    step.text = step.text or words(step.requests)
    return step.text


def words(requests: list[Request]) -> str:
    return "\n".join(
        request
        if isinstance(request, str)
        else f"{write_name(request[0])} = {brief(request[1], _WIDEST_VALUE_IN_HISTORY)}"
        for request in requests
    )
