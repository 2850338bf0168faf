"""A folder of lessons. Each is tried out when it is read, so a fault never waits for the class."""

from __future__ import annotations

import re
import warnings
from dataclasses import replace
from pathlib import Path

from definitive import DefinitiveError, Model, ScriptError
from definitive._front import View, read_text
from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.compare import agree
from definitive_dashboards._lessons.failures import doubted_failures
from definitive_dashboards._lessons.lesson import (
    Comparison,
    Lesson,
    Step,
    copy_of,
    run_block,
    without_row,
)
from definitive_dashboards._lessons.names import WORD
from definitive_dashboards._lessons.parser import read_lesson, refuse
from definitive_dashboards._lessons.spelling import Spelling
from definitive_dashboards._lessons.trial import Trial

SHIPPED = Path(__file__).parent.parent / "_course"


def read_course(folder: Path = SHIPPED) -> tuple[Lesson, ...]:
    if not folder.is_dir():
        raise DefinitiveError(f"{folder} is not a folder. Give the folder that holds the lessons.")
    paths = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() == ".md" and path.stem.lower() != "readme" and path.name[0] != "."
    ]
    if not paths:
        raise DefinitiveError(f"{folder} holds no lessons. The name of each must end in .md.")
    # The tests try out our own lessons, so that no server need wait for that.
    return tuple(_read(path, tried=folder != SHIPPED) for path in sorted(paths, key=_sort_key))


def _sort_key(path: Path) -> str:
    """2-next comes before 10-last."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower())


def _read(path: Path, *, tried: bool) -> Lesson:
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        lesson = read_lesson(path.stem, text)
        doubts = _try_out(_for_its_teacher(lesson)) if tried else []
    except ScriptError as error:
        error.file = str(path)
        error._quote(text)
        raise
    for doubt in doubts:
        warnings.warn_explicit(doubt.message, UserWarning, str(path), doubt.line or 1)
    return lesson


def _for_its_teacher(lesson: Lesson) -> Lesson:
    """The same lesson with nothing withheld, so that a fault in it can be told in full."""
    return replace(lesson, steps=tuple(replace(step, is_withheld=False) for step in lesson.steps))


def _try_out(lesson: Lesson) -> list[ScriptError]:
    """Raises the first fault. Returns what looks like one, but may be meant."""
    spelling, model = Spelling(lesson), lesson.game()
    # A wrong name makes other lines go wrong, so it is looked for first.
    spelling.check()
    run_block(model, lesson.start)
    for step in lesson.steps:
        run_block(model, step.start)
        start = copy_of(model)
        if step.kind == "program":
            _try_program(step, model)
        step.complete(model)
        for line, name in _mentions(step):
            if name not in model and name not in start:
                refuse(line, _unknown(name, model))
        if step.kind == "check":
            failures = []
            try:
                failures = doubted_failures(step, start, model, spelling)
                spelling.doubts += [*failures, *_try_check(step, start, model)]
            except ScriptError as fault:
                spelling.blame_early_read(step, model)
                # If the check has gone wrong as well, a failure is the likely cause.
                raise next(iter(failures), fault) from None
    return spelling.doubts


def _unknown(name: str, model: Model) -> str:
    if name != (column := without_row(name)) and column in model:
        return f"There is no cell {name}. The first row is {column}[0], and the last {column}[-1]."
    return View(model).unknown(without_row(name))


def _mentions(step: Step) -> list[tuple[int, str]]:
    found = [(step.task.line, name) for word in step.task.words for name in word.split("=")]
    found += [(loop.line, name) for loop in step.loops for name in loop.names]
    for claim in step.claims:
        names = [claim.name] if isinstance(claim, Comparison) else claim.test.names
        found += [(claim.line, name) for name in names]
    return found


def _try_program(step: Step, model: Model) -> None:
    with step.task.placing():
        program = View(model).read_program(step.task.text)
    if not program.statements or program.end < len(step.task.text):
        refuse(step.task.line, "A program block holds MOCC statements, and no other notation.")
    for statement in program.statements:
        if statement.verb in ("ASK", "ASKN"):
            message = "A program that is stepped through cannot ask. Use .SETN, .SETT or .SETF."
            refuse(step.task.line + statement.line, message)


def _try_check(step: Step, start: Model, solved: Model) -> list[ScriptError]:
    """Raises a fault, and returns a doubt."""
    for line, text in enumerate(step.solution.text.split("\n"), start=step.solution.line + 1):
        name, _, value = map(str.strip, text.partition("="))
        is_fixed = name in step.compared and not any(
            each.rule and each.rule.acts for each in View(solved).observables()
        )
        if is_fixed and not set(step.varied).isdisjoint(WORD.findall(value)):
            refuse(line, f"With =, {name} will not follow the check's inputs. Write {name} is ...")
    if fault := counter_example(step, start, solved):
        refuse(step.solution.line, f"This solution does not pass its check. {fault}")
    if not counter_example(step, start, start):
        message = "The model passes this check before the learner has done anything. Ask for more."
        refuse(step.task.line, message)
    before = {name: start.script.formula(name) for name in start}
    compared = [n for n in map(without_row, step.compared) if not View(solved)[n].is_table]
    defined = [n for n in compared if solved.script.formula(n) not in (None, before.get(n))]
    if defined:
        frozen = copy_of(solved)
        with View(frozen).quietly(), frozen.batch():
            for name in defined:
                frozen[name] = solved[name]
        if not counter_example(step, start, frozen):
            message = f"A fixed value for {defined[0]} passes this check."
            if _stays_fixed(step, start, solved, defined):
                refuse(step.task.line, f"{message} Add a for line that varies what it reads.")
            message += " It varies only by rounding, so compare something else as well."
            return [ScriptError(message, line=step.task.line)]
    return []


def _stays_fixed(step: Step, start: Model, solved: Model, names: list[str]) -> bool:
    trial = Trial(step, start, solved)
    with trial.running():
        return all(agree(solved[n], trial.ours[n]) for _ in trial.cases() for n in names)
