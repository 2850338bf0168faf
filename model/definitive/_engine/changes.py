"""A change is whole or absent: edit, settle, tell the watchers, and record one step.

Every change is made by `Changes._transaction`, be it an assignment, a batch, a script or an undo.
"""

from __future__ import annotations

from collections.abc import Callable, Sized
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from threading import get_ident
from typing import Any, Protocol
from weakref import WeakMethod

from definitive._engine.journal import History, Journal, OtherState, Request, State
from definitive._engine.locks import Block, Lock, Phases, finish
from definitive._engine.node import Node
from definitive._engine.settle import SettlingGraph
from definitive.errors import DefinitiveError, LimitError
from definitive.values._kinds import same

# The `with` blocks that this code is inside. An asyncio task inherits those of its creator.
_blocks_here: ContextVar[tuple[object, ...]] = ContextVar("blocks_here", default=())


class Observer(Protocol):
    """Whoever wants to know what changed."""

    @property
    def calls_due(self) -> Sized:
        """The calls that are due."""

    def note_entries(self, journal: Journal, start: int) -> None:
        """Take note of the entries from `start` on, which lead up to a settled state."""

    def call_next(self) -> None: ...

    def drop_calls(self) -> None:
        """Drop the calls that are still due."""


@dataclass(slots=True)
class Change:
    """A change that is open. Changes can nest: only the outermost calls watchers and is a step."""

    outer: Change | None
    # How things stood when it began, so that it can be rolled back. `length` is the journal's.
    journal: Journal
    length: int
    was_settled: bool
    savepoints: int
    requests: list[Request]
    # Whether one time limit covers it all. A batch has a fresh limit for each edit instead, so that
    # the time taken by the user's own code does not count.
    timed: bool
    # If it is a `with` block: a token, by which we know the asyncio tasks that are inside it.
    block: object = None
    # Whether it has settled, and is now calling the watchers.
    telling: bool = False
    # Whether nothing of it is left to roll back.
    is_over: bool = False


