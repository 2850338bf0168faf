"""What the Dashboard view shows of a model: its numbers, its larger values, and what is pinned."""

from __future__ import annotations

from numbers import Real
from typing import Any

from definitive._model.view import Node, View, reachable
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.mask import Mask
from definitive_dashboards._display.messages import Json
from definitive_dashboards._views.graph import Structure
from definitive_dashboards._views.pin import Pin, difference

_MOST_TILES, _MOST_DISPLAYS = 40, 24


class Results:
    def __init__(self, view: View, structure: Structure) -> None:
        self._view, self._structure = view, structure
        self.pin: Pin | None = None
        # The inputs behind the selected observable, and for which one of which structure.
        self._levers: tuple[object, list[list[str]]] = None, []

    def displayed(self, large: dict[Node, str], selected: Node) -> dict[Node, str]:
        """Of the values that need a card: every table and plot, and a DataFrame that is chosen."""
        ranks = self._structure.outline.ranks
        wanted = [n for n, sort in large.items() if n in ranks and (sort != "rows" or n.role)]
        wanted = sorted(wanted, key=ranks.__getitem__)[:_MOST_DISPLAYS]
        chosen = [selected] if selected in large and selected not in wanted else []
        return {node: large[node] for node in (*chosen, *wanted)}

    def frame(self, large: dict[Node, str], displayed: dict[Node, str], mask: Mask) -> Json:
        results = self._structure.outline.results
        # A DataFrame keeps its tile while its rows are on show.
        tiles = [n for n in results if n not in displayed or (large[n] == "rows" and not n.role)]
        shown = tiles[:_MOST_TILES]
        pinned = self.pin and {
            "causes": self.pin.causes(self._structure.nodes, mask),
            "differences": {n.name: self._difference(n, None, mask) for n in shown},
        }
        return {
            "tiles": [[node.name, self._structure.label(node)] for node in shown],
            "more": len(tiles) - len(shown),
            "pinned": pinned,
        }

    def _difference(self, node: Node, row: int | None, mask: Mask) -> str | None:
        if self.pin is None or node.name in mask.values:
            return None
        now = node.value if row is None else node.value[row]
        form = self._view.description(node.name).format
        return difference(now, self.pin.value(node.name, row), form) or "as pinned"

    def explanation(self, node: Node, row: int | None, mask: Mask) -> Json:
        """What the dashboard adds to the inspector's facts."""
        value = node.value if row is None else node.value[row]
        key = node, self._structure.version
        if self._levers[0] != key:
            self._levers = key, levers_of(self._view, node, self._structure.outline.inputs)
        is_typed = row in self._view.overrides(node)
        is_whole = row is None and bool(node.role)
        return {
            "levers": self._levers[1] if is_number(value) and not (mask.values or is_typed) else [],
            "difference": None if is_whole else self._difference(node, row, mask),
        }


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def levers_of(view: View, node: Node, inputs: list[Node]) -> list[list[str]]:
    """The name and label of each of these inputs that is a number, and on which it depends."""
    behind = set(reachable([node], lambda each: each.sources))
    found = (each for each in inputs if each in behind and is_number(each.value))
    free = (each for each in found if not getattr(view.parameter(each.name), "constant", False))
    return [[each.name, full_label(view, each.name)] for each in free]
