"""How a class declares definitions: `Is`, `Each` and `@definition`."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import product
from typing import Any, Concatenate, ParamSpec, TypeVar, cast, overload

import param
from param.parameterized import resolve_ref

from definitive._engine.node import Definition
from definitive._formula.formula import read_formula
from definitive._formula.methods import Bound, Method, MethodWithArguments
from definitive._formula.runtime.functions import Lambda
from definitive.errors import _MisuseError, _RefusedError
from definitive.values._charts import Chart
from definitive.values._copies import copy_of
from definitive.values._faults import FAULTS, UNDEFINED, Flawed
from definitive.values._formats import require_format
from definitive.values._rows import Rows

T = TypeVar("T")
A = TypeVar("A")
P = ParamSpec("P")

# These hold no state of their own, so they stay ordinary params.
_NOT_OBSERVABLE = (param.Action, param.Composite, param.Event)


def definition_of(formula: object) -> Definition:
    if isinstance(formula, str):
        return read_formula(formula)
    if isinstance(formula, MethodWithArguments):
        return formula
    if isinstance(formula, Observable) and formula.name is None:
        raise _MisuseError(
            f"{type(formula).__name__} belongs in the body of a class. Give define the text of a "
            'formula, such as "price * count" or "table(n in range(12))".'
        )
    if resolve_ref(formula):
        raise _MisuseError(
            "This is a param reference. To follow it, write model[name] = reference."
        )
    if not callable(formula):
        raise _MisuseError(
            f"A formula is text or a function of the model, not {formula!r}. "
            "To store a value, assign it."
        )
    if inspect.iscoroutinefunction(formula) or inspect.isgeneratorfunction(formula):
        raise _MisuseError("A definition returns its value at once: it cannot await or yield.")
    try:
        inspect.signature(formula).bind(None)
    except TypeError:
        raise _MisuseError(
            "A definition takes one argument, the model, as in `lambda m: m.price * 2`."
        ) from None
    except ValueError:
        pass  # Some built-ins do not say what they take.
    return Method(formula)


class Observable(param.Parameter[T]):
    """The param of an observable that may hold anything. Its value lives in the model's graph."""

    # Every slot is filled at once, so param's slow search for a slot's default is not needed.
    __getattribute__ = object.__getattribute__

    def __init__(
        self,
        *,
        doc: str | None = None,
        label: str | None = None,
        precedence: float | None = None,
        format: str | None = None,  # noqa: A002
    ) -> None:
        try:
            metadata = None if format is None else {"format": require_format(format)}
        except ValueError as error:
            raise _RefusedError(str(error)) from None
        super().__init__(
            UNDEFINED,
            doc=doc,
            label=label,
            precedence=precedence,
            allow_None=True,
            allow_refs=True,
            nested_refs=False,
            constant=False,
            readonly=False,
            per_instance=True,
            pickle_default_value=True,
            default_factory=None,
            metadata=metadata,
        )

    def __get__(self, model: Any, owner: Any = None) -> T:
        if model is None or model._definitive is None:
            return super().__get__(model, owner)
        value: T = model[self.name]
        return value

    def columns(self) -> dict[str, Definition | None]:
        """If it is a table whose columns are all known: each one, with its formula."""
        return {}

    def schema(self, *_: Any, **__: Any) -> dict[str, Any]:
        return {}  # Any JSON at all.

    def serialize(self, value: Any) -> Any:  # type: ignore[override]
        if isinstance(value, Rows):
            return {name: self.serialize(value[name]) for name in value}
        if type(value) is Flawed:
            return [*map(self.serialize, value)]
        is_data = type(value) not in FAULTS and not isinstance(value, Bound | Lambda | Chart)
        return value if is_data else None


class Is(Observable[T]):
    """An observable with a formula: `total = Is[float]("price * count")`."""

    __slots__ = ["rule"]

    def __init__(
        self,
        formula: str | Callable[[Any], T],
        /,
        *,
        doc: str | None = None,
        label: str | None = None,
        precedence: float | None = None,
        format: str | None = None,  # noqa: A002
    ) -> None:
        super().__init__(doc=doc, label=label, precedence=precedence, format=format)
        self.rule: Definition | None = definition_of(formula)

    def __get__(self, model: Any, owner: Any = None) -> T:
        """A model reads its observables itself, so only `super().total` comes here."""
        if model is not None and model._definitive is not None and self.rule is not None:
            current = model._definitive.params.declared.get(self.name)
            if self.rule != getattr(current, "rule", None):
                return cast("T", _inherited(self.rule, model))
        return super().__get__(model, owner)

    def __getstate__(self) -> dict[str, Any]:
        # Pickle cannot find a method that has become a param. Only the class's copy needs the rule.
        return {**super().__getstate__(), "rule": None}


