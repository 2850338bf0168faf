"""Giving an observable a definition, and removing an observable."""

from __future__ import annotations

from itertools import islice

from definitive._engine.node import Definition
from definitive._formula.advice import advice_on
from definitive._formula.formula import Formula, read_formula
from definitive._formula.renamer import as_in_owner
from definitive._notations import NOTATIONS
from definitive._notations.heads import WrittenName, write_path
from definitive._observables import descriptions, shadowing
from definitive._observables.catalog import Catalog
from definitive._observables.names import spelled
from definitive._tables import edits, places
from definitive._tables.layout import dissolve
from definitive._tables.rules import whole_of
from definitive._workspace import Workspace
from definitive.errors import ScriptError, _MisuseError, _warn
from definitive.values._kinds import is_a
from definitive.values._rows import Rows
from definitive.values._text import nearest

_MOST_NAMES_SEARCHED = 500


def define(catalog: Catalog, name: str, definition: Definition) -> None:
    """Define from Python. That is a change of its own, unless a larger one is open."""
    name = catalog.true_name(name)
    with catalog.changes.block(describe_definition(catalog.graph, name, definition) or name):
        bind(catalog, name, definition)
        if error := review(catalog, name):
            raise error
        _review_name(catalog, name)


def bind(catalog: Catalog, name: str, definition: Definition) -> None:
    """Define inside a change that is open, as a script does."""
    node = catalog.graph.node(name := spelled(name))
    if node.role == "part":
        catalog.refuse_part(name, "defined")
    if catalog.is_constant(name):
        raise _MisuseError(f"{name} is a constant, so it cannot be given a definition.")
    was_given = node.given
    put_definition(catalog, name, definition.defining(name), adopting=catalog.is_replacing)
    if not was_given:
        shadowing.reread(catalog, name)
    catalog.unlink(name)


def put_definition(catalog: Catalog, name: str, definition: Definition, *, adopting: bool) -> None:
    """With `adopting`, a new table takes observables such as `name.x` for its columns."""
    graph = catalog.graph
    if place := places.locate(graph, name):
        return edits.define(graph, place, definition)
    node, definition = graph.node(name), definition.within(graph)
    if isinstance(definition, Formula):
        if definition.require_sure().facts.table_of is not None and may_be_table(catalog, name):
            return make_table(catalog, name, definition, adopting=adopting)
        if definition == node.definition:
            return None
    graph.meter.hold_code(definition)
    graph.define(node, definition)


def may_be_table(catalog: Catalog, name: str) -> bool:
    """Whether it can have columns of its own. Any other name can only hold a table's value."""
    is_plain = places.is_plain_word(catalog.local_name(name))
    return is_plain and name not in catalog.defaults and name not in catalog.checks


def make_table(
    catalog: Catalog, name: str, rows: Formula | Rows, *, adopting: bool = False
) -> None:
    if catalog.is_constant(name):
        raise _MisuseError(f"{name} is a constant, so it cannot become a table.")
    columns = edits.claim(catalog.graph, name, adopting=adopting or catalog.is_replacing)
    edits.make(catalog.graph, name, rows, columns)
    catalog.unlink(name)


def remove(catalog: Catalog, name: str) -> bool:
    """Forget an observable, unless the class declares it."""
    graph = catalog.graph
    if name not in catalog.declared and graph.given(name):
        place = places.locate(graph, name)
        if place and place.key is not None:
            edits.forget_column(graph, place)
            return True
        descriptions.put(catalog, name, {})
        if place:
            dissolve(graph, whole_of(graph, name) or place.whole)
        graph.forget(graph.nodes[name])
        shadowing.reread(catalog, name)
        catalog.unlink(name)
    return name not in catalog.declared


def review(catalog: Catalog, name: str) -> ScriptError | None:
    """Warn of what a formula cannot find, and return its error if it has one.

    A script may define a function after the formula that calls it, so it asks only at its end.
    """
    node = catalog.graph.nodes.get(name)
    if node is None or not isinstance(formula := node.written, Formula):
        return None
    for called in formula.facts.called:
        if not catalog.graph.given(called) and (advice := advice_on(called)):
            catalog.graph.console.warn(f"{name} calls {called}, which is not defined. {advice}")
    for source in formula.names:
        if not catalog.graph.given(source) and (remedy := catalog.plain_python(source)):
            catalog.graph.console.warn(f"{name} reads {source}. {remedy}")
    return formula.stray_prev(catalog.graph)


def _review_name(catalog: Catalog, name: str) -> None:
    """Any name may hold a dot, so a column of a table that is not there gets only a warning."""
    graph, holder = catalog.graph, name.rpartition(".")[0]
    if not holder.isidentifier() or graph.role_of(holder):
        return
    nodes = islice(graph.nodes.values(), _MOST_NAMES_SEARCHED)
    tables = (node.name for node in nodes if node.role in ("table", "part"))
    value = graph.node(holder).value
    if isinstance(value, dict | list) or is_a(value, "pandas.DataFrame"):
        remedy = f"Make one of its data: define('t', 'table({holder})')."
    elif close := nearest(holder, tables, cutoff=0.6):
        remedy = f"Did you mean {close}?"
    else:
        return
    _warn(f"{holder} is no table or part, so {name} is an observable by itcore. {remedy}")


def describe_definition(graph: Workspace, name: str, definition: Definition) -> str:
    """The statement that would give this definition, for the history and for scripts."""
    if definition.text is None:
        return f"# {write_path(graph, name)} is defined in Python"
    if isinstance(definition, Formula):
        name = WrittenName(write_path(graph, name), name)
        if definition.context:
            definition = read_formula(as_in_owner(definition, graph))
    return NOTATIONS[definition.notation].write_definition(name, definition)
