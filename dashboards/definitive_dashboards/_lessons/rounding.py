"""How much of a model's result may be only rounding.

A number's own size does not say. 3e-10 is nothing as the last balance of a loan, where it is what
is left when large sums cancel, and yet it is the true width of an atom. So each term that goes
into the result is nudged in turn, in a copy of the model, to see how far the result moves.
"""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from definitive import Model
from definitive._front import Observable, View, parse, span_of
from definitive.values._kinds import same
from definitive_dashboards._lessons.compare import Difference, Path, differences
from definitive_dashboards._lessons.lesson import copy_of, value_of, without_row

# Any term may be out by the first of these fractions, which is about 50 roundings of a float. The
# nudge is far larger, and its effect is scaled down. So if it should cross a threshold in a
# formula, and make the result jump, only a millionth of that jump is taken for rounding.
_ROUNDING, _NUDGE = 1e-14, 1e-8
_MOST_NUDGES = 100
_SIX_DIGITS = 1e-6

# The functions that can give nearly zero for numbers that are not.
_OF_A_NUMBER = {"sin", "cos", "tan", "acos", "acosh", "log", "log2", "log10", "fmod", "remainder"}
_OF_A_LIST = {"sum", "fsum", "mean", "median", "stdev", "dist"}
# A term, nudged by a share. A list's items all go up, so that a total of zero moves, but by unequal
# amounts, so that a spread of zero does too. A blank stays a blank.
_ONE = "(({}) * (1 + {}))"
_EACH = "([v and v + (v if v > 0 else -v) * {1} / (1 + n % 2) for n, v in enumerate(({0}))])"


class Rounding:
    """How much rounding one observable or cell may have. Terms are nudged only as needed."""

    def __init__(self, model: Model, name: str) -> None:
        self._moves = _moves(model, name)
        self._leeway = defaultdict[Path, float](float)

    def covers(self, path: Path, gap: float) -> bool:
        """Whether the number at this place in the value may be out by so much."""
        while gap > self._leeway[path]:
            if gap == math.inf or (moves := next(self._moves, None)) is None:
                return False
            for move in moves:
                self._leeway[move.path] += move.gap * _ROUNDING / _NUDGE
        return True


def mistakes(name: str, solved: Model, tried: Model) -> Iterator[Difference]:
    """Where the learner's value differs from the solution's, by more than rounding explains."""
    ours, theirs = Rounding(solved, name), Rounding(tried, name)
    for each in differences(solved[name], value_of(tried, name)):
        if each.is_slight:
            continue
        if each.gap == math.inf:
            yield each
            continue
        is_rounded = not isinstance(each.wanted, int)
        if is_rounded and ours.covers(each.path, each.gap):
            continue
        # A formula that loses all its digits must not excuse itself. So the learner's own rounding
        # counts only where the answer is zero, or where they have six digits of it anyway.
        is_zero = not each.wanted or (is_rounded and ours.covers(each.path, abs(each.wanted)))
        if not ((is_zero or each.share <= _SIX_DIGITS) and theirs.covers(each.path, each.gap)):
            yield each._replace(wanted=0) if is_zero else each


def _moves(model: Model, name: str) -> Iterator[list[Difference]]:
    """For each nudge, the numbers that it moves."""
    copy = copy_of(model)
    view = View(copy)
    for nudge in islice(_nudges(copy, without_row(name)), _MOST_NUDGES):
        done, moves = view.history.done, []
        with view.quietly():
            # A nudge may be refused, as of a count of rows, and a model's actions may raise.
            with suppress(Exception):
                nudge()
                moves = [m for m in differences(model[name], copy[name]) if m.gap < math.inf]
            if view.history.done > done:
                view.history.drop_last_step()
        yield moves


def _nudges(model: Model, name: str) -> Iterator[Callable[[], object]]:
    """The nearest terms first. Each goes both ways, since `max(0, owed)` follows only one."""
    view = View(model)
    behind = [name]
    for each in map(view.__getitem__, behind):
        for share in _NUDGE, -_NUDGE:
            for text in _with_a_term_nudged(each, share):
                yield partial(view.redefine, each.name, text)
            if each.name != name and not same(value := _nudged(each.value, share), each.value):
                yield partial(model.__setitem__, each.name, value)
        behind += [source for source in view.sources(each.name) if source not in behind]


def _with_a_term_nudged(observable: Observable, share: float) -> Iterator[str]:
    """Its formula, once for each term that may cancel with another, with that term nudged."""
    rule = observable.rule
    if rule is None or rule.notation != "python" or not (text := rule.text):
        return
    for tree in ast.walk(parse(text)):
        for term, pattern in _terms(tree):
            start, end = span_of(text, term)
            yield text[:start] + pattern.format(text[start:end], share) + text[end:]


def _terms(tree: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """What to nudge in one operation, and the pattern that does it."""
    match tree:
        case ast.BinOp(term, ast.Add() | ast.Sub() | ast.Mod()):
            yield term, _ONE
        case ast.Call(ast.Name(function) | ast.Attribute(_, function), [first, *others]):
            if function in _OF_A_NUMBER or (function in _OF_A_LIST and others):
                yield from ((term, _ONE) for term in (first, *others))
            if function in _OF_A_LIST:
                yield first, _EACH


def _nudged(value: Any, share: float) -> Any:
    """Every number goes the same way, so that even a total of zero moves."""
    if isinstance(value, list | tuple):
        items = [_nudged(item, share) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        return {key: _nudged(item, share) for key, item in value.items()}
    with suppress(OverflowError):
        return value + abs(value) * share if type(value) in (int, float) else value
    return value