def _inherited(rule: Any, model: Any) -> Any:
    """What a definition that a subclass has replaced would give, with its sources tracked."""
    if isinstance(rule, MethodWithArguments):
        return Bound(model, rule.function)
    if isinstance(rule, Method):
        return rule.function(model)
    graph, rule = model._definitive.graph.as_read(), rule.placed(home=model._definitive.home)
    for name in rule.within(graph).names:
        graph.read(name, copy=False)
    return copy_of(rule.value_in(graph))


@overload
def definition(method: Callable[[Any], T]) -> Is[T]: ...
@overload
def definition(
    method: Callable[Concatenate[Any, A, P], T],
) -> Is[Callable[Concatenate[A, P], T]]: ...
def definition(method: Any) -> Any:
    """Make a method a definition. It may be any Python; its sources are tracked as it runs.

    One that needs further arguments is a function, which formulas and Python can call.
    """
    rule = method
    with suppress(TypeError, ValueError):
        _, *others = inspect.signature(method).parameters.values()
        spread = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
        is_lazy = inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method)
        if not is_lazy and any(p.default is p.empty and p.kind not in spread for p in others):
            rule = MethodWithArguments(method)
    return Is(rule, doc=inspect.getdoc(method))


def declarations_of(cls: type) -> dict[str, param.Parameter[Any]]:
    """The params of a class that are observables, in the order written."""
    found = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    names = dict.fromkeys([*getattr(cls, "_definitive_names", ()), *found])
    return {
        name: parameter
        for name in names
        if isinstance(parameter := found[name], param.Parameter)
        and not isinstance(parameter, _NOT_OBSERVABLE)
        and name != "name"
    }


class Each:
    """A family of definitions: `a = Each("b{i} * {j}", i=[1, 2], j=[1, 2])` gives a11 ... a22.

    Only an exact `{index}` is replaced, in the formula and in `doc`.
    """

    def __init__(self, formula: str, /, *, doc: str | None = None, **indices: Iterable[object]):
        if not isinstance(formula, str) or not indices:
            raise _MisuseError('Each takes a text and an index: Each("x * {n}", n=range(3)).')
        for index, values in indices.items():
            if not isinstance(values, Iterable):
                raise _MisuseError(f"The index {index} needs its values, as in {index}=range(3).")
        self._formula = formula
        self._doc = doc
        self._indices = {index: list(map(str, values)) for index, values in indices.items()}

    def _members(self, stem: str) -> Iterator[tuple[str, Is[Any]]]:
        for values in product(*self._indices.values()):
            name = stem + "".join(values)
            if not name.isidentifier():
                raise _MisuseError(f"Each would make {name!r}, which is no name. Change its index.")
            chosen = dict(zip(self._indices, values, strict=True))
            doc = self._doc and _fill(self._doc, chosen)
            yield name, Is(_fill(self._formula, chosen), doc=doc)


def _fill(template: str, indices: dict[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda field: indices.get(field[1], field[0]), template)


def expand_families(cls: type) -> list[str]:
    """Replace each `Each` of a new class by its members. Returns its names, in written order."""
    written = dict(vars(cls))
    # A mixin that is no model cannot expand its own, so the first model to derive from it does.
    taken = {k for b in cls.__mro__[1:] if "_definitive_names" in vars(b) for k in b.__mro__}
    mixins = [base for base in reversed(cls.__mro__[1:]) if base not in taken]
    stems = (stem for base in mixins for stem in vars(base) if stem not in written)
    left = {s: each for s in stems if isinstance(each := inspect.getattr_static(cls, s), Each)}
    names: dict[str, None] = {}
    for stem, declared in (left | written).items():
        if not isinstance(declared, Each):
            names[stem] = None
            continue
        if stem in written:
            type.__delattr__(cls, stem)
        for name, member in declared._members(stem):
            if name in written and stem in left:
                continue  # The class overrides this member.
            if name in written or name in names:
                raise _MisuseError(
                    f"{cls.__name__} would declare {name} twice: once through Each for {stem}. "
                    "Rename the family, or change its indices."
                )
            member.name, member.owner = name, cls
            type.__setattr__(cls, name, member)
            names[name] = None
    return list(names)
