"""The value of a table, and the forms of data from which one can be made."""

from __future__ import annotations

import datetime as dt
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from html import escape
from itertools import repeat
from numbers import Number
from typing import Any, NoReturn

from definitive.values._faults import FAULTS, Flawed, as_column
from definitive.values._formats import shown
from definitive.values._kinds import MAX_NAME, enter, is_a, literal, same, weight
from definitive.values._standard import each, items_of
from definitive.values._text import brief

Cells = tuple[Any, ...]
# The label and the format of each column that has either.
Looks = Mapping[str, tuple[str | None, str | None]]

# A longer table is shown by its two ends.
_MOST_ROWS_SHOWN, _ROWS_AT_AN_END, _MOST_COLUMNS_SHOWN = 30, 5, 40
_HEAVIEST_WEIGHED = 10_000_000


class Rows:
    """A table as it is at one moment. It cannot be changed.

    `table.price` and `table["price"]` give a column, as a tuple. `len` counts the rows, and
    iteration gives the names of the columns.
    """

    # Every other attribute is free to be the name of a column.
    __slots__ = ("_columns", "_length", "_looks")

    _columns: Mapping[str, Cells]
    _length: int
    # None for data. The value of a model's table has looks, and shares its columns' cells.
    _looks: Looks | None

    def __init__(self, columns: Mapping[str, Cells], length: int, looks: Looks | None = None):
        object.__setattr__(self, "_columns", columns)
        object.__setattr__(self, "_length", length)
        object.__setattr__(self, "_looks", looks)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __getitem__(self, name: str) -> Cells:
        if not isinstance(name, str):
            raise TypeError("Name the column first, and then the row, as in plan.interest[3].")
        if name not in self._columns:
            raise KeyError(self._lacks(name))
        return self._columns[name]

    def __getattr__(self, name: str) -> Cells:
        if name.startswith("_") or name not in self._columns:
            raise AttributeError(name if name.startswith("_") else self._lacks(name))
        return self._columns[name]

    def _lacks(self, name: str) -> str:
        return f"This table has no column {brief(name)}. It has {self._names() or 'none'}."

    def _names(self) -> str:
        names = list(self._columns)
        return ", ".join(names[:_MOST_COLUMNS_SHOWN]) + ", ..." * (len(names) > _MOST_COLUMNS_SHOWN)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"A table's value is read-only. Go through its model: model['TABLE.{name}'] = values, "
            f"or model.define('TABLE.{name}', formula)."
        )

    def __setitem__(self, name: str, value: object) -> NoReturn:
        raise TypeError(
            f"A table's value is read-only. Go through its model: model['TABLE.{name}'] = values."
        )

    def __dir__(self) -> list[str]:
        return ["to_pandas", *filter(str.isidentifier, self._columns)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows) and [*self._columns.items()] == [*other._columns.items()]

    def __hash__(self) -> int:
        return hash((*self._columns, self._length))

    def __reduce__(self) -> tuple[Any, ...]:
        looks = None if self._looks is None else dict(self._looks)
        return Rows, (dict(self._columns), self._length, looks)

    def to_pandas(self) -> Any:
        """A DataFrame with these columns. A cell that is a fault becomes a missing value."""
        try:
            import pandas as pd
        except ImportError:
            raise ImportError("to_pandas needs pandas. Install it: pip install pandas") from None

        def plain(cells: Cells) -> list[Any]:
            is_flawed = type(cells) is Flawed
            return [None if type(c) in FAULTS else c for c in cells] if is_flawed else list(cells)

        return pd.DataFrame({name: plain(cells) for name, cells in self._columns.items()})

    # Showing

    def __repr__(self) -> str:
        return f"<table of {_counted(self._length, 'row')}: {self._names()}>"

    def __str__(self) -> str:
        grid = self._grid({})
        widths = [max(map(len, texts)) for texts, _ in grid]
        columns = [
            [text.rjust(width) if is_number else text.ljust(width) for text in texts]
            for (texts, is_number), width in zip(grid, widths, strict=True)
        ]
        lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
        return "\n".join([*lines, f"({self._extent()})"])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        def cell(row: int, text: str, is_number: bool) -> str:
            tag, side = "td" if row else "th", "right" if is_number else "left"
            return f'<{tag} style="text-align: {side}">{escape(text)}</{tag}>'

        columns = [
            [cell(row, text, is_number) for row, text in enumerate(texts)]
            for texts, is_number in self._grid(self._looks or {})
        ]
        head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
        # The classes stop a notebook from reading a pair of dollar signs as mathematics.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f'<caption style="caption-side: bottom; text-align: left">{self._extent()}</caption>'
            f"<thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
        )

    def _extent(self) -> str:
        return f"{_counted(self._length, 'row')}, {_counted(len(self._columns), 'column')}"

    def _grid(self, looks: Looks) -> list[tuple[list[str], bool]]:
        """The texts of each column, positions first, and whether it holds numbers."""
        everything = range(self._length)
        rows: list[int | None] = (
            [*everything[:_ROWS_AT_AN_END], None, *everything[-_ROWS_AT_AN_END:]]
            if self._length > _MOST_ROWS_SHOWN
            else [*everything]
        )
        grid = [(["", *("..." if row is None else str(row) for row in rows)], True)]
        for name in list(self._columns)[:_MOST_COLUMNS_SHOWN]:
            cells, (label, form) = self._columns[name], looks.get(name, (None, None))
            texts = ["..." if row is None else shown(cells[row], form, 40) for row in rows]
            is_number = any(isinstance(cells[row], Number) for row in rows if row is not None)
            grid.append(([label or name, *(" ".join(t.splitlines()) for t in texts)], is_number))
        return grid


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


