"""Writing a pasted block into a table. A change is already open.

The table's data is written first, as if it had been assigned, so overrides follow their keys.
The other cells then become overrides, unless their formulas give them anyway.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from definitive._front import View
from definitive.values._kinds import same
from definitive.values._reader.cell.context import with_time
from definitive_dashboards._display.labels import own_name

# The cells of a column by row, less those that were left empty.
Cells = Mapping[int, Any]


def paste_block(
    view: View, table: str, span: range, block: Mapping[str, Cells], *, is_filling: bool
) -> None:
    """One value that `is_filling` the selection overrides each cell, as typing it would."""
    model, tables = view.model, view.tables
    data = [column for column in block if tables.holds_data(column)]
    # An override may change the columns that read it, so those are compared after it is made.
    computed = sorted((c for c in block if c not in data), key=view.rank)
    _require_overrides_to_stay(view, table, block)
    possible = tables.possible_key_columns(table) if computed and not is_filling else []
    key = next((key for key in (*tables.key_columns(table), *possible) if key in possible), None)
    before = {
        c: dict(zip(_row_keys(view, table, key), view[c].value, strict=True)) for c in computed
    }
    if tables.holds_data(table):
        blanks = dict.fromkeys(span)
        columns = {own_name(view, c): blanks | comparable(view, c, block[c]) for c in data}
        tables.put_data(table, columns, span)
    for column in computed:
        cells = block[column]
        if is_filling:
            tables.clear_cells(column, set(span) - cells.keys())
        else:
            now, typed = model[column], tables.overrides(column)
            kept = {row for row in cells if row in typed and _is_alike(cells[row], now[row])}
            tables.clear_cells(column, set(span) - kept)
            now, keys, old = model[column], _row_keys(view, table, key), before[column]
            # Someone may copy a row, edit its data elsewhere and paste it back. Its results are
            # then as they were before this paste, and are not meant as overrides.
            cells = {
                row: cell
                for row, cell in cells.items()
                if not _is_alike(cell, now[row])
                and not (keys[row] in old and _is_alike(cell, old[keys[row]]))
            }
        tables.put_cells(column, cells)


def comparable(view: View, column: str, cells: Cells) -> dict[int, Any]:
    """These cells for a column of data. If one has a time of day, all its dates become midnights.

    That is because Python cannot compare a date with a time.
    """
    if not any(isinstance(cell, datetime) for cell in cells.values()):
        return dict(cells)
    if dates := {row: cell for row, cell in enumerate(view[column].value) if type(cell) is date}:
        view.tables.put_cells(column, {row: with_time(cell) for row, cell in dates.items()})
    return {row: with_time(cell) for row, cell in cells.items()}


def _row_keys(view: View, table: str, key: str | None) -> Sequence[Any]:
    """A row that has no key is known by its position."""
    cells = view.model[f"{table}.{key}"] if key else [None] * len(view.model[table])
    return [(row,) if cell is None else cell for row, cell in enumerate(cells)]


def _require_overrides_to_stay(view: View, table: str, block: Mapping[str, Cells]) -> None:
    """Rows that follow a formula cannot move, so a new key would take over its row's overrides."""
    tables = view.tables
    for key in [] if tables.holds_data(table) else tables.key_columns(table):
        pasted, held = block.get(f"{table}.{key}", {}), view[f"{table}.{key}"].value
        renamed = {row for row, cell in pasted.items() if not _is_alike(cell, held[row])}
        for column in (each.name for each in tables.columns(table) if each.name not in block):
            if rows := renamed & tables.overrides(column).keys():
                cell = view.spelling(f"{column}[{min(rows)}]")
                raise ValueError(
                    f"Nothing was pasted: that would give the override in {cell} to another "
                    f"{key}, since the rows of {table} follow its formula. Change what that "
                    "reads, or take back the override first."
                )


def _is_alike(pasted: Any, held: Any) -> bool:
    """A spreadsheet keeps 15 digits of a float, and does not tell 15 from 15.0."""
    if {type(pasted), type(held)} <= {int, float} and max(abs(pasted), abs(held)) < 1e300:
        return math.isclose(pasted, held, rel_tol=1e-14) if type(held) is float else pasted == held
    return same(pasted, held)
