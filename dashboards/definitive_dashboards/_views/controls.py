"""Which control an input gets, and the value that the text in a control stands for."""

from __future__ import annotations

import keyword
import math
import re
import sys
from contextlib import suppress
from datetime import date, datetime
from enum import Enum
from itertools import chain
from typing import Any

import param

from definitive import UNDEFINED
from definitive._front import View
from definitive.values._formats import formatted, pieces_of, shown
from definitive.values._reader.cell.context import fitted, with_time
from definitive.values._reader.cell.dates import read_date
from definitive.values._reader.cell.numbers import read_number, without_units
from definitive.values._reader.cell.questions import Question
from definitive_dashboards._display.labels import own_label
from definitive_dashboards._display.messages import Json
from definitive_dashboards._display.values import editable
from definitive_dashboards._views.typed import NOT_READ, read_value

_LONGEST_TEXT = 2_000
# The page's numbers are floats, which are exact only so far.
_LARGEST = 1e15
# A field shows a number to about seven significant digits, if its format has fewer.
_MOST_DECIMALS, _NEAR_ENOUGH = 10, 1e-7
# The first that fits is taken. Dates come first, since param makes each a Number or a Range too.
_SORTS: tuple[tuple[Any, str], ...] = (
    (param.Date | param.CalendarDate, "date"),
    (param.DateRange | param.CalendarDateRange, "dates"),
    (param.Range, "numbers"),
    (param.Number, "number"),
    (param.Color, "colour"),
    (param.String, "text"),
    (param.Boolean, "truth"),
)
_UNDECLARED = {bool: "truth", int: "number", float: "number", str: "text"}
_UNDECLARED |= {date: "date", datetime: "date"}


