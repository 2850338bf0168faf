"""EDEN, as version 1.73 of its interpreter ran it. docs/eden.md describes the language.

`lexer` and `parser` make trees; `expressions`, `places` and `statements` turn each tree into a
Python closure; `machine` is what those closures run on.
"""

from __future__ import annotations

from typing import Any

from definitive._engine.node import Definition
from definitive._formula.parse import place
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.lexer import NAME, RESERVED
from definitive._notations.eden.machine import NAMES, Machine
from definitive._notations.eden.parser import Parser
from definitive._notations.eden.statements import (
    compile_statement,
    definition_from,
    evaluate,
)
from definitive._notations.eden.values import EdenError, Function, literal
from definitive._notations.run import Run
from definitive.errors import ScriptError
from definitive.values import UNDEFINED
from definitive.values._kinds import UnwritableError

TITLE = "EDEN"
ENDINGS: tuple[str, ...] = (".e", ".eden")
# These two sets are views, since Scout and DoNaLD add names of their own.
BUILTINS = NAMES.keys()
# These are built-ins only where they are called.
CALLED = CALLS.keys()
# Every word that means something in a script which gives it no meaning of its own.
OWN_WORDS = frozenset({*RESERVED, *BUILTINS, *CALLED})
# For each display that EDEN has opened, a hidden observable holds the name of what it shows.
DISPLAY = "@display."


def definition(text: str, context: Any = None) -> Definition:
    return definition_from(text)


def run(text: str, start: int, run: Run) -> int:
    """Each statement runs before the next is read, so output comes before a later syntax error."""
    machine = Machine.of(run.model.graph)
    parser = Parser(text, start, lambda tree: evaluate(tree, parser, machine))
    while not parser.at_end():
        start = parser.token.start
        try:
            statement = compile_statement(parser.statement(), parser)
            parser.account(machine.meter)
            machine.run(statement)
            if not machine.is_settling:
                run.end_statement(machine.agenda.settle)
        except ScriptError as error:
            if error.file is None and error.line is None:
                _place(error, text, start)
            raise
    return parser.token.start


def _place(error: ScriptError, text: str, statement: int) -> None:
    """Point at the fault if it is in this statement, and otherwise at the statement."""
    at = error.at if isinstance(error, EdenError) and error.text is text else statement
    if at < statement:
        error.message += f" That is in line {place(text, at)[0]}, which this set off."
    error.line, error.column = place(text, max(at, statement))


def is_unfinished(text: str) -> bool:
    parser = Parser(text, 0, lambda _: UNDEFINED)
    return parser.stops_short(parser.statement)


def _write_name(name: str) -> str:
    plain = NAME.fullmatch(name) and name not in RESERVED
    return name if plain else f"`{literal(name)}`"


def write_definition(name: str, definition: Definition) -> str:
    text = definition.text or ""
    if Parser(text, 0, lambda _: UNDEFINED).token.kind in ("func", "proc"):
        return text
    return f"{_write_name(name)} is {text.rstrip().removesuffix(';')};"


def write_assignment(name: str, value: Any) -> str | None:
    if type(NAMES.get(name)) is Function:
        return None  # EDEN would refuse it.
    if name.startswith(DISPLAY) and type(value) is str:
        display = literal(name.removeprefix(DISPLAY))
        shown = f"&{_write_name(value)}"
        return f"DisplayScreen({shown}, {display});" if value else f"OpenDisplay({display});"
    try:
        return f"{_write_name(name)} = {literal(value)};"
    except (UnwritableError, RecursionError):
        return None
