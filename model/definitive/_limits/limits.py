"""The limits, and the record of what one piece of work has used of them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from definitive.errors import LimitError
from definitive.values._kinds import MAX_NAME


@dataclass(slots=True, kw_only=True)
class Limits:
    """What formulas and scripts may use. Set a field to raise it; `math.inf` lifts it."""

    seconds: float = 2.0
    """Processor time in one change."""
    reading: float = 120.0
    """Further time for reading the statements of a long script, or a saved model."""
    size: float = 1_000_000
    """Items and characters in one value, nested ones included."""
    memory: float = 500_000_000
    """Bytes in all the large values and definitions that the model has built and still holds."""
    digits: float = 4_000
    """Digits in one integer."""
    script: float = 10_000_000
    """Characters in one script or formula."""
    output: float = 1_000_000
    """Characters printed by one script."""
    observables: float = 1_000_000
    """Observables in the model."""

    def __setattr__(self, name: str, value: float) -> None:
        if name not in self.__dataclass_fields__:
            known = ", ".join(self.__dataclass_fields__)
            raise AttributeError(f"There is no limit called {name!r}. The limits are {known}.")
        if not isinstance(value, int | float) or not value > 0:
            raise ValueError(f"The limit {name!r} must be a positive number, not {value!r}.")
        object.__setattr__(self, name, value)


@dataclass(slots=True)
class Allowance:
    """What one piece of work has used: a change, or a search or a trial that is apart from it."""

    # For work that is apart from a change, its share of the time. A change has `Limits.seconds`.
    seconds: float = math.inf
    is_apart: bool = False
    used: float = 0.0
    # Once the work has ended: all the time that it took, with the owner's Python, which is free.
    elapsed: float = 0.0
    # How many of its parts have used most of their share.
    greedy: int = 0
    # The time that all the searches in a change share between them.
    for_searches: Allowance | None = None
    # Reading a statement earns time. What is spent of that counts as `reading`, and not as `used`.
    earns: bool = True
    earned: float = 0.0
    reading: float = 0.0
    # How many items it has built, and the ids of the large things among them.
    built: float = 0.0
    held: set[int] = field(default_factory=set)
    # The limit on time or memory that it has passed, if any.
    passed: str | None = None

    @property
    def left(self) -> float:
        return self.seconds - self.used

    def share(self) -> Allowance:
        """Half of what is left, then a third, and so on: slow parts leave time for the others."""
        return Allowance(self.left / (2 + self.greedy), is_apart=True, earns=False)

    def charge(self, share: Allowance) -> None:
        self.used += share.used
        self.greedy += share.used > share.seconds / 2


OUT_OF_TIME = "The search ran out of time. Ask for less, or raise model.script.limits.seconds."
PASSED = {
    "seconds": "This change ran for more than {} seconds",
    "reading": "Reading this text took more than {} seconds",
    "memory": "The model would take more than {} bytes of memory",
    "size": "A value would hold more than {} items or characters",
    "digits": "An integer would have more than {} digits",
    "script": "This text is longer than {} characters",
    "output": "This script printed more than {} characters",
    "observables": "The model would have more than {} observables",
}


def require_name(name: str) -> str:
    if len(name) > MAX_NAME:
        raise LimitError(f"A name may be at most {MAX_NAME:,} characters long. Shorten it.")
    return name
