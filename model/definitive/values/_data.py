"""Making a table's columns from Python's data: lists, dicts, arrays and DataFrames."""

from __future__ import annotations

import datetime as dt
import sys
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from numbers import Number
from typing import Any

from definitive.values._columns import WholeColumn
from definitive.values._copies import copy_of
from definitive.values._deferred import is_pending
from definitive.values._faults import as_column
from definitive.values._kinds import (
    MAX_NAME,
    UNCHANGING,
    is_a,
    literal,
    register_kind,
    same,
    weight,
)
from definitive.values._rows import Cells, Rows, counted
from definitive.values._standard import each, items_of
from definitive.values._text import brief

_HEAVIEST_WEIGHED = 10_000_000
_ARRAYS = ("numpy.ndarray", "pandas.Series", "pandas.Index", "pandas.ExtensionArray")


def as_rows(data: Any) -> Rows:
    """A DataFrame, a dict of lists, a list of dicts or another table, as a table's data."""
    pairs: list[tuple[Any, Any]]
    if isinstance(data, Rows):
        return Rows(dict(data._columns), len(data))
    if is_a(data, "pandas.DataFrame"):
        pairs = [*_named_index(data), *data.items()]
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
    for place, (heading, values) in enumerate(pairs, start=1):
        is_unnamed = heading is None or (isinstance(heading, str) and not heading.strip())
        if (name := f"column {place}" if is_unnamed else column_name(heading)) in columns:
            raise ValueError(f"Two columns are called {brief(name)}. Rename one.")
        columns[name] = cells_of(name, values)
    lengths = {len(cells): name for name, cells in reversed(columns.items())}
    if len(lengths) > 1:
        short, long = min(lengths), max(lengths)
        raise ValueError(
            f"The columns are of unequal length: {lengths[short]} has {counted(short, 'value')}, "
            f"and {lengths[long]} has {long:,}. Give each a value for every row."
        )
    return Rows(columns, next(iter(lengths), 0), labels=_labels(data))


def _labels(data: Any) -> Cells:
    """The labels of a DataFrame's unnamed index, unless they are numbers, which only count rows."""
    if not is_a(data, "pandas.DataFrame") or data.index.names != [None]:
        return ()
    return () if data.index.dtype.kind in "iuf" else cells_of("index", data.index)


def _named_index(frame: Any) -> list[tuple[Any, Any]]:
    """Each level of its index that has a name, unless it only repeats a column."""
    levels = []
    for place, name in enumerate(frame.index.names):
        if name is None:
            continue
        level = frame.index.get_level_values(place)
        if not (twins := [cells for heading, cells in frame.items() if heading == name]):
            levels.append((name, level))
        elif not same(cells_of(name, twins[0]), cells_of(name, level)):
            levels.append((f"{name} index", level))
    return levels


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
    """A heading as formulas spell it.

    It loses stray spaces and invisible marks. A backtick would end the name, so it becomes an
    apostrophe, and an @ at the start or after a dot is dropped, since that marks a hidden node.
    """
    if isinstance(heading, tuple):  # One of several rows of headings, as `pivot_table` gives.
        return column_name(" ".join(column_name(part) for part in heading if part != ""))
    if isinstance(heading, dt.date):
        heading = str(heading).removesuffix(" 00:00:00")
    if not isinstance(heading, str | Number) and not is_a(heading, "pandas.Period"):
        raise TypeError(f"The name of a column is text, not {brief(heading, 40)}. Rename it.")
    name = str(heading)[: 2 * MAX_NAME]
    if not name.isidentifier():
        visible = "".join(c for c in name if c.isprintable() or c.isspace()).replace("`", "'")
        name = " ".join(".".join(part.lstrip("@") for part in visible.split(".")).split())
    if not 0 < len(name) <= MAX_NAME or name[0] == "@":
        raise ValueError(
            f"{brief(heading, 40)} cannot be the name of a column. "
            f"Use from 1 to {MAX_NAME:,} visible characters."
        )
    return unicodedata.normalize("NFKC", name) if name.isidentifier() else name


def tidy_heading(text: str) -> str:
    """As `column_name`, but empty if no column can have this name."""
    try:
        return column_name(text)
    except ValueError:
        return ""


def is_sequence(values: Any) -> bool:
    return isinstance(values, list | tuple | range) or (is_a(values, *_ARRAYS) and values.ndim > 0)


