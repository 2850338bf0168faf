"""EDEN, as version 1.73 of its interpreter ran it. docs/eden.md describes the language.

`lexer` makes tokens; `expressions` and `statements` read them, and put together the Python
closures of `closures`; `machine` is what those run on.
"""

from __future__ import annotations

import re
from typing import Any

from definitive._engine.node import Definition
from definitive._formula.parse import place
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.eden.lexer import NAME, RESERVED, Lexer
from definitive._notations.eden.machine import NAMES, Machine
from definitive._notations.eden.statements import Parser
from definitive._notations.eden.values import EdenError, Function, Pointer, literal
from definitive._notations.reader import STRING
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
_POINTER = re.compile(rf"&`(?P<name>{STRING})`(?P<indexes>(?:\[-?\d{{1,4300}}\])*+)", re.ASCII)


def definition(text: str, context: Any = None) -> Definition:
    """The text is an expression, or the whole of a func or a proc."""
    return _read(text).declared()


def _read(text: str) -> Expression | Declaration:
    parser = Parser(text)
    word = parser.take("func", "proc")
    found = parser.declaration(word) if word else parser.formula()
    parser.refuse_misplaced()
    if parser.token.kind != "end":
        raise ScriptError("There is more here than one definition. Remove the rest.")
    return found


def value_from(text: str) -> Any:
    """A char, a pointer or a function, from the text that it was saved as. This runs no code."""
    lexer = Lexer(text, 0)
    if lexer.token.kind in ("func", "proc") and isinstance(found := _read(text), Declaration):
        return found.function
    if pointer := _POINTER.fullmatch(text):
        indexes = tuple(map(int, re.findall(r"-?\d+", pointer["indexes"])))
        return Pointer(lexer.value_of(lexer.token_at(pointer.start("name"))), indexes)
    if lexer.token.kind == "literal":
        return lexer.value_of(lexer.token)
    if text in NAMES:
        return NAMES[text]
    raise ScriptError("This is not a value of EDEN's.")


def run(text: str, start: int, run: Run) -> int:
    """Each statement runs before the next is read, so output comes before a later syntax error."""
    machine = Machine.of(run.model.graph)
    parser = Parser(text, start, machine.run)
    while not parser.at_end():
        start = parser.token.start
        try:
            statement = parser.next_statement()
            parser.refuse_misplaced()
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
    return parser.stops_short(parser.next_statement)


def _write_name(name: str) -> str:
    plain = NAME.fullmatch(name) and name not in RESERVED
    return name if plain else f"`{literal(name)}`"


def write_definition(name: str, definition: Definition) -> str:
    text = definition.text or ""
    if Lexer(text, 0).token.kind in ("func", "proc"):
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
