"""A model's history, for a page that shows it, travels in it and joins its steps."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, cast
from weakref import WeakMethod

from definitive._engine import journal
from definitive._model.script import text_of
from definitive._questions import trace
from definitive._workspace import Workspace

# A step of the history. It can only be compared, hashed and given back to a `History`.
Step: TypeAlias = object


@dataclass(frozen=True)
class Change:
    """One change, undo or redo. Two are equal only if they are the same one."""

    _journal: journal.Journal
    _is_undo: bool = field(default=False, compare=False)

    @property
    def is_empty(self) -> bool:
        return not self._journal.nodes

    def names(self) -> set[str]:
        """Those that it set or recomputed, hidden ones included."""
        return {node.name for node in self._journal.nodes}

    def touches(self, names: Container[str]) -> bool:
        return any(node.name in names for node in self._journal.nodes)

    def redefines(self) -> bool:
        """Whether it made, replaced or removed a definition."""
        entries = zip(self._journal.nodes, self._journal.olds, strict=True)
        edits = ((node, old) for node, old in entries if type(old) is journal.State)
        return any(old.definition or node.definition for node, old in edits)


class Event(NamedTuple):
    """One thing that a change did: it set an observable, or it recomputed one."""

    name: str
    old: Any
    new: Any
    is_recomputed: bool


class Subscription:
    """The model holds this weakly, so a page that has been closed can be collected."""

    def __init__(self, graph: Workspace, callback: Callable[[Change], None]) -> None:
        self._callback = callback
        graph.changes.listeners.append(WeakMethod(self._notify))

    def _notify(self, record: journal.Journal) -> None:
        self._callback(Change(record))


class History:
    def __init__(self, graph: Workspace) -> None:
        self._graph, self._history = graph, graph.changes.history

    @property
    def steps(self) -> Sequence[Step]:
        """Oldest first: those that are done, and then those that could be redone."""
        return self._history.steps

    @property
    def done(self) -> int:
        return len(self._history.steps) - self._history.undone

    @property
    def last_done(self) -> Step | None:
        return self._history.next_step(back=True)

    @property
    def can_redo(self) -> bool:
        return self._history.undone > 0

    def text_of(self, step: Step) -> str:
        return text_of(cast(journal.Step, step))

    def requests_of(self, step: Step) -> Sequence[journal.Request]:
        """What was asked for: each is a text, or the name and the value of an assignment."""
        return cast(journal.Step, step).requests

    def change_of(self, step: Step) -> Change:
        """The change that last did it or undid it."""
        return Change(cast(journal.Step, step).journal)

    @property
    def latest(self) -> Change:
        return Change(self._history.latest, self._history.went_back)

    def events(self) -> list[Event]:
        """What the latest change did, in order."""
        return [Event(each.node.name, *each[1:]) for each in trace.happenings(self._graph)]

    def make_latest(self, change: Change) -> None:
        """The model must be just as that change left it."""
        self._history.latest, self._history.went_back = change._journal, change._is_undo

    def drop_last_step(self) -> None:
        """Undo it, and leave nothing to redo."""
        history = self._history
        try:
            self._graph.changes.undo_or_redo(back=True)
        finally:  # A watcher may raise after the step has been undone.
            history.steps, history.undone = history.steps[: self.done], 0

    def join_last_steps(self) -> None:
        """Make the last two steps one, which is described as the later was."""
        later, earlier, both = self._history.steps.pop(), self._history.steps[-1], journal.Journal()
        both.nodes = earlier.journal.nodes + later.journal.nodes
        both.olds = earlier.journal.olds + later.journal.olds
        earlier.requests, earlier.text = later.requests, later.text
        earlier.journal, earlier.total = both, later.total
        self._history.latest = both

    def clear(self) -> None:
        self._graph.changes.restart()