def cells_of(name: str, values: Any) -> Cells:
    """A sequence as a column of plain Python values, with None for each that is missing."""
    if not is_sequence(values):
        raise TypeError(f"{name} needs a list with a value for each row, not {brief(values, 40)}.")
    if type(values) in (range, WholeColumn):  # A NaN in a column was computed, and is no blank.
        return tuple(values)
    dtype = getattr(values, "dtype", None)
    if is_a(dtype, "numpy.dtype") and values.dtype.kind in "mM":
        return _times(values)
    cells = values if dtype is None else values.tolist()
    kinds = set(map(type, cells))
    if any(kind.__module__.partition(".")[0] in ("numpy", "pandas") for kind in kinds):
        is_dated = all(map(_is_a_day, cells))
        cells = [_plain(cell, is_dated) for cell in cells]
        kinds = set(map(type, cells))
    if float in kinds or Decimal in kinds:
        cells = [None if type(c) in (float, Decimal) and c != c else c for c in cells]
    return as_column(cells if kinds <= UNCHANGING else map(copy_of, cells))


def _times(values: Any) -> Cells:
    """NumPy's dates or durations as Python's, converted all at once."""
    import numpy as np

    times = np.asanyarray(values).astype(f"{values.dtype.kind}8[us]")  # Finer would give integers.
    if (
        times.dtype.kind == "M"
        and ((days := times.astype("M8[D]")) == times)[~np.isnat(times)].all()
    ):
        times = days
    return tuple(times.tolist())


def _is_a_day(cell: Any) -> bool:
    """Whether a cell has no time of day. pandas has no dates, and reads each as a midnight."""
    if is_a(cell, "pandas.Timestamp", "numpy.datetime64"):
        moment = _plain(cell, is_dated=False)
        return not isinstance(moment, dt.datetime) or moment.timetz() == dt.time()
    return not isinstance(cell, dt.datetime) or is_a(cell, "pandas.NaTType")


def _plain(cell: Any, is_dated: bool) -> Any:
    if is_a(cell, "pandas.NaTType", "pandas.NAType"):
        return None
    if is_a(cell, "numpy.datetime64", "numpy.timedelta64"):
        plain = cell.astype(f"{cell.dtype.kind}8[us]").item()
        return plain.date() if is_dated and isinstance(plain, dt.datetime) else plain
    if is_a(cell, "pandas.Timestamp"):
        moment = cell.to_pydatetime(warn=False)
        if (offset := cell.utcoffset()) is not None:
            # Python subtracts two times in one zone by the clock, and so misses a change of clocks.
            return moment.replace(tzinfo=dt.timezone(offset), fold=0)
        return moment.date() if is_dated else moment
    if is_a(cell, "pandas.Timedelta"):
        return cell.to_pytimedelta()
    return cell.item() if is_a(cell, "numpy.generic") and cell.dtype.kind in "biufcU" else cell


# The entry for a table among the kinds of value


class _Copied(Mapping[str, Cells]):
    """A cell may hold a list. Few do, so a column is looked through only when it is asked for."""

    def __init__(self, columns: Mapping[str, Cells]) -> None:
        self._columns, self._copies = columns, dict[str, Cells]()

    def __getitem__(self, key: str) -> Cells:
        if key not in self._copies:
            self._copies[key] = copy_of(self._columns[key])
        return self._copies[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def _same_rows(old: Rows, new: Rows) -> bool:
    before, after = old._columns, new._columns
    if is_pending(before) or is_pending(after):
        return False  # To look would take as long as to copy it.
    if (old._length, [*before], old._headings) != (new._length, [*after], new._headings):
        return False
    # The last columns are the likeliest to have changed.
    olds, news = ([*reversed([*rows._columns.values()]), rows._labels] for rows in (old, new))
    return all(map(same, olds, news))


def _parts(rows: Rows) -> list[Cells]:
    is_own = rows._headings is None and not is_pending(rows._columns)
    return [*rows._columns.values()] if is_own else []


def _weight(rows: Rows) -> int:
    """The size of a table. A model's columns are measured one by one, so only its rows count."""
    if rows._headings is not None:
        return len(rows)
    return int(min(weight([*rows._columns.values()], _HEAVIEST_WEIGHED), sys.maxsize))


register_kind(
    "definitive.Rows",
    same=_same_rows,
    copy=lambda rows, _: Rows(_Copied(rows._columns), len(rows), rows._headings),
    parts=_parts,
    weight=_weight,
    tag="table",
    write=lambda rows: [[name, each(rows[name])] for name in rows],
    read=lambda pairs: as_rows({name: items_of(cells) for name, cells in pairs}),
    literal=lambda rows: f"table({literal({name: list(rows[name]) for name in rows})})",
    short=repr,
)
