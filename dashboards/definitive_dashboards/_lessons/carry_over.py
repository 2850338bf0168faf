"""A learner's own model: opened from its text, and carried on to a later step."""

from __future__ import annotations

from contextlib import suppress

from definitive import DefinitiveError, Failure, Model
from definitive._model.view import View
from definitive_dashboards._actions.limits import lower_limits
from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.lesson import Lesson, copy_of, quiet


def opened(lesson: Lesson, text: str) -> Model:
    """As a page opens a stranger's file: it runs no Python, and can raise no limit."""
    lower_limits(model := lesson.game())
    if len(text) > (most := model.script.limits.script):
        raise DefinitiveError(f"It has more than {most:,.0f} characters.")
    with quiet(model).listening():
        View(model).open(View(model).read_saved(text), "carry on")
    return model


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
    if any(isinstance(node.value, Failure) for node in View(model).nodes()):
        return None  # A check gives inputs its own values, so it would not notice.
    for passed in range(number, last):
        if not (solved := _solved(lesson, passed, model)):
            return None
        model = solved
    return model if _solved(lesson, last, model) else None


def _solved(lesson: Lesson, number: int, model: Model) -> Model | None:
    """The model if it passes that step, or else a copy that the solution has made to."""
    with suppress(DefinitiveError):
        if passes(lesson, number, model):
            return model
        lesson.steps[number].complete(trial := copy_of(model))
        if passes(lesson, number, trial):
            return trial
    return None
