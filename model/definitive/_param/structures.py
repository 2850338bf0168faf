"""How a class declares more than one observable at once: `Table` and `Part`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

import param

from definitive._engine.node import Definition
from definitive._formula.formula import Formula, read_formula
from definitive._param.declarations import Is, Observable, declarations_of
from definitive.errors import ScriptError, _MisuseError, _RefusedError
from definitive.values._data import as_rows
from definitive.values._rows import Rows
from definitive.values._text import nearest

M = TypeVar("M", bound=param.Parameterized)


class _Structure(Observable[M]):
    """A table or a part. Its arguments are not pickled, since only the class's copy needs them."""

    __slots__ = ["keywords", "subject"]

    keywords: dict[str, Any]
    subject: Any

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "keywords": None, "subject": None}


class Table(_Structure[Rows]):  # type: ignore[type-var]
    """Rows, and a formula for each further column.

        plan = Table("month in range(12)", opening="prev(closing, 100)", closing="opening * 1.01")

    The rows are `NAME in FORMULA`, or a formula that gives data, or the data itself: a dict of
    lists, a list of dicts or a DataFrame. `format` serves each formula column that has none.
    """

    __slots__ = ()

    def __init__(
        self,
        rows: Any,
        /,
        *,
        label: str | None = None,
        doc: str | None = None,
        precedence: float | None = None,
        format: str | None = None,  # noqa: A002
        **columns: str | Is[Any],
    ) -> None:
        super().__init__(doc=doc, label=label, precedence=precedence, format=format)
        self.subject = _rows_formula(rows) if isinstance(rows, str) else _data(rows)
        self.keywords = {key: _column(key, column) for key, column in columns.items()}

    def columns(self) -> dict[str, Definition | None]:
        given = dict.fromkeys(key.replace(" ", "_") for key in self.given())
        return given and given | {key: each.rule for key, each in self.keywords.items()}

    def given(self) -> Iterator[str]:
        """The columns that its rows are known to bring."""
        rows = self.subject
        return iter(rows) if isinstance(rows, Rows) else filter(None, [rows.facts.table_of])


def _rows_formula(text: str) -> Formula:
    read_formula(text)  # So that an error points into the user's own text.
    text = text.strip()
    formula = read_formula(f"table({text}\n)" if "#" in text else f"table({text})")
    if formula.facts.table_of is None:
        raise ScriptError(
            'The rows of a Table are "NAME in FORMULA", or a formula that gives data.'
        )
    return formula


def _data(rows: Any) -> Rows:
    try:
        return as_rows(rows)
    except (TypeError, ValueError) as error:
        raise _RefusedError(str(error)) from None


def _column(key: str, column: Any) -> Is[Any]:
    column = Is(column) if isinstance(column, str) else column
    if not isinstance(column, Is) or not isinstance(column.rule, Formula):
        example = repr(str(column)) if isinstance(column, int | float) else '"price * count"'
        raise _MisuseError(
            f"A column's formula is text, as in {key}={example}, or Is(text, format=...). "
            "Data goes in the first argument, and Python in a @definition that the text calls."
        )
    column.rule.placed(table="table", itself=f"table.{key}")  # This checks each use of prev.
    return column


class Part(_Structure[M]):
    """A model within a model: `lower = Part(Tank, inflow=Is("upper.outflow"))`.

    Each keyword gives one of its observables a value, or an `Is` that is read in the owner.
    """

    __slots__ = ()

    def __init__(
        self,
        model: type[M],
        /,
        *,
        label: str | None = None,
        doc: str | None = None,
        precedence: float | None = None,
        **keywords: Any,
    ) -> None:
        if not isinstance(model, type) or not hasattr(model, "_definitive_names"):
            raise _MisuseError(
                f"Part takes a subclass of Model, as in Part(Tank, inflow=12), not {model!r:.60}."
            )
        super().__init__(doc=doc, label=label, precedence=precedence)
        self.subject, self.keywords = model, keywords
        own = declarations_of(model)
        for key, value in keywords.items():
            first = key.partition(".")[0].partition("[")[0]
            if first not in model.param and (isinstance(value, Is) or not has_own_init(model)):
                close = nearest(key, own, cutoff=0.6)
                hint = f" Did you mean {close!r}?" if close else ""
                raise _MisuseError(f"{model.__name__} declares no {key!r}.{hint}")
            if isinstance(own.get(key), Part) or isinstance(value, _Structure):
                raise _MisuseError(
                    f"{key} cannot be replaced here. Subclass {model.__name__} to do that, or give "
                    f'one of its observables a value: **{{"{key}.NAME": value}}.'
                )

    def serialize(self, value: Any) -> Any:  # type: ignore[override]
        return None  # Its observables are listed beside it.


def has_own_init(model: type) -> bool:
    """Whether a model has an `__init__`, which may take other keywords or choose at random."""
    return not model.__init__.__module__.startswith("definitive._model.")  # type: ignore[misc]
