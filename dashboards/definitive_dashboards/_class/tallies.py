"""How many learners gave each answer to a step. Two spellings of one answer count as the same."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from definitive_dashboards._class.handin import Attempt
from definitive_dashboards._display.messages import Json
from definitive_dashboards._lessons.lesson import Step
from definitive_dashboards._lessons.predictions import numbers_meant, unquoted

_MOST_SHOWN = 6


def commonest_wrong(attempts: Iterable[Attempt]) -> list[Json]:
    """A learner counts once for each different answer."""
    answers = (
        (key, text or "(nothing changed)", False)
        for attempt in attempts
        for key, text in {"".join(text.split()): text for text in attempt.wrong}.items()
    )
    return _tally(answers)


def spread(step: Step, attempts: Iterable[Attempt]) -> list[Json]:
    """Of first predictions, since a second is made with the answer in sight."""
    answers = []
    for attempt in attempts:
        if (typed := attempt.predicted) is None:
            continue
        if step.kind == "recomputes":
            text = ", ".join(typed) or "(none)"
        else:
            pairs = zip(step.task.words, typed, strict=False)
            text = "\n".join(f"{name}: {answer.strip()}" for name, answer in pairs)
        answers.append((attempt.foretold or tuple(map(_meaning, typed)), text, attempt.foretold))
    return _tally(answers)


def _meaning(typed: str) -> Hashable:
    word = unquoted(typed.strip().lower())
    return next((number for number, _ in numbers_meant(word)), word)


def _tally(answers: Iterable[tuple[Hashable, str, bool]]) -> list[Json]:
    """The commonest first. The rest are lumped together, but for one that is right."""
    found: dict[Hashable, Json] = {}
    for key, text, is_right in answers:
        found.setdefault(key, {"text": text, "right": is_right, "count": 0})["count"] += 1
    ranked = sorted(found.values(), key=lambda each: -each["count"])
    shown = [each for n, each in enumerate(ranked) if n < _MOST_SHOWN or each["right"]]
    rest = sum(each["count"] for each in ranked) - sum(each["count"] for each in shown)
    return shown + [{"text": "(others)", "right": False, "count": rest}] * bool(rest)
