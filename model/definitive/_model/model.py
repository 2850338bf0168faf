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
from definitive._observables.names import is_name
from definitive._observables.namespace import Namespace
from definitive._param.declarations import declarations_of, definition_of, expand_families
from definitive._param.mistakes import (
    refuse_declaration,
    refuse_inputs_through_super,
    refuse_nested_declarations,
    review_formulas,
    warn_of_misspellings,
)
from definitive._param.model_params import split_links
from definitive._param.namespace import ParamAttribute
from definitive._param.structures import Part
from definitive._questions.why import Why, explain, seen_from
from definitive._storage import snapshots
from definitive.errors import _MisuseError
from definitive.values._text import nearest

_RESERVED = frozenset({"batch", "define", "name", "param", "script", "why"})
# What the constructor was given waits under this key of `__dict__`, until the graph is built.
_GIVEN = "_definitive_given"
_usual_attribute = object.__getattribute__


class Model(param.Parameterized):
    """A set of observables. Each holds a value, or has a definition that keeps it up to date.

    Declare inputs as ordinary params, and definitions with `Is`, `Each` or `@definition`. It may
    also hold a `Table`, or another model as a `Part`.
    """

    # The names that the class and its bases declare, in the order written.
    _definitive_names: ClassVar[tuple[str, ...]] = ()

    if TYPE_CHECKING:
        _definitive: Namespace
    else:
        _definitive = None  # Until param has set the inputs.
        param = ParamAttribute()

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
        refuse_inputs_through_super(cls, declared)
        warn_of_misspellings(cls, declared)

    def __init__(self, **values: Any) -> None:
        for name, value in values.items():
            refuse_declaration(name, value)
            if name not in type(self).param:
                close = nearest(name, type(self).param, cutoff=0.6)
                hint = f"Did you mean {close!r}?" if close else f"Use model[{name!r}] = value."
                raise TypeError(f"{type(self).__name__} declares no {name!r}. {hint}")
        if self._definitive is None:
            values, links = split_links(type(self), values)
            vars(self)[_GIVEN] = values.keys(), links
        super().__init__(**values)  # type: ignore[no-untyped-call]
        if not self._definitive.home:
            build.refuse_plain_sources(self._definitive.observables)
        self._definitive.changes.restart()  # What `on_init` methods assign is part of the start.

    def _start(self) -> None:
        """Build the graph. Param's `__init__` has this called, as soon as it has set the inputs."""
        build.start(self, *vars(self).pop(_GIVEN, ((), {})))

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
        namespace = self._definitive
        return seen_from(namespace.home, explain(namespace.observables, namespace.in_full(name)))

    def __getitem__(self, name: str) -> Any:
        namespace = self._definitive
        node = None if namespace.home else namespace.graph.nodes.get(name)
        return namespace.read(name) if node is None else namespace.tracker.read(node)

    def __setitem__(self, name: str, value: Any) -> None:
        self._definitive.assign(name, value)

    def __contains__(self, name: object) -> bool:
        observables, in_full = self._definitive.observables, self._definitive.in_full
        return isinstance(name, str) and is_name(name) and observables.has(in_full(name))

    def __iter__(self) -> Iterator[str]:
        self._definitive.tracker.warn("lists the names in a model", "Name each source instead.")
        return iter(self._definitive.names())

    if not TYPE_CHECKING:  # A type checker that saw these would accept any misspelt name.

        def __getattribute__(self, name: str) -> Any:
            """Every observable is read here, be it an input, a definition or one added later."""
            namespace = _usual_attribute(self, "_definitive")
            if namespace is None:
                return _usual_attribute(self, name)
            node = namespace.attributes.get(name)
            if node is None:
                try:
                    return _usual_attribute(self, name)
                except AttributeError:
                    if hasattr(type(self), name):
                        raise  # It comes from inside a property.
            elif node.given:
                return namespace.tracker.read(node)
            return namespace.attribute(name)

        def __setattr__(self, name: str, value: Any) -> None:
            namespace = _usual_attribute(self, "_definitive")
            if name in _RESERVED and name != "name":
                raise AttributeError(f"{name!r} is reserved. Write model[{name!r}] = value.")
            if namespace is None:
                object.__setattr__(self, name, value)
            elif (node := namespace.attributes.get(name)) and node.given:
                namespace.observables.assign(node.name, value)
            elif namespace.params.is_observable(name):
                namespace.assign(name, value)
            elif name in type(self).param:  # A plain param, such as an Event.
                namespace.param.update({name: value})
            elif name[:1] == "_" or name in vars(self) or hasattr(type(self), name):
                object.__setattr__(self, name, value)
            else:
                refuse_declaration(name, value)
                raise AttributeError(
                    f"{namespace.unknown(name)} To create it, write model[{name!r}] = value."
                )

        def __dir__(self) -> list[str]:
            return [*super().__dir__(), *filter(str.isidentifier, self.param)]

    def _repr_html_(self) -> str:
        return table(self._definitive)

    def __getstate__(self) -> dict[str, Any]:
        namespace = self._definitive
        is_with_owner, namespace.is_being_copied = namespace.is_being_copied, False
        observables = (
            namespace.observables if is_with_owner else namespace.require_whole("copied or saved")
        )
        with observables.changes.lock.held():
            state = super().__getstate__() | namespace.params.state_to_copy()  # type: ignore[no-untyped-call]
        del state["param"]
        if is_with_owner:
            return {**state, "_definitive": None}
        remedy = "Read the observables that it needs, and give their values to a new model."
        namespace.tracker.warn("copies a model", remedy)
        for part in observables.graph.parts.values():
            part._definitive.is_being_copied = True
        return {**state, "_definitive": snapshots.snapshot(observables)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        snapshot = state.pop("_definitive")
        super().__setstate__(state)  # type: ignore[no-untyped-call]
        if snapshot is not None:  # A part waits for its owner.
            snapshots.rebuild(build.attach(self).observables, snapshot)

    def __copy__(self) -> Self:
        # Two models cannot share one graph.
        return deepcopy(self)