class Changes:
    """The changes made to one graph."""

    def __init__(self, graph: SettlingGraph, observer: Observer) -> None:
        self.graph, self.observer = graph, observer
        self.history = History()
        self.lock = Lock(lambda: not graph.settling and (self.open is None or self.open.telling))
        # The innermost change that is open.
        self.open: Change | None = None
        # Views, which hear of the end of every change, even one that altered no value.
        self.listeners: list[WeakMethod[Callable[[Journal], None]]] = []
        # How many entries of the journal the observer has been shown.
        self._noted = 0

    def make(self, request: Request | None, edit: Callable[..., object], *arguments: Any) -> None:
        """Call `edit` as one change. `request` is how the history describes it."""
        phases = self._transaction(request)
        try:
            next(phases)
            edit(*arguments)
            finish(phases)
        finally:
            phases.close()

    def block(self, request: Request | None = None, *, restoring: bool = False) -> Block:
        """A `with` block that is one change. With no request, the changes inside describe it.

        A `restoring` change brings back a whole state, as undo and `load` do. Its watchers are
        called, but whatever they assign is dropped.
        """
        return Block(partial(self._transaction, request, restoring, is_block=True))

    def undo_or_redo(self, *, back: bool) -> bool:
        """Undo or redo a step. Returns False if there is none."""
        with self.lock.held():
            if self.open or self.graph.fork:
                raise DefinitiveError(
                    "Undo and redo cannot be used inside a batch, a watcher or a definition. "
                    "Call them when that change has ended."
                )
            if step := self.history.next_step(back=back):
                record = partial(self.history.note_reversal, step, self.graph.journal, back=back)
                with Block(partial(self._transaction, None, restoring=True, record=record)):
                    self.graph.reverse(step.journal)
            return step is not None

    @property
    def is_editing(self) -> bool:
        """Whether this thread is inside a change, and the watchers have not had their turn."""
        is_open = self.lock.holder == get_ident() and not self.graph.settling
        return is_open and self.open is not None and not self.open.telling

    def restart(self) -> None:
        """Make the present state the one from which the model starts."""
        if not self.open:
            self.graph.journal = Journal()
            self.graph.altered.now.clear()
        self.history.restart(Journal())

    def settle(self) -> None:
        """Bring the open change, if there is one, up to date. The caller holds the lock."""
        if self.open:
            self._settle(self.open)

    def refresh(self, node: Node) -> Any:
        """The value of a node, once this thread's edits have settled or another's have ended."""
        with self.lock.held():
            if not self.graph.is_fresh(node):
                self.settle()
            return node.value

    def question(self) -> Block:
        """A `with` block that works something out from the settled graph, within the limits."""
        return Block(self._question)

    def _question(self) -> Phases:
        with self.lock.held():
            self.settle()
            if not (self.graph.settling or self.graph.fork or (self.open and self.open.timed)):
                self.graph.meter.start()
            yield

    def update_observer(self) -> None:
        """Let the observer note the entries that are new."""
        start, self._noted = self._noted, len(self.graph.journal.nodes)
        self.observer.note_entries(self.graph.journal, start)

    def _transaction(
        self,
        request: Request | None,
        restoring: bool = False,
        is_block: bool = False,
        record: Callable[[], None] | None = None,
    ) -> Phases:
        """One change, from taking the lock to releasing it.

        The caller makes its edits while this waits at the `yield`. If they raise, the caller closes
        this generator, which rolls them back. Undo and redo add no step to the history, so they
        give a `record` to be called instead.
        """
        me, change, errors = get_ident(), None, []
        takes_lock = self.lock.holder != me
        try:
            if takes_lock:
                self.lock.take(me)
            change = self._prepare(request, is_block)
            self.open, self.graph.busy = change, True
            if is_block:
                _blocks_here.set((*_blocks_here.get(), change.block))
            yield
            requests = change.requests if request is None else [request]
            if change.outer:
                change.outer.requests += requests
            else:
                self._settle(change, ending=True)
                self.update_observer()
                if self.observer.calls_due:
                    errors = self._tell(change, restoring)
                record() if record else self._record(requests)
            change.is_over = True
        except BaseException:
            if change and not change.outer and not self._is_final(change):
                self._take_back(change)
            raise
        finally:
            try:
                self._close(change, takes_lock)
            except BaseException:  # An interrupt has stopped it. To do it twice does no harm.
                self._close(change, takes_lock)
                raise
        if self.listeners and not change.outer:
            self.listeners = [reference for reference in self.listeners if reference()]
            for listener in filter(None, [reference() for reference in self.listeners]):
                listener(change.journal)
        if errors:
            raise errors[0]

    def _prepare(self, request: Request | None, is_block: bool) -> Change:
        graph, outer = self.graph, self.open
        if graph.settling or graph.fork:
            raise DefinitiveError(
                "A definition may not change the model. Return a value, or assign from a watcher."
            )
        if outer and outer.block and not outer.telling and outer.block not in _blocks_here.get():
            raise DefinitiveError(
                "Another task has a batch open on this model, and might yet take this change back "
                "with its own. Do not await inside a batch: get the values first, then open it."
            )
        if not (outer and outer.timed):
            graph.meter.start()
        graph.savepoints += 1
        if is_block and not outer:
            graph.copies.batch = graph.savepoints
        journal, timed = graph.journal, request is not None or bool(outer and outer.timed)
        was_settled, block = outer is None or graph.is_settled, object() if is_block else None
        length = len(journal.nodes)
        return Change(outer, journal, length, was_settled, graph.savepoints, [], timed, block)

    def _settle(self, change: Change, *, ending: bool = False) -> None:
        if not change.timed and not self.graph.settling:
            self.graph.meter.start()
        self.graph.settle()
        if ending and self.graph.scheduler:
            self.graph.scheduler.finish()

    def _tell(self, change: Change, restoring: bool) -> list[Exception]:
        """Call every watcher that is due. What they assign joins the change, or else is dropped."""
        graph, errors = self.graph, []
        change.telling, change.timed, change.requests = True, False, []
        while self.observer.calls_due:
            graph.busy = False  # If this is true after the call, the watcher has made a change.
            try:
                self.observer.call_next()
            except Exception as error:
                if isinstance(error, LimitError) and not restoring:
                    raise
                errors.append(error)
            if graph.busy and restoring:
                graph.roll_back(self._noted, was_settled=True)
                graph.journal.truncate(self._noted)
                self._settle(change)
            elif graph.busy:
                self._settle(change, ending=True)
                self.update_observer()
        return errors

    def _record(self, requests: list[Request]) -> None:
        graph, history = self.graph, self.history
        if _did_something(graph.journal):
            history.add(requests, graph.journal)
            graph.meter.trim(history.steps, graph.nodes)
        else:
            history.latest, history.went_back = graph.journal, False

    def _is_final(self, change: Change) -> bool:
        return change.journal is self.history.latest

    def _take_back(self, change: Change) -> None:
        """Roll back the outermost change, and tell any watchers who had heard of it."""
        graph, length = self.graph, len(self.graph.journal.nodes)
        self.open, change.timed, graph.busy = change, False, True
        graph.roll_back(0, was_settled=True)
        graph.copies.discard_edits(change.savepoints)
        with suppress(LimitError):
            # What follows from an edit that cannot be reversed must run again.
            if not graph.is_settled:
                self._settle(change)
            if self._noted:
                self.observer.drop_calls()
                self._noted = length
                self.update_observer()
                self._tell(change, restoring=True)
            change.is_over = True

    def _close(self, change: Change | None, took_lock: bool) -> None:
        """End a change, however far it got. This runs no definition and calls no watcher."""
        graph = self.graph
        if change and change.journal is graph.journal:
            if not change.is_over and not self._is_final(change):
                graph.roll_back(change.length, was_settled=change.was_settled)
                graph.journal.truncate(change.length)
                graph.copies.discard_edits(change.savepoints)
                self._noted = min(self._noted, change.length)
            if change.block:
                _blocks_here.set(tuple(b for b in _blocks_here.get() if b is not change.block))
            if change.outer:
                self.open = change.outer
            else:
                self.observer.drop_calls()
                graph.altered.now.clear()
                graph.copies.batch = 0
                self.open, self._noted, graph.journal, graph.busy = None, 0, Journal(), False
        if took_lock:
            self.lock.release(get_ident())


def _did_something(journal: Journal) -> bool:
    for place, old in enumerate(journal.olds):
        if type(old) is OtherState:
            if old.always_counts or not same(old.value, old.get()):
                return True
        elif type(old) is State or old is not journal.nodes[place].value:
            return True
    return False
