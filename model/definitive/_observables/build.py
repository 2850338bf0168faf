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
from definitive._observables.core import Core
from definitive._observables.definitions import put_definition
from definitive._observables.namespace import Namespace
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


def _declare_class(core: Core, cls: type, home: str) -> None:
    """Give each declared name a node, in the order written, and note what it goes back to."""
    for key, parameter in core.declarations_of(cls).items():
        name = home + key
        _declare(core, name, parameter, home)
        if isinstance(parameter, Part):
            _declare_class(core, parameter.subject, name + ".")
            for inner, value in parameter.keywords.items():
                _note_keyword(core, f"{name}.{inner}", value, home)
        elif isinstance(parameter, Table):
            rows = parameter.subject
            if isinstance(rows, Rows):
                core.default_rows[name] = rows
            else:
                core.rules[name] = rows.placed(home=home, table=name, itself=name)
            for column in parameter.given():
                core.graph.put(
                    core.graph.node(f"{name}.{column}"), State(UNDEFINED, True, None, ())
                )
            for column, formula in parameter.keywords.items():
                _declare(core, f"{name}.{column}", formula, home)


def _declare(core: Core, name: str, parameter: Parameter, home: str) -> None:
    is_input = not isinstance(parameter, Observable)
    node = core.graph.node(name, partial(admit, core, name) if is_input else None)
    core.graph.put(node, State(UNDEFINED, True, None, ()))
    core.declared[name] = parameter
    if is_input:
        core.defaults[name] = pinned(parameter, parameter.default)
    elif isinstance(parameter, Is) and parameter.rule:
        core.rules[name] = parameter.rule.defining(name, home)


def _note_keyword(core: Core, name: str, value: Any, home: str) -> None:
    """A keyword of `Part` takes the place of what the part's own class declares."""
    declared = core.declared.get(name)
    if isinstance(value, Is) and value.rule:
        core.declared.setdefault(name, value)
        core.rules[name] = value.rule.defining(name, home)
        core.default_rows.pop(name, None)
    elif isinstance(declared, Table):
        core.default_rows[name] = edits.data_for(value)
        core.rules.pop(name, None)
    elif declared is not None:
        core.defaults[name] = value
        core.rules.pop(name, None)


def attach(model: Any, core: Core | None = None, home: str = "") -> Namespace:
    """Connect a model to its nodes, which are still empty. A part is given its owner's `core`."""
    if core is None:
        _declare_class(core := Core(model), type(model), "")
    else:
        core.graph.parts[home[:-1]] = model
    namespace = vars(model)["_definitive"] = Namespace(core, model, home)
    return namespace


def start(model: Any, keywords: Collection[str], links: dict[str, Link]) -> None:
    """Give a new model's nodes their contents, once param has been given the `keywords`.

    The inputs take their values now, so a later `Bill.price = 9` changes nothing.
    """
    owner, home = vars(model).pop(_OWNER, (None, ""))
    namespace = attach(model, owner, home)
    core, graph, params = namespace.core, namespace.graph, namespace.params
    given = params.given(keywords)
    graph.meter.start()  # Each part has the limits to itself, however many there are.
    # Parts are made first and tables next, because what a formula means depends on them.
    parts = {home + key: each for key, each in params.declared.items() if isinstance(each, Part)}
    for name, part in parts.items():
        if name.removeprefix(home) in given:
            core.refuse_part(name, "given a value")
        _make_part(core, name, part)
    for key, parameter in params.declared.items():
        if isinstance(parameter, Table):
            graph.meter.start()
            _make_table(core, home, key, parameter, given)
    for key, parameter in params.declared.items():
        node = graph.nodes[name := home + key]
        if node.role:
            continue
        if key in given:
            take(core, node, pinned(parameter, given[key]))
        elif isinstance(parameter, Is) and parameter.rule:
            put_definition(core, name, parameter.rule.defining(name, home), adopting=True)
        else:
            take(core, node, pinned(parameter, parameter.default))
            graph.loans.end(node)  # Python must not be lent the class's own object.
        if parameter.default_factory is not None:
            core.defaults[name] = node.value
    if parts:
        _wire(core, home, parts)
    graph.settle()
    for key, link in links.items():
        params.links.add(graph.journal, key, link)
    core.changes.restart()


def _make_part(core: Core, name: str, declared: Part[Any]) -> None:
    part = declared.subject.__new__(declared.subject)
    vars(part)[_OWNER] = core, name + "."
    core.graph.put(core.graph.nodes[name], State(part, True, Belonging(), ()))
    keywords = declared.keywords.items()
    part.__init__(**{k: core.copy_for(f"{name}.{k}", v) for k, v in keywords if not _waits(k, v)})


def _waits(key: str, value: Any) -> bool:
    """Whether a keyword of `Part` may read or name something that is not there yet."""
    return isinstance(value, Is) or not key.isidentifier()


def _wire(core: Core, home: str, parts: dict[str, Part[Any]]) -> None:
    """Apply the keywords of `Part` that had to wait until all of the owner was there."""
    keywords = {
        f"{name}.{key}": value
        for name, part in parts.items()
        for key, value in part.keywords.items()
        if _waits(key, value)
    }
    with core.change():
        # The old definitions go first. An old one and a new one might seem to make a cycle.
        for name in keywords:
            if (node := core.graph.node(name)).definition and not node.role:
                core.graph.assign(node, node.value)
        # Cells come last, when it is known which rows they are in.
        for name, value in sorted(keywords.items(), key=lambda pair: pair[0].endswith("]")):
            if isinstance(value, Is) and value.rule:
                core.bind(name, value.rule.defining(name, home))
            else:
                core.assign(name, core.copy_for(name, value))


def _make_table(core: Core, home: str, key: str, table: Table, given: dict[str, Any]) -> None:
    name, rows = home + key, edits.data_for(given[key]) if key in given else table.subject
    columns = {
        column: declared.rule.placed(home=home, table=name, itself=f"{name}.{column}")
        for column, declared in table.keywords.items()
    }
    placed = rows.placed(home=home) if isinstance(rows, Formula) else rows
    edits.make(core.graph, name, placed, dict.fromkeys(table.given()) | columns)


def refuse_plain_sources(core: Core) -> None:
    """Refuse a formula that names a plain method or constant of its class.

    It would be UNDEFINED for ever, or else would use a built-in of that name.
    """
    graph = core.graph
    for node in [node for node in graph.nodes.values() if not node.given]:
        if remedy := core.plain_python(node.name):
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
                if remedy := core.plain_python(rule.scope.home + word):
                    raise _MisuseError(
                        f"{reader.name} would use the built-in {word}, and not the class's own. "
                        f"{remedy} If you mean the built-in, rename yours."
                    )
