"""What we ask of one `Parameter` object: its checks, and the description that it declares."""

from __future__ import annotations

import copy
from contextlib import suppress
from functools import partial
from typing import Any

import param

from definitive._engine.journal import NO_NODE, Journal, OtherState
from definitive._param.declarations import Observable
from definitive.errors import _RefusedError
from definitive.values._formats import require_format
from definitive.values._kinds import UNCHANGING

Parameter = param.Parameter[Any]
# The options of a description, such as "label" and "bounds".
Details = dict[str, Any]

_USUAL_GETTERS = (param.Parameter.__get__, param.Dynamic.__get__, param.Number.__get__)


# Checks


def is_surely_valid(parameter: Any, value: Any) -> bool:
    """Param's check takes as long as the rest of a small change, so it gets only doubtful cases."""
    kind, given = type(parameter), type(value)
    if kind is param.Number or kind is param.Integer:
        low, high = parameter.bounds or (None, None)
        fits = given is int or (given is float and kind is param.Number)
        return fits and (low is None or value > low) and (high is None or value < high)
    if kind is param.String:
        return given is str and parameter.regex is None
    return kind is param.Parameter or isinstance(parameter, Observable)


def validate(parameter: Any, value: Any) -> None:
    """Raise param's own error if the value does not suit. Being constant is no objection."""
    if not adds_any_choice(parameter):
        trial = _copy_with(parameter, constant=False, readonly=False, watchers={})
        param.Parameter.__set__(trial, None, value)  # With no instance, this sets its default.


def would_refuse(parameter: Any, value: Any) -> bool:
    try:
        validate(parameter, value)
    except Exception:
        return True
    return False


def adds_any_choice(parameter: Any) -> bool:
    """Whether it is a Selector that checks nothing, and adds each new value to its objects."""
    return not getattr(parameter, "check_on_set", True)


def _copy_with(parameter: Any, **attributes: Any) -> Any:
    duplicate = copy.copy(parameter)
    for key, value in attributes.items():
        object.__setattr__(duplicate, key, value)  # No watcher must hear of this.
    return duplicate


# Values


def pinned(parameter: Parameter, value: Any) -> Any:
    """A `param.Number` may hold a function that gives a new number at each read. Take one."""
    return value() if isinstance(parameter, param.Dynamic) and callable(value) else value


def converts_on_reading(parameter: Parameter) -> bool:
    """Whether it gives something other than what it holds, as `param.Path` gives a full path."""
    return type(parameter).__get__ not in _USUAL_GETTERS and not isinstance(parameter, Observable)


def has_own_setter(parameter: Parameter) -> bool:
    return type(parameter).__set__ not in (param.Parameter.__set__, param.Dynamic.__set__)


def options_in(parameter: Parameter | None, value: Any) -> list[Any]:
    """The parts of a value that are a Selector's own objects, and so must not be copied."""
    if not isinstance(parameter, param.Selector):
        return []
    is_list = isinstance(parameter, param.ListSelector) and isinstance(value, list)
    return [each for each in (value if is_list else [value]) if type(each) not in UNCHANGING]


# Descriptions


def details_of(parameter: Any) -> Details:
    """The description that a param declares."""
    details = {"label": _attribute(parameter, "label"), "doc": parameter.doc}
    details |= {"precedence": parameter.precedence, "whole": isinstance(parameter, param.Integer)}
    with suppress(KeyError, TypeError, ValueError):  # The owner may have another use for this key.
        details["format"] = require_format(parameter.metadata["format"])
    if isinstance(parameter, param.Number):
        details |= {"bounds": parameter.bounds, "step": parameter.step}
    elif isinstance(parameter, param.Selector) and not isinstance(parameter, param.ListSelector):
        details["choices"] = tuple(parameter.objects) if parameter.check_on_set else None
    return details


def enforced_by(parameter: Parameter | None) -> tuple[str, ...]:
    """The details that a param of this kind enforces by itself."""
    if isinstance(parameter, param.Number | param.Range):
        return ("bounds",)
    return ("choices",) if isinstance(parameter, param.Selector) else ()


def put_details(journal: Journal, parameter: Any, details: Details, declared: Any) -> None:
    """Give a model's own param these details, so that the widgets made from it follow.

    A detail that is `...` goes back to what the class's param, `declared`, has.
    """
    for key, value in details.items():
        attribute = {"format": "metadata", "choices": "objects"}.get(key, key)
        is_known = key in ("label", "doc", "precedence", "format", *enforced_by(parameter))
        if not (is_known or (key == "step" and _takes_step(parameter, value))):
            continue
        if value is ... or (key == "choices" and value is None):
            value = None if declared is None else _attribute(declared, attribute)
        elif key == "format":
            others = {k: v for k, v in (parameter.metadata or {}).items() if k != "format"}
            value = others | {"format": value} if value else others or None
        elif key == "choices":
            value = list(value)
        get, put = partial(_attribute, parameter, attribute), partial(setattr, parameter, attribute)
        journal.add(NO_NODE, OtherState(get(), get, put))
        put(value)


def _takes_step(parameter: Any, step: Any) -> bool:
    if isinstance(parameter, param.Integer) and isinstance(step, float):
        raise _RefusedError(f"{parameter.name} is an Integer, so its step is a whole number.")
    return type(parameter) is param.Number or isinstance(parameter, param.Integer)


def _attribute(parameter: Any, attribute: str) -> Any:
    """What to assign to one of its attributes, to put that back as it is now."""
    if attribute == "objects":
        return dict(parameter.names) or list(parameter.objects)
    if attribute == "label":
        # A param that was given no label makes one up from its name, if it has a name.
        return _copy_with(parameter, name=None).label
    return getattr(parameter, attribute)
