"""The bridge to param. Only this file and `namespace.py` use param's private names.

Param keeps an instance's values in a dict, and reaches its Parameters through a namespace,
`instance.param`. We put our own in place of both: the dict answers from the graph, and the
namespace adds this instance's run-time observables to those of its class.
"""

from __future__ import annotations

import asyncio
import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

import param
from param import parameterized
from param.parameterized import Event, Watcher, resolve_ref

from definitive._engine.journal import NOWHERE, Aside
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
