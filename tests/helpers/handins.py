"""Hand-ins of the shipped lessons, made with no browser."""

import json
from functools import cache

from definitive._files import saved_text
from definitive_dashboards._lessons.course import read_course
from lesson_answers import ANSWERS

COURSE = {lesson.name: lesson for lesson in read_course()}


def model_after(name, number, script):
    model = COURSE[name].model_at(number)
    model.script.run(script)
    return saved_text(model)


def step(name, number, script=None, **facts):
    model = {} if script is None else {"model": model_after(name, number, script)}
    return name, {"title": COURSE[name].steps[number].title, **model, **facts}


def hand_in(learner, *steps, **more):
    lessons = {}
    for name, each in steps:
        edition = COURSE[name].edition if name in COURSE else ""
        lessons.setdefault(name, {"name": name, "edition": edition, "steps": []})
        lessons[name]["steps"].append(each)
    heading = {"format": "definitive-hand-in", "version": 1, "learner": learner}
    return {**heading, "lessons": [*lessons.values()], **more}


@cache
def every_step(choice):
    """All are ticked. With 0 each check has a right answer, and with 1 a wrong one."""
    return [
        step(name, number, each[choice] if isinstance(each[0], str) else None, done=True)
        for name, answers in ANSWERS.items()
        for number, each in enumerate(answers)
    ]


def write(path, record):
    path.write_text(json.dumps(record), encoding="utf-8")
    return path
