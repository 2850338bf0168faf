"""The left of a statement in the python notation: what it is about, and how that is written."""

from __future__ import annotations

import ast
import keyword
import re
from typing import NamedTuple

from definitive._formula.backticks import written
from definitive._formula.parse import error_at, landmarks, parse, tidy
from definitive._limits.limits import require_name
from definitive._tables import places
from definitive._workspace import Workspace
from definitive.errors import ScriptError
from definitive.values._text import quoted

_PLAIN = re.compile(r"(?:([^\s=`#().\[]+)|`([^`\n]+)`)(?:\s*(=)(?!=)|(?:\s+|(?<=`))is\b)\s*")
_WORDS = re.compile(r"[^\W\d][\w\x80-\U0010ffff]*(?=[.\[(])")
_KEY = re.compile(r"\.(?:[^\s=`#().\[]+|`[^`\n]+`)")
_VERB = re.compile(r"(?:\s*(=)(?!=)|\s*(?<!\w)is\b)\s*")


class Head(NamedTuple):
    # A name, or else the tree of a path such as `plan.extra[11]`.
    target: str | ast.expr
    is_assignment: bool
    end: int
    # For `tax(amount) is ...`, what is between the brackets.
    parameters: str | None = None


class WrittenName(str):
    """A name that also carries the way a script writes it.

    Only the model knows whether `a.b` is a column of a table, or one name that needs backticks.
    """

    spelling: str

    def __new__(cls, spelling: str, name: str) -> WrittenName:
        written_name = super().__new__(cls, name)
        written_name.spelling = spelling
        return written_name


def write_name(name: str) -> str:
    return name.spelling if isinstance(name, WrittenName) else written(name)


def write_path(graph: Workspace, name: str) -> str:
    """As `write_name`, but with plain dots and brackets under a table or a part."""
    if place := places.locate(graph, name):
        return place.spelling
    holder, _, key = name.rpartition(".")
    if holder in graph.parts and holder.replace(".", "").isidentifier():
        return name if places.is_plain_word(key) else f"{holder}[{quoted(key)}]"
    return write_name(name)


def head_of(statement: str) -> Head | None:
    if plain := _PLAIN.match(statement):
        if not (plain[2] or plain[1].isidentifier()):
            return None
        return Head(
            _checked(plain[1]) if plain[1] else require_name(plain[2]), bool(plain[3]), plain.end()
        )
    if not (first := _WORDS.match(statement)):
        return None
    end, parameters = first.end(), None
    while True:
        if key := _KEY.match(statement, end):
            end = key.end()
        elif statement.startswith("[", end) and (close := _closing(statement, end)):
            end = close
        else:
            break
    path = statement[:end]
    if statement.startswith("(", end) and (close := _closing(statement, end)):
        parameters, end = statement[end + 1 : close - 1].strip(), close
    if not (verb := _VERB.match(statement, end)):
        return None
    if verb[1] and parameters is not None:
        raise error_at(statement, verb.start(1), "A function is defined with `is`, not with =.")
    target = _checked(path) if path.isidentifier() else parse(tidy(path))
    return Head(target, bool(verb[1]), verb.end(), parameters)


def _checked(word: str) -> str:
    if keyword.iskeyword(word):
        raise ScriptError(f"{word!r} is one of Python's own words. Choose another name.")
    return require_name(word)


def _closing(text: str, start: int) -> int | None:
    return next((end for _, _, end, depth in landmarks(text, start) if depth == 0), None)
