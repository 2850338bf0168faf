"""Writing a pasted block into a table. A change is already open.

The table's data is written first, as if it had been assigned, so overrides follow their keys.
The other cells then become overrides, unless their formulas give them anyway.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from definitive import Model
from definitive._model.view import Node, View, same, with_time

# The cells of a column by row, less those that were left empty.
Cells = Mapping[int, Any]


def paste_block(
    model: Model, table: Node, span: range, block: Mapping[Node, Cells], *, is_filling: bool
) -> None:
    """One value that `is_filling` the selection overrides each cell, as typing it would."""
    view = View(model)
    data = {column: cells for column, cells in block.items() if view.is_held_data(column)}
    # What one column's overrides do to the columns that read it is known before those are compared.
    others = sorted((column for column in block if column not in data), key=lambda c: c.height)
    _require_overrides_to_stay(view, table, block)
    possible = view.possible_keys(table) if others and not is_filling else []
    key = next((key for key in (*view.keys(table), *possible) if key in possible), None)
    before = {c: dict(zip(_row_keys(model, table, key), c.value, strict=True)) for c in others}
    if view.is_held_data(table):
        blanks = dict.fromkeys(span)
        columns = {key_of(table, c): blanks | comparable(view, c, data[c]) for c in data}
        view.put_data(table, columns, span)
    for column in others:
        cells = block[column]
        if is_filling:
            view.clear_cells(column, set(span) - cells.keys())
        else:
            now, typed = model[column.name], view.overrides(column)
            kept = {row for row in cells if row in typed and _is_alike(cells[row], now[row])}
            view.clear_cells(column, set(span) - kept)
            now, keys, old = model[column.name], _row_keys(model, table, key), before[column]
            # A result that is as it was comes from a copy of this row, whose data has been altered.
            cells = {
                row: cell
                for row, cell in cells.items()
                if not _is_alike(cell, now[row])
                and not (keys[row] in old and _is_alike(cell, old[keys[row]]))
            }
        view.put_cells(column, cells)


def comparable(view: View, column: Node, cells: Cells) -> dict[int, Any]:
    """A date cannot be compared with a time. So if one of these cells of data has a time, the
    dates among them become midnights, and so do those that the column holds."""
    if not any(isinstance(cell, datetime) for cell in cells.values()):
        return dict(cells)
    if dates := {row: cell for row, cell in enumerate(column.value) if type(cell) is date}:
        view.put_cells(column, {row: with_time(cell) for row, cell in dates.items()})
    return {row: with_time(cell) for row, cell in cells.items()}


def key_of(table: Node, column: Node) -> str:
    return column.name[len(table.name) + 1 :]


def _row_keys(model: Model, table: Node, key: str | None) -> Sequence[Any]:
    """A row that has no key is known by its position."""
    cells = model[f"{table.name}.{key}"] if key else [None] * len(model[table.name])
    return [(row,) if cell is None else cell for row, cell in enumerate(cells)]


def _require_overrides_to_stay(view: View, table: Node, block: Mapping[Node, Cells]) -> None:
    """Rows that follow a formula cannot move, so a new key would take over its row's overrides."""
    keys = [] if view.is_held_data(table) else view.keys(table)
    for key in (column for column in block if key_of(table, column) in keys):
        renamed = {row for row, cell in block[key].items() if not _is_alike(cell, key.value[row])}
        for column in (column for column in view.columns(table) if column not in block):
            if rows := renamed & view.overrides(column).keys():
                cell, name = view.spelling(f"{column.name}[{min(rows)}]"), key_of(table, key)
                raise ValueError(
                    f"Nothing was pasted: that would give the override in {cell} to another "
                    f"{name}, since the rows of {table.name} follow its formula. Change what that "
                    "reads, or take back the override first."
                )


def _is_alike(pasted: Any, held: Any) -> bool:
    """A spreadsheet keeps 15 digits of a float, and does not tell 15 from 15.0."""
    if {type(pasted), type(held)} <= {int, float} and max(abs(pasted), abs(held)) < 1e300:
        return math.isclose(pasted, held, rel_tol=1e-14) if type(held) is float else pasted == held
    return same(pasted, held)
