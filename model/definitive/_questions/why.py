"""`why`: how an observable came by its value."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape
from itertools import chain
from typing import Any

from definitive._engine.node import Definition, Node
from definitive._engine.order import reachable
from definitive._formula.advice import advice_on
from definitive._formula.backticks import written
from definitive._formula.formula import Formula
from definitive._formula.methods import Bound, Method
from definitive._formula.runtime.functions import Lambda
from definitive._notations.dasm.definitions import NEXT
from definitive._notations.eden import unsupported
from definitive._notations.heads import write_path
from definitive._notations.run import describe
from definitive._tables import keys, places
from definitive._tables.overrides import absent_columns, overrides_of, waiting_in
from definitive._tables.relations import cell_mentions, cells_read, sources_of
from definitive._tables.rules import Column
from definitive._workspace import Owner, is_hidden
from definitive.values._copies import copy_of
from definitive.values._faults import FAULTS, UNDEFINED, Failure, Flawed
from definitive.values._formats import formatted, glimpse
from definitive.values._text import brief, nearest

_MOST_NAMES_SHOWN = 12
_LONGEST_WORKED = 2_000

Mentions = tuple[tuple[int, int, str], ...]
# Gives the text for a name and its value, of at most so many characters.
Show = Callable[[str, Any, int], str]


@dataclass(frozen=True, repr=False)
class Why:
    """An observable at one moment. `sources` maps the name of each source to its value."""

    name: str
    value: Any
    formula: str | None
    sources: dict[str, Any]
    _text: str = field(compare=False)
    # The same for a notebook: with formats, and with the source of a definition in Python.
    _rich: str = field(compare=False)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        # The class stops a notebook from reading a pair of dollar signs as mathematics.
        return (
            f'<pre class="mathjax_ignore" style="white-space: pre-wrap">{escape(self._rich)}</pre>'
        )


def explain(observables: Owner, name: str) -> Why:
    graph = observables.graph
    with graph.changes.lock.held():
        if (place := places.locate(graph, name)) and place.row is not None:
            return _explain_cell(observables, place)
        observables.graph.changes.settle()
        node = observables.find(name)
        value = graph.tracker.read(node, copy=False)
        sources = {s.name: s.value for s in sources_of(graph, node) if not is_hidden(s.name)}
        rule, notes = node.written, remarks(observables, node)
        if node.role == "part":
            text = "\n".join([f"{node.name} is a part: a {type(value).__name__}", *notes])
            return Why(node.name, value, None, sources, text, text)
        return _told(
            observables, node.name, value, rule, sources, rule.mentions() if rule else (), notes
        )


def _told(
    observables: Owner,
    name: str,
    value: Any,
    rule: Definition | None,
    sources: dict[str, Any],
    mentions: Mentions,
    notes: list[str],
) -> Why:
    def text(show: Show) -> str:
        return "\n".join([*_working(name, value, rule, sources, mentions, show), *notes])

    plain, rich = (
        text(lambda _, value, width: brief(value, width)),
        text(partial(in_format, observables)),
    )
    source = f"\n\n{code}" if isinstance(rule, Method) and (code := rule.source()) else ""
    value, sources = copy_of((value, sources))
    return Why(name, value, rule.text if rule else None, sources, plain, rich + source)


def in_format(observables: Owner, name: str, value: Any, width: int = 60) -> str:
    """A value of that observable or cell, as pages and notebooks show it among other words."""
    place = places.locate(observables.graph, name) if name.endswith("]") else None
    is_cell = place is not None and place.row is not None
    form = observables.description(place.column if place and is_cell else name).format
    if observables.graph.role_of(name) == "column" and isinstance(value, tuple):
        return f"({glimpse(value, form)})"
    text = formatted(value, form)
    return brief(value, width) if text is None or len(text) > width else text


def seen_from(home: str, why: Why) -> Why:
    """With names as a part spells them."""
    sources = {name.removeprefix(home): value for name, value in why.sources.items()}
    return replace(why, name=why.name.removeprefix(home), sources=sources)


def _explain_cell(observables: Owner, place: places.Place) -> Why:
    graph = observables.graph
    value = places.read(graph, place)
    node = graph.nodes[place.column]
    if type(node.value) in FAULTS:
        return replace(explain(observables, node.name), name=place.name)
    row = places.position(place, len(node.value))
    name, rule = place._replace(row=row).name, node.written
    if row in overrides_of(graph, node.name):
        rule = None
    return _told(
        observables,
        name,
        value,
        rule,
        *cell_sources(observables, node, row),
        cell_remarks(observables, node, row),
    )


def cell_sources(observables: Owner, column: Node, row: int) -> tuple[dict[str, Any], Mentions]:
    """What a cell reads, with their values, and where its column's formula names them."""
    graph, rule = observables.graph, column.written
    if not isinstance(rule, Formula) or row in overrides_of(graph, column.name):
        return {}, ()
    with graph.changes.question():
        cells = cells_read(graph, rule, row)
    others = (s for s in sources_of(graph, column) if not is_hidden(s.name))
    whole = {
        s.name: s.value for s in others if s.name not in rule.facts.columns or s.name in rule.names
    }
    return cells | whole, (*rule.mentions(), *cell_mentions(rule, row))


