"""The inside of one model: edits by name, under the rules of its class."""

from __future__ import annotations

import copy
import unicodedata
from collections.abc import Iterable
from functools import partial
from typing import Any

import param

from definitive._engine.journal import Request, State
from definitive._engine.node import Definition, Node
from definitive._fast.plans import plan
from definitive._formula.formula import Formula
from definitive._model import bridge
from definitive._model.declarations import Is, Observable, nearest, refuse_declaration
from definitive._model.mutation import Mutations, fingerprint
from definitive._model.namespace import Namespace
from definitive._model.watchers import Watchers
from definitive._notations import NOTATIONS, run_script
from definitive._notations.python import write_name
from definitive._notations.run import Run
from definitive._turns import Block
from definitive._workspace import Workspace
from definitive.errors import DefinitiveError, LimitError, ScriptError, _MisuseError
from definitive.values import UNDEFINED
from definitive.values._kinds import ATOMS, same

# Values of these types cannot be param references, so an untyped observable takes them as they are.
_PLAIN = ATOMS | {list, tuple, dict, set}
_BUILTINS = frozenset().union(*(notation.BUILTINS for notation in NOTATIONS.values()))


class Core:
    """The graph, the changes and the declarations of one model."""

    def __init__(self, model: Any, declared: dict[str, param.Parameter[Any]]) -> None:
        self.model = model
        self.declared = declared
        self.watchers = Watchers(self)
        self.graph = Workspace(self, self.watchers)
        self.graph.orders.plan = partial(plan, self.graph.meter)
        self.changes, self.tracker = self.graph.changes, self.graph.tracker
        self.mutations = Mutations(self.graph)
        # True while a whole state is put in place, constants and all.
        self.is_replacing = False
        self.namespace = Namespace(model)
        # What each declared input goes back to when it is restored.
        self.defaults: dict[str, Any] = {}
        # A default that a factory made is the value itself, so only this shows an edit in place.
        self.default_prints: dict[str, object] = {}
        self._reserved = frozenset(dir(type(model))) - declared.keys()
        # A short way to an attribute's node, by its name or its declared param. A node that is not
        # given may have left the graph.
        self.attributes: dict[object, Node] = {}
        self.private = bridge.private_of(model)

    def start(self, given: dict[str, Any]) -> None:
        """Build the graph. Inputs are pinned here: a later `Bill.price = 9` changes nothing."""
        self.declare()
        graph = self.graph
        for name, parameter in self.declared.items():
            node = graph.nodes[name]
            if name in given:
                graph.assign(node, _pinned(parameter, given[name]))
            elif rule := self.own_rule(name):
                graph.define(node, rule.within(graph))
            else:
                graph.assign(node, self.defaults[name])
            if parameter.default_factory is not None:
                self.defaults[name] = node.value
                self.default_prints[name] = fingerprint(node.value)
            self.mutations.note(node)
        graph.settle()
        self.changes.restart()

    def declare(self) -> None:
        for name, parameter in self.declared.items():
            is_input = not isinstance(parameter, Observable)
            node = self.graph.node(name, partial(bridge.admit, self, name) if is_input else None)
            self.graph.put(node, State(UNDEFINED, True, None, ()))
            self.attributes[parameter] = self.attributes[name] = node
            if is_input:
                self.defaults[name] = _pinned(parameter, parameter.default)

    # Names

    def names(self) -> list[str]:
        return [node.name for node in self.graph.in_order()]

    def is_param(self, name: str) -> bool:
        """Whether `name` is an observable that is not hidden by another attribute of the model."""
        if name in self.declared:
            return True
        hidden = name in self._reserved or name.startswith(("__", "@")) or name in vars(self.model)
        return name in self.graph.nodes and not hidden

    def true_name(self, name: str) -> str:
        return name if name in self.graph.nodes else self.graph.resolve(spelled(name))

    def find(self, name: str) -> Node:
        node = self.graph.nodes.get(name) or self.graph.nodes.get(self.true_name(name))
        if node is None:
            raise KeyError(self.unknown(name))
        return node

    def read(self, name: str) -> Any:
        graph = self.graph
        node = graph.nodes.get(name) or graph.tracker.mention(self.true_name(name))
        return graph.tracker.read(node or self.find(name))

    def unknown(self, name: str) -> str:
        """The message for a name that is not there."""
        close = nearest(str(name), self.graph.nodes, cutoff=0.6)
        hint = f" Did you mean {close!r}?" if close else ""
        return f"{type(self.model).__name__} has no observable {name!r}.{hint}"

    def own_rule(self, name: str) -> Definition | None:
        """The definition that the class declares for `name`, if any."""
        parameter = self.declared.get(name)
        return parameter.rule if isinstance(parameter, Is) else None

    def follows_own_rule(self, node: Node) -> bool:
        rule, current = self.own_rule(node.name), node.definition
        if type(rule) is Formula and type(current) is Formula:
            return rule.text == current.text
        return rule is not None and rule == current

    def holds_default(self, node: Node) -> bool:
        name, value = node.name, node.value
        if name in self.default_prints and value is self.defaults[name]:
            return fingerprint(value) == self.default_prints[name]
        return name in self.defaults and same(value, self.defaults[name])

    # Edits. Each is a change of its own, unless a larger one is open.

    def change(self, request: Request | None = None) -> Block:
        return self.changes.block(request)

    def assign(self, name: str, value: Any, *, checked: bool = False) -> None:
        name = name if name in self.graph.nodes else self.true_name(name)
        self.changes.make((name, value), self._assign, name, value, checked)

    def _assign(self, name: str, value: Any, checked: bool) -> None:
        node = self.graph.node(name)
        is_told = bool(self.namespace._telling) and self._is_told(name)
        is_echo = is_told and _echoes(self.tracker.read(node), value)
        if type(node.value) not in ATOMS:
            self.mutations.before_assigning(node, value, is_echo=is_echo)
        if not is_echo:
            self._store(node, value, checked)
            if type(value) not in ATOMS:
                self.mutations.note(node)

    def _is_told(self, name: str) -> bool:
        told = self.namespace._telling
        return any(event.name == name and event.obj is self.model for event in told)

    def define(self, name: str, definition: Definition) -> None:
        name = self.true_name(name)
        with self.change(describe_definition(name, definition) or name):
            self.bind(name, definition)

    def restore(self, name: str) -> None:
        name = self.find(name).name
        if name not in self.declared:
            raise DefinitiveError(
                f"{type(self.model).__name__} does not declare {name}, so there is nothing to "
                "restore. Use undo to go back, or forget to remove it."
            )
        with self.change(f"restore {write_name(name)}"):
            if rule := self.own_rule(name):
                if not self.follows_own_rule(self.find(name)):
                    self.define(name, rule)
            elif not bridge.is_constant(self, name):
                default = self.defaults[name]
                fresh = copy.deepcopy(default) if self.declared[name].instantiate else default
                bridge.unlink(self, name)
                self.assign(name, fresh)

    def forget(self, name: str) -> None:
        node = self.find(name)
        if node.name in self.declared:
            raise DefinitiveError(
                f"{type(self.model).__name__} declares {name}, so it cannot be forgotten. "
                "Give it a value, or restore it."
            )
        with self.change(f"forget {write_name(name)}"):
            self.remove(node.name)

    def trigger(self, names: Iterable[str]) -> None:
        for_history = ", ".join(map(write_name, names))
        with self.change(f"trigger {for_history}"):
            for name in names:
                self.mutations.propagate(self.find(name))
                self.watchers.marks[name] = "triggered"

    # The same edits for a notation, inside a change that is open.

    def store(self, name: str, value: Any) -> None:
        self._store(self.graph.node(spelled(name)), value, checked=False)

    def _store(self, node: Node, value: Any, checked: bool) -> None:
        name = node.name
        if type(value) not in ATOMS:
            refuse_declaration(name, value)
        if not checked and (node.admit or self._needs_checking(node, value)):
            value = bridge.admit(self, name, value)
        if value is bridge.NOTHING:
            return
        was_given = node.given
        self.graph.assign(node, value)
        self.watchers.marks.setdefault(name, "set")
        if not was_given:
            self._rebind(name)

    def _needs_checking(self, node: Node, value: Any) -> bool:
        if type(value) in _PLAIN and not bridge.is_customised(self.model, node.name):
            return False
        if not node.given:
            self.graph.assign(node, node.value)  # Only now does it have a param.
            self._rebind(node.name)
        return self.is_param(node.name)

    def bind(self, name: str, definition: Definition) -> None:
        node = self.graph.node(name := spelled(name))
        if bridge.is_constant(self, name):
            raise _MisuseError(f"{name} is a constant, so it cannot be given a definition.")
        was_given, definition = node.given, definition.within(self.graph)
        if not isinstance(definition, Formula) or definition != node.definition:
            self.graph.meter.hold_code(definition)
            self.graph.define(node, definition)
        if not was_given:
            self._rebind(name)
        bridge.unlink(self, name)

    def remove(self, name: str) -> bool:
        """Forget an observable, unless the class declares it."""
        if name not in self.declared and self.graph.given(name):
            self.graph.forget(self.graph.nodes[name])
            self._rebind(name)
            bridge.unlink(self, name)
        return name not in self.declared

    def run_within(self, text: str, notation: str, file: str | None = None) -> None:
        """Run a script that the model's own code asks for: a string, or a file that it includes."""
        console = self.graph.console
        run = console if isinstance(console, Run) else Run(self)
        outer, run.file = run.file, file or run.file
        try:
            run_script(text, notation, run)
        except ScriptError as error:
            error.file = error.file or file
            if error.file is None and isinstance(error, LimitError):
                error.line = None  # It goes on to the outer script, which has its own lines.
            raise
        finally:
            run.file = outer

    def _rebind(self, name: str) -> None:
        """`name` has come or gone. If it is a built-in's too, formulas change their meaning."""
        if name in _BUILTINS:
            for node in self.graph.in_order(hidden=True):
                if node.definition is not None and name in node.definition.builtins:
                    self.graph.define(node, node.definition.within(self.graph))


