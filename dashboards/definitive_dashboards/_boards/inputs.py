"""The board of a model that has none: a control for each input, and the results."""

from __future__ import annotations

import ast
import re
from datetime import date, datetime
from typing import Any

import param

from definitive import UNDEFINED
from definitive._model.view import Container, Node, UnwritableError, literal
from definitive_dashboards._boards.board import Board
from definitive_dashboards._workbench.mask import Mask
from definitive_dashboards._workbench.structure import Json

_MOST_CONTROLS = 40
_MOST_RESULTS = 12
_LONGEST_TEXT = 2_000
_PLUMBING = re.compile(r"A_\w+|eden\..+|\w+_(mouse(Pos|Enter|Leave)?|key|TEXT)(_\d+)?")
_MOMENTS: dict[str, type[date]] = {"date": date, "datetime-local": datetime}


class InputsBoard(Board):
    kind = "inputs"

    def view(self, mask: Mask) -> Json:
        nodes = [node for node in self.inside.nodes() if self._is_offered(node)]
        ruled = self.inside.has_class_definition
        inputs = [node.name for node in nodes if node.definition is None and not ruled(node)]
        results = [n.name for n in nodes if _is_result(n) or (not n.dependents and ruled(n))]
        declared = type(self.model).param.objects(instance=False)
        return {
            "controls": [self._control(name) for name in inputs[:_MOST_CONTROLS]],
            "more": max(0, len(inputs) - _MOST_CONTROLS),
            "buttons": [
                {"name": name, "label": parameter.label}
                for name, parameter in declared.items()
                if isinstance(parameter, param.Action | param.Event)
            ],
            "results": results[:_MOST_RESULTS],
        }

    def _parameter(self, name: str) -> Any:
        return self.model.param[name] if self.inside.declared(name) else None

    def _is_offered(self, node: Node) -> bool:
        if parameter := self.inside.declared(node.name):
            return (parameter.precedence or 0) >= 0
        # What is on a screen, or comes from one, needs no second place on the board.
        drawn = node.definition is not None and node.definition.notation in ("scout", "donald")
        return not (drawn or isinstance(node.value, Container) or _PLUMBING.fullmatch(node.name))

    def _control(self, name: str) -> Json:
        parameter, value = self._parameter(name), self.model[name]
        control = {"name": name, "label": name, "type": "literal", "fixed": False}
        if parameter is not None:
            control |= {"label": parameter.label, "doc": parameter.doc, "fixed": parameter.constant}
        if options := _options(parameter):
            chosen = next(
                (label for label, option in options.items() if option is value or option == value),
                "",
            )
            return control | {"type": "choice", "options": list(options), "text": chosen}
        if type(value) is bool:
            return control | {"type": "truth", "text": str(value)}
        if isinstance(value, str) and len(value) <= _LONGEST_TEXT and "\n" not in value:
            return control | {"type": "text", "text": value}
        if type(value) in (int, float) and abs(value) < 1e15:
            return control | {"type": "number", "text": str(value)} | _range(parameter)
        if type(value) is date or (value is None and isinstance(parameter, param.CalendarDate)):
            return control | {"type": "date", "text": str(value or "")}
        if type(value) is datetime and value.tzinfo is None:
            return control | {"type": "datetime-local", "text": value.isoformat("T", "seconds")}
        try:
            text = "" if value is UNDEFINED else literal(value)
        except (UnwritableError, RecursionError):
            return control | {"type": "other"}
        return control | ({"text": text} if len(text) <= _LONGEST_TEXT else {"type": "other"})

    def do_input(self, name: str, sort: str, text: str) -> None:
        if sort == "choice":
            self.model[name] = _options(self._parameter(name))[text]
        elif sort == "text":
            self.model[name] = text
        elif sort == "number":
            self.model[name] = _within_bounds(self._parameter(name), _number(text))
        elif sort in _MOMENTS:
            if not text:
                raise ValueError("Fill in the whole date.")
            moment = _MOMENTS[sort].fromisoformat(text)
            self.model[name] = _within_bounds(self._parameter(name), moment)
        else:
            try:
                value = ast.literal_eval(text.strip()[:_LONGEST_TEXT])
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                raise ValueError('Type a value, such as 3, "text" or [1, 2].') from None
            self.model[name] = value

    def do_press(self, name: str) -> None:
        parameter = self.model.param[name]
        if isinstance(parameter, param.Event):
            self.model.param.trigger(name)
        elif isinstance(parameter, param.Action):
            getattr(self.model, name)(self.model)


def _is_result(node: Node) -> bool:
    """Whether it is a formula that no other formula reads."""
    formulas = [n for n in (node, *node.dependents) if n.definition and not n.definition.acts]
    return formulas == [node]


def _options(parameter: Any) -> dict[str, Any]:
    single = isinstance(parameter, param.Selector) and not isinstance(parameter, param.ListSelector)
    return {str(label): value for label, value in parameter.get_range().items()} if single else {}


def _range(parameter: Any) -> Json:
    if not isinstance(parameter, param.Number):
        return {}
    bounds = [
        b if isinstance(b, int | float) and abs(b) < 1e15 else None
        for b in parameter.get_soft_bounds()
    ]
    step = parameter.step or (1 if isinstance(parameter, param.Integer) else None)
    return {"low": bounds[0], "high": bounds[1], "step": step}


def _within_bounds(parameter: Any, value: Any) -> Any:
    """The value, or a refusal in the board's words: param's are for programmers."""
    if not isinstance(parameter, param.Number):
        return value
    if isinstance(parameter, param.Integer) and not isinstance(value, int):
        raise ValueError(f"{parameter.label} must be a whole number.")
    low, high = (b if _comparable(b, value) else None for b in parameter.bounds or (None, None))
    from_low, to_high = parameter.inclusive_bounds
    if low is not None and (value < low if from_low else value <= low):
        limit = f"{'at least' if from_low else 'more than'} {low}"
    elif high is not None and (value > high if to_high else value >= high):
        limit = f"{'at most' if to_high else 'less than'} {high}"
    else:
        return value
    raise ValueError(f"{parameter.label} must be {limit.removesuffix('.0')}.")


def _comparable(bound: Any, value: Any) -> bool:
    return type(bound) is type(value) or {type(bound), type(value)} == {int, float}


def _number(text: str) -> float:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    raise ValueError("Type a number.")
