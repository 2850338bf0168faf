"""The values that have a card to themselves: tables, charts, and other libraries' plots."""

from __future__ import annotations

from typing import Any

from definitive._model.view import Chart, Node, View, in_words
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.messages import Json, TrackedList
from definitive_dashboards._views.grid import grid_of
from definitive_dashboards._views.pin import Pin

_FIRST_ROWS, _MOST_ROWS = range(30), 400


class Displays:
    def __init__(self, view: View) -> None:
        self._view = view
        self.listing: TrackedList[Json] = TrackedList()
        # The charts as they were pinned. They seldom change, so they are sent apart.
        self.pinned: dict[str, Json] = {}
        # The values that only Panel can show, by name.
        self.embeds: dict[str, Any] = {}
        self._sights: dict[str, range] = {}
        self._made: dict[Node, Json] = {}
        self._pin: Pin | None = None

    def look(self, name: str, first: int, count: int) -> None:
        """These are the rows of a grid that the page wants."""
        if (node := self._view.node(name)) in self._made:
            self._sights[name] = range(max(0, first), max(0, first) + min(count, _MOST_ROWS))
            del self._made[node]

    def forget(self, nodes: set[Node] | None = None) -> None:
        """These may have changed, or with None any of them."""
        self._made = {n: d for n, d in self._made.items() if nodes is not None and n not in nodes}

    def show(self, sorts: dict[Node, str], *, for_visitors: bool, pin: Pin | None) -> None:
        """`sorts` has the nodes that are on show, and the sort of each one's value."""
        old = self._made if pin is self._pin else {}
        self._made = {
            node: old.get(node) or self._make(node, sort, for_visitors, pin)
            for node, sort in sorts.items()
        }
        self.listing.become(self._made.values())
        self.embeds = {node.name: node.value for node, sort in sorts.items() if sort == "embed"}
        known = self.pinned if pin is self._pin else {}
        thens = {n.name: pin.value(n.name) for n, sort in sorts.items() if pin and sort == "chart"}
        self.pinned = {
            name: known.get(name) or _plot(then)
            for name, then in thens.items()
            if isinstance(then, Chart)
        }
        self._pin = pin

    def _make(self, node: Node, sort: str, for_visitors: bool, pin: Pin | None) -> Json:
        view, name = self._view, node.name
        display: Json = {"name": name, "label": full_label(view, name), "sort": sort}
        if sort == "chart":
            display["plot"] = _plot(node.value)
        elif sort == "rows":
            rows = self._sights.get(name, _FIRST_ROWS)
            display["grid"] = grid_of(view, node, rows, for_visitors=for_visitors, pin=pin)
        return display


def _plot(chart: Chart) -> Json:
    plot = chart._plotted()
    for axis in (plot["x"], *plot["series"]):
        axis["name"] = in_words(axis["name"]) if axis["name"].isidentifier() else axis["name"]
    return plot
