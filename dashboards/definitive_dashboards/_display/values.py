"""How a value is sent to the page."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any

from definitive import UNDEFINED, Failure
from definitive._front import Observable
from definitive.values._charts import Chart
from definitive.values._formats import formatted, glimpse
from definitive.values._kinds import ATOMS, CONTAINERS, UnwritableError, is_a, literal, weight
from definitive.values._rows import Rows
from definitive.values._text import beginning, brief, is_heavy
from definitive_dashboards._display.mask import HIDDEN, Mask

# A value's sort and `str(value)`. Then, if it differs, its text in its format. Then, for a column
# or a chart, the heights of its sparkline.
ShownValue = list[Any]

MASKED: ShownValue = ["hidden", HIDDEN]
LONGEST_TEXT = 200
# The sorts of value that need a card to themselves.
LARGE = frozenset({"rows", "chart", "embed"})
_LONGEST_EDITED = 10_000
_LONG = CONTAINERS | {bytes, int}
_SORTS = {bool: "truth", Failure: "failed", str: "text", Chart: "chart"}
_PLAIN = ATOMS | CONTAINERS
_CELLS_TRACED, _SPARK_POINTS, _SPARK_HEIGHT = 1_000, 16, 14


def cut(text: str) -> str:
    return text if len(text) <= LONGEST_TEXT else text[: LONGEST_TEXT - 1] + "…"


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


def editable(value: Any) -> str:
    """The text for a field. It is the whole value or empty, so no edit can save a cut copy."""
    if isinstance(value, date):
        is_naive = isinstance(value, datetime) and value.tzinfo is None
        return str(value).removesuffix(" 00:00:00" if is_naive else "")
    if weight(value, _LONGEST_EDITED) > _LONGEST_EDITED:
        return ""
    try:
        text = literal(value)
    except (UnwritableError, RecursionError):
        return ""
    return text if len(text) <= _LONGEST_EDITED else ""


class ValueFormatter:
    """Shows the values of one model's observables, each in its own format."""

    def __init__(self) -> None:
        self.formats: dict[str, str] = {}
        # Whether the page has a way to show a value of some other library's, such as a plot.
        self.can_embed: Callable[[Any], bool] = lambda _: False
        self.wants_sparklines = True

    def show(self, observable: Observable, mask: Mask) -> ShownValue:
        is_masked = observable.name in mask.values
        return MASKED if is_masked else self.show_other(observable, observable.value)

    def show_other(self, observable: Observable, value: Any) -> ShownValue:
        """A value that the observable has, or had."""
        form = self.formats.get(observable.name)
        shown = show_value(value, form)
        if isinstance(value, tuple) and observable.is_column:
            return ["column", shown[1], glimpse(value, form) or "no rows", self._sparkline(value)]
        if type(value) in _PLAIN:
            return shown
        if isinstance(value, Chart):
            return [*shown, f"{value.kind} chart", self._sparkline(value.series[0].values)]
        if isinstance(value, Rows):
            return ["rows", shown[1], f"{len(value):,} row{'s' * (len(value) != 1)}"]
        if is_a(value, "pandas.NDFrame"):
            return ["rows", shown[1], brief(value)]
        if self.can_embed(value):
            words = brief(value, 30)
            is_bracketed = words.startswith("<") and words.endswith(">")
            return ["embed", shown[1], words.strip("<>") if is_bracketed else type(value).__name__]
        return shown

    def _sparkline(self, cells: Sequence[Any]) -> list[int] | None:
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
            # Both extremes of each stretch are kept, so that a spike shows.
            stretch = cells[start : start + stride]
            points += sorted((min(stretch), max(stretch)), key=stretch.index)
        return [round((point - low) / (high - low) * _SPARK_HEIGHT) for point in points]
