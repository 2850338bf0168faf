"""A learner's own model, carried on from one step to a later one.

Where a lesson withholds its solutions, its own model would give them away, since it is made of
them. So there a step always begins from the learner's work, and an answer that they give or correct
later must be carried forward too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from definitive import DefinitiveError, Failure, Model
from definitive._front import Observable, View
from definitive.values._text import brief
from definitive_dashboards._actions.limits import lower_limits
from definitive_dashboards._lessons.causes import bearing_on
from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.lesson import Lesson, copy_of, run_block
from definitive_dashboards._lessons.trial import OVER_A_LIMIT

_MOST_STATEMENTS, _LONGEST = 3, 200


def opened(lesson: Lesson, text: str) -> Model:
    """A saved model, opened as a stranger's file is: it runs no Python, and can raise no limit."""
    lower_limits(view := View(lesson.game()))
    if len(text) > (most := view.model.script.limits.script):
        raise DefinitiveError(f"It has more than {most:,.0f} characters.")
    with view.quietly():
        view.open(view.read_saved(text), "carry on")
    return view.model


def passes(lesson: Lesson, number: int, model: Model) -> bool:
    return not counter_example(lesson.steps[number], lesson.model_at(number), model)


def carried(lesson: Lesson, last: int, number: int, text: str) -> Model | None:
    """The learner's model of step `number`, brought up to step `last`, if it is a sound start."""
    steps = lesson.steps[number : last + 1]
    if any(step.kind != "check" for step in steps) or any(s.start.text for s in steps[1:]):
        return None
    try:
        model = opened(lesson, text)
    except DefinitiveError:
        return None
    if any(isinstance(each.value, Failure) for each in View(model).observables()):
        return None  # A check gives the inputs its own values, so it might not notice this.
    for passed in range(number, last):
        if not (solved := _solved(lesson, passed, model)):
            return None
        model = solved
    return model if _solved(lesson, last, model) else None


def _solved(lesson: Lesson, number: int, model: Model) -> Model | None:
    """The model if it passes that step, or else a copy that passes with the solution run on it."""
    with suppress(DefinitiveError):
        if passes(lesson, number, model):
            return model
        lesson.steps[number].complete(trial := copy_of(model))
        if passes(lesson, number, trial):
            return trial
    return None


class OwnWork:
    """`texts` has a saved model for each check of the lesson, or "" where there is none."""

    def __init__(self, lesson: Lesson, texts: Sequence[str]) -> None:
        self._lesson, self._texts = lesson, texts
        self._answers: dict[int, Model | None] = {}

    def _opened(self, number: int) -> Model | None:
        with suppress(DefinitiveError, IndexError):
            return opened(self._lesson, self._texts[number])
        return None

    def _answer(self, number: int) -> Model | None:
        """Their work on a check, if it passes as it is or once it has caught up."""
        if number not in self._answers:
            model = self._opened(number) if self._lesson.steps[number].kind == "check" else None
            if model is not None and not passes(self._lesson, number, model):
                model = self._rescued(number, model)
            self._answers[number] = model
        return self._answers[number]

    def _rescued(self, number: int, failing: Model, met: Collection[str] = ()) -> Model | None:
        model = self.caught_up(number, failing, met)
        return model if model is not failing and passes(self._lesson, number, model) else None

    def fault_in(self, number: int, met: Collection[str]) -> str | None:
        """How their work fails a check, or None. A correction counts in steps not opened since.

        `met` is as for `caught_up`, so that this is the model which the page would show them.
        SavedText that will not open raises.
        """
        model = opened(lesson := self._lesson, self._texts[number])
        fault = counter_example(lesson.steps[number], lesson.model_at(number), model)
        if not fault or not lesson.is_withheld:
            return fault
        if OVER_A_LIMIT in fault:
            self._answers[number] = None  # So that later steps do not run it again.
            return fault
        return fault if self._rescued(number, model, met) is None else None

    def start_of(self, last: int) -> Model:
        """Their nearest work, with the lesson's other scripts run on it up to step `last`."""
        model, nearest = self._lesson.model_at(0), -1
        for number in reversed(range(last)):
            if (work := self._opened(number)) is not None:
                model, nearest = self.caught_up(number, work), number
                break
        for number in range(nearest + 1, last + 1):
            step = self._lesson.steps[number]
            # A script may need what the learner has yet to define.
            with suppress(DefinitiveError):
                if number:
                    run_block(model, step.start)
                if number < last and step.kind != "check":
                    step.complete(model)
        return model

    def caught_up(self, last: int, model: Model, met: Collection[str] = ()) -> Model:
        """Work on step `last`, with their answers to the earlier checks that it fails.

        `met` has the titles of the checks that this work once passed. If it fails one now, the
        learner has rewritten that answer here, or undone its coming in, and their choice stays.
        """
        lesson, mended = self._lesson, model
        for number in (n for n in range(last) if lesson.steps[n].title not in met):
            # To mend one gap may close a later one, or open it, so each is looked for afresh.
            answer = self._answer(number)
            if answer is not None and _is_gap(lesson, last, number, mended):
                mended = self._mended(number, mended, answer)
        # The mended model is taken only if it passes every check that the old one did, and more.
        is_gain = mended is not model and self._passed(last, mended) > self._passed(last, model)
        return mended if is_gain else model

    def _passed(self, last: int, model: Model) -> set[int]:
        checks = (n for n, step in enumerate(self._lesson.steps) if step.kind == "check")
        return {n for n in checks if n <= last and passes(self._lesson, n, model)}

    def _mended(self, number: int, model: Model, answer: Model) -> Model:
        """The model with the names that it lacks from `answer`, and as few others as will pass."""
        old, new = View(model), View(answer)
        lacking = [name for name in new.given_names() if not old[name].is_given]

        def passing(names: list[str]) -> Model | None:
            with suppress(DefinitiveError):
                trial = _with(model, answer, {*lacking, *names})
                return trial if passes(self._lesson, number, trial) else None
            return None

        if (mended := passing([])) is not None:
            return mended
        claimed = self._lesson.steps[number].claimed
        behind = bearing_on(claimed, answer) | bearing_on(claimed, model)
        names = [n for n in behind if old.as_script([n]) not in ("", new.as_script([n]))]
        if (mended := passing(names)) is None:
            return model
        for name in tuple(names):
            fewer = [other for other in names if other != name]
            if (trial := passing(fewer)) is not None:
                mended, names = trial, fewer
        return mended


