"""Writing a laid-out model with XlsxWriter. Text is only ever written as text."""

from __future__ import annotations

import datetime as dt
import io
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range_abs

from definitive._export.formulas.terms import LONGEST_TEXT, UNKNOWN, in_a_cell, sort_of
from definitive._export.layout import Layout
from definitive._export.places import FIRST_ROW, Sheet, Slot, written
from definitive._export.spelling import number_format
from definitive.values._charts import Chart
from definitive.values._faults import FAULTS, Failure
from definitive.values._formats import shown
from definitive.values._text import brief

_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16},
    "introduction": {"font_color": "#586179", "text_wrap": True, "valign": "top"},
    "heading": {"bold": True, "font_color": "#ffffff", "bg_color": "#1b2340"},
    "note": {"font_color": "#586179", "font_size": 9, "text_wrap": True, "valign": "top"},
    "aside": {"font_color": "#586179", "font_size": 9, "indent": 1},
    "warning": {"font_color": "#b3261e"},
    "input": {
        "font_color": "#0000ff",
        "bg_color": "#fff9e5",
        "border": 1,
        "border_color": "#d9d9d9",
    },
    "override": {"font_color": "#0000ff", "bg_color": "#ffd766", "border": 3},
    "frozen": {"italic": True, "bg_color": "#e7e7e7"},
    "right": {"align": "right"},
    "left": {"align": "left", "indent": 1},
}
# Okabe and Ito's, as in our own charts.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_TRUTHS = '"TRUE";"TRUE";"FALSE"'  # Otherwise Calc shows a formula's truth as 1 or 0.
_CHART_ROWS, _MOST_COMMENTS, _CELLS_MEASURED = 17, 200, 200


def write(layout: Layout) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _Writer(book, layout).write()
    return file.getvalue()


