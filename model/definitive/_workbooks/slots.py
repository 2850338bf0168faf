"""Where each observable goes in a workbook, and how a formula refers to it there."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from xlsxwriter.utility import xl_col_to_name, xl_range_abs

from definitive._workbooks.formulas.items import Items, Kind
from definitive._workbooks.formulas.logic import as_sort, choose, compare, unless
from definitive._workbooks.formulas.numbers import add, subtract
from definitive._workbooks.formulas.terms import UNKNOWN, Term, call, like, one_of, term_of
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS
from definitive.values._spreadsheet import Sort, joined, sort_of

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
    kind: Kind = "column"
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

    # Whether it has a formula, such as `extra is 0`, which is there to be typed over.
    is_form: bool = False
    # All that is known of any one of its cells, as a term with no text.
    facts: Term = field(init=False)

    def __post_init__(self) -> None:
        sound = [value for value in self.values if type(value) not in FAULTS]
        self._present, self.has_faults = like(sound), len(sound) < len(self.values)
        # The first value that no cell holds exactly.
        doubted = sound if self._present.sort == "any" else ()
        self.odd = next((value for value in doubted if sort_of(value) is None), UNKNOWN)
        self.settle(self.state)

    @property
    def sort(self) -> Sort:
        return self.facts.sort

    @property
    def is_typed_into(self) -> bool:
        return self.state == "input" or (self.state == "live" and self.is_form)

    @property
    def is_open(self) -> bool:
        """Whether someone is invited to change any of its cells."""
        return self.is_typed_into or (bool(self.overrides) and not self.reason)

    @property
    def area(self) -> str:
        last = self.row + self.length - 1
        return f"'{self.sheet.title}'!{xl_range_abs(self.row, self.column, last, self.column)}"

    def settle(self, state: State, reason: str = "") -> None:
        """Give it a state, and forget any formulas."""
        self.state, self.reason, self.terms, self.length = state, reason, [], len(self.values)
        facts = self._present
        if facts.sort == "blank" and self.is_open:  # It is likeliest to be given numbers.
            facts = facts.but(sort="number")
        is_fixed_number = (
            state == "fixed" and facts.sort in ("whole", "number") and not self.is_open
        )
        self.facts = facts.but(
            is_sure=state != "live" and not self.has_faults,
            least=facts.now[0] if is_fixed_number else facts.least,
            may_be_broken=facts.sort == "whole" and self.is_open and not self.about.whole,
            may_be_empty=state != "live" or self.is_open,
        )

    def learn(self, terms: list[Term]) -> bool:
        """Allow for all that these formulas may give. Returns whether its facts have changed."""
        old = self.facts
        both = one_of(old.but(sort=joined(old.sort, *(t.sort for t in terms))), [old, *terms])
        self.facts = both.but(
            now=old.now,
            least=old.least,
            is_sure=self.is_single and all(term.is_sure for term in terms),
            may_be_broken=both.may_be_broken and not self.about.whole,
            may_be_empty=old.may_be_empty or any(t.known is not UNKNOWN for t in terms),
        )
        return self.facts != old

    def _term(self, text: str) -> Term:
        term = self.facts.but(text=text, sort="number" if self.sort == "blank" else self.sort)
        holds_nothing = term.sort == "text" or term.may_be_blank or term.may_be_no_text
        return term.but(may_be_empty=term.may_be_empty and holds_nothing)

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
        return Items(term_of(self.length), self.at, is_in_cells=True, kind=self.kind)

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
        found = call(
            "LOOKUP", area.sort, add(position, first_row + 1), rows, as_sort(area, area.sort)
        )
        return one_of(found, [area])
    found = call("INDEX", area.sort, area, add(position, 1))
    return one_of(found, [area]).but(may_be_empty=area.may_be_empty)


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
