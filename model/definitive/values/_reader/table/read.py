"""Reading a whole text as a new table."""

from __future__ import annotations

from collections.abc import Mapping

from definitive.values._data import column_name
from definitive.values._reader.cell.characters import excerpt
from definitive.values._reader.cell.context import Held
from definitive.values._reader.cell.questions import Answers, ask
from definitive.values._reader.column.read import Column, read_columns
from definitive.values._reader.column.source import Source
from definitive.values._reader.table.layout import Layout, find_layout
from definitive.values._reader.table.split import find_separator, prepared, split
from definitive.values._reader.table.totals import labelled_totals, summed_rows, without


def read_table(
    text: str, answers: Answers, existing: Mapping[str, Held] | None = None
) -> dict[str, Column]:
    """The columns of a text, by name.

    The `existing` columns of a table that has no data yet lend their names, where the text has no
    headings or spells them in another case.
    """
    existing = existing or {}
    text, separator = prepared(text)
    separator = separator or find_separator(text, answers, existing)
    layout = find_layout(split(text, separator), answers, existing)
    names = _names(layout, list(existing), answers)
    gone = labelled_totals(layout.columns, layout.lines, answers, ())
    lines = without(layout.lines, gone)
    sources = [
        Source(name, without(texts, gone), lines, existing.get(name) or Held(), answers)
        for name, texts in zip(names, layout.columns, strict=True)
    ]
    columns = read_columns(sources, separator)
    if lines and (gone := summed_rows([column.cells for column in columns], lines, answers)):
        # A label may have been the one odd cell of a column, so all is read again without them.
        for source in sources:
            source.texts, source.lines = without(source.texts, gone), without(lines, gone)
        columns = read_columns(sources, separator)
    return dict(zip(names, columns, strict=True))


def _names(layout: Layout, existing: list[str], answers: Answers) -> list[str]:
    width, line = len(layout.columns), layout.heading_line
    headings = layout.headings or [*existing, *[""] * width][:width]
    spellings = {name.lower(): name for name in existing if name not in headings}
    names: dict[str, int] = {}
    for place, heading in enumerate(headings, 1):
        try:
            name = column_name(heading or f"column {place}")
        except ValueError as error:
            raise ValueError(f"Line {line}, column {place}: {error}") from None
        if name not in existing:
            name = spellings.pop(name.lower(), name)
        if name in names:
            message = (
                f"Line {line}: columns {names[name]} and {place} have the same heading, "
                f"{excerpt(name)}. Rename one, or number them."
            )
            ask(answers, "number_headings", message, {True: f"Call the second {name} {place}"})
        while name in names:
            name = f"{name} {place}"
        names[name] = place
    return list(names)
