"""What the Dashboard view shows of a model: its numbers, its larger values, and what is pinned."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Real
from typing import Any

from definitive._front import Observable, View
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.mask import Mask
from definitive_dashboards._display.messages import Json
from definitive_dashboards._views.outline import Outline
from definitive_dashboards._views.pin import Pin, difference

_MOST_TILES, _MOST_DISPLAYS = 40, 24


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


class Dashboard:
    """It serves for as long as the graph keeps its shape.

    In its methods, `large` has the sort of each value that needs a card to itself.
    """

    def __init__(self, view: View, outline: Outline) -> None:
        self._view, self._outline = view, outline
        # For the observable that was last selected, the inputs that goal seek may change.
        self._seek_inputs: dict[str, list[list[str]]] = {}

    def displayed(self, large: dict[str, str], selected: str) -> dict[str, str]:
        """Every table and plot gets a card, but a DataFrame gets one only while it is selected."""
        ranks = self._outline.ranks
        wanted = [name for name in large if name in ranks and not self._is_frame(name, large)]
        wanted = sorted(wanted, key=ranks.__getitem__)[:_MOST_DISPLAYS]
        chosen = [selected] if selected in large and selected not in wanted else []
        return {name: large[name] for name in (*chosen, *wanted)}

    def _is_frame(self, name: str, large: dict[str, str]) -> bool:
        return large[name] == "rows" and self._view[name].is_single

    def tiles(
        self, displayed: dict[str, str], drawn: Iterable[str], pin: Pin | None, mask: Mask
    ) -> Json:
        """A result that has a card has no tile, unless it is a DataFrame."""
        view, results = self._view, self._outline.results
        names = [n for n in results if n not in displayed or self._is_frame(n, displayed)]
        shown = names[:_MOST_TILES]
        pinned = pin and {
            "causes": pin.causes(drawn, mask),
            "differences": {name: _since(pin, view, view[name], None, mask) for name in shown},
        }
        return {
            "tiles": [[name, full_label(view, name)] for name in shown],
            "more": len(names) - len(shown),
            "pinned": pinned,
        }

    def explain(self, observable: Observable, row: int | None, pin: Pin | None, mask: Mask) -> Json:
        """What the dashboard adds to the inspector's facts."""
        view, name = self._view, observable.name
        value = observable.value if row is None else observable.value[row]
        can_seek = is_number(value) and not mask.values and row not in view.tables.overrides(name)
        has_one_value = row is not None or observable.is_single
        return {
            "seekInputs": self._seek_inputs_of(name) if can_seek else [],
            "difference": _since(pin, view, observable, row, mask) if has_one_value else None,
        }

    def _seek_inputs_of(self, name: str) -> list[list[str]]:
        """The name and the label of each input behind it that holds a number and may be set."""
        if name not in self._seek_inputs:
            view, behind = self._view, self._view.upstream(name)
            numbers = (n for n in self._outline.inputs if n in behind and is_number(view[n].value))
            free = (n for n in numbers if not getattr(view.parameter(n), "constant", False))
            self._seek_inputs = {name: [[each, full_label(view, each)] for each in free]}
        return self._seek_inputs[name]


def _since(
    pin: Pin | None, view: View, observable: Observable, row: int | None, mask: Mask
) -> str | None:
    """How an observable or a cell differs from its pinned value."""
    if pin is None or (name := observable.name) in mask.values:
        return None
    now = observable.value if row is None else observable.value[row]
    return difference(now, pin.value(name, row), view.description(name).format) or "as pinned"
