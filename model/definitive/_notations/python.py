"""The python notation: lines of `name is formula`, `name = expression` and `print(...)`."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Callable, Iterator
from typing import Any

from definitive._engine.node import Definition
from definitive._formula import library
from definitive._formula.formula import Formula, compile_formula
from definitive._formula.parse import (
    error_at,
    landmarks,
    parse,
    place,
    require_short,
    span_of,
    tidy,
)
from definitive._limits.limits import MAX_NAME, require_name
from definitive._limits.meter import Meter, printable
from definitive._notations.run import Run, describe, failing
from definitive.errors import LimitError, ScriptError
from definitive.values import Failure
from definitive.values._kinds import UnwritableError, literal
from definitive.values._text import brief, is_heavy, shortened

TITLE = "Python"
ENDINGS: tuple[str, ...] = (".def",)
BUILTINS = frozenset({*library.FUNCTIONS, *library.CONSTANTS})

_HEAD = re.compile(r"(?:([^\s=`#()]+)|`([^`\n]+)`)(?:\s*(=)(?!=)|(?:\s+|(?<=`))is\b)\s*")
_PRINT = re.compile(r"print\s*\(")
_ROOM_FOR_A_HEAD = MAX_NAME + len("`` is ")


def run(text: str, start: int, run: Run) -> int:
    meter = run.model.graph.meter
    for first, last in statements(text, start, meter.each):
        if text[first] == "%":
            return first
        try:
            meter.read(last - first)
            _execute(require_short(text[first:last], _ROOM_FOR_A_HEAD), run)
            run.end_statement()
        except ScriptError as error:
            raise error if error.file else _moved(error, text, first) from error.__cause__
    return len(text)


def is_unfinished(text: str) -> bool:
    depths = [depth for *_, depth in landmarks(text)]
    return (bool(depths) and depths[-1] > 0) or text.rstrip("\n").endswith("\\")


def definition(text: str, context: Any = None) -> Formula:
    return compile_formula(require_short(text))


def value(text: str) -> Any:
    raise ScriptError("The python notation has no values of its own.")


def statements(
    text: str, start: int = 0, pace: Callable[[Any], Any] = iter
) -> Iterator[tuple[int, int]]:
    """The span of each statement, less its comment. Brackets and a final backslash continue one."""
    comment = None
    for kind, at, end, depth in pace(landmarks(text, start)):
        if depth <= 0 and kind == "comment":
            comment = at
        elif depth <= 0 and kind == "newline":
            yield from _trimmed(text, start, at if comment is None else comment)
            start, comment = end, None
    # If a bracket is still open, the formula will say which.
    yield from _trimmed(text, start, len(text) if comment is None else comment)


def _trimmed(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    if stripped := text[start:end].lstrip():
        yield end - len(stripped), end


def _moved(error: ScriptError, text: str, offset: int) -> ScriptError:
    """Place in `text` an error that was found in the part of it that starts at `offset`."""
    line, column = place(text, offset)
    if error.line is not None and error.line > 1:
        error.line += line - 1
    else:
        error.line, error.column = line, column + (error.column or 1) - 1
    return error


def _execute(statement: str, run: Run) -> None:
    if _PRINT.match(statement):
        return _print(statement, run)
    head = _HEAD.match(statement)
    if head is None or not (head[2] or head[1].isidentifier()):
        raise ScriptError(
            "This is not a statement. Write `name is formula`, `name = value` or `print(...)`."
        )
    if head[1] and keyword.iskeyword(head[1]):
        raise ScriptError(f"{head[1]!r} is one of Python's own words. Choose another name.")
    name = require_name(head[1] or head[2])
    formula = formula_at(statement, head.end(), len(statement))
    try:
        if head[3]:
            value = _value(formula, run)
            if isinstance(value, Failure):
                raise failing(value)
            # The value now: a later change in place to a list that it came from must not reach it.
            if type(value) in (list, dict, set):
                value = value.copy()
                if is_heavy(value):
                    run.model.graph.meter.hold(value)
            run.model.store(name, value)
        else:
            run.model.bind(name, formula)
    except ScriptError:
        raise
    except Exception as refusal:  # The observable's own checks may raise anything.
        raise error_at(statement, head.end(), str(refusal)) from refusal


def formula_at(statement: str, start: int, end: int) -> Formula:
    try:
        return compile_formula(statement[start:end])
    except ScriptError as error:
        raise _moved(error, statement, start) from None


def _value(formula: Formula, run: Run) -> Any:
    run.model.graph.settle()
    if run.vet:
        run.vet(formula.within(run.model.graph).names)
    try:
        return formula.value_in(run.model.graph)
    except ScriptError:
        raise
    except Exception as cause:
        message = (
            f"This fails with {describe(shortened(cause))}. Change it, or the values that it reads."
        )
        raise ScriptError(message) from cause


def _print(statement: str, run: Run) -> None:
    """Each argument is a formula of its own, so that one fault does not hide the others."""
    statement = tidy(statement)
    call = parse(statement)
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ScriptError("Nothing may follow print(...). Put it inside the brackets.")

    def evaluate(tree: ast.expr) -> Any:
        return _value(formula_at(statement, *span_of(statement, tree)), run)

    options = {"sep": " ", "end": "\n"}
    for option in call.keywords:
        if option.arg not in options or not isinstance(value := evaluate(option.value), str):
            raise ScriptError("print takes the options sep and end, and each must be a string.")
        options[option.arg] = value
    meter = run.model.graph.meter
    pieces: list[Any] = []
    for argument in meter.each(call.args):
        value = evaluate(argument.value if isinstance(argument, ast.Starred) else argument)
        spread = isinstance(argument, ast.Starred) and isinstance(value, list | tuple | str | range)
        meter.require("output", len(pieces) + (len(value) if spread else 1))
        pieces += value if spread else [value]
    for index, piece in enumerate(meter.each(pieces)):
        run.write(options["sep"] * bool(index) + _printed(meter, piece))
    run.write(options["end"])


def _printed(meter: Meter, value: Any) -> str:
    try:
        return str(printable(meter, value, "output"))
    except LimitError:
        raise
    except ValueError:  # An integer too long for Python to write in decimal.
        return brief(value)


def write_name(name: str) -> str:
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"`{name}`"


def write_definition(name: str, definition: Definition) -> str:
    text = definition.text or ""
    if ("\n" in text and len(list(statements(text))) > 1) or text.startswith("#"):
        text = "(\n    " + text + "\n)"
    return f"{write_name(name)} is {text}"


def write_assignment(name: str, value: Any) -> str | None:
    try:
        return f"{write_name(name)} = {literal(value)}"
    except (UnwritableError, RecursionError):
        return None
