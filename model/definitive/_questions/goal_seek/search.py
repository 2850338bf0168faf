"""Finding the nearest root of a curve that may jump, or have no value in places.

The points that have been tried divide the line into *gaps*. The search takes the gap that is
nearest to the start, and tries a point inside it if there is a reason to:

- it is the outermost, so the search goes farther out;
- the goal is crossed in it, or is met at its far end;
- the values end in it;
- the values may dip to the goal in it.

If there is none, the better end of the gap is checked, and the gap is closed. The search ends when
no open gap is nearer than a root.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from definitive._questions.goal_seek import checks
from definitive._questions.goal_seek.curve import FARTHEST, ROUNDING, Curve
from definitive._questions.goal_seek.numbers import as_float, difference

# A wave has no end of dips, or of poles. Dips are given up first, so that roots are still reached.
_MOST_TRIALS_FOR_DIPS, _MOST_TRIALS = 600, 1500
# The part of a distance that is too small to look into, unless the goal is known to be there.
_NEGLIGIBLE = 1e-6


class Gap(NamedTuple):
    """Two neighbouring points, and those beside them, in order going away from the start."""

    inner: Any
    near: Any
    far: Any
    outer: Any


class Search:
    """The answer is left in `root`, so that it is there even if the time runs out."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.root: Any = None
        # Where it first crossed the goal without meeting it, and where it met it only by rounding.
        self.jump: Any = None
        self.fade: Any = None
        self._points: list[Any] = [-math.inf, math.inf]
        # The lower end of each open gap, and the gap's distance from the start.
        self._open: dict[Any, Any] = {}

    def run(self) -> None:
        curve = self.curve
        if curve.miss(curve.start) == 0:
            self.root = curve.start
            return
        # The slope at the start shows whether the first steps are far too long.
        self._explore([curve.start, curve.fit(curve.start + curve.step / 1024)])
        if (self.root is None and self.jump is None) or _is_wavy(curve, self._points):
            self._explore(self._grid())
        # The nearest miss will be reported, so that must not be noise either.
        if self.root is None and self._erases_noise(curve.nearest):
            self._explore([])
        if self.root is None and self.jump is None:
            # The start may differ from the goal only in its last bit or two.
            is_there = curve.goal and checks.is_rounding(curve, curve.start, (), 2 * math.ulp(1))
            self.root = curve.start if is_there else None
        if self.root is not None and not curve.whole:
            self.root = checks.round_root(curve, self.root)

    def choose(self, choices: list[Any], start: Any) -> None:
        """Look for the root among these choices only, which are in order."""
        for n, x in sorted(enumerate(choices), key=lambda each: abs(difference(each[1], start))):
            if checks.is_rounding(self.curve, x, choices[max(n - 1, 0) : n + 2]):
                self.root = x
                return

    def _explore(self, points: Iterable[Any]) -> None:
        """Try these points, and then divide or close the gaps, the nearest first."""
        curve = self.curve
        for x in points:
            self._add(x)
        while self._open and len(curve.tried) < _MOST_TRIALS:
            # Of two gaps at one distance the higher goes first, and so does its root.
            low = min(self._open, key=lambda each: (self._open[each], -each))
            if self._open.pop(low) >= self._distance_to_root:
                return
            place, last = bisect_left(self._points, low), len(self._points) - 1
            four = [self._points[min(max(place + n, 0), last)] for n in (-1, 0, 1, 2)]
            gap = Gap._make(four if low >= curve.start else reversed(four))
            if curve.miss(gap.near) == 0:  # That end was checked with the gap before this one.
                continue
            if (x := _next_point(curve, gap)) is not None:
                self._add(x)
            elif abs(gap.far) < math.inf:
                self._close(gap)

    @property
    def _distance_to_root(self) -> Any:
        return math.inf if self.root is None else abs(self.root - self.curve.start)

    def _add(self, x: Any) -> None:
        """Try a point. What it shows bears on the two gaps on each side of it, so they reopen."""
        points = self._points
        if points[place := bisect_left(points, x)] != x:
            self.curve.miss(x)
            points.insert(place, x)
            self._reopen(points[max(place - 2, 0) : place + 3])

    def _reopen(self, points: list[Any]) -> None:
        start = self.curve.start
        self._open |= {a: max(a - start, start - b) for a, b in pairwise(points)}

    def _close(self, gap: Gap) -> None:
        """Take note of a root, a jump or a fade, at the better end of the gap."""
        curve, (_, near, far, outer) = self.curve, gap
        beside, x, other, _ = gap if curve.height(near) <= curve.height(far) else reversed(gap)
        height, crosses = curve.height(x), curve.crosses(near, far)
        # If the values go on falling, or cross the goal, the next gap has a better point.
        is_best = height <= curve.height(beside) and not curve.crosses(x, beside)
        if not (height < math.inf and (crosses or is_best) and checks.is_root(curve, x, other)):
            if crosses and self.jump is None and not self._erases_noise(x):
                self.jump = x
        elif not (crosses or curve.crosses(near, outer)) and checks.has_faded(curve, near, x):
            self.fade = x if self.fade is None else self.fade
        elif abs(x - curve.start) < self._distance_to_root and not self._erases_noise(x):
            self.root = x
            # The gap on the other side may be far wider than the part of it that is nearer.
            self._add(curve.fit(2 * curve.start - x))

    def _erases_noise(self, x: Any) -> bool:
        """Whether `x` is in noise. If so, forget what was found there, and reopen every gap."""
        if reach := checks.reach_of_noise(self.curve, x):
            self.curve.erase(x, reach)
            self.root, self.jump = (
                None if at is None or self.curve.miss(at) is None else at
                for at in (self.root, self.jump)
            )
            self._reopen(self._points)
        return bool(reach)

    def _grid(self) -> list[Any]:
        """Evenly spaced points, for what the doubling has stepped over."""
        curve, low, high = self.curve, self.curve.low, self.curve.high
        if self.root is not None or high - low >= FARTHEST:
            reach = 100 * curve.step if self.root is None else self._distance_to_root
            low, high = curve.fit(curve.start - reach), curve.fit(curve.start + reach)
        count = high - low if curve.whole and high - low <= 200 else 64
        points = [curve.fit(low + (high - low) * Fraction(n, count)) for n in range(count)]
        if self.root is None and not curve.whole:
            points += [sign * 10.0**power for power in range(-12, 13) for sign in (1, -1)]
        # Beyond what has been tried it may be too slow, and next to zero it may be all rounding.
        first, last = self._points[1], self._points[-2]
        return [x for x in points if first < x < last and abs(x) > curve.step * ROUNDING]


