"""Writing a laid-out model with XlsxWriter. Text is only ever written as text."""

from __future__ import annotations

import io
from functools import cache
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from definitive._workbooks import charts
from definitive._workbooks.formats import Formats
from definitive._workbooks.formulas.terms import UNKNOWN
from definitive._workbooks.layout import BYTES_IN_A_CELL, TOO_LARGE, Layout
from definitive._workbooks.slots import FIRST_ROW, Sheet, Slot, written
from definitive.errors import LimitError
from definitive.values._charts import Chart
from definitive.values._faults import FAULTS
from definitive.values._formats import shown
from definitive.values._spreadsheet import (
    FIRST_DAY,
    LONGEST_TEXT,
    fitted,
    in_a_cell,
    printable,
    sort_of,
    stored,
)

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
_CHART_ROWS, _MOST_COMMENTS, _CELLS_MEASURED = 17, 200, 200


_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#GETTING_DATA")


def write(layout: Layout, most_bytes: float) -> bytes:
    if sum(map(_bytes_in, layout.all_slots())) > most_bytes:
        raise LimitError(f"The workbook would take more than {most_bytes:,.0f} bytes. {TOO_LARGE}")
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        _Writer(book, layout).write()
    return file.getvalue()


def _bytes_in(slot: Slot) -> int:
    """About how many bytes a slot takes. Its last formula is repeated in every further row."""
    lengths = [len(written(term, slot.sheet)(slot.row)) for term in slot.terms]
    again = lengths[-1] * max(slot.length - len(lengths), 0) if lengths else 0
    texts = slot.facts.size * slot.length if slot.terms and slot.sort == "text" else 0
    return int(BYTES_IN_A_CELL * slot.length + sum(lengths) + again + texts)


class _InFull(float):
    """XlsxWriter would write 16 digits, and some numbers need 17 to be read back as they are."""

    def __format__(self, spec: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


class _Writer:
    def __init__(self, book: Any, layout: Layout) -> None:
        self._book, self._layout, self._style = book, layout, cache(self._new_style)
        self._formats = Formats()
        others = [sheet for sheet in (*layout.tables, layout.lists) if sheet.slots]
        self._pages = {sheet: book.add_worksheet(sheet.title) for sheet in (layout.first, *others)}

    def _new_style(self, *names: str, digits: str | None = None) -> Any:
        details = {key: value for name in names if name for key, value in _STYLES[name].items()}
        return self._book.add_format(details | ({"num_format": digits} if digits else {}))

    def write(self) -> None:
        self._book.set_properties({"title": printable(self._layout.title, 200)})
        for sheet, page in self._pages.items():
            if sheet is not self._layout.first:
                page.set_landscape()
            page.fit_to_pages(1, 0)
            (self._first_sheet if sheet is self._layout.first else self._columns)(sheet, page)
        for slot in self._layout.slots.values():
            if slot.length and not _is_only_named(slot):
                self._book.define_name(slot.defined_name, f"={slot.area}")

    def _text(self, page: Any, row: int, column: int, text: str, style: Any = None) -> None:
        text = fitted(text, LONGEST_TEXT)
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
                chart = charts.draw(self._book, layout.slots[name], series, self._formats.of_slot)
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
        look = "input" if slot.is_typed_into else "frozen" * bool(slot.reason)
        digits, side = self._formats.of_slot(slot), _side(slot)
        formulas = [(term, written(term, slot.sheet)) for term in slot.terms]
        for place in range(slot.length):
            row, value = slot.row + place, slot.values[place] if place < len(slot.values) else None
            term, formula = formulas[min(place, len(formulas) - 1)] if formulas else (None, str)
            own = self._formats.of_value(slot, value) if slot.sort == "any" else digits
            style = self._style(look, side, digits=own)
            if place in slot.overrides and not slot.reason:
                self._value(page, row, slot, value, self._style("override", digits=own))
                if len(slot.overrides) <= _MOST_COMMENTS:
                    page.write_comment(row, slot.column, "Typed over this column's formula.")
            elif term is None or (term.known is not UNKNOWN and type(value) not in FAULTS):
                self._value(page, row, slot, value, style)
            elif term.has_array:
                area = row, slot.column, row, slot.column
                page.write_array_formula(*area, formula(row), style, _result(slot, value))
            else:
                page.write_formula(row, slot.column, formula(row), style, _result(slot, value))
        if slot.length:
            area = slot.row, slot.column, slot.row + slot.length - 1, slot.column
            if rule := self._validation(slot):
                page.data_validation(*area, rule)
            if digits := self._formats.for_fractions(slot):
                top, style = xl_rowcol_to_cell(slot.row, slot.column), self._style(digits=digits)
                rule = {"type": "formula", "criteria": f"={top}<>INT({top})", "format": style}
                page.conditional_format(*area, rule)

    def _value(self, page: Any, row: int, slot: Slot, value: Any, style: Any) -> None:
        held = _held(slot, value)
        if type(value) in FAULTS:
            page.write_formula(row, slot.column, "=NA()", style, "#N/A")
        elif held == "":
            page.write_blank(row, slot.column, None, style)
        elif isinstance(held, str):
            self._text(page, row, slot.column, held, style)
        elif type(held) is bool:
            page.write_boolean(row, slot.column, held, style)
        else:
            page.write_number(row, slot.column, _InFull(held), style)

    def _validation(self, slot: Slot) -> dict[str, Any] | None:
        about = slot.about
        if slot.is_single and slot.state == "fixed" and slot.reason and not slot.formula:
            message = printable(slot.reason, 255)
            return {"validate": "custom", "value": "=FALSE", "error_message": message}
        if slot.state != "input":
            return None
        if (menu := self._layout.menus.get(slot.name)) or slot.sort == "truth":
            return {"validate": "list", "source": f"={menu.area}" if menu else ["TRUE", "FALSE"]}
        if slot.sort in ("text", "any") or all(value is None for value in slot.values):
            return None
        ends = [end if sort_of(end) else None for end in about.bounds or (None, None)]
        if slot.sort == "date" and ends[0] is None:
            ends[0] = FIRST_DAY
        low, high = (None if end is None else in_a_cell(end) for end in ends)
        words = [None if end is None else shown(end, about.format) for end in ends]
        kind = "date" if slot.sort == "date" else "whole number" if about.whole else "number"
        span = "".join(
            f" {w} {end}" for w, end in zip(("from", "up to"), words, strict=True) if end
        )
        return {
            "validate": "integer" if about.whole or slot.sort in ("date", "days") else "decimal",
            "criteria": "between",
            "minimum": -1e300 if low is None else low,
            "maximum": 1e300 if high is None else high,
            "error_message": printable(f"Type a {kind}{span}.", 255),
        }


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


def _held(slot: Slot, value: Any) -> Any:
    held = stored(value)
    return int(held) if type(held) is bool and slot.sort in ("whole", "number") else held


def _result(slot: Slot, value: Any) -> Any:
    """The result to store with a formula. XlsxWriter would garble some texts, so those go empty."""
    held = _held(slot, value)
    if isinstance(value, str) and (held != printable(held, LONGEST_TEXT) or held in _ERRORS):
        return ""  # The spreadsheet works it out.
    return held


def _width(slot: Slot) -> int:
    if _is_only_named(slot):
        return 0
    stride = len(slot.values) // _CELLS_MEASURED + 1
    values, form = slot.values[::stride], slot.about.format
    texts = (shown(each, form, 40) if sort_of(each) else str(stored(each)) for each in values)
    return 4 + max(map(len, texts), default=6)
