"""The values that have a card to themselves: tables, charts, and other libraries' plots."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from definitive._front import View
from definitive.values._charts import Chart
from definitive.values._text import in_words
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.messages import Json, TrackedList
from definitive_dashboards._views.grid import grid_of
from definitive_dashboards._views.pin import Pin

_FIRST_ROWS, _MOST_ROWS = range(30), 400


class Displays:
    """A card is made again only when its value, its rows in sight or the pin has changed."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.cards: TrackedList[Json] = TrackedList()
        # The charts as they were pinned. They seldom change, so they are sent apart from the cards.
        self.pinned: dict[str, Json] = {}
        # The values that only Panel can show, by name.
        self.embeds: dict[str, Any] = {}
        self._rows_in_sight: dict[str, range] = {}
        self._cache: dict[str, Json] = {}
        self._pin: Pin | None = None

    def scroll(self, name: str, first: int, count: int) -> None:
        """These are the rows of a grid that the page wants."""
        if self._cache.pop(name, None):
            self._rows_in_sight[name] = range(max(0, first), max(0, first) + min(count, _MOST_ROWS))

    def invalidate(self, names: Iterable[str]) -> None:
        for name in names:
            self._cache.pop(name, None)

    def update(self, sorts: dict[str, str], *, for_visitors: bool, pin: Pin | None) -> None:
        """`sorts` has the observables that are on show, and the sort of each one's value."""
        if pin is not self._pin:
            self._pin, self._cache, self.pinned = pin, {}, {}
        self._cache = {
            name: self._cache.get(name) or self._card(name, sort, for_visitors)
            for name, sort in sorts.items()
        }
        self.cards.become(self._cache.values())
        self.embeds = {n: self._view[n].value for n, sort in sorts.items() if sort == "embed"}
        self.pinned = {
            name: self.pinned.get(name) or _plot(then)
            for name, sort in sorts.items()
            if pin and sort == "chart" and isinstance(then := pin.value(name), Chart)
        }

    def _card(self, name: str, sort: str, for_visitors: bool) -> Json:
        view = self._view
        card: Json = {"name": name, "label": full_label(view, name), "sort": sort}
        if sort == "chart":
            card["plot"] = _plot(view[name].value)
        elif sort == "rows":
            rows = self._rows_in_sight.get(name, _FIRST_ROWS)
            card["grid"] = grid_of(view, view[name], rows, for_visitors=for_visitors, pin=self._pin)
        return card


def _plot(chart: Chart) -> Json:
    plot = chart._plotted()
    for axis in (plot["x"], *plot["series"]):
        axis["name"] = in_words(axis["name"]) if axis["name"].isidentifier() else axis["name"]
    return plot
