"""`model.param`: the half of the bridge to param that lists, updates and watches observables."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

import param
from param import parameterized
from param.parameterized import Event, Parameters, Watcher

from definitive._engine.locks import Phases, block
from definitive._engine.node import Definition
from definitive._param.bridge import private_of, watchers_of
from definitive._param.declarations import Observable
from definitive.errors import LimitError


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
        return core is not None and name not in core.own and core.is_param(name)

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
        core = self_.self._definitive.core
        face, local = core.face_of(in_full := self_.self._definitive.home + name)
        if face.model is not self_.self:
            return face.namespace[local]
        # Made on first use: most observables of a large model are never asked for their param.
        made = private_of(self_.self).params
        if name not in made:
            about = core.own_description(in_full)
            made[name] = Observable[Any](
                doc=about.doc, label=about.label, precedence=about.precedence, format=about.format
            )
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
        rules = {n: core.find(n).written for n in changes if self_._observes(n)}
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
            if name not in self_ and name in self_.self and name.endswith("]"):
                raise ValueError(f"A cell is no param. In a batch, write model[{name!r}] = value.")
            if name not in self_:
                raise ValueError(core.unknown(name))
        ours = {name: changes.pop(name) for name in list(changes) if self_._observes(name)}
        before = {name: core.read(name) for name in ours}
        with self_._together(bool(ours), changes):
            # In the order declared, since an input's check may read the inputs before it.
            for name in sorted(ours, key=lambda name: core.find(name).serial):
                if isinstance(value := ours[name], Definition):
                    # It is coming back, and knows where it was written.
                    core.core.define(core.home + name, value)
                else:
                    core.assign(name, value)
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

    def _spec_to_obj(self_, spec: Any, dynamic: bool = True, intermediate: Any = True) -> Any:
        """For `@depends("plan.interest")`, param watches the table, and compares that column."""
        core, table = self_.self._definitive, str(spec).rpartition(".")[0]
        is_column = (
            dynamic and core is not None and core.graph.role_of(core.home + table) == "table"
        )
        return super()._spec_to_obj(table if is_column else spec, dynamic, intermediate)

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
            events = [*events, *core.core.watchers.take_events(watcher)]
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
