"""What a grid shows of a table or a DataFrame: its columns, and only the rows in sight."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Number
from typing import Any

from definitive._front import Observable, View
from definitive.values._data import cells_of
from definitive.values._formats import shown
from definitive.values._rows import Rows
from definitive.values._text import brief
from definitive_dashboards._display.labels import own_label, own_name
from definitive_dashboards._display.messages import Json
from definitive_dashboards._display.values import LONGEST_TEXT, ShownValue, cut, show_value
from definitive_dashboards._views.outline import by_precedence
from definitive_dashboards._views.pin import Pin, difference

MOST_COLUMNS = 200


def grid_of(
    view: View, table: Observable, rows: range, *, for_visitors: bool, pin: Pin | None
) -> Json:
    """A table's columns have names, and can be edited. Those of any other value have only keys."""
    length, is_table = len(table.value), table.is_table
    start = max(0, min(rows.start, length - len(rows)))
    rows = range(start, min(length, start + len(rows)))
    if is_table:
        every = view.tables.columns(table.name)
        on_show = by_precedence(view, every) if for_visitors else every
        width, columns = len(on_show), [_heading(view, each) for each in on_show[:MOST_COLUMNS]]
        cells = [_cells(view, each, rows, pin) for each in on_show[:MOST_COLUMNS]]
    else:
        width, pairs = plain_columns(table.value, rows)
        columns = [{"key": key, "label": key, "numeric": _is_numeric(each)} for key, each in pairs]
        cells = [[_cell(value, None) for value in values] for _, values in pairs]
    return {
        "length": length,
        "first": start,
        "columns": columns,
        "cells": cells,
        "unshown": max(0, width - MOST_COLUMNS),
        "held": view.tables.holds_data(table.name),
        "editable": is_table,
        "keys": view.tables.key_columns(table.name) if is_table else [],
        "waiting": _waiting(view, table.name) if is_table else None,
    }


def _heading(view: View, column: Observable) -> Json:
    return {
        "name": column.name,
        "key": own_name(view, column.name),
        "label": own_label(view, column.name),
        "doc": view.description(column.name).doc,
        "formula": column.rule and cut(column.text or ""),
        "numeric": _is_numeric(column.value[:20]),
    }


def _waiting(view: View, table: str) -> Json | None:
    """What has been typed into rows or columns that have gone."""
    if not (waiting := view.tables.waiting_overrides(table)):
        return None
    (column, row, value), others = waiting[0], len(waiting) - 1
    awaited = row if view[column].is_given else "that column to come back"
    typed = f"{shown(value, view.description(column).format, 30)} in {own_name(view, column)}"
    more = f" {others:,} more {'is' if others == 1 else 'are'} waiting too." if others else ""
    return {"words": f"The override {typed} is waiting for {awaited}.{more}", "count": len(waiting)}


def _cells(view: View, column: Observable, rows: range, pin: Pin | None) -> list[ShownValue]:
    """A cell that is overridden, or differs from the pin, says so in a fourth item."""
    form, overrides = view.description(column.name).format, view.tables.overrides(column.name)
    cells = []
    for row in rows:
        cell = _cell(value := column.value[row], form)
        change = pin and difference(value, pin.value(column.name, row), form)
        if change or row in overrides:
            reading = cell[2] if len(cell) > 2 else cell[1]
            cell[2:] = [reading, {"overridden": row in overrides, "difference": change}]
        cells.append(cell)
    return cells


def _cell(value: Any, form: str | None) -> ShownValue:
    return ["blank", "None", ""] if value is None else show_value(value, form)


def _is_numeric(values: Sequence[Any]) -> bool:
    return any(isinstance(value, Number) and not isinstance(value, bool) for value in values)


def plain_columns(value: Any, rows: range) -> tuple[int, list[tuple[str, Sequence[Any]]]]:
    """How many columns a value has, and the heading and these rows of the first of them."""
    span = slice(rows.start, rows.stop)
    if isinstance(value, Rows):
        return len([*value]), [(key, value[key][span]) for key in [*value][:MOST_COLUMNS]]
    part = value.iloc[span]
    frame = part.to_frame(part.name or "value") if part.ndim == 1 else part
    index = frame.index
    is_counted = type(value.index).__name__ == "RangeIndex" and index.name is None
    levels = [] if is_counted else range(index.nlevels)
    pairs = [(index.names[n] or "index", index.get_level_values(n)) for n in levels]
    width = len(pairs) + len(frame.columns)
    pairs += frame.iloc[:, : MOST_COLUMNS - len(pairs)].items()
    keys = (key if isinstance(key, str) else brief(key, LONGEST_TEXT) for key, _ in pairs)
    return width, [(cut(k), cells_of(k, cells)) for k, (_, cells) in zip(keys, pairs, strict=True)]


def whole_cells(
    view: View, table: Observable, rows: range, keys: list[int | str]
) -> list[list[ShownValue]]:
    """For copying: each column, by its name or else its place, with no text cut short."""
    plain = [] if table.is_table else plain_columns(table.value, rows)[1]
    columns = [
        plain[key][1] if isinstance(key, int) else view[key].value[rows.start : rows.stop]
        for key in keys
    ]
    return [
        [["text", cell] if isinstance(cell, str) else _cell(cell, None)[:2] for cell in cells]
        for cells in columns
    ]