def cell_remarks(observables: Owner, column: Node, row: int) -> list[str]:
    if row not in overrides_of(observables.graph, column.name):
        return _fault(observables, column, f"{column.name}[{row}]", column.value[row])
    rule = column.written
    usual = f"formula: {' '.join(rule.text.split())}" if rule and rule.text else "data."
    return [f"This overrides its column's {usual}"]


def _working(
    name: str,
    value: Any,
    rule: Definition | None,
    sources: dict[str, Any],
    mentions: Mentions,
    show: Show,
) -> list[str]:
    if rule is None:
        return [f"{name} = {show(name, value, 60)}"]
    if rule.is_statement:
        return [rule.text or ""]
    texts, text = {source: show(source, held, 60) for source, held in sources.items()}, rule.text
    read = {source: f"{source} = {texts[source]}" for source in sources}
    if text is None:
        steps = [f"defined in Python, reading {_listed([*read.values()]) or 'nothing'}"]
    elif rule.tracked and not rule.names and not mentions:
        steps = [text + (f"\nreading {_listed([*read.values()])}" if read else "")]
    elif len(text) > _LONGEST_WORKED or asks(rule):
        steps = [text]
    else:
        steps = [text, _with_values(text, mentions, sources, texts)]
        named = {*rule.names, *(source for *_, source in mentions)}
        is_table = isinstance(rule, Formula) and bool(rule.scope.table) and not name.endswith("]")
        if (through := [read[s] for s in read if s not in named]) and not is_table:
            steps[-1] += f"\nreading {_listed(through)}"
    # A step that says nothing new is left out.
    first, *rest = dict.fromkeys([*steps, show(name, value, 200)])
    margin = " " * (len(name) + 4)
    lines = [f"{name} is {textwrap.indent(first, margin).lstrip()}"]
    return lines + [f"{margin[2:]}= {textwrap.indent(step, margin).lstrip()}" for step in rest]


def asks(rule: Definition) -> bool:
    """Whether it asks a what-if, in which the real values are just what does not count."""
    return isinstance(rule, Formula) and bool(rule.facts.targets)


def _with_values(
    text: str, mentions: Mentions, values: dict[str, Any], texts: dict[str, str]
) -> str:
    pieces, done = [], 0
    for start, end, name in sorted(mentions):
        # A function reads better by its name. And what is inside a `prev` may be covered already.
        if start >= done and name in values and not isinstance(values[name], Lambda | Bound):
            pieces += [text[done:start], as_operand(values[name], texts[name])]
            done = end
    return "".join(pieces) + text[done:]


def as_operand(value: Any, text: str) -> str:
    if isinstance(value, Failure):
        return "Failure"
    return f"({text})" if text.startswith("-") else text


