"""What a grid may ask for: typing, pasting, rows, columns, and a new table."""

from __future__ import annotations

import keyword
from datetime import date, datetime
from typing import Any

from definitive import Model, ScriptError
from definitive._model.view import (
    Answers,
    Held,
    Node,
    Target,
    View,
    as_rows,
    column_name,
    is_one_value,
    read_block,
    read_cell,
    read_number,
    read_table,
)
from definitive_dashboards._actions.paste import comparable, key_of, paste_block
from definitive_dashboards._display.labels import own_label
from definitive_dashboards._display.mask import Label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._state.page_state import PageState
from definitive_dashboards._views.grid import whole_cells

_MOST_CELLS, _MOST_ROWS_AHEAD = 1_000_000, 100


class Tables:
    """Each method called `do_something` is a request. `rows` is a first row and a count."""

    def __init__(self, model: Model, state: PageState, *, is_locked: bool) -> None:
        """On a locked page a paste changes only cells, and never headings or formats."""
        self._is_locked = is_locked
        self._model, self._view, self._state = model, View(model), state

    def _open(self, name: str) -> Node:
        node = self._view.node(name)
        if name in self._state.mask().values:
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

    def _held(self, column: Node, replaced: range = range(0)) -> Held:
        return Held(column.value, self._view.description(column.name), replaced)

    # Looking

    def do_look(self, name: str, rows: list[int]) -> None:
        self._state.displays.look(name, *rows)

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
            value = read_cell(text, self._held(node))
            with self._view.change(Label(f"add a row to {name}")):
                self._view.splice(table, range(length, length), row + 1 - length, {})
                self._write(node, range(row, row + 1), {row: value})

    def set_cell(self, column: Node, row: int, text: str) -> None:
        table = self._table(self._view.holders(column.name)[-1].name)
        span = range(row, row + 1)
        if not text.strip():
            return self.do_clear(table.name, [row, 1], [column.name])
        value = read_cell(text, held := self._held(column, span))
        if isinstance(value, datetime) and type(held.like) is date:
            with self._view.change(Label(f"{self._place(span, [column.name])} = {value}")):
                self._write(column, span, {row: value})
        else:
            self._model[f"{column.name}[{row}]"] = value

    def do_clear(self, name: str, rows: list[int], columns: list[str]) -> None:
        """Take back overrides, and empty the cells that are data."""
        table = self._table(name)
        if not (span := _span(table, rows, len(columns))):
            return
        with self._view.change(Label(f"clear {self._place(span, columns)}")):
            for column in self._columns(table, columns):
                self._write(column, span, {})

    def do_fill_blanks(self, name: str, column: str) -> None:
        [node] = self._columns(self._table(name), [column])
        with self._view.change(Label(f"fill the blanks of {column} with 0")):
            self._view.put_cells(node, {n: 0 for n, cell in enumerate(node.value) if cell is None})

    def do_clear_waiting(self, name: str) -> None:
        with self._view.change(Label(f"clear the waiting overrides of {name}")):
            self._view.clear_waiting(self._table(name))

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
        table, answers = self._table(name), answers or {}
        every, length = self._view.columns(table), len(table.value)
        top, left = min(rows[0], length), every.index(self._columns(table, columns[:1])[0])
        if top == left == 0 and not is_one_value(text) and self._start_afresh(table, text, answers):
            return
        selected = range(top, top + len(_span(table, rows, width))), range(left, left + width)
        block = read_block(text, [self._target(table, c) for c in every], *selected, answers)
        span, targets = range(top, top + block.height), {n: every[n] for n in sorted(block.cells)}
        _require_room(len(span), len(targets))
        if span.stop > length and not self._view.is_held_data(table):
            raise ValueError(
                f"Nothing was pasted: that has {len(span):,} rows, and there is room for "
                f"{length - top:,} from here."
            )
        cells = {column: block.cells[place] for place, column in targets.items()}
        names = [column.name for column in targets.values()]
        with self._view.change(Label(f"paste into {self._place(span, names)}")):
            paste_block(self._model, table, span, cells, is_filling=block.is_filling)
            for place, column in targets.items():
                self._give_format(column.name, block.formats[place])

    def _target(self, table: Node, column: Node) -> Target:
        label, about = own_label(self._view, column.name), self._view.description(column.name)
        return Target(key_of(table, column), label, column.value, about)

    def _start_afresh(self, table: Node, text: str, answers: Answers) -> bool:
        """A table with no data yet takes a paste as + Table would. Returns whether it has."""
        view, every = self._view, self._view.columns(table)
        given = {key_of(table, column): column for column in every if view.is_held_data(column)}
        if self._is_locked or not given:
            return False
        if any(cell is not None for c in given.values() for cell in c.value):
            return False
        read = read_table(text, answers, {key: self._held(c) for key, c in given.items()})
        data = {key: column.cells or [None] for key, column in read.items()}
        added = {key.lower() for key in data if key not in given}
        computed = {
            key_of(table, column).lower() for column in every if column not in given.values()
        }
        # Cells that fall on a formula's column are overrides, which only a paste of a block makes.
        if added & computed or (computed and f"column {len(given) + 1}" in added):
            return False
        # New headings take the place of the old ones that the text lacks, unless those are in use.
        is_renamed = bool(added)
        length = len(next(iter(data.values())))
        for key, column in given.items():
            if not is_renamed or any(reader is not table for reader in column.dependents):
                data.setdefault(key, [None] * length)
        with view.change(Label(f"paste into {table.name}")):
            self._fill(table.name, data, {key: column.format for key, column in read.items()})
        return True

    def _fill(self, name: str, data: dict[str, list[Any]], formats: dict[str, str | None]) -> None:
        _require_room(len(next(iter(data.values()))), len(data))
        self._model[name] = as_rows(data)
        for key, form in formats.items():
            self._give_format(f"{name}.{key}", form)

    def _give_format(self, column: str, form: str | None) -> None:
        if form and not self._is_locked and not self._view.description(column).format:
            self._model.script.describe(column, format=form)

    def _write(self, column: Node, rows: range, cells: dict[int, Any]) -> None:
        """The other rows are emptied, or lose their overrides."""
        blanks = set(rows) - cells.keys()
        if self._view.is_held_data(column):
            cells = comparable(self._view, column, cells) | dict.fromkeys(blanks)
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
            self._view.splice(table, range(row, row), 1, {})

    def do_remove_rows(self, name: str, rows: list[int]) -> None:
        table = self._table(name, held=True)
        span = _span(table, rows, 1)
        words = "a row" if len(span) == 1 else f"{len(span):,} rows"
        with self._view.change(Label(f"remove {words} from {name}")):
            self._view.splice(table, span, 0, {})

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
                self._view.redefine(column, formula or "None", "python")
            except ScriptError as error:
                odd = next((k for k in table.value if _needs_backticks(k, formula)), None)
                hint = f" For {odd}, write `{odd}`." if odd else ""
                raise ScriptError(error.message + hint) from None
        else:
            data = self._view.contents(table)
            with self._view.change(Label(f"add a column {key} to {name}")):
                self._model[name] = {each: data[each] for each in data} | {key: [None] * len(data)}
        self._state.selected = column

    def do_from_data(self, name: str, text: str, answers: Answers | None = None) -> None:
        """With only headings, it has one row of blanks to type into."""
        name = self._new_name(name)
        if not text.strip():
            raise ValueError("Type the headings of the columns, with commas between them.")
        read = read_table(text, answers or {})
        data = {key: column.cells or [None] for key, column in read.items()}
        with self._view.change(Label(f"make the table {name}")):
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
        self._view.redefine(name, f"table({key} in range({start}, {beyond}))", "python")
        self._state.selected = name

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
    _require_room(len(span), width)
    return span


def _require_room(rows: int, columns: int) -> None:
    if rows * columns > _MOST_CELLS:
        raise ValueError(f"That is more than {_MOST_CELLS:,} cells. Take fewer at a time.")


def _needs_backticks(key: str, formula: str) -> bool:
    is_word = key.isidentifier() and not keyword.iskeyword(key)
    return not is_word and key in formula and f"`{key}`" not in formula
