"""The trials of a goal seek: what-ifs in which a fault or a limit only means "no value there"."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from definitive._engine.node import FaultRead
from definitive._limits.limits import OUT_OF_TIME, Allowance
from definitive._questions.fork import Fork
from definitive._questions.goal_seek.numbers import as_number, difference
from definitive._questions.what_if import Supposition
from definitive.errors import LimitError

# A trial is slow if it takes this many seconds, and this many times as long as is usual.
_SLOW_SECONDS, _SLOW_RATIO = 0.001, 8
# Outside a change nothing waits for the search, so a large model has time for this many trials.
_TRIALS_ALLOWED_FOR = 30


class Trial(NamedTuple):
    # What the target was, and that less the goal. Both are None if it was not a number.
    value: Any
    miss: float | None
    is_slow: bool = False
    met_limit: bool = False


NO_VALUE = Trial(None, None)


class Trials:
    """Tries values of `by`, until the allowance has gone. It then raises `LimitError`."""

    def __init__(
        self,
        supposition: Supposition,
        ask: Callable[[Fork], Any],
        goal: Any,
        by: str,
        allowance: Allowance,
    ) -> None:
        self._supposition, self._ask, self._by, self._allowance = supposition, ask, by, allowance
        self._real, self.goal = supposition.real, goal
        # The first thing that the target gave in place of a number, and the first limit met.
        self.excuses: list[Any] = []
        self.limit: tuple[Any, str] | None = None
        # How long the first few trials that had a value took. Those are near the present values.
        self._usual: list[float] = []

    def at(self, x: Any) -> Trial:
        if self._allowance.left <= 0:
            raise LimitError(OUT_OF_TIME)
        self._real.meter.tick()
        result, share = self._real.meter.apart(lambda share: (self._result(x), share))
        value, met_limit = as_number(result), isinstance(result, LimitError)
        if value is None and not self.excuses:
            self.excuses.append(result)
        if met_limit and self.limit is None:
            self.limit = x, str(result)
        miss = None if value is None else difference(value, self.goal)
        return Trial(value, miss, self._weigh(share, value is not None), met_limit)

    def _result(self, x: Any) -> Any:
        try:
            return self._supposition.ask(self._read, {self._by: x})
        except Exception as error:  # The traceback would keep all that the trial has built.
            return error.with_traceback(None)

    def _read(self, fork: Fork) -> Any:
        try:
            return self._ask(fork)
        except FaultRead as read:
            return read.fault

    def _weigh(self, share: Allowance, has_value: bool) -> bool:
        """Whether the trial that had this share was slow."""
        if has_value and len(self._usual) < 3:
            is_alone = self._real.changes.open is None and self._real.fork is None
            if is_alone and not self._usual:
                self._allowance.seconds += share.used * _TRIALS_ALLOWED_FOR
            self._usual.append(share.elapsed)
        # The owner's Python is not timed and cannot be stopped. But if the search has made it slow,
        # as by doubling the turns of its loop, the search must pay, or it would never end.
        untimed = share.elapsed - share.used
        self._allowance.used += max(0.0, untimed - _SLOW_RATIO * max(self._usual, default=untimed))
        return share.elapsed > max(_SLOW_SECONDS, _SLOW_RATIO * min(self._usual, default=0))
