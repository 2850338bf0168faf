"""The value of a table."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from html import escape
from numbers import Number
from typing import Any, NoReturn

from definitive.values._deferred import Deferred, is_pending
from definitive.values._faults import FAULTS, Flawed, as_column
from definitive.values._formats import shown
from definitive.values._kinds import same
from definitive.values._text import brief

Cells = tuple[Any, ...]
# The label and the format of each column that has either.
Headings = Mapping[str, tuple[str | None, str | None]]

# A longer table is shown by its two ends.
_MOST_ROWS_SHOWN, _ROWS_AT_AN_END, _MOST_COLUMNS_SHOWN = 30, 5, 40


class Rows:
    """A table as it is at one moment. It cannot be changed.

    `table.price` and `table["price"]` give a column, as a tuple. `len` counts the rows, and
    iteration gives the names of the columns.
    """

    # Every other attribute is free to be the name of a column.
    __slots__ = ("_columns", "_headings", "_indexes", "_labels", "_length")

    _columns: Mapping[str, Cells]
    _length: int
    # None for data. The value of a model's table has headings, and shares its columns' cells.
    _headings: Headings | None
    # A DataFrame's index that has no name is no column, but may yet tell its rows apart.
    _labels: Cells
    # What has been found out about its keys, which need not be worked out for every cell.
    _indexes: dict[str | None, Any]

    def __init__(
        self,
        columns: Mapping[str, Cells],
        length: int,
        headings: Headings | None = None,
        labels: Cells = (),
    ):
        object.__setattr__(self, "_columns", columns)
        object.__setattr__(self, "_length", length)
        object.__setattr__(self, "_headings", headings)
        object.__setattr__(self, "_labels", labels)
        object.__setattr__(self, "_indexes", {})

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
        headings = None if self._headings is None else dict(self._headings)
        return Rows, (dict(self._columns), self._length, headings, self._labels)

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
        return f"<table of {counted(self._length, 'row')}: {self._names()}>"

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
            for texts, is_number in self._grid(self._headings or {})
        ]
        head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
        # The classes stop a notebook from reading a pair of dollar signs as mathematics.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f'<caption style="caption-side: bottom; text-align: left">{self._extent()}</caption>'
            f"<thead>{head}</thead><tbody>{''.join(body)}</tbody></table>"
        )

    def _extent(self) -> str:
        return f"{counted(self._length, 'row')}, {counted(len(self._columns), 'column')}"

    def _grid(self, headings: Headings) -> list[tuple[list[str], bool]]:
        """The texts of each column, positions first, and whether it holds numbers."""
        everything = range(self._length)
        rows: list[int | None] = (
            [*everything[:_ROWS_AT_AN_END], None, *everything[-_ROWS_AT_AN_END:]]
            if self._length > _MOST_ROWS_SHOWN
            else [*everything]
        )
        grid = [(["", *("..." if row is None else str(row) for row in rows)], True)]
        for name in list(self._columns)[:_MOST_COLUMNS_SHOWN]:
            cells, (label, form) = self._columns[name], headings.get(name, (None, None))
            texts = ["..." if row is None else shown(cells[row], form, 40) for row in rows]
            is_number = any(isinstance(cells[row], Number) for row in rows if row is not None)
            grid.append(([label or name, *(" ".join(t.splitlines()) for t in texts)], is_number))
        return grid


class _WithCells(Deferred[str]):
    """Columns, of which some cells are replaced."""

    __slots__ = ()

    def apply(self, contents: dict[str, Any], edits: list[Any]) -> None:
        edited = {key: list(contents[key]) for key in {key for key, _ in edits}}
        for key, cells in edits:
            for row, cell in cells.items():
                edited[key][row] = cell
        contents.update({key: as_column(cells) for key, cells in edited.items()})


def with_cells(rows: Rows, key: str, cells: Mapping[int, Any]) -> Rows:
    """The same data, but for the cells of one column at these positions."""
    if not is_pending(rows._columns) and all(same(rows[key][n], cells[n]) for n in cells):
        return rows
    return Rows(_WithCells(rows._columns, (key, cells)), len(rows))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
