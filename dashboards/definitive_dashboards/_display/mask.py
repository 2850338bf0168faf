"""What must not be shown while a game keeps a secret."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from definitive._model.view import Journal, Node, View, reachable

HIDDEN = "•••"


@dataclass(frozen=True)
class Secret:
    name: str
    # The observables through which the game lets the secret be known, bit by bit.
    feedback: frozenset[str]
    # Formulas that may stand in for the class's own without making them a leak.
    approved: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Mask:
    # The secret and whatever it is computed from: even their formulas could give it away.
    origins: frozenset[str] = frozenset()
    # Those, and all that depends on them other than through the game's feedback.
    values: frozenset[str] = frozenset()

    def is_set_by(self, journal: Journal) -> bool:
        """Whether that change had a hand in making the secret."""
        return any(node.name in self.origins for node in journal.nodes)


def mask_of(view: View, secret: Secret | None) -> Mask:
    if secret is None:
        return Mask()
    start = view.node(secret.name)
    origins = _reached([start], attrgetter("sources"))
    masked = set(origins)
    # Masked nodes that hold only what the game's own rules make of the secret.
    trusted = {start}
    downstream = _reached(origins, attrgetter("dependents"))
    for node in sorted(downstream - origins, key=attrgetter("height")):
        hidden_sources = masked.intersection(node.sources)
        if not hidden_sources:
            continue
        by_the_rules = hidden_sources <= trusted and _keeps_the_rules(view, node, secret)
        if by_the_rules and node.name in secret.feedback:
            continue
        masked.add(node)
        if by_the_rules:
            trusted.add(node)
    return Mask(frozenset(n.name for n in origins), frozenset(n.name for n in masked))


def redefinitions(view: View, secret: Secret, mask: Mask, names: Iterable[str]) -> list[str]:
    """The game's observables whose new definitions are why any of `names` is masked."""

    def masked_sources(node: Node) -> list[Node]:
        return [source for source in node.sources if source.name in derived]

    derived = mask.values - mask.origins
    masked = [view.node(name) for name in names if name in derived]
    behind = _reached(masked, masked_sources)
    return sorted(
        node.name
        for node in behind
        if view.declared(node.name) and not _keeps_the_rules(view, node, secret)
    )


def _reached(starts: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """These nodes and all that they lead to."""
    return {*starts, *reachable(starts, step)}


def _keeps_the_rules(view: View, node: Node, secret: Secret) -> bool:
    text = node.definition and node.definition.text
    return (node.definition is not None and view.is_as_declared(node)) or (
        text is not None and text == secret.approved.get(node.name)
    )


class Label(str):
    """A description of a step that the workbench wrote itself, and that gives nothing away."""

    __slots__ = ()
