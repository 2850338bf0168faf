"""What must not be shown while a game keeps a secret."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from definitive._front import View

HIDDEN = "•••"


@dataclass(frozen=True)
class Secret:
    name: str
    # The observables through which the game lets the secret be known, bit by bit.
    feedback: frozenset[str]
    # Formulas that may take the place of the class's own, and give no more away.
    approved: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Mask:
    # The secret and whatever it is computed from. Even their formulas could give it away.
    origins: frozenset[str] = frozenset()
    # Those, and all that depends on them other than through the game's feedback.
    values: frozenset[str] = frozenset()


class Label(str):
    """Words for a step of the history that a page wrote itself, and so need never be masked."""

    __slots__ = ()


def mask_of(view: View, secret: Secret | None) -> Mask:
    if secret is None:
        return Mask()
    origins = {secret.name, *view.upstream(secret.name)}
    masked = set(origins)
    # The masked names that hold only what the game's own rules make of the secret.
    trusted = {secret.name}
    for name in view.downstream(origins):
        if not (masked_sources := masked.intersection(view.direct_sources(name))):
            continue
        by_the_rules = masked_sources <= trusted and _keeps_the_rules(view, name, secret)
        if by_the_rules and name in secret.feedback:
            continue
        masked.add(name)
        if by_the_rules:
            trusted.add(name)
    return Mask(frozenset(origins), frozenset(masked))


def redefinitions(view: View, secret: Secret, mask: Mask, names: Iterable[str]) -> list[str]:
    """The game's observables whose new definitions are why any of `names` is masked."""
    derived = mask.values - mask.origins
    behind = [name for name in names if name in derived]
    for name in behind:
        behind += derived.intersection(view.direct_sources(name)).difference(behind)
    return sorted(
        name
        for name in behind
        if view.is_declared(name) and not _keeps_the_rules(view, name, secret)
    )


def _keeps_the_rules(view: View, name: str, secret: Secret) -> bool:
    observable = view[name]
    is_approved = name in secret.approved and observable.text == secret.approved[name]
    return is_approved or (observable.is_defined and view.is_as_declared(name))