def remarks(observables: Owner, node: Node) -> list[str]:
    """What the formula alone does not show: an override, or where a fault comes from."""
    found = []
    if not node.given:
        found.append(f"{node.name} has not been given a value or a definition.")
        found += filter(None, [_guess(observables, node.name)])
    elif type(node.value) is Flawed:
        rows = [row for row, cell in enumerate(node.value) if type(cell) in FAULTS]
        first = f"{node.name}[{rows[0]}]"
        found.append(f"It has no value in {len(rows):,} of its rows, first at {first}.")
        found += _fault(observables, node, first, node.value[rows[0]])
    else:
        found += _fault(observables, node, node.name, node.value)
    found += unsupported.awaited_by(node)
    if cells := [f"{node.name}[{row}]" for row in overrides_of(observables.graph, node.name)]:
        found.append(f"It is overridden at {_listed(cells)}.")
    if isinstance(rule := node.definition, Column):
        found += waiting_remarks(observables, rule.table, node.name)
    for column in absent_columns(observables.graph, node.name) if node.role == "table" else ():
        found += waiting_remarks(observables, node.name, column)
    if (coming := observables.graph.nodes.get(NEXT + node.name)) and coming.definition:
        found.append(f"It steps by := {{{coming.definition.text}}} until that stays the same.")
    if (mine := observables.own_rule(node.name)) and not observables.follows_own_rule(node):
        own = f": {' '.join(mine.text.split())}" if mine.text else ", which is in Python."
        found.append(f"This overrides the definition in {type(observables.model).__name__}{own}")
    return found


def waiting_remarks(observables: Owner, table: str, column: str) -> list[str]:
    if not (waiting := waiting_in(observables.graph, table, column)):
        return []
    is_there = observables.graph.given(column)
    awaited = _listed(
        [keys.in_words(each.row) for each in waiting[:3]] + ["others"][: len(waiting) > 3]
    )
    values = "A value" if len(waiting) == 1 else f"{len(waiting):,} values"
    return [
        f"{values} typed into {column} {'waits' if len(waiting) == 1 else 'wait'} for "
        f"{awaited if is_there else 'that column to come back'}. "
        f"Restoring {column} clears its overrides."
    ]


def _fault(observables: Owner, node: Node, name: str, value: Any) -> list[str]:
    if isinstance(value, Failure):
        place = "here" if value.origin == name else f"in {value.origin}"
        return [f"The failure starts {place}, with {describe(value.cause)}."]
    if value is not UNDEFINED or not (missing := awaited_names(observables, node)):
        return []
    guesses = filter(None, (_guess(observables, each) for each in missing[:_MOST_NAMES_SHOWN]))
    return [f"It is waiting for a value for {_listed(missing)}.", *guesses]


def _guess(observables: Owner, name: str) -> str | None:
    """What a name that has not been given may be a slip for."""
    missing = observables.graph.node(name)
    if missing.given:
        return None
    formulas = [rule for n in missing.dependents if isinstance(rule := n.written, Formula)]
    if any(name in rule.facts.called for rule in formulas) and (advice := advice_on(name)):
        return advice
    if remedy := observables.plain_python(name):
        return remedy
    word = observables.local_name(name)
    if any(rule.scope.is_column and rule.scope.itself.endswith(f".{word}") for rule in formulas):
        return f"In its own column, {word} means an observable. Give the column another name."
    nodes = observables.graph.nodes.values()
    known = (
        n.name for n in nodes if n.given and n not in missing.dependents and not is_hidden(n.name)
    )
    # In a column, a bare name may have been meant for a cell.
    tables = {rule.scope.table for rule in formulas if rule.scope.is_column}
    cells = (
        [
            n.name.removeprefix(f"{n.definition.table}.")
            for n in nodes
            if isinstance(n.definition, Column) and n.definition.table in tables
        ]
        if tables
        else []
    )
    close = nearest(name, chain(cells, known), cutoff=0.7) or ""
    if close in cells and (joined := close.replace(" ", "_")).isidentifier():
        close = joined
    spelling = written(close) if close in cells else close and write_path(observables.graph, close)
    return f"Did you mean {spelling}, not {written(name)}?" if close else None


def awaited_names(observables: Owner, node: Node) -> list[str]:
    def undefined(here: Node) -> list[Node]:
        return [
            source for source in sources_of(observables.graph, here) if _is_undefined(source.value)
        ]

    upstream, names = [*reachable([node], undefined)], []
    for each in (node, *upstream):
        if isinstance(rule := each.written, Formula):
            names += sorted(rule.facts.missing)
    return [
        *dict.fromkeys(
            [*(n.name for n in upstream if n.definition is None and not is_hidden(n.name)), *names]
        )
    ]


def _is_undefined(value: Any) -> bool:
    return value is UNDEFINED or (type(value) is Flawed and any(c is UNDEFINED for c in value))


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_NAMES_SHOWN
    return ", ".join(items[:_MOST_NAMES_SHOWN]) + (f" and {more} more" if more > 0 else "")
