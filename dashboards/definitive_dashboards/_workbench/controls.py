"""Which control an input gets, and the value that the text in a control stands for."""

from __future__ import annotations

import keyword
import re
import sys
from contextlib import suppress
from datetime import date, datetime, time
from enum import Enum
from typing import Any

import param

from definitive import UNDEFINED, Model
from definitive._model.view import View
from definitive_dashboards._workbench.inspector import editable
from definitive_dashboards._workbench.structure import Json
from definitive_dashboards._workbench.typed import (
    NOT_READ,
    AmbiguousError,
    read_date,
    read_number,
    read_value,
)

_LONGEST_TEXT = 2_000
# The page's numbers are floats, which are exact only so far.
_LARGEST = 1e15
# The first that fits is taken, and each of param's dates is also a Number or a Range.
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

    def __init__(self, model: Model, name: str) -> None:
        view = View(model)
        self._model, self._name, self._value = model, name, view.node(name).value
        self._parameter: Any = model.param[name] if view.declared(name) else None
        self._label = self._parameter.label if self._parameter else name

    def _options(self) -> dict[str, Any]:
        if not isinstance(self._parameter, param.Selector):
            return {}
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
        if parameter is not None:
            control |= {"doc": parameter.doc, "fixed": parameter.constant}
        if sort in ("choice", "choices"):
            control["options"] = list(self._options())
        if sort == "number" and parameter is not None:
            low, high = (b if _is_plain(b) else None for b in parameter.get_soft_bounds())
            step = parameter.step or (1 if isinstance(parameter, param.Integer) else None)
            control |= {"low": low, "high": high, "step": step}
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
        return self._fitted(read_number(text) if sort == "number" else read_date(text), like)

    def _read_range(self, sort: str, texts: list[str]) -> Any:
        if any(map(self._means_none, texts)):
            return None
        if not all(text.strip() for text in texts):
            raise ValueError(f"Type a {sort} at both ends.")
        olds = self._value if isinstance(self._value, tuple) else (None, None)
        ends = [self._read_one(sort, text, old) for text, old in zip(texts, olds, strict=True)]
        if any(isinstance(end, datetime) for end in ends):
            ends = [_with_time(end) for end in ends]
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
            return not isinstance(error, AmbiguousError)

    def _fitted(self, value: Any, like: Any) -> Any:
        """The value, or a refusal in the board's words: param's are for programmers."""
        parameter = self._parameter
        if isinstance(value, date) and isinstance(like, datetime):
            value = _with_time(value).replace(tzinfo=like.tzinfo)
        is_calendar = isinstance(parameter, param.CalendarDate | param.CalendarDateRange)
        if is_calendar and isinstance(value, datetime):
            raise ValueError(f"{self._label} takes a date with no time of day.")
        if isinstance(parameter, param.Integer) and isinstance(value, float):
            if not value.is_integer():
                raise ValueError(f"{self._label} must be a whole number.")
            value = int(value)
        if isinstance(parameter, param.Number | param.Range) and parameter.bounds:
            with suppress(TypeError):  # Then param has the last word.
                self._require_within(value, *parameter.bounds, *parameter.inclusive_bounds)
        return value

    def _require_within(
        self, value: Any, low: Any, high: Any, from_low: bool, to_high: bool
    ) -> None:
        at, least, most = map(_with_time, (value, low, high))
        if low is not None and (at < least if from_low else at <= least):
            limit = f"{'at least' if from_low else 'more than'} {_written(low)}"
        elif high is not None and (at > most if to_high else at >= most):
            limit = f"{'at most' if to_high else 'less than'} {_written(high)}"
        else:
            return
        raise ValueError(f"{self._label} must be {limit.removesuffix('.0')}.")


def _is_plain(number: Any) -> bool:
    return isinstance(number, int | float) and abs(number) < _LARGEST


def _with_time(value: Any) -> Any:
    return datetime.combine(value, time()) if type(value) is date else value


def _written(value: Any) -> str:
    return editable(value) if isinstance(value, date) else str(value)
