"""`model.param`: param's own namespace, with a model's observables in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, Protocol

import param
from param.parameterized import Event, Parameters, Watcher

from definitive._engine.node import Definition, Node
from definitive._param.hooks import Hooks
from definitive._param.model_params import ModelParams
from definitive._param.parameters import Parameter
from definitive._param.watchers import Watchers


class Namespace(Protocol):
    """What `model.param` needs of the model's namespace, which it finds at `_definitive`."""

    params: ModelParams
    watchers: Watchers

    def names(self) -> list[str]: ...

    def unknown(self, name: str) -> str: ...

    def find(self, name: str) -> Node: ...

    def read(self, name: str) -> Any: ...

    def parameter(self, name: str) -> Parameter: ...

    def change(self) -> AbstractContextManager[None]: ...

    def assign(self, name: str, value: Any) -> None: ...

    def put_back(self, name: str, definition: Definition) -> None: ...

    def trigger(self, names: Iterable[str]) -> None: ...


class ParamAttribute:
    """`Model.param`, for a class, and for a model until it has a namespace in its `__dict__`."""

    def __get__(self, model: Any, owner: type) -> Any:
        if model is None:
            return vars(param.Parameterized)["param"].__get__(None, owner)
        return ParamNamespace(model)


class ParamNamespace(Hooks):
    """Any attribute that is not found here is taken to be a param, so ours all begin with `_`."""

    self: Any

    def __init__(self, model: Any) -> None:
        super().__init__(type(model), self=model)

    @property
    def _namespace(self) -> Namespace:
        """None until the constructor has set the inputs. Until then, this is as param's own."""
        namespace: Namespace = self.self._definitive
        return namespace

    def _is_observable(self, name: object) -> bool:
        namespace = self._namespace
        return bool(namespace and type(name) is str and namespace.params.is_observable(name))

    # Listing params

    def _added(self) -> list[str]:
        """The observables that the class does not declare."""
        names = self._namespace.names() if self._namespace else ()
        return [name for name in names if name not in self.cls.param and self._is_observable(name)]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or self._is_observable(name)

    def __iter__(self) -> Iterator[str]:
        return iter([*super().__iter__(), *self._added()])

    def __dir__(self) -> list[str]:
        return [*object.__dir__(self), *self]

    def __getattr__(self, name: str) -> Any:
        is_ours = "self" in vars(self) and self._is_observable(name)
        return self[name] if is_ours else super().__getattr__(name)

    def __getitem__(self, name: str) -> Any:
        if self._is_observable(name):
            return self._namespace.parameter(name)
        return Parameters(self.cls, self=self.self)[name]

    def objects(self, instance: Any = True) -> dict[str, Any]:
        declared = {n: each for n, each in super().objects(instance).items() if n in self.cls.param}
        return declared | {name: self[name] for name in self._added()}

    def add_parameter(self, param_name: str, param_obj: Any) -> None:
        raise TypeError(
            "add_parameter would change every instance of the class. "
            f"Write model[{param_name!r}] = value, or model.define({param_name!r}, formula)."
        )

    # Reading values

    def values(self, onlychanged: bool = False) -> dict[str, Any]:
        namespace = self._namespace
        with namespace.params.graph.changes.lock.held() if namespace else nullcontext():
            return super().values(onlychanged)

    def get_value_generator(self, name: str, *rest: Any) -> Any:
        if self._is_observable(name):
            return getattr(self.self, name)
        return super().get_value_generator(name, *rest)

    def inspect_value(self, name: str) -> Any:
        return self.get_value_generator(name)

    force_new_dynamic_value = inspect_value

    # Setting values

    def update(self, arg: Any = (), /, **changes: Any) -> Any:
        changes, namespace = {**dict(arg), **changes}, self._namespace
        if not namespace:
            return super().update(changes)
        self._require(changes)
        ours = {name: changes[name] for name in changes if self._is_observable(name)}
        before = {n: namespace.read(n) if n in ours else getattr(self.self, n) for n in changes}
        # At the end of `with model.param.update(...)`, links and definitions come back too.
        links = namespace.params.links.by_name
        back = {n: links[n].reference for n in ours if n in links}
        back |= {n: rule for n in ours if (rule := namespace.find(n).written)}

        def edit() -> None:
            # In the order declared, since an input's check may read the inputs before it.
            for name in sorted(ours, key=lambda name: namespace.find(name).serial):
                is_rule = isinstance(ours[name], Definition)
                (namespace.put_back if is_rule else namespace.assign)(name, ours[name])

        plain = {name: value for name, value in changes.items() if name not in ours}
        self._together(edit if ours else None, plain, kind=None)
        return _Restorer(before, partial(self.update, before | back))

    def trigger(self, *names: str) -> None:
        if not self._namespace:
            return super().trigger(*names)
        self._require(names)
        ours = [name for name in names if self._is_observable(name)]
        plain = {
            name: isinstance(self[name], param.Event) or getattr(self.self, name)
            for name in names
            if name not in ours
        }
        edit = partial(self._namespace.trigger, ours) if ours else None
        self._together(edit, plain, kind="triggered")

    def _require(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self and name in self.self and name.endswith("]"):
                raise ValueError(f"A cell is no param. In a batch, write model[{name!r}] = value.")
            if name not in self:
                raise ValueError(self._namespace.unknown(name))

    def _together(self, edit: Callable[[], None] | None, plain: dict[str, Any], kind: Any) -> None:
        """Edit observables and set plain params, as one change. A watcher's error lets it stand."""
        with self._namespace.change() if edit else nullcontext():
            if edit:
                edit()
            errors = self._set_plain(plain, kind) if plain else []
        if errors:
            raise errors[0]

    def _set_plain(self, values: dict[str, Any], kind: str | None) -> list[Exception]:
        """Set params that are no observables. An Event is True only while its watchers run."""
        model, params, events = self.self, self._namespace.params, {}
        flags = [name for name in values if isinstance(self[name], param.Event)]

        def reset() -> None:
            for name in flags:
                param.Parameter.__set__(self[name], model, False)

        try:
            for name, value in values.items():
                # An Event's own `__set__` would reset it at once.
                old, setter = getattr(model, name), type(self[name]).__set__
                (param.Parameter.__set__ if name in flags else setter)(self[name], model, value)
                events[name] = Event(
                    "value", name, model, self.cls, old, getattr(model, name), kind
                )
            errors = self._namespace.watchers.tell_now(params, events)
            reset()
        except BaseException:  # This may be an interrupt, in the middle of `reset`.
            reset()
            raise
        return errors

    # Watchers

    @property
    def watchers(self) -> Any:
        return self._namespace.params.watchers if self._namespace else {}

    @watchers.setter
    def watchers(self, watchers: Any) -> None:
        self._namespace.params.watchers = watchers
        for name in watchers:
            self._namespace.params.listen_to(name)

    def _on_watch(self, watcher: Watcher, *, is_added: bool) -> None:
        if not self._namespace:
            raise RuntimeError("A model cannot be watched until `super().__init__()` has run.")
        params, names = self._namespace.params, watcher.parameter_names
        if is_added:
            self._require(names)
        for name in names:
            if watcher.what == "value":
                (params.watch if is_added else params.unwatch)(name, watcher)
            elif is_added:  # Param itself calls the watchers of an attribute, such as `bounds`.
                self[name].watchers.setdefault(watcher.what, []).append(watcher)
            elif name in self and watcher in self[name].watchers.get(watcher.what, ()):
                self[name].watchers[watcher.what].remove(watcher)

    def _on_init(self) -> bool:
        if self._namespace:
            return False  # A class has called the `__init__` of a second base.
        self.self._start()
        return True

    def _on_store(self, name: str) -> None:
        # A method of a param, such as `set_in_bounds`, can store a value without assigning it.
        if self._is_observable(name) and (params := self._namespace.params).storing != name:
            self._namespace.assign(name, params.stored(self[name]))

    def _on_dotted_dependency(self, spec: str) -> str:
        if not self._namespace:
            return spec
        params, holder = self._namespace.params, spec.rpartition(".")[0]
        if params.graph.role_of(params.home + holder) == "table":
            return holder  # Param watches the table, and compares that column of it.
        params.paths.add(first := spec.partition(".")[0])
        params.listen_to(first)
        return spec


class _Restorer(AbstractContextManager[dict[str, Any]]):
    """What `update` returns. As a `with` block, it takes the update back at its end."""

    def __init__(self, before: dict[str, Any], restore: Callable[[], object]) -> None:
        self._before, self._restore = before, restore

    def __enter__(self) -> dict[str, Any]:
        return self._before

    def __exit__(self, *_: object) -> None:
        self._restore()
