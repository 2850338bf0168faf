"""What the text of one number could mean."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from typing import NamedTuple

from definitive.values._formats import pieces_of
from definitive.values._reader.cell.characters import LONGEST_VALUE, plain

# The cent sign is left out, since thirty cents might be 30 or 0.3.
_CURRENCY = r"""(?:
    (?:US|CA|AU|NZ|HK|NT|MX|[ACRS])?\$ | [£¤¥֏৳฿៛\u20a0-\u20c0\uffe1\uffe5\uffe6]
  | AED|ARS|AUD|BGN|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|ISK|JPY|KES
  | KRW|MXN|MYR|NGN|NOK|NZD|PHP|PKR|PLN|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR
  | S?Fr\.? | kr\.? | zł | Kč | Rs\.?
)"""
# Signs, brackets and a currency may stand on either side of the digits, in any order.
_PARTS = re.compile(
    rf"""(?P<lead>[-+(\ ]*+) (?:(?P<before>{_CURRENCY}) (?P<inner_lead>[-+(\ ]*+))?
    (?P<digits>[\d.,] (?:[\d.,'_]|\ (?=\d))*+) (?:[eE](?P<exponent>[-+]?\d+))?
    (?P<inner_tail>[-)\ ]*+) (?P<after>{_CURRENCY}|%)? (?P<tail>[-)\ ]*+)""",
    re.VERBOSE,
)
_SIGNS = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("", "-"): "-", ("(", ")"): "-"}
# Accountants write zero as a dash beside the currency.
_NIL = re.compile(rf"{_CURRENCY}\ ?(-) | (-)\ ?{_CURRENCY}", re.VERBOSE)
# A dash straight after the decimal mark, as in 12.- or 12,--, stands for no cents.
NO_CENTS = re.compile(r"(?<=\d)[.,]--?(?!\d)")

_UNDERSCORED = r"\d+(?:_\d+)*"
_INDIAN = r"[1-9]\d?(?:,\d\d)+,\d{3}"
_THOUSANDS = r"[1-9]\d{0,2}(?P<gap>[%s' ])\d{3}(?:(?P=gap)\d{3})*"
# How digits are written with each decimal mark.
_DIGITS = {
    ".": re.compile(
        rf"(?=\.?\d)(?P<whole>{_UNDERSCORED}|{_THOUSANDS % ','}|{_INDIAN}|)"
        rf"(?:\.(?P<fraction>{_UNDERSCORED}|))?"
    ),
    ",": re.compile(rf"(?P<whole>{_UNDERSCORED}|{_THOUSANDS % '.'}|)(?:,(?P<fraction>\d+))?"),
}
_NO_GAPS = str.maketrans("", "", ".,'_ ")


class Meaning(NamedTuple):
    number: int | float
    # To how many decimal places it is given: 2 for 0.50, and 3 for 12.5%.
    places: int


class Numeral(NamedTuple):
    """A number as it is written."""

    # By decimal mark. `1,5` has one meaning, `1,500` has two, and `15` has the same one twice.
    meanings: dict[str, Meaning]
    # A currency, a per cent sign, or nothing.
    unit: str
    is_unit_first: bool

    def meaning(self, mark: str = ".") -> Meaning:
        """Its meaning with that decimal mark, or else the only meaning that it has."""
        return self.meanings.get(mark) or next(iter(self.meanings.values()))

    @property
    def is_doubtful(self) -> bool:
        return self.meaning(".").number != self.meaning(",").number


def shows_a_decimal_point(units: str, *, has_commas: bool) -> bool:
    """Whether the currency shows that a point is decimal. In Chile, $1.200 is 1200."""
    return "£" in units or ("$" in units and "R$" not in units and has_commas)


def spelt_out(numeral: Numeral) -> dict[str, str]:
    """Its meanings by decimal mark, the larger first, with no mark for thousands."""
    scale, sign = (100, "%") if numeral.unit == "%" else (1, "")
    marks = sorted(numeral.meanings, key=lambda mark: -abs(numeral.meaning(mark).number))
    return {mark: f"{numeral.meaning(mark).number * scale:.10g}{sign}" for mark in marks}


def read_number(text: str) -> int | float:
    """One typed number. With no other cells to go by, `1,200` is 1200 and `1.200` is 1.2."""
    return read_numeral(text).meaning().number


def read_numeral(text: str) -> Numeral:
    """Such as `1,200`, `0,25`, `5%`, `(£300)` or `12 EUR`. A `ValueError` says why it is none."""
    if len(text) > LONGEST_VALUE:
        raise ValueError("That is too long to be a number.")
    text = plain(text)
    bare, is_whole = NO_CENTS.subn("", text, 1)
    parts = _PARTS.fullmatch(text.replace("-", "0") if _NIL.fullmatch(text) else bare)
    if parts is None:
        raise ValueError(_why_no_number(text))
    lead, before, inner_lead, digits, exponent, inner_tail, after, tail = parts.groups("")
    sign = _SIGNS.get(((lead + inner_lead).replace(" ", ""), (inner_tail + tail).replace(" ", "")))
    if sign is None or (before and after):
        raise ValueError(_why_no_number(text))
    meanings = {
        mark: _meaning(sign, found, exponent, is_percentage=after == "%")
        for mark, form in _DIGITS.items()
        # Nobody groups the thousands of a number that has an exponent.
        if (found := form.fullmatch(digits))
        and not (exponent and found["gap"])
        and not (is_whole and found["fraction"] is not None)
    }
    if not meanings:
        raise ValueError(_why_no_number(text))
    return Numeral(meanings, before or after, bool(before))


def _meaning(sign: str, digits: re.Match[str], exponent: str, *, is_percentage: bool) -> Meaning:
    whole = digits["whole"].translate(_NO_GAPS)
    fraction = (digits["fraction"] or "").replace("_", "")
    power = int(exponent or 0) - (2 if is_percentage else 0)
    places = len(fraction) - power
    # Moving the point in the text rounds once. Dividing by 100 would round a second time.
    written = f"{sign}0{whole}.{fraction}e{power}"
    number = float(written)
    if math.isinf(number):
        raise ValueError("That number is too large.")
    if number == 0 and (whole + fraction).strip("0"):
        raise ValueError("That number is too close to zero.")
    # Whoever writes 6e23 does not mean each of its 24 digits.
    if digits["fraction"] is not None or (exponent and abs(number) > 2**53):
        return Meaning(number, places)
    exact = Decimal(written if number else 0)
    return Meaning(int(exact) if exact == int(exact) else number, places)


def _why_no_number(text: str) -> str:
    if not text:
        return "Type a number."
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


def without_units(text: str, form: str | None) -> str:
    """The text, less the words that a format puts round a number, such as "kg"."""
    before, _, after = (piece.strip() for piece in pieces_of(form))
    rest = text.strip().removeprefix(before).removesuffix(after).strip()
    # Without its currency, the zero that is written £- would be a mere dash.
    return text if rest == "-" else rest
