"""What a grid may ask for: typing, pasting, rows, columns, and a new table."""

from __future__ import annotations

import keyword
from typing import Any

from definitive import Model, ScriptError
from definitive._model.view import Node, View, as_rows, column_name
from definitive_dashboards._workbench.cells import (
    CellReader,
    block_in,
    format_of,
    is_alike,
    new_column,
)
from definitive_dashboards._workbench.frame import Label
from definitive_dashboards._workbench.framer import Framer
from definitive_dashboards._workbench.grid import whole_cells
from definitive_dashboards._workbench.labels import own_label
from definitive_dashboards._workbench.structure import Json
from definitive_dashboards._workbench.typed import read_number

_MOST_CELLS, _MOST_ROWS_AHEAD = 1_000_000, 100


class Tables:
    """Each method called `do_something` is a request. `rows` is a first row and a count."""

    def __init__(self, model: Model, framer: Framer) -> None:
        self._model, self._view, self._framer = model, View(model), framer

    def _open(self, name: str) -> Node:
        node = self._view.node(name)
        if name in self._framer.mask().values:
            raise ValueError(f"{name} is hidden while the game is being played.")
        if not hasattr(node.value, "__len__"):
            raise ValueError(f"{name} has no rows now.")
        return node

    def _table(self, name: str, *, held: bool = False) -> Node:
        if (table := self._open(name)).role != "table":
            raise ValueError(f"{name} is no table, so it cannot be edited here.")
        if held and not self._view.is_held_data(table):
            raise ValueError(f"The rows of {name} follow its formula. Change what that reads.")
        return table

    def _columns(self, table: Node, names: list[str]) -> list[Node]:
        known = {column.name: column for column in self._view.columns(table)}
        if missing := [name for name in names if name not in known]:
            raise ValueError(f"There is no longer a column {missing[0]}.")
        return [known[name] for name in names]

    def _reader(self, column: Node, replaced: range) -> CellReader:
        return CellReader(column.value, self._view.description(column.name), replaced)

    # Looking

    def do_look(self, name: str, rows: list[int]) -> None:
        self._framer.displays.look(name, *rows)

    def do_copy(self, name: str, rows: list[int], columns: list[int | str]) -> Json:
        node = self._open(name)
        if node.role == "table":
            self._columns(node, list(map(str, columns)))
        return {"cells": whole_cells(self._view, node, _span(node, rows, len(columns)), columns)}

    # Cells

    def do_type(self, name: str, column: str, row: int, text: str) -> None:
        """Typing below the last row adds rows."""
        table = self._table(name)
        [node], length = self._columns(table, [column]), len(table.value)
        if 0 <= row < length:
            return self.set_cell(node, row, text)
        if not (self._view.is_held_data(table) and 0 <= row - length < _MOST_ROWS_AHEAD):
            raise ValueError(f"{name} no longer has that row.")
        if text.strip():
            value = self._reader(node, range(0)).typed(text)
            with self._view.change(Label(f"add a row to {name}")):
                self._splice(table, range(length, length), row + 1 - length)
                self._view.put_cells(node, {row: value})

    def set_cell(self, column: Node, row: int, text: str) -> None:
        table = self._table(self._view.holders(column.name)[-1].name)
        if text.strip():
            reader = self._reader(column, range(row, row + 1))
            self._model[f"{column.name}[{row}]"] = reader.typed(text)
        else:
            self.do_clear(table.name, [row, 1], [column.name])

    def do_clear(self, name: str, rows: list[int], columns: list[str]) -> None:
        """Take back overrides, and empty the cells that are data."""
        table = self._table(name)
        if not (span := _span(table, rows, len(columns))):
            return
        with self._view.change(Label(f"clear {self._place(span, columns)}")):
            for column in self._columns(table, columns):
                self._write(column, span, {})

    def do_paste(
        self,
        name: str,
        rows: list[int],
        columns: list[str],
        width: int,
        text: str,
        day_first: bool | None = None,
    ) -> Json:
        """`columns` are all those from the selection on, of which `width` are selected."""
        table, block = self._table(name), block_in(text)
        if is_filling := len(block) == len(block[0]) == 1:  # One value fills the selection.
            block = [block[0] * width] * max(1, len(_span(table, rows, width)))
        length, first = len(table.value), min(rows[0], len(table.value))
        span, across = range(first, first + len(block)), len(block[0])
        if across > len(columns):
            raise ValueError(
                f"Nothing was pasted: that has {across} columns, and there is room for "
                f"{len(columns)} from here."
            )
        if span.stop > length and not self._view.is_held_data(table):
            raise ValueError(
                f"Nothing was pasted: that has {len(block):,} rows, and there is room for "
                f"{length - first:,} from here."
            )
        targets = self._columns(table, columns[:across])
        read = []
        for column, texts in zip(targets, zip(*block, strict=True), strict=True):
            label = own_label(self._view, column.name)
            cells = self._reader(column, span).read_all(
                dict(zip(span, texts, strict=True)), label, day_first
            )
            read.append(cells if is_filling else self._news(column, cells))
        with self._view.change(Label(f"paste into {self._place(span, columns[:across])}")):
            if span.stop > length:
                self._splice(table, range(length, length), span.stop - length)
            for column, cells in zip(targets, read, strict=True):
                self._write(column, span, cells)
        return {"pasted": [len(block), across]}

    def _news(self, column: Node, cells: dict[int, Any]) -> dict[int, Any]:
        """Less what its formula gives already, so that a block pasted back stays live."""
        if column.written is None:
            return cells
        now, typed = column.value, self._view.overrides(column)
        return {
            row: cell
            for row, cell in cells.items()
            if row in typed or row >= len(now) or not is_alike(cell, now[row])
        }

    def _write(self, column: Node, rows: range, cells: dict[int, Any]) -> None:
        """The other rows are emptied, or lose their overrides."""
        blanks = set(rows) - cells.keys()
        if self._view.is_held_data(column):
            cells = cells | dict.fromkeys(blanks, self._reader(column, range(0)).blank(None))
        else:
            self._view.clear_cells(column, blanks)
        self._view.put_cells(column, cells)

    def _place(self, span: range, columns: list[str]) -> str:
        first = self._view.spelling(f"{columns[0]}[{span.start}]")
        last = self._view.spelling(f"{columns[-1]}[{span.stop - 1}]")
        return first if first == last else f"{first} to {last}"

    # Rows

    def do_add_row(self, name: str, row: int) -> None:
        table = self._table(name, held=True)
        row = max(0, min(row, len(table.value)))
        with self._view.change(Label(f"add a row to {name}")):
            self._splice(table, range(row, row), 1)

    def do_remove_rows(self, name: str, rows: list[int]) -> None:
        table = self._table(name, held=True)
        span = _span(table, rows, 1)
        words = "a row" if len(span) == 1 else f"{len(span):,} rows"
        with self._view.change(Label(f"remove {words} from {name}")):
            self._splice(table, span, 0)

    def _splice(self, table: Node, gone: range, count: int) -> None:
        blanks = {
            column.name[len(table.name) + 1 :]: self._reader(column, range(0)).blank(
                next(iter(column.value), None)
            )
            for column in self._view.columns(table)
        }
        self._view.splice(table, gone, count, blanks)

    # Definitions

    def do_add_column(self, name: str, key: str, formula: str) -> None:
        """With no formula, it is a column to type into."""
        table, formula = self._table(name), formula.strip().removeprefix("=").strip()
        if not key.strip():
            raise ValueError("Give the column a name.")
        column = f"{name}.{(key := column_name(key))}"
        if key in table.value:
            raise ValueError(f"{name} has a column {key} already. Click its heading to change it.")
        if formula or not self._view.is_held_data(table):
            try:
                self._view.redefine(column, formula or "0", "python")
            except ScriptError as error:
                spaced = next((k for k in table.value if " " in k and k in formula), None)
                hint = f" For {spaced}, write {spaced.replace(' ', '_')}." if spaced else ""
                raise ScriptError(error.message + hint) from None
        else:
            data = self._view.contents(table)
            with self._view.change(Label(f"add a column {key} to {name}")):
                self._model[name] = {each: data[each] for each in data} | {key: [None] * len(data)}
        self._framer.selected = column

    def do_from_data(self, name: str, text: str, day_first: bool | None = None) -> None:
        """The first line has the headings. Any others are rows."""
        name, lines = self._new_name(name), text.lstrip("\ufeff\r\n").rstrip("\r\n")
        if not lines.strip():
            raise ValueError("Type the headings of the columns, with commas between them.")
        top = lines.partition("\n")[0]
        delimiter = next((mark for mark in "\t;," if mark in top), "\t")
        headings, *rows = block_in(lines, delimiter)
        if not all(heading.strip() for heading in headings):
            raise ValueError(
                "A column has no heading, or a row has more values than there are headings. "
                'Put quotes round a value that has a comma in it, as in "1,200".'
            )
        keys = list(map(column_name, headings))
        if len(set(keys)) < len(keys):
            raise ValueError("Two columns have the same heading. Rename one.")
        texts = {key: [row[place].strip() for row in rows] for place, key in enumerate(keys)}
        data = {key: new_column(texts[key], key, day_first) for key in keys}
        with self._view.change(Label(f"make the table {name}")):
            self._model[name] = as_rows(data)
            for key in keys:
                if form := format_of(texts[key], data[key]):
                    self._model.script.describe(f"{name}.{key}", format=form)
        self._framer.selected = name

    def do_from_count(self, name: str, key: str, first: str, last: str) -> None:
        """`last` may be the name of an observable, which the rows then follow."""
        name, key, end = self._new_name(name), _word(key, "first column"), last.strip()
        is_named = end.isidentifier() and end in self._model
        start, stop = _whole(first), None if is_named else _whole(end)
        if stop is not None and stop < start:
            raise ValueError("The last number must not be less than the first.")
        beyond = f"{end} + 1" if stop is None else stop + 1
        self._view.redefine(name, f"table({key} in range({start}, {beyond}))", "python")
        self._framer.selected = name

    def _new_name(self, text: str) -> str:
        if self._view.node(name := _word(text, "table")).given:
            raise ValueError(f"There is a {name} already. Choose another name.")
        return name


def _word(text: str, what: str) -> str:
    word = "_".join(text.split())
    if not word.isidentifier() or keyword.iskeyword(word) or word.startswith("_"):
        raise ScriptError(f"Name the {what} with a word, such as sales or month_2.")
    return word


def _whole(text: str) -> int:
    if (number := read_number(text)) != int(number):
        raise ValueError("Rows are counted in whole numbers.")
    return int(number)


def _span(node: Node, rows: list[int], width: int) -> range:
    span = range(len(node.value))[max(0, rows[0]) : max(0, rows[0] + rows[1])]
    if len(span) * width > _MOST_CELLS:
        raise ValueError(f"That is more than {_MOST_CELLS:,} cells. Select fewer.")
    return span
