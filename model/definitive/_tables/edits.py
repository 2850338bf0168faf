"""What can be done to a table, to a column and to a cell. A change is already open."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from definitive._engine.node import Definition
from definitive._formula.formula import Formula
from definitive._tables import overrides
from definitive._tables.keys import (
    NO_VALUES,
    POSITION,
    ByRow,
    RowId,
    in_order_of,
    in_words,
    is_emptied,
    position_of,
    with_ids,
)
from definitive._tables.layout import arrange, given_by, reread_names
from definitive._tables.places import Place, position, refusing, require_column
from definitive._tables.rules import Content, Stored, WholeTable, whole_of
from definitive._workspace import ROWS, Workspace, is_hidden
from definitive.errors import CycleError, _RefusedError
from definitive.values._data import as_rows, cells_of, is_sequence
from definitive.values._faults import FAULTS, as_column
from definitive.values._kinds import is_a, same
from definitive.values._rows import Cells, Rows, with_cells
from definitive.values._text import brief


def _settle_rows(graph: Workspace, place: Place) -> Place:
    """Bring the table's rows up to date, and return the same place in the table as it now is.

    The columns are not worked out until the change ends, as many more cells may yet be edited.
    """
    table = place.whole.table
    if (rows := graph.node(table + ROWS)).definition:
        graph.settle(until=rows)
    graph.require_visible(rows.name)
    return place._replace(whole=whole_of(graph, table) or place.whole)


def rows_now(graph: Workspace, place: Place) -> tuple[Place, Rows]:
    """The rows, for an edit that needs to know how many there are."""
    place, table = _settle_rows(graph, place), place.whole.table
    rows = graph.node(table + ROWS)
    if type(rows.value) in FAULTS:
        raise _RefusedError(
            f"{place.name} cannot be given a value while {table} has no rows to count. "
            f"Ask why({table!r}), and mend that first."
        )
    return place, rows.value


# Tables


def data_for(value: Any) -> Rows:
    with refusing():
        rows = as_rows(value)
    if not isinstance(value, Rows):
        return rows
    return Rows({key: cells_of(key, rows[key]) for key in rows}, len(rows))  # NaN is now data.


def make(
    graph: Workspace, name: str, rows: Formula | Rows, columns: Mapping[str, Content] | None = None
) -> None:
    """Make a table of `name`, or give other rows to the table that it is."""
    whole = whole_of(graph, name) or WholeTable(name)
    node = graph.node(name + ROWS)
    if isinstance(rows, Formula):
        formula = rows.placed(table=name, itself=name)
        key = formula.facts.table_of
        given = (key,) if key else given_by(node.value, whole)
        arrange(graph, replace(whole, formula=formula, given=given), columns)
        return
    given = given_by(rows, whole)
    with refusing():
        data = {key: _admitted(graph, f"{name}.{key}", rows._columns.get(key, ())) for key in given}
    graph.assign(node, Rows(data, len(rows)))
    arrange(graph, replace(whole, formula=None, given=given), columns)


def claim(graph: Workspace, name: str, *, adopting: bool) -> dict[str, Content]:
    """`name` is to become a table, so refuse if there is an observable such as `name.x` already.

    But when a whole state is put in place, as by `load`, those observables are the table's own
    columns. The table is then `adopting` them, and this returns them, with no cells so far.
    """
    under = graph.under(name)
    taken = [node.name for node in under if node.given and not is_hidden(node.name)]
    if taken and not adopting:
        raise _RefusedError(
            f"{name} cannot become a table, since there is an observable {taken[0]} already. "
            "Choose another name, or forget that first."
        )
    reread_names(graph, [reader for node in under for reader in node.dependents if reader.tracked])
    return {each[len(name) + 1 :]: NO_VALUES for each in taken}


def take_as_given(graph: Workspace, whole: WholeTable, keys: list[str]) -> None:
    """While a whole state is put in place: these columns come from the table's data."""
    if whole.formula and not whole.formula.facts.table_of:
        whole = replace(whole, given=(*dict.fromkeys([*whole.given, *keys]),))
    arrange(graph, whole, dict.fromkeys(keys))