# From data


def as_rows(data: Any) -> Rows:
    """A DataFrame, a dict of lists, a list of dicts or another table, as a table's data."""
    pairs: list[tuple[Any, Any]]
    if isinstance(data, Rows):
        pairs = [*data._columns.items()]
    elif is_a(data, "pandas.DataFrame"):
        labels = [name for name in data.index.names if name is not None and name not in data]
        pairs = [*((name, data.index.get_level_values(name)) for name in labels), *data.items()]
    elif isinstance(data, Mapping):
        pairs = [*data.items()]
    elif isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data):
        pairs = _by_column(data)
    else:
        raise TypeError(
            "A table's data is a dict of lists, a list of dicts or a DataFrame, "
            f"not {brief(data, 40)}. For one column, write table(NAME in values)."
        )
    columns: dict[str, Cells] = {}
    for heading, values in pairs:
        if (name := column_name(heading)) in columns:
            raise ValueError(f"Two columns are called {brief(name)}. Rename one.")
        columns[name] = cells_of(name, values)
    lengths = {len(cells): name for name, cells in reversed(columns.items())}
    if len(lengths) > 1:
        short, long = min(lengths), max(lengths)
        raise ValueError(
            f"The columns are of unequal length: {lengths[short]} has {_counted(short, 'value')}, "
            f"and {lengths[long]} has {long:,}. Give each a value for every row."
        )
    return Rows(columns, next(iter(lengths), 0))


def _by_column(rows: Any) -> list[tuple[Any, Any]]:
    names: Any = rows[0].keys() if rows else ()
    for place, row in enumerate(rows):
        if row.keys() != names:
            odd = min(row.keys() ^ names, key=str)
            has, lacks = (place, 0) if odd in row else (0, place)
            raise ValueError(
                f"The columns are of unequal length: row {has} has {brief(odd)}, and row {lacks} "
                "does not. Give each a value for every row."
            )
    return [(name, [row[name] for row in rows]) for name in names]


def column_name(heading: Any) -> str:
    """A heading as formulas spell it, less the stray spaces that spreadsheets leave."""
    if not isinstance(heading, str | Number):
        raise TypeError(f"The name of a column is text, not {brief(heading, 40)}. Rename it.")
    name = " ".join(str(heading).replace("\ufeff", "").split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or "`" in name or ".@" in f".{name}":
        raise ValueError(
            f"{brief(heading, 40)} cannot be the name of a column. "
            "Use visible characters, with no backtick and no @ at the start."
        )
    return unicodedata.normalize("NFKC", name) if name.isidentifier() else name


def is_sequence(values: Any) -> bool:
    is_array = is_a(values, "numpy.ndarray", "pandas.Series", "pandas.Index") and values.ndim > 0
    return is_array or isinstance(values, list | tuple | range)


def cells_of(name: str, values: Any) -> Cells:
    """A sequence as a column of plain Python values."""
    if not is_sequence(values):
        raise TypeError(f"{name} needs a list with a value for each row, not {brief(values, 40)}.")
    if type(values) is range:
        return tuple(values)
    if is_a(values, "numpy.ndarray") and values.dtype.kind in "mM":
        values = values.astype(f"{values.dtype.kind}8[us]")  # A finer unit would give integers.
    cells = values.tolist() if hasattr(values, "dtype") else values
    kinds = set(map(type, cells))
    # Among text, pandas marks a blank with NaN.
    if str in kinds and float in kinds and is_a(values, "pandas.Series", "pandas.Index"):
        cells = [None if type(cell) is float and cell != cell else cell for cell in cells]
    if any(kind.__module__.partition(".")[0] in ("numpy", "pandas") for kind in kinds):
        is_dated = all(map(_is_a_day, cells))
        cells = [_plain(cell, is_dated) for cell in cells]
    return as_column(cells)


def _is_a_day(cell: Any) -> bool:
    """pandas has no dates: it reads each as a midnight."""
    if is_a(cell, "pandas.Timestamp"):
        return cell.tzinfo is None and cell.time() == dt.time()
    return cell is None or is_a(cell, "pandas.NaTType")


def _plain(cell: Any, is_dated: bool) -> Any:
    if is_a(cell, "pandas.NaTType", "pandas.NAType"):
        return None
    if is_a(cell, "pandas.Timestamp"):
        return cell.date() if is_dated else cell.to_pydatetime(warn=False)
    if is_a(cell, "pandas.Timedelta"):
        return cell.to_pytimedelta()
    return cell.item() if is_a(cell, "numpy.generic") and cell.dtype.kind in "biufcU" else cell


def _same_rows(old: Rows, new: Rows, wary: bool) -> bool:
    before, after = old._columns, new._columns
    if (old._length, [*before], old._looks) != (new._length, [*after], new._looks):
        return False
    # The last columns are the likeliest to have changed.
    return all(map(same, reversed([*before.values()]), reversed([*after.values()]), repeat(wary)))


def _weight(rows: Rows) -> int:
    """A model's columns are each held to the limits already, so its table counts as one."""
    if rows._looks is not None:
        return len(rows)
    return int(min(weight([*rows._columns.values()], _HEAVIEST_WEIGHED), sys.maxsize))


enter(
    "definitive.Rows",
    same=_same_rows,
    parts=lambda rows: [*rows._columns.values()] if rows._looks is None else (),
    weight=_weight,
    tag="table",
    write=lambda rows: [[name, each(rows[name])] for name in rows],
    read=lambda pairs: as_rows({name: items_of(cells) for name, cells in pairs}),
    literal=lambda rows: f"table({literal({name: list(rows[name]) for name in rows})})",
    short=repr,
)
