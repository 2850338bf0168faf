"""Reading a block of cells that is pasted into a table that has data already."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

from definitive.values._descriptions import Description
from definitive.values._reader.cell.characters import excerpt
from definitive.values._reader.cell.context import Held
from definitive.values._reader.cell.questions import Answers, ask
from definitive.values._reader.column.read import read_columns
from definitive.values._reader.column.source import Source
from definitive.values._reader.table.layout import find_layout
from definitive.values._reader.table.row_lengths import require_even_rows
from definitive.values._reader.table.split import (
    Split,
    ask_for_separator,
    columns_in,
    first_line,
    has_value,
    likeliest_separator,
    likely_gap,
    prepared,
    split,
)
from definitive.values._reader.table.totals import labelled_totals, without

_ROWS_SEARCHED = 40


class Target(NamedTuple):
    """A column of the table that is pasted into."""

    name: str
    label: str
    cells: Sequence[Any]
    about: Description


class Block(NamedTuple):
    height: int
    # By the place of each column in the table: its cells by row, less those that were left empty.
    cells: dict[int, dict[int, Any]]
    formats: dict[int, str | None]
    # Whether it was one value, which has filled the selection.
    is_filling: bool


class _Texts(NamedTuple):
    # By the place of each column in the table, which may be past its last.
    columns: dict[int, Sequence[str]]
    lines: Sequence[int]
    separator: str


def read_block(
    text: str, targets: Sequence[Target], rows: range, columns: range, answers: Answers
) -> Block:
    """What a text gives when it is pasted over these selected rows and columns."""
    texts, lines, separator = _texts(text, targets, columns.start, answers)
    if max(texts) >= len(targets):
        raise ValueError(
            f"Nothing was pasted: that has {len(texts)} columns, and there is room for "
            f"{len(targets) - columns.start} from here."
        )
    if is_filling := len(texts) == len(lines) == 1 and lines[0] == 1:
        texts = dict.fromkeys(columns, [*texts[columns.start]] * max(1, len(rows)))
        lines = [1] * max(1, len(rows))
    span = range(rows.start, rows.start + len(lines))
    helds = {place: Held(targets[place].cells, targets[place].about, span) for place in texts}
    known = {text for held in helds.values() for text in held.copies}
    gone = labelled_totals([*texts.values()], lines, answers, known)
    lines = without(lines, gone)
    sources = [
        Source(targets[place].label, without(texts[place], gone), lines, held, answers)
        for place, held in helds.items()
    ]
    cells, formats = {}, {}
    for place, source, read in zip(texts, sources, read_columns(sources, separator), strict=True):
        cells[place] = dict(compress(enumerate(read.cells, rows.start), source.texts))
        formats[place] = read.format if source.held.sort is None else None
    return Block(len(lines), cells, formats, is_filling)


def _texts(text: str, targets: Sequence[Target], first: int, answers: Answers) -> _Texts:
    """A block that lacks the table's headings is taken as it stands, empty rows and all."""
    text, named = prepared(text)
    likeliest = named or likeliest_separator(text)
    try:
        cut = split(text, likeliest)
    except ValueError:
        if named or likeliest == "\t":
            raise
        cut = split(text, "\t")
    if not named and (gap := _gap(text, targets, first, answers)):
        cut, named = split(text, gap), gap
    if headed := _under_headings(cut, targets, first, answers):
        return headed
    if (
        cut.separator != "\t"
        and not named
        and not _is_separated(text, cut, targets[first:], answers)
    ):
        cut = split(text, "\t")
    if cut.separator != "\t":
        filled = list(map(any, cut.rows))
        rows, lines = list(compress(cut.rows, filled)), list(compress(cut.lines, filled))
        require_even_rows(Split(rows, lines, cut.separator), None, answers)
    columns = columns_in(cut.rows or [()], 1)
    while len(columns) > len(targets) - first and not any(columns[-1]):
        columns.pop()
    return _Texts(dict(enumerate(columns, first)), cut.lines or [1], cut.separator)


