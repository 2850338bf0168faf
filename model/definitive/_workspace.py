"""The graph as formulas and notations see it: the core, with its plug-ins and surroundings."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, Protocol

from definitive._engine.changes import Audience, Changes
from definitive._engine.graph import Graph
from definitive._engine.journal import State
from definitive._engine.node import Definition, Node
from definitive._engine.tracking import Tracker
from definitive._limits.meter import Meter
from definitive._ordered.agenda import Agenda
from definitive.values import Failure
from definitive.values._kinds import Foreign


def is_hidden(name: str) -> bool:
    """Whether it names a notation's own record, such as a declaration, which is no observable."""
    return "@" in name and (name[0] == "@" or ".@" in name)


class Container(Foreign):
    """A value that holds observables, which are named after its `home`."""

    __slots__ = ()

    home: str

    def member(self, key: str) -> str:
        return f"{self.home}.{key}" if self.home else key


class Console:
    """Where a model's own code prints when no script is running, as after an assignment."""

    # Raises if the code may not see the values of these names, as when one is a game's secret.
    vet: Callable[[Iterable[str]], None] | None = None

    def write(self, text: str) -> None:
        sys.stdout.write(text)

    def warn(self, text: str) -> None:
        """Report an error that stops nothing."""
        print(text, file=sys.stderr)

    def failed(self, failure: Failure) -> None:
        """A scheduled definition has just failed. Raising here stops all that would follow."""


class Subject(Protocol):
    """The model, for a notation that changes it. A change is already open."""

    model: Any
    graph: Workspace

    def store(self, name: str, value: Any) -> None: ...

    def bind(self, name: str, definition: Definition) -> None: ...

    def remove(self, name: str) -> bool: ...

    def run_within(self, text: str, notation: str, file: str | None = None) -> None: ...


class Workspace(Graph):
    meter: Meter

    def __init__(self, subject: Subject, audience: Audience) -> None:
        super().__init__(Meter(self))
        self.subject = subject
        self.changes = Changes(self, audience)
        self.tracker = Tracker(self, self.changes.refresh)
        self.agenda = Agenda(self, self.meter.tick, lambda failure: self.console.failed(failure))
        self.console = Console()
        # For each notation that runs code, its own state.
        self.machines: dict[str, Any] = {}

    def put(self, node: Node, state: State) -> None:
        if state.definition is not None and state.definition.scheduled:
            self.scheduler = self.agenda  # A model with no use for it should not pay for it.
        super().put(node, state)

    def in_order(self, *, hidden: bool = False) -> list[Node]:
        with self.changes.lock.held():
            nodes = [node for node in self.nodes.values() if hidden or not is_hidden(node.name)]
        return sorted(nodes, key=attrgetter("serial"))

    def resolve(self, name: str) -> str:
        """The true name of a path that leads through a link to another container."""
        if "." not in name or name in self.nodes:
            return name
        found, *keys = name.split(".")
        for key in keys:
            node = self.tracker.mention(found) or self.nodes.get(found)
            holder = None if node is None else self.tracker.read(node)
            found = holder.member(key) if isinstance(holder, Container) else f"{found}.{key}"
        return found
