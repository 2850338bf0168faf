"""Building a new model's graph from what its class, and the classes of its parts, declare."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from definitive._engine.journal import State
from definitive._engine.node import Definition, Node
from definitive._formula.formula import Formula
from definitive._formula.runtime.library import FORMS
from definitive._observables.assignment import admit, take
from definitive._observables.definitions import put_definition
from definitive._observables.namespace import Namespace
from definitive._observables.observables import Observables
from definitive._param.declarations import Is, Observable
from definitive._param.links import Link
from definitive._param.parameters import Parameter, pinned
from definitive._param.structures import Part, Table
from definitive._tables import edits, relations
from definitive._tables.rules import whole_of
from definitive._workspace import Workspace
from definitive.errors import _MisuseError
from definitive.values import UNDEFINED
from definitive.values._rows import Rows

# A part finds its owner under this key of its `__dict__`, while it is being made.
_OWNER = "_definitive_owner"


@dataclass(frozen=True, slots=True)
class Belonging(Definition):
    """The definition of a part's own node, whose value is the part."""

    role = "part"
    names = ()
    text = None

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        return graph.parts[node.name]

    def as_written(self) -> None:
        return None


def _declare_class(observables: Observables, cls: type, home: str) -> None:
    """Give each declared name a node, in the order written, and note what it goes back to."""
    for key, parameter in observables.declarations_of(cls).items():
        name = home + key
        _declare(observables, name, parameter, home)
        if isinstance(parameter, Part):
            _declare_class(observables, parameter.subject, name + ".")
            for inner, value in parameter.keywords.items():
                _note_keyword(observables, f"{name}.{inner}", value, home)
        elif isinstance(parameter, Table):
            rows = parameter.subject
            if isinstance(rows, Rows):
                observables.default_rows[name] = rows
            else:
                observables.rules[name] = rows.placed(home=home, table=name, itself=name)
            for column in parameter.given():
                observables.graph.put(
                    observables.graph.node(f"{name}.{column}"), State(UNDEFINED, True, None, ())
                )
            for column, formula in parameter.keywords.items():
                _declare(observables, f"{name}.{column}", formula, home)


def _declare(observables: Observables, name: str, parameter: Parameter, home: str) -> None:
    is_input = not isinstance(parameter, Observable)
    node = observables.graph.node(name, partial(admit, observables, name) if is_input else None)
    observables.graph.put(node, State(UNDEFINED, True, None, ()))
    observables.declared[name] = parameter
    if is_input:
        observables.defaults[name] = pinned(parameter, parameter.default)
    elif isinstance(parameter, Is) and parameter.rule:
        observables.rules[name] = parameter.rule.defining(name, home)


def _note_keyword(observables: Observables, name: str, value: Any, home: str) -> None:
    """A keyword of `Part` takes the place of what the part's own class declares."""
    declared = observables.declared.get(name)
    if isinstance(value, Is) and value.rule:
        observables.declared.setdefault(name, value)
        observables.rules[name] = value.rule.defining(name, home)
        observables.default_rows.pop(name, None)
    elif isinstance(declared, Table):
        observables.default_rows[name] = edits.data_for(value)
        observables.rules.pop(name, None)
    elif declared is not None:
        observables.defaults[name] = value
        observables.rules.pop(name, None)


def attach(model: Any, observables: Observables | None = None, home: str = "") -> Namespace:
    """Connect a model to its nodes, which are still empty. A part shares its owner's."""
    if observables is None:
        _declare_class(observables := Observables(model), type(model), "")
    else:
        observables.graph.parts[home[:-1]] = model
    namespace = vars(model)["_definitive"] = Namespace(observables, model, home)
    return namespace


