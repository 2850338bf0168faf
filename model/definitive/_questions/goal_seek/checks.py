"""Allowing for rounding in an answer: a miss may be a root, and a hit may be none."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise
from typing import Any

from definitive._questions.goal_seek.curve import FARTHEST, ROUNDING, Curve
from definitive._questions.goal_seek.numbers import (
    LARGEST_EXACT,
    decimals_in,
    difference,
    may_be_rounded,
    tidied,
)

# A miss that is only rounding


def is_rounding(curve: Curve, x: Any, others: Iterable[Any], part: float = ROUNDING) -> bool:
    """Whether the miss at `x` is within this part of the goal, and tiny beside one at `others`."""
    if curve.height(x) > part * curve.scale or not _may_be_rounded(curve, x):
        return curve.miss(x) == 0
    heights = [curve.height(n) for n in others if n != x and curve.miss(n) is not None]
    return curve.height(x) * 1000 <= max(heights, default=math.inf)


def is_root(curve: Curve, x: Any, other: Any) -> bool:
    """Whether `x` meets the goal. It is the better end of a gap, whose other end is given."""
    if curve.whole:
        return curve.miss(x) == 0 or (abs(x - other) == 1 and is_rounding(curve, x, (x - 1, x + 1)))
    height, crosses = curve.height(x), curve.crosses(x, other)
    if height == 0 or (crosses and is_rounding(curve, x, [other])):
        return True
    # It may also come to rest beside the goal, as 0.7 - 0.4 does beside 0.3.
    if curve.goal and x != curve.start and is_rounding(curve, x, [curve.start], ROUNDING / 100):
        return True
    # Rounding makes tiny steps of its own, so where there may have been some, we look farther off.
    reach = abs(x) * (1e-7 if _may_be_rounded(curve, x) else ROUNDING)
    if abs(x - other) > reach:
        return False
    # At a root the miss grows quickly on both sides. At a step or a pole it does not.
    if 20 * height < min(curve.height(x - reach), curve.height(x + reach)) < math.inf:
        return True
    # On a slight slope, rounding takes it back and forth across the goal. A true jump crosses once.
    behind = (x + math.copysign(reach, x - other) / n for n in range(1, 9))
    is_tiny = height < 1e-8 * curve.scale and may_be_rounded(curve.tried[x].value)
    return crosses and is_tiny and any(curve.crosses(x, n) for n in behind)


def _may_be_rounded(curve: Curve, x: Any) -> bool:
    return may_be_rounded(curve.tried[x].value) or may_be_rounded(curve.goal)


# A hit that is only rounding


def has_faded(curve: Curve, before: Any, x: Any) -> bool:
    """Whether from `x` on it is only too near for a float to tell, as `exp(-x)` is to 0."""
    if type(curve.tried[x].value) is not float or curve.miss(before) is None:
        return False
    way, last = x - curve.start, curve.height(before)
    earlier = curve.height(curve.fit(x - way / 16))
    # A true root is approached through ever smaller misses. Here the last one is lost at once.
    is_lost = earlier < last * 1000 or last < 1 / FARTHEST
    is_faint = 0 < earlier < min(curve.scale, curve.height(curve.start)) * ROUNDING
    # Far enough out, even the 1000 in `5 * x - (5 * x + 1000)` is lost.
    is_far = abs(way) > max(LARGEST_EXACT, curve.step / ROUNDING)
    return (
        is_lost
        and (is_faint or is_far)
        and abs(curve.miss(curve.start + way * 16) or 0) <= curve.height(x)
    )


def reach_of_noise(curve: Curve, x: Any) -> float:
    """How far around `x` the target is only rounding error, or 0 if it can be trusted there.

    A loan's payment tends to 833.33 at a rate of 0. But `1 + rate` keeps few of the digits of a
    rate of 1e-15, so around that the payment is a saw's edge that passes through 700 and 1000.
    """

    @cache
    def rise(offset: float) -> float:
        # These trials are not kept, since the search may make only so many.
        value = curve.attempt(x + offset).value if curve.fit(x + offset) == x + offset else None
        return math.nan if value is None else difference(value, curve.tried[x].value)

    if curve.whole or x in (None, 0, curve.start):
        return 0
    size = max(curve.step, abs(x) / 8)
    for offset in size / 1e3, -size / 1e3:
        if abs(rise(offset / 1e6) * 1e6 - (far := rise(offset))) <= abs(far) / 2:
            return 0  # It is straight or flat, which is the usual case.
    reach = max(_reach_of_saw(rise, side, curve.scale * 1e-9) for side in (size, -size))
    # If the goal is crossed from well before the noise to well after it, a true root is within it.
    # That is a fair answer, unless the noise is so wide that none of its digits is known.
    clear = min(64 * reach, abs(x) / 2)
    is_crossed = 2 * reach < clear and all(
        curve.crosses(x - clear / n, x + clear) and curve.crosses(x - clear, x + clear / n)
        for n in (1, 1.1, 1.25, 1.4, 1.6, 1.8)
    )
    return 0 if is_crossed else 4 * reach


def _reach_of_saw(rise: Callable[[float], float], size: float, least: float) -> float:
    """How far a saw's edge reaches on one side, which is given by the sign of `size`.

    Three signs together tell it from a true feature that is tiny: the target turns up and down
    within a negligible distance, it does so by jumps, and a little way off it does not.
    """
    turns = _turns(rise, size, least)
    if len(turns) < 3 or abs(turns[2][-1]) > abs(size) * 1e-4:
        return 0
    # A tooth slopes one way and jumps the other, so one of the two moves of a turn has a jump.
    a, b, c, d = turns[2]
    if not (_has_jump(rise, a, b) or _has_jump(rise, c, d)):
        return 0
    # It reaches as far as the turns follow closely on one another, counting smaller ones too.
    places = [abs(end) for *_, end in _turns(rise, size, least / 10) if abs(end) >= abs(a)]
    reach = next((at for at, after in pairwise([*places, math.inf]) if after > 40 * at), 0.0)
    farther_off = _turns(lambda offset: rise(size + offset), math.copysign(reach, size), least)
    return reach if len(farther_off) < 3 and reach < abs(size) else 0


def _turns(rise: Callable[[float], float], size: float, least: float) -> list[tuple[float, ...]]:
    """Where it turns, at growing offsets up to `size`: the ends of one move, and of the next."""
    # The ratio of the offsets is not 2, so that they do not all fall at one place on the teeth.
    offsets = [size * 0.59**n for n in range(76, -2, -1)]
    known = {offset: value for offset in offsets if not math.isnan(value := rise(offset))}
    moves = [(a, b) for a, b in pairwise(known) if abs(known[b] - known[a]) > least]
    return [
        (a, b, c, d)
        for (a, b), (c, d) in pairwise(moves)
        if (known[a] < known[b]) != (known[c] < known[d])
    ]


def _has_jump(rise: Callable[[float], float], a: float, b: float) -> bool:
    """Whether the move from `a` to `b` keeps its size, as the half with more of it is taken.

    On a slope it shrinks, and at a pole it grows.
    """
    move = rise(b) - rise(a)
    for _ in range(30):
        middle = (a + b) / 2
        a, b = max(
            (a, middle), (middle, b), key=lambda half: (rise(half[1]) - rise(half[0])) / move
        )
    return 0.1 < (rise(b) - rise(a)) / move < 1000


# Round numbers


def round_root(curve: Curve, root: float) -> float:
    """The root, with no more digits than it needs, and not on the very edge of a step."""

    def is_on_its_step(other: float) -> bool:
        return all(curve.height(t) <= curve.height(root) for t in (other, (root + other) / 2))

    outwards = 1 if root > curve.start else -1
    x = root if abs(root) > 1 / FARTHEST else 0.0
    tidy = min(tidied(root), root, key=curve.height)
    # A slope comes ever nearer to the goal. A step comes no nearer until it jumps.
    far, near = (curve.height(x - outwards * p * (abs(x) or curve.step)) for p in (1e-10, 1e-13))
    if root == curve.start or far > 2 * near:
        return tidy
    # A step that holds just one whole number stands for it, as with `int(years * 12)` rows.
    whole = float(math.ceil(x * outwards) * outwards)
    if is_on_its_step(whole) and curve.height(root) < curve.height(whole + outwards) < math.inf:
        return whole
    fewest = max(map(decimals_in, (x, curve.start)))
    rounded = (
        round(x + move * 10.0**-places, places)
        for places in range(fewest, fewest + 9)
        for move in (0, outwards)
    )
    return next(filter(is_on_its_step, rounded), tidy)


def round_miss(curve: Curve, x: Any) -> Any:
    """A point with the value of `x` and fewer digits. On a step, a search stops anywhere."""
    if curve.whole or x == curve.start or abs(x) > LARGEST_EXACT:
        return x
    fits = (math.floor, math.ceil) if x > curve.start else (math.ceil, math.floor)
    places = range(min(decimals_in(x), 4))
    rounded = (fit(x * 10**n) / 10**n for n in places for fit in fits)
    return next((other for other in rounded if curve.change(x, other) == 0), x)
