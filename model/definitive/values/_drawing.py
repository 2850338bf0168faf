"""Drawing a chart with Bokeh."""

from __future__ import annotations

import datetime as dt
import json
import math
from collections.abc import Sequence
from html import escape
from itertools import cycle
from numbers import Number
from string import Formatter
from typing import Any

from bokeh.core.properties import value as literally
from bokeh.embed import json_item
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, FixedTicker, HoverTool, PlainText
from bokeh.models.annotations.legends import Legend, LegendItem
from bokeh.plotting import figure
from bokeh.resources import Resources
from bokeh.transform import dodge

from definitive.values._faults import FAULTS
from definitive.values._formats import shown

Series = tuple[str, Sequence[Any], str | None]

_HEIGHT = 320
# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MOST_LABELS = 24
_TICK = """
const style = isPercent ? "percent" : "decimal";
const options = {style, useGrouping, maximumSignificantDigits: 10};
return before + tick.toLocaleString("en", options) + after;
"""


def framed(kind: str, x: Series, series: Sequence[Series]) -> str:
    """A page of its own, in a frame: it needs no network, and no extension in the notebook."""
    # Bokeh's own `file_html` would link to the scripts of every Panel model that is imported.
    library = Resources("inline", components=["bokeh"]).js_raw[0]
    item = json.dumps(json_item(draw(kind, x, series))).replace("<", "\\u003c")
    page = (
        f'<!doctype html><body style="margin: 0"><div id="chart"></div><script>{library}</script>'
        f'<script>Bokeh.embed.embed_item({item}, "chart")</script>'
    )
    title = f"A {kind} chart of {', '.join(name for name, _, _ in series)} by {x[0]}"
    return (
        f'<iframe title="{escape(title)}" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        f'style="width: 100%; max-width: 720px; height: {_HEIGHT + 8}px; border: 0"></iframe>'
    )


def draw(kind: str, x: Series, series: Sequence[Series]) -> Any:
    sound = [value for value in x[1] if not _is_gap(value)]
    is_dated = bool(sound) and all(isinstance(value, dt.date) for value in sound)
    is_scale = is_dated or all(isinstance(v, Number) and not isinstance(v, bool) for v in sound)
    places = [*map(_number, x[1] if is_scale else range(len(x[1])))]
    plot: Any = figure(
        height=_HEIGHT,
        sizing_mode="stretch_width",
        toolbar_location=None,
        tools="",
        x_axis_type="datetime" if is_dated else "linear",
    )
    plot.xaxis.axis_label = PlainText(text=x[0])
    plot.axis.axis_label_text_font_style = "normal"
    if not is_scale:
        named = range(0, len(places), math.ceil(len(places) / _MOST_LABELS))
        plot.xaxis.ticker = FixedTicker(ticks=[*named])
        plot.xaxis.major_label_overrides = {
            n: PlainText(text=shown(x[1][n], x[2], 20)) for n in named
        }
        plot.xgrid.visible = False
    elif not is_dated:
        plot.xaxis.formatter = _ticks(x[2])
    forms = {form for _, _, form in series}
    plot.yaxis.formatter = _ticks(forms.pop() if len(forms) == 1 else None)

    width, drawn = _least_gap(places) * 0.8 / len(series), []
    for index, ((name, values, form), colour) in enumerate(zip(series, cycle(_COLOURS))):
        tips = [
            f"{x[0]}: {shown(a, x[2])}, {name}: {shown(b, form)}"
            for a, b in zip(x[1], values, strict=True)
        ]
        source = ColumnDataSource({"x": places, "y": [*map(_number, values)], "tip": tips})
        marks = _marks(plot, kind, source, colour, width, (index + 0.5 - len(series) / 2) * width)
        plot.add_tools(HoverTool(renderers=marks[-1:], tooltips="@tip"))
        drawn.append((name, marks))
    if len(series) == 1:
        plot.yaxis.axis_label = PlainText(text=series[0][0])
    else:
        items = [LegendItem(label=literally(name), renderers=marks) for name, marks in drawn]
        plot.add_layout(Legend(items=items, border_line_color=None, location="top"), "right")
    return plot


def _marks(plot: Any, kind: str, source: Any, colour: str, width: float, shift: float) -> list[Any]:
    common = {"source": source, "color": colour}
    if kind == "bar":
        return [plot.vbar(x=dodge("x", shift), top="y", width=width, **common)]
    if kind == "scatter":
        return [plot.scatter("x", "y", size=7, **common)]
    under = [plot.patch(*_outline(source.data), color=colour, alpha=0.25)] if kind == "area" else []
    return [*under, plot.line("x", "y", line_width=2, **common)]


def _outline(data: Any) -> tuple[list[float], list[float]]:
    """The ground under a line, which comes down to zero on each side of a gap."""
    points: list[tuple[float, float]] = []
    is_up = False
    for x, y in [*zip(data["x"], data["y"], strict=True), (math.nan, math.nan)]:
        if not math.isnan(x + y):
            points += [(x, y)] if is_up else [(x, 0), (x, y)]
        elif is_up:
            points.append((points[-1][0], 0))
        is_up = not math.isnan(x + y)
    return [x for x, _ in points], [y for _, y in points]


def _is_gap(value: Any) -> bool:
    return value is None or type(value) in FAULTS


def _number(value: Any) -> float:
    """Bokeh leaves a gap at NaN, and counts time in milliseconds."""
    if isinstance(value, dt.datetime):
        return value.replace(tzinfo=dt.UTC).timestamp() * 1000
    if isinstance(value, dt.date):
        return _number(dt.datetime.combine(value, dt.time()))
    try:
        number = value / dt.timedelta(days=1) if isinstance(value, dt.timedelta) else float(value)
    except (TypeError, OverflowError):
        return math.nan
    return number if math.isfinite(number) else math.nan


def _least_gap(places: list[float]) -> float:
    ordered = sorted({place for place in places if not math.isnan(place)})
    return min((b - a for a, b in zip(ordered, ordered[1:], strict=False)), default=1)  # noqa: RUF007


def _ticks(form: str | None) -> Any:
    """An axis has a format's units and separators, and only as many decimals as its ticks need."""
    pieces = list(Formatter().parse(form or "{}"))
    field = next(place for place, piece in enumerate(pieces) if piece[1] is not None)
    spec = pieces[field][2] or ""
    facts = {
        "before": "".join(piece[0] for piece in pieces[: field + 1]),
        "after": "".join(piece[0] for piece in pieces[field + 1 :]),
        "isPercent": spec.endswith("%"),
        "useGrouping": "," in spec,
    }
    return CustomJSTickFormatter(args=facts, code=_TICK)
