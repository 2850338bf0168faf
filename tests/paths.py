"""Choosing among the engine's ways to settle."""

import math
from contextlib import contextmanager
from unittest.mock import patch

from definitive._engine import order
from definitive._fast import loops, plans
from definitive._observables import core


def plain_loop():
    """Every change in this block goes by the queue."""
    return patch.object(order, "PATIENCE", math.inf)


def no_generated_code():
    """Models made in this block are as they would be with `_fast` deleted."""
    return patch.multiple(
        core, plan=lambda meter, nodes: order._plainly(nodes), quicken=lambda *_: None
    )


@contextmanager
def remembered_order(stretch=3):
    """Orders are remembered at once, in stretches of this length, and no code is generated."""
    with patch.multiple(order, PATIENCE=0, STRETCH=stretch), no_generated_code():
        yield


@contextmanager
def fast_path(stretch=3):
    """Orders are remembered at once, and code is generated at once wherever it can be."""
    with (
        patch.multiple(order, PATIENCE=0, STRETCH=stretch),
        patch.multiple(plans, PATIENCE=0, SHORTEST=1),
        patch.object(loops, "SHORTEST", 1),
    ):
        yield


PATHS = {"plain loop": plain_loop, "remembered order": remembered_order, "fast path": fast_path}
