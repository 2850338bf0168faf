"""The model with which a step begins, in a lesson that withholds its solutions.

The lesson's own is made of the solutions before it, and would give them away. So it is made of the
learner's own work, and an answer that they give or correct later must be carried forward.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from definitive import DefinitiveError, Model
from definitive._model.view import View
from definitive_dashboards._lessons.carry_over import opened, passes
from definitive_dashboards._lessons.causes import bearing_on
from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.lesson import Block, Lesson, copy_of, quiet, run_block
from definitive_dashboards._lessons.trial import OVER_A_LIMIT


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
        # One answer may make up for a change to another. A mark is never given up for a new one.
        is_gain = mended is not model and self._passed(last, mended) > self._passed(last, model)
        return mended if is_gain else model

    def _passed(self, last: int, model: Model) -> set[int]:
        checks = (n for n, step in enumerate(self._lesson.steps) if step.kind == "check")
        return {n for n in checks if n <= last and passes(self._lesson, n, model)}

    def _mended(self, number: int, model: Model, answer: Model) -> Model:
        """With the names that it lacks, and as few others from `answer` as will pass the check."""
        old, new = View(model), View(answer)
        lacking = [n.name for n in new.nodes() if n.given and not old.node(n.name).given]

        def passing(names: list[str]) -> Model | None:
            with suppress(DefinitiveError):
                trial = _with(model, answer, {*lacking, *names})
                return trial if passes(self._lesson, number, trial) else None
            return None

        if (mended := passing([])) is not None:
            return mended
        claimed = self._lesson.steps[number].claimed
        behind = bearing_on(claimed, answer) | bearing_on(claimed, model)
        names = [n for n in behind if _statement(old, n) not in ("", _statement(new, n))]
        if (mended := passing(names)) is None:
            return model
        for name in tuple(names):
            fewer = [other for other in names if other != name]
            if (trial := passing(fewer)) is not None:
                mended, names = trial, fewer
        return mended


def names_changed(before: Model, after: Model) -> list[str]:
    old, new = View(before), View(after)
    names = dict.fromkeys(node.name for node in [*new.nodes(), *old.nodes()] if node.given)
    return [name for name in names if _statement(old, name) != _statement(new, name)]


def _statement(view: View, name: str) -> str:
    return view.as_script([view.node(name)])


def _with(model: Model, other: Model, names: Collection[str]) -> Model:
    """A copy of the model, in which these names are as they are in the other."""
    ours, theirs = View(copy := copy_of(model)), View(other)
    with quiet(copy).listening():
        for node in [node for node in ours.nodes() if node.name in names and node.given]:
            if node.role == "column":
                with ours.change("clear"):
                    ours.clear_cells(node, set(ours.overrides(node)))
            if not theirs.node(node.name).given and node.given:
                copy.script.forget(node.name)
    run_block(copy, Block(theirs.as_script([n for n in theirs.nodes() if n.name in names])))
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
