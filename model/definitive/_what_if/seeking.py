"""Seeking a goal: the value of one observable that gives another a certain value."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

from definitive._engine.node import FaultRead
from definitive._tables import edits
from definitive._what_if.fork import Fork
from definitive._what_if.questions import Supposition, value_of
from definitive._what_if.solving import Search
from definitive._workspace import Workspace
from definitive.errors import DefinitiveError, LimitError, _InexactError, _RefusedError
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS, Failure
from definitive.values._formats import shown
from definitive.values._text import brief


def goal_seek(
    real: Workspace,
    supposed: dict[str, Any],
    ask: Callable[[Fork], Any],
    goal: Any,
    by: str,
    between: Any,
) -> Any:
    """`str(ask)` names what is to reach the goal."""
    if _as_number(goal) is None or not math.isfinite(goal):
        raise _RefusedError(f"The goal must be a number, not {brief(goal, 40)}.")
    with real.changes.question():
        trial = Supposition(real, supposed)
        start, about, by = trial.ask(lambda fork: _starting_point(fork, by))
        low, high = _span(by, between, about)
        # The first thing that it gave in place of a number.
        excuses: list[Any] = []

        def like(x: Any) -> Any:
            is_exact = isinstance(start, Decimal | Fraction)  # A float would not mix with others.
            return type(start)(str(x)) if is_exact else x

        def attempt(fork: Fork) -> Any:
            try:
                return ask(fork)
            except FaultRead as read:
                return read.fault

        def miss(x: Any) -> float | None:
            try:
                value = trial.ask(attempt, {by: like(x)})
            except LimitError:
                raise
            except Exception as error:  # It was refused, or the target has no value there.
                value = error
            if (number := _as_number(value)) is None:
                excuses[:] = excuses or [value]
            return None if number is None else number - float(goal)

        search = Search(miss, abs(float(goal)), whole=about.whole)
        if about.choices is None:
            root = search.root(
                number if math.isfinite(number := _as_number(start) or 0) else 0, low, high
            )
        else:
            root = search.among(
                c for c in about.choices if _as_number(c) is not None and low <= c <= high
            )
    if root is not None:
        return like(root)
    if search.nearest is None and type(excuses and excuses[0]) in FAULTS and real.running:
        raise FaultRead(excuses[0])
    apology = _apology(search, str(ask), float(goal), by, (low, high), about, excuses)
    if not about.whole or search.jump is None:
        raise DefinitiveError(apology)
    raise _InexactError(apology, like(search.jump), float(goal) + (search.tried[search.jump] or 0))


def _starting_point(fork: Fork, by: str) -> tuple[Any, Description, str]:
    place, value = edits.locate(fork, by), value_of(by, fork)
    if _as_number(value) is None and type(value) not in FAULTS and value is not None:
        raise _RefusedError(f"goal_seek varies a number, and {by} holds {brief(value, 40)}.")
    if place and place.row is not None and place.row < 0:
        by = place._replace(row=edits.position(place, len(fork.read(place.column)))).name
    return value, fork.subject.description(place.column if place else by), by


def _as_number(value: Any) -> float | None:
    if not isinstance(value, Number) or isinstance(value, complex):
        return None
    try:
        number = float(value)  # type: ignore[arg-type]
    except OverflowError:
        return None
    return None if math.isnan(number) else number


def _span(by: str, between: Any, about: Description) -> tuple[Any, Any]:
    is_pair = isinstance(between, list | tuple) and len(between) == 2
    if between is not None and not (
        is_pair and all(e is None or _as_number(e) is not None for e in between)
    ):
        raise _RefusedError(f"between must be a pair of numbers, not {brief(between, 40)}.")
    low, high = -math.inf, math.inf
    for first, last in filter(None, (between, about.bounds)):
        if None not in (first, last):
            first, last = sorted((first, last))
        low, high = (
            max(low, low if first is None else first),
            min(high, high if last is None else last),
        )
    if about.whole:
        low, high = (
            end if math.isinf(end) else fit(end)
            for end, fit in ((low, math.ceil), (high, math.floor))
        )
    if low > high:
        raise _RefusedError(f"{by} can take no value between {brief(between, 40)}. Widen that.")
    return (low, high) if about.whole else (float(low), float(high))


def _apology(
    search: Search,
    target: str,
    goal: float,
    by: str,
    span: tuple[Any, Any],
    about: Description,
    excuses: list[Any],
) -> str:
    kind = "whole number" if about.whole else "value"
    where = (
        ""
        if math.isinf(span[0]) and math.isinf(span[1])
        else " from {} to {}".format(*map(shown, span))
    )
    opening = f"No {kind} of {by}{where} was found that makes {target} {shown(goal)}."
    if (x := search.nearest) is None:
        excuse = excuses[0] if excuses else None
        cause = excuse.cause if isinstance(excuse, Failure) else excuse
        what = (
            f"fails: {str(cause).rstrip('.')}"
            if isinstance(cause, Exception)
            else f"is {brief(cause)}"
        )
        return f"{opening} It is never a number: it {what}."
    reached = shown(goal + (search.tried[x] or 0))
    jump = (
        "" if search.jump is None else f" It jumps across the goal at {by} = {shown(search.jump)}."
    )
    return f"{opening}{jump} The nearest that it came is {reached}, at {by} = {shown(x)}."
