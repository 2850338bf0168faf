"""A model's graph as a flat list, for pickle and deepcopy. A copy starts with no history."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from definitive._engine.journal import Edited
from definitive._engine.limits import Limits
from definitive._engine.node import Definition
from definitive._model.core import Core


@dataclass
class Snapshot:
    limits: Limits
    # Name, value, whether given, definition and the names of its sources. A definition of True
    # stands for the class's own method, which pickle could not find by its name.
    rows: Sequence[tuple[str, Any, bool, Definition | bool | None, tuple[str, ...]]]


def snapshot(core: Core) -> Snapshot:
    with core.graph.lock:
        core.graph.settle()
        rows = [
            (
                node.name,
                node.value,
                node.given,
                (node.tracked and core.follows_own_rule(node)) or node.definition,
                tuple(source.name for source in node.sources),
            )
            for node in core.graph.in_order()
        ]
        return Snapshot(replace(core.graph.meter.limits), rows)


def rebuild(core: Core, snapshot: Snapshot) -> None:
    """Put every node in its recorded state. No definition runs, so none can give a new answer."""
    core.declare()
    core.graph.meter.limits = snapshot.limits
    nodes = {row[0]: core.graph.node(row[0]) for row in snapshot.rows}
    states = [
        Edited(
            nodes[name],
            value,
            given,
            core.own_rule(name) if isinstance(rule, bool) else rule,
            tuple(nodes[source] for source in sources),
        )
        for name, value, given, rule, sources in snapshot.rows
    ]
    core.graph.reverse(list(reversed(states)))
