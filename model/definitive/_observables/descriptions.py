"""Descriptions: what a class declares about an observable, and what `describe` has said since.

What has been said is the value of a hidden node, so it is undone and copied like any other. The
observable's param, and the check on its values, are brought into line with that.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import param

from definitive._engine.journal import NOWHERE, Aside
from definitive._engine.node import Node
from definitive._param import bridge
from definitive._tables import places
from definitive._tables.layout import arrange
from definitive._tables.overrides import overrides_of
from definitive._tables.rules import Column
from definitive._workspace import ABOUT
from definitive.errors import _MissingError, _RefusedError
from definitive.values._descriptions import Description, is_within, read_details
from definitive.values._faults import FAULTS
from definitive.values._formats import require_format
from definitive.values._kinds import same

if TYPE_CHECKING:
    from definitive._observables.core import Core

Details = dict[str, Any]
_CHECKS = ("bounds", "choices", "whole")
_NOTHING = Description()
_NO_VALUE = FAULTS | {type(None)}


def said(core: Core, name: str) -> Details:
    node = core.graph.nodes.get(name + ABOUT)
    return node.value if node is not None and node.given else {}


def own_description(core: Core, name: str) -> Description:
    details = said(core, name)
    if name in core.declared:
        details = _declared(bridge.parameter_of(core, name)) | details
    if not details:
        return _NOTHING
    place = places.locate(core.graph, name) if "." in name else None
    return Description(**details, allows_blank=place is not None and place.key is not None)


def description(core: Core, name: str) -> Description:
    own, column = own_description(core, name), core.graph.definition_of(name)
    if own.format is None and isinstance(column, Column) and column.content is not None:
        return replace(own, format=own_description(core, column.table).format)
    return own


def _declared(parameter: Any) -> Details:
    details = {"label": bridge.label_of(parameter), "doc": parameter.doc}
    details |= {"precedence": parameter.precedence, "whole": isinstance(parameter, param.Integer)}
    with suppress(KeyError, TypeError, ValueError):  # The owner may have another use for this key.
        details["format"] = require_format(parameter.metadata["format"])
    if isinstance(parameter, param.Number):
        details |= {"bounds": parameter.bounds, "step": parameter.step}
    elif isinstance(parameter, param.Selector) and not isinstance(parameter, param.ListSelector):
        details["choices"] = tuple(parameter.objects) if parameter.check_on_set else None
    return details


def _own_checks(parameter: Any) -> tuple[str, ...]:
    """The details that a param of this kind enforces by itself."""
    if isinstance(parameter, param.Number | param.Range):
        return ("bounds",)
    return ("choices",) if isinstance(parameter, param.Selector) else ()


# Describing


def describe(core: Core, name: str, given: Details, *, may_widen: bool) -> None:
    """A change is already open."""
    graph = core.graph
    try:
        details = read_details(given)
    except (TypeError, ValueError) as error:
        raise _RefusedError(str(error)) from None
    bears_on_value = not details.keys().isdisjoint(("bounds", "choices", "step"))
    if bears_on_value or not graph.given(name):
        graph.settle()
    node = _described(core, name)
    if bears_on_value and node.role in ("table", "part"):
        raise _RefusedError(
            f"{name} is a {node.role}. Give bounds, a step or choices to one of its members."
        )
    if not may_widen and name in core.defaults:
        _require_narrower(name, _declared(core.declared[name]), details)
    if bears_on_value:
        graph.vet(name)
    values = _values_of(core, node) if bears_on_value else {}
    if "step" in details:
        step, sound = details["step"], [v for v in values.values() if type(v) not in _NO_VALUE]
        is_whole = step is not None and step % 1 == 0 and bool(sound) and all(map(_is_int, sound))
        details["whole"] = is_whole or None
    put(core, name, said(core, name) | details)
    checks = own_description(core, name) if node.role else core.checks.get(name, _NOTHING)
    for each, value in values.items():
        try:
            checks.admit(each, value)
            if name in core.defaults and type(value) not in FAULTS:
                bridge.validate(bridge.parameter_of(core, name), value)
        except ValueError as error:
            raise _RefusedError(
                f"This does not suit the present value. {error} Change that first."
            ) from None


def resume(core: Core, name: str, saved: Details, *, may_widen: bool) -> None:
    """As `describe`, for what was said before a model was saved."""
    details = read_details({key: value for key, value in saved.items() if key != "whole"})
    if not may_widen and name in core.defaults:
        _require_narrower(name, _declared(core.declared[name]), details)
    put(core, name, details | {"whole": saved.get("whole") is True or None})


def _described(core: Core, name: str) -> Node:
    place = places.locate(core.graph, name)
    if place and place.row is not None:
        raise _RefusedError(f"A cell is described with its column: describe({place.column}, ...).")
    if not core.graph.given(name):
        raise _MissingError(core.unknown(name))
    return core.graph.nodes[name]


def _is_int(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _values_of(core: Core, node: Node) -> dict[str, Any]:
    if node.role != "column":
        return {node.name: node.value}
    cells = dict(enumerate(() if type(node.value) in FAULTS else node.value))
    cells |= overrides_of(core.graph, node.name)
    return {f"{node.name}[{row}]": cell for row, cell in core.graph.meter.loop(cells.items())}


def _require_narrower(name: str, declared: Details, details: Details) -> None:
    """A class's bounds may be all that keeps its Python code from running for ever."""
    is_wider = False
    if (bounds := declared.get("bounds")) and "bounds" in details:
        ends = zip(details["bounds"] or (None, None), bounds, strict=True)
        is_wider = any(not is_within(new, bounds) for new, old in ends if old is not None)
    if (choices := declared.get("choices")) and details.get("choices"):
        is_wider = not all(any(same(new, old) for old in choices) for new in details["choices"])
    if is_wider:
        raise _RefusedError(
            f"The class limits {name}, and only its owner may allow more than that."
        )


