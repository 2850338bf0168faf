"""Judging a learner's model by how it behaves, and saying what is wrong with it.

Where solutions are withheld, a verdict tells only of the learner's own model: never the right
value, nor the formula of a `require` line, nor anything worked out from the trial's secrets.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from itertools import product

from definitive import UNDEFINED, Failure, Model
from definitive._front import View
from definitive.values._rows import Rows
from definitive.values._text import brief
from definitive_dashboards._lessons.causes import bearing_on, missing, unknown_words
from definitive_dashboards._lessons.compare import AMONG, Difference, in_words
from definitive_dashboards._lessons.lesson import (
    Comparison,
    Requirement,
    Step,
    copy_of,
    value_of,
    without_row,
)
from definitive_dashboards._lessons.rounding import mistakes
from definitive_dashboards._lessons.trial import OVER_A_LIMIT, RefusedError, Trial, holds, value_in

_MOST_EARLIER_VALUES, _LONGEST_CAUSE, _ALL_DIGITS = 8, 200, 17


def counter_example(step: Step, start: Model, attempt: Model) -> str | None:
    """How `attempt` fails the step that begins from `start`, or None. Neither model is changed."""
    fault = _fault_in(trial := Trial(step, start, attempt))
    # The learner cannot know what a withheld solution calls its own inputs, and may use such a
    # name for something else. So a failed check is tried again without putting those inputs back.
    if fault and (spared := step.private & trial.secrets):
        return _fault_in(Trial(step, start, attempt), spared) and fault
    return fault


def _fault_in(trial: Trial, spared: Collection[str] = ()) -> str | None:
    with trial.running():
        try:
            return _first_fault(trial, spared)
        except RefusedError as refusal:
            reason = "" if trial.secrets and str(refusal) != OVER_A_LIMIT else f" {refusal}"
            return _sentence(trial, f"the change was refused.{reason}", trial.varied)


def _first_fault(trial: Trial, spared: Collection[str]) -> str | None:
    ours, theirs = View(trial.ours), View(trial.theirs)
    varied = (name for name in map(without_row, trial.varied) if ours[name].is_given)
    for name in (*map(without_row, trial.step.compared), *varied):
        if not theirs[name].is_given:
            return missing(name, trial.theirs, trial.ours)
    for _ in trial.cases(spared):
        for claim in trial.step.claims:
            if isinstance(claim, Comparison):
                fault = _differs(trial, claim.name)
            else:
                fault = _fails(trial, claim)
            if fault:
                return fault
    return _short_cut(trial)


def _short_cut(trial: Trial) -> str | None:
    """A model must not pass by copying an expected answer, or by ceasing to test against it."""
    for expected, name in product(trial.only_checked, [*trial.answers, *trial.step.claimed]):
        in_ours, in_theirs = (
            without_row(expected) in bearing_on([name], model)
            for model in (trial.ours, trial.theirs)
        )
        if in_ours == in_theirs or not _is_judged_by(trial, name, expected):
            continue
        if in_theirs:
            return f"`{name}` must not depend on `{expected}`, which is there only for the check."
        return f"The check needs `{name}` as it was. Reset puts it back."
    return None


def _is_judged_by(trial: Trial, name: str, expected: str) -> bool:
    """Whether the solution itself would fail the claims about `name`, if it lacked this input.

    If not, the input is only one that some right answers read and others do not.
    """
    step, start = trial.step, trial.start
    claims = tuple(claim for claim in step.claims if name in bearing_on(claim.names, trial.ours))
    step.complete(solved := copy_of(start))
    return bool(_fault_in(Trial(replace(step, claims=claims), start, solved, left_out=expected)))


def _differs(trial: Trial, name: str) -> str | None:
    ours, theirs = trial.ours, trial.theirs
    if (mistake := next(mistakes(name, ours, theirs), None)) is None:
        return None
    if name in trial.given and _has_lost_definition(trial, name):
        return (
            f"You have defined `{name}`, but here it must hold a value. "
            "The check assigns to it, and that would replace your definition."
        )
    if isinstance(ours[name], Rows) and mistake.path:
        name, mistake = name + mistake.path[0], mistake._replace(path=mistake.path[1:])
        if name not in theirs:
            return missing(name, theirs, ours)
    found, name = _difference(trial, name, mistake), without_row(name)
    if trial.attempt.script.formula(name) is None and ours.script.formula(name) is not None:
        found += " It holds a value, and a value follows nothing."
    for source in trial.sources(name):
        kept = trial.is_as_it_began(ours, source) and source not in trial.given
        altered = View(theirs)[source].is_given and not trial.is_as_it_began(theirs, source)
        is_written = ours.script.formula(source) or View(ours)[source].is_single
        if kept and altered and is_written and any(mistakes(source, ours, theirs)):
            changed = f" You have changed `{source}`; Reset puts it back."
            found += f" `{source}` is not right either." if trial.step.is_withheld else changed
            break
    return _verdict(trial, found, [name], (ours, theirs))


def _difference(trial: Trial, name: str, mistake: Difference) -> str:
    """Of a value that has parts, only the first part that is wrong."""
    view, aside, (path, wanted, found) = View(trial.theirs), "", mistake
    if AMONG in path:
        path, wanted, found = (), trial.ours[name], value_of(trial.theirs, name)
    is_column = view[name].is_column and isinstance(value_of(trial.theirs, name), tuple)
    if is_column and not path and isinstance(wanted, tuple):
        if trial.step.is_withheld:
            return f"`{name}` does not have the right number of rows."
        return f"`{name}` has {len(found)} rows, but it should have {len(wanted)}."
    if is_column and path and int(path[0].strip("[]")) in view.tables.overrides(name):
        aside = " That cell has been typed over. Select it, and press Delete."
    is_secret, name = _is_secret(trial, [without_row(name)]), name + "".join(path)
    if is_secret and found is not UNDEFINED:
        return f"`{name}` {'fails' if isinstance(found, Failure) else 'is not right'}.{aside}"
    aside = aside or _cause_of(found)
    if trial.step.is_withheld:
        return f"`{name}` is {in_words(found)}, which is not right.{aside}"
    said = [in_words(found), in_words(wanted)]
    if said[0] == said[1]:
        said = [in_words(found, _ALL_DIGITS), in_words(wanted, _ALL_DIGITS)]
    return f"`{name}` is {said[0]}, but it should be {said[1]}.{aside}"


def _cause_of(value: object) -> str:
    if not isinstance(value, Failure):
        return ""
    cause = str(value.cause)[:_LONGEST_CAUSE]
    return f" The cause: {cause}{'' if cause.endswith(('.', '?')) else '.'}"


def _is_secret(trial: Trial, names: Collection[str]) -> bool:
    """Whether what these hold in the learner's model may have come from a withheld solution."""
    secrets = {without_row(name) for name in trial.secrets}
    return bool(secrets) and any(
        not secrets.isdisjoint((name, name.rpartition(".")[0]))
        for name in bearing_on(names, trial.theirs)
    )


