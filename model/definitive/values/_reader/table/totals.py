"""Rows of totals, which would count twice in a sum if they were taken for data."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from definitive.values._reader.cell.characters import excerpt
from definitive.values._reader.cell.questions import Answers, ask
from definitive.values._reader.cell.read import sort_of

T = TypeVar("T")

# The word may have others round it, as in "Sous-total", "Total général" and "North Ergebnis".
_TOTAL = r"(?:sub|zwischen|gesamt|teil|end|eind|del)?(?:tota+l(?:s|e|es|i|t)?|summe|ergebnis)"
# These are labels only by themselves.
_WORDS = (
    *("sum", "summa", "suma", "soma", "somma", "somme", "gesamt", "insgesamt", "average", "mean"),
    *("i alt", "razem", "celkem", "yhteensä", "összesen", "toplam", "итого", "всего"),
    *("合計", "合计", "小計", "小计", "總計", "総計", "总计", "합계", "소계"),
)
_LABEL = re.compile(
    rf"(?:\w{{1,5}}[- ])?{_TOTAL}\b.{{0,30}}|.{{1,30}} {_TOTAL}:?|(?:{'|'.join(_WORDS)}):?",
    re.IGNORECASE,
)
# Looking for these in a whole column at once is far quicker than trying each cell.
_STEMS = ("tota", "ergebnis", *_WORDS)
_LARGEST_GROUP = 1_000
_CHOICES = {True: "Leave out the totals", False: "Keep them as data"}


def labelled_totals(
    columns: Sequence[Sequence[str]], lines: Sequence[int], answers: Answers, known: Collection[str]
) -> set[int]:
    """The rows to leave out, of those that begin with such as "Total" and then have a number.

    The `known` texts are in the table already, and so have been taken for data before.
    """
    found: dict[int, str] = {}
    for place, texts in enumerate(columns):
        # A label has numbers to its right.
        whole = "\n".join(texts).lower() if place < len(columns) - 1 else ""
        if not any(stem in whole for stem in _STEMS):
            continue
        labels = {text for text in set(texts) if _LABEL.fullmatch(text) and text not in known}
        for row, text in enumerate(texts if labels else ()):
            if text not in labels:
                continue
            # A row of totals has nothing before its label, unless that is the name of its group.
            is_first = sum(bool(other[row]) for other in columns[:place]) <= (
                text.lower().rstrip(":") not in _WORDS
            )
            if is_first and any(sort_of(other[row]) == "number" for other in columns[place + 1 :]):
                found.setdefault(row, text)
    if not found or len(found) == len(lines):
        return set()
    first = min(found)
    more = f", like {len(found) - 1:,} more" if len(found) > 1 else ""
    message = (
        f"Line {lines[first]:,} ({excerpt(found[first])}) seems to hold totals{more}. "
        "As data, they would count twice in a sum."
    )
    return set(found) if ask(answers, "leave_out_totals", message, _CHOICES) else set()


def without(items: Sequence[T], rows: Collection[int]) -> Sequence[T]:
    return [item for row, item in enumerate(items) if row not in rows] if rows else items


def summed_rows(
    columns: Sequence[Sequence[Any]], lines: Sequence[int], answers: Answers
) -> set[int]:
    """The rows to leave out, of those whose numbers are the sums of others, by any label."""
    numeric = [cells for cells in columns if type(cells[-1]) in (int, float) and cells[-1]]
    found = [_sums_in(cells) for cells in numeric]
    counts = [sum(sums.values()) for sums in found]
    # 1, 2, 3 adds up too, so a few small numbers are not enough without some other sign.
    if any(cells[-1] is None and cells[0] is not None for cells in columns):
        is_likely = max(counts, default=0) >= 2
    else:
        is_likely = min(counts, default=0) >= 2 and sum(counts) >= 3
    if not is_likely:
        return set()
    rows = set.intersection(*(set(sums) for sums in found if sums))
    line, more = lines[min(rows)], f", like {len(rows) - 1:,} more" * (len(rows) > 1)
    message = (
        f"Line {line:,} seems to hold the totals of the lines above it{more}. "
        "As data, they would count twice in a sum."
    )
    # An answer about rows that are labelled as totals says nothing of these.
    return rows if ask(answers, "leave_out_sums", message, _CHOICES) else set()


def _sums_in(cells: Sequence[Any]) -> dict[int, int]:
    """If the last cell is a sum: the row of each sum, with how many numbers it adds up."""
    above = list(filter(None, cells[:-1]))
    try:
        if _is_sum(cells[-1], math.fsum(above)):
            return {len(cells) - 1: len(above)}
    except (TypeError, OverflowError):
        return {}
    sums: dict[int, int] = {}
    whole, part, count = 0.0, 0.0, 0
    for row, cell in enumerate(cells):
        if count > _LARGEST_GROUP:
            return {}
        if count >= 2 and cell and _is_sum(cell, part):
            sums[row], whole, part, count = count, whole + part, 0.0, 0
        elif row == len(cells) - 1:
            # A grand total comes straight after the last subtotal.
            return sums | {row: 0} if sums and not count and _is_sum(cell, whole) else {}
        elif cell:
            part, count = part + cell, count + 1
    return sums


def _is_sum(cell: float, total: float) -> bool:
    # Numbers that were rounded for show may miss their total by a little.
    return math.isclose(total, cell, rel_tol=1e-4)
