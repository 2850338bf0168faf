"""Reading what is typed in a field that takes any value: a number, a date, or else Python."""

import enum
import itertools
import re
from typing import Final

from definitive.values._reader.cell.characters import LONGEST_VALUE, plain
from definitive.values._reader.cell.dates import NoDateError, date_in_words, read_date
from definitive.values._reader.cell.numbers import read_number
from definitive.values._reader.cell.questions import Question, which


class _Unread(enum.Enum):
    NOT_READ = enum.auto()


NOT_READ: Final = _Unread.NOT_READ


_PYTHON_NUMBER = r"(?:0|[1-9]\d*)(?:\.\d*)?"
_PAIR = re.compile(rf"[-+]?{_PYTHON_NUMBER}(?:,{_PYTHON_NUMBER})+")
# These are numbers to the reader, but Python has its own use for (30), 5- and EUR -5.
_PYTHON = re.compile(r"\([\d.]+(?:,\d\d?)?\)|.*-|.*[^\W\d_]{2}.*")
_SUM = re.compile(r"\w+(?: ?[-/] ?\w+)+")
_NAME_AND_NUMBER = re.compile(r"[a-z]+, ?\d+|\d+, ?[a-z]+")
_CARET = re.compile(r"(?<=[\w.)\]]) ?\^ ?(?=[-+\w.(])")


def read_value(text: str) -> object:
    """The number, date or bool in a field that may hold anything, or else `NOT_READ`."""
    if len(text) > LONGEST_VALUE:
        return NOT_READ
    text = plain(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        number = read_number(text)
    except ValueError:
        _ask_about_carets(text)
        if _NAME_AND_NUMBER.fullmatch(text):  # A pair, though the name be `may`.
            return NOT_READ
        return _date_or_sum(text) if _SUM.fullmatch(text) else _date_if_shaped(text)
    if _PYTHON.fullmatch(text):
        return NOT_READ
    _ask_about_commas(text, number)
    return number


def _ask_about_commas(text: str, number: float) -> None:
    """Python reads `1,5` and `(1,200)` as pairs, and someone may well mean that."""
    inner = text.removeprefix("(").removesuffix(")")
    if not _PAIR.fullmatch(inner):
        return
    if inner != text or (isinstance(number, float) and "." not in text):
        items = f"({inner.replace(',', ', ')})"
        kind = "pair" if inner.count(",") == 1 else "values"
        raise which(text, (f"the number {number}", str(number)), (f"the {kind} {items}", items))


def _ask_about_carets(text: str) -> None:
    # With quotes, braces or a comment, the caret may be in text or between sets.
    if not _CARET.search(text) or re.search(r"""["'{#]""", text):
        return
    # Brackets round the whole are how to say that exclusive or is meant.
    depths = itertools.accumulate({"(": 1, ")": -1}.get(mark, 0) for mark in text[:-1])
    if all(depths):
        return
    power = _CARET.sub(" ** ", text)
    if "^" in power:
        return
    words = f"the power {power}"
    if small := re.fullmatch(r"([1-9]\d?) \*\* (\d)", power):
        words = f"{int(small[1]) ** int(small[2])} ({words})"
    raise which(text, (words, power), ("Python's exclusive or", f"({_CARET.sub(' ^ ', text)})"))


def _date_if_shaped(text: str) -> object:
    try:
        return read_date(text)
    except NoDateError:
        return NOT_READ


def _date_or_sum(text: str) -> object:
    """`25/12/2026` is a date, `100/10/2` and `march-1` are arithmetic, and `1200/12/4` either."""
    parts = re.split(r"[-/]", text)
    if len(parts) != 3 or " " in text:
        return NOT_READ
    if not all(part.isdecimal() for part in parts):
        return _date_if_shaped(text)
    spaced = re.sub(r"0*(\d+)", r"\1", re.sub(r"[-/]", r" \g<0> ", text))
    likely_year = any(1900 <= int(part) < 2200 for part in parts)
    padded = any(re.fullmatch(r"0\d", part) for part in parts)  # Python refuses 03.
    try:
        date = read_date(text)
    except Question:
        raise
    except NoDateError:
        return NOT_READ
    except ValueError as error:
        if likely_year or padded:
            raise ValueError(f"{error} For arithmetic, use spaces: {spaced}") from None
        return NOT_READ
    if likely_year or padded or text == str(date):
        return date
    raise which(text, (date_in_words(date), str(date)), (f"the arithmetic {spaced}", spaced))
