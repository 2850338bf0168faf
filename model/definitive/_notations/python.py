"""The python notation: lines of `name is formula`, `name = expression`, `print(...)` and
`describe(...)`."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from definitive._engine.node import Definition
from definitive._formula.advice import advice_on
from definitive._formula.formula import Formula, compile_formula, read_formula
from definitive._formula.parse import (
    error_at,
    landmarks,
    parse,
    place,
    require_short,
    span_of,
    tidy,
)
from definitive._formula.runtime import library
from definitive._limits.limits import require_name
from definitive._limits.meter import Meter, printable
from definitive._notations import long_data
from definitive._notations.heads import Head, head_of, write_name
from definitive._notations.run import Run, describe, failing, refusing
from definitive.errors import LimitError, ScriptError
from definitive.values import Failure
from definitive.values._columns import WholeColumn
from definitive.values._data import tidy_heading
from definitive.values._descriptions import DETAILS
from definitive.values._kinds import MAX_NAME, UnwritableError, literal
from definitive.values._text import brief, quoted, shortened

TITLE = "Python"
ENDINGS: tuple[str, ...] = (".def",)
BUILTINS = frozenset({*library.FUNCTIONS, *library.FORMS, *library.CONSTANTS})

_CALL = re.compile(r"(print|describe)\s*\(")
_CELL = re.compile(r"\s{0,99}[^=\s#%][^=\n]{0,2000}\[-?\d+\] *=")
_LAMBDA = re.compile(r"lambda ?([\w, ]*): (?=\S)")
_ROOM_FOR_A_HEAD = MAX_NAME + len("`` is ")


def run(text: str, start: int, run: Run) -> int:
    meter = run.model.graph.meter
    for first, last in statements(text, start, partial(_scanned, meter)):
        if text[first] == "%":
            return first
        try:
            meter.read(last - first)
            if doubt := _execute(text[first:last], run):
                run.doubts[doubt[0]] = partial(_placed, doubt[1], text, first)
            # To work out a long column again for each of its overrides would take for ever.
            # Nothing can tell that it was not, unless there is EDEN, which acts between statements.
            is_in_a_run = _CELL.match(text, first) and _CELL.match(text, last)
            if not is_in_a_run or run.model.graph.scheduler:
                run.end_statement()
        except ScriptError as error:
            raise error if error.file else _moved(error, text, first) from error.__cause__
    return len(text)


def _scanned(meter: Meter, marks: Iterator[tuple[Any, int, int, int]]) -> Iterator[Any]:
    """Finding the end of long data takes a while, so it earns time as reading a statement does."""
    paid = 0
    for mark in meter.each(marks):
        kind, _, end, depth = mark
        if depth <= 0:
            paid = end
        elif kind == "newline" and end - paid > long_data.LONGEST:
            meter.read(end - paid)
            paid = end
        yield mark


def is_unfinished(text: str) -> bool:
    depths = [depth for *_, depth in landmarks(text)]
    return (bool(depths) and depths[-1] > 0) or text.rstrip("\n").endswith("\\")


def definition(text: str, context: Any = None) -> Formula:
    """The context of a formula that was written in a part is the home of that part."""
    return read_formula(require_short(text)).placed(home=str(context or ""))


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


def _placed(offset: int, text: str, first: int, error: ScriptError) -> ScriptError:
    """Place in a script an error in the formula that starts `offset` into the statement `first`."""
    _moved(error, text, first + offset)._quote(text)
    return error


def _execute(statement: str, run: Run) -> tuple[str, int] | None:
    """If it defines a formula that is to be reviewed, returns its name and where that starts."""
    call = _CALL.match(statement)
    head = None if call and call[1] == "print" else head_of(statement)
    is_long = head is not None and head.is_assignment and long_data.is_long(statement[head.end :])
    if not is_long:
        require_short(statement, _ROOM_FOR_A_HEAD)
    if head is None and call:
        return (_print if call[1] == "print" else _describe)(statement, run)
    if head is None:
        raise ScriptError(
            "This is not a statement. Write `name is formula`, `name = value` or `print(...)`."
        )
    name = head.target if isinstance(head.target, str) else _name_of(statement, head.target, run)
    formula, start = (None, head.end) if is_long else _formula_after(head, statement)
    with refusing(partial(error_at, statement, head.end)):
        if formula is None:
            _assign(name, _long_value(statement, start, run), run)
        elif head.is_assignment:
            _assign(name, _value(formula, run, statement, start), run)
        else:
            with _placing(statement, start):
                run.model.bind(name, formula)
    if formula is None or head.is_assignment:
        return None
    return (run.model.home + name, start) if formula.facts.called or formula.facts.paths else None


def _long_value(statement: str, start: int, run: Run) -> Any:
    def evaluate(text: str, at: int) -> Any:
        with _placing(statement, at):
            formula = read_formula(text)
        return _value(formula, run, statement, at)

    return long_data.read(statement, start, run.model.graph.meter, evaluate)


def _assign(name: str, value: Any, run: Run) -> None:
    if isinstance(value, Failure):
        raise failing(value)
    if type(value) is WholeColumn:  # Its cells as they are now, which are no longer a column.
        value = tuple(value)
    run.model.store(name, value)


def _formula_after(head: Head, statement: str) -> tuple[Formula, int]:
    """The formula of a statement, and the offset by which to place an error in its text."""
    if head.parameters is None:
        return formula_at(statement, head.end, len(statement), read_formula), head.end
    body, opening = statement[head.end :], f"lambda {head.parameters}".rstrip() + ": "
    with _placing(statement, head.end):
        is_bare_tuple = isinstance(tree := parse(tidy(body)), ast.Tuple) and tree.lineno == 1
    try:
        parse(tidy(opening + "0"))
    except ScriptError:
        message = "A function's parameters are names, with commas between: tax(amount, rate)."
        raise error_at(statement, statement.index("(") + 1, message) from None
    opening += "(" * is_bare_tuple
    with _placing(statement, start := head.end - len(opening)):
        return read_formula(opening + body + ")" * is_bare_tuple), start


def _name_of(statement: str, tree: ast.expr, run: Run) -> str:
    """The name that a path such as `plan.extra[11]` stands for."""
    match tree:
        case ast.Name(name):
            return name
        case ast.Constant(str(name)):
            return name
        case ast.Attribute(holder, key) | ast.Subscript(holder, ast.Constant(str(key))):
            name = _name_of(statement, holder, run)
            if (role := run.model.graph.role_of(run.model.home + name)) in ("table", "part"):
                tidied = tidy_heading(key) if role == "table" else ""
                return require_name(f"{name}.{tidied or key}")
            raise ScriptError(
                f"This is not a statement here, as there is no table or part called {name}. "
                f"Make a table first, as in {name} is table(row in range(10)). "
                "A name with a dot in it goes in backticks."
            )
        case ast.Subscript(holder, index):
            name = _name_of(statement, holder, run)
            if not run.model.graph.role_of(run.model.home + name):
                run.model.graph.settle()
            if run.model.graph.role_of(run.model.home + name) not in ("table", "column"):
                raise ScriptError(
                    f"{name} is not a column of a table, so it has no cells to assign."
                )
            if type(row := _evaluate(statement, index, run)) is not int:
                raise ScriptError(f"A cell is named by its position, from 0, as in {name}[3].")
            return f"{name}[{brief(row)}]"
    raise ScriptError("This should be the name of an observable.")


@contextmanager
def _placing(statement: str, start: int) -> Iterator[None]:
    """An error that points into a formula's text is made to point into its statement."""
    try:
        yield
    except ScriptError as error:
        if error.line is None or error.file:
            raise
        if error.line == 1:  # `start` is below zero if the text has been given a longer opening.
            error.column, start = (error.column or 1) + min(start, 0), max(start, 0)
        raise _moved(error, statement, max(start, 0)) from error.__cause__


