"""Cutting a text into rows of cells, and finding the separator to cut it at."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate, chain, islice
from typing import Literal, NamedTuple

from definitive.errors import LimitError
from definitive.values._reader.cell.characters import tidied
from definitive.values._reader.cell.questions import Answers, ask
from definitive.values._reader.cell.read import sort_of

MOST_CHARACTERS, MOST_CELLS, MOST_COLUMNS = 100_000_000, 5_000_000, 16_384
# Where two would do equally well the earlier is taken, since it is the rarer inside a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_CHARACTERS_SAMPLED, _LINES_SAMPLED, _CELLS_SAMPLED = 200_000, 100, 100

# Columns that are lined up have two spaces or more between them, and may have one inside a cell.
_GAPS = {"  ": re.compile("  +"), " ": re.compile(" +")}
# A comma between digits may be a decimal mark.
_ANY_SEPARATOR = re.compile(r"[\t;|]|(?<!\d),|,(?!\d)")
_LINE_END = re.compile(r"\r\n?|\n")
# Excel's way to name the separator, and the fences that a chat puts round a block of text.
_NAMED = re.compile(r'\A"?sep=([^\r\n"])"?[\t;,| ]*(?=[\r\n])', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*[ \t]*(?=[\r\n]|\Z)", re.MULTILINE)
# Marks that are likely to be within a value: in Lee, Jo or in 1,5.
_IN_A_VALUE = re.compile(r"[,;] |(?<=\d),(?=\d)")
_QUOTED = re.compile(r'(?:^|(?<=[\t;|,\r])) *"(?:[^"]|"")*+"(?= *(?:[\t;|,\r]|$))', re.MULTILINE)


# The collector of garbage soon stops looking at a tuple of texts, but never at a list.
Row = tuple[str, ...]


class Split(NamedTuple):
    rows: list[Row]
    # The line on which each row begins, from 1. A quoted cell may run over several.
    lines: Sequence[int]
    separator: str


def prepared(text: str) -> tuple[str, str | None]:
    """The text less what is wrapped round it, and the separator if it names one.

    What is taken out leaves an empty line, so that the others keep their numbers.
    """
    if len(text) > MOST_CHARACTERS:
        raise LimitError(f"That has more than {MOST_CHARACTERS:,} characters. Read it in parts.")
    text = tidied(text)
    if text.lstrip().startswith("```"):
        text = _FENCE.sub("", text)
    named = _NAMED.match(text)
    return (text[named.end() :], named[1]) if named else (text, None)


def likeliest_separator(text: str) -> str:
    """The one that most lines have, and have equally often. A tab, if they have none."""
    lines = [line for line in _first_lines(text) if line.strip()]

    def score(mark: str) -> int:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        # Whoever uses tabs may have any of the others in every line.
        is_tabbed = mark == "\t" and 2 * counts.total() > len(lines)
        return counts.total() + max(counts.values(), default=0) + 2 * len(lines) * is_tabbed

    def count_between_values(mark: str) -> int:
        return sum(_IN_A_VALUE.sub("", line).count(mark) for line in lines)

    return max(SEPARATORS, key=lambda mark: (score(mark), count_between_values(mark)))


def find_separator(text: str, answers: Answers, names: Collection[str]) -> str:
    """A tab serves for a single column too, whose cells may well have commas in them.

    `names` are the headings of the table that the text is pasted into, if any.
    """
    if (gap := likely_gap(text)) and ask_for_separator(gap, first_line(text), answers) == gap:
        return gap
    mark = likeliest_separator(text)
    if mark == "\t":
        return mark
    lines = _first_lines(text)
    filled = [line for line in lines if line.strip()]
    marked = [line for line in filled if mark in line]
    if any(f'""{mark}' in line or f'{mark}""' in line for line in marked):
        return mark  # Only a separator stands next to a quoted cell.
    are_values = all(sort_of(line.strip()) != "text" for line in marked)
    has_values = any(has_value(line, mark) for line in marked)
    if are_values:
        if len(marked) < len(filled):
            return "\t"  # Numbers such as 1,200, under a heading or beside smaller ones.
    elif mark in filled[0]:
        # Names such as Smith, Jo may be meant for one column of a table that has its headings.
        known = {name.lower() for name in names}
        is_headed = any(cell.strip(' "').lower() in known for cell in filled[0].split(mark))
        if has_values or is_headed or not names or f"{mark} " not in filled[0]:
            return mark
    else:
        # The first line is either a title over a table, or the heading of a single column.
        is_set_apart = not lines[lines.index(marked[0]) - 1].strip()
        if is_set_apart or filled[0].startswith("#") or has_values:
            return mark
        if 2 * len(marked) < len(filled):
            return "\t"
    return ask_for_separator(mark, lines.index(marked[0]) + 1, answers)


def likely_gap(text: str) -> str | None:
    """The spaces that may separate the columns, if nothing else does."""
    lines = [line.strip() for line in _first_lines(text) if line.strip()]
    if len(lines) < 2 or any(_ANY_SEPARATOR.search(line) for line in lines):
        return None
    for gap, spaces in _GAPS.items():
        rows = [spaces.split(line) for line in lines]
        width = Counter(map(len, rows[1:])).most_common(1)[0][0]
        # One word straight over the data is the heading of a single column.
        if width < 2 or (len(rows[0]) < 2 and _is_several(lines[1], rows[1])):
            continue
        pairs = zip(lines[1:], rows[1:], strict=True)
        if (
            2 * sum(len(row) == width and _is_several(line, row) for line, row in pairs)
            >= len(lines) - 1
        ):
            return gap
    return None


def _is_several(line: str, cells: list[str]) -> bool:
    """Whether it may be several values. 1 150 may, but not 15 Jan 2026 or 5 EUR."""
    sorts = {sort_of(cell) for cell in cells[:_CELLS_SAMPLED]}
    return sorts == {"number"} or (sorts != {"text"} and sort_of(line) == "text")


def first_line(text: str) -> int:
    """The number of the first line that is not empty."""
    return next((n for n, line in enumerate(_first_lines(text), 1) if line.strip()), 1)


def is_one_value(text: str) -> bool:
    """Whether a text is plainly meant for a single cell."""
    if "\t" in text or len(text.strip().splitlines()) > 1:
        return False
    return not _ANY_SEPARATOR.search(text) or sort_of(text.strip()) != "text"


def ask_for_separator(mark: str, line: int, answers: Answers) -> str:
    name = SEPARATORS.get(mark, "spaces")
    message = f"Do the {name} in line {line:,} separate columns, or are they part of the values?"
    return ask(
        answers, "separator", message, {mark: f"Split at the {name}", "\t": "Keep one column"}
    )


def has_value(line: str, mark: str) -> bool:
    """Whether some cell of a line is a number, a date or a truth."""
    return any(sort_of(cell.strip()) != "text" for cell in line.split(mark)[:_CELLS_SAMPLED])


def _first_lines(text: str) -> list[str]:
    """With each quoted cell reduced to its quotes, so that no separator is counted inside one."""
    sample = text[:_CHARACTERS_SAMPLED]
    return _LINE_END.split(_QUOTED.sub('""', sample), _LINES_SAMPLED)[:_LINES_SAMPLED]


def split(text: str, separator: str) -> Split:
    if separator in _GAPS:
        return split(_with_tabs(text, _GAPS[separator]), "\t")._replace(separator=separator)
    # This counts the separators inside quotes too, but it refuses a vast text before any work.
    _require_room(text.count(separator) + max(text.count("\n"), text.count("\r")), 1)
    try:
        rows, last = _rows(text, separator, csv.QUOTE_MINIMAL)
    except ValueError:
        if separator == "\t":
            # A spreadsheet copies "Big" box as it stands, so its quotes are mere characters.
            rows, last = _rows(text, separator, csv.QUOTE_NONE)
        else:
            padding = re.compile(rf'" +(?=[{re.escape(separator)}\r\n]|\Z)')
            rows, last = _rows(padding.sub('"', text), separator, csv.QUOTE_MINIMAL)
    width = max(map(len, rows), default=0)
    if width > MOST_COLUMNS:
        raise LimitError(f"That has more than {MOST_COLUMNS:,} columns. Read it in parts.")
    _require_room(len(rows), width)
    return Split(rows, range(1, last + 1) if last == len(rows) else _starts(rows)[:-1], separator)


def _with_tabs(text: str, spaces: re.Pattern[str]) -> str:
    given = _LINE_END.split(text)
    lines = [spaces.sub("\t", line.strip()) for line in given]
    filled = list(islice((n for n, line in enumerate(lines) if line), 2))
    # pandas prints no heading over the first column.
    if len(filled) == 2 and given[top := filled[0]].startswith(" "):
        lines[top] = (
            "\t" * (lines[filled[1]].count("\t") == lines[top].count("\t") + 1) + lines[top]
        )
    return "\n".join(lines)


def columns_in(rows: Sequence[Row], width: int) -> list[list[str]]:
    """At least `width` columns. Rows that are too short are filled out with blanks."""
    lengths = set(map(len, rows))
    width = max({width, *lengths})
    if lengths != {width}:
        rows = [row + ("",) * (width - len(row)) for row in rows]
    cells = list(map(str.strip, chain.from_iterable(rows)))
    return [cells[place::width] for place in range(width)]


def _require_room(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise LimitError(f"That has more than {MOST_CELLS:,} cells. Read it in parts.")


def _rows(text: str, separator: str, quoting: Literal[0, 3]) -> tuple[list[Row], int]:
    """The rows, and the number of the last line."""
    lines = io.StringIO(text, newline="")
    rows: list[Row] = []
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    try:
        rows.extend(map(tuple, reader))
    except csv.Error as error:
        line = _starts(rows)[-1]
        if "field limit" in str(error):
            raise ValueError(
                f"Line {line:,} has a value of more than {csv.field_size_limit():,} characters, "
                "or a quote mark that is never closed. Shorten the value, or close the quote."
            ) from None
        raise ValueError(
            f"Line {line:,} has a quote mark that is not closed at the end of its value. "
            'Inside a quoted value, write each quote mark twice, as in "a ""big"" box".'
        ) from None
    return rows, reader.line_num


def _starts(rows: list[Row]) -> list[int]:
    """The line on which each row begins, and then the line after them all."""
    heights = (1 + len(_LINE_END.findall(" ".join(row))) for row in rows)
    return list(accumulate(heights, initial=1))