def start(model: Any, keywords: Collection[str], links: dict[str, Link]) -> None:
    """Give a new model's nodes their contents, once param has been given the `keywords`.

    The inputs take their values now, so a later `Bill.price = 9` changes nothing.
    """
    owner, home = vars(model).pop(_OWNER, (None, ""))
    namespace = attach(model, owner, home)
    observables, graph, params = namespace.observables, namespace.graph, namespace.params
    given = params.given(keywords)
    graph.meter.start()  # Each part has the limits to itself, however many there are.
    # Parts are made first and tables next, because what a formula means depends on them.
    parts = {home + key: each for key, each in params.declared.items() if isinstance(each, Part)}
    for name, part in parts.items():
        if name.removeprefix(home) in given:
            observables.refuse_part(name, "given a value")
        _make_part(observables, name, part)
    for key, parameter in params.declared.items():
        if isinstance(parameter, Table):
            graph.meter.start()
            _make_table(observables, home, key, parameter, given)
    for key, parameter in params.declared.items():
        node = graph.nodes[name := home + key]
        if node.role:
            continue
        if key in given:
            take(observables, node, pinned(parameter, given[key]))
        elif isinstance(parameter, Is) and parameter.rule:
            put_definition(observables, name, parameter.rule.defining(name, home), adopting=True)
        else:
            take(observables, node, pinned(parameter, parameter.default))
            graph.copies.end(node)  # Python must not be given the class's own object.
        if parameter.default_factory is not None:
            observables.defaults[name] = node.value
    if parts:
        _wire(observables, home, parts)
    graph.settle()
    for key, link in links.items():
        params.links.add(graph.journal, key, link)
    observables.changes.restart()


def _make_part(observables: Observables, name: str, declared: Part[Any]) -> None:
    part = declared.subject.__new__(declared.subject)
    vars(part)[_OWNER] = observables, name + "."
    observables.graph.put(observables.graph.nodes[name], State(part, True, Belonging(), ()))
    keywords = declared.keywords.items()
    part.__init__(
        **{k: observables.copy_for(f"{name}.{k}", v) for k, v in keywords if not _waits(k, v)}
    )


def _waits(key: str, value: Any) -> bool:
    """Whether a keyword of `Part` may read or name something that is not there yet."""
    return isinstance(value, Is) or not key.isidentifier()


def _wire(observables: Observables, home: str, parts: dict[str, Part[Any]]) -> None:
    """Apply the keywords of `Part` that had to wait until all of the owner was there."""
    keywords = {
        f"{name}.{key}": value
        for name, part in parts.items()
        for key, value in part.keywords.items()
        if _waits(key, value)
    }
    with observables.change():
        # The old definitions go first. An old one and a new one might seem to make a cycle.
        for name in keywords:
            if (node := observables.graph.node(name)).definition and not node.role:
                observables.graph.assign(node, node.value)
        # Cells come last, when it is known which rows they are in.
        for name, value in sorted(keywords.items(), key=lambda pair: pair[0].endswith("]")):
            if isinstance(value, Is) and value.rule:
                observables.bind(name, value.rule.defining(name, home))
            else:
                observables.assign(name, observables.copy_for(name, value))


def _make_table(
    observables: Observables, home: str, key: str, table: Table, given: dict[str, Any]
) -> None:
    name, rows = home + key, edits.data_for(given[key]) if key in given else table.subject
    columns = {
        column: declared.rule.placed(home=home, table=name, itself=f"{name}.{column}")
        for column, declared in table.keywords.items()
    }
    placed = rows.placed(home=home) if isinstance(rows, Formula) else rows
    edits.make(observables.graph, name, placed, dict.fromkeys(table.given()) | columns)


def refuse_plain_sources(observables: Observables) -> None:
    """Refuse a formula that names a plain method or constant of its class.

    It would be UNDEFINED for ever, or else would use a built-in of that name.
    """
    graph = observables.graph
    for node in [node for node in graph.nodes.values() if not node.given]:
        if remedy := observables.plain_python(node.name):
            for reader in relations.dependents_of(graph, node):
                # A bare name in a column may be that of a column which its data is yet to bring.
                rule = reader.written
                is_call = isinstance(rule, Formula) and node.name in rule.facts.called
                whole = whole_of(graph, getattr(reader.definition, "table", ""))
                if isinstance(rule, Formula) and (is_call or whole is None or whole.given):
                    raise _MisuseError(f"{reader.name} reads {node.name}. {remedy}")
    for reader in graph.nodes.values():
        if isinstance(rule := reader.written, Formula):
            for word in sorted(rule.builtins - FORMS):
                if remedy := observables.plain_python(rule.scope.home + word):
                    raise _MisuseError(
                        f"{reader.name} would use the built-in {word}, and not the class's own. "
                        f"{remedy} If you mean the built-in, rename yours."
                    )
