"""Reads numbers and dates as people type them, and asks where a text could mean two things."""

import datetime
import enum
import itertools
import math
import re
import unicodedata
from decimal import Decimal
from typing import Final

LONGEST = 400  # Characters: room for the largest float, written out in full.


class AmbiguousError(ValueError):
    """A question. Each choice is the words for a button, and a clear text to type instead."""

    def __init__(self, question: str, choices: list[tuple[str, str]]) -> None:
        super().__init__(question, choices)
        self.choices = choices

    def __str__(self) -> str:
        return str(self.args[0])


class _Unread(enum.Enum):
    NOT_READ = enum.auto()


NOT_READ: Final = _Unread.NOT_READ


def _which(text: str, *choices: tuple[str, str]) -> AmbiguousError:
    meanings = " or ".join(words for words, _ in choices)
    return AmbiguousError(f"Does {text} mean {meanings}?", list(choices))


def _plain(text: str) -> str:
    """The text with one kind of digit, space, minus and apostrophe."""
    return " ".join("".join(map(_plain_character, text)).split())


def _plain_character(character: str) -> str:
    # Unicode's own normal forms will not do: they turn two squared into 22.
    if character.isdecimal():
        return str(int(character))
    if "\uff01" <= character <= "\uff5e":  # The full-width twins of ASCII.
        return chr(ord(character) - 0xFF01 + ord("!"))
    if character in "\u2010\u2011\u2012\u2013\u2212\ufe63":
        return "-"
    if character in "\u2019\u02bc":
        return "'"
    # Pasting brings invisible marks with it.
    return "" if unicodedata.category(character) == "Cf" else character


# Numbers

_GROUPED = r"""
    [1-9]\d{0,2} (?P<separator>[,.'\ ]) \d{3} (?:(?P=separator)\d{3})*
  | [1-9]\d? (?:,\d\d)+ ,\d{3}  # As in India.
  | \d+ (?:_\d+)+
"""
_EXPONENT = r"(?:e(?P<exponent>[-+]?\d+))?"
# The first that fits is taken, so 1.200 has a decimal point and 1,200 has no decimal comma.
_DIGITS = [
    re.compile(form + _EXPONENT, re.VERBOSE | re.IGNORECASE)
    for form in (
        r"(?=\.?\d) (?P<whole>\d*) (?:(?P<point>\.) (?P<fraction>(?:\d+(?:_\d+)*)?))?",
        rf"(?P<whole>{_GROUPED}) (?:(?P<point>[.,]) (?P<fraction>\d*))?",
        r"(?P<whole>\d*) (?P<point>,) (?P<fraction>\d+)",
    )
]


def read_number(text: str) -> int | float:
    """The number in a number field, such as `1,200`, `0,25`, `5%` or `-$5`."""
    if len(text) > LONGEST:
        raise ValueError("That is too long to be a number.")
    text = _plain(text)
    if not text:
        raise ValueError("Type a number.")
    rest, currency = _without_currency(text)
    bracketed = rest.startswith("(") and rest.endswith(")")
    sign = "-" if bracketed else rest[:1] if rest.startswith(("-", "+")) else ""
    rest = rest[1:-1] if bracketed else rest.removeprefix(sign)
    percent = rest.endswith("%") and not currency
    digits = _digits((rest[:-1] if percent else rest).strip())
    if digits is None:
        raise ValueError(_why_no_number(text))
    if bracketed and not currency and digits["whole"].isdecimal():
        raise ValueError("Leave out the brackets. For a negative number, use a minus sign.")

    whole = re.sub(r"\D", "", digits["whole"])
    fraction = (digits["fraction"] or "").replace("_", "")
    exponent = int(digits["exponent"] or 0) - (2 if percent else 0)
    # Moving the point in the text rounds once. Dividing by 100 would round a second time.
    written = f"{sign}0{whole}.{fraction}e{exponent}"
    number = float(written)
    if math.isinf(number):
        raise ValueError("That number is too large.")
    if number == 0 and (whole + fraction).strip("0"):
        raise ValueError("That number is too close to zero.")
    # Whoever writes 6e23 does not mean each of its 24 digits.
    if digits["point"] or (digits["exponent"] and abs(number) > 2**53):
        return number
    exact = Decimal(written if number else 0)
    return int(exact) if exact == int(exact) else number


def _without_currency(text: str) -> tuple[str, bool]:
    """The text less one currency sign before or after its digits, and whether there was one."""
    for place, character in enumerate(text):
        # Thirty cents might be 30 or 0.3.
        if unicodedata.category(character) == "Sc" and character not in "\u00a2\uffe0":
            before, after = text[:place], text[place + 1 :]
            if not before.strip("(-+ ") or not after.strip(") "):
                return (before + after).strip(), True
    return text, False


