"""A chart, as a plain value."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass
from numbers import Number
from typing import Any, NamedTuple

from definitive.values._charts.drawing import framed, plotted
from definitive.values._data import cells_of
from definitive.values._faults import FAULTS
from definitive.values._formats import require_format
from definitive.values._kinds import register_kind, same
from definitive.values._rows import Cells
from definitive.values._standard import each, items_of
from definitive.values._text import brief

KINDS = ("line", "area", "bar", "scatter")
_MOST_SERIES = 100


class Series(NamedTuple):
    name: str
    values: Cells
    format: str | None = None


@dataclass(frozen=True, slots=True, repr=False)
class Chart:
    """One or more series, drawn against `x`. A notebook shows it as a picture."""

    kind: str
    x: Series
    series: tuple[Series, ...]

    def __repr__(self) -> str:
        names = ", ".join(series.name for series in self.series)
        return f"<{self.kind} chart of {names} by {self.x.name}>"

    def _plotted(self) -> dict[str, Any]:
        return plotted(self.kind, self.x, self.series)

    def _repr_html_(self) -> str:
        return framed(self._plotted())


def chart(kind: Any, given: list[tuple[str, Any, str | None]]) -> Chart:
    """Make a chart. `given` has the name, values and format of x, and then of each series."""
    if not isinstance(kind, str) or kind.strip().lower() not in KINDS:
        raise ValueError(f"There is no {brief(kind)} chart. The kinds are {', '.join(KINDS)}.")
    if not 1 < len(given) <= _MOST_SERIES + 1:
        raise ValueError(f"A chart needs its x values, and then from 1 to {_MOST_SERIES} series.")
    x, *series = (Series(name, cells_of(name, values), form) for name, values, form in given)
    for one in series:
        if len(one.values) != len(x.values):
            raise ValueError(
                f"{one.name} has {len(one.values):,} values, and {x.name} has {len(x.values):,}. "
                "A chart needs as many of each."
            )
        for odd in set(map(type, one.values)) - FAULTS - {type(None)}:
            if not issubclass(odd, Number | dt.timedelta) or issubclass(odd, complex):
                found = next(value for value in one.values if type(value) is odd)
                raise TypeError(f"A series is of numbers, and {one.name} holds {brief(found, 40)}.")
    return Chart(kind.strip().lower(), x, tuple(series))


def _contents(drawn: Chart) -> tuple[Any, ...]:
    return drawn.kind, *map(tuple, (drawn.x, *drawn.series))


def _read(kind: str, *series: list[Any]) -> Chart:
    given = [(str(name), items_of(v), form and require_format(form)) for name, v, form in series]
    return chart(kind, given)


register_kind(
    Chart,
    same=lambda old, new: same(_contents(old), _contents(new)),
    copy=lambda drawn, _: drawn,
    parts=lambda drawn: [series.values for series in (drawn.x, *drawn.series)],
    weight=lambda drawn: len(drawn.x.values),
    tag="chart",
    write=lambda c: [c.kind, *([s.name, each(s.values), s.format] for s in (c.x, *c.series))],
    read=lambda parts: _read(*parts),
)

# Other libraries' pictures, whose own texts say little.
register_kind("holoviews.Dimensioned", short=lambda plot: f"<{type(plot).__name__} plot>")
register_kind("matplotlib.Figure", short=lambda _: "<Matplotlib figure>")
register_kind("bokeh.LayoutDOM", short=lambda _: "<Bokeh figure>")
