"""The inside of one model: edits by name, under the rules of its class."""

from __future__ import annotations

import copy
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import partial
from typing import Any

import param

from definitive._engine.changes import Change, Changes
from definitive._engine.fast.lone import assign_alone
from definitive._engine.graph import Graph
from definitive._engine.history import Request
from definitive._engine.node import Definition, Node
from definitive._formula.formula import Formula
from definitive._model import bridge
from definitive._model.declarations import Is, Observable
from definitive._model.watchers import Watchers
from definitive._notations import NOTATIONS, run_script
from definitive._notations.python import write_name
from definitive._notations.run import Run
from definitive.errors import DefinitiveError, LimitError, ScriptError, _MisuseError
from definitive.values import _ATOMS, _same

# Values of these types cannot be param references, so an untyped observable takes them as they are.
_PLAIN = _ATOMS | {list, tuple, dict, set}
_BUILTINS = frozenset().union(*(notation.BUILTINS for notation in NOTATIONS.values()))
_MOST_NAMES_COMPARED = 5_000


class Core:
    """The graph, the changes and the declarations of one model."""

    def __init__(self, model: Any, declared: dict[str, param.Parameter[Any]]) -> None:
        self.model = model
        self.declared = declared
        self.graph = Graph(model, self)
        self.watchers = Watchers(model, self.graph)
        self.changes = Changes(self.graph, self.watchers)
        self.namespace = bridge.Namespace(model)
        # What each declared input goes back to when it is restored.
        self.defaults: dict[str, Any] = {}
        self._reserved = frozenset(dir(type(model))) - declared.keys()
        # A short way to an attribute's node: by its param if declared, or else by its name once it
        # has been read. A node that is not given may have left the graph.
        self.attributes: dict[object, Node] = {}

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
        graph.settle()
        graph.journal.clear()

    def declare(self) -> None:
        for name, parameter in self.declared.items():
            node = self.graph.nodes[name] = self.graph.node(name)
            node.given = True
            self.attributes[parameter] = node
            if not isinstance(parameter, Observable):
                node.admit = partial(bridge.admit, self, name)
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
        return graph.read(node or self.find(name))

    def unknown(self, name: str) -> str:
        """The message for a name that is not there."""
        candidates = list(self.graph.nodes)[:_MOST_NAMES_COMPARED]
        close = get_close_matches(str(name), candidates, n=1)
        hint = f" Did you mean {close[0]!r}?" if close and close[0] != name else ""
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

    # Edits. Each is a change of its own, unless a larger one is open.

    def change(self, request: Request | None = None) -> Change:
        return Change(self.changes, request)

    def assign(self, name: str, value: Any, *, checked: bool = False) -> None:
        graph = self.graph
        node = graph.nodes.get(name)
        if node is None:
            name = self.true_name(name)
        elif node in graph.plans.single and not (checked or self.namespace._telling):
            is_simple = node.admit is not None or not bridge.is_customised(self.model, name)
            if is_simple and assign_alone(self.changes, node, value, self._assign_admitted):
                return
        with Change(self.changes, (name, value)):
            told = self.namespace._telling and self._is_told(name)
            if told and _echoes(graph.read(graph.node(name)), value):
                return
            node = graph.node(name)
            if type(node.value) not in _ATOMS and graph.in_place.is_suspect(node, value):
                graph.touch(node)
            self._store(node, value, checked)

    def _assign_admitted(self, node: Node, offered: Any, admitted: Any) -> None:
        with self.change((node.name, offered)):
            self._store(node, admitted, checked=True)

    def _is_told(self, name: str) -> bool:
        told = (event for events in self.namespace._telling for event in events)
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
            elif not bridge.is_constant(self.model, name):
                default = self.defaults[name]
                fresh = copy.deepcopy(default) if self.declared[name].instantiate else default
                bridge.unlink(self.model, name)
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
            self.graph.settle()
            for name in names:
                self.graph.touch(self.find(name))
                self.watchers.marks[name] = "triggered"

    # The same edits for a notation, inside a change that is open.

    def store(self, name: str, value: Any) -> None:
        self._store(self.graph.node(spelled(name)), value, checked=False)

    def _store(self, node: Node, value: Any, checked: bool) -> None:
        name = node.name
        if not checked and self._needs_checking(node, value):
            value = bridge.admit(self, name, value)
        if value is bridge.NOTHING:
            return
        was_given = node.given
        self.graph.assign(node, value)
        self.watchers.marks.setdefault(name, "set")
        if not was_given:
            self._rebind(name)

    def _needs_checking(self, node: Node, value: Any) -> bool:
        if node.admit is not None:
            return True
        if type(value) in _PLAIN and not bridge.is_customised(self.model, node.name):
            return False
        if not node.given:
            self.graph.assign(node, node.value)  # Only now does it have a param.
            self._rebind(node.name)
        return self.is_param(node.name)

    def bind(self, name: str, definition: Definition) -> None:
        node = self.graph.node(name := spelled(name))
        if bridge.is_constant(self.model, name):
            raise _MisuseError(f"{name} is a constant, so it cannot be given a definition.")
        was_given, definition = node.given, definition.within(self.graph)
        if not isinstance(definition, Formula) or definition != node.definition:
            self.graph.meter.keep_code(definition)
            self.graph.define(node, definition)
        if not was_given:
            self._rebind(name)
        bridge.unlink(self.model, name)

    def remove(self, name: str) -> bool:
        """Forget an observable, unless the class declares it."""
        if name not in self.declared and self.graph.given(name):
            self.graph.forget(self.graph.nodes[name])
            self._rebind(name)
            bridge.unlink(self.model, name)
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
    return _same(current, offered)
