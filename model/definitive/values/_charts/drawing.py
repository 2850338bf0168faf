"""A chart as the plain data that `drawing.js` draws with Bokeh, in a page or in a notebook."""

from __future__ import annotations

import datetime as dt
import json
import math
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from numbers import Number
from typing import Any

from definitive.values._faults import FAULTS
from definitive.values._formats import pieces_of, shown

Series = tuple[str, Sequence[Any], str | None]
Numbers = list[float | None]

DRAWING = files("definitive.values._charts").joinpath("drawing.js")
_HEIGHT = 328
# More than a screen has pixels across.
_MOST_POINTS = 4_000
_DECIMALS = re.compile(r"\.(\d+)[fF%]$")


def plotted(kind: str, x: Series, series: Sequence[Series]) -> dict[str, Any]:
    """Every value is a finite number, or None for a gap. Text is drawn by its position."""
    sorts = set(map(type, x[1])) - FAULTS - {type(None)}
    scale = "number" if bool not in sorts and all(issubclass(s, Number) for s in sorts) else "text"
    if sorts and all(issubclass(sort, dt.date) for sort in sorts):
        scale = "date"
    lines = [_numbers(values) for _, values, _ in series]
    rows = _rows_drawn(kind, lines)

    def thinned(values: Sequence[Any]) -> list[Any]:
        return list(values) if rows is None else [values[row] for row in rows]

    places = thinned(x[1])
    return {
        "kind": kind,
        "title": f"A {kind} chart of {', '.join(name for name, _, _ in series)} by {x[0]}",
        "scale": scale,
        "words": [shown(each, x[2], 30) for each in places] if scale == "text" else None,
        "thinned": None if rows is None else len(x[1]),
        "x": _axis(x, _numbers(range(len(places)) if scale == "text" else places)),
        "series": [_axis(one, thinned(line)) for one, line in zip(series, lines, strict=True)],
    }


def _axis(series: Series, values: Numbers) -> dict[str, Any]:
    before, spec, after = pieces_of(series[2])
    decimals = _DECIMALS.search(spec)
    form = {
        "before": before,
        "after": after,
        "isPercent": spec.endswith("%"),
        "useGrouping": "," in spec,
        "decimals": min(int(decimals[1]), 20) if decimals else None,
    }
    return {"name": series[0], "values": values, "form": form}


def _numbers(values: Sequence[Any]) -> Numbers:
    if set(map(type, values)) <= {int, float}:
        try:
            if math.isfinite(sum(values, 0.0)):
                return list(values)
        except OverflowError:
            pass
    return [*map(_number, values)]


def _number(value: Any) -> float | None:
    """A value as a finite number, or None for a gap. Bokeh counts time in milliseconds."""
    if isinstance(value, dt.datetime):
        return value.replace(tzinfo=dt.UTC).timestamp() * 1000
    if isinstance(value, dt.date):
        return _number(dt.datetime.combine(value, dt.time()))
    if value is None or type(value) in FAULTS:
        return None
    try:
        number = value / dt.timedelta(days=1) if isinstance(value, dt.timedelta) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def _rows_drawn(kind: str, lines: list[Numbers]) -> list[int] | None:
    """None for all. Of a long line, each stretch keeps its highest and lowest points, and a gap."""
    length = len(lines[0])
    if length <= _MOST_POINTS:
        return None
    if kind == "scatter":
        return [*range(0, length, math.ceil(length / _MOST_POINTS))]
    rows, stride = {0, length - 1}, math.ceil(2 * len(lines) * length / _MOST_POINTS)
    for line in lines:
        for start in range(0, length, stride):
            stretch = line[start : start + stride]
            sound = [value for value in stretch if value is not None]
            kept: Numbers = [min(sound), max(sound)] if sound else []
            kept += [None] * (len(sound) < len(stretch))
            rows.update(start + stretch.index(value) for value in kept)
    return sorted(rows)


def bokeh_script() -> str:
    """The core of BokehJS, which is all that `drawing.js` needs."""
    from bokeh.resources import Resources  # It takes a second to load.

    return Resources("inline", components=["bokeh"]).js_raw[0]


def framed(plot: dict[str, Any]) -> str:
    """A chart as an iframe, which needs no network and no extension in the notebook."""
    library = bokeh_script()
    data = json.dumps(plot).replace("<", "\\u003c")
    page = (
        '<!doctype html><meta charset="utf-8"><body style="margin: 0; font: 13px sans-serif">'
        f'<div id="chart" style="height: {_HEIGHT - 8}px; background: #fff"></div>'
        f'<script>{library}</script><script type="module">{DRAWING.read_text(encoding="utf-8")}'
        f'createChart(document.getElementById("chart")).show({data});</script>'
    )
    return (
        f'<iframe title="{escape(plot["title"])}" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        f'style="width: 100%; max-width: 720px; height: {_HEIGHT}px; border: 0"></iframe>'
    )
