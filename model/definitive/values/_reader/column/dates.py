"""Choosing between the meanings of the dates in one column."""

from __future__ import annotations

import datetime as dt
import re
from contextlib import suppress
from itertools import filterfalse
from typing import Any

from definitive.values._reader.cell.context import with_time
from definitive.values._reader.cell.dates import (
    WrittenDate,
    date_in_words,
    pivots_for,
    read_written_date,
)
from definitive.values._reader.cell.numbers import without_units
from definitive.values._reader.cell.questions import ask
from definitive.values._reader.cell.read import is_blank_among_values
from definitive.values._reader.column.source import Evidence, Reading, Source, speaks_of

# Dates as Python writes them need no parser of ours.
_PLAIN = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ][012]\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(?:Z|[-+]\d\d:\d\d)?)?", re.ASCII
)
_THREE_PAIRS = re.compile(r"(\d\d)([-/.])(\d\d)\2(\d\d)(?!\d)")
_LIKE_A_CODE = re.compile(r"\d\d?([-.])\d\d?\1\d\d")
_PADDED = re.compile(r"\d\d\.\d\d\.\d\d")
_WITH_POINTS = re.compile(r"\d\d?\.\d\d?\.\d")


class DateColumn:
    """The dates of one column. `odd` has the texts that are no dates, each with the reason."""

    def __init__(self, source: Source, texts: list[str]) -> None:
        self._source = source
        self._plain: dict[str, dt.date] = {}
        self._written: dict[str, WrittenDate] = {}
        self.odd: dict[str, str] = {}
        self._settle_codes(texts)
        year_first = self._is_year_first(texts)
        for text in texts:
            if _PLAIN.fullmatch(text):
                with suppress(ValueError):  # Our own parser then says what is wrong with it.
                    self._plain[text] = (dt.date if len(text) == 10 else dt.datetime).fromisoformat(
                        text
                    )
                    continue
            try:
                bare = without_units(text, source.held.format) if source.held.format else text
                self._written[text] = read_written_date(bare, year_first=year_first)
            except ValueError as error:
                self.odd[text] = str(error)
        months = [text for text, written in self._written.items() if not written.has_day]
        self._is_of_months = len(months) == len(self._plain) + len(self._written) > 0
        for text in () if self._is_of_months else months:
            del self._written[text]
            self.odd[text] = "The day or the year is missing."
        # Whether the day comes first, in the dates that can be read only one way.
        self.orders = {
            next(iter(w.meanings)) for w in self._written.values() if len(w.meanings) < 2
        }

    def _settle_codes(self, texts: list[str]) -> None:
        """A bank's sort code may be 20-11-09, and a section 1.2.10. But 15.01.26 is a date."""
        source, filled = self._source, list(filterfalse(is_blank_among_values, texts))
        if source.held.sort or speaks_of(source.label, "dates"):
            return
        if not all(map(_LIKE_A_CODE.fullmatch, filled)):
            return
        if speaks_of(source.label, "codes") or not all(map(_PADDED.fullmatch, filled)):
            message = f"{source.quote(filled[0])} could be a date, or a code."
            source.ask_or_keep("sorts", message, {"date": "Read dates"})

    def _is_year_first(self, texts: list[str]) -> bool:
        """Whether 26-12-25 starts with its year. This asks only if the first part acts as one."""
        found = [each for text in texts if (each := _THREE_PAIRS.match(text))]
        if not found or not all(1 <= int(f[3]) <= 12 and 1 <= int(f[4]) <= 31 for f in found):
            return False
        firsts, lasts = {int(each[1]) for each in found}, {int(each[4]) for each in found}
        # The 15th of each month is as steady, but then there are many months, and years in a run.
        months = {each[3] for each in found}
        is_monthly = len(months) > len(lasts) and max(lasts) - min(lasts) < len(lasts)
        is_recent = 12 < min(firsts) <= dt.date.today().year % 100 + 1
        if max(firsts) <= 31 and not (is_recent and len(firsts) < len(lasts) and not is_monthly):
            return False
        first, _, _, last = found[0].groups()
        message = f"{self._source.quote(found[0].string)} could begin or end with its year."
        choices = {True: f"The year is {first}", False: f"The year is {last}"}
        return self._source.ask("year_first", message, choices)

    def read(self, evidence: Evidence) -> Reading:
        self._require_years()
        pivot = self._pivot()
        day_first = self._is_day_first(evidence, pivot)
        values: dict[str, Any] = {t: w.meaning(day_first, pivot) for t, w in self._written.items()}
        values |= self._plain
        if dt.datetime in set(map(type, values.values())):
            values = self._with_zones_alike({text: with_time(v) for text, v in values.items()})
        return Reading(values, "{:%b %Y}" if self._is_of_months else None)

    def _require_years(self) -> None:
        """Jan-26 and Feb-26 are months, but Jan-26 and Jan-27 may be days with no year."""
        written = self._written
        if not written or not all(each.may_lack_its_year for each in written.values()):
            return
        months = {12 * int(each.year) + each.meanings[True][0] for each in written.values()}
        is_a_series = max(months) - min(months) < 6 * len(months)
        if all("'" in text or (is_a_series and " " not in text) for text in written):
            return
        text, first = next(iter(written.items()))
        month = date_in_words(first.meaning(True, 100), has_day=False)
        message = f"{self._source.quote(text)} could be {month}, or a day that lacks its year."
        self._source.ask_or_keep("sorts", message, {"date": month})

    def _pivot(self) -> int:
        short = {int(w.year): text for text, w in self._written.items() if len(w.year) == 2}
        if not short:
            return 0
        dates = (*self._plain.values(), *self._source.held.cells)
        full = {int(written.year) for written in self._written.values() if len(written.year) == 4}
        past, *future = pivots_for(short, full | {d.year for d in dates if isinstance(d, dt.date)})
        if not future:
            return past
        year = min(year for year in short if year >= past)
        message = f"{self._source.quote(short[year])} could be in 19{year} or in 20{year}."
        century = self._source.ask("century", message, {1900: f"19{year}", 2000: f"20{year}"})
        return past if century == 1900 else future[0]

    def _is_day_first(self, evidence: Evidence, pivot: int) -> bool:
        if len(self.orders) == 1:
            return next(iter(self.orders))
        text = next((text for text, written in self._written.items() if written.is_doubtful), None)
        if text is None:
            return True
        source, written = self._source, self._written[text]
        choices = {first: date_in_words(written.meaning(first, pivot)) for first in (True, False)}
        message = f"{source.quote(text)} could be {' or '.join(choices.values())}."
        if self.orders:
            message += " Some dates in the column have the day first, and some the month."
            return source.ask("mixed_dates", message, choices)
        if "day_first" not in source.answers:
            if len(evidence.orders) == 1:
                return next(iter(evidence.orders))
            # Those who write decimal commas, and points in their dates, put the day first.
            if _WITH_POINTS.match(text) and evidence.mark == "," and not evidence.orders:
                return True
        return ask(source.answers, "day_first", f"{message} The same goes for the rest.", choices)

    def _with_zones_alike(self, values: dict[str, dt.datetime]) -> dict[str, dt.datetime]:
        """Python cannot compare a time that has a zone with one that has none."""
        zoned, like = [text for text, v in values.items() if v.tzinfo], self._source.held.like
        is_held_zoned = getattr(like, "tzinfo", None) is not None
        if not zoned or is_held_zoned or (len(zoned) == len(values) and like is None):
            return values
        message = f"{self._source.quote(zoned[0])} has a time zone, and other cells have none."
        self._source.ask_or_keep("mixed_zones", message, {"drop": "Drop the zones"})
        return {text: value.replace(tzinfo=None) for text, value in values.items()}
