"""Asking a what-if."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakMethod, ref

from definitive._engine.settle import settling_here
from definitive._questions.fork import Fork
from definitive._tables import places
from definitive._workspace import Workspace
from definitive.errors import DefinitiveError, LimitError, _MissingError
from definitive.values._kinds import ATOMS

T = TypeVar("T")


class Spare:
    """The last fork that was made from a graph. What-ifs often come in a row, with other values for
    the same names. Those are then only assignments, and as quick as any."""

    def __init__(self, graph: Workspace) -> None:
        self.drop()
        graph.changes.listeners.append(WeakMethod(self.drop))

    def drop(self, *_: object) -> None:
        self.fork: Fork | None = None
        self.moment: object = None
        self.user: Callable[[], object] = lambda: None


def moment_of(graph: Workspace) -> tuple[Any, ...]:
    """Something that stays equal for as long as a fork of the graph stays true."""
    if graph.running and graph.running.tracked:
        return id(run := graph.tracker.this_run), run
    entries = len(graph.journal.nodes)
    return graph.changes.history.latest, entries, entries and graph.savepoints


class Supposition:
    """Some values that are supposed of a model, as it is when it is first asked."""

    def __init__(self, real: Workspace, supposed: dict[str, Any]) -> None:
        self.real, self.supposed, self._host = real, supposed, real
        self._fork: Fork | None = None
        self._moment: object = None

    def _begin(self) -> None:
        real = self.real
        if outer := real.fork:
            self._host, self.supposed = outer, _merged(outer.supposed, self.supposed)
            outer.askers.update(filter(None, [outer.running]))
        elif settling_here.get() is not real:
            real.tracker.warn("asks a what-if of another model", "Make that model a Part.")
        self._moment = moment_of(real)

    def ask(self, work: Callable[[Fork], T], others: dict[str, Any] | None = None) -> T:
        """Work something out. `others` are further values to suppose, from now on."""
        with self.real.changes.question():
            if self._moment is None:
                self._begin()
            elif moment_of(self.real) != self._moment:
                raise DefinitiveError(
                    "The model has changed since this what-if was asked. Call what_if again."
                )
            if others:
                self.supposed = _merged(self.supposed, others)
            # A fork that is stopped half-way is never used again.
            fork, self._fork = self._fork, None
            if fork is None or fork.supposed is not self.supposed:
                fork = self._fit(fork)
                fork.enter(lambda it: it.suppose(self.supposed))
            try:
                answer = fork.enter(work)
            except LimitError:
                self._spare().drop()
                fork.empty()
                raise
            self._fork = fork
            self._offer(fork)
            return answer

    def _spare(self) -> Spare:
        spare: Spare | None = self._host.machines.get("what if")
        return spare or self._host.machines.setdefault("what if", Spare(self._host))

    def _offer(self, fork: Fork) -> None:
        spare = self._spare()
        spare.fork, spare.moment, spare.user = fork, self._moment, ref(self)

    def _fit(self, fork: Fork | None) -> Fork:
        spare = self._spare()
        if fork is None and spare.user() is None and spare.moment == self._moment:
            fork = spare.fork
        spare.drop()
        if fork is not None and [*fork.supposed] == [*self.supposed]:
            is_plain = ATOMS.issuperset(map(type, self.supposed.values()))
            # Which row a cell is in may depend on the other values, and so differ from last time.
            if is_plain and (len(self.supposed) == 1 or not any("[" in n for n in self.supposed)):
                return fork
        return Fork(self.real, getattr(self._host, "depth", 0) + 1)


def _merged(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Values are supposed in order, so a name that is given again moves to the end."""
    return {name: value for name, value in earlier.items() if name not in later} | later


def value_of(name: str, fork: Fork) -> Any:
    """The value of an observable or a cell."""
    place = places.locate(fork, name)
    if place and place.key is not None:
        return places.read(fork, place)
    if not fork.node(name).given and name not in fork.real.nodes and fork.asker is None:
        raise _MissingError(fork.subject.unknown(name))
    return fork.read(name)
