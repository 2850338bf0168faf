"""An observable shadows a built-in, so formulas change their meaning as it comes and goes."""

from __future__ import annotations

from definitive._engine.node import Node
from definitive._formula.formula import Formula
from definitive._notations import NOTATIONS, eden
from definitive._observables.catalog import Catalog
from definitive._tables.layout import dissolve, rebind

_BUILTINS = frozenset(eden.CALLED).union(*(notation.BUILTINS for notation in NOTATIONS.values()))


def reread(catalog: Catalog, name: str) -> None:
    """`name` has come or gone. If it is a built-in's too, formulas change their meaning."""
    if (word := catalog.local_name(name)) not in _BUILTINS:
        return
    graph = catalog.graph
    nodes = graph.in_order(hidden=True)
    users = [n for n in nodes if n.definition and word in n.definition.builtins]
    rebind(graph, users)
    for node in nodes if word == "table" else ():
        rule = node.written
        if node.role == "table" and rule and _is_only_a_call(catalog, node, name):
            dissolve(graph, node.definition)  # type: ignore[arg-type]
            graph.subject.bind(node.name, rule.placed(table="", itself=""))  # type: ignore[attr-defined]
        elif node in users and not node.role and rule:
            graph.subject.bind(node.name, rule)


def _is_only_a_call(catalog: Catalog, node: Node, function: str) -> bool:
    """Whether `x is table(...)` was a call of a function that has only now been given."""
    formula, is_bare = node.written, not any(column.written for column in node.sources[1:])
    is_read_there = isinstance(formula, Formula) and formula.scope.home + "table" == function
    is_plain = node.name not in catalog.declared and node.name != function
    return is_read_there and is_plain and is_bare and catalog.graph.given(function)
