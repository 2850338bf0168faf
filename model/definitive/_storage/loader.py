"""Making a model what a saved file says."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from definitive._engine.journal import NO_NODE, OtherState
from definitive._formula.formula import Formula
from definitive._formula.runtime.functions import Lambda
from definitive._limits.limits import require_name
from definitive._limits.meter import Meter
from definitive._notations import notation_named
from definitive._observables import descriptions
from definitive._observables.names import is_name
from definitive._observables.observables import Observables
from definitive._observables.restore import restore
from definitive._storage import checks
from definitive._storage.reader import NO_KEY_YET, Saved, damaged
from definitive._storage.snapshots import replacing
from definitive._storage.writer import Row, tags_in
from definitive._tables import edits, overrides, places
from definitive._tables.keys import AND, NO_VALUES, POSITION, ByRow, RowId, key_for
from definitive._tables.layout import arrange
from definitive._tables.rules import Stored
from definitive.errors import ScriptError
from definitive.values._charts import Chart
from definitive.values._data import cells_of, column_name
from definitive.values._kinds import (
    BATCH,
    CONTAINERS,
    KINDS,
    MAX_NAME,
    Foreign,
    UnwritableError,
    decode,
    encode,
    same,
    weight,
)
from definitive.values._rows import Rows
from definitive.values._standard import in_order, require_spread
from definitive.values._text import shortened

# These kinds of value do their own arithmetic, which no limit watches.
_UNMETERED = frozenset({"array", "scalar", "decimal", "fraction", "pandas", "pandas scalar"})
# The keys of a row that wait until every observable is there, and every table has its rows.
_EXTRAS = frozenset({"about", "absent", "overrides", "values"})


def load_into(
    observables: Observables, saved: Saved, request: str, *, seconds: float | None = math.inf
) -> None:
    """Replace the model's contents, as one change.

    It may have been built over many changes, so each definition has the limit on time to itself,
    until `seconds` have gone in all. With None they share one limit, as a stranger's file must.
    """
    meter = observables.graph.meter
    names = map(require_name, saved.rows) if saved.measured else saved.rows
    if misnamed := [name for name in names if not is_name(name)]:
        raise damaged(f"{misnamed[0][:MAX_NAME]!r} cannot be a name")
    if saved.measured:
        _refuse_unmetered(observables, saved)
    loader = _Loader(observables, saved)
    try:
        meter.seconds_to_open = seconds or 0.0
        with observables.changes.block(request, restoring=True):
            _raise_limits(observables, saved.limits)
            meter.count(len(saved.rows))
            with replacing(observables, saved.rows, request):
                loader.put_all()
    finally:
        meter.seconds_to_open = 0.0


def _raise_limits(observables: Observables, raised: dict[str, float]) -> None:
    limits = observables.graph.meter.limits
    for name, most in raised.items():
        if most > getattr(limits, name):
            get, put = partial(getattr, limits, name), partial(setattr, limits, name)
            observables.graph.journal.add(NO_NODE, OtherState(get(), get, put))
            put(most)


def _refuse_unmetered(observables: Observables, saved: Saved) -> None:
    """Such values may come only where the model's owner has made a place for them."""
    for name, row in saved.rows.items():
        found = _UNMETERED & tags_in([row.get(key) for key in ("value", "context", *_EXTRAS)])
        if found and name not in observables.defaults:
            with suppress(UnwritableError, RecursionError, KeyError):
                found -= tags_in(encode(observables.graph.nodes[name].value))
            if found:
                raise ScriptError(
                    f"{name} holds a value that only Python code can make ({min(found)}), so it "
                    "cannot be opened here. Use load in Python, or definitive serve FILE."
                )


