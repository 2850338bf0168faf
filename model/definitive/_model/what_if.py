"""`what_if` and `goal_seek`, for Python."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

from definitive._engine.node import FaultRead
from definitive._formula.methods import Bound
from definitive._formula.runtime.functions import Lambda
from definitive._model.model import Model
from definitive._observables.namespace import Namespace
from definitive._param.mistakes import refuse_declaration
from definitive._questions.fork import Fork
from definitive._questions.goal_seek import seek
from definitive._questions.what_if import Supposition, value_of
from definitive.errors import _MissingError, _MisuseError
from definitive.values._text import brief


def what_if(model: Model | WhatIf, /, **values: Any) -> WhatIf:
    """The model as it would be with these values: `what_if(m, rate=0.04).cost`.

    The model itself does not change. Reach any name or cell with `**{"plan.extra[11]": 5}`.
    """
    namespace, supposed = _opened(model, "what_if")
    for name, value in values.items():
        refuse_declaration(name, value)
        supposed.pop(name := namespace.observables.true_name(namespace.in_full(name)), None)
        supposed[name] = value
    supposition = Supposition(namespace.graph, supposed)
    supposition.ask(lambda fork: None)  # A value that is refused, is refused here.
    return WhatIf(namespace, supposition)


def goal_seek(
    model: Model | WhatIf,
    target: str,
    goal: float,
    /,
    *,
    by: str,
    between: tuple[float, float] | None = None,
) -> Any:
    """The value of `by` at which `target` is `goal`: `goal_seek(m, "payment", 1500, by="rate")`.

    It looks within `between`, or else within the bounds of `by`, or else outwards from its present
    value. If there is none, the `DefinitiveError` says how near it came. The model does not change.
    """
    namespace, supposed = _opened(model, "goal_seek")
    target, by = (namespace.observables.true_name(namespace.in_full(name)) for name in (target, by))
    Supposition(namespace.graph, supposed).ask(_Target(target))  # It must be there.
    return seek.goal_seek(namespace.graph, supposed, _Target(target), goal, by, between)


def _opened(model: object, function: str) -> tuple[Namespace, dict[str, Any]]:
    if isinstance(model, WhatIf):
        model._supposition.ask(lambda fork: None)
        return model._namespace, dict(model._supposition.supposed)
    if not isinstance(model, Model):
        raise _MisuseError(f"{function} takes a model first, not {brief(model, 40)}.")
    return model._definitive, {}


@dataclass(frozen=True)
class _Target:
    name: str

    @property
    def names(self) -> list[str]:
        return [self.name.partition("[")[0]]

    def __call__(self, fork: Fork) -> Any:
        return value_of(self.name, fork)

    def __str__(self) -> str:
        return self.name


class WhatIf:
    """A model as it would be. Read it as you would the model, until the model changes."""

    __slots__ = ("_namespace", "_supposition")

    _namespace: Namespace
    _supposition: Supposition

    def __init__(self, namespace: Namespace, supposition: Supposition) -> None:
        object.__setattr__(self, "_namespace", namespace)
        object.__setattr__(self, "_supposition", supposition)

    def __getitem__(self, name: str) -> Any:
        observables = self._namespace.observables
        name = observables.true_name(self._namespace.in_full(name))
        if (part := observables.graph.parts.get(name)) is not None:
            return WhatIf(part._definitive, self._supposition)
        value = self._supposition.ask(partial(value_of, name))
        if isinstance(value, Lambda | Bound | FunctionType):
            return partial(self._call, value)
        return observables.graph.tracker.passed_on(value)

    def _call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """A function reads the model as it runs, so it too must run in the what-if."""

        def run(fork: Fork) -> Any:
            try:
                return function(*arguments, **options)
            except FaultRead as read:
                return read.fault

        return self._namespace.tracker.passed_on(self._supposition.ask(run))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in self.__slots__:
            raise AttributeError(name)
        try:
            return self[name]
        except _MissingError as missing:
            is_method = hasattr(type(self._namespace.model), name)
            words = f"A what-if has only observables, and no {name}." if is_method else missing
            raise AttributeError(str(words)) from None

    def __contains__(self, name: object) -> bool:
        return name in self._namespace.model

    def __iter__(self) -> Iterator[str]:
        return iter(self._namespace.names())

    def __dir__(self) -> list[str]:
        return [*filter(str.isidentifier, self._namespace.names())]

    def __setitem__(self, name: str, value: object) -> NoReturn:
        raise _ReadOnlyError(f"A what-if is read-only. Ask another: what_if(model, {name}=...).")

    __setattr__ = __setitem__

    def __repr__(self) -> str:
        pairs = self._supposition.supposed.items()
        supposed = ", ".join(f"{name} = {brief(value, 30)}" for name, value in pairs)
        kind = type(self._namespace.model).__name__
        return f"<{kind} as it would be with {supposed or 'no change'}>"


class _ReadOnlyError(_MisuseError, AttributeError):
    pass