def names_changed(before: Model, after: Model) -> list[str]:
    old, new = View(before), View(after)
    names = dict.fromkeys([*new.given_names(), *old.given_names()])
    return [name for name in names if old.as_script([name]) != new.as_script([name])]


def _with(model: Model, other: Model, names: Collection[str]) -> Model:
    """A copy of the model, in which these names are as they are in the other."""
    ours, theirs = View(copy := copy_of(model)), View(other)
    with ours.quietly():
        for name in (name for name in ours.given_names() if name in names):
            if ours[name].is_column:
                with ours.change("clear"):
                    ours.tables.clear_cells(name, set(ours.tables.overrides(name)))
            if ours[name].is_given and not theirs[name].is_given:
                copy.script.forget(name)
    ours.run(theirs.as_script(each.name for each in theirs.observables() if each.name in names))
    return copy


def gaps_in(lesson: Lesson, last: int, model: Model) -> Iterator[int]:
    return (number for number in range(last) if _is_gap(lesson, last, number, model))


def _is_gap(lesson: Lesson, last: int, number: int, model: Model) -> bool:
    """Whether it fails an earlier check that the lesson's own passes all through step `last`."""
    if lesson.steps[number].kind != "check" or passes(lesson, number, model):
        return False
    before, after = lesson.model_at(last), lesson.model_at(last)
    lesson.steps[last].complete(after)
    return passes(lesson, number, before) and passes(lesson, number, after)


def statements_in(model: Model) -> dict[str, str]:
    """By name. A table's data and its columns have no statements of their own, and are left out."""
    given = (each for each in View(model).observables() if each.is_given)
    return {each.name: _statement(each) for each in given if each.rule or each.is_single}


def _statement(observable: Observable) -> str:
    name, text = observable.name, observable.text
    if observable.rule is None:
        return f"{name} = {brief(observable.value)}"
    return text or "" if observable.is_procedure else f"{name} is {text}"


def answer_in(
    model: Model, began: dict[str, str], subjects: Collection[str], hidden: Collection[str]
) -> str:
    """The few statements that a teacher would want, of those that differ from how it `began`.

    They are those about the step's subjects; or else the definitions; or else the values.
    """
    now = statements_in(model)
    changed = [name for name in now if now[name] != began.get(name) and name not in hidden]
    asked = [name for name in changed if name in subjects]
    defined = [name for name in changed if View(model)[name].rule]
    chosen = (asked or defined or changed)[-_MOST_STATEMENTS:]
    return "\n".join(now[name] for name in chosen)[:_LONGEST]
