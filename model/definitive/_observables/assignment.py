"""Giving an observable a value.

`shop.count = 4` comes to `assign`, which opens a change. In that, `_store` has the param check the
value, and hands it to the graph. The rest of this file is for values that can be edited in place,
and for those that go into a table.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from definitive._engine.journal import State
from definitive._engine.node import Node
from definitive._formula.runtime.functions import Lambda
from definitive._notations.heads import WrittenName, write_name, write_path
from definitive._observables import shadowing
from definitive._observables.catalog import Catalog
from definitive._observables.definitions import make_table, may_be_table
from definitive._observables.names import spelled
from definitive._param import held_objects
from definitive._param.links import NOTHING, is_reference
from definitive._param.mistakes import refuse_declaration
from definitive._tables import edits, places
from definitive.errors import _MisuseError
from definitive.values._copies import Copier, copy_of, shared_in
from definitive.values._kinds import ATOMS, UNCHANGING, is_mutable, same
from definitive.values._rows import Rows

# A value of one of these types cannot be a reference of param's, such as `other.param.x`.
_PLAIN = ATOMS | {list, tuple, dict, set}


def assign(catalog: Catalog, name: str, value: Any, *, checked: bool = False) -> None:
    """Assign from Python. That is a change of its own, unless a larger one is open.

    A value that is `checked` already, such as one that was saved, is taken as it is.
    """
    graph = catalog.graph
    name = name if name in graph.nodes else catalog.true_name(name)
    written = WrittenName(write_path(graph, name), name) if "." in name else name
    if type(value) in UNCHANGING:
        return catalog.changes.make((written, value), _assign, catalog, name, value, checked)
    catalog.changes.make(request := [written, value], _assign, catalog, name, value, checked)
    # The history is put into words only when it is read, and the caller may have edited the value
    # by then. So the request is given the node's own copy.
    if graph.copies.as_python_has_it(node := graph.node(name)) is value:
        request[1] = node.value


def _assign(catalog: Catalog, name: str, value: Any, checked: bool) -> None:
    graph, watchers = catalog.graph, catalog.watchers
    node = graph.node(name)
    # If a watcher assigns the very value that it is being told of, nothing is to change.
    is_told = watchers.telling and watchers.is_telling(name)
    if is_told and _is_echo(graph.tracker.read(node, copy=False), value):
        return None
    if type(old := node.value) in UNCHANGING:
        return _store(catalog, node, value, checked, from_python=True)
    # Python may have edited the value that it read, and be assigning that again.
    copies, now = graph.copies, graph.savepoints
    sharing = copies.sharing_with(node, now) if value is copies.as_python_has_it(node) else []
    copies.use(node, now)
    _store(catalog, node, value, checked, from_python=True)
    if node.value is old and not catalog.is_replacing and _mark_altered(catalog, node):
        watchers.marks[name] = "changed"
    for other in sharing:
        _take_edits(catalog, other)


def store(catalog: Catalog, name: str, value: Any) -> None:
    """Assign from a script, inside a change that is open."""
    _store(catalog, catalog.graph.node(spelled(name)), value, checked=False, from_python=False)


def _store(catalog: Catalog, node: Node, value: Any, checked: bool, from_python: bool) -> None:
    graph, name, was_given = catalog.graph, node.name, node.given
    if node.definition and value is node.value and catalog.is_constant(name):
        return  # Param lets a constant be given the value that it has. Its definition must stay.
    # The commonest case is a simple value for an existing input, which cannot concern a table.
    is_simple = was_given and node.definition is None and type(value) in ATOMS and "@" not in name
    if is_simple or not _store_in_table(catalog, node, value):
        if not was_given and type(value) not in _PLAIN:
            graph.assign(node, node.value)  # A link needs its observable, even with no value yet.
        if not checked:
            params, local = catalog.params_of(name)
            value = params.accept(local, value)
            if name in catalog.checks and value is not NOTHING:
                value = catalog.checks[name].admit(name, value)
        if type(value) in UNCHANGING or (not from_python and value is not NOTHING):
            graph.assign(node, value)
        elif value is not NOTHING:
            take(catalog, node, value)
    if value is not NOTHING:
        catalog.watchers.marks.setdefault(name, "set")
    if not was_given:
        shadowing.reread(catalog, name)


def _store_in_table(catalog: Catalog, node: Node, value: Any) -> bool:
    """Returns whether the value has gone into a table, or has made one."""
    place = places.locate(catalog.graph, name := spelled(node.name))
    refuse_declaration(place.column if place and place.key else name, value)
    if node.role == "part":
        catalog.refuse_part(name, "assigned")
    if type(value) is Lambda:
        value.meter = value.meter or catalog.graph.meter
    if place and is_reference(value):
        raise _MisuseError(
            f"{name} cannot follow a reference. Link an observable to it, as in "
            "model['data'] = reference, and read that in a formula."
        )
    if place:
        edits.assign(catalog.graph, place, value)
    elif isinstance(value, Rows) and may_be_table(catalog, name):
        make_table(catalog, name, edits.data_for(value))
    else:
        return False
    return True


def _is_echo(current: Any, offered: Any) -> bool:
    """Whether a two-way link is handing back what it was just told, perhaps as a float."""
    numbers = int | float
    if isinstance(current, numbers) and isinstance(offered, numbers) and current == offered:
        return True
    return same(current, offered)


# Values that are not assigned


def admit(catalog: Catalog, name: str, value: Any) -> Any:
    """Check a value that a definition has computed for a declared input."""
    params, local = catalog.params_of(name)
    value = params.check(local, value)
    return catalog.checks[name].admit(name, value) if name in catalog.checks else value


def trial(catalog: Catalog, name: str, value: Any) -> Any:
    """Check a value that a what-if supposes, and return what would be stored."""
    params, local = catalog.params_of(name)
    value = params.trial(local, value)
    return catalog.checks[name].admit(name, value) if name in catalog.checks else value


# Values that can be edited in place


def take(catalog: Catalog, node: Node, value: Any) -> None:
    """Give a node a copy of a value from Python, which no later edit of that can reach."""
    graph = catalog.graph
    graph.assign(node, (copier := Copier(catalog.options_in(node, value)))(value))
    graph.copies.leave_with_python(node, value, graph.savepoints)
    if copier.has_shared:
        held_objects.follow(graph, node)


def trigger(catalog: Catalog, names: Iterable[str]) -> None:
    """For `param.trigger`: take in any edits of these values, and treat them as changed."""
    for_history = ", ".join(map(write_name, names))
    with catalog.changes.block(f"trigger {for_history}"):
        for name in names:
            catalog.graph.settle()
            _take_edits(catalog, node := catalog.find(name))
            _mark_altered(catalog, node)
            catalog.graph.touch(node)
            catalog.watchers.marks[name] = "triggered"


def _take_edits(catalog: Catalog, node: Node) -> None:
    """Take in the user's edits to their copy of this value, for each node that shares the copy."""
    graph = catalog.graph
    for each in graph.copies.sharing_with(node, graph.savepoints):
        if not graph.copies.is_edited(each):
            continue
        if each.definition is None:
            take(catalog, each, graph.copies.as_python_has_it(each))
        elif each is node and not node.role:
            edited = copy_of(graph.copies.as_python_has_it(node))
            graph.put(node, State(edited, True, node.definition, node.sources))
        else:
            graph.copies.end(each)


def _mark_altered(catalog: Catalog, node: Node) -> bool:
    """If its value holds objects of which we have no copy, take them to have been edited."""
    options = filter(is_mutable, catalog.options_in(node, node.value))
    shared = {*map(id, (*shared_in(node.value), *options))}
    if not shared or node.role:
        return False
    inputs = (other for other in catalog.graph.nodes.values() if other.definition is None)
    for holder in (node, *(other for other in inputs if id(other.value) in shared)):
        catalog.graph.altered.add(holder)
        catalog.graph.touch(holder)
    return True
