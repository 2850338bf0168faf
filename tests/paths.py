"""Choosing between the engine's two ways to settle."""

import math
from unittest.mock import patch

from definitive._engine.fast import plans


def plain_loop():
    """Models made in this block never make a plan."""
    return patch.object(plans, "PATIENCE", math.inf)


def fast_path(stretch=3):
    """Models made in this block make a plan at once, in so many definitions to a function."""
    return patch.multiple(plans, PATIENCE=0, STRETCH=stretch)
