"""The notations: each translates text into changes to a model."""

from __future__ import annotations

import copyreg
import re
from collections.abc import Set
from typing import Any, Protocol

from definitive._engine.node import Definition
from definitive._formula.parse import place
from definitive._notations import dasm, eden, mocc, python
from definitive._notations.eden.definitions import Declaration, Expression
from definitive._notations.run import Run
from definitive._notations.screen import donald, eden_calls, scout  # noqa: F401 - it adds built-ins
from definitive.errors import ScriptError
from definitive.values._kinds import Foreign


class Notation(Protocol):
    """A module that is a notation."""

    TITLE: str
    ENDINGS: tuple[str, ...]

    @property
    def BUILTINS(self) -> Set[str]:
        """Names that its formulas read as built-ins until an observable takes them."""

    def run(self, text: str, start: int, run: Run) -> int:
        """Run statements from `start`. Returns where it met a line starting with %, or the end."""

    def is_unfinished(self, text: str) -> bool:
        """Whether a prompt should wait for another line."""

    def definition(self, text: str, context: Any = None) -> Definition:
        """Make a definition again from its text and context."""

    def write_definition(self, name: str, definition: Definition) -> str:
        """The statement that defines `name`. It is empty if other statements imply it."""

    def write_assignment(self, name: str, value: Any) -> str | None:
        """A statement that gives `name` this value, if the notation has one."""


NOTATIONS: dict[str, Notation] = {
    "python": python,
    "eden": eden,
    "dasm": dasm,
    "scout": scout,
    "donald": donald,
    "mocc": mocc,
}

# These two have values of their own, such as a pointer or an object, which are saved as text.
Foreign.readers.update(eden=eden.value_from, dasm=dasm.value_from)


def _pickled(definition: Any) -> tuple[Any, ...]:
    """Its code cannot be pickled, so it is compiled again from its text."""
    kept = {name: value for name, value in vars(definition).items() if name in ("names", "rank")}
    return NOTATIONS[definition.notation].definition, (definition.text, definition.context), kept


for _kind in (Expression, Declaration, scout.Layout, donald.Drawing):
    copyreg.pickle(_kind, _pickled)

_LEFT_OUT = ("angel", "aop", "arca", "denota", "doste", "eddi", "edensl", "gel", "lsd", "sasami")
_SWITCH = re.compile(r"%(\w*)[^\S\n]*")


def notation_named(name: str) -> Notation:
    if name not in NOTATIONS:
        fault = f"There is no notation called {name!r}"
        if name in ("js", "javascript", "jseden"):
            fault = f"%{name} belongs to the JS-EDEN dialect, which is not supported"
        if name in _LEFT_OUT:
            fault = f"The original's notation %{name} is not supported"
        raise ScriptError(f"{fault}. Use {', '.join(NOTATIONS)}.")
    return NOTATIONS[name]


def _notation_for(run: Run, name: str) -> Notation:
    if (notation := notation_named(name)) is not python and run.model.home:
        raise ScriptError(
            f"A part takes only the python notation. Run {notation.TITLE} on its owner."
        )
    return notation


def run_script(text: str, notation: str, run: Run) -> str:
    """Run `text`, switching at each line such as `%eden`. Returns the notation that it ends in."""
    run.model.graph.meter.require("script", len(text))
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    current, start = _notation_for(run, notation), 0
    try:
        while switch := _SWITCH.match(text, start := current.run(text, start, run)):
            notation = switch[1].lower()
            current, start = _notation_for(run, notation), switch.end()
    except ScriptError as error:
        if error.file is None:  # Otherwise it has its place in a file that this one included.
            if error.line is None:
                error.line, error.column = place(text, start)
            error._quote(text)
        raise
    return notation
