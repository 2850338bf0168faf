"""Marking hand-ins. A check is run again on the model, whatever the file says of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from definitive import DefinitiveError, LimitError
from definitive._front import as_csv
from definitive.values._data import as_rows
from definitive_dashboards._class.handin import (
    LARGEST,
    Attempt,
    HandIn,
    hand_in_of,
    name_key,
    parsed,
    plain,
)
from definitive_dashboards._display.messages import for_a_visitor
from definitive_dashboards._lessons.lesson import Lesson, Step
from definitive_dashboards._lessons.own_work import OwnWork
from definitive_dashboards._lessons.trial import OVER_A_LIMIT

PASSED, HELPED, FAILED = "passed", "passed with the solution", "not passed"
NOT_STARTED, NOT_MARKED = "not started", "not marked"
# Any step but a check leaves nothing that could be tested.
RIGHT, WRONG, DONE, NOT_DONE = (
    f"self-reported: {word}" for word in ("right", "wrong", "done", "not done")
)
_MOST_NAMED, _LONGEST_CAUSE = 3, 200
# Each may take seconds, so after this many the rest of a file is left.
_MOST_OVERRUNS = 5
_OVERRAN = "the model ran past a limit on time or size."


@dataclass
class Mark:
    file: str
    learner: str = ""
    # For each step of the course, in order. None if the file could not be marked.
    results: list[str] | None = None
    notes: list[str] = field(default_factory=list)

    def count(self, *results: str) -> int:
        return sum(result in results for result in self.results or ())


def steps_of(course: Sequence[Lesson]) -> list[tuple[Lesson, int, Step]]:
    return [(lesson, n, step) for lesson in course for n, step in enumerate(lesson.steps)]


def checks_in(course: Sequence[Lesson]) -> int:
    return sum(step.kind == "check" for _, _, step in steps_of(course))


def mark_file(path: Path, course: Sequence[Lesson]) -> Mark:
    """Whatever is wrong with the file goes in the notes."""
    mark = Mark(plain(str(path)))
    try:
        hand_in = hand_in_of(parsed(_read(path)))
    except DefinitiveError as refusal:
        mark.notes.append(str(refusal))
        return mark
    mark.learner = hand_in.learner
    worked_on = dict.fromkeys(name for name, _ in hand_in.attempts)
    if foreign := [name for name in worked_on if all(name != each.name for each in course)]:
        mark.notes.append(
            f"It has work on other lessons: {_listed(foreign)}. Give their folder with --lessons."
        )
        if len(foreign) == len(worked_on):
            return mark
    if changed := [each.name for each in course if _has_changed(each, hand_in)]:
        mark.notes.append(f"Changed since the work was done: {_listed(changed)}.")
    known = {(lesson.name, step.title) for lesson, _, step in steps_of(course)}
    if gone := [
        "/".join(key) for key in hand_in.attempts if key[0] in changed and key not in known
    ]:
        mark.notes.append(f"It has work on steps that are gone or renamed: {_listed(gone)}.")
    if not mark.learner:
        mark.notes.append("It has no name.")
    _mark_steps(mark, hand_in, course)
    return mark


def _read(path: Path) -> bytes:
    if not path.is_file():  # A pipe might never end.
        raise DefinitiveError("It is not an ordinary file.")
    try:
        with path.open("rb") as file:
            return file.read(LARGEST + 1)
    except OSError as error:
        raise DefinitiveError(f"It cannot be read: {error.strerror}.") from None


def _has_changed(lesson: Lesson, hand_in: HandIn) -> bool:
    began = {
        step.title: (lesson.edition_at(n), lesson.edition_at(n, is_own=True))
        for n, step in enumerate(lesson.steps)
    }
    return any(
        hand_in.editions[name] not in (lesson.edition, lesson.shown_edition)
        or attempt.edition not in ("", *began.get(title, ()))
        for (name, title), attempt in hand_in.attempts.items()
        if name == lesson.name
    )


def _mark_steps(mark: Mark, hand_in: HandIn, course: Sequence[Lesson]) -> None:
    mark.results, troubles = [], dict[str, list[str]]()
    work = {lesson.name: _work_on(lesson, hand_in) for lesson in course}
    for lesson, number, step in steps_of(course):
        trouble = ""
        if (attempt := hand_in.attempts.get((lesson.name, step.title))) is None:
            result = NOT_STARTED
        elif step.kind != "check":
            result = _as_reported(attempt)
        elif len(troubles.get(_OVERRAN, ())) == _MOST_OVERRUNS:
            result, trouble = NOT_MARKED, "not marked, since so many models ran past a limit."
        else:
            result, trouble = _checked(work[lesson.name], number, attempt)
        mark.results.append(result)
        if trouble:
            troubles.setdefault(trouble, []).append(_heading(lesson, step))
    mark.notes += [f"{_listed(steps)}: {trouble}" for trouble, steps in troubles.items()]


def _work_on(lesson: Lesson, hand_in: HandIn) -> OwnWork:
    attempts = (hand_in.attempts.get((lesson.name, s.title), Attempt()) for s in lesson.steps)
    return OwnWork(lesson, [attempt.model for attempt in attempts])


def _as_reported(attempt: Attempt) -> str:
    if attempt.predicted is None:
        return DONE if attempt.done else NOT_DONE
    return RIGHT if attempt.foretold else WRONG


def _checked(work: OwnWork, number: int, attempt: Attempt) -> tuple[str, str]:
    """The result, and anything about it that the teacher should know."""
    try:
        fault = work.fault_in(number, attempt.met) if attempt.model else "no model"
    except LimitError:
        fault = OVER_A_LIMIT
    except Exception as error:  # A stranger's model must never stop the marking.
        cause = plain(for_a_visitor(str(error)[:_LONGEST_CAUSE]) or type(error).__name__)
        return FAILED, f"the model cannot be opened. {cause}"
    if fault is None:
        return HELPED if attempt.helped else PASSED, ""
    if OVER_A_LIMIT in fault:
        return FAILED, _OVERRAN
    return FAILED, "ticked, but the model does not pass." if attempt.done else ""


def note_repeated_names(marks: Iterable[Mark]) -> None:
    groups: dict[str, list[Mark]] = {}
    for mark in marks:
        if mark.learner:
            groups.setdefault(name_key(mark.learner), []).append(mark)
    for group in groups.values():
        for mark in group if len(group) > 1 else ():
            others = [other.file for other in group if other is not mark]
            mark.notes.insert(0, f"The same name is in {_listed(others)}.")


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    listed = ", ".join(plain(name[:_LONGEST_CAUSE]) for name in names[:_MOST_NAMED])
    return f"{listed} and {more:,} more" if more > 0 else listed


def _heading(lesson: Lesson, step: Step) -> str:
    return f"{lesson.name}/{step.title}"


def csv_of(marks: Sequence[Mark], course: Sequence[Lesson]) -> bytes:
    """A file that could not be marked has no mark, which is not the same as 0."""
    columns: dict[str, list[object]] = {
        "learner": [mark.learner for mark in marks],
        "file": [mark.file for mark in marks],
        "passed": [mark.count(PASSED, HELPED) if mark.results else None for mark in marks],
        "of": [checks_in(course)] * len(marks),
    }
    for place, (lesson, _, step) in enumerate(steps_of(course)):
        columns[_heading(lesson, step)] = [mark.results and mark.results[place] for mark in marks]
    return as_csv(as_rows(columns | {"notes": [" ".join(mark.notes) for mark in marks]}))
