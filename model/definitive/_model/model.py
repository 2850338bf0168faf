"""`Model`, the base class of every model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from copy import deepcopy
from typing import TYPE_CHECKING, Any, ClassVar, Self

import param

from definitive._model.display import table
from definitive._model.script import Script
from definitive._observables import build
from definitive._observables.core import Core
from definitive._observables.namespace import Face, is_name
from definitive._param import bridge
from definitive._param.declarations import (
    declarations_of,
    definition_of,
    expand_families,
    refuse_declaration,
    refuse_nested_declarations,
    review_formulas,
    warn_of_misspellings,
)
from definitive._param.namespace import NamespaceOfModel
from definitive._param.structures import Part
from definitive._questions.why import Why, explain, seen_from
from definitive._storage import snapshots
from definitive.errors import _MisuseError
from definitive.values._text import nearest

_RESERVED = frozenset({"batch", "define", "name", "param", "script", "why"})


class Model(param.Parameterized):
    """A set of observables. Each holds a value, or has a definition that keeps it up to date.

    Declare inputs as ordinary params, and definitions with `Is`, `Each` or `@definition`. It may
    also hold a `Table`, or another model as a `Part`.
    """

    # The names that the class and its bases declare, in the order written.
    _definitive_names: ClassVar[tuple[str, ...]] = ()

    if TYPE_CHECKING:
        _definitive: Face
    else:
        _definitive = None  # Until param has set the inputs.
        param = NamespaceOfModel()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        refuse_nested_declarations(cls)
        own = expand_families(cls)
        inherited = [name for base in cls.__bases__ for name in declarations_of(base)]
        for name in own:
            if name in _RESERVED:
                raise _MisuseError(
                    f"{cls.__name__} cannot declare {name!r}: that name is reserved. "
                    f"Choose another, or write model[{name!r}] = value."
                )
            if name in inherited and not isinstance(vars(cls)[name], param.Parameter):
                raise _MisuseError(
                    f"{cls.__name__}.{name} would hide an observable of its base class. "
                    "Declare it as a param, or with Is or @definition."
                )
        cls._definitive_names = tuple(dict.fromkeys([*inherited, *own]))
        declared = declarations_of(cls)
        review_formulas(
            cls, declared, has_parts=any(isinstance(p, Part) for p in declared.values())
        )
        warn_of_misspellings(cls, declared)

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            refuse_declaration(name, value)
            if name not in type(self).param:
                close = nearest(name, type(self).param, cutoff=0.6)
                hint = f"Did you mean {close!r}?" if close else f"Use model[{name!r}] = value."
                raise TypeError(f"{type(self).__name__} declares no {name!r}. {hint}")
        super().__init__(**values)  # type: ignore[no-untyped-call]
        if not self._definitive.home:
            build.refuse_plain_sources(self._definitive.core)
        self._definitive.changes.restart()  # What `on_init` methods assign is part of the start.

    def _start(self) -> None:
        owner = vars(self).pop(build.OWNER, None)
        face = vars(self)["_definitive"] = Face(owner[0], self, owner[1]) if owner else Core(self)
        build.start(face)

    @property
    def script(self) -> Script:
        """The model as a script: run one, undo, and ask about definitions."""
        return Script(self._definitive)

    def define(self, name: str, formula: str | Callable[[Self], object]) -> None:
        """Define or redefine an observable, by text or by a function of the model."""
        self._definitive.define(name, definition_of(formula))

    def batch(self) -> AbstractContextManager[None]:
        """A `with` block that is one change: one undo step, told once, whole or absent."""
        return self._definitive.change()

    def why(self, name: str) -> Why:
        """How an observable came by its value. Print the result."""
        face = self._definitive
        return seen_from(face.home, explain(face.core, face.in_full(name)))

    def __getitem__(self, name: str) -> Any:
        core = self._definitive
        node = core.nodes.get(name)
        return core.read(name) if node is None else core.tracker.read(node)

    def __setitem__(self, name: str, value: Any) -> None:
        self._definitive.assign(name, value)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and is_name(name) and self._definitive.has(name)

    def __iter__(self) -> Iterator[str]:
        self._definitive.tracker.warn("lists the names in a model", "Name each source instead.")
        return iter(self._definitive.names())

    if not TYPE_CHECKING:  # A type checker that saw these would accept any misspelt name.

        def __getattr__(self, name: str) -> Any:
            core = self._definitive
            try:
                node = core.attributes[name]
            except (AttributeError, KeyError):
                node = None
            if node is not None and node.given:
                return core.tracker.read(node)
            if core is None or hasattr(type(self), name):
                return object.__getattribute__(self, name)
            if core.is_param(name):
                core.attributes[name] = core.graph.nodes[core.home + name]
                return self[name]
            if name[:1] != "_" and core.graph.tracker.mention(core.home + name):
                return self[name]
            raise AttributeError(core.unknown(name) if name[:1] != "_" else name)

        def __setattr__(self, name: str, value: Any) -> None:
            core = self._definitive
            if core is not None and (name in core.own or core.is_param(name)):
                core.assign(name, value)
            elif name in _RESERVED and name != "name":
                raise AttributeError(f"{name!r} is reserved. Write model[{name!r}] = value.")
            elif core is None or name[:1] == "_" or name in vars(self) or hasattr(type(self), name):
                object.__setattr__(self, name, value)
            else:
                refuse_declaration(name, value)
                raise AttributeError(
                    f"{core.unknown(name)} To create it, write model[{name!r}] = value."
                )

        def __dir__(self) -> list[str]:
            return [*super().__dir__(), *filter(str.isidentifier, self.param)]

    def _repr_html_(self) -> str:
        return table(self._definitive)

    def __getstate__(self) -> dict[str, Any]:
        face = self._definitive
        is_with_owner, face.is_being_copied = face.is_being_copied, False
        core = face.core if is_with_owner else face.require_whole("copied or saved")
        state = bridge.detached_state(super().__getstate__())  # type: ignore[no-untyped-call]
        if is_with_owner:
            return {**state, "_definitive": None}
        remedy = "Read the observables that it needs, and give their values to a new model."
        core.tracker.warn("copies a model", remedy)
        for part in core.faces.values():
            part.is_being_copied = part is not core
        return {**state, "_definitive": snapshots.snapshot(core)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        snapshot = state.pop("_definitive")
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        if snapshot is not None:  # A part waits for its owner.
            core = vars(self)["_definitive"] = Core(self)
            snapshots.rebuild(core, snapshot)

    def __copy__(self) -> Self:
        # Two models cannot share one graph.
        return deepcopy(self)
