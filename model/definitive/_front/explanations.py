"""How an observable or a cell came by its value, in pieces that a page can draw."""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from definitive._engine.node import Node
from definitive._formula.methods import Method
from definitive._front.observables import is_function, observable_of
from definitive._front.tables import Tables
from definitive._observables.observables import Observables
from definitive._questions import why
from definitive._tables import overrides, relations
from definitive.errors import DefinitiveError

_LONGEST_CALCULATION = 2_000


class Piece(NamedTuple):
    """A stretch of a formula's text, or else the value of the source called `name`."""

    text: str
    name: str | None
    # Whether it is in a branch that the present values do not take.
    is_untaken: bool


class Explanation(NamedTuple):
    # The formula, with values in place of names.
    calculation: list[Piece]
    remarks: list[str]
    # The source of a definition that is written in Python.
    code: str | None
    # These two are for a cell only.
    reads: list[str]
    readers: list[str]


def of_observable(observables: Observables, node: Node, hidden: Set[str]) -> Explanation:
    rule = node.written
    calculation = _calculation(observables, node, rule.mentions() if rule else (), hidden)
    code = rule.source() if isinstance(rule, Method) else None
    return Explanation(calculation, why.remarks(observables, node), code, [], [])


def of_cell(observables: Observables, column: Node, row: int, hidden: Set[str]) -> Explanation:
    sources: dict[str, object] = {}
    mentions: why.Mentions = ()
    with suppress(DefinitiveError):  # Working the cell out again may pass a limit.
        sources, mentions = why.cell_sources(observables, column, row)
    is_overridden = row in overrides.overrides_of(observables.graph, column.name)
    calculation = [] if is_overridden else _calculation(observables, column, mentions, hidden)
    readers = relations.cell_readers(observables.graph, column, row)
    return Explanation(
        calculation, why.cell_remarks(observables, column, row), None, [*sources], readers
    )


def _calculation(
    observables: Observables, node: Node, mentions: why.Mentions, hidden: Set[str]
) -> list[Piece]:
    rule, graph = node.written, observables.graph
    if rule is None or rule.is_statement or why.asks(rule):
        return []
    text = rule.text or ""
    names_no_source = rule.tracked and not rule.names and not mentions
    if names_no_source or not 0 < len(text) <= _LONGEST_CALCULATION:
        return []
    untaken = []
    # Which branch is taken would say something about a hidden source.
    if node.definition and hidden.isdisjoint(source.name for source in node.sources):
        graph.meter.start()
        untaken = node.definition.untaken(graph, node)
    names, done = {}, 0
    for start, end, name in sorted(mentions):
        source = observable_of(graph.node(name))
        # A function reads best by its name, and a name inside `prev(...)` is covered already.
        if start >= done and not (source.is_procedure or is_function(source.value)):
            names[start], done = (end, name), end
    cuts = {0, len(text), *names, *(end for end, _ in names.values())}
    pieces = []
    for start, end in pairwise(sorted(cuts.union(*untaken))):
        is_untaken = any(first <= start < last for first, last in untaken)
        if start in names:
            name = names[start][1]
            value = (Tables(graph).cell(name) or graph.node(name)).value
            operand = why.as_operand(value, why.in_format(observables, name, value))
            pieces.append(Piece(operand, name, is_untaken))
        else:
            pieces.append(Piece(text[start:end], None, is_untaken))
    return pieces
