"""The model with which a step begins, in a lesson that withholds its solutions.

The lesson's own is made of the solutions before it, and would give them away. So it is made of the
learner's `own` work: the text of a saved model for each earlier check, or "" where there is none.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from definitive import DefinitiveError, Model
from definitive._model.view import View
from definitive_dashboards._lessons.carrying import opened, passes
from definitive_dashboards._lessons.lesson import Block, Lesson, copy_of, run_block


def own_start(lesson: Lesson, last: int, own: Sequence[str]) -> Model:
    """Their nearest work, with the lesson's other scripts run on it up to step `last`."""
    model, nearest = lesson.model_at(0), -1
    for number, text in enumerate(own[:last]):
        with suppress(DefinitiveError):
            model, nearest = opened(lesson, text), number
    model = caught_up(lesson, max(nearest, 0), model, own)
    for number in range(nearest + 1, last + 1):
        step = lesson.steps[number]
        # A script may need what the learner has yet to define.
        with suppress(DefinitiveError):
            if number:
                run_block(model, step.start)
            if number < last and step.kind != "check":
                step.complete(model)
    return model


def caught_up(lesson: Lesson, last: int, model: Model, own: Sequence[str]) -> Model:
    """Work on step `last`, with what it lacks from earlier checks that were passed after it.

    A name that it has is never replaced: the learner may have rewritten it on purpose.
    """
    for number in list(gaps_in(lesson, last, model)):
        with suppress(DefinitiveError, IndexError):
            view, theirs = View(model), View(opened(lesson, own[number]))
            new = [n for n in theirs.nodes() if n.given and not view.node(n.name).given]
            run_block(trial := copy_of(model), Block(theirs.as_script(new)))
            if passes(lesson, number, trial):
                model = trial
    return model


def gaps_in(lesson: Lesson, last: int, model: Model) -> Iterator[int]:
    """The earlier checks that it fails, though the lesson's own passes them all through `last`."""
    before, after = lesson.model_at(last), lesson.model_at(last)
    lesson.steps[last].complete(after)
    for number, step in enumerate(lesson.steps[:last]):
        is_failed = step.kind == "check" and not passes(lesson, number, model)
        if is_failed and passes(lesson, number, before) and passes(lesson, number, after):
            yield number
