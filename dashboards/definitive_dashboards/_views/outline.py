"""Which observables are a model's inputs and which its results, and in what order they come."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from definitive._front import Container, Observable, View, is_function

# The names that DoNaLD, DASM and a Scout screen make for their own use.
_PLUMBING = re.compile(r"A_\w+|eden\..+|\w+_(mouse(Pos|Enter|Leave)?|key|TEXT)(_\d+)?")
# As in Panel: what has no precedence comes after 0, and before any other.
_USUAL_PRECEDENCE = 1e-8


@dataclass(frozen=True)
class Outline:
    inputs: list[str] = field(default_factory=list)
    # Every table, whatever has a label or a format, and whatever nothing reads.
    results: list[str] = field(default_factory=list)
    # The other definitions.
    steps: list[str] = field(default_factory=list)
    # The place of each name in one order of all three lists.
    ranks: dict[str, int] = field(default_factory=dict)


def outline_of(view: View, names: Iterable[str]) -> Outline:
    outline = Outline()
    offered = (each for name in names if _is_offered(view, each := view[name]))
    for rank, observable in enumerate(by_precedence(view, offered)):
        name = observable.name
        outline.ranks[name] = rank
        if not (observable.is_defined or view.has_class_definition(name)):
            outline.inputs.append(name)
            continue
        about = view.description(name)
        is_shown = about.label or about.format or observable.is_table
        is_read = not all(view[reader].is_procedure for reader in view.direct_readers(name))
        (outline.results if is_shown or not is_read else outline.steps).append(name)
    # A part's inputs come together, after its owner's.
    outline.inputs.sort(key=lambda n: [(_precedence(view, h), h.order) for h in view.holders(n)])
    return outline


def by_precedence(view: View, observables: Iterable[Observable]) -> list[Observable]:
    """Those whose precedence is below zero are left out."""
    ranked = [(_precedence(view, each), each) for each in observables]
    return [each for rank, each in sorted(ranked, key=lambda pair: pair[0]) if rank >= 0]


def _precedence(view: View, observable: Observable) -> float:
    precedence = view.description(observable.name).precedence
    return _USUAL_PRECEDENCE if precedence is None else precedence


def _is_offered(view: View, observable: Observable) -> bool:
    name, value, rule = observable.name, observable.value, observable.rule
    if observable.is_column or observable.is_procedure or (rule and is_function(value)):
        return False
    if "." in name and any(_precedence(view, holder) < 0 for holder in view.holders(name)):
        return False
    # What is on a screen, or comes from one, needs no second place on the board.
    is_on_screen = rule is not None and rule.notation in ("scout", "donald")
    is_plumbing = is_on_screen or isinstance(value, Container) or _PLUMBING.fullmatch(name)
    return view.is_declared(name) or not is_plumbing
