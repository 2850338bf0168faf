"""What a grid may ask for: typing, pasting, rows, columns, and a new table."""

from __future__ import annotations

import keyword
from contextlib import AbstractContextManager
from datetime import date, datetime
from typing import Any

from definitive import ScriptError
from definitive._front import Observable, View
from definitive.values._data import as_rows, column_name
from definitive.values._reader.cell.context import Held
from definitive.values._reader.cell.numbers import read_number
from definitive.values._reader.cell.questions import Answers
from definitive.values._reader.cell.read import read_cell
from definitive.values._reader.table.paste import Target, read_block
from definitive.values._reader.table.read import read_table
from definitive.values._reader.table.split import is_one_value
from definitive_dashboards._actions.paste import comparable, paste_block
from definitive_dashboards._display.labels import own_label, own_name
from definitive_dashboards._display.mask import Label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._state.page_state import PageState
from definitive_dashboards._views.grid import whole_cells

_MOST_CELLS, _MOST_ROWS_AHEAD = 1_000_000, 100


class TableActions:
    """Each method called `do_something` is a request.

    `name` is that of the table, and `rows` is a first row and a count.
    """

    def __init__(self, view: View, state: PageState, *, is_locked: bool) -> None:
        """On a locked page a paste changes only cells, and never headings or formats."""
        self._view, self._state, self._is_locked = view, state, is_locked
        self._model, self._tables = view.model, view.tables

    def _step(self, words: str) -> AbstractContextManager[None]:
        return self._view.change(Label(words))

    def _readable(self, name: str) -> Observable:
        if name in self._state.mask().values:
            raise ValueError(f"{name} is hidden while the game is being played.")
        if not hasattr((observable := self._view[name]).value, "__len__"):
            raise ValueError(f"{name} has no rows now.")
        return observable

    def _length(self, name: str, *columns: str, must_hold_data: bool = False) -> int:
        """How many rows a table has. This refuses unless it, and these columns, can be edited."""
        if not (table := self._readable(name)).is_table:
            raise ValueError(f"{name} is no table, so it cannot be edited here.")
        if must_hold_data and not self._tables.holds_data(name):
            raise ValueError(f"The rows of {name} follow its formula. Change what that reads.")
        known = {column.name for column in self._tables.columns(name)}
        if missing := [column for column in columns if column not in known]:
            raise ValueError(f"There is no longer a column {missing[0]}.")
        return len(table.value)

    def _held(self, column: str, replaced: range = range(0)) -> Held:
        return Held(self._view[column].value, self._view.description(column), replaced)

    # Looking

    def do_look(self, name: str, rows: list[int]) -> None:
        self._state.displays.scroll(name, *rows)

    def do_copy(self, name: str, rows: list[int], columns: list[int | str]) -> Json:
        table = self._readable(name)
        length = self._length(name, *map(str, columns)) if table.is_table else len(table.value)
        return {"cells": whole_cells(self._view, table, _span(length, rows, len(columns)), columns)}

    # Cells

    def do_type(self, name: str, column: str, row: int, text: str) -> None:
        """Typing below the last row adds rows."""
        length, span = self._length(name, column), range(row, row + 1)
        if 0 <= row < length:
            return self._set_cell(column, span, text)
        if not (self._tables.holds_data(name) and 0 <= row - length < _MOST_ROWS_AHEAD):
            raise ValueError(f"{name} no longer has that row.")
        if text.strip():
            value = read_cell(text, self._held(column))
            with self._step(f"add a row to {name}"):
                self._tables.splice(name, range(length, length), row + 1 - length)
                self._write(column, span, {row: value})

    def _set_cell(self, column: str, span: range, text: str) -> None:
        if not text.strip():
            return self.do_clear(self._tables.table_of(column), [span.start, 1], [column])
        value = read_cell(text, held := self._held(column, span))
        if isinstance(value, datetime) and type(held.like) is date:
            with self._step(f"{self._in_words(span, [column])} = {value}"):
                self._write(column, span, {span.start: value})
        else:
            self._model[f"{column}[{span.start}]"] = value

    def do_clear(self, name: str, rows: list[int], columns: list[str]) -> None:
        """Take back overrides, and empty the cells that are data."""
        if span := _span(self._length(name, *columns), rows, len(columns)):
            with self._step(f"clear {self._in_words(span, columns)}"):
                for column in columns:
                    self._write(column, span, {})

    def do_fill_blanks(self, name: str, column: str) -> None:
        self._length(name, column)
        zeros = {row: 0 for row, cell in enumerate(self._view[column].value) if cell is None}
        with self._step(f"fill the blanks of {column} with 0"):
            self._tables.put_cells(column, zeros)

    def do_clear_waiting(self, name: str) -> None:
        self._length(name)
        with self._step(f"clear the waiting overrides of {name}"):
            self._tables.clear_waiting_overrides(name)

    def do_paste(
        self,
        name: str,
        rows: list[int],
        columns: list[str],
        width: int,
        text: str,
        answers: Answers | None = None,
    ) -> None:
        """`columns` are all those from the selection on, of which `width` are selected."""
        length, answers = self._length(name, columns[0]), answers or {}
        every = [column.name for column in self._tables.columns(name)]
        top, left = min(rows[0], length), every.index(columns[0])
        if top == left == 0 and not is_one_value(text) and self._start_afresh(name, text, answers):
            return
        selected = range(top, top + len(_span(length, rows, width))), range(left, left + width)
        block = read_block(text, [*map(self._target, every)], *selected, answers)
        span = range(top, top + block.height)
        cells = {every[place]: block.cells[place] for place in sorted(block.cells)}
        _require_room(len(span), len(cells))
        if span.stop > length and not self._tables.holds_data(name):
            raise ValueError(
                f"Nothing was pasted: that has {len(span):,} rows, and there is room for "
                f"{length - top:,} from here."
            )
        with self._step(f"paste into {self._in_words(span, [*cells])}"):
            paste_block(self._view, name, span, cells, is_filling=block.is_filling)
            for place in sorted(block.cells):
                self._give_format(every[place], block.formats[place])

    def _target(self, column: str) -> Target:
        view = self._view
        key, label = own_name(view, column), own_label(view, column)
        return Target(key, label, view[column].value, view.description(column))

    def _start_afresh(self, name: str, text: str, answers: Answers) -> bool:
        """A table with no data yet takes a paste as + Table would. Returns whether it has."""
        view = self._view
        every = {own_name(view, column.name): column for column in self._tables.columns(name)}
        given = {
            key: column for key, column in every.items() if view.tables.holds_data(column.name)
        }
        has_data = any(cell is not None for column in given.values() for cell in column.value)
        if self._is_locked or has_data or not given:
            return False
        read = read_table(text, answers, {key: self._held(c.name) for key, c in given.items()})
        data = {key: column.cells or [None] for key, column in read.items()}
        added = {key.lower() for key in data if key not in given}
        computed = {key.lower() for key in every if key not in given}
        # Cells that fall on a formula's column are overrides, which only a paste of a block makes.
        if added & computed or (computed and f"column {len(given) + 1}" in added):
            return False
        # New headings take the place of the old ones that the text lacks, unless those are in use.
        length = len(next(iter(data.values())))
        for key, column in given.items():
            if not added or any(reader != name for reader in view.direct_readers(column.name)):
                data.setdefault(key, [None] * length)
        with self._step(f"paste into {name}"):
            self._fill(name, data, {key: column.format for key, column in read.items()})
        return True

    def _fill(self, name: str, data: dict[str, list[Any]], formats: dict[str, str | None]) -> None:
        _require_room(len(next(iter(data.values()))), len(data))
        self._model[name] = as_rows(data)
        for key, form in formats.items():
            self._give_format(f"{name}.{key}", form)

    def _give_format(self, column: str, form: str | None) -> None:
        if form and not self._is_locked and not self._view.description(column).format:
            self._model.script.describe(column, format=form)

    def _write(self, column: str, rows: range, cells: dict[int, Any]) -> None:
        """The rows that have no cell here are emptied, or lose their overrides."""
        blanks = set(rows) - cells.keys()
        if self._tables.holds_data(column):
            cells = comparable(self._view, column, cells) | dict.fromkeys(blanks)
        else:
            self._tables.clear_cells(column, blanks)
        self._tables.put_cells(column, cells)

    def _in_words(self, span: range, columns: list[str]) -> str:
        first = self._view.spelling(f"{columns[0]}[{span.start}]")
        last = self._view.spelling(f"{columns[-1]}[{span.stop - 1}]")
        return first if first == last else f"{first} to {last}"

    # Rows

    def do_add_row(self, name: str, row: int) -> None:
        row = max(0, min(row, self._length(name, must_hold_data=True)))
        with self._step(f"add a row to {name}"):
            self._tables.splice(name, range(row, row), 1)

    def do_remove_rows(self, name: str, rows: list[int]) -> None:
        span = _span(self._length(name, must_hold_data=True), rows, 1)
        words = "a row" if len(span) == 1 else f"{len(span):,} rows"
        with self._step(f"remove {words} from {name}"):
            self._tables.splice(name, span, 0)

    # Definitions

    def do_add_column(self, name: str, key: str, formula: str) -> None:
        """With no formula, it is a column to type into."""
        length, formula = self._length(name), formula.strip().removeprefix("=").strip()
        if not key.strip():
            raise ValueError("Give the column a name.")
        column, keys = f"{name}.{(key := column_name(key))}", self._view[name].value
        if key in keys:
            raise ValueError(f"{name} has a column {key} already. Click its heading to change it.")
        if formula or not self._tables.holds_data(name):
            try:
                self._view.redefine(column, formula or "None")
            except ScriptError as error:
                odd = next((each for each in keys if _needs_backticks(each, formula)), None)
                hint = f" For {odd}, write `{odd}`." if odd else ""
                raise ScriptError(error.message + hint) from None
        else:
            data = self._tables.contents(name)
            with self._step(f"add a column {key} to {name}"):
                self._model[name] = {each: data[each] for each in data} | {key: [None] * length}
        self._state.selected = column

    def do_from_data(self, name: str, text: str, answers: Answers | None = None) -> None:
        """With only headings, it has one row of blanks to type into."""
        name = self._new_name(name)
        if not text.strip():
            raise ValueError("Type the headings of the columns, with commas between them.")
        read = read_table(text, answers or {})
        data = {key: column.cells or [None] for key, column in read.items()}
        with self._step(f"make the table {name}"):
            self._fill(name, data, {key: column.format for key, column in read.items()})
        self._state.selected = name

    def do_from_count(self, name: str, key: str, first: str, last: str) -> None:
        """`last` may be the name of an observable, which the rows then follow."""
        name, key, end = self._new_name(name), _word(key, "first column"), last.strip()
        is_named = end.isidentifier() and end in self._model
        start, stop = _whole(first), None if is_named else _whole(end)
        if stop is not None and stop < start:
            raise ValueError("The last number must not be less than the first.")
        beyond = f"{end} + 1" if stop is None else stop + 1
        self._view.redefine(name, f"table({key} in range({start}, {beyond}))")
        self._state.selected = name

    def _new_name(self, text: str) -> str:
        if self._view[name := _word(text, "table")].is_given:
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


def _span(length: int, rows: list[int], width: int) -> range:
    span = range(length)[max(0, rows[0]) : max(0, rows[0] + rows[1])]
    _require_room(len(span), width)
    return span


def _require_room(rows: int, columns: int) -> None:
    if rows * columns > _MOST_CELLS:
        raise ValueError(f"That is more than {_MOST_CELLS:,} cells. Take fewer at a time.")


def _needs_backticks(key: str, formula: str) -> bool:
    is_word = key.isidentifier() and not keyword.iskeyword(key)
    return not is_word and key in formula and f"`{key}`" not in formula
