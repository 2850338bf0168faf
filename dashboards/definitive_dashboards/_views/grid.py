"""What a grid shows of a table or a DataFrame: its columns, and only the rows in sight."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Number
from typing import Any

from definitive._model.view import Node, Rows, View, brief, cells_of, row_in_words, shown
from definitive_dashboards._display.labels import own_label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._display.values import LONGEST_TEXT, ShownValue, cut, show_value
from definitive_dashboards._views.outline import in_precedence
from definitive_dashboards._views.pin import Pin, difference

MOST_COLUMNS = 200


def grid_of(view: View, node: Node, rows: range, *, for_visitors: bool, pin: Pin | None) -> Json:
    """A table's columns have names, and can be edited. Those of any other value have only keys."""
    length = len(node.value)
    start = max(0, min(rows.start, length - len(rows)))
    rows = range(start, min(length, start + len(rows)))
    columns, cells = [], []
    if node.role == "table":
        every = view.columns(node)
        on_show = in_precedence(view, every) if for_visitors else every
        for column in on_show[:MOST_COLUMNS]:
            columns.append(_heading(view, node, column))
            cells.append(_cells(view, column, rows, pin))
        width = len(on_show)
    else:
        width, pairs = plain_columns(node.value, rows)
        for key, values in pairs:
            columns.append({"key": key, "label": key, "numeric": _is_numeric(values)})
            cells.append([_cell(value, None) for value in values])
    return {
        "length": length,
        "first": start,
        "columns": columns,
        "cells": cells,
        "unshown": max(0, width - MOST_COLUMNS),
        "held": view.is_held_data(node),
        "editable": node.role == "table",
        "keys": view.keys(node) if node.role == "table" else [],
        "waiting": _waiting(view, node) if node.role == "table" else None,
    }


def _heading(view: View, table: Node, column: Node) -> Json:
    return {
        "name": column.name,
        "key": column.name[len(table.name) + 1 :],
        "label": own_label(view, column.name),
        "doc": view.description(column.name).doc,
        "formula": cut(column.written.text or "") if column.written else None,
        "numeric": _is_numeric(column.value[:20]),
    }


def _waiting(view: View, table: Node) -> Json | None:
    """What has been typed into rows or columns that have gone."""
    if not (waiting := view.waiting_values(table)):
        return None
    (column, row, value), others = waiting[0], len(waiting) - 1
    awaited = row_in_words(row) if view.node(column).given else "that column to come back"
    typed = (
        f"{shown(value, view.description(column).format, 30)} in {column[len(table.name) + 1 :]}"
    )
    more = f" {others:,} more {'is' if others == 1 else 'are'} waiting too." if others else ""
    return {"words": f"The override {typed} is waiting for {awaited}.{more}", "count": len(waiting)}


def _cells(view: View, column: Node, rows: range, pin: Pin | None) -> list[ShownValue]:
    form, overrides = view.description(column.name).format, view.overrides(column)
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
    view: View, node: Node, rows: range, keys: list[int | str]
) -> list[list[ShownValue]]:
    """For copying: each column, by its name or else its place, with no text cut short."""
    plain = [] if node.role == "table" else plain_columns(node.value, rows)[1]
    columns = [
        plain[key][1] if isinstance(key, int) else view.node(key).value[rows.start : rows.stop]
        for key in keys
    ]
    return [
        [["text", cell] if isinstance(cell, str) else _cell(cell, None)[:2] for cell in cells]
        for cells in columns
    ]