def _digits(text: str) -> re.Match[str] | None:
    for form in _DIGITS:
        found = form.fullmatch(text)
        # One mark cannot both group the thousands and begin the decimals.
        if found and not (found["point"] and found["point"] in found["whole"]):
            return found
    return None


def _why_no_number(text: str) -> str:
    if text.lower().lstrip("+-") in ("nan", "inf", "infinity", "\u221e"):
        return "Type an ordinary number: this field cannot hold infinity or NaN."
    if not re.search(r"\d", text):
        return "Type a number in digits, such as 12 or 3.5."
    if letters := re.search(r"[^\W\d_]+", text):
        return f"A number cannot have {letters[0][:20]!r} in it. Type only the number."
    if re.search(r"[\d)] ?[-+*/^] ?[\d(]", text):
        return "Type one number, such as 0.75: this field does not calculate."
    if re.fullmatch(r"[-+]?[\d.,'_ ]+", text):
        return "The commas, points or spaces are out of place. Write it like 1,200.50 or 1200.5."
    return "That has a sign that is out of place. Write it like 12, -3.5, 5% or $30."


# Dates

# Spelt out, since the names in `calendar` and `strptime` follow the locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_WEEKDAY = re.compile(r"(?P<name>[a-z]+)\.?,? (?P<rest>.+)")
_TIME = re.compile(
    r"""(?P<date>.+?) (?:,?\ (?:at\ )?|(?<=\d)t)
    (?=\d\d?(?::|\ ?[ap]\.?m))  # A bare number is no time: it may be the day or the year.
    (?P<hour>\d\d?) (?::(?P<minute>\d\d) (?::(?P<second>\d\d) (?:[.,](?P<fraction>\d+))?)?)?
    (?:\ ?(?P<half>[ap])\.?m\.?)? (?P<zone>\ ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?))?""",
    re.VERBOSE,
)
_COMPACT_TIME = re.compile(r"(?<=\dt)(\d\d)(\d\d)(\d\d)?(?!\d)")
_COMPACT_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)")
_WEEK_DATE = re.compile(r"(\d{4})-?w(\d\d)-?(\d)")
_IN_FIGURES = re.compile(r"(\d{1,4})([-/. ])(\d\d?)\2(\d{1,4})")
_DAY, _MONTH, _GAP = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]+)", r"[-/., ]{1,2}"
_IN_WORDS = [
    re.compile(form)
    for form in (
        rf"{_DAY}(?: of |{_GAP})?{_MONTH}(?:(?:{_GAP})?'?(?P<year>\d+))?",
        rf"{_MONTH}(?:{_GAP})?{_DAY}(?:{_GAP}'?(?P<year>\d+))?",
        rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
        rf"{_MONTH}{_GAP}(?P<year>\d{{4}})(?P<day>)",
    )
]


class _NoDateError(ValueError):
    """The text has not even the shape of a date, so it may be something else."""

    def __init__(self, cause: str = "That is not a date.") -> None:
        super().__init__(f"{cause} Write it like 2026-12-25 or 25 Dec 2026.")


def read_date(text: str) -> datetime.date:
    """The date in a date field: a naive `datetime` if a time of day is given."""
    if len(text) > LONGEST:
        raise _NoDateError("That is too long to be a date.")
    text = _plain(text)
    rest = _COMPACT_TIME.sub(lambda time: ":".join(filter(None, time.groups())), text.lower())
    weekday = None
    if (start := _WEEKDAY.fullmatch(rest)) and (weekday := _place(start["name"], _WEEKDAYS)):
        rest = start["rest"]
    clock = _TIME.fullmatch(rest)
    dates = _dates(clock["date"] if clock else rest)
    if weekday:
        dates = [date for date in dates if date.isoweekday() == weekday]
        if not dates:
            raise ValueError(f"That date is not a {_WEEKDAYS[weekday - 1]}.")
    if clock:
        dates = [datetime.datetime.combine(date, _time(clock)) for date in dates]
    if len(dates) > 1:
        raise _which(text, *map(_date_choice, dates))
    return dates[0]


def _place(word: str, names: tuple[str, ...]) -> int | None:
    """Which name, counting from 1, the word is or is short for."""
    for place, name in enumerate(names, 1):
        if len(word) >= 3 and name.lower().startswith(word):
            return place
    return None


