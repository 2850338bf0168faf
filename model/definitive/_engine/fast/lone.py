"""The commonest change of all: one plain value assigned to an input that has a plan.

`Change` would do the same, but its generality costs more than a small model's whole plan.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from definitive._engine.changes import Changes
from definitive._engine.history import Step
from definitive._engine.journal import Edited, Sweep, spelled_out
from definitive._engine.node import Node
from definitive.values import _ATOMS


def assign_alone(
    changes: Changes, node: Node, value: Any, otherwise: Callable[[Node, Any, Any], None]
) -> bool:
    """Make that change, or return False having done nothing.

    If checking the value shows that there is more to it, `otherwise` is given the node, the value
    offered and the value admitted.
    """
    graph, offered = changes.graph, value
    with graph.lock:
        plan, old = graph.plans.single.get(node), node.value
        if plan is None or type(value) not in _ATOMS or type(old) not in _ATOMS:
            return False
        if changes.open or graph.tracker.cyclic or not plan.can_run():
            return False
        graph.agenda.recorded = False
        graph.meter.reset()
        sweep: Sweep = []
        # What a check of the owner's assigns, or a formula tries to, is part of this change.
        changes.open.append(changes.placeholder)
        try:
            if node.admit is not None:
                value = node.admit(value)
            # Equal values, and NaN, are left to the careful comparison of the usual way.
            if is_alone := type(value) in _ATOMS and value != old == old and not changes.requests:
                graph.busy = graph.settling = True
                graph.journal.append(tuple.__new__(Edited, (node, old, True, None, ())))
                node.value = value
                plan.run({node: old}, sweep)
        except BaseException:
            graph.settling = False
            graph.journal += spelled_out(sweep)
            graph.roll_back(0, was_settled=True)
            changes.close()
            raise
        graph.settling = False
        if not is_alone:
            changes.open, changes.requests = [], []
            otherwise(node, offered, value)
        elif plan.has_sequel or changes.listeners or changes.audience.is_present():
            changes.requests.append((node.name, offered))
            try:
                changes.finish(sweep=sweep)
            finally:
                changes.close()
        else:
            changes.keep(Step([(node.name, offered)], graph.journal, sweep))
            changes.open, graph.journal, graph.busy = [], [], False
        return True
