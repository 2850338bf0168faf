"""Names and formats as a spreadsheet spells them."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import count

from definitive.values._formats import pieces_of

# What would be read as a cell, as a truth, or as one of Excel's own names.
_TAKEN = re.compile(
    r"\d.*|[a-z]{1,3}\d+|r?c?|(?:rc?|c)\d.*|true|false"
    r"|database|criteria|extract|(?:print_|auto_|_xl).*",
    re.IGNORECASE,
)
_NOT_IN_A_TITLE = re.compile(r"[\[\]:*?/\\\0-\x1f\U00010000-\U0010ffff]")
_LONGEST_NAME, _LONGEST_TITLE = 200, 31
_NUMBER = re.compile(
    r"(?:.?[<>^=])?(?P<sign>\+?)\d*(?P<group>[,_]?)(?:\.(?P<places>\d+))?(?P<kind>[a-zA-Z%]?)"
)
_DATE_CODES = dict(
    zip(
        "YymdbBaAHMS",
        ("yyyy", "yy", "mm", "dd", "mmm", "mmmm", "ddd", "dddd", "hh", "mm", "ss"),
        strict=True,
    )
)


class Namer:
    """Gives out names that differ in more than case."""

    def __init__(self, *taken: str) -> None:
        self._taken = {name.casefold() for name in taken}

    def _unused(self, spelt: Callable[[str], str], between: str) -> str:
        endings = (f"{between}{n}" if n > 1 else "" for n in count(1))
        name = next(name for name in map(spelt, endings) if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

    def name(self, observable: str) -> str:
        """A defined name: `plan.interest` is plan_interest, and `a11` is _a11."""
        word = "".join(c if c.isalpha() or c in "0123456789" else "_" for c in observable)
        word = "_" * bool(_TAKEN.fullmatch(word)) + word[:_LONGEST_NAME]
        return self._unused(lambda ending: word + ending, "_")

    def title(self, label: str) -> str:
        """A sheet's."""
        words = " ".join(_NOT_IN_A_TITLE.sub(" ", label).replace("'", "\u2019").split()) or "Table"
        return self._unused(lambda end: words[: _LONGEST_TITLE - len(end)].strip() + end, " ")


def _literally(text: str) -> str:
    return '\\"'.join(f'"{piece}"' if piece else "" for piece in text.split('"'))


def number_format(form: str | None, *, is_dated: bool) -> str | None:
    """The nearest to a format such as "£{:,.2f}". None leaves it to the spreadsheet."""
    before, spec, after = pieces_of(form)
    codes = re.split(r"%(-?[a-zA-Z])", spec)
    if is_dated:
        if len(codes) == 1 or not all(code[-1] in _DATE_CODES for code in codes[1::2]):
            return "yyyy-mm-dd"
        codes[::2] = map(_literally, codes[::2])
        codes[1::2] = [c[1].lower() if c[0] == "-" else _DATE_CODES[c] for c in codes[1::2]]
        return _literally(before) + "".join(codes) + _literally(after)
    found = _NUMBER.fullmatch(spec)
    if form is None or found is None:
        return None
    kind, places = found["kind"].lower(), min(int(found["places"] or 6), 30)
    digits = "#,##0" if found["group"] else "0"
    if kind in ("f", "%", "e"):
        digits += "." * (places > 0) + "0" * places + {"%": "%", "e": "E+00"}.get(kind, "")
    elif not found["group"] and kind != "d":
        digits = "General"
    whole = _literally(before) + digits + _literally(after)
    return f"+{whole};-{whole}" if found["sign"] else whole
