"""Where each observable goes in a workbook, and how a formula refers to it there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from xlsxwriter.utility import xl_col_to_name

from definitive._export.formulas.items import Items
from definitive._export.formulas.numbers import add, subtract
from definitive._export.formulas.terms import (
    UNKNOWN,
    Sort,
    Term,
    call,
    choose,
    compare,
    in_a_cell,
    joined,
    sort_of,
    term_of,
    unless,
)
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS

# A sheet of columns has their labels, then a note on each, and then their cells.
FIRST_ROW = 2
# A reference stands between two of these until it is known which cell it is written in.
_MARK = "\0"

# An input may be changed. A fixed value stays true whatever is, and a stale one would not.
State = Literal["input", "live", "fixed", "stale"]


@dataclass(eq=False)
class Sheet:
    title: str
    slots: list[Slot] = field(default_factory=list)


@dataclass(eq=False)
class Slot:
    """The cell of one observable, or the cells of a column or a list."""

    name: str
    label: str
    about: Description
    values: Sequence[Any]
    sheet: Sheet
    column: int
    row: int = FIRST_ROW
    is_single: bool = False
    defined_name: str = ""
    sort: Sort = "number"
    state: State = "fixed"
    # Why it is not live, if that is news.
    reason: str = ""
    # What the model has for it.
    formula: str = ""
    # One for each of the first cells. The last is filled down.
    terms: list[Term] = field(default_factory=list)
    overrides: frozenset[int] = frozenset()
    # A filtered list has more cells than values.
    length: int = 0

    def __post_init__(self) -> None:
        self.length = len(self.values)
        self.sort = self.present_sort()
        self._is_sound = FAULTS.isdisjoint(map(type, self.values))
        numbers = [] if self.sort in ("text", "any") else [*self._held()]
        self._least, self._size = min(numbers, default=0), max(map(abs, numbers), default=0)

    def _held(self) -> list[Any]:
        return [in_a_cell(value) for value in self.values if type(value) not in FAULTS]

    def present_sort(self) -> Sort:
        sorts = {sort_of(value) or "any" for value in self.values if type(value) not in FAULTS}
        return joined(*sorts) if sorts else "number"

    def _term(self, text: str) -> Term:
        is_sure = self._is_sound
        if self.state == "live":
            is_sure = self.is_single and any(term.is_sure for term in self.terms)
        term = Term(text, self.sort, is_sure=is_sure, size=self._size)
        if self.state == "fixed" and self.sort in ("whole", "number"):
            term = term.but(least=self._least)
        is_open = self.state == "input" and not self.about.whole
        is_open |= self.state == "live" and (
            not self.terms or any(t.may_be_broken for t in self.terms)
        )
        term = term.but(may_be_broken=is_open and self.sort == "whole")
        return term.but(may_be_empty=self.sort == "text" and self.state != "live")

    def _reference(self, row: int, *, relative: bool = False, is_end: bool = False) -> str:
        """A relative row is counted from that of the cell in which it is written."""
        sheet = "" if is_end else self.sheet.title
        return f"{_MARK}{sheet}/{xl_col_to_name(self.column)}/{'~' * relative}{row}{_MARK}"

    def whole(self) -> Term:
        return self._term(self.defined_name)

    def beside(self, up: int = 0) -> Term:
        return self._term(self._reference(-up, relative=True))

    def at(self, position: Term) -> Term:
        if position.known is not UNKNOWN:
            return self._term(self._reference(self.row + position.known))
        if position.span == range(self.length):
            return self.whole().but(loops=position.loops)
        if position.span:
            first, last = (self.row + position.span[end] for end in (0, -1))
            area = f"{self._reference(first)}:{self._reference(last, is_end=True)}"
            return self._term(area).but(loops=position.loops)
        return _picked(self.whole(), position, self.row)

    def items(self) -> Items:
        return Items(term_of(self.length), self.at, is_in_cells=True)

    def above(self, by: Term, first: Term) -> Term:
        """The area starts at the note, so that it is never empty, and stops short of this row."""
        ends = self._reference(self.row - 1), self._reference(-1, relative=True, is_end=True)
        area = self._term(":".join(ends))
        rows = call("ROWS", "whole", area)
        found = _picked(area, subtract(rows, by), self.row - 1)
        return unless(compare(by, "<", term_of(1)), choose(compare(by, "<", rows), found, first))


def _picked(area: Term, position: Term, first_row: int) -> Term:
    """INDEX takes only one position, but LOOKUP takes an array of them."""
    if position.loops:
        rows = call("ROW", "whole", area)
        found = call("LOOKUP", area.sort, add(position, first_row + 1), rows, area)
    else:
        found = call("INDEX", area.sort, area, add(position, 1))
    return found.but(size=area.size, may_be_empty=area.may_be_empty, least=area.least)


def written(term: Term, sheet: Sheet) -> Callable[[int], str]:
    """The formula for each row of a sheet, counting from 0."""
    pieces, relative = term.text.split(_MARK), []
    for place in range(1, len(pieces), 2):
        title, column, row = pieces[place].split("/")
        start = ("" if title in ("", sheet.title) else f"'{title}'!") + column
        if row[0] == "~":
            relative.append((place, start, int(row[1:]) + 1))
        else:
            pieces[place] = f"{start}${int(row) + 1}"

    def formula(row: int) -> str:
        for place, start, down in relative:
            pieces[place] = f"{start}{row + down}"
        return "=" + "".join(pieces)

    return formula
