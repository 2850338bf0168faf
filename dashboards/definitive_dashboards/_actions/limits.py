"""The limits of a page, which are lower than a model's own: a whole class shares one machine."""

from __future__ import annotations

from definitive._front import Limits, View

_SHARED_LIMITS = {"reading": 5, "memory": 100_000_000, "script": 2_000_000, "observables": 20_000}


def lower_limits(view: View) -> None:
    """Those that its owner has set stay as they are, and a large model keeps room to grow."""
    limits, usual = view.model.script.limits, Limits()
    needs = {
        "observables": 2 * len(view.observables(hidden=True)),
        "memory": 4 * view.memory_used(),
    }
    for name, most in _SHARED_LIMITS.items():
        if getattr(limits, name) == getattr(usual, name):
            setattr(limits, name, max(most, needs.get(name, 0)))
