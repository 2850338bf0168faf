"""Where a target's values are only rounding error, and so say nothing of the goal.

A loan's payment is 0 / 0 at a rate of 0, and tends to 833.33 there. But `1 + rate` keeps few of the
digits of a rate of 1e-15, so around that the payment is a saw's edge that passes through 700 and
1000. Three signs together tell such *noise* from a true feature that is tiny: the target goes up
and down within a negligible distance, it does so by jumps, and it settles a little way off.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

# The target at an offset from some point, less its value at that point. None if it has no value.
Rise: TypeAlias = Callable[[float], float | None]
# From one offset to another.
Move: TypeAlias = tuple[float, float]

# The offsets that are tried, as parts of the size of what is varied, the least first. Their ratio
# is not 2, so that they do not all fall at one place on the teeth of a saw.
_OFFSETS = [0.59**n for n in range(80, 0, -1)]
_NEGLIGIBLE = 1e-5
# Noise turns at least this often. It has settled if it then hardly moves over this many offsets.
_TURNS, _CALM = 3, 5


def reach_of_noise(rise: Rise, size: float, least: float) -> float:
    """How far noise reaches from a point, or 0 if the point is in none that exceeds `least`."""
    for offset in size / 1e3, -size / 1e3:
        far, near = rise(offset), rise(offset / 1e6)
        if far is not None and near is not None and abs(near * 1e6 - far) <= abs(far) / 2:
            return 0  # It is straight or flat, which is the usual case.
    return _reach(rise, size, least) or _reach(rise, -size, least)


def _reach(rise: Rise, size: float, least: float) -> float:
    """How far the noise reaches on one side of the point. The sign of `size` says which side."""
    known = {t: value for part in _OFFSETS if (value := rise(t := size * part)) is not None}
    offsets, values = [*known], [*known.values()]

    def unrest(first: int) -> float:
        return _spread(values[first : first + _CALM]) / _spread([0, *values[:first]])

    def turns(among: list[float], noticed: float) -> list[tuple[Move, Move]]:
        moves = [(a, b) for a, b in pairwise(among) if abs(known[b] - known[a]) > noticed]
        return [
            ((a, b), (c, d))
            for (a, b), (c, d) in pairwise(moves)
            if (known[a] < known[b]) != (known[c] < known[d])
        ]

    if len(early := turns(offsets, least)) < _TURNS:
        return 0
    beyond = range(offsets.index(early[_TURNS - 1][1][1]), len(values) - _CALM + 1)
    if not beyond or not unrest(calm := min(beyond, key=unrest)) < 0.1:
        return 0
    error = _spread([0, *values[:calm]])
    inner, outer = turns(offsets[: calm + 1], error / 1000), turns(offsets[calm:], error / 10)
    if len(inner) < _TURNS or len(outer) > 1 or inner[0][1][1] / size > _NEGLIGIBLE:
        return 0
    # A tooth slopes one way and jumps the other, so one of the two moves of a turn has a jump.
    has_jump = any(_jumps(rise, *move) for move in inner[-1])
    return abs(offsets[calm + _CALM // 2]) if has_jump else 0


def _spread(values: list[float]) -> float:
    return max(values) - min(values)


def _jumps(rise: Rise, a: float, b: float) -> bool:
    """Whether the move from `a` to `b` keeps its size, as the half with more of it is taken.

    On a slope it shrinks, and at a pole it grows.
    """
    first, last = rise(a) or 0, rise(b) or 0
    move = last - first
    for _ in range(30):
        if (value := rise(middle := (a + b) / 2)) is None:
            return False
        if (value - first) / move > (last - value) / move:
            b, last = middle, value
        else:
            a, first = middle, value
    return 0.1 < (last - first) / move < 1000
