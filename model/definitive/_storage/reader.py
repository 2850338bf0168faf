"""Reading a saved model, and making a model what it says."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from json import scanner
from typing import Any

from definitive._engine.journal import NOWHERE, Aside
from definitive._formula.formula import Formula
from definitive._formula.functions import Lambda
from definitive._limits.limits import Limits, require_name
from definitive._limits.meter import Meter
from definitive._notations import notation_named
from definitive._observables import descriptions
from definitive._observables.core import Core
from definitive._observables.namespace import is_name
from definitive._observables.restore import restore
from definitive._storage import checks
from definitive._storage.snapshots import replacing
from definitive._storage.writer import FORMAT, VERSION, Row, tags_in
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
from definitive.values._text import brief, shortened

# Python's quick reader of JSON lets no other thread run, so a longer text goes to its slow one.
_LONGEST_READ_AT_ONCE = 500_000
# These kinds of value do their own arithmetic, which no limit watches.
UNMETERED = frozenset({"array", "scalar", "decimal", "fraction", "pandas", "pandas scalar"})
_EXTRAS = frozenset({"about", "absent", "cells", "overrides", "values"})
_STRING_OR_SPACE = re.compile(r'("(?:[^\\"]++|\\.)*+"?)|[\u00a0\u2007\u202f]', re.DOTALL)


@dataclass(frozen=True)
class Saved:
    """A saved model, read and checked for shape."""

    class_name: str | None
    # Whether the class is one of the games that come with Definitive.
    shipped: bool
    rows: dict[str, Row]
    # Whether its values are held to the limits, as those that a script computes are.
    measured: bool
    # The limits that its owner had raised.
    limits: dict[str, float]


def _parsed(text: str) -> Any:
    decoder = json.JSONDecoder()
    if len(text) > _LONGEST_READ_AT_ONCE:
        decoder.scan_once = scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        at = text[error.pos : error.pos + 1]
        if at.isspace() and (plain := _STRING_OR_SPACE.sub(lambda m: m[1] or " ", text)) != text:
            return _parsed(plain)
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        if at and at in "\u2018\u2019\u201c\u201d":
            fault = "has a curly quote here. Type a straight one, or use another copy"
        elif cut or (text.lstrip().startswith("{") and not text.rstrip().endswith("}")):
            fault = "is cut off. Use a whole copy"
        else:
            fault = "is damaged here. Use a whole copy"
        message = f"This saved model {fault} of the file."
        raise ScriptError(message, line=error.lineno, column=error.colno) from None
    except (RecursionError, ValueError):
        raise _damaged("a value is too long or nested too deeply") from None


def read(text: str, meter: Meter | None = None) -> Saved:
    """With a meter, the text and its values are held to its limits, as a page needs."""
    if meter:
        meter.require("script", len(text))
    data = _parsed(text.removeprefix("\ufeff"))
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ScriptError("This is JSON, but not a saved model. Use a file that save wrote.")
    version, rows = data.get("version"), data.get("observables")
    if type(version) is not int or version < 1:
        raise _damaged("it has no format version")
    if version > VERSION:
        raise ScriptError(
            f"This model was saved by a newer Definitive, in format version {brief(version)}; "
            f"this one reads up to version {VERSION}. Upgrade Definitive."
        )
    if not isinstance(rows, list) or not all(map(_is_row, rows)):
        raise _damaged("its list of observables is malformed")
    by_name = {row["name"]: row for row in rows}
    if len(by_name) < len(rows) or not _is_class(data.get("class")):
        raise _damaged("it repeats a name, or misnames its class")
    try:
        limits = {} if meter else {n: decode(most) for n, most in data.get("limits", {}).items()}
        Limits(**limits)
    except (AttributeError, TypeError, ValueError):
        raise _damaged("its limits are malformed") from None
    return Saved(data.get("class"), data.get("shipped") is True, by_name, bool(meter), limits)


def _is_class(name: Any) -> bool:
    return name is None or (isinstance(name, str) and len(name) <= MAX_NAME)


def _is_row(row: Any) -> bool:
    if not isinstance(row, dict) or not isinstance(row.get("name"), str):
        return False
    if type(row.get("rank", 0)) is not int:
        return False
    if "formula" in row:
        return isinstance(row["formula"], str) and isinstance(row.get("notation"), str)
    if "choice" in row:
        labels = row["choice"] if isinstance(row["choice"], list) else [row["choice"]]
        return all(isinstance(label, str) for label in labels)
    return "value" in row or "values" in row or True in (row.get("own"), row.get("given"))


def _damaged(reason: str) -> ScriptError:
    return ScriptError(f"This saved model is damaged: {reason}. Use another copy of the file.")


def apply(core: Core, saved: Saved, request: str, *, seconds: float | None = math.inf) -> None:
    """Make the model what was saved, as one change.

    It may have been built over many changes, so each definition has the limit on time to itself,
    until `seconds` have gone in all. With None they share it, as a stranger's file must.
    """
    meter = core.graph.meter
    spelled = map(require_name, saved.rows) if saved.measured else saved.rows
    if misnamed := [name for name in spelled if not is_name(name)]:
        raise _damaged(f"{misnamed[0][:MAX_NAME]!r} cannot be a name")

    def turn(name: str) -> tuple[bool, int]:
        # An input's check may read any other observable, so the declared inputs come last.
        row = saved.rows.get(name, {})
        return name in core.defaults and "formula" not in row, row.get("rank", -1)

    if saved.measured:
        _refuse_unmetered(core, saved)
    allowed = checks.by_own_rules(core, saved.rows) if saved.measured else None

    def put(name: str) -> object:
        row = saved.rows.get(name, {"own": True})
        with _loading(name):
            _apply_row(core, name, row, saved, allowed and allowed.get(name))
        meter.read(int(min(weight(row, BATCH), BATCH * 10)))
        return contents(name)

    def contents(name: str) -> object:
        node = core.graph.node(name)
        return node.value if node.definition is None else node.definition

    try:
        meter.seconds_to_open = seconds or 0.0
        with core.changes.block(request, complete=True):
            _raise_limits(core, saved.limits)
            meter.count(len(saved.rows))
            with replacing(core, saved.rows, request):
                names = in_order({**core.declared, **saved.rows}, key=turn)
                placed = {name: put(name) for name in names if name not in core.graph.parts}
                # Setting one input may set another, as a game's size clears its moves.
                for name in core.defaults:
                    if contents(name) is not placed[name]:
                        put(name)
                for name in _with_extras(core, saved):
                    with _loading(name):
                        _apply_extras(core, name, saved.rows[name], saved)
    finally:
        meter.seconds_to_open = 0.0


def _raise_limits(core: Core, raised: dict[str, float]) -> None:
    limits = core.graph.meter.limits
    for name, most in raised.items():
        if most > getattr(limits, name):
            get, put = partial(getattr, limits, name), partial(setattr, limits, name)
            core.graph.journal.add(NOWHERE, Aside(get(), get, put))
            put(most)


def _refuse_unmetered(core: Core, saved: Saved) -> None:
    """Such values may come only where the model's owner has made a place for them."""
    for name, row in saved.rows.items():
        found = UNMETERED & tags_in([row.get(key) for key in ("value", "context", *_EXTRAS)])
        if found and name not in core.defaults:
            with suppress(UnwritableError, RecursionError, KeyError):
                found -= tags_in(encode(core.graph.nodes[name].value))
            if found:
                raise ScriptError(
                    f"{name} holds a value that only Python code can make ({min(found)}), so it "
                    "cannot be opened here. Use load in Python, or definitive serve FILE."
                )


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