def _is_wavy(curve: Curve, points: list[Any]) -> bool:
    """Whether it has been seen to turn more than once."""
    misses = [miss for miss in map(curve.miss, points) if miss is not None]
    least = curve.scale * 1e-9
    rises = [a < b for a, b in pairwise(misses) if abs(a - b) > least]
    return sum(a != b for a, b in pairwise(rises)) > 1


# Where to try


def _next_point(curve: Curve, gap: Gap) -> Any:
    """The point to try in a gap, or None if there is no reason to try one."""
    _, near, far, _ = gap
    if abs(far) == math.inf:
        return _farther_out(curve, gap)
    if (middle := _middle(curve, near, far)) is None:
        return None
    if curve.miss(far) == 0:
        return _short_of_root(curve, gap, middle)
    if curve.crosses(near, far):
        return _towards_root(curve, gap, middle)
    if curve.miss(near) is None or curve.miss(far) is None:
        return middle if _is_at_edge(curve, gap) else None
    return middle if len(curve.tried) <= _MOST_TRIALS_FOR_DIPS and _may_dip(curve, gap) else None


def _farther_out(curve: Curve, gap: Gap) -> Any:
    """Twice as far from the start, and in the end much farther. Zero is never stepped over."""
    inner, near, far, _ = gap
    # Trials grow slow with a count of rows. We then go on only while the goal comes nearer.
    trials = [curve.tried.get(x) for x in (inner, near)]
    is_slow = all(trial and trial.is_slow and not trial.met_limit for trial in trials)
    has_moved = curve.tried[near].value != curve.tried[curve.start].value
    if is_slow and has_moved and not curve.gains(inner, near):
        return None
    distance = max(abs(near - curve.start), curve.step / 2)
    steps = min(distance / curve.step, 1e60)
    distance = min(distance * (2 if steps < 2**32 else steps**0.125), 2 * FARTHEST)
    x = curve.start + (round(distance) if curve.whole else distance) * (1 if far > 0 else -1)
    x = curve.fit(0 if near and x / near < _NEGLIGIBLE else x)
    return None if x == near else x


def _middle(curve: Curve, a: Any, b: Any) -> Any:
    """Half-way, in orders of magnitude if they are many. None if nothing is between them."""
    small, large = sorted((abs(a), abs(b)))
    if curve.whole:
        size: Any = math.isqrt(small * large) if 0 < small * 16 < large else (small + large) // 2
    elif small == 0:  # The steps towards zero grow, as do those away from the start.
        size = max(large / 2 * min(large / curve.step, 1) ** 0.125, sys.float_info.min)
    else:
        size = small**0.5 * large**0.5 if small * 16 < large else small + (large - small) / 2
    return (size if a + b > 0 else -size) if small < size < large else None


