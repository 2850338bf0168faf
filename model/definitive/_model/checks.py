"""An input's bounds and choices, which a model may change as it runs, in a saved model."""

from __future__ import annotations

import copy
from contextlib import suppress
from functools import partial
from typing import Any

import param

from definitive._engine.journal import NOWHERE, Aside
from definitive._model import bridge
from definitive._model.core import Core
from definitive.values._kinds import UnwritableError, decode, encode, same

Checks = dict[str, Any]
_KEYS = ("bounds", "inclusive_bounds", "allow_None", "choices")


def checks_of(parameter: Any) -> Checks:
    checks = {key: getattr(parameter, key) for key in _KEYS if hasattr(parameter, key)}
    if isinstance(parameter, param.Selector):
        checks["choices"] = dict(parameter.names) or list(parameter.objects)
    return checks


def _put(parameter: Any, checks: Checks) -> None:
    for key, present in checks_of(parameter).items():
        if key in checks and not same(present, checks[key]):
            setattr(parameter, "objects" if key == "choices" else key, copy.copy(checks[key]))


def set_checks(core: Core, name: str, checks: Checks) -> None:
    """Do so as a part of the change that is open."""
    parameter = core.namespace[name]
    get, put = partial(checks_of, parameter), partial(_put, parameter)
    core.graph.journal.add(NOWHERE, Aside(get(), get, put))
    put(checks)


def recorded(core: Core, name: str) -> dict[str, Any]:
    """What the row of a declared input needs, besides its value, for that value to be let in."""
    row, judge = {}, core.declared[name]
    own_checks = checks_of(core.namespace[name]) if bridge.is_customised(core.model, name) else {}
    for key, own in own_checks.items():
        if not same(own, checks_of(judge)[key]):
            with suppress(UnwritableError, RecursionError):
                row[key] = encode(own)
    if row:
        judge = copy.copy(judge)
        judge.watchers = {}
        _put(judge, from_row(row))
    # Param does not check a value again when it is edited in place, or its bounds are narrowed.
    node = core.graph.nodes[name]
    is_odd = node.definition is None and bridge.would_refuse(judge, node.value)
    return row | {"unchecked": True} if is_odd else row


def from_row(row: dict[str, Any]) -> Checks:
    return {key: decode(row[key]) for key in _KEYS if key in row}


def by_own_rules(core: Core, rows: dict[str, dict[str, Any]]) -> dict[str, Checks]:
    """The checks to which the class's own watchers come, given the values in these rows.

    A stranger's file may not widen what the owner has bounded, so a page asks the class instead.
    """
    names = [name for name in core.defaults if not rows.get(name, {}).keys().isdisjoint(_KEYS)]
    with suppress(
        Exception
    ):  # Any of the owner's code may raise. Then the checks stay as they are.
        trial = type(core.model)() if names else None
        for name in [*core.defaults] * 2 if names else ():
            with suppress(Exception):
                setattr(trial, name, decode(rows[name]["value"]))
        return {name: checks_of(trial and trial.param[name]) for name in names}
    return {}
