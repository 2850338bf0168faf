"""The texts of one column, with what is needed to ask about them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from definitive.values._reader.cell.characters import excerpt
from definitive.values._reader.cell.context import Held
from definitive.values._reader.cell.questions import Answers, ask

A = TypeVar("A")

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_SUBJECTS = {
    "dates": {"date", "dated", "datum", "dob", "at", "on"},
    "codes": {"id", "no", "nr", "number", "code", "zip", "section", "version"},
    "sums": {"salary", "pay", "price", "cost", "amount"},
}


def speaks_of(heading: str, *subjects: str) -> bool:
    words = {word.lower() for word in _WORD.findall(heading)}
    return any(words & _SUBJECTS[subject] for subject in subjects)


class KeptAsText(Exception):
    """The column turns out to be text, or the answer to a question has said that it is."""


@dataclass
class Source:
    label: str
    texts: Sequence[str]
    # The line on which each text's row begins, from 1.
    lines: Sequence[int]
    held: Held
    answers: Answers

    def quote(self, text: str) -> str:
        """The opening of a message about the first cell that has this text."""
        return f"{self.label}, line {self.line_of(text):,}: {excerpt(text)}"

    def line_of(self, text: str) -> int:
        return self.lines[self.texts.index(text)]

    def ask(self, keyword: str, message: str, choices: Mapping[A, str]) -> A:
        """A question about this column alone."""
        return ask(self.answers, keyword, message, choices, self.label)

    def ask_or_keep(self, keyword: str, message: str, choices: Mapping[str, str]) -> str:
        """Ask, and offer also to keep the column as text, unless it holds values already."""
        if self.held.sort is None:
            choices = {**choices, "text": "Keep the column as text"}
        if (answer := self.ask(keyword, message, choices)) == "text":
            raise KeptAsText
        return answer


class Evidence(NamedTuple):
    """What the whole table says about how its numbers and dates are written."""

    # The decimal marks, and the orders of day and month, of cells that have only one meaning.
    marks: set[str]
    orders: set[bool]
    separator: str

    @property
    def mark(self) -> str | None:
        """The decimal mark, if all that speaks of one agrees."""
        if not self.marks:
            return "." if self.separator == "," else None
        # Semicolons are used where the comma is the decimal mark, so they cast doubt on a point.
        marks = self.marks | ({","} if self.separator == ";" else set())
        return next(iter(marks)) if len(marks) == 1 else None


class Reading(NamedTuple):
    # What each text of a column stands for.
    values: dict[str, Any]
    format: str | None = None