def put(core: Core, name: str, details: Details) -> None:
    """Make this all that has been said of an observable."""
    graph, before = core.graph, said(core, name)
    # None overrules what a class declares. With no class, it is as if nothing had been said.
    is_declared = name in core.declared
    details = {k: v for k, v in details.items() if v is not None or (is_declared and k != "whole")}
    if same(before, details):
        return
    about = graph.node(name + ABOUT)
    # A param that is made on first use must be made now, to show what an undo goes back to.
    parameter = core.namespace[name] if core.is_param(name) else None
    graph.assign(about, graph.meter.check(details)) if details else graph.forget(about)
    changed = [
        k for k in {**before, **details} if not same(before.get(k, ...), details.get(k, ...))
    ]
    if parameter is not None:
        _tell_param(core, name, parameter, {key: details.get(key, ...) for key in changed})
    if place := places.locate(graph, name):
        arrange(graph, place.whole, stale=[place.key] if place.key else place.whole.columns)
    elif not set(changed).isdisjoint(_CHECKS):
        guard(core, name)
        if not graph.nodes[name].scheduled:
            graph.make_due([graph.nodes[name]])


def guard(core: Core, name: str) -> None:
    """Have the values of an observable checked against what has been said of it."""
    native, node = _own_checks(core.declared.get(name)), core.graph.nodes[name]
    details = {
        key: v for key, v in said(core, name).items() if key in _CHECKS and key not in native
    }
    checks = Description(**details)

    def keep(checks: Description | None) -> None:
        core.checks.update({name: checks}) if checks else core.checks.pop(name, None)

    get = partial(core.checks.get, name)
    core.graph.journal.add(NOWHERE, Aside(get(), get, keep))
    keep(checks if checks.has_checks else None)
    if name not in core.defaults:
        core.graph.guard(node, partial(checks.admit, name) if checks.has_checks else None)


def _tell_param(core: Core, name: str, parameter: Any, details: Details) -> None:
    """So that widgets made from the param follow. `...` stands for what the class declares."""
    declared = core.declared.get(name)
    for key, value in details.items():
        slot = {"format": "metadata", "choices": "objects"}.get(key, key)
        is_known = key in ("label", "doc", "precedence", "format", *_own_checks(parameter))
        if not (is_known or (key == "step" and _takes_step(parameter, value))):
            continue
        if value is ... or (key == "choices" and value is None):
            value = None if declared is None else bridge.slot_of(declared, slot)
        elif key == "format":
            others = {k: v for k, v in (parameter.metadata or {}).items() if k != "format"}
            value = others | {"format": value} if value else others or None
        elif key == "choices":
            value = list(value)
        get, set_to = partial(bridge.slot_of, parameter, slot), partial(setattr, parameter, slot)
        core.graph.journal.add(NOWHERE, Aside(get(), get, set_to))
        set_to(value)


def _takes_step(parameter: Any, step: Any) -> bool:
    if isinstance(parameter, param.Integer) and isinstance(step, float):
        raise _RefusedError(f"{parameter.name} is an Integer, so its step is a whole number.")
    return type(parameter) in (param.Number, param.Integer) or isinstance(parameter, param.Integer)
