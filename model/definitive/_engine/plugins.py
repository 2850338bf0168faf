"""What the engine asks of its two plug-ins: the limits, and EDEN's queues."""

from __future__ import annotations

from typing import Any, Protocol

from definitive._engine.node import Node


class Meter(Protocol):
    """Holds changes to limits, by raising `LimitError`."""

    def start(self) -> None:
        """Give what follows a fresh allowance."""

    def count(self, observables: int) -> None:
        """The graph now has this many nodes."""

    def replaced(self, old: Any) -> None:
        """A node's old value has passed to the history."""

    def trim(self, steps: list[Any], nodes: dict[str, Any]) -> None:
        """Drop the oldest steps of the history, if memory is short."""


class Scheduler(Protocol):
    """Decides when the definitions that are marked `scheduled` run."""

    @property
    def due(self) -> bool:
        """Whether it needs `drain` to be called."""

    def edited(self, node: Node) -> None:
        """A node has been given another value or definition, or has been forgotten."""

    def announce(self, node: Node) -> None:
        """A node has a value, perhaps equal to its last, of which its dependents should hear."""

    def drain(self) -> None:
        """Run what can be run now, and give the graph what must wait for its height."""

    def visit(self, node: Node) -> None:
        """Everything lower than this scheduled node has settled."""

    def act(self) -> None:
        """Every definition has settled."""

    def finish(self) -> None:
        """The change is about to end."""
