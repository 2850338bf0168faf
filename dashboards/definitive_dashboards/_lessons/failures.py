"""Finding a solution that fails, so that its teacher is told of the error itself.

A lesson about failures has some on purpose. One is known to be meant if a `require` line reads it
and holds. Any other is a fault, unless its formula is sound and only some values do not suit it.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from definitive import Failure, Model, ScriptError
from definitive._front import View, failing, failure_in
from definitive.values._text import brief
from definitive_dashboards._lessons.lesson import Requirement, Step, value_of, without_row
from definitive_dashboards._lessons.names import mentions_in
from definitive_dashboards._lessons.spelling import Spelling
from definitive_dashboards._lessons.trial import RefusedError, Trial, holds

# What a sound formula raises for a value such as 0, a negative number or a key that is not there.
_OF_A_VALUE = ArithmeticError, ValueError, LookupError
_IF_MEANT = " If it is meant to, test that in the check, with a require line that has defined({})."


class _Case(NamedTuple):
    inputs: str
    # By the name of the observable, or the cell, in which each begins.
    failures: dict[str, Failure]
    # Those that reach what the check reads.
    checked: Collection[str]


def doubted_failures(
    step: Step, start: Model, solved: Model, spelling: Spelling
) -> list[ScriptError]:
    """Raises a failure that is a fault, and returns those that may be meant."""
    defined = [each.name for each in mentions_in(step.solution.text) if each.role == "defines"]
    cases, doubts = _cases(Trial(step, start, solved), defined), dict[str, ScriptError]()
    for case in cases:
        for origin, failure in case.failures.items():
            name, words = without_row(origin), failing(failure).message
            use = spelling.last_to_give(name, step)
            line, column = (use.line, use.column) if use else (step.solution.line, 1)
            # No lesson asks for a formula that never works.
            has_worked = name not in defined and origin not in _failures([name], start)
            if not has_worked and all(origin in each.failures for each in cases):
                raise ScriptError(words, line=line, column=column)
            if origin in case.checked:
                words = f"With {case.inputs}: " * bool(case.inputs) + words + _IF_MEANT.format(name)
                doubts.setdefault(name, doubt := ScriptError(words, line=line, column=column))
                if not isinstance(failure.cause, _OF_A_VALUE):
                    raise doubt
    return [*doubts.values()]


def _cases(trial: Trial, defined: list[str]) -> list[_Case]:
    """The solution in each case of the check, with those of its failures that are not meant."""
    step, model, cases = trial.step, trial.ours, []
    tests = [claim.test for claim in step.claims if isinstance(claim, Requirement)]
    # Of a column whose cell is compared, no other cell matters.
    read = [*step.compared, *(n for n in step.claimed if n not in map(without_row, step.compared))]
    with trial.running(), suppress(RefusedError):  # Trying the check will report a refusal.
        for _ in trial.cases():
            inputs = [f"{name} = {brief(values[-1])}" for name, values in trial.given.items()]
            meant = _failures(
                [n for test in tests if holds(test, model) for n in test.names], model
            )
            found = _failures([*defined, *read], model)
            unmeant = {origin: each for origin, each in found.items() if origin not in meant}
            cases.append(_Case(" and ".join(inputs), unmeant, _failures(read, model)))
    return cases


def _failures(names: list[str], model: Model) -> dict[str, Failure]:
    view = View(model)
    names = [*names, *(column.name for name in names for column in view.tables.columns(name))]
    return {each.origin: each for name in names for each in failure_in(value_of(model, name))}
