"""Rows that have a value too many, or too few."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from definitive.values._reader.cell.questions import Answers, ask
from definitive.values._reader.table.split import Row, Split


def reach(row: Sequence[str]) -> int:
    """How many cells it has, up to the last that is filled."""
    return max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)


def require_even_rows(split: Split, headings: Row | None, answers: Answers) -> None:
    """In a row with a value too many or too few, the others may be in the wrong columns."""
    lengths = Counter(map(len, split.rows))
    if not lengths:
        return
    usual = lengths.most_common(1)[0][0]
    width = usual if headings is None else len(headings)
    least = usual if headings is None else reach(headings)
    if lengths.keys() <= {width, least}:
        return
    norm = f"{'most lines have' if headings is None else 'the headings have'} {least}"
    doubt = None
    for line, row in zip(split.lines, split.rows, strict=True):
        if len(row) > width and reach(row) > least:
            raise ValueError(
                f"Line {line:,} has {reach(row)} values, and {norm}. {_remedy(split.separator)}"
            )
        if doubt is None and (len(row) < least or len(row) > max(width, usual)):
            doubt = line, len(row)
    if doubt is not None:
        line, length = doubt
        message = (
            f"Line {line:,} has {length} value{'s' * (length != 1)}, and {norm}. "
            "Are those that it has in the right columns?"
        )
        ask(answers, "uneven_rows", message, {True: "Yes, and leave the rest blank"})


def _remedy(mark: str) -> str:
    if mark.isspace():
        return "Give each column a heading."
    return (
        f'Put quotes round a value that has "{mark}" in it, as in "1{mark}200", '
        "or give each column a heading."
    )
