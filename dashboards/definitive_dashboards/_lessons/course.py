"""A folder of lessons. Each is tried out when it is read, so a fault never waits for the class."""

from __future__ import annotations

import re
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from string import digits

from definitive import DefinitiveError, Model, ScriptError
from definitive._model.view import View, read_text
from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.lesson import (
    Block,
    Comparison,
    Lesson,
    Step,
    copy_of,
    quiet,
    run_block,
)
from definitive_dashboards._lessons.reading import read_lesson, refuse

SHIPPED = Path(__file__).parent.parent / "_course"
_WORD = re.compile(r"\w+")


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
    return tuple(_read(path, tried=folder != SHIPPED) for path in sorted(paths, key=_turn))


def _turn(path: Path) -> str:
    """2-next comes before 10-last."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower())


def _read(path: Path, *, tried: bool) -> Lesson:
    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        lesson = read_lesson(path.stem, text)
        if tried:
            _try_out(lesson, text)
    except ScriptError as error:
        error.file = str(path)
        error._quote(text)
        raise
    return lesson


def _try_out(lesson: Lesson, text: str) -> None:
    model, uses = lesson.game(), Counter(_WORD.findall(text))
    run_block(model, lesson.start)
    _try_spelling(model, uses, lesson.start)
    for step in lesson.steps:
        run_block(model, step.start)
        start = copy_of(model)
        if step.kind == "program":
            _try_program(step, model)
        step.complete(model)
        for block in step.start, step.solution if step.kind == "check" else step.task:
            _try_spelling(model, uses, block)
        for line, name in _mentions(step):
            if name not in model and name not in start:
                refuse(line, View(model).unknown(name))
        if step.kind == "check":
            _try_check(step, start, model)


def _try_spelling(model: Model, uses: Counter[str], block: Block) -> None:
    """Find a name that is written once, is nearly another, and is never set or idly predicted."""
    nodes = {node.name: node for node in View(model).nodes()}
    for line, text in enumerate(block.text.split("\n"), start=block.line + 1):
        for name in _WORD.findall(text):
            node = nodes.get(name) if uses[name] == 1 else None
            is_idle = node and block.words and not (node.dependents or node.definition)
            if node and (is_idle or not node.given):
                stem = name.rstrip(digits)
                others = [other for other in nodes if other.rstrip(digits) != stem]
                if close := get_close_matches(name, others, n=1, cutoff=0.8):
                    refuse(line, f"{name} is used nowhere else. Did you mean {close[0]}?")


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


def _try_check(step: Step, start: Model, solved: Model) -> None:
    varied = {name for loop in step.loops for name in loop.names}
    for line, text in enumerate(step.solution.text.split("\n"), start=step.solution.line + 1):
        name, _, value = map(str.strip, text.partition("="))
        is_fixed = name in step.compared and not any(
            node.definition and node.definition.acts for node in View(solved).nodes()
        )
        if is_fixed and not varied.isdisjoint(_WORD.findall(value)):
            refuse(line, f"With =, {name} will not follow the check's inputs. Write {name} is ...")
    if fault := counter_example(step, start, solved):
        refuse(step.solution.line, f"This solution does not pass its check. {fault}")
    if not counter_example(step, start, start):
        message = "The model passes this check before the learner has done anything. Ask for more."
        refuse(step.task.line, message)
    before = {name: start.script.formula(name) for name in start}
    defined = [n for n in step.compared if solved.script.formula(n) not in (None, before.get(n))]
    if defined:
        frozen = copy_of(solved)
        with quiet(frozen).listening(), frozen.batch():
            for name in defined:
                frozen[name] = solved[name]
        if not counter_example(step, start, frozen):
            message = f"A fixed value for {defined[0]} passes this check. Add a for line"
            refuse(step.task.line, f"{message} that varies what it reads.")
