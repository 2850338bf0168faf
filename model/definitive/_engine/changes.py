"""A change is whole or absent: edit, settle, tell the watchers, and record one step."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Protocol
from weakref import WeakMethod

from definitive._engine.graph import Graph
from definitive._engine.history import History, Request, Step
from definitive._engine.journal import (
    Happening,
    Journal,
    Recomputation,
    Sweep,
    happenings,
    spelled_out,
)
from definitive.errors import DefinitiveError, LimitError
from definitive.values import _same


class Audience(Protocol):
    """Whoever wants to know what changed."""

    def is_present(self) -> bool:
        """Whether anyone might want to hear of a change."""

    def hear(self, journal: Journal) -> None:
        """Take note of these entries, which lead up to the present, settled state."""

    def calls(self) -> Iterator[Callable[[], None]]:
        """The calls that are due, including those that `hear` makes due meanwhile."""

    def dismiss(self) -> None:
        """Drop the calls that are still due."""


class Changes:
    """The changes made to one graph."""

    def __init__(self, graph: Graph, audience: Audience) -> None:
        self.graph = graph
        self.audience = audience
        self.history = History()
        # The changes that are open, outermost first. Only that one is told and recorded.
        self.open: list[Change] = []
        # Stands there for a change that is made without a `with` block.
        self.placeholder = Change(self, "placeholder")
        self.requests: list[Request] = []
        # The last change, whether or not the history kept it.
        self.last = Step([], [])
        self._went_back = False
        # Views, which hear of the end of every change, even one that altered no value.
        self.listeners: list[WeakMethod[Callable[[], None]]] = []

    @property
    def latest(self) -> Journal:
        return self.last.journal

    def happenings(self) -> list[Happening]:
        """What the change in progress, or else the last one, did, in order."""
        with self.graph.lock:
            found = happenings(self.graph.journal or self.latest)
            # An undo works from effects back to causes. It reads better from the causes on.
            return found if self._went_back and not self.graph.journal else found[::-1]

    def trace(self) -> tuple[Recomputation, ...]:
        return tuple(
            Recomputation(node.name, old, new, not _same(old, new))
            for node, old, new, recomputed in self.happenings()
            if recomputed
        )

    def clear(self) -> None:
        """Make the present state the one from which the model starts."""
        self.history.clear()
        self.last = Step([], [])

    def undo(self) -> bool:
        return self._travel(self.history.done, self.history.undone)

    def redo(self) -> bool:
        return self._travel(self.history.undone, self.history.done)

    def _travel(self, origin: deque[Step], destination: deque[Step]) -> bool:
        with self.graph.lock:
            if self.open:
                raise DefinitiveError(
                    "Undo and redo cannot be used inside a batch, a watcher or a definition. "
                    "Call them when that change has ended."
                )
            if not origin:
                return False
            step = origin.pop()
            self.last, step.journal = step, self.graph.reverse(step.journal)
            self._went_back = destination is self.history.undone
            destination.append(step)
            self.open.append(Change(self))
            try:
                errors = self._announce(step.journal)
            finally:
                self.close()
            if errors:
                raise errors[0]
            return True

    def finish(self, *, complete: bool = False, sweep: Sweep | None = None) -> None:
        """End the outermost change. `sweep` is what a plan has already done for it."""
        graph = self.graph
        requests, brief, length = self.requests.copy(), None, 0
        try:
            if sweep := sweep or (graph.assigned and graph.sweep()) or None:
                brief = Step(requests, graph.journal, sweep)
                if not (graph.queue or graph.agenda.actions or self.audience.is_present()):
                    return self.keep(brief)
                graph.journal = graph.journal + spelled_out(sweep)
                length = len(graph.journal)
            if graph.queue or graph.agenda.sample:
                self._settle()
            graph.busy = False
        except BaseException:
            graph.roll_back(0, was_settled=True)
            raise
        try:
            errors = self._announce(graph.journal) if complete else self._tell()
        except BaseException:
            # A limit or an interrupt. Some watchers have acted on a change that is now refused.
            self.audience.dismiss()
            self._announce(graph.roll_back(0, was_settled=True))
            raise
        if brief and len(graph.journal) == length and not graph.in_place.irreversible:
            self.keep(brief)  # It says the same in far less memory.
        else:
            self._record(requests)
        if errors:
            raise errors[0]

    def close(self) -> None:
        graph = self.graph
        self.open, self.requests, graph.journal, graph.busy = [], [], [], False
        # Going back marks a held agenda as due, but it had settled in the state gone back to.
        graph.agenda.due = False
        graph.in_place.reset()
        self.audience.dismiss()
        for reference in self.listeners.copy():
            if listener := reference():
                listener()
            else:
                self.listeners.remove(reference)

    def _settle(self) -> None:
        self.graph.settle()
        if self.graph.agenda.later:
            self.graph.agenda.finish()

    def _tell(self) -> list[Exception]:
        """Call every watcher that is due. What they assign joins this change."""
        graph, errors = self.graph, []
        self.audience.hear(graph.journal)
        heard, asked = len(graph.journal), len(self.requests)
        for call in self.audience.calls():
            try:
                call()
            except LimitError:
                raise
            except Exception as error:
                errors.append(error)
            if graph.busy or len(graph.journal) != heard or len(self.requests) != asked:
                self._settle()
                self.audience.hear(graph.journal[heard:])
                heard, asked = len(graph.journal), len(self.requests)
        return errors

    def _announce(self, journal: Journal) -> list[Exception]:
        """Tell the watchers of a return to an earlier state.

        That state already holds whatever they assigned then, so what they assign now is dropped.
        """
        errors, length = [], len(self.graph.journal)
        self.audience.hear(journal)
        for call in self.audience.calls():
            try:
                call()
            except Exception as error:
                errors.append(error)
            finally:
                self.graph.roll_back(length, was_settled=True)
        return errors

    def keep(self, step: Step) -> None:
        self.last, self._went_back = step, False
        self.history.add(step)
        if self.graph.meter.ledger.held:
            self.graph.meter.make_room(self.history.drop_oldest)

    def _record(self, requests: list[Request]) -> None:
        journal = self.graph.journal
        self.last, self._went_back = Step(requests, journal), False
        if self.graph.in_place.irreversible:
            # Going back would pair old results with a value that cannot go back.
            self.history.clear()
        elif any(type(entry) is not tuple or entry[1] is not entry[0].value for entry in journal):
            self.keep(self.last)


class Change:
    """A `with` block whose edits all stand or all fall. Blocks nest.

    `request` is how the history describes the block; by default its inner blocks describe it.
    A `complete` change brings back a whole state, to which the watchers may add nothing.
    """

    __slots__ = ("_changes", "_length", "_requests", "_was_settled", "complete", "request")

    def __init__(
        self, changes: Changes, request: Request | None = None, complete: bool = False
    ) -> None:
        self._changes = changes
        self.complete = complete
        self.request = request

    def __enter__(self) -> None:
        changes, graph = self._changes, self._changes.graph
        graph.lock.acquire()
        if graph.settling:
            graph.lock.release()
            raise DefinitiveError(
                "A definition may not change the model. Return a value, or assign from a watcher."
            )
        if not changes.open or not any(outer.request for outer in changes.open):
            graph.meter.reset()  # A script is timed whole; the owner's own batch, edit by edit.
        if graph.assigned and graph.agenda.sample:
            graph.queue_assigned()  # That goes in the journal, and must not fall with this block.
        # The outermost change answers for all that is in the journal.
        self._length = len(graph.journal) if changes.open else 0
        self._was_settled = not (graph.busy and changes.open)
        self._requests = len(changes.requests)
        changes.open.append(self)
        graph.agenda.recorded = False

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        changes, graph = self._changes, self._changes.graph
        outermost = len(changes.open) == 1
        try:
            if error is not None:
                graph.roll_back(self._length, was_settled=self._was_settled)
                del changes.requests[self._requests :]
                return
            if self.request is not None:
                changes.requests[self._requests :] = [self.request]
            if outermost:
                changes.finish(complete=self.complete)
        finally:
            try:
                if outermost:
                    changes.close()
                else:
                    changes.open.pop()
            finally:
                graph.lock.release()
