"""Finding where a function is zero, when it may have no value in places, or may jump."""

from __future__ import annotations

import math
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

Number = float | int

_EPSILON = sys.float_info.epsilon
_DOUBLINGS, _POINTS_SCANNED, _FEW_WHOLE_NUMBERS, _EDGES_TRIED = 64, 64, 200, 6
# How much wider than a bracket we look, to tell a steep slope from a jump.
_WIDER = 1e6


class _FoundError(Exception):
    def __init__(self, root: Number) -> None:
        self.root = root


class Search:
    """`miss` gives how far a value is from the goal, or None where there is no such number."""

    def __init__(self, miss: Callable[[Number], float | None], size: float, *, whole: bool) -> None:
        self._miss, self._whole = miss, whole
        # A miss this small is only rounding.
        self._slack = size * (1e-9 if whole else 1e-12)
        self.tried: dict[Number, float | None] = {}
        # A place where it was seen to cross the goal without meeting it.
        self.jump: Number | None = None
        # The points that were chosen, in order, as against those tried on the way to a root.
        self._points: list[Number] = []

    @property
    def nearest(self) -> Number | None:
        misses = {x: abs(miss) for x, miss in self.tried.items() if miss is not None}
        return min(misses, key=misses.__getitem__, default=None)

    def root(self, start: Number, low: Number, high: Number) -> Number | None:
        """One from `low` to `high`, which may be infinite. Those near `start` are found first."""
        try:
            for x in self._choices(min(max(start, low), high), low, high):
                if low <= x <= high:
                    self._add(x)
            self._try_the_edges()
            self._try_the_dips()
        except _FoundError as found:
            return self._edge_of(found.root, min(max(start, low), high))
        return None

    def _edge_of(self, root: Number, start: Number) -> Number:
        """If it stays at the goal for a stretch, as a debt does at 0: the end nearer to `start`."""
        outside, width = self._fit(start), abs(root - start)
        step = 1 if self._whole else width * 1e-3
        if not width or self._miss(root + (step if start > root else -step)) != 0:
            return root
        while (x := self._middle(root, outside, width)) is not None:
            root, outside = (x, outside) if self._miss(x) == 0 else (root, x)
        return root

    def among(self, choices: Iterable[Number]) -> Number | None:
        for x in choices:
            self.tried[x] = miss = self._miss(x)
            if miss is not None and abs(miss) <= self._slack:
                return x
        return None

    def _choices(self, start: Number, low: Number, high: Number) -> Iterator[Number]:
        yield self._fit(start)
        step = 1 if self._whole else (abs(start) or min(high - low, 1)) / 8
        for _ in range(_DOUBLINGS):
            yield from map(self._fit, (min(start + step, high), max(start - step, low)))
            step *= 2
        # Doubling may have stepped over two roots at once, or over all that happens near zero.
        if self._whole and high - low <= _FEW_WHOLE_NUMBERS:
            yield from range(int(low), int(high) + 1)
        elif math.isfinite(high - low):
            part = (high - low) / _POINTS_SCANNED
            yield from (self._fit(low + part * n) for n in range(_POINTS_SCANNED))
        for power in range(-12, 13):
            yield from map(self._fit, (10.0**power, -(10.0**power)))

    def _fit(self, x: Number) -> Number:
        return round(x) if self._whole else float(x)

    def _at(self, x: Number) -> float | None:
        if x not in self.tried:
            self.tried[x] = miss = self._miss(x)
            if miss is not None and abs(miss) <= self._slack * self._whole:
                raise _FoundError(x)
        return self.tried[x]

    def _add(self, x: Number) -> None:
        points = self._points
        place = bisect_left(points, x)
        if points[place : place + 1] != [x]:
            points.insert(place, x)
            self._at(x)
            for a, b in pairwise(points[max(place - 1, 0) : place + 2]):
                self._close_in(a, b)

    def _middle(self, a: Number, b: Number, width: Number) -> Number | None:
        """Half-way, unless there is nothing between them that matters."""
        if self._whole:
            return (a + b) // 2 if abs(b - a) > 1 else None
        is_tight = abs(b - a) <= 2 * _EPSILON * max(abs(a), abs(b)) + 1e-30 * width
        return None if is_tight else a / 2 + b / 2

    def _close_in(self, a: Number, b: Number) -> None:
        """If the goal is between these two, narrow them down until they meet."""
        fa, fb = self._at(a), self._at(b)
        if fa is None or fb is None or (fa < 0) == (fb < 0):
            return
        if self.jump is not None and a <= self.jump <= b:
            return
        width, least, gaps = b - a, min(abs(fa), abs(fb)), [math.inf] * 3
        # False position. An end that stays put has its weight halved, which draws the next guess
        # to it; and if that is slow, every few guesses one is half-way.
        wa, wb, kept = fa, fb, ""
        while (middle := self._middle(a, b, width)) is not None:
            x = self._fit(a + (b - a) * (wa / (wa - wb))) if math.isfinite(wa - wb) else a
            x = x if a < x < b and b - a < gaps[-3] / 2 else middle
            gaps.append(b - a)
            if (fx := self._at(x)) is None:
                self._walk_to_edge(a, x)
                return self._walk_to_edge(b, x)
            if (fx < 0) == (fa < 0):
                a, fa, wa, wb, kept = x, fx, fx, wb / 2 if kept == "b" else wb, "b"
            else:
                b, fb, wb, wa, kept = x, fx, fx, wa / 2 if kept == "a" else wa, "a"
        best, miss = (a, abs(fa)) if abs(fa) <= abs(fb) else (b, abs(fb))
        if not self._whole and (miss <= self._slack + least * 1e-9 or self._is_slope(a, b)):
            raise _FoundError(best)
        self.jump = best

    def _is_slope(self, a: Number, b: Number) -> bool:
        """Along a slope the values spread as one looks wider; across a step or a pole, not."""
        reach = (b - a) * _WIDER
        misses = [self._at(x) for x in (a - reach, a, b, b + reach)]
        before, left, right, after = (math.nan if miss is None else miss for miss in misses)
        return abs(right - left) * 20 < abs(after - before)

    def _try_the_edges(self) -> None:
        """A root may lie between a value and a place that has none, as in `log(x) + 9`."""
        pairs = pairwise(self._points)
        edges = [(a, b) for a, b in pairs if (self.tried[a] is None) != (self.tried[b] is None)]
        for a, b in edges[:_EDGES_TRIED]:
            self._walk_to_edge(*((b, a) if self.tried[a] is None else (a, b)))

    def _walk_to_edge(self, inside: Number, outside: Number) -> None:
        width = abs(outside - inside)
        while (x := self._middle(inside, outside, width)) is not None:
            if self._at(x) is None:
                outside = x
            else:
                self._close_in(*sorted((inside, x)))
                inside = x

    def _try_the_dips(self) -> None:
        """Where it comes nearest, it may touch the goal, or cross it and come back."""

        def height(x: Number) -> float:
            return math.inf if (miss := self._at(x)) is None else abs(miss)

        points = self._points
        best = min(range(len(points)), key=lambda place: height(points[place]))
        a, x, b = points[max(best - 1, 0)], points[best], points[min(best + 1, len(points) - 1)]
        width, around = b - a, min(height(a), height(b))
        while (y := self._middle(x, a if x - a > b - x else b, width)) is not None:
            self._close_in(*sorted((x, y)))
            if height(y) < height(x):
                a, x, b = (a, y, x) if y < x else (x, y, b)
            else:
                a, b = (y, b) if y < x else (a, y)
        is_dip = math.isfinite(around) and height(x) <= around * 1e-24
        if is_dip or height(x) <= self._slack:
            raise _FoundError(x)
