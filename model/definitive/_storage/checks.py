"""An input's bounds and choices, which a model may change as it runs, in a saved model."""

from __future__ import annotations

import copy
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import param

from definitive._engine.journal import NO_NODE, OtherState
from definitive._observables.observables import Observables
from definitive._param.parameters import would_refuse
from definitive.errors import ScriptError
from definitive.values._kinds import UnwritableError, decode, encode, same
from definitive.values._text import brief

Checks = dict[str, Any]
_KEYS = ("bounds", "inclusive_bounds", "allow_None", "choices")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_LONGEST_LABEL = 200


def checks_of(parameter: Any) -> Checks:
    checks = {key: getattr(parameter, key) for key in _KEYS if hasattr(parameter, key)}
    if isinstance(parameter, param.Selector):
        checks["choices"] = dict(parameter.names) or list(parameter.objects)
    return checks


def _put(parameter: Any, checks: Checks) -> None:
    for key, present in checks_of(parameter).items():
        if key in checks and not same(present, checks[key]):
            setattr(parameter, "objects" if key == "choices" else key, copy.copy(checks[key]))


def set_checks(observables: Observables, name: str, checks: Checks) -> None:
    """Give a declared input these bounds and choices, as a part of the change that is open."""
    parameter = observables.parameter(name)
    get, put = partial(checks_of, parameter), partial(_put, parameter)
    observables.graph.journal.add(NO_NODE, OtherState(get(), get, put))
    put(checks)


def recorded(observables: Observables, name: str) -> dict[str, Any]:
    """The keys of a declared input's row that say what its own bounds and choices are."""
    row, judge = {}, observables.declared[name]
    for key, own in checks_of(observables.existing_parameter(name)).items():
        if not same(own, checks_of(judge)[key]):
            with suppress(UnwritableError, RecursionError):
                row[key] = encode(own)
    if row:
        judge = copy.copy(judge)
        judge.watchers = {}
        _put(judge, from_row(row))
    # Param does not check a value again when it is edited in place, or its bounds are narrowed.
    node = observables.graph.nodes[name]
    is_odd = node.definition is None and would_refuse(
        judge, observables.graph.copies.as_python_has_it(node)
    )
    return row | {"unchecked": True} if is_odd else row


def from_row(row: dict[str, Any]) -> Checks:
    return {key: decode(row[key]) for key in _KEYS if key in row}


def by_own_rules(observables: Observables, rows: dict[str, dict[str, Any]]) -> dict[str, Checks]:
    """The checks to which the class's own watchers come, given the values in these rows.

    A stranger's file may not widen what the owner has bounded, so a page asks the class instead.
    """
    names = [
        name for name in observables.defaults if not rows.get(name, {}).keys().isdisjoint(_KEYS)
    ]
    with suppress(
        Exception
    ):  # Any of the owner's code may raise. Then the checks stay as they are.
        trial = type(observables.model)() if names else None
        for name in [*observables.defaults] * 2 if names else ():
            with suppress(Exception):
                row = rows[name]
                is_choice = "choice" in row
                value = (
                    chosen(observables, name, row["choice"]) if is_choice else decode(row["value"])
                )
                setattr(trial, name, value)
        return {name: checks_of(trial and trial.param[name]) for name in names}
    return {}


# A Selector may offer objects that no file can hold. The file then says which one, by its label.


def choice_of(observables: Observables, name: str, value: Any) -> str | list[str] | None:
    """The label of a value that a Selector offers, or a list of labels for a ListSelector."""
    offered = _offered(observables.declared.get(name))

    def label(item: Any) -> str | None:
        identical = (label for label, each in offered.items() if each is item)
        alike = (label for label, each in offered.items() if same(each, item))
        return next(chain(identical, alike), None)

    if not isinstance(observables.declared.get(name), param.ListSelector):
        return label(value)
    if type(value) is not list:
        return None
    labels = [found for item in value if (found := label(item)) is not None]
    return labels if len(labels) == len(value) else None


def chosen(observables: Observables, name: str, choice: str | list[str]) -> Any:
    """The class's own object with this label, or a list of them."""
    offered = _offered(observables.declared.get(name))
    for label in [choice] if isinstance(choice, str) else choice:
        if label not in offered:
            raise ScriptError(
                f"It is the choice {brief(label)}, which {type(observables.model).__name__} "
                "does not offer. Open it in the class that it was saved from."
            )
    return offered[choice] if isinstance(choice, str) else [offered[label] for label in choice]


def _offered(parameter: Any) -> dict[str, Any]:
    if not isinstance(parameter, param.Selector):
        return {}
    keys = {id(each): str(key) for key, each in reversed(parameter.names.items())}
    offered: dict[str, Any] = {}
    seen: Counter[str] = Counter()
    for each in parameter.objects:
        label = stem = keys[id(each)] if id(each) in keys else _label(each)
        while label in offered:
            seen[stem] += 1
            label = f"{stem} ({seen[stem] + 1})"
        offered[label] = each
    return offered


def _label(choice: Any) -> str:
    """The label that param gives it, less any address or serial number.

    Those differ from run to run, so a saved label would not be found again.
    """
    names = (getattr(choice, key, None) for key in ("name", "__name__"))
    label = next((name for name in names if isinstance(name, str)), None) or str(choice)
    kind = type(choice).__name__
    if isinstance(choice, param.Parameterized) and re.fullmatch(rf"{kind}\d{{5,}}", label):
        return kind
    return _ADDRESS.sub("", label)[:_LONGEST_LABEL]
