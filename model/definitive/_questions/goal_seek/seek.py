"""Asking for a goal seek: checking the question, and wording the answer or the refusal."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol

from definitive._engine.node import FaultRead
from definitive._limits.limits import Allowance
from definitive._questions.fork import Fork
from definitive._questions.goal_seek.checks import round_miss
from definitive._questions.goal_seek.curve import Curve
from definitive._questions.goal_seek.numbers import LARGEST_EXACT, as_float, as_number, as_written
from definitive._questions.goal_seek.search import Search
from definitive._questions.goal_seek.trials import Trials
from definitive._questions.what_if import Supposition, value_of
from definitive._tables import places
from definitive._workspace import Workspace
from definitive.errors import DefinitiveError, LimitError, _InexactError, _RefusedError
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS, Failure
from definitive.values._formats import shown
from definitive.values._text import brief

# A small part of 1, which no common multiple makes whole.
_FRACTION = 0.000123
# At how many of the places where a float had no value a whole number is tried.
_PROBES = 24


class Target(Protocol):
    """What is to reach the goal. Its `str` names it."""

    @property
    def names(self) -> list[str]:
        """The observables that it reads directly."""

    def __call__(self, fork: Fork) -> Any: ...


def goal_seek(
    real: Workspace, supposed: dict[str, Any], target: Target, goal: Any, by: str, between: Any
) -> Any:
    if as_number(goal) is None or abs(goal) == math.inf:
        raise _RefusedError(f"The goal must be a number, not {brief(goal, 40)}.")
    supposition = Supposition(real, supposed)

    def seek(allowance: Allowance) -> Any:
        try:
            start, about, name = supposition.ask(lambda fork: _starting_point(fork, target, by))
        except LimitError as limit:  # As a LimitError it would refuse the change.
            raise DefinitiveError(str(limit)) from None
        trials = Trials(supposition, target, as_number(goal), name, allowance)
        return _Seek(trials, str(target), name, start, about, between).answer(real)

    with real.changes.question():
        return real.meter.apart(seek)


def _starting_point(fork: Fork, target: Target, by: str) -> tuple[Any, Description, str]:
    # A definition must follow its target even if there is no time for a trial, so as to try again.
    for name in target.names:
        fork.follow(name)
    place, value = places.locate(fork, by), value_of(by, fork)
    if as_number(value) is None and type(value) not in FAULTS and value is not None:
        raise _RefusedError(f"goal_seek varies a number, and {by} holds {brief(value, 40)}.")
    if place and place.row is not None and place.row < 0:
        by = place._replace(row=places.position(place, len(fork.read(place.column)))).name
    start = as_number(value)
    start = 0 if start is None or abs(start) == math.inf else start
    return start, fork.subject.description(place.column if place else by), by


def _span(by: str, between: Any, about: Description) -> tuple[Any, Any]:
    is_pair = isinstance(between, list | tuple) and len(between) == 2
    if between is not None and not (
        is_pair and all(e is None or as_number(e) is not None for e in between)
    ):
        raise _RefusedError(f"between must be a pair of numbers, not {brief(between, 40)}.")
    low, high = -math.inf, math.inf
    for ends in filter(None, (between, about.bounds)):
        first, last = map(as_number, ends)
        pair = -math.inf if first is None else first, math.inf if last is None else last
        low, high = max(low, min(pair)), min(high, max(pair))
    if about.whole:
        low, high = (
            end if abs(end) == math.inf else fit(end)
            for end, fit in ((low, math.ceil), (high, math.floor))
        )
    if low > high or low == math.inf or high == -math.inf:
        raise _RefusedError(f"{by} can take no value between {brief(between, 40)}. Widen that.")
    return low, high


def _short(number: Any) -> str:
    return shown(number if type(number) is int and abs(number) < 10**30 else as_float(number))


def _in_all_digits(number: Any) -> str:
    return brief(number) if type(number) is int else str(number)


class _Seek:
    """Chooses which numbers to search, and turns what is found into an answer or an error."""

    def __init__(
        self, trials: Trials, target: str, by: str, start: Any, about: Description, between: Any
    ) -> None:
        self._trials, self._target, self._by = trials, target, by
        self._start, self._about, self._span = start, about, _span(by, between, about)
        self._reals, self._wholes = (
            Search(Curve(self._at, trials.goal, start, self._span, whole=whole))
            for whole in (False, True)
        )

    def answer(self, real: Workspace) -> Any:
        stop, excuses = "", self._trials.excuses
        try:
            self._search()
        except LimitError as limit:
            stop = str(limit)
        search = min(
            (self._wholes, self._reals), key=lambda it: (it.root is None, it.curve.nearest is None)
        )
        if search.root is not None:
            return self._in_full(search)
        if search.curve.nearest is not None:
            raise self._near_miss(search, stop)
        if excuses and type(excuses[0]) in FAULTS and real.running and not stop:
            raise FaultRead(excuses[0])
        raise DefinitiveError(f"{self._opening(whole=self._about.whole)} {stop or self._excuse()}")

    def _search(self) -> None:
        about, start, reals = self._about, self._start, self._reals
        if about.choices is not None:
            reals.choose(sorted(x for x in about.choices if as_number(x) is not None), start)
        elif about.whole or (start == round(start) and self._works_only_whole(start)):
            self._wholes.run()
        else:
            reals.run()
            if self._may_need_whole():
                self._wholes.run()

    def _works_only_whole(self, x: Any) -> bool:
        """Whether the target has a value at `x` but none just beside, as with a count of rows."""
        whole, (low, high) = self._wholes.curve.fit(x), self._span
        beside = [n for d in (_FRACTION, -_FRACTION) if low <= (n := whole + d) <= high]
        # The whole number goes first. If nothing works, its fault is the one that is reported,
        # since a fault beside it may be only that of being given a fraction.
        return (
            low <= whole <= high
            and self._at(whole).value is not None
            and bool(beside)
            and all(self._at(each).value is None for each in beside)
        )

    def _may_need_whole(self) -> bool:
        """Whether whole numbers may work where floats had no value, or were too coarse."""
        if (root := self._reals.root) is not None:
            return type(self._start) is int and abs(root) > LARGEST_EXACT
        failed = dict.fromkeys(
            round(x)
            for x, trial in self._reals.curve.tried.items()
            if trial.miss is None and not trial.met_limit and x + _FRACTION != x
        )
        return any(map(self._works_only_whole, [*failed][:_PROBES]))

    def _at(self, x: Any) -> Any:
        return self._trials.at(self._like_start(x))

    def _like_start(self, x: Any) -> Any:
        """A float would not mix with the Decimals or Fractions of a model that uses those."""
        is_exact = isinstance(self._start, Decimal | Fraction) and not self._about.choices
        return type(self._start)(str(x)) if is_exact else x

    def _in_full(self, search: Search) -> Any:
        """The root, with the digits that a Decimal or a Fraction can hold and a float cannot."""
        root, trial = self._like_start(search.root), search.curve.tried[search.root]
        if root is search.root or search.curve.whole or not trial.miss:
            return root
        # One step along the straight line through the root and a point beside it.
        with suppress(LimitError, ArithmeticError, TypeError, ValueError):
            move, value = root / 10**9, as_written(trial.value)
            rise = as_written(self._trials.at(root + move).value) - value
            part = (as_written(self._trials.goal) - value) / rise
            better = root + move * part.numerator / part.denominator
            miss = (
                self._trials.at(better).miss if self._span[0] <= better <= self._span[1] else None
            )
            return better if miss is not None and abs(miss) < abs(trial.miss) else root
        return root

    # Saying why not

    def _opening(self, *, whole: bool, show: Callable[[Any], str] = _short) -> str:
        kind, is_open = "whole number" if whole else "value", self._span == (-math.inf, math.inf)
        where = "" if is_open else " from {} to {}".format(*map(_short, self._span))
        goal = show(self._trials.goal)
        return f"No {kind} of {self._by}{where} was found that makes {self._target} {goal}."

    def _excuse(self) -> str:
        if not self._trials.excuses:
            return "None of its choices is such a number."
        excuse = self._trials.excuses[0]
        cause = excuse.cause if isinstance(excuse, Failure) else excuse
        if isinstance(cause, Exception):
            return f"It is never a number: it fails: {str(cause).rstrip('.')}."
        return f"It is never a number: it is {brief(cause)}."

    def _near_miss(self, search: Search, stop: str) -> DefinitiveError:
        curve, jump, fade, limit = search.curve, search.jump, search.fade, self._trials.limit
        is_between = curve.whole and jump is not None
        nearest = min(jump, curve.nearest, key=curve.height) if is_between else curve.nearest
        reached, at = curve.tried[nearest].value, f"at {self._by} ="
        if fade is None and not (stop or self._about.choices):
            with suppress(LimitError):
                nearest = round_miss(curve, nearest)
        # Two numbers that differ must not look the same.
        show = _in_all_digits if shown(as_float(reached)) == shown(as_float(curve.goal)) else _short
        words = [self._opening(whole=curve.whole, show=show)]
        if jump is not None:
            words.append(f"It jumps across the goal {at} {show(jump)}.")
        if fade is None:
            words.append(f"The nearest that it came is {show(reached)}, {at} {show(nearest)}.")
        else:
            words.append(f"It only comes ever nearer, which rounding hides {at} {_short(fade)}.")
        if stop:
            words.append(stop)
        elif limit and jump is None:
            words.append(f"It met a limit {at} {_short(limit[0])}: {limit[1]}")
        if not is_between:
            return DefinitiveError(" ".join(words))
        return _InexactError(" ".join(words), self._like_start(jump), curve.tried[jump].value)
