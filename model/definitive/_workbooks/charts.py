"""One of our charts as a spreadsheet's own, which follows its cells."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from definitive._workbooks.slots import Slot
from definitive.values._charts import Chart
from definitive.values._spreadsheet import printable

# Okabe and Ito's, as in our own charts.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")


def draw(book: Any, slot: Slot, columns: list[Slot], format_of: Callable[[Slot], Any]) -> Any:
    drawn: Chart = slot.values[0]
    x, *series = columns
    is_to_scale = drawn.kind == "scatter" or (
        drawn.kind == "line" and x.sort in ("whole", "number")
    )
    kind = "scatter" if is_to_scale else drawn.kind.replace("bar", "column")
    is_joined = is_to_scale and drawn.kind == "line"
    chart = book.add_chart({"type": kind, "subtype": "straight" if is_joined else None})
    for place, (each, given) in enumerate(zip(series, drawn.series, strict=True)):
        is_own_name = each.name.rpartition(".")[2] == given.name or not given.name.isidentifier()
        name = [each.sheet.title, 0, each.column] if is_own_name else printable(given.name, 255)
        where = {"name": name, "categories": f"={x.area}", "values": f"={each.area}"}
        chart.add_series(where | _look(drawn.kind, {"color": _COLOURS[place % len(_COLOURS)]}))
    # A name that is given as text would be read as a formula if it looked like one.
    chart.set_title({"name": [slot.sheet.title, slot.row, 0], "name_font": {"size": 12}})
    lines = {"visible": True, "line": {"color": "#e3e6ef"}}
    foot = {"name": [x.sheet.title, 0, x.column], "date_axis": x.sort == "date"}
    across, up = ({"num_format": format_of(each) or "General"} for each in (x, series[0]))
    chart.set_x_axis(foot | across | {"label_position": "low"})
    chart.set_y_axis(up | {"major_gridlines": lines})
    chart.set_legend({"position": "bottom"})
    chart.set_size({"width": 680, "height": 320})
    return chart


def _look(kind: str, colour: dict[str, Any]) -> dict[str, Any]:
    if kind == "scatter":
        return {"marker": {"type": "circle", "fill": colour, "border": colour}}
    if kind == "line":
        return {"line": colour | {"width": 2}}
    return {"fill": colour | {"transparency": 40 * (kind == "area")}}
