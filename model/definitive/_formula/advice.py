"""What to tell someone who writes a formula as they would in a spreadsheet."""

from __future__ import annotations

import re

from definitive._formula.runtime.library import FUNCTIONS

_WAYS = {
    "SUM": "sum(plan.interest), or a + b + c",
    "IF": "a if condition else b",
    "IFS": "a if one else b if another else c",
    "IFERROR": "x if defined(x) else other",
    "AND": "a and b",
    "OR": "a or b",
    "NOT": "not a",
    "AVERAGE": "mean(plan.interest)",
    "COUNT": "len(plan)",
    "COUNTA": "len(plan)",
    "COUNTIF": "sum(x > 0 for x in plan.interest)",
    "SUMIF": "sum(x for x in plan.interest if x > 0)",
    "SUMPRODUCT": "sum(a * b for a, b in zip(items.price, items.count))",
    "VLOOKUP": "items.price[items.name.index(wanted)]",
    "XLOOKUP": "items.price[items.name.index(wanted)]",
    "INDEX": "plan.interest[row], counting from 0",
    "MATCH": "items.name.index(wanted)",
    "POWER": "a ** b",
    "MOD": "a % b",
    "PRODUCT": "prod(values)",
    "LN": "log(x)",
    "LOG": "log10(x)",
    "CONCAT": 'f"{a}{b}"',
    "CONCATENATE": 'f"{a}{b}"',
}
_CALL = re.compile(r"\b([A-Z][A-Za-z0-9]+|if)\s*\(")
_DOTTED_KEYWORD = re.compile(r"what_if\([^=]{1,200}(\.\w{1,99}|\]) ?=(?!=)")


def advice_on(name: str) -> str | None:
    """If a spreadsheet has a function of this name: how to do the same here."""
    way = _WAYS.get(name.upper()) or (name.lower() in FUNCTIONS and f"{name.lower()}(...)")
    return f"In place of a spreadsheet's {name.upper()}(...), write {way}." if way else None


def advice_in(text: str) -> str | None:
    """The same for the first such call in a text that could not be read."""
    if _DOTTED_KEYWORD.search(text):
        return 'To suppose a cell or a dotted name, write what_if(cost, **{"plan.extra[11]": 5}).'
    calls = (m for m in _CALL.finditer(text) if m[1] != "if" or not text[: m.start()].strip("= "))
    return next(filter(None, (advice_on(call[1]) for call in calls)), None)
