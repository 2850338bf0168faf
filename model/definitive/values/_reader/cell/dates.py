"""What the text of one date could mean."""

from __future__ import annotations

import calendar
import datetime as dt
import re
from collections.abc import Collection
from typing import NamedTuple

from definitive.values._reader.cell.characters import LONGEST_VALUE, plain
from definitive.values._reader.cell.questions import which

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
    (?:\ ?(?P<half>[ap])\.?m\.?)? (?:\ ?(?P<zone>z|utc|[a-z]{2,3}t))?
    (?:\ ?(?P<sign>[-+]) (?P<hours>[01]?\d) (?::?(?P<minutes>[0-5]\d))?)?""",
    re.VERBOSE,
)
_COMPACT_TIME = re.compile(r"(?<=\dt)(\d\d)(\d\d)(\d\d)?(?!\d)")
# The French write 14h30, the Germans 14:30 Uhr, and C's `ctime` puts the year after the time.
_OTHER_TIMES = {
    re.compile(r"(?:à )?\b(\d\d?) ?h ?(\d\d)$"): r"\1:\2",
    re.compile(r"(?:um )?\b(\d\d?)[:.](\d\d(?::\d\d)?) uhr$"): r"\1:\2",
    re.compile(r" (\d\d:\d\d:\d\d(?: [a-z]{3,4})?) (\d{4})$"): r" \2 \1",
}
_COMPACT_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)")
_WEEK_DATE = re.compile(r"(\d{4})-?w(\d\d)-?(\d)")
_IN_FIGURES = re.compile(r"(\d{1,4})([-/. ])(\d\d?)\2(\d{1,4})")
_DAY, _MONTH, _GAP = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[^\W\d_]+)", r"[-/., ]{1,2}"
_YEAR = r"(?P<year>(?:19|2[01])\d\d)"
_WITH_A_DAY = [
    re.compile(form)
    for form in (
        rf"{_DAY}(?: of |{_GAP})?{_MONTH}(?:(?:{_GAP})?'?(?P<year>\d+))?",
        rf"{_MONTH}(?:{_GAP})?{_DAY}(?:{_GAP}'?(?P<year>\d+))?",
        rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
    )
]
_WITH_NO_DAY = [
    re.compile(form)
    for form in (
        rf"{_MONTH}(?:{_GAP})?(?P<year>\d{{4}})",
        rf"{_MONTH}(?:{_GAP}'?|')(?P<year>\d\d)",
        rf"{_YEAR}{_GAP}{_MONTH}",
        rf"{_YEAR}[-/](?P<month>0[1-9]|1[0-2])",
        rf"(?P<month>0?[1-9]|1[0-2])[-/]{_YEAR}",
    )
]
# A two-digit year from here on is of the last century, unless its column leads up to it.
_FIRST_OF_THE_1900S = 70
# Years that are no further apart than this are taken to be of one run.
_NEAR = 10


class NoDateError(ValueError):
    """The text has not even the shape of a date, so it may be something else."""

    def __init__(self, cause: str = "That is not a date.") -> None:
        super().__init__(f"{cause} Write it like 2026-12-25 or 25 Dec 2026.")


class WrittenDate(NamedTuple):
    """A date as it is written."""

    # Two digits, or four.
    year: str
    # The month and the day, by whether the day comes first. `25/12` has one meaning, `03/04` has
    # two, and `25 Dec` has the same one twice.
    meanings: dict[bool, tuple[int, int]]
    # A month such as `Jan 2026` has none, and stands for its first day.
    has_day: bool = True
    time: dt.time | None = None

    def meaning(self, day_first: bool, pivot: int) -> dt.date:
        """Two-digit years below `pivot` are of this century, and the others of the last."""
        month, day = self.meanings.get(day_first) or self.meanings[not day_first]
        year = int(self.year)
        if len(self.year) == 2:
            year += 2000 if year < pivot else 1900
        date = dt.date(year, month, day)
        return date if self.time is None else dt.datetime.combine(date, self.time)

    @property
    def is_doubtful(self) -> bool:
        return len(set(self.meanings.values())) > 1

    @property
    def may_lack_its_year(self) -> bool:
        """`Jan-26` is January 2026, or else the 26th of January."""
        return not self.has_day and len(self.year) == 2 and 1 <= int(self.year) <= 31


def read_date(text: str, *, takes_months: bool = False) -> dt.date:
    """One typed date, which is a `datetime` if it has a time of day."""
    written = read_written_date(text)
    if not (written.has_day or takes_months):
        missing = "year" if written.may_lack_its_year else "day"
        raise ValueError(f"The {missing} is missing. Write it like 25 Dec 2026.")
    pivots = pivots_for([int(written.year)] if len(written.year) == 2 else [], ())
    dates = dict.fromkeys(written.meaning(first, p) for first in (True, False) for p in pivots)
    if len(dates) > 1:
        raise which(plain(text), *((date_in_words(date), str(date)) for date in dates))
    return next(iter(dates))


def date_in_words(date: dt.date, *, has_day: bool = True) -> str:
    month = f"{_MONTHS[date.month - 1]} {date.year}"
    return f"{date.day} {month}" if has_day else month


def pivots_for(short_years: Collection[int], full_years: Collection[int]) -> list[int]:
    """Where the two-digit years of one column could change century: one place, or two in doubt.

    A year that has come already in this century is taken to be that year. So only the later ones
    are in question, and they go with the years that they lie next to.
    """
    now = dt.date.today().year % 100
    later = sorted(year for year in short_years if year > now)
    early = [year for year in later if year < _FIRST_OF_THE_1900S]
    past = now + 1
    if not early:
        return [past]
    future = _end_of_run(early[-1], later) + 1
    if later != early or any(year < 2000 for year in full_years):
        # Births in 45, 52, 61 and 70 lead back from the last century, and are nowhere near today.
        leads_back = _end_of_run(early[0], later) >= _FIRST_OF_THE_1900S
        is_all_past = max(full_years, default=2000) < 2000
        return [past] if (leads_back or is_all_past) and early[0] > now + _NEAR else [past, future]
    # The payments of a loan lead on from a year that is certain, such as this one.
    certain = [*(y for y in short_years if y <= now), *(year - 2000 for year in full_years)]
    reach = max(now + _NEAR, _end_of_run(max(certain), later) if certain else 0)
    return [future] if early[-1] <= reach else [past, future]


def _end_of_run(start: int, years: list[int]) -> int:
    """The last of these sorted years that can be reached from `start` with no long gap."""
    for year in years:
        if start < year <= start + _NEAR:
            start = year
    return start


def read_written_date(text: str, *, year_first: bool = False) -> WrittenDate:
    """A `ValueError` says why it is no date. `year_first` is for such as `26-12-25`."""
    if len(text) > LONGEST_VALUE:
        raise NoDateError("That is too long to be a date.")
    rest = plain(text).lower()
    rest = _COMPACT_TIME.sub(lambda time: ":".join(filter(None, time.groups())), rest)
    for form, usual in _OTHER_TIMES.items() if " " in rest else ():
        rest = form.sub(usual, rest)
    weekday = None
    if (start := _WEEKDAY.fullmatch(rest)) and (weekday := _place(start["name"], _WEEKDAYS)):
        rest = start["rest"]
    clock = _TIME.fullmatch(rest) if ":" in rest or "m" in rest else None
    written = _calendar_date(clock["date"] if clock else rest, year_first)
    if weekday:
        written = _on_weekday(written, weekday)
    if clock and not written.has_day:
        raise ValueError("The year or the day is missing. Write it like 25 Dec 2026 14:30.")
    return written._replace(time=_time(clock)) if clock else written


def _place(word: str, names: tuple[str, ...]) -> int | None:
    """Which name, counting from 1, the word is or is short for."""
    for place, name in enumerate(names, 1):
        if len(word) >= 3 and name.lower().startswith(word):
            return place
    return None


def _calendar_date(text: str, year_first: bool) -> WrittenDate:
    if found := _IN_FIGURES.fullmatch(text):
        first, gap, middle, last = found.groups()
        if len(last) <= 2 and (len(first) == 4 or year_first):
            return _checked(first, int(middle), int(last))
        if len(first) <= 2 and (len(last) == 4 or gap != " "):
            return _in_either_order(last, int(first), int(middle))
    if found := _COMPACT_DATE.fullmatch(text):
        return _checked(found[1], int(found[2]), int(found[3]))
    if found := _WEEK_DATE.fullmatch(text):
        try:
            date = dt.date.fromisocalendar(*map(int, found.groups()))
        except ValueError:
            raise ValueError(f"{found[1]} has no day {found[3]} of week {found[2]}.") from None
        return _checked(f"{date.year:04}", date.month, date.day)
    for form in (*_WITH_NO_DAY, *_WITH_A_DAY):
        if found := form.fullmatch(text):
            name, day = found["month"], found.groupdict().get("day")
            if month := int(name) if name.isdecimal() else _place(name, _MONTHS):
                return _checked(found["year"], month, int(day or 1))._replace(has_day=bool(day))
            if day and re.fullmatch(_YEAR, found["year"] or "") and len(name) >= 3:
                raise ValueError(f"{name[:20]!r} is not the English name of a month.")
    if re.fullmatch(r"\d\d?[-/.]\d\d?\.?", text):
        raise NoDateError("The year is missing.")
    raise NoDateError("That is not a date." if text else "Type a date.")


def _in_either_order(year: str, first: int, second: int) -> WrittenDate:
    low, high = sorted((first, second))
    if len(year) != 4 and not (len(year) == 2 and 1 <= low <= 12 and high <= 31):
        raise NoDateError  # Such as a bank's sort code, or the version of a program.
    _checked(year, low, high)
    orders = {True: (second, first), False: (first, second)}
    return WrittenDate(year, {order: pair for order, pair in orders.items() if pair[0] <= 12})


def _checked(year: str | None, month: int, day: int) -> WrittenDate:
    if year is None:
        raise ValueError("The year is missing. Write it like 25 Dec 2026.")
    if len(year) not in (2, 4):
        raise ValueError("Write the year with four digits, such as 2026.")
    if year == "0000":
        raise ValueError("There is no year 0.")
    if not 1 <= month <= 12:
        raise ValueError(f"There is no month {month}.")
    # Two digits are enough to tell a leap year, since 00 is always taken for 2000.
    if day < 1 or (day > 28 and day > calendar.monthrange(int(year) or 2000, month)[1]):
        raise ValueError(f"{_MONTHS[month - 1]} {year} has no day {day}.")
    return WrittenDate(year, {True: (month, day), False: (month, day)})


def _on_weekday(written: WrittenDate, weekday: int) -> WrittenDate:
    meanings = {
        order: pair
        for order, pair in written.meanings.items()
        if any(written.meaning(order, pivot).isoweekday() == weekday for pivot in (1, 100))
    }
    if not written.has_day:
        raise ValueError("The year is missing. Write it like 25 Dec 2026.")
    if not meanings:
        raise ValueError(f"That date is not a {_WEEKDAYS[weekday - 1]}.")
    return written._replace(meanings=meanings)


def _time(clock: re.Match[str]) -> dt.time:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("With am or pm, the hour is from 1 to 12.")
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if hour > 23 or minute > 59 or second > 59:
        raise ValueError("There is no such time: a day runs from 00:00:00 to 23:59:59.")
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return dt.time(hour, minute, second, microsecond, _zone(clock))


def _zone(clock: re.Match[str]) -> dt.timezone | None:
    # Other names will not do: IST is the time in India, in Ireland and in Israel.
    if clock["zone"] not in (None, "z", "utc", "gmt"):
        raise ValueError("Write the time zone as UTC, or as an offset such as +01:00.")
    if not clock["sign"]:
        return dt.UTC if clock["zone"] else None
    offset = dt.timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    return dt.timezone(-offset if clock["sign"] == "-" else offset)