class _Writer:
    def __init__(self, book: Any, layout: Layout) -> None:
        self._book, self._layout, self._style = book, layout, cache(self._new_style)
        others = [sheet for sheet in (*layout.tables, layout.lists) if sheet.slots]
        self._pages = {sheet: book.add_worksheet(sheet.title) for sheet in (layout.first, *others)}

    def _new_style(self, *names: str, digits: str | None = None) -> Any:
        details = {key: value for name in names if name for key, value in _STYLES[name].items()}
        return self._book.add_format(details | ({"num_format": digits} if digits else {}))

    def write(self) -> None:
        self._book.set_properties({"title": _fit(self._layout.title, 200)})
        for sheet, page in self._pages.items():
            if sheet is not self._layout.first:
                page.set_landscape()
            page.fit_to_pages(1, 0)
            (self._first_sheet if sheet is self._layout.first else self._columns)(sheet, page)
        for slot in self._layout.slots.values():
            if slot.length and not _is_only_named(slot):
                self._book.define_name(slot.defined_name, "=" + _area(slot))

    def _text(self, page: Any, row: int, column: int, text: str, style: Any = None) -> None:
        text = _fit(text, LONGEST_TEXT)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML.
            page.write_rich_string(row, column, text[0], text[1], text[2:], *[style] * bool(style))
        else:
            page.write_string(row, column, text, style)

    # Sheets

    def _first_sheet(self, sheet: Sheet, page: Any) -> None:
        layout, style = self._layout, self._style
        page.hide_gridlines(2)
        labels = max((len(slot.label) for slot in sheet.slots), default=0)
        notes = max((len(_note(slot)) for slot in sheet.slots), default=0)
        names = max((len(slot.defined_name) for slot in sheet.slots), default=0)
        widths = [labels + 3, max(map(_width, sheet.slots), default=0), names + 3, notes * 0.85]
        widths = [
            min(max(width, 14), most) for width, most in zip(widths, (45, 30, 30, 75), strict=True)
        ]
        for column, width in enumerate(widths):
            page.set_column(column, column, width)
        self._text(page, 0, 0, layout.title, style("title"))
        advice = "Change the cells in blue. A grey one is not live, and its note says why."
        page.merge_range(1, 0, 1, 3, "", style("introduction"))
        lines = [*filter(None, layout.introduction.split("\n")), advice]
        self._text(page, 1, 0, "\n".join(lines), style("introduction"))
        page.set_row(1, min(400, 15 * sum(1 + len(line) // int(sum(widths)) for line in lines) + 3))
        for row, heading in layout.headings.items():
            for column, word in enumerate((heading, "Value", " Name", " Notes")):
                page.write_string(row, column, word, style("heading", "right" * (column == 1)))
        for slot in sheet.slots:
            self._text(page, slot.row, 0, slot.label)
            if not _is_only_named(slot):
                self._text(page, slot.row, 2, slot.defined_name, style("aside"))
                self._cells(page, slot)
            self._text(
                page, slot.row, 3, _note(slot), style("aside", "warning" * bool(slot.reason))
            )
        top = 2 + max((slot.row for slot in sheet.slots), default=2)
        for place, (name, series) in enumerate(layout.charts.items()):
            if series[0].length:
                chart = self._chart(layout.slots[name], series)
                page.insert_chart(top + place * _CHART_ROWS, 0, chart)

    def _columns(self, sheet: Sheet, page: Any) -> None:
        page.freeze_panes(FIRST_ROW, int(sheet is not self._layout.lists))
        page.repeat_rows(0)
        lines = 1
        for slot in sheet.slots:
            note, side = _note(slot), _side(slot)
            width = min(40, max(_width(slot), len(slot.label) + 3, min(len(note) / 3, 24)))
            page.set_column(slot.column, slot.column, width)
            self._text(page, 0, slot.column, slot.label, self._style("heading", side))
            style = self._style("note", side, "warning" * bool(slot.reason))
            self._text(page, 1, slot.column, note, style)
            lines = max(lines, 1 + int(len(note) / width))
            self._cells(page, slot)
        page.set_row(1, 12 * min(lines, 8) + 3)

    # Cells

    def _cells(self, page: Any, slot: Slot) -> None:
        # A column such as `extra is 0` is there to be typed into.
        is_blank_form = len(slot.terms) == 1 < slot.length and slot.terms[0].known is not UNKNOWN
        look = "input" if slot.state == "input" or is_blank_form else "frozen" * bool(slot.reason)
        digits = _digits(slot)
        style = self._style(look, _side(slot), digits=digits)
        formulas = [(term, written(term, slot.sheet)) for term in slot.terms]
        for place in range(slot.length):
            row, value = slot.row + place, slot.values[place] if place < len(slot.values) else None
            term, formula = formulas[min(place, len(formulas) - 1)] if formulas else (None, str)
            if place in slot.overrides:
                self._value(page, row, slot, value, self._style("override", digits=digits))
                if len(slot.overrides) <= _MOST_COMMENTS:
                    page.write_comment(row, slot.column, "Typed over this column's formula.")
            elif term is None or term.known is not UNKNOWN:
                self._value(page, row, slot, value, style)
            else:
                _formula(page, row, slot.column, term.has_array, formula)(
                    style, _stored(slot, value)
                )
        if slot.length and (rule := self._validation(slot)):
            page.data_validation(
                slot.row, slot.column, slot.row + slot.length - 1, slot.column, rule
            )

    def _value(self, page: Any, row: int, slot: Slot, value: Any, style: Any) -> None:
        held = _stored(slot, value)
        if type(value) in FAULTS:
            page.write_formula(row, slot.column, "=NA()", style, "#N/A")
        elif held == "":
            page.write_blank(row, slot.column, None, style)
        elif isinstance(held, str):
            self._text(page, row, slot.column, held, style)
        else:
            (page.write_boolean if type(held) is bool else page.write_number)(
                row, slot.column, held, style
            )

    def _validation(self, slot: Slot) -> dict[str, Any] | None:
        about, value = slot.about, slot.values[0] if slot.values else None
        if slot.is_single and slot.state == "fixed" and slot.reason and not slot.formula:
            message = _fit(slot.reason, 255)
            return {"validate": "custom", "value": "=FALSE", "error_message": message}
        if slot.state != "input":
            return None
        if (menu := self._layout.menus.get(slot.name)) or slot.sort == "truth":
            return {"validate": "list", "source": "=" + _area(menu) if menu else ["TRUE", "FALSE"]}
        if slot.sort in ("text", "any"):
            return None
        ends = [end if sort_of(end) else None for end in about.bounds or (None, None)]
        low, high = (None if end is None else in_a_cell(end) for end in ends)
        words = [None if end is None else shown(end, about.format) for end in ends]
        kind = "date" if isinstance(value, dt.date) else "whole number" if about.whole else "number"
        span = "".join(
            f" {w} {end}" for w, end in zip(("from", "up to"), words, strict=True) if end
        )
        return {
            "validate": "integer" if about.whole else "decimal",
            "criteria": "between",
            "minimum": -1e300 if low is None else low,
            "maximum": 1e300 if high is None else high,
            "error_message": _fit(f"Type a {kind}{span}.", 255),
        }

    # Charts

    def _chart(self, slot: Slot, columns: list[Slot]) -> Any:
        drawn: Chart = slot.values[0]
        x, *series = columns
        is_to_scale = drawn.kind == "scatter" or (
            drawn.kind == "line" and x.sort in ("whole", "number")
        )
        kind = "scatter" if is_to_scale else drawn.kind.replace("bar", "column")
        is_joined = is_to_scale and drawn.kind == "line"
        chart = self._book.add_chart({"type": kind, "subtype": "straight" if is_joined else None})
        for place, (each, given) in enumerate(zip(series, drawn.series, strict=True)):
            colour = {"color": _COLOURS[place % len(_COLOURS)]}
            is_own_name = (
                each.name.rpartition(".")[2] == given.name or not given.name.isidentifier()
            )
            details = {
                "name": [each.sheet.title, 0, each.column] if is_own_name else given.name,
                "categories": "=" + _area(x),
                "values": "=" + _area(each),
            }
            if drawn.kind == "scatter":
                details["marker"] = {"type": "circle", "fill": colour, "border": colour}  # type: ignore[assignment]
            else:
                details["line" if drawn.kind == "line" else "fill"] = colour | (  # type: ignore[assignment]
                    {"width": 2}
                    if drawn.kind == "line"
                    else {"transparency": 40 * (drawn.kind == "area")}
                )
            chart.add_series(details)
        # A name that is given as text would be read as a formula if it looked like one.
        chart.set_title({"name": [slot.sheet.title, slot.row, 0], "name_font": {"size": 12}})
        lines = {"visible": True, "line": {"color": "#e3e6ef"}}
        foot = {"name": [x.sheet.title, 0, x.column], "date_axis": x.sort == "date"}
        across, up = ({"num_format": _digits(each) or "General"} for each in (x, series[0]))
        chart.set_x_axis(foot | across | {"label_position": "low"})
        chart.set_y_axis(up | {"major_gridlines": lines})
        chart.set_legend({"position": "bottom"})
        chart.set_size({"width": 680, "height": 320})
        return chart


def _formula(page: Any, row: int, column: int, is_array: bool, text: Callable[[int], str]) -> Any:
    if is_array:
        return lambda *rest: page.write_array_formula(row, column, row, column, text(row), *rest)
    return lambda *rest: page.write_formula(row, column, text(row), *rest)


def _is_only_named(slot: Slot) -> bool:
    """A chart or a function has no value to show."""
    is_function = slot.is_single and slot.state == "live" and not slot.terms
    return is_function or (slot.is_single and isinstance(slot.values[0], Chart))


def _side(slot: Slot) -> str:
    return (
        "left"
        if not slot.is_single and str in map(type, slot.values[:_CELLS_MEASURED])
        else "right"
    )


def _note(slot: Slot) -> str:
    if slot.reason:
        return f"Not live. {slot.reason}"
    if slot.is_single and isinstance(slot.values[0], Chart):
        return "A chart, drawn below."
    if _is_only_named(slot):
        return f"A function, written out wherever it is called: {slot.formula}"
    return ": ".join(filter(None, (slot.about.doc, slot.formula)))


def _area(slot: Slot) -> str:
    last = slot.row + slot.length - 1
    return f"'{slot.sheet.title}'!{xl_range_abs(slot.row, slot.column, last, slot.column)}"


def _fit(text: str, most: int) -> str:
    return text.encode(errors="replace").decode()[:most]


def _stored(slot: Slot, value: Any) -> Any:
    """What a viewer shows if it does not calculate."""
    if type(value) in FAULTS:
        is_division = isinstance(value, Failure) and isinstance(value.cause, ZeroDivisionError)
        return "#DIV/0!" if is_division else "#N/A"
    if isinstance(value, float) and math.isnan(value):  # It is how pandas marks a blank.
        return ""
    if sort_of(value) is None:
        return value if isinstance(value, str) else brief(value, LONGEST_TEXT)
    held = in_a_cell(value)
    return int(held) if type(held) is bool and slot.sort in ("whole", "number") else held


def _digits(slot: Slot) -> str | None:
    if slot.sort == "text":
        return "@" if slot.state == "input" else None  # So that typing 007 gives 007.
    dates = [value for value in slot.values[:_CELLS_MEASURED] if isinstance(value, dt.date)]
    form = number_format(slot.about.format, is_dated=bool(dates) or slot.sort == "date")
    has_time = form == "yyyy-mm-dd" and any(isinstance(date, dt.datetime) for date in dates)
    return _TRUTHS if slot.sort == "truth" else f"{form} hh:mm" if has_time else form


def _width(slot: Slot) -> int:
    if _is_only_named(slot):
        return 0
    stride = len(slot.values) // _CELLS_MEASURED + 1
    texts = (shown(value, slot.about.format, 40) for value in slot.values[::stride])
    return 4 + max(map(len, texts), default=6)
