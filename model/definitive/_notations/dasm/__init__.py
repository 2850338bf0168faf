"""DASM, the notation of Cadence. docs/screens.md describes it.

A key of an object is an observable named by its path, such as `wordgame.match.11`. `parser` makes
trees, `paths` evaluates them, `statements` changes the model, and `relocation` renames keys
when their object moves.
"""

from __future__ import annotations

import re
from typing import Any

from definitive._engine.node import Definition
from definitive._notations.dasm.definitions import NEXT, ORACLE, STEP, Path, Step
from definitive._notations.dasm.parser import Parser
from definitive._notations.dasm.paths import PARENT
from definitive._notations.dasm.statements import Interpreter
from definitive._notations.dasm.values import Object, Symbol, holder_of, literal, written_path
from definitive._notations.run import Run

TITLE = "DASM"
ENDINGS: tuple[str, ...] = (".dasm",)
BUILTINS: frozenset[str] = frozenset()

_HOMELESS = re.compile(r"@_\d+\b")


def run(text: str, start: int, run: Run) -> int:
    parser = Parser(text, start)
    while not parser.at_end():
        with parser.placing(parser.token.start):
            statement = parser.statement()
            parser.account(run.model.graph.meter)
            Interpreter(run, parser).run(statement)
            run.end_statement()
    return parser.token.start


def is_unfinished(text: str) -> bool:
    parser = Parser(text)
    return parser.stops_short(parser.statement)


def definition(text: str, context: Any = None) -> Definition:
    return Step(text) if context == STEP else Path.from_text(text, context or {})


def value_from(text: str) -> Any:
    return Object(text[1:]) if text.startswith(".") else Symbol(text)


def write_definition(name: str, definition: Definition) -> str:
    if not isinstance(definition, Path) or ORACLE in definition.context:
        return ""  # Running the rest of the script makes these again.
    shorthands = [f"{at} = ({literal(meant)});\n" for at, meant in definition.context.items()]
    word = ":=" if name.startswith(NEXT) else "is"
    path = written_path(name.removeprefix(NEXT))
    ending = "\n" if "#" in definition.text.rpartition("\n")[2] else ""  # It may end in a comment.
    statement = f"{''.join(shorthands)}{path} {word} {{{definition.text}{ending}}};"
    return _with_objects(statement) if path else f"# {name} has no path that a script can write"


def write_assignment(name: str, value: Any) -> str | None:
    holder, _, key = name.rpartition(".")
    text = "new" if isinstance(value, Object) and value.home == name else literal(value)
    if key == PARENT and text and (child := written_path(holder)):
        return _with_objects(f"{child} . = ({text});")
    if ".@" in name or _HOMELESS.fullmatch(name):
        return ""
    path = name if name.startswith("@") and not holder else written_path(name)
    if text is None or not path:
        return None
    if not isinstance(value, Object):
        return _with_objects(f"{path} = {text};")
    statement = f"{path} = ({text});"
    if value.home != name and path != name and holder_of(value.home) != Object(holder):
        # A link would take the object from its parent.
        statement += f" {text} . = ({literal(holder_of(value.home))});"
    return _with_objects(statement)


def _with_objects(statement: str) -> str:
    made = dict.fromkeys(_HOMELESS.findall(statement))
    return "".join(f"{shorthand} = (new);\n" for shorthand in made) + statement
