"""Which observables are a model's inputs and which its results, and in what order they come."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from definitive._model.view import FUNCTIONS, Container, Node, View

_PLUMBING = re.compile(r"A_\w+|eden\..+|\w+_(mouse(Pos|Enter|Leave)?|key|TEXT)(_\d+)?")
# As in Panel: what has no precedence comes after 0, and before any other.
_USUAL_PRECEDENCE = 1e-8


@dataclass(frozen=True)
class Outline:
    inputs: list[Node] = field(default_factory=list)
    # Every table, whatever has a label or a format, and whatever nothing reads.
    results: list[Node] = field(default_factory=list)
    # The other definitions.
    steps: list[Node] = field(default_factory=list)
    # The place of each of those in one order.
    ranks: dict[Node, int] = field(default_factory=dict)


def outline_of(view: View, nodes: Iterable[Node]) -> Outline:
    outline = Outline()
    offered = (node for node in nodes if _is_offered(view, node))
    for rank, node in enumerate(in_precedence(view, offered)):
        outline.ranks[node] = rank
        if node.definition is None and not view.has_class_definition(node):
            outline.inputs.append(node)
            continue
        about = view.description(node.name)
        is_shown = about.label or about.format or node.role == "table"
        is_read = any(map(_is_formula, node.dependents))
        (outline.results if is_shown or not is_read else outline.steps).append(node)
    # A part's inputs come together, after its owner's.
    outline.inputs.sort(key=lambda node: [_order(view, h) for h in view.holders(node.name)])
    return outline


def in_precedence(view: View, nodes: Iterable[Node]) -> list[Node]:
    """Less those that it hides."""
    ranked = [(_precedence(view, node), node) for node in nodes]
    return [node for rank, node in sorted(ranked, key=lambda pair: pair[0]) if rank >= 0]


def _precedence(view: View, node: Node) -> float:
    precedence = view.description(node.name).precedence
    return _USUAL_PRECEDENCE if precedence is None else precedence


def _order(view: View, node: Node) -> tuple[float, int]:
    return _precedence(view, node), node.serial


def _is_offered(view: View, node: Node) -> bool:
    is_function = node.definition is not None and (
        not _is_formula(node) or isinstance(node.value, FUNCTIONS)
    )
    if node.role == "column" or is_function:
        return False
    if "." in node.name and any(_precedence(view, h) < 0 for h in view.holders(node.name)):
        return False
    if view.declared(node.name):
        return True
    # What is on a screen, or comes from one, needs no second place on the board.
    drawn = node.definition is not None and node.definition.notation in ("scout", "donald")
    return not (drawn or isinstance(node.value, Container) or _PLUMBING.fullmatch(node.name))


def _is_formula(node: Node) -> bool:
    return node.definition is not None and not node.definition.is_statement
