"""Descriptions: what a class declares about an observable, and what `describe` has said since.

What has been said is the value of a hidden node, so it is undone and copied like any other. The
observable's param, and the check on its values, are brought into line with that.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

from definitive._engine.journal import NO_NODE, OtherState
from definitive._engine.node import Node
from definitive._observables.catalog import Catalog
from definitive._param.parameters import Details, details_of, enforced_by, put_details, validate
from definitive._tables import places
from definitive._tables.layout import arrange
from definitive._tables.overrides import overrides_of
from definitive._tables.rules import Column
from definitive._workspace import ABOUT
from definitive.errors import _MissingError, _RefusedError
from definitive.values._descriptions import Description, is_within, read_details
from definitive.values._faults import FAULTS
from definitive.values._kinds import same

_CHECKS = ("bounds", "choices", "whole")
_NOTHING = Description()
_NO_VALUE = FAULTS | {type(None)}


def said(catalog: Catalog, name: str) -> Details:
    """What `describe` has said of an observable."""
    node = catalog.graph.nodes.get(name + ABOUT)
    return node.value if node is not None and node.given else {}


def own_description(catalog: Catalog, name: str) -> Description:
    """What its class declares, with what has been said since."""
    details = said(catalog, name)
    if name in catalog.declared:
        details = details_of(catalog.existing_parameter(name)) | details
    if not details:
        return _NOTHING
    place = places.locate(catalog.graph, name) if "." in name else None
    return Description(**details, allows_blank=place is not None and place.key is not None)


def description(catalog: Catalog, name: str) -> Description:
    """As its own, but a formula column that has no format takes its table's."""
    own, column = own_description(catalog, name), catalog.graph.definition_of(name)
    if own.format is None and isinstance(column, Column) and column.content is not None:
        return replace(own, format=own_description(catalog, column.table).format)
    return own


# Describing


def describe(catalog: Catalog, name: str, details: Details, *, may_widen: bool) -> None:
    """Add to what has been said of an observable, inside a change that is open."""
    graph, name = catalog.graph, catalog.true_name(name)
    try:
        details = read_details(details)
    except (TypeError, ValueError) as error:
        raise _RefusedError(str(error)) from None
    bears_on_value = not details.keys().isdisjoint(("bounds", "choices", "step"))
    if bears_on_value or not graph.given(name):
        graph.settle()
    node = _described(catalog, name)
    if bears_on_value and node.role in ("table", "part"):
        raise _RefusedError(
            f"{name} is a {node.role}. Give bounds, a step or choices to one of its members."
        )
    if not may_widen and name in catalog.defaults:
        _require_narrower(name, details_of(catalog.declared[name]), details)
    if bears_on_value:
        graph.require_visible(name)
    values = _values_of(catalog, node) if bears_on_value else {}
    if "step" in details:
        step, sound = details["step"], [v for v in values.values() if type(v) not in _NO_VALUE]
        is_whole = step is not None and step % 1 == 0 and bool(sound) and all(map(_is_int, sound))
        details["whole"] = is_whole or None
    put(catalog, name, said(catalog, name) | details)
    checks = own_description(catalog, name) if node.role else catalog.checks.get(name, _NOTHING)
    for each, value in values.items():
        try:
            checks.admit(each, value)
            if name in catalog.defaults and type(value) not in FAULTS:
                validate(catalog.existing_parameter(name), value)
        except ValueError as error:
            raise _RefusedError(
                f"This does not suit the present value. {error} Change that first."
            ) from None


def resume(catalog: Catalog, name: str, saved: Details, *, may_widen: bool) -> None:
    """As `describe`, for what was said before a model was saved."""
    details = read_details({key: value for key, value in saved.items() if key != "whole"})
    if not may_widen and name in catalog.defaults:
        _require_narrower(name, details_of(catalog.declared[name]), details)
    put(catalog, name, details | {"whole": saved.get("whole") is True or None})


def _described(catalog: Catalog, name: str) -> Node:
    place = places.locate(catalog.graph, name)
    if place and place.row is not None:
        raise _RefusedError(f"A cell is described with its column: describe({place.column}, ...).")
    if not catalog.graph.given(name):
        raise _MissingError(catalog.unknown(name))
    return catalog.graph.nodes[name]


def _is_int(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _values_of(catalog: Catalog, node: Node) -> dict[str, Any]:
    if node.role != "column":
        return {node.name: node.value}
    cells = dict(enumerate(() if type(node.value) in FAULTS else node.value))
    cells |= overrides_of(catalog.graph, node.name)
    return {f"{node.name}[{row}]": cell for row, cell in catalog.graph.meter.loop(cells.items())}


def _require_narrower(name: str, declared: Details, details: Details) -> None:
    """Refuse to widen a class's limits, which may be all that stops its code running for ever."""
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


def put(catalog: Catalog, name: str, details: Details) -> None:
    """Make this all that has been said of an observable."""
    graph, before = catalog.graph, said(catalog, name)
    # None is kept only where it has something to overrule, which is what a class declares.
    is_declared = name in catalog.declared
    details = {k: v for k, v in details.items() if v is not None or (is_declared and k != "whole")}
    if same(before, details):
        return
    about = graph.node(name + ABOUT)
    # The param is made before the description changes, so that an undo can take it back too.
    parameter = catalog.parameter(name) if catalog.params[""].is_observable(name) else None
    graph.assign(about, graph.meter.check(details)) if details else graph.forget(about)
    changed = [
        k for k in {**before, **details} if not same(before.get(k, ...), details.get(k, ...))
    ]
    if parameter is not None:
        news = {key: details.get(key, ...) for key in changed}
        put_details(graph.journal, parameter, news, catalog.declared.get(name))
    if place := places.locate(graph, name):
        arrange(graph, place.whole, stale=[place.key] if place.key else place.whole.columns)
    elif not set(changed).isdisjoint(_CHECKS):
        guard(catalog, name)
        if not graph.nodes[name].scheduled:
            graph.make_due([graph.nodes[name]])


def guard(catalog: Catalog, name: str) -> None:
    """Have the values of an observable checked against what has been said of it."""
    native, node = enforced_by(catalog.declared.get(name)), catalog.graph.nodes[name]
    details = {
        key: v for key, v in said(catalog, name).items() if key in _CHECKS and key not in native
    }
    checks = Description(**details)

    def keep(checks: Description | None) -> None:
        catalog.checks.update({name: checks}) if checks else catalog.checks.pop(name, None)

    get = partial(catalog.checks.get, name)
    catalog.graph.journal.add(NO_NODE, OtherState(get(), get, keep))
    keep(checks if checks.has_checks else None)
    if name not in catalog.defaults:
        catalog.graph.set_check(node, partial(checks.admit, name) if checks.has_checks else None)
