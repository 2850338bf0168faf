"""The notations: each translates text into changes to a model."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from definitive._engine.node import Definition
from definitive._formula.formula import compile_formula
from definitive._notations import python
from definitive._notations.run import Run
from definitive.errors import ScriptError


@dataclass(frozen=True)
class Notation:
    endings: tuple[str, ...]
    # Runs a piece of script. Its errors count lines from the start of the piece.
    run: Callable[[str, Run], None]
    # Makes a definition again from the text that was saved.
    definition: Callable[[str], Definition]


NOTATIONS = {"python": Notation((".def",), python.run, compile_formula)}

_SWITCH = re.compile(r"^%([A-Za-z]\w*)[^\S\n]*(?:#.*)?$", re.MULTILINE)


def notation_named(name: str) -> Notation:
    if name not in NOTATIONS:
        raise ScriptError(f"There is no notation called {name!r}. Use {', '.join(NOTATIONS)}.")
    return NOTATIONS[name]


def run_script(text: str, notation: str, run: Run) -> None:
    """Run `text`, which starts in `notation` and switches at each line such as `%python`."""
    run.model.graph.meter.require("script", len(text))
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    current = notation_named(notation)
    start = lines_before = 0
    try:
        for switch in _SWITCH.finditer(text):
            current.run(text[start : switch.start()], run)
            lines_before += text.count("\n", start, switch.start())
            start = switch.end()
            current = notation_named(switch[1])
        current.run(text[start:], run)
    except ScriptError as error:
        error.line, error.column = lines_before + (error.line or 1), error.column or 1
        error.output = "".join(run.printed)
        error._quote(text)
        raise