def _value_of(core: Core, saved: Saved, data: Any) -> Any:
    value = decode(data)
    return _within_limits(core.graph.meter, value) if saved.measured else value


def _apply_row(core: Core, name: str, row: Row, saved: Saved, allowed: Row | None) -> None:
    value_of, place = partial(_value_of, core, saved), places.locate(core.graph, name)
    if name in core.defaults and (own := allowed if saved.measured else checks.from_row(row)):
        checks.set_checks(core, name, own)
    if row.get("own") and name in core.declared:
        restore(core, name)
    elif "formula" in row:
        notation = notation_named(row["notation"][:MAX_NAME])
        definition = notation.definition(row["formula"], value_of(row.get("context")))
        if row.get("rows") and isinstance(definition, Formula):
            definition = definition.placed(table=name, itself=name)
        core.bind(name, definition)
        if definition.scheduled:
            value = value_of(row.get("value", {"undefined": None}))
            core.graph.agenda.resume(core.find(name), value, row)
    elif row.get("given"):
        _take_given(core, _column(place), saved)
    elif "values" in row or ("value" in row and place and place.key is not None):
        place = _column(place)  # Its values come later, when the rows are known.
        arrange(core.graph, place.whole, {place.key or "": NO_VALUES})
    elif "choice" in row:
        value = checks.chosen(core, name, value_of(row["choice"]))
        if not same(value, core.find(name).value):
            _assign(core, name, value, checked=False)
    elif "value" not in row and type(core.model).__name__ == saved.class_name:
        raise ScriptError(
            f"It was defined in Python, and {saved.class_name} no longer declares it. "
            "Open the file with the class as it was, and give that observable a value."
        )
    elif "value" not in row:
        raise ScriptError(
            f"It needs the Python code of the class {saved.class_name}. "
            f"Pass that class: load(path, into={saved.class_name}())."
        )
    elif isinstance(value := value_of(row["value"]), Rows) or not same(
        value, core.find(name).value
    ):
        _assign(core, name, value, checked=row.get("unchecked") is True and not saved.measured)


