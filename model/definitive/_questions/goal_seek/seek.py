"""Seeking a goal: the value of one observable that gives another a certain value."""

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
from definitive._questions.goal_seek.closeness import LARGEST_EXACT, as_float, as_number, as_written
from definitive._questions.goal_seek.curve import Curve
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
        if None not in (first, last):
            first, last = sorted((first, last))
        low, high = (
            max(low, low if first is None else first),
            min(high, high if last is None else last),
        )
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
        self._searches: list[Search] = []

    def answer(self, real: Workspace) -> Any:
        stop = ""
        try:
            self._search()
        except LimitError as limit:
            stop = str(limit)
        for search in reversed(self._searches):
            if search.root is not None:
                return search.root if self._about.choices else self._in_full(search)
        excuses = self._trials.excuses
        for search in reversed(self._searches):
            if search.curve.nearest is not None:
                raise self._near_miss(search, stop)
        if excuses and type(excuses[0]) in FAULTS and real.running and not stop:
            raise FaultRead(excuses[0])
        raise DefinitiveError(f"{self._opening(whole=self._about.whole)} {stop or self._excuse()}")

    def _search(self) -> None:
        about, start = self._about, self._start
        if about.choices is not None:
            numbers = [each for each in about.choices if as_number(each) is not None]
            self._begin(whole=False).choose(numbers, start)
        elif about.whole or (start == round(start) and self._works_only_whole(start)):
            self._begin(whole=True).run()
        else:
            (search := self._begin(whole=False)).run()
            if self._may_need_whole(search):
                self._begin(whole=True).run()

    def _works_only_whole(self, x: Any) -> bool:
        """Whether the target has a value at `x` but none just beside, as with a count of rows."""
        low, high = self._span
        whole = math.ceil(low) if x < low else math.floor(high) if x > high else round(x)
        # The whole number goes first. If nothing works, its fault is the one that is reported,
        # since a fault beside it may be only that of being given a fraction.
        if not low <= whole <= high or self._at(whole).value is None:
            return False
        beside = [
            n for n in (as_float(whole) + d for d in (_FRACTION, -_FRACTION)) if low <= n <= high
        ]
        return bool(beside) and all(self._at(each).value is None for each in beside)

    def _may_need_whole(self, search: Search) -> bool:
        """Whether whole numbers may work where floats had no value, or were too coarse."""
        if search.root is not None:
            return type(self._start) is int and abs(search.root) > LARGEST_EXACT
        failed = (
            x
            for x, trial in search.curve.tried.items()
            if trial.miss is None and not trial.met_limit and x + _FRACTION != x
        )
        return any(map(self._works_only_whole, [*dict.fromkeys(map(round, failed))][:_PROBES]))

    def _begin(self, *, whole: bool) -> Search:
        attempt = self._trials.at if self._about.choices else self._at
        curve = Curve(attempt, self._trials.goal, self._start, self._span, whole=whole)
        self._searches.append(Search(curve))
        return self._searches[-1]

    def _at(self, x: Any) -> Any:
        return self._trials.at(self._like_start(x))

    def _like_start(self, x: Any) -> Any:
        """A float would not mix with the Decimals or Fractions of a model that uses those."""
        is_exact = isinstance(self._start, Decimal | Fraction)
        return type(self._start)(str(x)) if is_exact else x

    def _in_full(self, search: Search) -> Any:
        """The root, with the digits that a Decimal or a Fraction can hold and a float cannot."""
        root, trial = self._like_start(search.root), search.curve.tried[search.root]
        if type(root) in (int, float) or search.curve.whole or trial.miss == 0:
            return root
        with suppress(LimitError, ArithmeticError, TypeError, ValueError):
            other = root + root / 10**9
            value, goal = as_written(trial.value), as_written(self._trials.goal)
            part = (goal - value) / (as_written(self._trials.at(other).value) - value)
            better = root + (other - root) * part.numerator / part.denominator
            miss = (
                self._trials.at(better).miss if self._span[0] <= better <= self._span[1] else None
            )
            if miss is not None and abs(miss) < search.curve.height(search.root):
                return better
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
        curve, jump, limit = search.curve, search.jump, self._trials.limit
        is_between = curve.whole and jump is not None
        nearest = min(jump, curve.nearest, key=curve.height) if is_between else curve.nearest
        reached = curve.tried[nearest].value
        # Two numbers that differ must not look the same.
        show: Any = _short
        if shown(as_float(reached)) == shown(as_float(curve.goal)):
            show = _in_all_digits
        words, at = [self._opening(whole=curve.whole, show=show)], f"at {self._by} ="
        if jump is not None:
            words.append(f"It jumps across the goal {at} {show(jump)}.")
        if search.fade is None:
            if not (stop or self._about.choices):
                with suppress(LimitError):
                    nearest = curve.roundest(nearest)
            words.append(f"The nearest that it came is {show(reached)}, {at} {show(nearest)}.")
        else:
            words.append(
                f"It only comes ever nearer, which rounding hides {at} {_short(search.fade)}."
            )
        if stop:
            words.append(stop)
        elif limit and jump is None:
            words.append(f"It met a limit {at} {_short(limit[0])}: {limit[1]}")
        if not is_between:
            return DefinitiveError(" ".join(words))
        return _InexactError(" ".join(words), self._like_start(jump), curve.tried[jump].value)
