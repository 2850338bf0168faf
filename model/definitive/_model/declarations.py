"""How a class declares definitions: `Is`, `Each` and `@definition`."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar, TypeVar, cast

import param
from param.parameterized import resolve_ref

from definitive._engine.graph import Graph
from definitive._engine.node import Definition, Node
from definitive._formula.formula import compile_formula
from definitive.errors import _MisuseError
from definitive.values import UNDEFINED

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Method(Definition):
    """A definition in Python: a function of the model, whose sources are whatever it reads."""

    function: Callable[[Any], Any]
    names: ClassVar[None] = None  # type: ignore[misc]
    text: ClassVar[None] = None  # type: ignore[misc]

    def evaluate(self, graph: Graph, node: Node) -> Any:
        if not graph.meter._last_look:
            return graph.tracker.evaluate(node, self.function, graph.owner)
        with graph.meter.paused():
            return graph.tracker.evaluate(node, self.function, graph.owner)


def definition_of(formula: object) -> Definition:
    if isinstance(formula, str):
        return compile_formula(formula)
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
        self, *, doc: str | None = None, label: str | None = None, precedence: float | None = None
    ) -> None:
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
            metadata=None,
        )

    def __get__(self, model: Any, owner: Any = None) -> T:
        if model is None or model._definitive is None:
            return super().__get__(model, owner)
        value: T = model[self.name]
        return value


class Is(Observable[T]):
    """An observable with a formula: `total = Is[float]("price * count")`."""

    __slots__ = ["rule"]
    _slot_defaults: ClassVar[dict[str, Any]] = {**param.Parameter._slot_defaults, "rule": None}  # type: ignore[misc]

    def __init__(
        self,
        formula: str | Callable[[Any], T],
        /,
        *,
        doc: str | None = None,
        label: str | None = None,
        precedence: float | None = None,
    ) -> None:
        super().__init__(doc=doc, label=label, precedence=precedence)
        self.rule: Definition | None = definition_of(formula)

    def __get__(self, model: Any, owner: Any = None) -> T:
        try:
            core = model._definitive
            node = core.attributes[self]
        except (AttributeError, KeyError):
            core = None if model is None else model._definitive
        else:
            return core.graph.read(node) if core.graph.busy else node.value  # type: ignore[no-any-return]
        if core is None or self.rule in (None, core.own_rule(self.name)):
            return super().__get__(model, owner)
        return cast("T", _inherited(self.rule, model))  # As in `super().total`.

    def __getstate__(self) -> dict[str, Any]:
        # Only the class's own copy is asked for its rule, and pickle cannot name a method of it.
        return {**super().__getstate__(), "rule": None}


def _inherited(rule: Any, model: Any) -> Any:
    """What a definition that a subclass has replaced would give, with its sources tracked."""
    if isinstance(rule, Method):
        return rule.function(model)
    graph = model._definitive.graph
    for name in rule.within(graph).names:
        model[name]
    return rule.value_in(graph)


def definition(method: Callable[[Any], T]) -> Is[T]:
    """Make a method a definition. It may be any Python; its sources are tracked as it runs."""
    return Is(method, doc=inspect.getdoc(method))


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
    names: dict[str, None] = {}
    for stem, declared in written.items():
        if not isinstance(declared, Each):
            names[stem] = None
            continue
        type.__delattr__(cls, stem)
        for name, member in declared._members(stem):
            if name in written or name in names:
                raise _MisuseError(
                    f"{cls.__name__} would declare {name} twice: once through Each for {stem}. "
                    "Rename the family, or change its indices."
                )
            member.name, member.owner = name, cls
            type.__setattr__(cls, name, member)
            names[name] = None
    return list(names)