def _towards_root(curve: Curve, gap: Gap, middle: Any) -> Any:
    """Chandrupatla's method: follow a parabola through three points, where that is safe."""
    c, a, b, _ = gap if abs(gap.inner - gap.near) <= abs(gap.outer - gap.far) else reversed(gap)
    fa, fb, fc = (curve.miss(x) or math.nan for x in (a, b, c))
    along, rise = (a - b) / (c - b), (fa - fb) / ((fc - fb) or math.nan)
    if not (rise * rise < along and (1 - rise) * (1 - rise) < 1 - along):
        # Two points that are very close may differ only by rounding, with the root just ahead.
        return a + 16 * (a - c) if abs(a - c) < _NEGLIGIBLE * abs(b - a) else middle
    if abs(fb) < abs(fa):  # Measuring from the better end keeps the digits of a tiny root.
        a, b, fa, fb = b, a, fb, fa
    move = fa / (fb - fa) * fc / (fb - fc) * (b - a) + fa / (fc - fa) * fb / (fc - fb) * (c - a)
    x = _moved(curve, a, move, b) if math.isfinite(move) else middle
    return x if min(a, b) < x < max(a, b) else middle


def _short_of_root(curve: Curve, gap: Gap, middle: Any) -> Any:
    """The far end is a root. If the target stays at the goal for a stretch, its start is wanted."""
    _, near, far, _ = gap
    negligible = 0 if curve.whole else _NEGLIGIBLE * abs(far - curve.start)
    if any(trial.miss == 0 and abs(x - far) > negligible / 2 for x, trial in curve.tried.items()):
        return middle
    # To see if it does, we try just short of it, but not so near as to differ only by rounding.
    rounding = 4 * math.ulp(as_float(curve.goal)) / curve.height(near)
    part = 0 if curve.whole else max(negligible / abs(far - near), rounding)
    return _moved(curve, far, part * (near - far), near) if part < 0.5 else None


def _moved(curve: Curve, x: Any, move: float, towards: Any) -> Any:
    """`x + move`, but at least the next number."""
    if curve.whole:
        return x + (round(move) or (1 if towards > x else -1))
    return x + move if x + move != x else math.nextafter(x, towards)


def _is_at_edge(curve: Curve, gap: Gap) -> bool:
    """Whether a root may lie between a value and a place that has none, as in `log(x) + 9`."""
    before, last, outside, _ = gap if curve.miss(gap.far) is None else reversed(gap)
    if curve.miss(last) is None:
        return False
    failed, width = curve.tried[outside], abs(outside - last)
    # With no value before the last, the change is NaN, and so is never taken to be small.
    change = abs(curve.change(before, last))
    if failed.is_slow and (failed.met_limit or curve.tried[last].is_slow):
        # Each trial here may be as slow, and the time may be needed for other gaps.
        is_unlikely = change * 2 < curve.height(last) and width * 8 < abs(outside - curve.start)
        return (curve.whole or not is_unlikely) and not curve.gains(last, before)
    # We go nearer to the edge until the values have settled.
    is_wide = width > min(curve.step / 64, 2 * abs(before - last))
    return is_wide or not change <= curve.size(last) / 100


def _may_dip(curve: Curve, gap: Gap) -> bool:
    """Whether it may reach the goal and come back, between two points on one side of it."""
    inner, near, far, outer = gap
    first, second = curve.height(near), curve.height(far)
    # It may stay within rounding of the goal for a stretch, whose nearer end is wanted.
    is_there = second * 1000 < first and second <= ROUNDING * curve.scale
    if is_there and abs(outer - far) > _NEGLIGIBLE * abs(far - curve.start):
        return True
    is_wide = curve.whole or abs(far - near) > _NEGLIGIBLE * max(abs(near), curve.step)
    threes = (inner, near, far), (near, far, outer)
    if is_wide and any(curve.gains(a, b) and curve.gains(c, b) for a, b, c in threes):
        return True
    known = {x: miss for x in gap if (miss := curve.miss(x)) is not None}
    misses, present = [*known.values()], abs(curve.miss(curve.start) or curve.scale)
    # Where it only rises or falls, a bend matters only if it is nearer to the goal than at the
    # start. It can also wait for a wide gap beyond that reaches the goal, which will reopen this.
    reaches = curve.miss(outer) == 0 or curve.crosses(far, outer)
    can_wait = reaches and abs(outer - far) * 16 > abs(far - near)
    if sorted(misses) in (misses, misses[::-1]) and (first > present or can_wait):
        return False
    # A parabola through the ends and a neighbour shows how much it bends. To be safe, we ask
    # whether four times that bend would reach the goal.
    bends = (
        (miss - known[near] - (known[far] - known[near]) * t) / (t * (t - 1))
        for x, miss in known.items()
        if abs(t := (x - near) / (far - near)) > _NEGLIGIBLE and abs(t - 1) > _NEGLIGIBLE
    )
    return any(first**0.5 + second**0.5 < 2 * abs(bend) ** 0.5 < math.inf for bend in bends)