def _dates(text: str) -> list[datetime.date]:
    """Each date that the text can mean: two, if its day and month could change places."""
    if found := _COMPACT_DATE.fullmatch(text):
        return [_date(found[1], int(found[2]), int(found[3]))]
    if found := _WEEK_DATE.fullmatch(text):
        try:
            return [datetime.date.fromisocalendar(*map(int, found.groups()))]
        except ValueError:
            raise ValueError(f"{found[1]} has no day {found[3]} of week {found[2]}.") from None
    if found := _IN_FIGURES.fullmatch(text):
        first, _, middle, last = found.groups()
        if len(first) == 4 and len(last) <= 2:
            return [_date(first, int(middle), int(last))]
        if len(first) <= 2:
            low, high = sorted((int(first), int(middle)))
            if low < high <= 12:
                return [_date(last, int(middle), int(first)), _date(last, int(first), int(middle))]
            return [_date(last, low, high)]
    for form in _IN_WORDS:
        if (found := form.fullmatch(text)) and (month := _place(found["month"], _MONTHS)):
            if not found["day"]:
                raise ValueError("The day is missing. Write it like 25 Dec 2026.")
            return [_date(found["year"], month, int(found["day"]))]
    if re.fullmatch(r"\d\d?[-/.]\d\d?\.?", text):
        raise _NoDateError("The year is missing.")
    if re.fullmatch(r"\d{4}[-/.]\d\d?|\d\d?[-/.]\d{4}", text):
        raise _NoDateError("The day is missing.")
    if found := next(filter(None, (form.fullmatch(text) for form in _IN_WORDS)), None):
        raise _NoDateError(f"{found['month'][:20]!r} is not the English name of a month.")
    raise _NoDateError("That is not a date." if text else "Type a date.")


def _date(year: str | None, month: int, day: int) -> datetime.date:
    if year is None:
        raise ValueError("The year is missing. Write it like 25 Dec 2026.")
    if len(year) != 4:
        raise ValueError("Write the year with four digits, such as 2026.")
    if int(year) == 0:
        raise ValueError("There is no year 0.")
    if not 1 <= month <= 12:
        raise ValueError(f"There is no month {month}.")
    try:
        return datetime.date(int(year), month, day)
    except ValueError:
        raise ValueError(f"{_MONTHS[month - 1]} {year} has no day {day}.") from None


def _time(clock: re.Match[str]) -> datetime.time:
    if clock["zone"]:
        raise ValueError("Leave out the time zone: give the time as the clock shows it.")
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("With am or pm, the hour is from 1 to 12.")
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if hour > 23 or minute > 59 or second > 59:
        raise ValueError("There is no such time: a day runs from 00:00:00 to 23:59:59.")
    return datetime.time(hour, minute, second, int((clock["fraction"] or "").ljust(6, "0")[:6]))


def _date_choice(date: datetime.date) -> tuple[str, str]:
    return f"{date.day} {_MONTHS[date.month - 1]} {date.year}", str(date)


# Anything

_PYTHON_NUMBER = r"(?:0|[1-9]\d*)(?:\.\d*)?"
_PAIR = re.compile(rf"[-+]?{_PYTHON_NUMBER}(?:,{_PYTHON_NUMBER})+")
_SUM = re.compile(r"\w+(?: ?[-/] ?\w+)+")
_NAME_AND_NUMBER = re.compile(r"[a-z]+, ?\d+|\d+, ?[a-z]+")
_CARET = re.compile(r"(?<=[\w.)\]]) ?\^ ?(?=[-+\w.(])")


def read_value(text: str) -> object:
    """The number, date or bool in a field that may hold anything, or else `NOT_READ`."""
    if len(text) > LONGEST:
        return NOT_READ
    text = _plain(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        number = read_number(text)
    except ValueError:
        _ask_about_carets(text)
        if _NAME_AND_NUMBER.fullmatch(text):  # A pair, though the name be `may`.
            return NOT_READ
        return _date_or_sum(text) if _SUM.fullmatch(text) else _date_if_shaped(text)
    _ask_about_commas(text, number)
    return number


def _ask_about_commas(text: str, number: float) -> None:
    """Python reads `1,5` and `(1,200)` as pairs, and someone may well mean that."""
    inner = text.removeprefix("(").removesuffix(")")
    digits = _digits(inner.lstrip("+-"))
    if digits is None or not _PAIR.fullmatch(inner):
        return
    if inner != text or (digits["point"] == "," and digits["whole"].isdecimal()):
        items = f"({inner.replace(',', ', ')})"
        kind = "pair" if inner.count(",") == 1 else "values"
        raise _which(text, (f"the number {number}", str(number)), (f"the {kind} {items}", items))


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
    raise _which(text, (words, power), ("Python's exclusive or", f"({_CARET.sub(' ^ ', text)})"))


def _date_if_shaped(text: str) -> object:
    try:
        return read_date(text)
    except _NoDateError:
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
    except AmbiguousError:
        raise
    except _NoDateError:
        return NOT_READ
    except ValueError as error:
        low, high = sorted(map(int, parts[:2]))
        short_year = len(parts[2]) == 2 and 1 <= low <= 12 and high <= 31
        if likely_year or padded or short_year:
            raise ValueError(f"{error} For arithmetic, use spaces: {spaced}") from None
        return NOT_READ
    if likely_year or padded or text == str(date):
        return date
    raise _which(text, _date_choice(date), (f"the arithmetic {spaced}", spaced))