class Control:
    """One observable, as a field sees it."""

    def __init__(self, view: View, name: str, label: str | None = None) -> None:
        """By default, an observable that nobody has described goes by the name in formulas."""
        self._model, self._name, self._value = view.model, name, view[name].value
        self._parameter: Any = view.parameter(name)
        self._about = view.description(name)
        self._label = label or (own_label(view, name) if view.is_described(name) else name)

    def _options(self) -> dict[str, Any]:
        if not isinstance(self._parameter, param.Selector):
            return {shown(each, self._about.format): each for each in self._about.choices or ()}
        return {
            option.name if isinstance(option, Enum) and label == str(option) else str(label): option
            for label, option in self._parameter.get_range().items()
        }

    def _sort(self) -> str:
        if self._options():
            return "choices" if isinstance(self._parameter, param.ListSelector) else "choice"
        declared = (sort for kind, sort in _SORTS if isinstance(self._parameter, kind))
        return next(declared, _UNDECLARED.get(type(self._value), "value"))

    def describe(self) -> Json:
        parameter, sort = self._parameter, self._sort()
        text = self._text(sort)
        if text is None:
            sort, text = "value", editable(self._value)
            if len(text) > _LONGEST_TEXT or not (text or self._value is UNDEFINED):
                sort, text = "other", ""
        control: Json = {"name": self._name, "label": self._label, "sort": sort, "text": text}
        control |= {"doc": self._about.doc, "fixed": bool(parameter and parameter.constant)}
        if sort in ("choice", "choices"):
            control["options"] = list(self._options())
        if sort == "number":
            is_own = isinstance(parameter, param.Number)
            bounds = parameter.get_soft_bounds() if is_own else self._about.bounds or (None, None)
            low, high = (bound if _is_plain(bound) else None for bound in bounds)
            step = self._about.step or (1 if self._about.whole else None)
            control |= {"low": low, "high": high, "step": step if _is_plain(step) else None}
        return control

    def _text(self, sort: str) -> str | list[str] | None:
        """None if the value does not suit that sort of control."""
        value = self._value
        if sort in ("choice", "choices"):
            chosen = value if isinstance(value, list) and sort == "choices" else [value]
            labels = [label for label, option in self._options().items() if option in chosen]
            return labels if sort == "choices" else "".join(labels[:1])
        if sort in ("numbers", "dates"):
            return [_written(end) for end in value] if isinstance(value, tuple) else ["", ""]
        if sort == "value" or value is None:
            return None if sort == "value" else ""
        if isinstance(value, str):
            return value if len(value) <= _LONGEST_TEXT and "\n" not in value else None
        is_short = isinstance(value, int | float) and abs(value) <= sys.float_info.max
        if sort == "number" and is_short:
            return field_text(value, self._about.format)
        return _written(value) if isinstance(value, date) or is_short else None

    def read(self, sort: str, text: Any) -> Any:
        """The value that is meant, or NOT_READ if only Python can say. A refusal raises."""
        if sort == "value":
            return self._read_anything(text.strip())
        if sort in ("choice", "choices"):
            options, labels = self._options(), text if sort == "choices" else [text]
            if not options.keys() >= set(labels):
                raise ValueError("That is no longer one of the choices.")
            return [options[label] for label in labels] if sort == "choices" else options[text]
        if sort in ("text", "truth"):
            return text if sort == "text" else text == "True"
        if sort in ("numbers", "dates"):
            return self._read_range(sort.removesuffix("s"), text)
        return None if self._means_none(text) else self._read_one(sort, text, self._value)

    def _means_none(self, text: str) -> bool:
        return text.strip().lower() == "none" and getattr(self._parameter, "allow_None", False)

    def _read_one(self, sort: str, text: str, like: Any) -> Any:
        if not text.strip():
            or_none = ", or None" if getattr(self._parameter, "allow_None", False) else ""
            raise ValueError(f"Type a {sort}{or_none}.")
        if sort == "colour":
            return text.strip().lower()
        if sort == "date":
            return self._fitted(read_date(text), like)
        return self._fitted(read_number(without_units(text, self._about.format)), like)

    def _read_range(self, sort: str, texts: list[str]) -> Any:
        if any(map(self._means_none, texts)):
            return None
        if not all(text.strip() for text in texts):
            raise ValueError(f"Type a {sort} at both ends.")
        olds = self._value if isinstance(self._value, tuple) else (None, None)
        ends = [self._read_one(sort, text, old) for text, old in zip(texts, olds, strict=True)]
        if any(isinstance(end, datetime) for end in ends):
            ends = [with_time(end) for end in ends]
        if ends[0] > ends[1] and (getattr(self._parameter, "step", None) or 0) >= 0:
            raise ValueError(f"{self._label} must not end before it starts.")
        return tuple(ends)

    def _read_anything(self, text: str) -> Any:
        if not text:
            raise ValueError('Type a value, such as 3, "text" or [1, 2].')
        sort, words = self._sort(), text.split()
        if sort == "choice" and text in self._options():
            return self._options()[text]
        is_python = any(w in self._model or keyword.iskeyword(w) for w in words) or text[0] in "'\""
        if self._parameter and sort in ("text", "colour") and not is_python:
            return text
        if isinstance(self._value, str) and not is_python and self._is_more_text(text):
            return text
        if self._parameter and sort == "number":
            with suppress(ValueError):  # Where only a number will do, 1,5 is no pair.
                text = repr(read_number(text))
        if (value := read_value(text)) is not NOT_READ:
            return value if isinstance(value, bool) else self._fitted(value, self._value)
        # Whoever types blue for a colour means "blue".
        is_words = all(w.isidentifier() and w not in ("UNDEFINED", "pi") for w in words)
        return text if is_words and not is_python else NOT_READ

    def _is_more_text(self, text: str) -> bool:
        """Whether what is typed over text, such as B&B or 007, has no other likely meaning."""
        if any(word in self._model or word in "([{" for word in re.findall(r"\w+|\S", text)):
            return False
        if re.fullmatch(r"0[\d ]+", text):
            return True
        try:
            return read_value(text) is NOT_READ and text != "UNDEFINED"
        except ValueError as error:
            return not isinstance(error, Question)

    def _fitted(self, value: Any, like: Any) -> Any:
        """The value, or a refusal in the board's words: param's are for programmers."""
        parameter = self._parameter
        if isinstance(value, date):
            value = fitted(value, like)
        is_calendar = isinstance(parameter, param.CalendarDate | param.CalendarDateRange)
        if is_calendar and isinstance(value, datetime):
            raise ValueError(f"{self._label} takes a date with no time of day.")
        if self._about.whole and isinstance(value, float):
            if not value.is_integer():
                raise ValueError(f"{self._label} must be a whole number.")
            value = int(value)
        is_own = isinstance(parameter, param.Number | param.Range)
        if bounds := parameter.bounds if is_own else self._about.bounds:
            inclusive = parameter.inclusive_bounds if is_own else (True, True)
            with suppress(TypeError):  # If they cannot be compared, the model decides.
                self._require_within(value, *bounds, *inclusive)
        return value

    def _require_within(
        self, value: Any, low: Any, high: Any, from_low: bool, to_high: bool
    ) -> None:
        at, least, most = map(with_time, (value, low, high))
        form = self._about.format
        if low is not None and (at < least if from_low else at <= least):
            limit = f"{'at least' if from_low else 'more than'} {field_text(low, form)}"
        elif high is not None and (at > most if to_high else at >= most):
            limit = f"{'at most' if to_high else 'less than'} {field_text(high, form)}"
        else:
            return
        lacks_sign = pieces_of(form).spec.endswith("%") and high and high < value <= 100 * high
        hint = f" For {value} per cent, type {value}%." if lacks_sign else ""
        raise ValueError(f"{self._label} must be {limit.removesuffix('.0')}.{hint}")


def field_text(value: Any, form: str | None, *, near: float = _NEAR_ENOUGH) -> str:
    """A number in its format, with more decimals if it needs them: a field must not mislead."""
    if form is None or isinstance(value, date):
        return _written(value)
    before, spec, after = pieces_of(form)
    texts = [formatted(value, form) or ""]
    if (ending := spec[-1:]) in ("f", "F", "%"):
        grouping = "," * ("," in spec)
        decimals = range(2 if before else 1, _MOST_DECIMALS)  # Nobody writes £2.5.
        widened = (format(value, f"{grouping}.{n}{ending}") for n in decimals)
        texts = chain(texts, (before + digits + after for digits in widened))  # type: ignore[assignment]
    for text in texts:
        with suppress(ValueError):
            if math.isclose(read_number(without_units(text, form)), value, rel_tol=near):
                return text
    return _written(value)


def _is_plain(number: Any) -> bool:
    return isinstance(number, int | float) and abs(number) < _LARGEST


def _written(value: Any) -> str:
    return editable(value) if isinstance(value, date) else str(value)