def define(graph: Workspace, place: Place, definition: Definition) -> None:
    table = place.whole.table
    if place.row is not None:
        raise _RefusedError(
            f"A cell takes a value, as in {place.spelling} = 5. A formula is for its whole column."
        )
    if place.key is None:
        rows = isinstance(definition, Formula) and definition.placed(table=table, itself=table)
        if not rows or rows.facts.table_of is None:
            raise _RefusedError(
                f"{table} is a table. Give it other rows with {table} is table(...), "
                "or forget it first."
            )
        return make(graph, table, rows)
    if not isinstance(definition, Formula):
        raise _RefusedError(
            f"A column's formula is text, in the python notation. It may call a function: "
            f'define("{place.column}", "f(x)").'
        )
    formula = definition.placed(table=table, itself=place.column)
    try:
        arrange(graph, place.whole, {place.key: formula})
    except CycleError as cycle:
        if cycle.path == (place.column, place.column):
            cycle.message += f" To read the row above, write prev({place.key}, first)."
        raise
    graph.meter.hold_code(graph.node(place.column).written)


# Values


def assign(graph: Workspace, place: Place, value: Any) -> None:
    if place.key is None:
        rows = data_for(value)
        # Values that were assigned to a whole column would hide the new data, so they are dropped.
        # A column with a formula keeps it.
        stored = (k for k in rows if isinstance(graph.definition_of(f"{place.name}.{k}"), Stored))
        if place.whole.formula is None:  # Rows that had no key may have been given one since.
            move_rows(graph, place.whole, overrides.rows_of(graph, place.name), lambda row: row)
        make(graph, place.name, rows, dict.fromkeys(stored))
    elif place.row is None:
        _assign_column(graph, place, value)
    else:
        _assign_cell(graph, place, value)


def _admitted(graph: Workspace, column: str, cells: Cells) -> Cells:
    about = graph.subject.own_description(column)
    if not about.has_checks:
        return cells
    return as_column(about.admit(f"{column}[{row}]", cell) for row, cell in enumerate(cells))


def is_held_data(graph: Workspace, place: Place) -> bool:
    """Whether the column is data that the table itself holds, which is edited, not overridden."""
    column = graph.definition_of(place.column)
    return place.whole.formula is None and isinstance(column, Stored) and column.content is None


def _assign_column(graph: Workspace, place: Place, values: Any) -> None:
    if not is_sequence(values):
        raise _RefusedError(
            f"{place.name} is a column, so it takes a list with a value for each row. For the same "
            f"value in every row, write {place.spelling} is {brief(values, 30)}."
        )
    place, rows = rows_now(graph, place)
    if len(values) != len(rows):
        raise _RefusedError(
            f"{place.name} needs a value for each of {len(rows):,} rows, "
            f"and this has {len(values):,}."
        )
    cells = cells_of(place.name, [*values] if isinstance(values, tuple) else values)
    if is_a(values, "pandas.Series") and values.index.dtype.kind not in "iuf":
        cells = in_order_of(rows, cells_of("index", values.index), cells)
    set_column(graph, place, cells)
    overrides.keep(graph, place.column, NO_VALUES)


def set_column(graph: Workspace, place: Place, cells: Cells) -> None:
    """Give each of the present rows a value."""
    with refusing():
        cells = graph.meter.hold_copy(_admitted(graph, place.column, cells))
    if is_held_data(graph, place):
        old = overrides.rows_of(graph, place.whole.table)
        _edit_data(graph, place, Rows({**old._columns, place.key or "": cells}, len(cells)))
    else:
        set_values(graph, place, dict(enumerate(cells)))


def set_values(graph: Workspace, place: Place, cells: Mapping[int, Any]) -> None:
    """In place of a column's formula, give it these values for the rows at these positions."""
    place = _settle_rows(graph, place)
    rows = overrides.rows_of(graph, place.whole.table)
    values = ByRow(overrides.by_id(graph, place.whole, place.column, cells, rows))
    arrange(graph, place.whole, {place.key or "": values})


def _assign_cell(graph: Workspace, place: Place, value: Any) -> None:
    [value] = cells_of(place.name, [value])
    place = _settle_rows(graph, place)  # The column may come with data that has just changed.
    require_column(graph, place)
    row = place.row or 0
    if row < 0 or is_held_data(graph, place):
        row = position(place, len(rows_now(graph, place)[1]))
    put_cells(graph, place, {row: value})


def admitted_cells(graph: Workspace, column: str, cells: Mapping[int, Any]) -> dict[int, Any]:
    about = graph.subject.own_description(column)
    with refusing():
        return {row: about.admit(f"{column}[{row}]", cell) for row, cell in cells.items()}


