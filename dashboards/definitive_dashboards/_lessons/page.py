"""The page of lessons. `?lesson=NAME` picks one, and the first is the default."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Sequence

from definitive._model.view import NOTATIONS
from definitive_dashboards._lessons.desk import LessonDesk
from definitive_dashboards._lessons.lesson import Lesson
from definitive_dashboards._workbench.structure import Json


def lessons_page(
    course: Sequence[Lesson], links: dict[str, str]
) -> Callable[[str], tuple[LessonDesk, Json]]:
    contents = [
        {"name": lesson.name, "title": lesson.title, "steps": [step.title for step in lesson.steps]}
        for lesson in course
    ]
    steps = {each.name: [_shown(each, n) for n in range(len(each.steps))] for each in course}

    def page(wanted: str) -> tuple[LessonDesk, Json]:
        lesson = next((lesson for lesson in course if lesson.name == wanted), course[0])
        return LessonDesk(lesson), {
            "title": "Lessons",
            "links": links,
            "examples": [],
            "course": contents,
            "lesson": {"name": lesson.name, "steps": steps[lesson.name]},
        }

    return page


def _edition(lesson: Lesson, number: int) -> str:
    """A fingerprint of the scripts that make the model with which a step begins."""
    blocks = [lesson.start]
    for step in lesson.steps[:number]:
        blocks += [step.start, step.solution if step.kind == "check" else step.task]
    texts = [lesson.game.__name__, *(b.text for b in (*blocks, lesson.steps[number].start))]
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode(errors="replace")).hexdigest()


def _shown(lesson: Lesson, number: int) -> Json:
    """All of a step but its check, whose inputs the learner is not to see."""
    step = lesson.steps[number]
    switches = re.findall(r"^%(\w+)", step.solution.text.lower(), re.MULTILINE)
    return {
        "title": step.title,
        "edition": _edition(lesson, number),
        "subjects": step.subjects,
        "kind": step.kind,
        "prose": step.prose,
        "hints": step.hints,
        "afterwards": step.afterwards,
        "script": (step.solution if step.kind == "check" else step.task).text.rstrip(),
        "notation": next((name for name in reversed(switches) if name in NOTATIONS), "python"),
        "names": step.pairs or step.task.words,
    }
