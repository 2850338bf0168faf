"""MOCC, a procedural language of 1979. docs/mocc.md describes it.

It has no definitions: a program is an agent that assigns observables, one statement at a time.
`parser` reads and checks a whole program, and `machine` carries out its statements.
"""

from __future__ import annotations

from typing import Any

from definitive._engine.node import Definition
from definitive._notations.mocc import machine, parser
from definitive._notations.run import Run
from definitive.errors import ScriptError

TITLE = "MOCC"
ENDINGS: tuple[str, ...] = (".mocc",)
BUILTINS: frozenset[str] = frozenset()


def run(text: str, start: int, run: Run) -> int:
    program = parser.read(text, start, run.model.graph)
    position = 0
    while position < len(program.statements):
        position = machine.step(program, position, run)
    return program.end


def is_unfinished(text: str) -> bool:
    return parser.is_unfinished(text)


def definition(text: str, context: Any = None) -> Definition:
    raise ScriptError("MOCC has no definitions. Choose another notation, such as Python.")


def write_definition(name: str, definition: Definition) -> str:
    return ""


def write_assignment(name: str, value: Any) -> str | None:
    return None  # The python notation can write all that MOCC can, and in decimal.
