"""Finding the nearest root of a curve that may jump, or have no value in places.

The points that have been tried divide the line into *gaps*. The search takes the gap that is
nearest to the start, and tries a point inside it if there is a reason to: the gap is the outermost,
or the goal is crossed in it, or the values end in it, or they may dip to the goal. It ends when no
gap is left that is nearer than a root.
"""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import pairwise
from typing import Any, NamedTuple

from definitive._questions.goal_seek.closeness import as_float, difference
from definitive._questions.goal_seek.curve import ROUNDING, Curve

# A wave has no end of dips, or of poles. Dips are given up first, so that roots are still reached.
_MOST_TRIALS_FOR_DIPS, _MOST_TRIALS = 600, 1500
_POINTS_SCANNED, _FEW_WHOLE_NUMBERS = 64, 200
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
        # A heap of the gaps to look at: the distance from the start, and the lower end, negated so
        # that of two roots at one distance the higher wins. The set has those lower ends too.
        self._gaps: list[tuple[Any, Any]] = []
        self._waiting: set[Any] = set()
        self._is_careful = False

    def run(self) -> None:
        curve = self.curve
        self._add(curve.start)
        if curve.miss(curve.start) == 0:
            self.root = curve.start
            return
        if not curve.whole:  # The slope at the start shows if the first steps are far too long.
            self._add(curve.start + curve.step / 1024)
        self._look_at_gaps()
        if (self.root is None and self.jump is None) or self._is_wavy():
            self._take_care()
            for x in self._scan():
                self._add(x)
            self._look_at_gaps()
        while self.root is None and self._drops_noise_at(curve.nearest):
            self._look_at_gaps()
        if self.root is None and self.jump is None and curve.meets_already():
            self.root = curve.start
        if self.root is not None and not curve.whole:
            self.root = curve.rounded(self.root)

    def choose(self, choices: Iterable[Any], start: Any) -> None:
        """Look for the root among these choices only, starting with the nearest."""
        curve, ordered = self.curve, sorted(choices)
        for place in sorted(range(len(ordered)), key=lambda n: abs(difference(ordered[n], start))):
            x, neighbours = ordered[place], ordered[max(place - 1, 0) : place + 2]
            if curve.miss(x) == 0 or curve.meets_beside(x, neighbours):
                self.root = x
                return

    # The gaps

    def _distance(self, x: Any) -> Any:
        return abs(x - self.curve.start)

    def _beyond(self, x: Any, length: Any) -> Any:
        """The first point that is more than this length farther out than `x`."""
        if x > self.curve.start:
            return self._points[bisect_right(self._points, x + length)]
        return self._points[bisect_left(self._points, x - length) - 1]

    def _add(self, x: Any) -> None:
        points = self._points
        if self.curve.low <= x <= self.curve.high and points[place := bisect_left(points, x)] != x:
            self.curve.miss(x)
            points.insert(place, x)
            self._queue(points[max(place - 2, 0) : place + 3])

    def _queue(self, points: list[Any]) -> None:
        start = self.curve.start
        for a, b in pairwise(points):
            if a not in self._waiting:
                self._waiting.add(a)
                heappush(self._gaps, (a - start if a >= start else start - b, -a))

    def _take_care(self) -> None:
        """Look at every gap again, and from now on at any bend that might hide a root."""
        if not self._is_careful:
            self._is_careful = True
            self._queue(self._points)

    def _look_at_gaps(self) -> None:
        points = self._points
        while self._gaps and len(self.curve.tried) < _MOST_TRIALS:
            if self.root is not None and self._gaps[0][0] >= self._distance(self.root):
                return
            self._waiting.remove(a := -heappop(self._gaps)[1])
            place = bisect_left(points, a)
            above = points[place + 1 : place + 3]
            four = points[max(place - 1, 0)], a, above[0], above[-1]
            gap = Gap._make(four if a >= self.curve.start else reversed(four))
            if self.curve.miss(gap.near) == 0:  # That end is judged with the gap before this one.
                continue
            if abs(gap.far) == math.inf:
                self._go_outwards(gap)
            elif (x := self._inside(gap)) is not None:
                self._add(x)
            else:
                self._judge(gap)

    def _judge(self, gap: Gap) -> None:
        """Take note of a root or a jump, at the better end of a gap that needs no more trials."""
        curve, (inner, near, far, outer) = self.curve, gap
        x, beside = (near, inner) if curve.height(near) <= curve.height(far) else (far, outer)
        height, width, crosses = curve.height(x), abs(far - near), curve.crosses(near, far)
        if height in (0, math.inf):
            meets = height == 0
        elif curve.whole:
            meets = width == 1 and curve.meets_beside(x, (x - 1, x + 1))
        else:
            # If the values go on falling, or cross, or end, the next gap may have a better point.
            is_best = height <= curve.height(beside) < math.inf and not curve.crosses(x, beside)
            is_last = abs(beside) == math.inf or curve.miss(near) is None or curve.miss(far) is None
            meets = (crosses or is_best or is_last) and curve.meets_within(x, width)
            meets = meets or (crosses and curve.meets_beside(x, (near, far)))
        if not meets:
            if crosses and self.jump is None and not self._drops_noise_at(x):
                self.jump = x
        elif not (crosses or curve.crosses(near, outer)) and curve.has_faded(near, x):
            self.fade = x if self.fade is None else self.fade
        elif self.root is None or self._distance(x) < self._distance(self.root):
            if self._drops_noise_at(x):
                return
            self.root = x
            self._take_care()
            # The gap on the other side may be far wider than the part of it that is nearer.
            self._add(2 * curve.start - x)

    def _drops_noise_at(self, x: Any) -> bool:
        """Whether `x` is in noise. If so, forget what was found there, and look again."""
        if not self.curve.drops_noise_at(x):
            return False
        found = self.root, self.jump
        self.root, self.jump = (
            None if at is None or self.curve.miss(at) is None else at for at in found
        )
        self._queue(self._points)
        return True

    # Where to try

    def _go_outwards(self, gap: Gap) -> None:
        """Twice as far from the start, and in the end much farther. Zero is never stepped over."""
        curve, (inner, near, far, _) = self.curve, gap
        # Trials grow slow with a count of rows. We then go on only while the goal comes nearer.
        trials = [curve.tried.get(x) for x in (inner, near)]
        if all(trial and trial.is_slow and not trial.met_limit for trial in trials):
            has_moved = curve.tried[near].value != curve.tried[curve.start].value
            if has_moved and not curve.gains(inner, near):
                return
        distance = max(self._distance(near), curve.step / 2)
        steps = min(distance / curve.step, 1e60)
        distance = min(distance * (2 if steps < 2**32 else steps**0.125), sys.float_info.max)
        x = curve.start + curve.fit(distance) * (1 if far > 0 else -1)
        if near and x / near < _NEGLIGIBLE:
            x = curve.fit(0)
        self._add(min(max(x, curve.low), curve.high))

    def _inside(self, gap: Gap) -> Any:
        """The point to try in a gap, or None if there is no reason to try one."""
        curve, (_, near, far, _) = self.curve, gap
        if (middle := self._middle(near, far)) is None:
            return None
        if curve.miss(far) == 0:
            return self._short_of_root(gap, middle)
        if curve.crosses(near, far):
            return self._towards_root(gap, middle)
        if len(curve.tried) > _MOST_TRIALS_FOR_DIPS:
            return None
        if curve.miss(near) is None or curve.miss(far) is None:
            return middle if self._edge_may_hide_root(gap) else None
        return middle if self._may_dip(gap) else None

    def _middle(self, a: Any, b: Any) -> Any:
        """Half-way, in orders of magnitude if they are many. None if nothing is between them."""
        small, large = sorted((abs(a), abs(b)))
        if self.curve.whole:
            size: Any = (
                math.isqrt(small * large) if 0 < small * 16 < large else (small + large) // 2
            )
        elif small == 0:  # The steps towards zero grow, as do those away from the start.
            size = max(large / 2 * min(large / self.curve.step, 1) ** 0.125, sys.float_info.min)
        else:
            size = small**0.5 * large**0.5 if small * 16 < large else small + (large - small) / 2
        return (size if a + b > 0 else -size) if small < size < large else None

    def _towards_root(self, gap: Gap, middle: Any) -> Any:
        """Chandrupatla's method: follow a parabola through three points, where that is safe."""
        inner, a, b, outer = gap
        c, a, b = (inner, a, b) if abs(inner - a) <= abs(outer - b) else (outer, b, a)
        fa, fb, fc = (self.curve.miss(x) or math.nan for x in (a, b, c))
        along, rise = (a - b) / (c - b), (fa - fb) / ((fc - fb) or math.nan)
        if not (rise * rise < along and (1 - rise) * (1 - rise) < 1 - along):
            # Two points that are very close may differ only by rounding, with the root just ahead.
            return a + 16 * (a - c) if abs(a - c) < _NEGLIGIBLE * abs(b - a) else middle
        if abs(fb) < abs(fa):  # Measuring from the better end keeps the digits of a tiny root.
            a, b, fa, fb = b, a, fb, fa
        move = fa / (fb - fa) * fc / (fb - fc) * (b - a) + fa / (fc - fa) * fb / (fc - fb) * (c - a)
        x = self._moved(a, move, b) if math.isfinite(move) else middle
        return x if min(a, b) < x < max(a, b) else middle

    def _moved(self, x: Any, move: float, towards: Any) -> Any:
        """`x + move`, but at least the next number."""
        if self.curve.whole:
            return x + (round(move) or (1 if towards > x else -1))
        return x + move if x + move != x else math.nextafter(x, towards)

    def _short_of_root(self, gap: Gap, middle: Any) -> Any:
        """The next point to try, in a gap whose far end is a root.

        The target may stay at the goal for a stretch, as a debt does at 0, and its nearer end is
        wanted.
        """
        curve, (_, near, far, _) = self.curve, gap
        negligible = 0 if curve.whole else _NEGLIGIBLE * self._distance(far)
        if curve.miss(self._beyond(far, negligible / 2)) == 0:
            return middle
        # To see if it does, we try just short of it, but not so near as to differ only by rounding.
        rounding = 4 * math.ulp(as_float(curve.goal)) / curve.height(near)
        part = 0 if curve.whole else max(negligible / abs(far - near), rounding)
        return self._moved(far, part * (near - far), near) if part < 0.5 else None

    def _scan(self) -> list[Any]:
        """Evenly spaced points, for what the doubling has stepped over."""
        curve, first, last = self.curve, self._points[1], self._points[-2]
        low, high = curve.low, curve.high
        if self.root is not None or high - low >= 1e300:
            reach = 100 * curve.step if self.root is None else self._distance(self.root)
            low, high = max(low, curve.start - reach), min(high, curve.start + reach)
        count = high - low if curve.whole and high - low <= _FEW_WHOLE_NUMBERS else _POINTS_SCANNED
        points = [low + curve.fit((high - low) * n / count) for n in range(count)]
        if self.root is None and not curve.whole:
            points += [sign * 10.0**power for power in range(-12, 13) for sign in (1, -1)]
        # Beyond what has been tried it may be too slow, and next to zero it may be all rounding.
        return [x for x in points if first < x < last and abs(x) > curve.step * ROUNDING]

    # Where a root may hide

    def _is_wavy(self) -> bool:
        """Whether it has been seen to turn more than once."""
        misses = [miss for miss in map(self.curve.miss, self._points) if miss is not None]
        noise = self.curve.scale * ROUNDING * 1000
        rises = [a < b for a, b in pairwise(misses) if abs(a - b) > noise]
        return sum(a != b for a, b in pairwise(rises)) > 1

    def _edge_may_hide_root(self, gap: Gap) -> bool:
        """A root may lie between a value and a place that has none, as in `log(x) + 9`."""
        curve = self.curve
        before, last, outside, _ = gap if curve.miss(gap.far) is None else reversed(gap)
        if curve.miss(last) is None:
            return False
        failed = curve.tried[outside]
        if failed.is_slow and (failed.met_limit or curve.tried[last].is_slow):
            # Each trial here may be as slow, and the time may be needed for other gaps.
            is_wide = abs(outside - last) * 8 > self._distance(outside)
            return not curve.gains(last, before) and (is_wide or self._is_careful)
        if abs(outside - last) > min(curve.step / 64, 2 * abs(before - last)):
            return True
        # Once it has settled we go no nearer. At a rate of 1e-15 a loan's payment is all rounding.
        place = bisect_left(self._points, last)
        behind = self._points[place + 1 :] if before > last else self._points[:place][::-1]
        changes = [abs(curve.change(x, last)) for x in behind[:8] if curve.miss(x) is not None]
        return not changes or changes[0] > min(curve.height(last) / 20, max(changes) / 100)

    def _may_dip(self, gap: Gap) -> bool:
        """Whether it may reach the goal and come back, between two points on one side of it."""
        curve, (inner, near, far, outer) = self.curve, gap
        first, second = curve.height(near), curve.height(far)
        # It may stay within rounding of the goal for a stretch, whose nearer end is wanted.
        is_there = second * 1000 < first and second <= ROUNDING * curve.scale
        if is_there and abs(outer - far) > _NEGLIGIBLE * self._distance(far):
            return True
        if abs(far - near) > _NEGLIGIBLE * max(abs(near), curve.step) or curve.whole:
            for a, b, c in ((inner, near, far), (near, far, outer)):
                if curve.gains(c, b) and curve.gains(a, b):
                    return True
        return self._bends(gap, is_promising=first <= curve.height(curve.start))

    def _bends(self, gap: Gap, *, is_promising: bool) -> bool:
        """Whether a root may hide in a gap, judged by a parabola through its ends and a neighbour.

        To be safe, the curve is supposed to bend four times as much as that parabola.
        """
        known = {x: miss for x in gap if (miss := self.curve.miss(x)) is not None}
        misses, near, far = [*known.values()], gap.near, gap.far
        if sorted(misses) in (misses, misses[::-1]) and not (self._is_careful and is_promising):
            return False
        depth = (abs(known[near]) ** 0.5 + abs(known[far]) ** 0.5) / 2
        for x, miss in known.items():
            t = (x - near) / (far - near)
            if min(abs(t), abs(t - 1)) > _NEGLIGIBLE:
                off_the_line = miss - known[near] - (known[far] - known[near]) * t
                if depth < abs(off_the_line / (t * (t - 1))) ** 0.5 < math.inf:
                    return True
        return False
