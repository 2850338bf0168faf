"""A state that has been pinned, and how the present one differs from it."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from numbers import Number
from typing import Any

from definitive._front import Observable, View
from definitive.values._formats import shown
from definitive.values._kinds import same
from definitive.values._rows import Rows
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.mask import Mask

_MOST_LISTED = 6
# The pinned value of an observable or a cell that was not there.
NOTHING: Any = object()


class Pin:
    """It holds the values themselves, so the model may go anywhere meanwhile."""

    def __init__(self, view: View, mask: Mask) -> None:
        self._view, tables = view, view.tables
        self._then = then = {o.name: o for o in view.observables() if o.name not in mask.values}
        self._rows = {name: tables.contents(name) for name in then if then[name].is_table}
        self._overridden = {n: set(tables.overrides(n)) for n in then if then[n].is_column}

    def value(self, name: str, row: int | None = None) -> Any:
        """`row` is where the cell is now. Its row may have been elsewhere when it was pinned."""
        value = self._then[name].value if name in self._then else NOTHING
        if row is None:
            return value
        then = self._moved(name, row, back=True) if isinstance(value, tuple) else None
        return NOTHING if then is None or then >= len(value) else value[then]

    def _moved(self, column: str, row: int, *, back: bool) -> int | None:
        """Where a row that is there now was when it was pinned, or the other way round."""
        tables = self._view.tables
        table = tables.table_of(column)
        now, then = tables.contents(table), self._rows.get(table)
        if not (isinstance(now, Rows) and isinstance(then, Rows)):
            return None
        here, there = (now, then) if back else (then, now)
        found = tables.find_row(table, row, here, there)
        if found is None and row < len(there):  # Its key may have been edited.
            found = row
        # A row that goes by its position must not be matched with one that has moved elsewhere.
        is_free = found is not None and tables.find_row(table, found, there, here) in (row, None)
        return found if is_free else None

    def causes(self, names: Iterable[str], mask: Mask) -> list[str]:
        """A phrase for each input, formula or typed cell that was otherwise when it was pinned."""
        known = (self._view[n] for n in names if n in self._then and n not in mask.values)
        found = list(dict.fromkeys(cause for each in known for cause in self._causes(each)))
        more = len(found) - _MOST_LISTED
        return found[:_MOST_LISTED] + [f"and {more:,} more"] * (more > 0)

    def _causes(self, now: Observable) -> list[str]:
        view, tables, name = self._view, self._view.tables, now.name
        then = self._then[name].value

        def was(place: str, value: Any) -> str:
            return (
                f"{full_label(view, place)} was {shown(value, view.description(name).format, 30)}"
            )

        if self._then[name].text != now.text:
            return [f"{full_label(view, name)} was worked out another way"]
        if not now.is_defined:
            return [] if same(then, now.value) else [was(name, then)]
        if not now.is_column or not isinstance(now.value, tuple):
            return []
        if now.rule is None and (tables.holds_data(name) or not tables.comes_with_the_rows(name)):
            if isinstance(then, tuple) and len(then) != len(now.value):
                table = full_label(view, tables.table_of(name))
                return [f"{table} had {len(then):,} row{'s' * (len(then) != 1)}"]
            return [] if same(then, now.value) else [f"{full_label(view, name)} had other data"]
        were_typed = (self._moved(name, row, back=False) for row in self._overridden.get(name, ()))
        rows = sorted({*tables.overrides(name), *(row for row in were_typed if row is not None)})
        cells = ((row, self.value(name, row)) for row in rows if row < len(now.value))
        changed = [
            (n, old) for n, old in cells if old is not NOTHING and not same(old, now.value[n])
        ]
        if len(changed) > _MOST_LISTED:
            return [f"{full_label(view, name)} differed in {len(changed):,} typed cells"]
        return [was(f"{name}[{row}]", old) for row, old in changed]


def difference(now: Any, then: Any, form: str | None) -> str:
    """Such as "▼ £188.19 from £1,798.65". It is empty if the two read the same."""
    if then is NOTHING:
        return "new since the pin"
    if now is then:
        return ""
    if then is None:
        return "was blank"
    if (before := shown(then, form, 30)) == shown(now, form, 30):
        return "" if isinstance(now, Number) or same(now, then) else "changed since the pin"
    if not isinstance(now, Number | date) or isinstance(now, bool) or isinstance(then, bool):
        return f"was {before}"
    try:
        gap: Any = now - then
        size = shown(abs(gap), form, 30).removesuffix(", 0:00:00")
        return f"{'▲' if gap > gap * 0 else '▼'} {size} from {before}"
    except (TypeError, ValueError, ArithmeticError):
        return f"was {before}"
