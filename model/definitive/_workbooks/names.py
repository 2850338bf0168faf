"""Choosing names for cells and sheets that a spreadsheet accepts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import count

# What would be read as a cell, as a truth, or as one of Excel's own names.
_TAKEN = re.compile(
    r"\d.*|[a-z]{1,3}\d+|r?c?|(?:rc?|c)\d.*|true|false"
    r"|database|criteria|extract|(?:print_|auto_|_xl).*",
    re.IGNORECASE,
)
_NOT_IN_A_TITLE = re.compile(r"[\[\]:*?/\\\0-\x1f\ud800-\udfff\ufffe-\U0010ffff]")
# A quote would end the title in a formula, and XlsxWriter would take IFS( in it for a function.
_IN_A_TITLE = str.maketrans({"'": "\u2019", '"': "\u201d", "(": " ("})
_LONGEST_NAME, _LONGEST_TITLE = 200, 31


def _is_a_letter(character: str) -> bool:
    return character.isalpha() and character <= "\uffff"


class Namer:
    """Gives out names that differ in more than case."""

    def __init__(self, *taken: str) -> None:
        self._taken = {name.casefold() for name in taken}
        # For each name that has been asked for, the numbers that are yet to be tried after it.
        self._numbers: dict[str, Iterator[int]] = {}

    def _unused(self, ended: Callable[[str], str], between: str) -> str:
        numbers = self._numbers.setdefault(ended("").casefold(), count(1))
        endings = (f"{between}{n}" if n > 1 else "" for n in numbers)
        name = next(name for name in map(ended, endings) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

    def name(self, observable: str) -> str:
        """A defined name: `plan.interest` is plan_interest, and `a11` is _a11."""
        word = "".join(c if _is_a_letter(c) or c in "0123456789" else "_" for c in observable)
        word = "_" * bool(_TAKEN.fullmatch(word)) + word[:_LONGEST_NAME]
        return self._unused(lambda ending: word + ending, "_")

    def title(self, label: str) -> str:
        """The title of a sheet."""
        words = " ".join(_NOT_IN_A_TITLE.sub(" ", label).translate(_IN_A_TITLE).split()) or "Table"
        return self._unused(lambda end: words[: _LONGEST_TITLE - len(end)].strip() + end, " ")
