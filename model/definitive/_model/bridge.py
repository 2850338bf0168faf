"""The bridge to param. No other file uses param's private names.

Param keeps an instance's values in a dict, and reaches its Parameters through a namespace,
`instance.param`. We put our own in place of both: the dict answers from the graph, and the
namespace adds this instance's run-time observables to those of its class.
"""

from __future__ import annotations

import asyncio
import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import param
from param import parameterized
from param.parameterized import Event, Parameters, Watcher, resolve_ref

from definitive._engine.journal import NOWHERE, Aside
from definitive._engine.node import Definition
from definitive._model.declarations import Observable
from definitive._turns import Phases, block
from definitive.errors import LimitError
from definitive.values._kinds import ATOMS

if TYPE_CHECKING:
    from definitive._model.core import Core

# By name, and then by what of that param is watched.
Watched = dict[str, dict[str, list[Watcher]]]

NOTHING: Any = object()
PRIVATE = "_param__private"
# Param 2.4 has no `batch()`, and so no `_is_batched`.
_is_batched = getattr(parameterized, "_is_batched", lambda model: model.param._BATCH_WATCH)
_slot = object.__getattribute__  # A Parameter's own way to its slots is slow.


def private_of(model: Any) -> Any:
    return model._param__private


class Values(dict[str, Any]):
    """Param's store of values. It holds only the params that are no observables, such as `name`."""

    def __init__(self, core: Core, plain: dict[str, Any]) -> None:
        super().__init__(plain)
        self.core = core
        # While a name is here, what param stores under it is kept here and goes no further.
        self.caught: dict[str, Any] = {}

    def __missing__(self, name: str) -> Any:
        core = self.core
        if name in self.caught:
            caught = self.caught[name]
            return core.graph.nodes[name].value if caught is NOTHING else caught
        if name in core.declared:
            return core.tracker.read(core.attributes[name])
        if not core.is_param(name):
            raise KeyError(name)
        return core.read(name)

    def __contains__(self, name: Any) -> bool:
        return super().__contains__(name) or self.core.is_param(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401 - this is that method

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.caught:
            self.caught[name] = value
        elif self.core.is_param(name):
            self.core.assign(name, value, checked=True)  # As from `Number.set_in_bounds`.
        else:
            super().__setitem__(name, value)


def adopt(core: Core) -> dict[str, Any]:
    """Take over the values of the model's observables. Returns those that param had been given."""
    private = core.private
    given = {name: private.values.pop(name) for name in core.declared if name in private.values}
    private.values = Values(core, private.values)
    return given


def detached_state(state: dict[str, Any]) -> dict[str, Any]:
    """An instance's state with param's own kind of store, fit to be copied or pickled."""
    private = copy.copy(state[PRIVATE])
    private.values = dict(private.values)
    return {**state, PRIVATE: private}


def admit(core: Core, name: str, value: Any) -> Any:
    """Put a value through its param's checks, and return what param would have stored.

    That is NOTHING for a reference that has no value yet.
    """
    private = core.private
    parameter = private.params[name] if name in private.params else core.namespace[name]
    kind: Any = type(parameter)
    setter, validate = _ways_to_set(kind)
    is_fixed = _slot(parameter, "constant") or _slot(parameter, "readonly")
    if is_fixed and core.is_replacing:
        parameter._validate(value)
        return value
    if type(value) in ATOMS and name not in private.refs:
        if validate and not is_fixed:
            validate(parameter, value)
            return value
    elif parameter.allow_refs:
        _record_links(core)
    caught = private.values.caught
    try:
        private.values.caught = {**caught, name: NOTHING}
        setter(parameter, core.model, value)
        stored = private.values.caught[name]
    finally:
        private.values.caught = caught
    if callable(stored) and isinstance(parameter, param.Dynamic):
        raise TypeError(f"{name} holds a value, not a function. Use define({name!r}, function).")
    return stored


@lru_cache(maxsize=256)
def _ways_to_set(kind: Any) -> tuple[Any, Any]:
    """A Parameter class's `__set__`, and its check if that is all that a plain value needs."""
    simple = kind.__set__ in (param.Parameter.__set__, param.Dynamic.__set__)
    simple &= kind._post_setter is param.Parameter._post_setter
    validate = _validate_number if kind in (param.Integer, param.Number) else kind._validate
    return kind.__set__, validate if simple else None


def _validate_number(parameter: Any, value: Any) -> None:
    """Param's check takes as long as the rest of a small change, so it gets only doubtful cases."""
    low, high = _slot(parameter, "bounds") or (None, None)
    fits = type(value) is int or (type(value) is float and type(parameter) is param.Number)
    if not (fits and (low is None or value > low) and (high is None or value < high)):
        parameter._validate(value)


def is_customised(model: Any, name: str) -> bool:
    """Whether this instance has its own Parameter for `name`, which may be constant or linked."""
    private = model._param__private
    return name in private.params or name in private.refs


def would_refuse(parameter: Any, value: Any) -> bool:
    try:
        if getattr(parameter, "check_on_set", True):  # Such a Selector would add it to its objects.
            parameter._validate(value)
    except Exception:
        return True
    return False


def is_constant(core: Core, name: str) -> bool:
    parameter = core.private.params.get(name) or core.declared.get(name)
    is_fixed = parameter is not None and (parameter.constant or parameter.readonly)
    return is_fixed and name != "name" and not core.is_replacing


def unlink(core: Core, name: str) -> None:
    """Stop `name` from following a param reference."""
    links = core.private.refs
    if name in links:
        _record_links(core)
        _put_links(core, {other: link for other, link in links.items() if other != name})


def _record_links(core: Core) -> None:
    """Let a refusal or an undo put back the references that the model follows now."""

    def get() -> dict[str, Any]:
        return dict(core.private.refs)

    core.graph.journal.add(NOWHERE, Aside(get(), get, partial(_put_links, core)))


def _put_links(core: Core, links: dict[str, Any]) -> None:
    private, before = core.private, core.private.refs
    for name in list(private.async_refs):
        if links.get(name) is not before.get(name):
            private.async_refs.pop(name).cancel()
    for _, watcher in private.ref_watchers:
        (watcher.cls if watcher.inst is None else watcher.inst).param.unwatch(watcher)
    private.refs, private.ref_watchers = dict(links), []
    nested = {name for name in links if name in core.declared and core.declared[name].nested_refs}
    core.namespace._setup_refs({n: resolve_ref(link, n in nested) for n, link in links.items()})
    for name, link in links.items():
        # With no event loop, param would run a feed to its end here and now.
        if link is not before.get(name) and callable(link) and asyncio._get_running_loop():
            with suppress(Exception):
                core.namespace._resolve_ref(core.namespace[name], link)  # This starts a feed again.


def has_subobject_watchers(model: Any) -> bool:
    return any(dynamic for *_, dynamic in type(model).param._depends["watch"])


def follow_subobjects(model: Any, names: Iterator[str]) -> None:
    """Move the watchers of `@depends("part.x")` to the object that `part` now holds."""
    for name in names:
        model.param._update_deps(name)


def watchers_of(model: Any) -> Watched:
    watchers: Watched = model._param__private.watchers
    return watchers


def urgency(watcher: Watcher) -> float:
    """Lower goes first. An `.rx()` expression must know that it is stale before anyone reads it."""
    return float("-inf") if getattr(watcher.fn, "_unbatched", False) else watcher.precedence


def courier(core: Core) -> Callable[[Watcher, list[Event]], None]:
    """The way to call watchers at this moment."""
    return core.namespace._hand_over if _is_batched(core.model) else core.namespace._tell


class NamespaceOfModel:
    """The descriptor `Model.param`."""

    def __get__(self, model: Any, owner: Any) -> Any:
        if model is None:
            return owner._param__parameters
        core = model._definitive
        return Namespace(model) if core is None else core.namespace


class Namespace(Parameters):
    """`model.param`. Until the graph has started it behaves as param's own."""

    self: Any

    def __init__(self_, model: Any) -> None:
        super().__init__(type(model), self=model)
        # The events of which the watchers now running are being told.
        self_._telling: Sequence[Event] = ()
        # While param sets an Event as a part of an update: what its watchers have raised.
        self_._errors: list[Exception] | None = None

    def _added(self_, name: str) -> bool:
        core = self_.self._definitive
        return core is not None and name not in core.declared and core.is_param(name)

    def _observes(self_, name: str) -> bool:
        core = self_.self._definitive
        return core is not None and core.is_param(name)

    def _added_names(self_) -> list[str]:
        core = self_.self._definitive
        return [] if core is None else list(filter(self_._added, core.names()))

    def __contains__(self_, name: object) -> bool:
        return super().__contains__(name) or (isinstance(name, str) and self_._added(name))

    def __iter__(self_) -> Any:
        return iter([*super().__iter__(), *self_._added_names()])

    def __dir__(self_) -> list[str]:
        return [*object.__dir__(self_), *self_]

    def __getattr__(self_, name: str) -> Any:
        if self_.__dict__.get("self") is not None and self_._added(name):
            return self_[name]
        return super().__getattr__(name)

    def __getitem__(self_, name: str) -> Any:
        if not self_._added(name):
            return parameterized._instantiated_parameter(self_.self, self_.cls.param[name])
        # Made on first use: most observables of a large model are never asked for their param.
        made = private_of(self_.self).params
        if name not in made:
            made[name] = Observable[Any]()
            made[name].name, made[name].owner = name, self_.self
        return made[name]

    def objects(self_, instance: Any = True) -> dict[str, Any]:
        declared = {n: p for n, p in super().objects(instance).items() if n in self_.cls.param}
        return declared | {name: self_[name] for name in self_._added_names()}

    def add_parameter(self_, param_name: str, param_obj: Any) -> None:
        raise TypeError(
            "add_parameter would change every instance of the class. "
            f"Write model[{param_name!r}] = value, or model.define({param_name!r}, formula)."
        )

    def update(self_, arg: Any = (), /, **changes: Any) -> Any:
        changes = {**dict(arg), **changes}
        core = self_.self._definitive
        rules = {n: core.graph.nodes[n].definition for n in changes if self_._observes(n)}
        restorer = super().update(changes)
        # At the end of `with model.param.update(...)`, a definition comes back as a link does.
        restorer._refs.update({name: rule for name, rule in rules.items() if rule is not None})
        return restorer

    def _update(self_, arg: Any = (), /, **changes: Any) -> dict[str, Any]:
        changes = {**dict(arg), **changes}
        core = self_.self._definitive
        if core is None:
            return dict(super()._update(changes))
        for name in changes:
            if name not in self_:
                raise ValueError(core.unknown(name))
        ours = {name: changes.pop(name) for name in list(changes) if self_._observes(name)}
        before = {name: core.read(name) for name in ours}
        with self_._together(bool(ours), changes):
            # In the order declared, since an input's check may read the inputs before it.
            for name in sorted(ours, key=lambda name: core.find(name).serial):
                value = ours[name]
                (core.define if isinstance(value, Definition) else core.assign)(name, value)
            return before | (super()._update(changes) if changes else {})

    def trigger(self_, *names: str) -> None:
        if self_.self._definitive is None:
            return super().trigger(*names)
        ours = [name for name in names if self_._observes(name)]
        others = [name for name in names if name not in ours]
        with self_._together(bool(ours), others):
            if ours:
                self_.self._definitive.trigger(ours)
            if others:
                super().trigger(*others)

    @block
    def _together(self_, is_change: bool, others: Iterable[str]) -> Phases:
        """A block that sets observables, if it `is_change`, and other params such as an Event."""
        core, outer = self_.self._definitive, self_._errors
        state = {key: copy.copy(each) for key, each in core.private.parameters_state.items()}
        errors: list[Exception] = []
        try:
            self_._errors = errors if is_change else outer
            with core.change() if is_change else nullcontext():
                yield
        except BaseException:
            # Param does not tidy up after an interrupt, and would hold back every watcher for ever.
            core.private.parameters_state.update(state)
            for name in others:
                if name in self_ and isinstance(self_[name], param.Event):
                    self_[name]._mode, core.private.values[name] = "set-reset", False
            raise
        finally:
            self_._errors = outer
        if errors:
            raise errors[0]

    def values(self_, *arguments: Any, **options: Any) -> Any:
        core = self_.self._definitive
        with nullcontext() if core is None else core.changes.lock.held():
            return super().values(*arguments, **options)

    def _update_deps(self_, attribute: str | None = None, init: bool = False) -> None:
        if init and self_.self._definitive is not None:
            return  # A class has called the `__init__` of a second base.
        if init:
            # The inputs are set, and the methods marked `on_init` are about to read definitions.
            self_.self._start()
        # A value that is only being checked may yet be refused.
        if attribute not in getattr(self_.self._param__private.values, "caught", ()):
            super()._update_deps(attribute, init)

    async def _async_ref(self_, pname: str, *rest: Any) -> None:
        private = private_of(self_.self)
        # The link may have been undone before its task could start.
        if not private.initialized or pname in private.refs or pname in private.values.caught:
            await super()._async_ref(pname, *rest)

    def _register_watcher(self_, action: Any, watcher: Watcher, what: str = "value") -> None:
        if self_.self._definitive is None:
            super()._register_watcher(action, watcher, what)
            return
        for name in watcher.parameter_names:
            if action == "append" and name not in self_:
                raise ValueError(self_.self._definitive.unknown(name))
        for name in watcher.parameter_names:
            if what == "value":
                by_slot = watchers_of(self_.self).setdefault(name, {})
            else:
                by_slot = self_[name].watchers if name in self_ else {}
            watchers = by_slot.setdefault(what, [])
            if action == "append":
                watchers.append(watcher)
            elif watcher in watchers:
                watchers.remove(watcher)

    def _call_watcher(self_, watcher: Watcher, event: Event) -> None:
        # Param would call it at once. We call it when the model has settled.
        if event.what != "value" or not self_._observes(event.name):
            super()._call_watcher(watcher, event)

    def _hand_over(self_, watcher: Watcher, events: list[Event]) -> None:
        """Inside param's own batching or `discard_events`, param decides when to call, if ever."""
        for event in events:
            super()._call_watcher(watcher, event)

    def _execute_watcher(self_, watcher: Watcher, events: Any) -> None:
        """Param calls an Event's watchers at once, so they hear then of our observables too."""
        core = self_.self._definitive
        is_ours = watcher.what == "value" and any(map(self_._observes, watcher.parameter_names))
        if is_ours and core.changes.is_editing:
            core.changes.settle()
            core.changes.notice()
            events = [*events, *core.watchers.take_events(watcher)]
            events.sort(key=lambda event: watcher.parameter_names.index(event.name))
        try:
            self_._tell(watcher, events)
        except Exception as error:
            if self_._errors is None or isinstance(error, LimitError):
                raise
            self_._errors.append(error)

    def _tell(self_, watcher: Watcher, events: Any) -> None:
        outer, errors = self_._telling, self_._errors
        try:
            self_._telling, self_._errors = (*outer, *events) if outer else events, None
            Parameters._execute_watcher(self_, watcher, events)
        finally:
            self_._telling, self_._errors = outer, errors
