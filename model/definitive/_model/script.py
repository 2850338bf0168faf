"""`model.script`: the model as a script, and its history."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from definitive._engine import order
from definitive._engine.journal import Request, Step
from definitive._engine.node import Node
from definitive._limits.limits import Limits
from definitive._model.introduction import opening_comment
from definitive._notations import run_script
from definitive._notations.heads import write_name, write_path
from definitive._notations.python import write_description
from definitive._notations.run import Ended, Run
from definitive._observables.definitions import review
from definitive._observables.namespace import Namespace
from definitive._observables.observables import Observables
from definitive._observables.restore import forget, restore
from definitive._questions import why
from definitive._questions.trace import Recomputation, trace
from definitive._storage.script_text import as_script
from definitive._tables import relations
from definitive._workspace import Workspace, is_hidden
from definitive.errors import ScriptError
from definitive.values._descriptions import DETAILS
from definitive.values._text import brief

_WIDEST_VALUE_IN_HISTORY = 200
# For an option of `describe` that is left out, as None clears one.
_SAME: Any = type("Same", (), {"__repr__": lambda _: "<as it is>"})()


@dataclass(frozen=True, slots=True)
class PastChange:
    """One step of the history."""

    text: str


class Script:
    """Everything that can be done with a model besides `define`, `batch` and `why`."""

    __slots__ = ("_namespace", "_observables")

    def __init__(self, namespace: Namespace) -> None:
        self._namespace, self._observables = namespace, namespace.observables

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
        return run(self._observables, text, notation, Run(self._namespace, input, output))

    def undo(self) -> bool:
        """Take back the last change. Returns False if there is none."""
        return self._observables.changes.undo_or_redo(back=True)

    def redo(self) -> bool:
        """Make again the last change that was undone. Returns False if there is none."""
        return self._observables.changes.undo_or_redo(back=False)

    @property
    def history(self) -> tuple[PastChange, ...]:
        """The changes that can be undone, oldest first."""
        with self._observables.graph.changes.lock.held():
            history = self._observables.changes.history
            done = history.steps[: len(history.steps) - history.undone]
            return tuple(PastChange(text_of(step)) for step in done)

    @property
    def trace(self) -> tuple[Recomputation, ...]:
        """What the last change recomputed, in order."""
        return trace(self._observables.graph)

    @property
    def limits(self) -> Limits:
        """The limits on time and size. Set a field to raise it."""
        return self._observables.graph.meter.limits

    def restore(self, name: str) -> None:
        """Give an observable the definition, or the default value, that its class declares.

        For a cell, take back its override; for a column, all of them.
        """
        restore(self._observables, self._namespace.in_full(name))

    def describe(
        self,
        name: str,
        *,
        label: str | None = _SAME,
        doc: str | None = _SAME,
        format: str | None = _SAME,  # noqa: A002
        bounds: tuple[Any, Any] | None = _SAME,
        step: float | None = _SAME,
        choices: Sequence[Any] | None = _SAME,
        precedence: float | None = _SAME,
    ) -> None:
        """Give any observable what a class would declare. An option that is left out stays as it
        is, and None clears it. Bounds and choices are enforced, on each cell of a column."""
        given = (label, doc, format, bounds, step, choices, precedence)
        details = {key: v for key, v in zip(DETAILS, given, strict=True) if v is not _SAME}
        observables, name = (
            self._observables,
            self._observables.true_name(self._namespace.in_full(name)),
        )
        with observables.change(write_description(write_path(observables.graph, name), details)):
            observables.annotate(name, details, may_widen=True)

    def forget(self, name: str) -> None:
        """Remove an observable that was added at run time. What reads it becomes UNDEFINED."""
        forget(self._observables, self._namespace.in_full(name))

    def formula(self, name: str) -> str | None:
        """The text of a definition; None for a value, or for a definition written in Python."""
        if self._cell(name):
            return why.explain(self._observables, self._namespace.in_full(name)).formula
        definition = self._namespace.find(name).definition
        return None if definition is None else definition.text

    def sources(self, name: str, *, transitive: bool = False) -> tuple[str, ...]:
        """What an observable or a cell reads, or all that it depends on, nearest first."""

        def of_cell(column: Node, row: int) -> list[str]:
            return [*why.cell_sources(self._observables, column, row)[0]]

        return self._neighbours(name, of_cell, relations.sources_of, order.sources_of, transitive)

    def dependents(self, name: str, *, transitive: bool = False) -> tuple[str, ...]:
        """What reads an observable or a cell, or all that depend on it, nearest first."""
        of_cell = partial(relations.cell_readers, self._observables.graph)
        return self._neighbours(
            name, of_cell, relations.dependents_of, order.dependents_of, transitive
        )

    def _cell(self, name: str) -> tuple[Node, int] | None:
        return relations.cell_named(self._observables.graph, self._namespace.in_full(name))

    def _neighbours(
        self,
        name: str,
        of_cell: Callable[[Node, int], list[str]],
        relation: Callable[[Workspace, Node], list[Node]],
        edges: order.Neighbours,
        transitive: bool,
    ) -> tuple[str, ...]:
        """To go all the way takes the graph's own `edges` too, as from rows to their columns."""
        with self._observables.graph.changes.lock.held():
            self._observables.changes.settle()
            graph, step = self._observables.graph, partial(relation, self._observables.graph)
            if cell := self._cell(name):
                names, starts = of_cell(*cell), []
                seen = {f"{cell[0].name}[{cell[1]}]", *names}
                for each in names if transitive else ():
                    if cell := relations.cell_named(graph, each):
                        names += (further := [n for n in of_cell(*cell) if n not in seen])
                        seen.update(further)
                    else:
                        starts.append(graph.nodes[each])
            else:
                starts = [self._namespace.find(name)]
                names = [] if transitive else [neighbour.name for neighbour in step(starts[0])]
            if transitive:
                names += (n.name for n in order.reachable(starts, lambda n: [*step(n), *edges(n)]))
            return tuple(n.removeprefix(self._namespace.home) for n in names if not is_hidden(n))

    def __str__(self) -> str:
        with self._observables.graph.changes.lock.held():
            nodes = self._observables.graph.in_order(hidden=True)
            return as_script(
                self._observables, [n for n in nodes if n.name.startswith(self._namespace.home)]
            )

    __repr__ = __str__


def run(observables: Observables, text: str, notation: str, run: Run) -> str:
    is_first = not observables.graph.nodes
    try:
        with run.listening(), observables.change(request := text.strip() or "# nothing"):
            observables.graph.meter.hold_copy(request)  # The history holds it.
            run.notation = notation
            with suppress(Ended):
                run.notation = run_script(text, notation, run)
            observables.graph.agenda.finish()
            doubts, run.doubts = run.doubts, {}
            for name, placed in doubts.items():
                if error := review(observables, observables.true_name(name)):
                    raise placed(error)
    except ScriptError as refusal:
        refusal.output = "".join(run.printed)
        raise
    if is_first:
        observables.comment = opening_comment(text)
    return "".join(run.printed)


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
