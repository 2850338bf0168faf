"""Finding a table among the rows of a text: its headings, its data, and what is neither."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, pairwise
from operator import not_
from typing import NamedTuple

from definitive.values._reader.cell.characters import excerpt
from definitive.values._reader.cell.context import Sort
from definitive.values._reader.cell.questions import Answers, ask
from definitive.values._reader.cell.read import is_blank_among_values, sort_of
from definitive.values._reader.column.read import usual_sort
from definitive.values._reader.table.row_lengths import reach, require_even_rows
from definitive.values._reader.table.split import Row, Split, columns_in

# The headings are looked for among so many rows, and so many more say what the columns hold.
_MOST_ROWS_ABOVE, _ROWS_SAMPLED, _COLUMNS_SAMPLED = 40, 20, 50
_MOST_TITLES = 4
_YEAR = re.compile(r"(?:19|20)\d\d")
# A line that is drawn under the headings, as in Markdown.
_RULE = re.compile(r"[ :+]*[-=][-=:+ ]*")
_NOTE = re.compile(r"[#*†]|(?:notes?|sources?):", re.IGNORECASE)
# What people and spreadsheets write in place of a value. No column has such a heading.
_NO_VALUE = re.compile(
    r"tb[acd]|n/[akd]|#n/a|null|nil|unknown|pending|missing|\?+|#\w.*[!?]|[<>~] ?\d.*",
    re.IGNORECASE,
)
_KEEP_OR_NOT = {True: "Leave it out", False: "Keep it as a row"}


class Layout(NamedTuple):
    # None if the text has no row of headings. A column may also lack its own.
    headings: list[str] | None
    heading_line: int
    columns: list[list[str]]
    # The line on which each row of data begins.
    lines: list[int]


def find_layout(split: Split, answers: Answers, names: Collection[str] = ()) -> Layout:
    """`names` are the headings that the table has already, if any."""
    is_filled = list(map(bool, map(str.strip, map("".join, split.rows))))
    if not any(is_filled):
        raise ValueError("There is no table in that: it has neither headings nor rows.")
    finder = _Finder(split, is_filled, answers)
    finder.skip_titles()
    headings = finder.take_headings(names)
    finder.skip_notes()
    return finder.layout(headings, len(names))


def _ask_to_leave_out(line: int, message: str, answers: Answers) -> bool:
    return ask(answers, "leave_out", message, _KEEP_OR_NOT, str(line))


def _filled(row: Sequence[str]) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


def _is_word(text: str) -> bool:
    return not is_blank_among_values(text) and sort_of(text) == "text"


def _is_a_run(texts: list[str]) -> bool:
    """Whether they count up or down by one."""
    if not all(map(str.isdecimal, texts)):
        return False
    return {int(b) - int(a) for a, b in pairwise(texts)} in ({1}, {-1})


def _sorts_in(sample: list[Row]) -> dict[int, Sort]:
    """The sort of each column that holds numbers, dates or truths, by its place.

    The headings have not been found yet. So this goes by the last of the rows that are as long as
    those that hold the most cells, and are well filled, and never by the first of them.
    """
    lengths, fullest = Counter(map(len, sample)), max(len(_filled(row)) for row in sample)
    length = max(reversed(lengths), key=lambda length: length * lengths[length])
    alike = [row for row in sample if len(row) == length and 2 * len(_filled(row)) > fullest]
    data = alike[1:][-_ROWS_SAMPLED:] or sample[1:][-1:]
    sorts = map(usual_sort, columns_in([row[:_COLUMNS_SAMPLED] for row in data], 0))
    return {place: sort for place, sort in enumerate(sorts) if sort and sort != "text"}


class _Finder:
    """Takes what is not data off the two ends of `rows`, until only the data is left."""

    def __init__(self, split: Split, is_filled: list[bool], answers: Answers) -> None:
        self._split, self._answers = split, answers
        self.rows = list(compress(split.rows, is_filled))
        self.lines = list(compress(split.lines, is_filled))
        self._empty_lines = set(compress(split.lines, map(not_, is_filled)))
        self._titles: list[Row] = []
        self._heading_line = 0
        sample = self.rows[: _MOST_ROWS_ABOVE + _ROWS_SAMPLED]
        # In a table of one column, a lone cell is no sign of a title or a note.
        self._is_one_column = all(len(_filled(row)) == 1 for row in sample) and (
            len({reach(row) for row in sample}) == 1
        )
        self._sorts = _sorts_in(sample)

    def _take_first(self) -> Row:
        del self.lines[0]
        return self.rows.pop(0)

    def _over_values(self, row: Row) -> dict[int, str]:
        """The filled cells of a row that stand in columns of numbers, dates or truths."""
        cells = {place: row[place].strip() for place in self._sorts if place < len(row)}
        return {place: text for place, text in cells.items() if not is_blank_among_values(text)}

    def _looks_like_headings(self, row: Row) -> bool:
        """Whether it has words where the other rows have values. Years may head sums too."""
        cells = self._over_values(row)
        alike = self._alike(row)
        if self._are_years(alike):
            return _is_a_run(alike)
        return not alike and not all(map(_NO_VALUE.fullmatch, cells.values()))

    def _alike(self, row: Row) -> list[str]:
        """Those of its cells that are values of the same sort as their columns."""
        cells = self._over_values(row).items()
        return [text for place, text in cells if sort_of(text) == self._sorts[place]]

    def _are_years(self, texts: list[str]) -> bool:
        """Whether these may be years that stand over other numbers."""
        if not (len(set(texts)) == len(texts) > 1 and all(map(_YEAR.fullmatch, texts))):
            return False
        below = self._over_values(self.rows[-1]).values()
        return sum(bool(_YEAR.fullmatch(text)) for text in below) < len(texts)

    # Above the data

    def skip_titles(self) -> None:
        if self._is_one_column:
            is_set_apart = len(self.rows) > 2 and self.lines[0] + 1 in self._empty_lines
            if is_set_apart and self._looks_like_headings(self.rows[1]):
                self._take_first()
            return
        for count in reversed(range(1, min(len(self.rows), _MOST_ROWS_ABOVE))):
            if self._may_be_titles(count):
                if self._are_plainly_titles(count) or self._ask_for_heading_line(count):
                    self._titles = [self._take_first() for _ in range(count)]
                break
        while self._names_groups() and self._ask_for_heading_line(1):
            self._titles.append(self._take_first())

    def _may_be_titles(self, count: int) -> bool:
        """Whether so many rows at the top are unlike the table that would begin below them."""
        above, first = self.rows[:count], self.rows[count]
        width, is_headed = len(_filled(first)), self._looks_like_headings(first)
        if width < 2 or (first[0].startswith("# ") and not is_headed):
            return False
        is_apart = self._stands_apart(count)
        for row in above:
            filled = len(_filled(row))
            is_unlike = len(row) != len(first) or filled < width or ":" in row[0]
            is_remark = row[0].startswith("#") and is_unlike
            # A lone heading over the last column is how pandas writes a single series.
            is_lone = filled == 1 and (is_headed or reach(row) < reach(first))
            is_detail = filled < width and is_headed and is_apart
            if not (is_remark or is_lone or is_detail):
                return False
        return is_headed or is_apart or not self._sorts or self._are_years(self._alike(first))

    def _stands_apart(self, count: int) -> bool:
        """Whether a row comes after an empty one, or has more separators than those above it."""
        length = len(self.rows[count])
        is_longer = all(len(row) < length or row[0].startswith("#") for row in self.rows[:count])
        return is_longer or self.lines[count] - 1 in self._empty_lines

    def _are_plainly_titles(self, count: int) -> bool:
        """They are left out with no question only if they cannot well be data of their own."""
        first, above = self.rows[count], map(_filled, self.rows[:count])
        others = [row for row in above if not row[0].startswith("#") and ":" not in row[0]]
        if len(others) > _MOST_TITLES or sum(len(row) > 1 for row in others) > 1:
            return False
        if not others or self._looks_like_headings(first) or self._are_years(self._alike(first)):
            return True
        if self._sorts and self.lines[count] - 1 not in self._empty_lines:
            return False  # Over rows with no headings, it may be a row whose values are missing.
        below = self.rows[count + 1 :][:_ROWS_SAMPLED]
        is_a_table = 2 * sum(len(_filled(row)) > 1 for row in below) >= len(below) > 0
        return is_a_table and (self._stands_apart(count) or len(_filled(first)) > 2)

    def _names_groups(self) -> bool:
        """A row with gaps, over a fuller row of words, may only name groups of columns."""
        if len(self.rows) < 3 or len(_filled(self.rows[0])) >= len(_filled(self.rows[1])):
            return False
        return self._looks_like_headings(self.rows[1])

    def _ask_for_heading_line(self, count: int) -> bool:
        """Whether the table begins below so many rows, and not at the top."""
        first, second = self.lines[0], self.lines[count]
        if self._answers.get("heading_line", 0) > second:
            return True
        if self._answers.get("heading_line") == first:
            return False
        choices = {
            self.lines[n]: f"Line {self.lines[n]}: {excerpt(', '.join(_filled(self.rows[n])))}"
            for n in (count, 0)
        }
        message = f"The headings could be on line {second} or on line {first}. Which is it?"
        return ask(self._answers, "heading_line", message, choices) == second

    def take_headings(self, names: Collection[str]) -> Row | None:
        if not self._has_headings(names):
            return None
        self._heading_line, headings = self.lines[0], self._take_first()
        if self.rows and all(map(_RULE.fullmatch, _filled(self.rows[0]))):
            self._take_first()
        if len(self.rows) > 1 and self._looks_like_units(self.rows[0]):
            line, words = self.lines[0], excerpt(", ".join(_filled(self.rows[0])))
            message = (
                f"Line {line} has {words}, and no values. It may give units, or more headings."
            )
            if _ask_to_leave_out(line, message, self._answers):
                self._take_first()
        # A long report has its title and its headings again on each page.
        again = [headings, *self._titles]
        if any(row in self.rows for row in again) and not self._is_one_column:
            self._keep([row not in again for row in self.rows])
        return headings

    def _has_headings(self, names: Collection[str]) -> bool:
        first, known = self.rows[0], {name.lower() for name in names}
        texts = _filled(first)
        matches = sum(text.lower() in known for text in texts)
        if 2 * matches > len(texts):
            return True
        # A row that would fit under the table's own headings is the more likely to be data.
        fits = reach(first) <= len(names)
        if self._looks_like_headings(first):
            # One odd word among values, as in "bolt, lots", is not enough to replace those.
            words = set(self._over_values(first).values()) - set(self._alike(first))
            if matches or len(words) > 1 or not fits:
                return True
        elif self._alike(first) or any(sort_of(t) != "text" for t in texts[:_COLUMNS_SAMPLED]):
            if names and not matches and self._is_plainly_data(first):
                return False
        elif not fits and self._are_plainly_names(first):
            return True
        line = self.lines[0]
        message = f"Line {line} has {excerpt(', '.join(texts))}. Are those headings, or data?"
        return ask(self._answers, "headings", message, {True: "Headings", False: "A row of data"})

    def _is_plainly_data(self, row: Row) -> bool:
        """Numbers may be headings too, if they count the columns or have an empty corner."""
        alike = self._alike(row)
        is_counting = self._are_years(alike) or (len(alike) > 2 and _is_a_run(alike))
        return bool(row[0].strip()) and not is_counting

    def _are_plainly_names(self, row: Row) -> bool:
        """Whether a row of words, with none over a column of values, can only be the headings."""
        below = [other for other in self.rows[1 : _ROWS_SAMPLED + 1] if other != row]
        if any(a == b != "" for other in below for a, b in zip(row, other, strict=False)):
            return False
        # A blank over values is a missing one, unless it is over the count that pandas writes.
        is_counted = bool(below) and not row[0].strip() and below[0][0].strip() in ("0", "1")
        has_blanks = bool(self._sorts.keys() - ({0} if is_counted else set()))
        return not has_blanks and not any(map(_NO_VALUE.fullmatch, _filled(row)))

    def _looks_like_units(self, row: Row) -> bool:
        words, filled = self._over_values(row), _filled(row)
        if not self._looks_like_headings(row) or any(sort_of(text) != "text" for text in filled):
            return False
        # One word beside a name is more likely an odd cell, which its column will ask about.
        return len(words) > 1 or len(list(filter(_is_word, filled))) == 1 < len(row)

    # Below the data

    def skip_notes(self) -> None:
        """Lines at the end with only their first cell filled may be notes, or may be data."""
        end = len(self.rows)
        while end and not self._is_one_column and self._is_lone(self.rows[end - 1]):
            end -= 1
        for start in range(end or len(self.rows), len(self.rows)):
            line, [text] = self.lines[start], _filled(self.rows[start])
            is_set_apart = line - 1 in self._empty_lines
            is_plain = (
                _NOTE.match(text) and " " in text and (is_set_apart or len(self.rows[start]) == 1)
            )
            if not is_plain and (is_set_apart or _NOTE.match(text) or len(text.split()) > 3):
                rest = "It and the lines below it" if start < len(self.rows) - 1 else "It"
                message = f"Line {line:,} has only {excerpt(text)}. {rest} may be a note."
                if not _ask_to_leave_out(line, message, self._answers):
                    return
            elif not is_plain:
                continue
            del self.rows[start:], self.lines[start:]
            return

    def _is_lone(self, row: Row) -> bool:
        return len(_filled(row)) == 1 and reach(row) <= 2 and _is_word(_filled(row)[0])

    # The data

    def _keep(self, wanted: list[bool]) -> None:
        self.rows, self.lines = (
            list(compress(self.rows, wanted)),
            list(compress(self.lines, wanted)),
        )

    def layout(self, headings: Row | None, named: int) -> Layout:
        """With no headings, the first `named` columns have places to go to, and so are kept."""
        if not self._is_one_column:
            data = Split(self.rows, self.lines, self._split.separator)
            require_even_rows(data, headings, self._answers)
        if self._is_one_column and self.rows:
            # In a single column, an empty line is how a spreadsheet writes a blank cell.
            gaps: list[tuple[int, Row]] = [
                (n, ()) for n in self._empty_lines if self.lines[0] < n < self.lines[-1]
            ]
            pairs = sorted([*zip(self.lines, self.rows, strict=True), *gaps])
            self.lines, self.rows = [line for line, _ in pairs], [row for _, row in pairs]
        columns = columns_in(self.rows, len(headings or ()))
        names = [cell.strip() for cell in headings or ()]
        names += [""] * (len(columns) - len(names))
        is_used = [bool(name) or any(texts) for name, texts in zip(names, columns, strict=True)]
        if headings is None:
            is_used = [used or place < named for place, used in enumerate(is_used)]
        kept = None if headings is None else list(compress(names, is_used))
        return Layout(kept, self._heading_line, list(compress(columns, is_used)), self.lines)
