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
from typing import TYPE_CHECKING, Any, cast

import param
from param import parameterized
from param.parameterized import Event, Watcher, resolve_ref

from definitive._engine.journal import NOWHERE, Aside
from definitive.values._kinds import ATOMS

if TYPE_CHECKING:
    from definitive._observables.core import Core
    from definitive._observables.namespace import Face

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

    def __init__(self, face: Face, plain: dict[str, Any]) -> None:
        super().__init__(plain)
        self.face = face
        # While a name is here, what param stores under it is kept here and goes no further.
        self.caught: dict[str, Any] = {}

    def __missing__(self, name: str) -> Any:
        face = self.face
        if name in self.caught:
            caught = self.caught[name]
            return face.graph.nodes[face.home + name].value if caught is NOTHING else caught
        if name in face.own:
            return face.tracker.read(face.attributes[name])
        if not face.is_param(name):
            raise KeyError(name)
        return face.read(name)

    def __contains__(self, name: Any) -> bool:
        return super().__contains__(name) or self.face.is_param(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401 - this is that method

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self.caught:
            self.caught[name] = value
        elif self.face.is_param(name):
            self.face.assign(name, value, checked=True)  # As from `Number.set_in_bounds`.
        else:
            super().__setitem__(name, value)


def adopt(face: Face) -> dict[str, Any]:
    """Take over the values of the model's observables. Returns those that param had been given."""
    private = face.private
    given = {name: private.values.pop(name) for name in face.own if name in private.values}
    private.values = Values(face, private.values)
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
    face, name = core.face_of(name) if "." in name else (core, name)
    private = face.private
    parameter = private.params[name] if name in private.params else face.namespace[name]
    kind: Any = type(parameter)
    setter, check = _ways_to_set(kind)
    is_fixed = _slot(parameter, "constant") or _slot(parameter, "readonly")
    if is_fixed and core.is_replacing:
        parameter._validate(value)
        return value
    if type(value) in ATOMS and name not in private.refs:
        if check and not is_fixed:
            check(parameter, value)
            return value
    elif parameter.allow_refs:
        _record_links(face)
    return _caught(face, name, parameter, setter, value)


def trial(core: Core, name: str, value: Any) -> Any:
    """As `admit`, for a what-if: it makes no link, breaks none, and adds to no Selector."""
    face, name = core.face_of(name)
    if not face.is_param(name) or not (name in face.own or name in face.private.params):
        return value
    parameter, private = face.namespace[name], face.private
    setter, check = _ways_to_set(cast("Any", type(parameter)))
    if parameter.allow_refs and is_reference(value):
        raise TypeError(f"A what-if supposes a value for {name}, and not a link to one.")
    if not getattr(parameter, "check_on_set", True):
        return value
    if check and type(value) in ATOMS and not (parameter.constant or parameter.readonly):
        check(parameter, value)
        return value
    links = private.refs
    try:
        private.refs = {}
        return _caught(face, name, parameter, setter, value)
    finally:
        private.refs = links


def _caught(face: Face, name: str, parameter: Any, setter: Any, value: Any) -> Any:
    private = face.private
    caught = private.values.caught
    try:
        private.values.caught = {**caught, name: NOTHING}
        setter(parameter, face.model, value)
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
    check = _validate_number if kind in (param.Integer, param.Number) else kind._validate
    return kind.__set__, check if simple else None


def _validate_number(parameter: Any, value: Any) -> None:
    """Param's check takes as long as the rest of a small change, so it gets only doubtful cases."""
    low, high = _slot(parameter, "bounds") or (None, None)
    fits = type(value) is int or (type(value) is float and type(parameter) is param.Number)
    if not (fits and (low is None or value > low) and (high is None or value < high)):
        parameter._validate(value)


def is_reference(value: Any) -> bool:
    return type(value) not in ATOMS and bool(resolve_ref(value))


def is_customised(core: Core, name: str) -> bool:
    """Whether its model has its own Parameter for `name`, which may be constant or linked."""
    face, name = core.face_of(name) if "." in name else (core, name)
    return name in face.private.params or name in face.private.refs


def parameter_of(core: Core, name: str) -> Any:
    """Its model's own Parameter, if that has been made, or else the class's, if there is one."""
    face, local = core.face_of(name)
    return face.private.params.get(local) or core.declared.get(name)


def label_of(parameter: Any) -> str | None:
    """The label that it was given. Param would make one up from its name."""
    label: str | None = parameter._label
    return label


def slot_of(parameter: Any, slot: str) -> Any:
    """What to assign to one of its attributes, to put that back as it is now."""
    if slot == "objects":
        return dict(parameter.names) or list(parameter.objects)
    return label_of(parameter) if slot == "label" else getattr(parameter, slot)


def validate(parameter: Any, value: Any) -> None:
    if getattr(parameter, "check_on_set", True):  # Such a Selector would add it to its objects.
        parameter._validate(value)


def would_refuse(parameter: Any, value: Any) -> bool:
    try:
        validate(parameter, value)
    except Exception:
        return True
    return False


def is_constant(core: Core, name: str) -> bool:
    parameter = parameter_of(core, name)
    is_fixed = parameter is not None and (parameter.constant or parameter.readonly)
    return is_fixed and name != "name" and not core.is_replacing


def unlink(core: Core, name: str) -> None:
    """Stop `name` from following a param reference."""
    face, name = core.face_of(name)
    links = face.private.refs
    if name in links:
        _record_links(face)
        _put_links(face, {other: link for other, link in links.items() if other != name})


def _record_links(face: Face) -> None:
    """Let a refusal or an undo put back the references that the model follows now."""

    def get() -> dict[str, Any]:
        return dict(face.private.refs)

    face.graph.journal.add(NOWHERE, Aside(get(), get, partial(_put_links, face)))


def _put_links(face: Face, links: dict[str, Any]) -> None:
    private, before = face.private, face.private.refs
    for name in list(private.async_refs):
        if links.get(name) is not before.get(name):
            private.async_refs.pop(name).cancel()
    for _, watcher in private.ref_watchers:
        (watcher.cls if watcher.inst is None else watcher.inst).param.unwatch(watcher)
    private.refs, private.ref_watchers = dict(links), []
    nested = {name for name in links if name in face.own and face.own[name].nested_refs}
    face.namespace._setup_refs({n: resolve_ref(link, n in nested) for n, link in links.items()})
    for name, link in links.items():
        # With no event loop, param would run a feed to its end here and now.
        if link is not before.get(name) and callable(link) and asyncio._get_running_loop():
            with suppress(Exception):
                face.namespace._resolve_ref(face.namespace[name], link)  # This starts a feed again.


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


def courier(face: Face) -> Callable[[Watcher, list[Event]], None]:
    """The way to call watchers at this moment."""
    return face.namespace._hand_over if _is_batched(face.model) else face.namespace._tell