def formula_at(
    statement: str, start: int, end: int, read: Callable[[str], Formula] = compile_formula
) -> Formula:
    try:
        return read(statement[start:end])
    except ScriptError as error:
        raise _moved(error, statement, start) from None


def _evaluate(statement: str, tree: ast.expr, run: Run) -> Any:
    start, end = span_of(statement, tree)
    return _value(formula_at(statement, start, end, read_formula), run, statement, start)


def _value(formula: Formula, run: Run, statement: str, start: int) -> Any:
    graph = run.model.graph
    with _placing(statement, start):
        formula = formula.placed(home=run.model.home).within(graph)
    # Settling may bring other columns, and so change what the names mean.
    is_fresh = all(graph.is_fresh(graph.node(name)) for name in formula.names)
    if graph.scheduler or formula.tracked or not is_fresh:
        graph.settle()
    with _placing(statement, start):
        formula = formula.within(graph).require_sure()
        if error := formula.stray_prev(graph):
            raise error
    if run.require_visible:
        run.require_visible(formula.names)
    for called in formula.facts.called:
        if not graph.given(called) and (advice := advice_on(called)):
            run.warn(f"{called} is not defined. {advice}")
    try:
        return formula.value_in(graph)
    except ScriptError:
        raise
    except Exception as cause:
        message = (
            f"This fails with {describe(shortened(cause))}. Change it, or the values that it reads."
        )
        raise ScriptError(message) from cause


def _describe(statement: str, run: Run) -> None:
    call = parse(statement := tidy(statement))
    is_call = isinstance(call, ast.Call) and isinstance(call.func, ast.Name)
    if not is_call or len(call.args) != 1 or not all(option.arg for option in call.keywords):  # type: ignore[attr-defined]
        raise ScriptError('Write describe(NAME, label="..."), with any other options by name.')
    name = _name_of(statement, call.args[0], run)  # type: ignore[attr-defined]
    details = {each.arg: _evaluate(statement, each.value, run) for each in call.keywords}  # type: ignore[attr-defined]
    with refusing():
        run.model.annotate(name, details, may_widen=run.is_owner)


def _print(statement: str, run: Run) -> None:
    """Each argument is a formula of its own, so that one fault does not hide the others."""
    statement = tidy(statement)
    call = parse(statement)
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ScriptError("Nothing may follow print(...). Put it inside the brackets.")

    def evaluate(tree: ast.expr) -> Any:
        return _evaluate(statement, tree, run)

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


def write_definition(name: str, definition: Definition) -> str:
    head = write_name(name)
    text = definition.text or ""
    if ("\n" in text and len(list(statements(text))) > 1) or text.startswith("#"):
        text = "(\n    " + text + "\n)"
    elif (function := _LAMBDA.match(text)) and head[0] != "`" and head != "print":
        is_exact = function[0] == f"lambda {function[1].strip()}".rstrip() + ": "
        if is_exact and isinstance(parse(text), ast.Lambda):
            return f"{head}({function[1]}) is {text[function.end() :]}"
    return f"{head} is {text}"


def write_description(path: str, details: dict[str, Any]) -> str:
    target = quoted(path[1:-1]) if path.startswith("`") else path
    options = {key: details[key] for key in DETAILS if key in details}
    try:
        return (
            f"describe({', '.join([target, *(f'{k}={literal(v)}' for k, v in options.items())])})"
        )
    except (UnwritableError, RecursionError):
        return f"# {path} has a description that a script cannot write"


def write_assignment(name: str, value: Any) -> str | None:
    try:
        return f"{write_name(name)} = {long_data.write(value)}"
    except (UnwritableError, RecursionError):
        return None
