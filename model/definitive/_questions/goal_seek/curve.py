"""The target as a function of the number that is varied, with all that is known of it so far."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from definitive._questions.goal_seek.numbers import as_float, difference
from definitive._questions.goal_seek.trials import NO_VALUE, Trial

# The part of a float that a long calculation may lose to rounding.
ROUNDING = 1e-12
# No number is tried that is larger than this.
FARTHEST = 1e300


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
        self.attempt, self.goal, self.whole = attempt, goal, whole
        low, high = (min(max(end, -FARTHEST), FARTHEST) for end in span)
        self.low: Any = math.ceil(low) if whole else float(low)
        self.high: Any = math.floor(high) if whole else float(high)
        self.start = self.fit(start)
        # The first step away from the start, which sets the scale of what is varied.
        size = abs(self.start) or min(self.high - self.low, 1)
        self.step: Any = 1 if whole else max(size / 8, 1 / FARTHEST)
        self.tried: dict[Any, Trial] = {}
        # The middle and the reach of each stretch in which the target is only rounding error.
        self._noise: list[tuple[float, float]] = []

    def fit(self, x: Any) -> Any:
        """The nearest number to `x` that may be tried."""
        return (round if self.whole else float)(min(max(x, self.low), self.high))

    def miss(self, x: Any) -> float | None:
        if x not in self.tried and self.low <= x <= self.high:
            self.tried[x] = NO_VALUE if self._is_noise(x) else self.attempt(x)
        return self.tried.get(x, NO_VALUE).miss

    def height(self, x: Any) -> float:
        """How far the target is from the goal at `x`: infinitely far, if it has no value there."""
        return math.inf if (miss := self.miss(x)) is None else abs(miss)

    def crosses(self, a: Any, b: Any) -> bool:
        first, second = self.miss(a) or 0, self.miss(b) or 0
        return first < 0 < second or second < 0 < first

    def change(self, a: Any, b: Any) -> float:
        """From one value to another, or NaN. Beside a vast goal, the misses would not show it."""
        if self.miss(a) is None or self.miss(b) is None:
            return math.nan
        return difference(self.tried[b].value, self.tried[a].value)

    def size(self, x: Any) -> float:
        """What a change at `x` is compared with, to say whether it is small."""
        return min(self.height(x), abs(as_float(self.tried.get(x, NO_VALUE).value or 0)))

    def gains(self, a: Any, b: Any) -> bool:
        """Whether going from `a` to `b` brings it nearer, by more than rounding, on one side."""
        gain = self.change(a, b) * (1 if (self.miss(a) or 0) < 0 else -1)
        return gain > ROUNDING * self.size(b) and self.miss(a) != 0 and not self.crosses(a, b)

    @property
    def scale(self) -> float:
        """The size of the goal, or for a goal of 0, the size of the present value."""
        size = abs(as_float(self.goal)) or self.height(self.start)
        return size if size < math.inf else 0.0

    @property
    def nearest(self) -> Any:
        """The point at which it came nearest to the goal, if it ever had a value."""

        def rank(x: Any) -> tuple[float, bool, Any]:
            # Beside a vast goal many heights are equal, and only the values tell them apart.
            value = self.tried[x].value
            return self.height(x), value > self.goal, value if value > self.goal else -value

        return min((x for x in self.tried if self.miss(x) is not None), key=rank, default=None)

    def erase(self, x: float, reach: float) -> None:
        """From now on the target has no value within this reach of `x`."""
        self._noise.append((x, reach))
        self.tried |= dict.fromkeys(filter(self._is_noise, self.tried), NO_VALUE)

    def _is_noise(self, x: Any) -> bool:
        # Zero has no digits to lose, and the start is the model's own value.
        return x not in (0, self.start) and any(abs(x - at) <= reach for at, reach in self._noise)
