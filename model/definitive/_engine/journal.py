"""The record of a change: enough to reverse it, and to tell afterwards what it did.

A journal is a list of entries in the order in which things happened. Each entry starts with a
node and the value that the node had before.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from definitive._engine.node import Definition, Node

# By far the commonest entry, so it is a bare pair.
Recomputed: TypeAlias = tuple[Node, Any]


class Edited(NamedTuple):
    """A node was assigned, defined or forgotten, or its sources changed."""

    node: Node
    value: Any
    given: bool
    definition: Definition | None
    sources: tuple[Node, ...]


class Mutated(NamedTuple):
    """A node's list, dict or set was changed in place. `value` is a copy of its old contents."""

    node: Node
    value: Any


class Aside(NamedTuple):
    """Some state outside the nodes changed. `swap` puts `value` back, and returns what it found."""

    node: Node
    value: Any
    swap: Callable[[Any], Any]


NOWHERE = Node("", -1)
"""The node of every `Aside`."""

Journal: TypeAlias = list[Recomputed | Edited | Mutated | Aside]

NOT_RUN = object()
# The fast path's shorthand for many `Recomputed` entries: nodes, beside their old values.
Sweep: TypeAlias = list[tuple[list[Node], list[Any]]]


def spelled_out(sweep: Sweep) -> Journal:
    pairs = (zip(nodes, olds, strict=True) for nodes, olds in sweep)
    return [entry for stretch in pairs for entry in stretch if entry[1] is not NOT_RUN]


@dataclass(frozen=True, slots=True)
class Recomputation:
    """One run of one definition."""

    name: str
    old: Any
    new: Any
    changed: bool


class Happening(NamedTuple):
    """An entry, with the value that it led to."""

    node: Node
    old: Any
    new: Any
    recomputed: bool


def happenings(journal: Journal) -> list[Happening]:
    """The entries of the latest journal, last first. The newest values are still in the nodes."""
    later: dict[Node, Any] = {}
    found = []
    for entry in reversed(journal):
        node, old = entry[0], entry[1]
        found.append(Happening(node, old, later.get(node, node.value), type(entry) is tuple))
        later[node] = old
    return found
