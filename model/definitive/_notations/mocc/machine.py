"""Carrying out a MOCC program, one statement at a time."""

from __future__ import annotations

import re
from typing import Any

from definitive._limits.meter import printable
from definitive._notations.mocc.parser import (
    COMPARISONS,
    QUOTED_NAME,
    Comparison,
    FlagTest,
    Program,
    Statement,
    Sum,
)
from definitive._notations.run import Run, failing, refusing
from definitive.errors import ScriptError
from definitive.values import UNDEFINED, Failure
from definitive.values._text import brief

_YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}


def step(program: Program, position: int, run: Run) -> int:
    """Carry out the statement at this position, and return the position of the next."""
    statement = program.statements[position]
    try:
        run.model.graph.meter.tick()
        if not all(_holds(test, run) for test in run.model.graph.meter.each(statement.tests)):
            return position + 1
        match statement.verb:
            case "GOTO":
                return program.labels[statement.name]
            case "STOP":
                return len(program.statements)
            case ";":
                run.write(_filled(statement.words, run) + "\n")
            case _:
                value = _new_value(statement, run)
                with refusing():
                    run.model.store(statement.name, value)
                run.end_statement()
        return position + 1
    except ScriptError as error:
        if error.file is None:
            error.line, error.column = statement.line, statement.column
        raise


def _new_value(statement: Statement, run: Run) -> int:
    match statement.verb:
        case "SETN":
            return _total(statement.sum, run)
        case "ASKN":
            while not re.fullmatch("[-+]?[0-7]+", answer := _ask(statement, "octal", run)):
                run.write("Please type a whole number in octal, with the digits 0 to 7.\n")
            return run.model.graph.meter.check(int(answer, 8))
        case "ASK":
            while (answer := _ask(statement, "y/n", run).lower()) not in _YES_OR_NO:
                run.write("Please answer yes or no.\n")
            return _YES_OR_NO[answer]
    return statement.verb == "SETT"


def _ask(statement: Statement, kind: str, run: Run) -> str:
    return run.ask(f"{_filled(statement.words, run) or statement.name} [{kind}]: ").strip()


def _holds(test: Comparison | FlagTest, run: Run) -> bool:
    if isinstance(test, Comparison):
        return bool(COMPARISONS[test.sign](_total(test.left, run), _total(test.right, run)))
    flag = _read(test.name, run)
    if not isinstance(flag, int) or flag not in (0, 1):  # EDEN's truth values are 1 and 0.
        raise ScriptError(f"{test.name} is {brief(flag)}, not a flag. Compare it with .IF instead.")
    return flag == test.wanted


def _total(terms: Sum, run: Run) -> int:
    total = 0
    for sign, term in run.model.graph.meter.each(terms):
        number = _read(term, run) if isinstance(term, str) else term
        if not isinstance(number, int):
            raise ScriptError(f"{term} is {brief(number)}, and MOCC needs a whole number here.")
        total += sign * number
    return run.model.graph.meter.check(total)


def _filled(words: str, run: Run) -> str:
    meter, length = run.model.graph.meter, 0

    def written(found: re.Match[str]) -> str:
        nonlocal length
        value = _read(found[1], run)
        text = f"{value:o}" if type(value) is int else str(printable(meter, value, "output"))
        meter.tick()
        meter.require("output", length := length + len(text))
        return text

    return QUOTED_NAME.sub(written, words)


def _read(name: str, run: Run) -> Any:
    graph = run.model.graph
    if run.require_visible:
        run.require_visible([name])
    value = graph.tracker.read(graph.node(name), copy=False)
    if value is UNDEFINED:
        raise ScriptError(f"{name} has no value yet. Set it before this line is reached.")
    if isinstance(value, Failure):
        raise failing(value)
    return value
