"""Choosing between the meanings of the numbers in one column."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from itertools import filterfalse
from typing import Any

from definitive.values._formats import pieces_of
from definitive.values._reader.cell.characters import excerpt, plain
from definitive.values._reader.cell.numbers import (
    NO_CENTS,
    Numeral,
    read_numeral,
    shows_a_decimal_point,
    spelt_out,
    without_units,
)
from definitive.values._reader.cell.questions import ask
from definitive.values._reader.column.source import Evidence, Reading, Source

# Most numbers are written as Python writes them, and those need no parser of ours.
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{1,99})?")
# Of those, these would be thousands in a column that has decimal commas.
_PLAIN_BUT_DOUBTFUL = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
# Places, sections, times of day and months have points too: 1. and 2.1, 14.30 and 01.2026.
_LABEL = re.compile(r"(?!0\.)\d\d?\.(?:\d{0,2}|(?:19|20)\d\d)|(?:19|20)\d\d\.[01]\d")
_NO_WHOLE = re.compile(r"-(?=[.,]\d\d)")
_PADDED = re.compile(r"([.,])\d\d0")
_MOST_DECIMALS = 9
# Such as 12 kg or $1.2M. It has one word, so that an address is not taken for a quantity.
_QUANTITY = re.compile(r"[-+]?[$£€]?[\d.,]*\d( ?(?:[^\W\d_]|°)[^\s{}]{0,15})")
_SHORT_UNIT = 6


class NumberColumn:
    """The numbers of one column. `odd` has the other texts, each with the reason."""

    def __init__(self, source: Source, texts: list[str], form: str | None = None) -> None:
        """`form` has the words that are written round each number, if there are any."""
        self._source, self._form = source, form
        self._numerals: dict[str, Numeral] = {}
        self.odd: dict[str, str] = {}
        others = list(filterfalse(_PLAIN.fullmatch, texts))
        self._plain = list(filterfalse(set(others).__contains__, texts)) if others else texts
        # Where a dash stands for no cents, as in 12.-, the one in -.50 stands for no francs.
        has_dashes = any(map(NO_CENTS.search, map(plain, others)))
        for text in others:
            bare = without_units(text, form or source.held.format)
            try:
                self._numerals[text] = read_numeral(
                    _NO_WHOLE.sub("0", plain(bare)) if has_dashes else bare
                )
            except ValueError as error:
                self.odd[text] = str(error)
        # The decimal marks of the numbers that can be read only one way.
        sure = {t: next(iter(n.meanings)) for t, n in self._numerals.items() if len(n.meanings) < 2}
        sure |= {t: "." for t in self._plain if "." in t and not _PLAIN_BUT_DOUBTFUL.fullmatch(t)}
        self.marks = set(sure.values())
        # Those of the marks that the other columns may go by.
        self.shown = {mark for text, mark in sure.items() if not _LABEL.fullmatch(text)}

    def read(self, evidence: Evidence) -> Reading:
        mark = self._decimal_mark(evidence)
        values: dict[str, Any] = {t: float(t) if "." in t else int(t) for t in self._plain}
        if mark == ",":
            values |= {t: int(t.replace(".", "")) for t in self._plain_but_doubtful()}
        values |= {text: numeral.meaning(mark).number for text, numeral in self._numerals.items()}
        examples = {numeral.unit: text for text, numeral in reversed(self._numerals.items())}
        examples.pop("", None)
        is_one_unit = self._require_one_unit(examples) and self._settle_percentages(
            values, examples
        )
        return Reading(values, self._format(mark, values, examples) if is_one_unit else None)

    # The decimal mark

    def _plain_but_doubtful(self) -> list[str]:
        return list(filter(_PLAIN_BUT_DOUBTFUL.fullmatch, self._plain))

    def _decimal_mark(self, evidence: Evidence) -> str:
        if len(self.marks) == 1:
            return next(iter(self.marks))
        doubtful = [text for text, numeral in self._numerals.items() if numeral.is_doubtful]
        if not (doubtful := doubtful + self._plain_but_doubtful()):
            return "."
        source, first = self._source, next(filter(set(doubtful).__contains__, self._source.texts))
        choices = spelt_out(self._numerals.get(first) or read_numeral(first))
        message = f"{source.quote(first)} could be {' or '.join(choices.values())}."
        if self.marks:
            message += " The column has both decimal points and decimal commas. Which is meant?"
            return source.ask("mixed_decimals", message, choices)
        if "decimal" not in source.answers:
            if evidence.marks != {","} and all(map(source.held.suits_a_decimal_point, doubtful)):
                return "."
            if evidence.mark and evidence.mark != self._mark_of_thousands(doubtful):
                return evidence.mark
            if not evidence.marks and self._shows_a_decimal_point(doubtful, evidence.separator):
                return "."
        return ask(source.answers, "decimal", f"{message} The same goes for the rest.", choices)

    def _shows_a_decimal_point(self, doubtful: list[str], separator: str) -> bool:
        held, units = self._source.held, {numeral.unit for numeral in self._numerals.values()}
        has_commas = separator != ";" and all("," in text for text in doubtful)
        if shows_a_decimal_point(f"{''.join(units)}{held.format}", has_commas=has_commas):
            return True
        return has_commas and held.sort is None and self._mark_of_thousands(doubtful) == ","

    def _mark_of_thousands(self, doubtful: list[str]) -> str | None:
        """A program that wrote 1,200 for 1.2 would have written 80,000 for the 80 beside it."""
        texts = {*self._plain, *self._numerals} - {"0"}
        padded = next(filter(None, map(_PADDED.search, doubtful)), None)
        return padded[1] if padded and any("." not in t and "," not in t for t in texts) else None

    # Units

    def _require_one_unit(self, examples: dict[str, str]) -> bool:
        """Returns False if there are several, and the answer is to drop them."""
        source, texts = self._source, sorted(examples.values(), key=self._source.line_of)
        if len(texts) > 1:
            other = f"line {source.line_of(texts[0]):,} has {excerpt(texts[0])}"
        elif examples and (held := _currency_of(source.held.format)) and held not in examples:
            other = f"the column is in {held}"
        else:
            return True
        message = f"{source.quote(texts[:2][-1])} is in another unit: {other}."
        source.ask_or_keep("mixed_units", message, {"numbers": "Read the numbers with no units"})
        return False

    def _settle_percentages(self, values: dict[str, Any], examples: dict[str, str]) -> bool:
        """Among percentages, a bare 30 may be 30%. Returns whether they are all percentages."""
        source = self._source
        if "%" not in examples and not source.held.is_of_percentages:
            return True
        bare = [text for text, number in values.items() if number and "%" not in text]
        if "%" not in examples:
            # A copy of 30% is 0.3, so fractions and the column's own numbers are as they stand.
            own = {cell for cell in source.held.cells if isinstance(cell, int | float)}
            if all(abs(values[text]) <= 1 or values[text] in own for text in bare):
                return True
        if not bare:
            return True
        first = max(bare, key=lambda text: abs(values[text]) > 1)
        number = values[first]
        choices = {"percent": f"{number:.10g}%", "numbers": f"{number * 100:.10g}%"}
        message = (
            f"{source.quote(first)} has no % sign, and is among percentages. "
            f"Is it {' or '.join(choices.values())}?"
        )
        if source.ask_or_keep("bare_numbers", message, choices) == "numbers":
            return False
        values |= {text: float(Decimal(str(values[text])) / 100) for text in bare}
        return True

    def _format(self, mark: str, values: dict[str, Any], examples: dict[str, str]) -> str | None:
        """A format that shows the numbers with their unit, and with all their decimals."""
        if not examples:
            return self._form
        [(unit, example)] = examples.items()
        # A number that is written with no unit has the decimals that its value needs.
        places = [
            numeral.meaning(mark).places
            if (numeral := self._numerals.get(text)) and numeral.unit
            else len(str(number).partition(".")[2].rstrip("0"))
            for text, number in values.items()
        ]
        decimals = min(max(0, max(places) - 2 * (unit == "%")), _MOST_DECIMALS)
        if unit == "%":
            return f"{{:,.{decimals}%}}"
        field = f"{{:,.{decimals}f}}{pieces_of(self._form).after}"
        if not self._numerals[example].is_unit_first:
            return f"{field} {unit}"
        return f"{unit} {field}" if unit.rstrip(".").isalpha() else unit + field


def _currency_of(form: str | None) -> str:
    before, _, after = pieces_of(form)
    with suppress(ValueError):
        return read_numeral(f"{before}1{after}").unit
    return ""


def unit_after_numbers(source: Source, sample: list[str]) -> str | None:
    """The word, such as " kg", that follows a number in most cells, if they are to be numbers."""
    found = {text: each[1] for text in sample if (each := _QUANTITY.fullmatch(plain(text)))}
    quantities = [text for text in sample if text in found]
    most = max(1, len(sample) / 2)
    for unit, count in Counter(map(found.__getitem__, quantities)).items():
        if count > most:
            example = next(text for text in quantities if found[text] == unit)
            message = f"{source.quote(example)} has {unit.strip()} after its number, as others do."
            source.ask_or_keep("sorts", message, {"number": f"Read numbers, in {unit.strip()}"})
            return unit
    # Seats such as 12A and places such as 2nd are no quantities.
    quantities = [t for t in quantities if not t.isalnum() and len(found[t]) <= _SHORT_UNIT]
    if len(quantities) > most:
        message = (
            f"{source.quote(quantities[0])} has a unit, and other cells have others. "
            "To get numbers, write them all in one unit."
        )
        source.ask_or_keep("sorts", message, {})
    return None