def describe_definition(name: str, definition: Definition) -> str:
    if definition.text is None:
        return f"# {write_name(name)} is defined in Python"
    return NOTATIONS[definition.notation].write_definition(name, definition)


def spelled(name: str) -> str:
    """A name as formulas spell it: Python reads the micro sign, for one, as a Greek mu."""
    if not isinstance(name, str):
        raise _MisuseError(f"The name of an observable is a string, not {name!r}.")
    if name.isidentifier():
        return name if name.isascii() else unicodedata.normalize("NFKC", name)
    if not is_name(name):
        raise _BadNameError(name)
    return name


def is_name(name: str) -> bool:
    return bool(name) and name.isprintable() and "`" not in name and name == name.strip()


class _BadNameError(DefinitiveError, KeyError, ValueError):
    def __str__(self) -> str:
        return f"{self.args[0]!r} cannot be a name. Use visible characters, and no backtick."


def _pinned(parameter: param.Parameter[Any], value: Any) -> Any:
    """A `param.Number` may hold a function that gives a new number at each read. Take one."""
    return value() if isinstance(parameter, param.Dynamic) and callable(value) else value


def _echoes(current: Any, offered: Any) -> bool:
    """Whether a two-way link is handing back what it was just told, perhaps as a float."""
    numbers = int | float
    if isinstance(current, numbers) and isinstance(offered, numbers) and current == offered:
        return True
    return same(current, offered)
