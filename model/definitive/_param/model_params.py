"""The params of one model or part: which names they are, their checks, and who watches them.

An observable's value lives in the graph. Param has a store of values too, but nothing reads an
observable from there. We put a value into it only to have param check that value, or to have it
wake an `.rx()` expression. Param tells nobody else of that, since we keep the watchers.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from typing import Any

import param
from param.parameterized import Parameters, Watcher

from definitive._param.batching import Batching
from definitive._param.declarations import Observable, declarations_of
from definitive._param.links import NOTHING, Link, Links, is_reference
from definitive._param.parameters import (
    Parameter,
    adds_any_choice,
    has_own_setter,
    is_surely_valid,
    validate,
)
from definitive._workspace import Workspace, is_hidden
from definitive.values._faults import FAULTS
from definitive.values._kinds import ATOMS, UNCHANGING

# For each name in full that someone watches: the models on which they do, with its name in each.
Watched = dict[str, list[tuple["ModelParams", str]]]

# While a model is being copied, its watchers and links wait under this key of its `__dict__`.
_COPIED = "_definitive_params"


class ModelParams:
    """Every name here is as its own model spells it, without the `home` of a part."""

    def __init__(
        self, model: Any, home: str, declared: dict[str, Any], graph: Workspace, watched: Watched
    ) -> None:
        self.model, self.home, self.graph, self._watched = model, home, graph, watched
        self.declared: dict[str, Parameter] = declared
        # The model's own copy of a param, once that has been made, and until then its class's.
        # An observable that was added at run time is not here until someone asks for its param.
        existing = Parameters(type(model), self=model).objects("existing")
        plain = type(model).param.objects(False).keys() - self.declared.keys()
        self.parameters = {name: each for name, each in existing.items() if name not in plain}
        # As `param.watchers` has them: by name, and then under "value".
        self.watchers: dict[str, dict[str, list[Watcher]]] = {}
        # The names through which a method depends on another object, as in `@depends("name.x")`.
        self.paths: set[str] = set()
        self.links = Links(model)
        # The name of the value that we are putting into param's store.
        self.storing: str | None = None
        if copied := vars(model).pop(_COPIED, None):
            self.watchers, self.paths, self.links = copied
            for name in (*self.watchers, *self.paths):
                self.listen_to(name)

    def state_to_copy(self) -> dict[str, Any]:
        # Param's store is copied too. An old value there might be one that cannot be pickled.
        for name, parameter in [*self.parameters.items()]:
            if type(self.stored(parameter)) not in UNCHANGING:
                self._mirror(self.parameter(name), self._as_python_has_it(name))
        return {_COPIED: (self.watchers, self.paths, self.links)}

    @cached_property
    def batching(self) -> Batching:
        return Batching(self.model)

    # Names and their params

    def is_observable(self, name: str) -> bool:
        """Whether `name` is an observable, and no other attribute of the model hides it."""
        return name in self.declared or (
            self.home + name in self.graph.nodes and not self._is_taken(name)
        )

    def _is_taken(self, name: str) -> bool:
        holders = (self.model, *type(self.model).__mro__)
        return name.startswith("__") or is_hidden(name) or any(name in vars(h) for h in holders)

    def parameter(self, name: str) -> Parameter:
        """The model's own param, which can be changed without changing any other model's."""
        parameter = self.parameters.get(name)
        if parameter is None or parameter.owner is not self.model:
            template = type(self.model).param.objects(False).get(name) or self._new_parameter(name)
            parameter = self.parameters[name] = _Copier(self.model, template)[name]
        return parameter

    def _new_parameter(self, name: str) -> Parameter:
        about = self.graph.subject.own_description(self.home + name)
        parameter = Observable[Any](
            doc=about.doc, label=about.label, precedence=about.precedence, format=about.format
        )
        parameter.name, parameter.owner = name, self.model
        return parameter

    # Checks

    def accept(self, name: str, value: Any) -> Any:
        """Check an assigned value, and return what to store. It may begin a link, or end one.

        The result is NOTHING for a reference that has no value yet.
        """
        if type(value) not in ATOMS and (link := self._link_to(name, value)):
            self.links.add(self.graph.journal, name, link)
            if (value := link.value()) is NOTHING:
                return NOTHING
        elif name in self.links.by_name and name not in self.links.delivering:
            self.links.remove(self.graph.journal, name)
        return self.check(name, value)

    def _link_to(self, name: str, value: Any) -> Link | None:
        link = link_for(self.declared.get(name), value) if self.is_observable(name) else None
        if link and getattr(self.parameters.get(name), "constant", False):
            raise TypeError(f"Constant parameter {name!r} cannot be modified")
        return link

    def trial(self, name: str, value: Any) -> Any:
        """As `accept`, for a what-if: it makes no link, ends none, and adds to no Selector."""
        if (parameter := self.parameters.get(name)) is None or adds_any_choice(parameter):
            return value
        if link_for(parameter, value):
            raise TypeError(f"A what-if supposes a value for {name}, and not a link to one.")
        return self.check(name, value)

    def check(self, name: str, value: Any) -> Any:
        """Put a value through its param's checks, and return what param makes of it."""
        if (parameter := self.parameters.get(name)) is None:
            return value
        is_fixed = parameter.constant or parameter.readonly
        if not is_fixed and is_surely_valid(parameter, value):
            return value
        parameter = self.parameter(name)
        if callable(value) and isinstance(parameter, param.Dynamic):
            raise TypeError(
                f"{name} holds a value, not a function. Use define({name!r}, function)."
            )
        if (is_fixed and self.graph.subject.is_replacing) or link_for(parameter, value):
            validate(parameter, value)  # Param would refuse a constant, or make a link of its own.
            return value
        # Param lets a constant be given the value that it has, so it must not mistake that.
        present = self.graph.node(self.home + name).value
        if is_fixed and (value is present) != (value is self.stored(parameter)):
            with param.edit_constant(self.model):
                self._mirror(parameter, present)
        elif not is_fixed and has_own_setter(parameter) and present is not self.stored(parameter):
            # It may look at its old value, where a what-if or an undo has left another.
            self._mirror(parameter, self._as_python_has_it(name))
        self._store(parameter, value, type(parameter).__set__)
        return self.stored(parameter)

    # Param's store

    def given(self, keywords: Collection[str]) -> dict[str, Any]:
        """What the constructor has stored: its keywords, and the defaults that it has made anew."""
        values = {name: self.stored(parameter) for name, parameter in self.declared.items()}
        return {
            name: value
            for name, value in values.items()
            if name in keywords or value is not self.declared[name].default
        }

    def stored(self, parameter: Parameter) -> Any:
        return param.Parameter.__get__(parameter, self.model)

    def _store(self, parameter: Parameter, value: Any, setter: Callable[..., None]) -> None:
        outer = self.storing
        try:
            self.storing = parameter.name
            setter(parameter, self.model, value)
        finally:
            self.storing = outer

    def _mirror(self, parameter: Parameter, value: Any) -> None:
        """Store this value, or else any that param will take. It may not take a `Failure`."""
        fallbacks = [self.stored(parameter), parameter.default]
        is_storable = type(value) not in FAULTS and not link_for(parameter, value)
        for each in [value, *fallbacks] if is_storable else fallbacks:
            with suppress(Exception):
                return self._store(parameter, each, param.Parameter.__set__)

    def _as_python_has_it(self, name: str) -> Any:
        return self.graph.copies.as_python_has_it(self.graph.node(self.home + name))

    def converted(self, name: str, value: Any) -> Any:
        """What a param with a `__get__` of its own gives when it holds this value."""
        with self.graph.changes.lock.held():
            self._mirror(parameter := self.parameter(name), value)
            is_stored = self.stored(parameter) is value
            return parameter.__get__(self.model, type(self.model)) if is_stored else value

    # Watchers

    def watch(self, name: str, watcher: Watcher) -> None:
        self.watchers.setdefault(name, {}).setdefault("value", []).append(watcher)
        self.listen_to(name)

    def unwatch(self, name: str, watcher: Watcher) -> None:
        # The collector removes the watchers of `.rx()` at any moment, so the list may be in use.
        if watcher in (watchers := [*self.watchers_of(name)]):
            watchers.remove(watcher)
            self.watchers[name]["value"] = watchers

    def watchers_of(self, name: str) -> list[Watcher]:
        return self.watchers[name].get("value", []) if name in self.watchers else []

    def listen_to(self, name: str) -> None:
        """From now on, hear of changes to this observable. A plain param may have its name."""
        is_plain = name not in self.declared and name in type(self.model).param
        if not is_plain and (self, name) not in self._watched.get(self.home + name, ()):
            self._watched.setdefault(self.home + name, []).append((self, name))


def link_for(parameter: Parameter | None, value: Any) -> Link | None:
    """The link that a value makes. With no param, it is for an observable added at run time."""
    nested = parameter is not None and parameter.nested_refs
    is_allowed = parameter is None or parameter.allow_refs
    return Link(value, nested=nested) if is_allowed and is_reference(value, nested=nested) else None


def split_links(cls: Any, keywords: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Link]]:
    """A constructor's keywords, with each reference replaced by its value, and the links."""
    objects = {name: value for name, value in keywords.items() if type(value) not in ATOMS}
    declared = declarations_of(cls) if objects else {}
    links = {
        name: link
        for name, value in objects.items()
        if name in declared and (link := link_for(declared[name], value))
    }
    values = keywords | {name: link.value() for name, link in links.items()}
    return {name: value for name, value in values.items() if value is not NOTHING}, links


class _Copier(Parameters):
    """A namespace with one param. To look that up has param make the model's own copy of it."""

    def __init__(self, model: Any, parameter: Parameter) -> None:
        super().__init__(type(model), self=model)
        self._only = {parameter.name: parameter}

    def objects(self, instance: Any = True) -> dict[Any, Parameter]:
        return self._only