class _Loader:
    def __init__(self, observables: Observables, saved: Saved) -> None:
        self._observables, self._graph, self._saved, self._rows = (
            observables,
            observables.graph,
            saved,
            saved.rows,
        )
        self._own_checks = checks.by_own_rules(observables, saved.rows) if saved.measured else {}

    def put_all(self) -> None:
        observables, graph, rows = self._observables, self._graph, self._rows
        names = in_order({**observables.declared, **rows}, key=self._turn)
        placed = {name: self._put(name) for name in names if name not in graph.parts}
        # Setting one input may set another, as a game's size clears its moves.
        for name in observables.defaults:
            if self._contents(name) is not placed[name]:
                self._put(name)
        # The lowest go first, since the rows of one table may follow an overridden cell of another.
        with_extras = (name for name, row in rows.items() if not _EXTRAS.isdisjoint(row))
        for name in in_order(with_extras, key=lambda name: graph.node(name).height):
            with _loading(name):
                self._put_extras(name, rows[name])

    def _turn(self, name: str) -> tuple[bool, int]:
        """An input's check may read any other observable, so the declared inputs come last."""
        row = self._rows.get(name, {})
        return name in self._observables.defaults and "formula" not in row, row.get("rank", -1)

    def _contents(self, name: str) -> object:
        node = self._graph.node(name)
        return node.value if node.definition is None else node.definition

    def _put(self, name: str) -> object:
        row = self._rows.get(name, {"own": True})
        with _loading(name):
            self._put_row(name, row)
        self._graph.meter.read(int(min(weight(row, BATCH), BATCH * 10)))
        return self._contents(name)

    def _value(self, data: Any) -> Any:
        value = decode(data)
        return _within_limits(self._graph.meter, value) if self._saved.measured else value

    def _put_row(self, name: str, row: Row) -> None:
        observables, is_trusted = self._observables, not self._saved.measured
        if name in observables.defaults and (
            own := checks.from_row(row) if is_trusted else self._own_checks.get(name)
        ):
            checks.set_checks(observables, name, own)
        if row.get("own") and name in observables.declared:
            restore(observables, name)
        elif "formula" in row:
            self._define(name, row)
        elif row.get("given"):
            self._take_given(self._column(name))
        elif "values" in row:  # They are among the extras. For now the column is empty.
            self._set_values(name, NO_VALUES)
        elif "choice" in row:
            self._assign(
                name, checks.chosen(observables, name, self._value(row["choice"])), checked=False
            )
        elif "value" in row:
            is_let_in = row.get("unchecked") is True and is_trusted
            self._assign(name, self._value(row["value"]), checked=is_let_in)
        else:
            raise self._needs_python()

    def _needs_python(self) -> ScriptError:
        if type(self._observables.model).__name__ == (class_name := self._saved.class_name):
            return ScriptError(
                f"It was defined in Python, and {class_name} no longer declares it. "
                "Open the file with the class as it was, and give that observable a value."
            )
        return ScriptError(
            f"It needs the Python code of the class {class_name}. "
            f"Pass that class: load(path, into={class_name}())."
        )

    def _define(self, name: str, row: Row) -> None:
        notation = notation_named(row["notation"][:MAX_NAME])
        definition = notation.definition(row["formula"], self._value(row.get("context")))
        if row.get("rows") and isinstance(definition, Formula):
            definition = definition.placed(table=name, itself=name)
        self._observables.bind(name, definition)
        if definition.scheduled:
            value = self._value(row.get("value", {"undefined": None}))
            self._graph.agenda.resume(self._observables.find(name), value, row)

    def _assign(self, name: str, value: Any, *, checked: bool) -> None:
        observables = self._observables
        try:
            if isinstance(value, Rows) or not same(value, observables.find(name).value):
                observables.assign(name, value, checked=checked)
        except ValueError:
            if name not in observables.defaults:
                raise
            # The file has the class's bounds and choices, but this model may have changed its own.
            checks.set_checks(observables, name, checks.checks_of(observables.declared[name]))
            observables.assign(name, value)

    # Tables and descriptions

    def _column(self, name: str) -> places.Place:
        place = places.locate(self._graph, name)
        if place is None or place.key is None or place.row is not None:
            raise ValueError("it is saved as a column, but has no table")
        return place

    def _take_given(self, place: places.Place) -> None:
        """A table's given columns all come with the first, so that a wide one is laid out once."""
        column, whole = self._graph.definition_of(place.column), place.whole
        if not (isinstance(column, Stored) and column.content is None):
            rows = ((key, self._rows.get(f"{whole.table}.{key}", {})) for key in whole.columns)
            keys = [*(key for key, row in rows if row.get("given")), place.key or ""]
            edits.take_as_given(self._graph, whole, [*dict.fromkeys(keys)])

    def _set_values(self, name: str, values: ByRow) -> None:
        place = self._column(name)
        arrange(self._graph, place.whole, {place.key or "": values})

    def _put_extras(self, name: str, row: Row) -> None:
        if "values" in row:
            self._set_values(name, self._by_row(name, row["values"]))
        if "overrides" in row:
            name = self._column(name).column
        self._annotate(name, row)
        for key, extras in row.get("absent", {}).items():
            if self._graph.role_of(name) != "table":
                raise ValueError("it is saved with columns, but is no table")
            self._annotate(f"{name}.{column_name(key)}", extras)

    def _annotate(self, name: str, row: Row) -> None:
        if "overrides" in row:
            overrides.keep(self._graph, name, self._by_row(name, row["overrides"]))
        details = {key: self._value(data) for key, data in row.get("about", {}).items()}
        descriptions.resume(self._observables, name, details, may_widen=not self._saved.measured)

    def _by_row(self, name: str, groups: Any) -> ByRow:
        found: dict[RowId, Any] = {}
        for group in groups:
            is_old, keys = group["key"] is NO_KEY_YET, self._value(group["rows"])
            column = POSITION if is_old else group["key"] or POSITION
            if not isinstance(column, str) or not all(_is_id(column, key) for key in keys):
                raise ValueError("the rows of its values are malformed")
            ids = require_spread([(column, key) for key in keys])
            cells = dict(zip(ids, cells_of(name, self._value(group["values"])), strict=True))
            found |= self._with_keys(name, cells) if is_old else cells
        return ByRow(found)

    def _with_keys(self, name: str, cells: dict[RowId, Any]) -> dict[RowId, Any]:
        """Each of these cells takes the key of the row that is now at its position."""
        self._graph.settle()
        whole, by_position = self._column(name).whole, {row: v for (_, row), v in cells.items()}
        rows = overrides.rows_of(self._graph, whole.table)
        return overrides.by_id(self._graph, whole, name, by_position, rows)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except ScriptError as error:
        error.message = f"{name} cannot be loaded. {error.message}"
        error.line = error.column = None
        raise
    except Exception as error:  # A damaged value, or one that the observable refuses.
        raise ScriptError(f"{name} cannot be loaded: {shortened(error)}") from error


def _is_id(column: str, key: Any) -> bool:
    if column == POSITION:
        return type(key) is int and key >= 0
    return key is not None and key_for(key) == key and (AND not in column or type(key) is tuple)


def _within_limits(meter: Meter, value: Any) -> Any:
    for whole in [value[key] for key in value] if type(value) is Rows else [value]:
        meter.hold(whole) if isinstance(whole, Foreign) else meter.check(whole)
    waiting = [value]
    for part in meter.each(waiting):  # In a script, each integer is checked as it is made.
        if type(part) is int and part.bit_length() > 64:
            meter.check(part)
        elif type(part) in CONTAINERS or type(part) in (Rows, Chart, Lambda):
            waiting += KINDS[type(part)].parts(part)
    return value
