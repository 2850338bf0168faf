"""A value as the page takes it: its sort, `str(value)`, and how it reads if that differs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from definitive import UNDEFINED, Failure
from definitive._model.view import (
    ATOMS,
    CONTAINERS,
    Chart,
    Node,
    Rows,
    beginning,
    brief,
    formatted,
    glimpse,
    is_a,
    is_heavy,
)
from definitive_dashboards._display.mask import HIDDEN, Mask

ShownValue = list[Any]

LONGEST_TEXT = 200
# The sorts of value that need a card to themselves.
LARGE = frozenset({"rows", "chart", "embed"})
_LONG = CONTAINERS | {bytes, int}
_SORTS = {bool: "truth", Failure: "failed", str: "text", Chart: "chart"}
_PLAIN = ATOMS | CONTAINERS
_CELLS_TRACED, _SPARK_POINTS, _SPARK_HEIGHT = 1_000, 16, 14


def cut(text: str, most: int = LONGEST_TEXT) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def show_value(value: Any, form: str | None = None) -> ShownValue:
    if value is UNDEFINED:
        return ["undefined", "UNDEFINED"]
    sort = _SORTS.get(type(value)) or ("text" if isinstance(value, str) else "other")
    text = str(value) if type(value) is float else _text_of(value)  # A grid has many floats.
    reading = formatted(value, form) if form or isinstance(value, float) else None
    return [sort, text] if reading in (None, text) else [sort, text, cut(reading or "")]


def _text_of(value: Any) -> str:
    try:
        if type(value) in _LONG and is_heavy(value):
            return cut(beginning(value, LONGEST_TEXT))
        # A table's `str` is a grid, which makes no sense on one line.
        return cut(repr(value) if isinstance(value, Rows) else str(value))
    except Exception:  # An object of the user's that cannot be printed, or a vast integer.
        return cut(brief(value) if type(value) is int else f"<{type(value).__name__}>")


class ValueFormatter:
    """The looks of one model's observables. A column's or a chart's ends with a sparkline."""

    def __init__(self, formats: Callable[[Node], str | None]) -> None:
        self._formats = formats
        # Whether the page has a way to show a value of some other library's, such as a plot.
        self.can_embed: Callable[[Any], bool] = lambda _: False
        self.wants_sparklines = True

    def now(self, node: Node, mask: Mask) -> ShownValue:
        return ["hidden", HIDDEN] if node.name in mask.values else self.of(node, node.value)

    def of(self, node: Node, value: Any) -> ShownValue:
        form = self._formats(node)
        look = show_value(value, form)
        if isinstance(value, tuple) and node.role == "column":
            return ["column", look[1], glimpse(value, form) or "no rows", self._spark(value)]
        if type(value) in _PLAIN:
            return look
        if isinstance(value, Chart):
            return [*look, f"{value.kind} chart", self._spark(value.series[0].values)]
        if isinstance(value, Rows):
            return ["rows", look[1], f"{len(value):,} row{'s' * (len(value) != 1)}"]
        if is_a(value, "pandas.NDFrame"):
            return ["rows", look[1], brief(value)]
        if self.can_embed(value):
            words = brief(value, 30)
            is_ours = words.startswith("<") and words.endswith(">")
            return ["embed", look[1], words.strip("<>") if is_ours else type(value).__name__]
        return look

    def _spark(self, cells: Sequence[Any]) -> list[int] | None:
        """A few heights that trace the cells, if those are all numbers."""
        if not self.wants_sparklines or len(cells) < 2:
            return None
        cells = cells[:: len(cells) // _CELLS_TRACED + 1]
        if not set(map(type, cells)) <= {int, float}:
            return None
        low, high = min(cells), max(cells)
        if not -1e300 < low <= high < 1e300 or any(map(math.isnan, cells)):
            return None
        if math.isclose(low, high):
            return [0 if high == 0 else _SPARK_HEIGHT // 2] * 2
        stride, points = math.ceil(len(cells) / _SPARK_POINTS), []
        for start in range(0, len(cells), stride):
            stretch = cells[start : start + stride]
            points += sorted((min(stretch), max(stretch)), key=stretch.index)  # A spike shows.
        return [round((point - low) / (high - low) * _SPARK_HEIGHT) for point in points]
