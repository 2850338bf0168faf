"""What the trials of a search have shown of its target, and what counts as meeting the goal."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import Any

from definitive._questions.goal_seek.closeness import (
    LARGEST_EXACT,
    as_float,
    decimals_in,
    difference,
    may_be_rounded,
    tidied,
)
from definitive._questions.goal_seek.noise import reach_of_noise
from definitive._questions.goal_seek.trials import NO_VALUE, Trial

# The part of a float that a long calculation may lose to rounding.
ROUNDING = 1e-12
_FARTHEST = 1e300
# The most decimal places that are tried, to give a near miss a round number.
_MOST_PLACES = 4


class Curve:
    """The target at each number within `span`, or at each whole one. A trial is made when needed.

    Its *miss* is its value less the goal, and its *height* is the size of the miss.
    """

    def __init__(
        self,
        attempt: Callable[[Any], Trial],
        goal: Any,
        start: Any,
        span: tuple[Any, Any],
        *,
        whole: bool,
    ) -> None:
        self._attempt, self.goal, self.whole = attempt, goal, whole
        low, high = (min(max(end, -_FARTHEST), _FARTHEST) for end in span)
        self.low: Any = math.ceil(low) if whole else float(low)
        self.high: Any = math.floor(high) if whole else float(high)
        self.start = self.fit(min(max(start, self.low), self.high))
        # The first step away from the start, which sets the scale of what is varied.
        size = abs(self.start) or min(self.high - self.low, 1)
        self.step: Any = 1 if whole else max(size / 8, 1 / _FARTHEST)
        self.tried: dict[Any, Trial] = {}
        # The middle and the reach of each stretch in which the target is only noise.
        self._noisy: list[tuple[float, float]] = []

    def fit(self, x: Any) -> Any:
        return round(x) if self.whole else float(x)

    def miss(self, x: Any) -> float | None:
        if (trial := self.tried.get(x)) is None:
            if not self.low <= x <= self.high:
                return None
            trial = self.tried[x] = NO_VALUE if self._is_noisy(x) else self._attempt(x)
        return trial.miss

    def height(self, x: Any) -> float:
        """How far the target is from the goal at `x`: infinitely far, if it has no value there."""
        return math.inf if (miss := self.miss(x)) is None else abs(miss)

    @property
    def nearest(self) -> Any:
        """The point at which it came nearest to the goal, if it ever had a value."""

        def rank(x: Any) -> tuple[float, bool, Any]:
            # Beside a vast goal many heights are equal, and only the values tell them apart.
            value = self.tried[x].value
            return self.height(x), value > self.goal, value if value > self.goal else -value

        return min((x for x in self.tried if self.miss(x) is not None), key=rank, default=None)

    @property
    def scale(self) -> float:
        """The size of the goal, or for a goal of 0, the size of the present value."""
        size = abs(as_float(self.goal)) or self.height(self.start)
        return size if size < math.inf else 0.0

    # Noise

    def drops_noise_at(self, x: Any) -> bool:
        """Whether `x` is in noise. If so, the target has no value around there from now on."""

        def rise(offset: float) -> float | None:
            # These trials are not kept, since the search may make only so many.
            is_inside = self.low <= x + offset <= self.high
            value = self._attempt(x + offset).value if is_inside else None
            return None if value is None else difference(value, self.tried[x].value)

        if self.whole or x in (None, 0, self.start):
            return False
        size = max(self.step, abs(x) / 8)
        if reach := reach_of_noise(rise, size, least=self.scale * ROUNDING * 1000):
            self._noisy.append((x, reach))
            self.tried |= dict.fromkeys(filter(self._is_noisy, self.tried), NO_VALUE)
        return bool(reach)

    def _is_noisy(self, x: Any) -> bool:
        """Whether `x` is in noise. Zero has no digits to lose, and the start is the model's own."""
        return x not in (0, self.start) and any(abs(x - at) < reach for at, reach in self._noisy)

    # Between two points

    def crosses(self, a: Any, b: Any) -> bool:
        first, second = self.miss(a) or 0, self.miss(b) or 0
        return first < 0 < second or second < 0 < first

    def change(self, a: Any, b: Any) -> float:
        """From one value to another. Beside a vast goal, their misses would not show it."""
        return difference(self.tried[b].value, self.tried[a].value)

    def gains(self, a: Any, b: Any) -> bool:
        """Whether going from `a` to `b` brings it nearer, by more than rounding, on one side."""
        miss = self.miss(a)
        if not miss or self.miss(b) is None or self.crosses(a, b):
            return False
        noise = ROUNDING * min(abs(as_float(self.tried[b].value)), abs(miss))
        return self.change(a, b) * (1 if miss < 0 else -1) > noise

    # Meeting the goal, though not exactly

    def meets_beside(self, x: Any, neighbours: Iterable[Any]) -> bool:
        """Whether the miss is tiny beside the goal, and beside that at a neighbouring choice."""
        height = self.height(x)
        if height > ROUNDING * self.scale or not self._may_be_rounded(x):
            return False
        others = [self.height(n) for n in neighbours if n != x and self.miss(n) is not None]
        return not others or height * 1000 < max(others)

    def meets_within(self, x: float, width: float) -> bool:
        """Whether the float `x`, the better end of a gap of this width, counts as a root."""
        height, is_rounded = self.height(x), self._may_be_rounded(x)
        last_digits = abs(as_float(self.goal)) * ROUNDING / 100
        if is_rounded and height < min(last_digits, self.height(self.start) / 1000):
            return True
        # At a root the miss grows quickly on both sides. At a step or a pole it does not. Rounding
        # makes tiny steps of its own, so where there may have been some, we look farther off.
        reach = abs(x) * (1e-7 if is_rounded else ROUNDING)
        if width > reach or all(abs(t.miss or 0) < height * 1000 for t in self.tried.values()):
            return False
        return 20 * height < min(self.height(x - reach), self.height(x + reach)) < math.inf

    def meets_already(self) -> bool:
        """Whether at the start it differs from the goal only in the last bit or two."""
        is_near = self.height(self.start) <= 2 * math.ulp(as_float(self.goal))
        return is_near and self.meets_beside(self.start, ())

    def _may_be_rounded(self, x: Any) -> bool:
        return may_be_rounded(self.tried[x].value) or may_be_rounded(self.goal)

    def has_faded(self, before: Any, x: Any) -> bool:
        """Whether from `x` on it is only too near for a float to tell, as `exp(-x)` is to 0."""
        if type(self.tried[x].value) is not float or self.miss(before) is None:
            return False
        way = x - self.start
        earlier = self.height(self.start + (way * 15 // 16 if self.whole else way * 15 / 16))
        # A true root is approached through ever smaller misses. Here the last one is lost at once.
        last = self.height(before)
        is_lost = earlier < last * 1000 or last < 1 / _FARTHEST
        is_faint = 0 < earlier < min(self.scale, self.height(self.start)) * ROUNDING
        # Far enough out, even the 1000 in `5 * x - (5 * x + 1000)` is lost.
        is_far = abs(way) > max(LARGEST_EXACT, self.step / ROUNDING)
        if not (is_lost and (is_faint or is_far)):
            return False
        return abs(self.miss(self.start + way * 16) or 0) <= self.height(x)

    # The answer

    def roundest(self, x: Any) -> Any:
        """A point with the value of `x` and fewer digits. On a step, a search stops anywhere."""
        if self.whole or x == self.start or abs(x) > LARGEST_EXACT:
            return x
        for places in range(min(decimals_in(x), _MOST_PLACES)):
            beside = {fit(x * 10**places) / 10**places for fit in (math.floor, math.ceil)}
            for other in sorted(beside, key=lambda each: abs(each - self.start)):
                if self.miss(other) is not None and self.change(x, other) == 0:
                    return other
        return x

    def rounded(self, root: float) -> float:
        """The root, with no more digits than it needs, and not on the very edge of a step."""
        inwards = 1 if root > self.start else -1
        x = root if abs(root) > 1 / _FARTHEST else 0.0

        def short_of_it(part: float) -> float:
            return self.height(x - inwards * part * (abs(x) or self.step))

        def meets(other: float) -> bool:
            """Whether `other` is on the same step as the root, and not merely another root."""
            return all(self.height(t) <= self.height(root) for t in (other, (root + other) / 2))

        tidy = min(tidied(root), root, key=self.height)
        # A slope comes ever nearer to the goal. A step comes no nearer until it jumps.
        if root == self.start or short_of_it(1e-10) > 2 * short_of_it(1e-13):
            return tidy
        # A step that holds just one whole number stands for it, as with `int(years * 12)` rows.
        whole = float(math.ceil(x * inwards) * inwards)
        if meets(whole) and self.height(root) < self.height(whole + inwards) < math.inf:
            return whole
        fewest = max(map(decimals_in, (x, self.start)))
        rounded = (
            round(x + move * 10.0**-places, places)
            for places in range(fewest, fewest + 9)
            for move in (0, inwards)
        )
        return next(filter(meets, rounded), tidy)