def _column(place: places.Place | None) -> places.Place:
    if place is None or place.key is None or place.row is not None:
        raise ValueError("it is saved as a column, but has no table")
    return place


def _take_given(core: Core, place: places.Place, saved: Saved) -> None:
    """All of a table's given columns come with the first, so that a wide one is laid out once."""
    column, whole = core.graph.definition_of(place.column), place.whole
    if not (isinstance(column, Stored) and column.content is None):
        keys = [
            key for key in whole.columns if saved.rows.get(f"{whole.table}.{key}", {}).get("given")
        ]
        edits.take_as_given(core.graph, whole, [*dict.fromkeys([*keys, place.key or ""])])


def _with_extras(core: Core, saved: Saved) -> list[str]:
    """Lowest first, since the rows of one table may follow an overridden cell of another."""
    graph, rows = core.graph, saved.rows.items()
    names = [n for n, row in rows if not _EXTRAS.isdisjoint(row) or graph.role_of(n) == "column"]
    return in_order(names, key=lambda name: graph.node(name).height)


def _apply_extras(core: Core, name: str, row: Row, saved: Saved) -> None:
    graph, value_of = core.graph, partial(_value_of, core, saved)
    if "values" in row:
        place = _column(places.locate(graph, name))
        arrange(graph, place.whole, {place.key or "": _by_row(row["values"], value_of)})
    if "overrides" in row:
        column = _column(places.locate(graph, name)).column
        overrides.keep(graph, column, _by_row(row["overrides"], value_of))
    _apply_positions(core, name, row, value_of)
    details = {key: value_of(data) for key, data in row.get("about", {}).items()}
    descriptions.resume(core, name, details, may_widen=not saved.measured)
    for key, extras in row.get("absent", {}).items():
        table = places.locate(graph, name)
        column = _column(table and table._replace(key=column_name(key))).column
        overrides.keep(graph, column, _by_row(extras.get("overrides", ()), value_of))
        details = {key: value_of(data) for key, data in extras.get("about", {}).items()}
        descriptions.resume(core, column, details, may_widen=not saved.measured)


def _by_row(runs: Any, value_of: Callable[[Any], Any]) -> ByRow:
    found: dict[RowId, Any] = {}
    for run in runs:
        column, keys = run["key"] or POSITION, value_of(run["rows"])
        if not isinstance(column, str) or not all(_is_id(column, key) for key in keys):
            raise ValueError("the rows of its values are malformed")
        ids = require_spread([(column, key) for key in keys])
        found.update(zip(ids, cells_of("values", value_of(run["values"])), strict=True))
    return ByRow(found)


def _is_id(column: str, key: Any) -> bool:
    if column == POSITION:
        return type(key) is int and key >= 0
    return key is not None and key_for(key) == key and (AND not in column or type(key) is tuple)


def _apply_positions(core: Core, name: str, row: Row, value_of: Callable[[Any], Any]) -> None:
    """Version 2 knew a row only by its position. Each value goes to the row that is there now."""
    graph = core.graph
    if "value" in row and graph.role_of(name) == "column":
        cells = dict(enumerate(cells_of(name, value_of(row["value"]))))
        edits.set_values(graph, _column(places.locate(graph, name)), cells)
    if pairs := row.get("cells"):
        rows, values = zip(*pairs, strict=True)
        if not all(type(each) is int and each >= 0 for each in rows):
            raise ValueError("its overrides are malformed")
        cells = dict(zip(rows, cells_of(name, value_of(list(values))), strict=True))
        edits.put_cells(graph, _column(places.locate(graph, name)), cells)


def _assign(core: Core, name: str, value: Any, *, checked: bool) -> None:
    try:
        core.assign(name, value, checked=checked)
    except ValueError:
        if name not in core.defaults:
            raise
        # The file has the class's bounds and choices, and the model may have moved on to others.
        checks.set_checks(core, name, checks.checks_of(core.declared[name]))
        core.assign(name, value)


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