def put_cells(graph: Workspace, place: Place, cells: Mapping[int, Any]) -> None:
    """Override the cells of a column at these positions, or edit the data that a table holds."""
    place, column = _settle_rows(graph, place), place.column
    cells = admitted_cells(graph, column, cells)
    if not is_held_data(graph, place):
        return overrides.change(graph, place.whole, column, cells)
    overrides.change(graph, place.whole, column, {}, gone=cells)
    rows = overrides.rows_of(graph, place.whole.table)
    _edit_data(graph, place, with_cells(rows, place.key or "", cells))


def _edit_data(graph: Workspace, place: Place, rows: Rows) -> None:
    """Store the edited data. If a row's key was edited, its overrides move to the new key."""
    if place.key in overrides.key_names(graph, place.whole):
        move_rows(graph, place.whole, rows, lambda row: row)
    else:
        graph.assign(graph.node(place.whole.table + ROWS), rows)


def move_rows(
    graph: Workspace, whole: WholeTable, rows: Rows, moved: Callable[[int], int | None]
) -> None:
    """Give a table that holds its data these rows, which are its old ones, edited or moved.

    `moved` gives the new position of each, or None if it has been removed.
    """
    old, keys = overrides.rows_of(graph, whole.table), [*overrides.keys_in_use(graph, whole)]
    graph.assign(graph.node(whole.table + ROWS), rows)

    def carried(values: ByRow) -> ByRow:
        waiting, cells = values.waiting(old), {}
        for row_id, value in values.items():
            if (was := position_of(old, row_id)) is None or (row := moved(was)) is None:
                continue
            if is_emptied(row_id, rows, row):  # It may be cut, and about to be pasted elsewhere.
                waiting[row_id] = value
            else:
                cells[row] = value
        now = _joined(waiting, with_ids(cells, rows, keys))
        return values if same(now, dict(values.contents)) else ByRow(now)

    for key, column in zip(whole.columns, whole.names[1:], strict=True):
        overrides.keep(graph, column, carried(overrides.kept_for(graph, column)))
        if (values := carried(own := overrides.own_values(graph, column))) is not own:
            arrange(graph, whole, {key: values})


def _joined(waiting: dict[RowId, Any], placed: dict[RowId, Any]) -> dict[RowId, Any]:
    """A row may have taken the key for which a value is waiting. Neither value may be lost."""
    clashes = {key: waiting[key] for key in waiting if key in placed}
    for key, value in clashes.items():
        if placed[key] is not None and not same(placed[key], value):
            raise _RefusedError(
                f"{brief(value, 30)} is waiting for {in_words(key)}, and this row has "
                f"{brief(placed[key], 30)} there already. Clear one of the two first."
            )
    return waiting | placed | clashes


# Taking back


def clear(graph: Workspace, place: Place) -> None:
    """Take back the override of a cell, or all those of a column, with any that are waiting."""
    place, column = _settle_rows(graph, place), place.column
    kept, rows = overrides.kept_for(graph, column), overrides.rows_of(graph, place.whole.table)
    if kept is NO_VALUES or place.row is not None:
        require_column(graph, place)
    if (row := place.row) is None:
        overrides.keep(graph, column, NO_VALUES)
        return clear_waiting(graph, place)
    if row < len(rows) or (POSITION, row) not in kept:
        row = position(place, len(rows_now(graph, place)[1]))
    if is_held_data(graph, place) and row not in kept.placed(rows):
        raise _RefusedError(
            f"{place.name} is data that {place.whole.table} holds, and has no override to take "
            "back. Use undo, or assign the old value."
        )
    overrides.change(graph, place.whole, column, {}, gone=[row])


def clear_waiting(graph: Workspace, place: Place) -> None:
    """Of what has been typed into a column, drop all that has no row or column to be in."""
    place, column = _settle_rows(graph, place), place.column
    gone = {each.row for each in overrides.waiting_in(graph, place.whole.table, column)}

    def rest(values: ByRow) -> ByRow:
        kept = {row_id: value for row_id, value in values.items() if row_id not in gone}
        return values if len(kept) == len(values) else ByRow(kept)

    overrides.keep(graph, column, rest(overrides.kept_for(graph, column)))
    if (values := rest(own := overrides.own_values(graph, column))) is not own:
        arrange(graph, place.whole, {place.key or "": values})


def forget_column(graph: Workspace, place: Place) -> None:
    column = graph.definition_of(place.column)
    if isinstance(column, Stored) and column.content is None:
        raise _RefusedError(
            f"{place.name} comes with the rows of {place.whole.table}, so it cannot be forgotten. "
            "Give the table other rows, or forget it all."
        )
    overrides.keep(graph, place.column, NO_VALUES)
    arrange(graph, place.whole, {place.key or "": None})
