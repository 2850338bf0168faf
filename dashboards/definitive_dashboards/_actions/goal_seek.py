"""Goal seek, as a page offers it: make this value that, by changing an input."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from numbers import Real
from typing import Any

from definitive import DefinitiveError, Model, goal_seek, what_if
from definitive._front import View
from definitive.errors import _InexactError
from definitive.values._formats import shown
from definitive.values._reader.cell.numbers import read_number, without_units
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._views.controls import field_text
from definitive_dashboards._views.dashboard import is_number

_SIX_DIGITS, _MOST_MORE_DIGITS = 5e-6, 9


def seek(view: View, name: str, text: str, by: str) -> Json:
    """The model does not change. `text` in the reply is the answer in full, to be set."""
    model, form = view.model, _format_of(view, name)
    goal = read_number(without_units(text, form))
    caveat, by_form = "", view.description(by).format
    try:
        answer = goal_seek(model, name, goal, by=by)
        answer = _whole_if_it_was(model, name, by, answer)
        readings = _readings(answer, by_form)
        meets = partial(_meets, model, name, goal, by)
        reading = next((text for text, number in readings if meets(number)), str(answer))
    except _InexactError as near:
        answer, reading = near.nearer, _rounded(near.nearer, by_form)
        if (reached := _reached(near.reached, goal, form)) != _rounded(goal, form):
            caveat = f" That is the nearest whole number, and gives {reached}."
    except DefinitiveError as refusal:
        raise ValueError(_relabelled(view, str(refusal), name, by, goal)) from None
    return {"answer": f"{full_label(view, by)} would be {reading}.{caveat}", "text": str(answer)}


def _whole_if_it_was(model: Model, name: str, by: str, answer: Any) -> Any:
    """An input that held 30 is given 10 and not 10.0, unless the model tells those apart."""
    if type(model[by]) is int and type(answer) is float and _is_whole(answer):
        with suppress(DefinitiveError, ValueError):
            as_int, as_float = (what_if(model, **{by: x})[name] for x in (int(answer), answer))
            return int(answer) if as_int == as_float else answer
    return answer


def _is_whole(number: Any) -> bool:
    return bool(abs(number) < 1e15 and number == round(number))


def _readings(answer: Any, form: str | None) -> Iterator[tuple[str, Any]]:
    """The answer with ever more digits, each with the number that a person would take it for."""
    for text in dict.fromkeys(_rounded(answer, form, more) for more in range(_MOST_MORE_DIGITS)):
        number = read_number(without_units(text, form))
        yield text, type(answer)(str(number)) if isinstance(answer, Decimal | Fraction) else number


def _meets(model: Model, name: str, goal: Any, by: str, number: Any) -> bool:
    """Whether this number, if it were typed in, would make the target read as the goal."""
    try:
        value = what_if(model, **{by: number})[name]
    except (DefinitiveError, ValueError):  # Rounding may take it out of bounds.
        return False
    if not isinstance(value, Real | Decimal) or value == goal:
        return bool(value == goal)
    if (form := _format_of(View(model), name)) is not None:
        return shown(value, form) == shown(goal, form)
    size = abs(goal) or (abs(model[name]) if is_number(model[name]) else 0)
    # A miss of a whole number is a step, however small it is beside the goal.
    return bool(value % 1) and abs(float(value) - goal) <= _SIX_DIGITS * size


def _format_of(view: View, name: str) -> str | None:
    cell = view.tables.cell(name)
    return view.description(cell.column.name if cell else name).format


def _rounded(number: Any, form: str | None, more_digits: int = 0) -> str:
    is_small = abs(number) < 1e4 and not isinstance(number, int)
    digits, places = 6 + more_digits, 2 + more_digits
    number = float(f"{float(number):.{digits}g}") if is_small else round(number, places)
    # Nobody writes 252.0 months.
    return field_text(round(number) if _is_whole(number) else number, form, near=1e-15)


def _reached(value: Any, goal: Any, form: str | None) -> str:
    """As the page would show it, unless it would then look like the goal that it misses."""
    is_clear = form is not None and shown(value, form) != shown(goal, form)
    return shown(value, form) if is_clear else _rounded(value, form)


def _relabelled(view: View, words: str, name: str, by: str, goal: Any) -> str:
    """The model's own refusal, with the labels and formats that a visitor knows."""
    number = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
    form, by_form = _format_of(view, name), view.description(by).format
    forms = {"from": by_form, "to": by_form, "=": by_form, "is": form, name: form}

    def reword(found: re.Match[str]) -> str:
        if found["name"]:
            return full_label(view, found["name"])
        if found["lead"] == "is":
            return f"is {_reached(read_number(found['number']), goal, form)}"
        lead = full_label(view, name) if found["lead"] == name else found["lead"]
        return f"{lead} {_rounded(read_number(found['number']), forms[found['lead']])}"

    leads = "|".join(map(re.escape, forms))
    pattern = (
        rf"(?<!\S)(?P<lead>{leads}) (?P<number>{number})|(?<=of |at )(?P<name>{re.escape(by)})(?= )"
    )
    return re.sub(pattern, reword, words)