def _gap(text: str, targets: Sequence[Target], first: int, answers: Answers) -> str | None:
    """The spaces that separate its columns, if any do. Text often has spaces of its own."""
    if len(targets) - first < 2 or not (gap := likely_gap(text)):
        return None
    top = text.lstrip().split("\n", 1)[0].split()
    is_headed = len(set(map(_Places(targets).of, top)) - {None}) > 1
    if gap == " " and not is_headed and Held(targets[first].cells).sort == "text":
        return None
    return gap if ask_for_separator(gap, first_line(text), answers) == gap else None


def _is_separated(text: str, cut: Split, targets: Sequence[Target], answers: Answers) -> bool:
    """Spreadsheets copy with tabs. So commas are part of the values, unless they look otherwise."""
    mark, lines = (
        cut.separator,
        list(filter(None, map(str.strip, text.splitlines()[:_ROWS_SEARCHED]))),
    )
    marked = [line for line in lines if mark in line]
    if len(targets) < 2 or 2 * len(marked) < len(lines) or max(map(len, cut.rows)) < 2:
        return False
    # Each line may be one number with its commas, or a copy of a cell that is there already.
    copies = Held(targets[0].cells).copies
    if all(has_value(line, "\t") or line in copies for line in marked):
        return False
    # In a name or a sentence, such as Lee, Jo, a space comes after the comma.
    is_likely = any(has_value(line, mark) or f"{mark} " not in line for line in marked)
    return is_likely and ask_for_separator(mark, first_line(text), answers) == mark


class _Places:
    """The place of each column of the table, by its name or its label."""

    def __init__(self, targets: Sequence[Target]) -> None:
        pairs = [(name, n) for n, t in enumerate(targets) for name in (t.name, t.label)][::-1]
        self._exact, self._loose = dict(pairs), {name.lower(): n for name, n in pairs}

    def of(self, heading: str) -> int | None:
        """Letter case counts only where it tells two columns apart."""
        heading = " ".join(heading.split())
        return self._exact.get(heading, self._loose.get(heading.lower()))


def _under_headings(
    cut: Split, targets: Sequence[Target], first: int, answers: Answers
) -> _Texts | None:
    """The pasted columns, each under its own heading, or None if they have no headings."""
    places = _Places(targets)
    for start, row in enumerate(cut.rows[: min(_ROWS_SEARCHED, len(cut.rows) - 1)]):
        filled = [cell.strip() for cell in row if cell.strip()]
        found = {place for cell in filled if (place := places.of(cell)) is not None}
        # One word that happens to be a column's name says little, except at the top of that column.
        if len(found) > 1 or (found == {first} and not start and places.of(row[0]) == first):
            break
    else:
        return None
    if len(found) < len(filled):
        message = (
            f"Line {cut.lines[start]} has {excerpt(', '.join(row))}. Are those headings, or data?"
        )
        if not ask(answers, "headings", message, {True: "Headings", False: "A row of data"}):
            return None
    if len(row) == 1:
        return _Texts(
            dict(enumerate(columns_in(cut.rows[1:], 1), first)), cut.lines[1:], cut.separator
        )
    layout = find_layout(Split(cut.rows[start:], cut.lines[start:], cut.separator), answers, filled)
    columns: dict[int, Sequence[str]] = {}
    for n, (heading, texts) in enumerate(zip(layout.headings or (), layout.columns, strict=True)):
        if (place := places.of(heading)) is not None and place not in columns:
            columns[place] = texts
            continue
        # It may go where it falls, if that place is free.
        place, choices = first + n, {"out": "Leave that column out"}
        if place < len(targets) and place not in found and place not in columns:
            choices["in"] = f"Put it in {targets[place].label}"
        what = f"the heading {excerpt(heading)}" if heading else "no heading"
        message = (
            f"Line {cut.lines[start]}: column {n + 1} has {what}, and the table has no such "
            "column. Add one first, or choose what to do with it."
        )
        if ask(answers, "leave_out_columns", message, choices, str(n + 1)) == "in":
            columns[place] = texts
    return _Texts(columns, layout.lines, cut.separator)