def _fails(trial: Trial, claim: Requirement) -> str | None:
    theirs = trial.theirs
    if holds(claim.test, theirs):
        return None
    if claim.message and not _is_secret(trial, claim.message.names):
        message = value_in(claim.message, theirs)
        if isinstance(message, str):
            names = dict.fromkeys([*claim.test.names, *claim.message.names])
            return _verdict(trial, message, names, (theirs,))
    read = [name for name in claim.test.names if name not in trial.given]
    values = "".join(
        f" `{name}` is {in_words(View(theirs)[name].value)}."
        for name in read
        if not _is_secret(trial, [name])
    )
    if trial.step.is_withheld:
        found = f"the model does not do what is asked.{values}"
    else:
        cause = _cause_of(value_in(claim.test, theirs))
        found = f"`{claim.test.text}` does not hold.{values}{cause}"
    return _verdict(trial, found, claim.test.names, (theirs,))


def _has_lost_definition(trial: Trial, name: str) -> bool:
    """Whether the learner wrote one, which the copy under check no longer has."""
    begun, written, now = (View(m)[name] for m in (trial.start, trial.attempt, trial.theirs))
    is_their_own = written.is_defined and not (begun.is_defined and begun.text == written.text)
    return is_their_own and not now.is_defined


def _verdict(trial: Trial, fault: str, names: Collection[str], models: tuple[Model, ...]) -> str:
    """A fault in these names, with its inputs and its likely causes."""
    bearing = dict.fromkeys(name for model in models for name in bearing_on(names, model))
    words = [fault]
    for name in bearing:
        if not _has_lost_definition(trial, name):
            continue
        if name not in trial.given:
            words.append(f"In the check, an action overwrote your definition of `{name}`.")
        elif View(trial.attempt).direct_sources(name):
            words.append(f"The check assigns to `{name}`, in place of your definition of it.")
    solution = "" if trial.step.is_withheld else trial.step.solution.text
    words.append(unknown_words(names, trial.attempt, trial.theirs, trial.ours, solution))
    return _sentence(trial, " ".join(words).rstrip(), bearing)


def _sentence(trial: Trial, fault: str, bearing: Collection[str]) -> str:
    """The fault, after the inputs that bear on it.

    If an action bears on it too, their earlier values are given, as it may have remembered them.
    """
    rules = (View(model)[name].rule for model in (trial.ours, trial.theirs) for name in bearing)
    recalls = any(rule and rule.acts for rule in rules)
    settings = []
    for name, values in trial.given.items():
        if without_row(name) not in bearing or name in trial.secrets:
            continue
        shown = values[-_MOST_EARLIER_VALUES if recalls else -1 :]
        settings.append(f"`{name} = " + "`, then `".join(map(brief, shown)) + "`")
    return f"With {' and '.join(settings)}, {fault}" if settings else fault[:1].upper() + fault[1:]
