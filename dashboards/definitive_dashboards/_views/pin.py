"""A state that has been pinned, and how the present one differs from it."""

from __future__ import annotations

from datetime import date
from numbers import Number
from typing import Any

from definitive._model.view import Node, Rows, View, same, shown
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.mask import Mask

_MOST_LISTED = 6
NOTHING: Any = object()


class Pin:
    """It holds the values themselves, so the model may go anywhere meanwhile."""

    def __init__(self, view: View, mask: Mask) -> None:
        nodes = [node for node in view.nodes() if node.name not in mask.values]
        self._view = view
        self._values = {node.name: node.value for node in nodes}
        self._rows = {node.name: view.contents(node) for node in nodes if node.role == "table"}
        self._formulas = {node.name: node.written and node.written.text for node in nodes}
        self._overrides = {n.name: set(view.overrides(n)) for n in nodes if n.role == "column"}

    def value(self, name: str, row: int | None = None) -> Any:
        """NOTHING if there was no such observable or cell. A row may have moved since."""
        value = self._values.get(name, NOTHING)
        if row is None:
            return value
        then = self._moved(name, row, back=True) if isinstance(value, tuple) else None
        return NOTHING if then is None or then >= len(value) else value[then]

    def _moved(self, column: str, row: int, *, back: bool) -> int | None:
        """Where a row that is there now was when it was pinned, or the other way round."""
        table = self._view.holders(column)[-1]
        now, then = self._view.contents(table), self._rows.get(table.name)
        if not (isinstance(now, Rows) and isinstance(then, Rows)):
            return None
        here, there = (now, then) if back else (then, now)
        found = self._view.same_row(table, row, here, there)
        if found is None and row < len(there):  # Its key may have been edited.
            found = row
        # A row with no key goes by its position, where there may have been one that has moved.
        is_free = found is not None and self._view.same_row(table, found, there, here) in (
            row,
            None,
        )
        return found if is_free else None

    def causes(self, nodes: list[Node], mask: Mask) -> list[str]:
        """What was otherwise then, of all that people set."""
        found = [each for n in nodes if n.name not in mask.values for each in self._causes(n)]
        found = list(dict.fromkeys(found))
        more = len(found) - _MOST_LISTED
        return found[:_MOST_LISTED] + [f"and {more:,} more"] * (more > 0)

    def _causes(self, node: Node) -> list[str]:
        view, name, then = self._view, node.name, self.value(node.name)
        if then is NOTHING:
            return []

        def was(name: str, value: Any) -> str:
            text = shown(value, view.description(node.name).format, 30)
            return f"{full_label(view, name)} was {text}"

        if self._formulas[name] != (node.written and node.written.text):
            return [f"{full_label(view, name)} was worked out another way"]
        if node.definition is None:
            return [] if same(then, node.value) else [was(name, then)]
        if node.role != "column" or not isinstance(node.value, tuple):
            return []
        if node.written is None and (view.is_held_data(node) or not view.comes_with_the_rows(node)):
            if isinstance(then, tuple) and len(then) != len(node.value):
                table = full_label(view, view.holders(name)[-1].name)
                return [f"{table} had {len(then):,} row{'s' * (len(then) != 1)}"]
            return [] if same(then, node.value) else [f"{full_label(view, name)} had other data"]
        were_typed = (self._moved(name, row, back=False) for row in self._overrides.get(name, ()))
        rows = sorted({*view.overrides(node), *(row for row in were_typed if row is not None)})
        cells = ((row, self.value(name, row)) for row in rows if row < len(node.value))
        changed = [(row, old) for row, old in cells if not same(old, node.value[row])]
        first = [(row, old) for row, old in changed if old is not NOTHING]
        if len(first) > _MOST_LISTED:
            return [f"{full_label(view, name)} differed in {len(first):,} typed cells"]
        return [was(f"{name}[{row}]", old) for row, old in first]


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
