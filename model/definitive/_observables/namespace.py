"""How one `Model` object sees its graph: all of it or, for a part, the names under its own."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from definitive._engine.journal import Request
from definitive._engine.locks import Block
from definitive._engine.node import Definition, Node
from definitive._param import bridge
from definitive._param.declarations import declarations_of
from definitive._param.namespace import Namespace
from definitive._workspace import Workspace, is_hidden, owner_of
from definitive.errors import DefinitiveError, _MisuseError

if TYPE_CHECKING:
    from definitive._observables.core import Core


class Face:
    """It takes names as its model spells them. `Core` is the face of a whole model, and does the
    work; a part's face puts its `home` before each name, and hands that on."""

    def __init__(self, core: Core, model: Any, home: str) -> None:
        self.core, self.model, self.home = core, model, home
        self.graph: Workspace = core.graph
        self.changes, self.tracker = self.graph.changes, self.graph.tracker
        # The params that its own class declares.
        self.own = declarations_of(type(model))
        self.namespace = Namespace(model)
        self.private = bridge.private_of(model)
        self.follows_subobjects = bridge.has_subobject_watchers(model)
        self._reserved = frozenset(dir(type(model))) - self.own.keys()
        # Short ways to a node: by its name, and as an attribute, by its name or its declared param.
        # A node that is not given may have left the graph.
        self.nodes: dict[str, Node] = {} if home else self.graph.nodes
        self.attributes: dict[object, Node] = {}
        # For a part: whether its owner is being copied, and is about to ask for its state.
        self.is_being_copied = False

    def is_param(self, name: str) -> bool:
        """Whether `name` is an observable that is not hidden by another attribute of the model."""
        if name in self.own:
            return True
        hidden = name in self._reserved or name.startswith("__") or name in vars(self.model)
        return self.home + name in self.graph.nodes and not hidden and not is_hidden(name)

    def change(self, request: Request | None = None) -> Block:
        return self.changes.block(request)

    def require_whole(self, deed: str) -> Core:
        if self.home:
            raise _MisuseError(
                f"{self.home[:-1]} is a part of {type(self.core.model).__name__}, so it cannot be "
                f"{deed} alone. Use the whole model."
            )
        return self.core

    def in_full(self, name: str) -> str:
        return self.home + spelled(name)

    # All the rest is handed on

    def names(self) -> list[str]:
        home = self.home
        return [name[len(home) :] for name in self.core.names() if name.startswith(home)]

    def unknown(self, name: str) -> str:
        return self.core.unknown(self.home + str(name))

    def has(self, name: str) -> bool:
        return self.core.has(self.in_full(name))

    def find(self, name: str) -> Node:
        return self.core.find(self.in_full(name))

    def read(self, name: str) -> Any:
        return self.core.read(self.in_full(name))

    def assign(self, name: str, value: Any, *, checked: bool = False) -> None:
        self.core.assign(self.in_full(name), value, checked=checked)

    def define(self, name: str, definition: Definition) -> None:
        self.core.define(name := self.in_full(name), definition.defining(name, self.home))

    def trigger(self, names: Iterable[str]) -> None:
        self.core.trigger([*map(self.in_full, names)])

    def store(self, name: str, value: Any) -> None:
        self.core.store(self.in_full(name), value)

    def bind(self, name: str, definition: Definition) -> None:
        self.core.bind(name := self.in_full(name), definition.defining(name, self.home))

    def remove(self, name: str) -> bool:
        return self.core.remove(self.in_full(name))

    def annotate(self, name: str, details: dict[str, Any], *, may_widen: bool) -> None:
        self.core.annotate(self.in_full(name), details, may_widen=may_widen)

    def run_within(self, text: str, notation: str, file: str | None = None) -> None:
        self.core.run_within(text, notation, file)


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
    is_visible = bool(name) and name.isprintable() and name == name.strip()
    return is_visible and "`" not in name and owner_of(name) == name


class _BadNameError(DefinitiveError, KeyError, ValueError):
    def __str__(self) -> str:
        if owner_of(name := self.args[0]) != name:
            return f"{name!r} cannot be a name: that ending is for a model's own records."
        return f"{name!r} cannot be a name. Use visible characters, and no backtick."
