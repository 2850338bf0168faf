"""The page of lessons. `?lesson=NAME` picks one, and the first is the default."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from definitive._front import NOTATIONS
from definitive_dashboards._display.messages import Json
from definitive_dashboards._lessons.lesson import Lesson
from definitive_dashboards._lessons.session import LessonSession


def outline(course: Sequence[Lesson]) -> list[Json]:
    return [
        {
            "name": lesson.name,
            "title": lesson.title,
            "edition": lesson.shown_edition,
            "steps": [step.title for step in lesson.steps],
            "kinds": [step.kind for step in lesson.steps],
        }
        for lesson in course
    ]


def lesson_named(course: Sequence[Lesson], wanted: str) -> Lesson:
    return next((lesson for lesson in course if lesson.name == wanted), course[0])


def lessons_page(
    course: Sequence[Lesson], links: dict[str, str], *, is_class: bool
) -> Callable[[str], tuple[LessonSession, Json]]:
    contents = outline(course)
    steps = {each.name: [_shown(each, n) for n in range(len(each.steps))] for each in course}

    def page(wanted: str) -> tuple[LessonSession, Json]:
        lesson = lesson_named(course, wanted)
        return LessonSession(lesson, course), {
            "title": "Lessons",
            "links": links,
            "examples": [],
            "course": contents,
            "lesson": {"name": lesson.name, "steps": steps[lesson.name]},
            "inClass": is_class,
        }

    return page


def _shown(lesson: Lesson, number: int) -> Json:
    """All of a step but its check, whose inputs the learner is not to see."""
    step = lesson.steps[number]
    switches = re.findall(r"^%(\w+)", step.solution.text.lower(), re.MULTILINE)
    shown = {
        "title": step.title,
        "edition": lesson.edition_at(number, is_own=step.is_withheld),
        "ownEdition": lesson.edition_at(number, is_own=True),
        "subjects": step.subjects,
        "kind": step.kind,
        "prose": step.prose,
        "hints": step.hints,
        "afterwards": step.afterwards,
        "script": (step.solution if step.kind == "check" else step.task).text.rstrip(),
        "notation": next((name for name in reversed(switches) if name in NOTATIONS), "python"),
        "names": step.pairs or step.task.words,
        "withheld": step.is_withheld,
    }
    # What is said afterwards may quote the solution, so it is sent with the verdict that passes.
    is_secret = step.is_withheld and step.kind == "check"
    return shown | {"script": "", "afterwards": []} if is_secret else shown
