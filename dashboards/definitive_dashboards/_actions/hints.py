"""Hints on a script that Python reads in one way, and its author probably meant in another."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from string import digits

from definitive import DefinitiveError
from definitive._front import (
    NOTATIONS,
    View,
    advice_on,
    compile_formula,
    parse,
    span_of,
    statements,
)
from definitive.values._reader.cell.numbers import read_number
from definitive.values._text import nearest

MOST_HINTS = 3
# Hints are for what is typed by hand, so only the start of a long script is looked at.
_MOST_CHARACTERS, _MOST_STATEMENTS = 5_000, 100
# Each search for a near name goes through all that are known.
_MOST_SEARCHES = 6

_BUILTINS = NOTATIONS["python"].BUILTINS
_KEYWORDS = {"true": "True", "false": "False", "none": "None"}
_NAME = r"\w+(?:\.\w+\[-?\d+\])?|`[^`\n]+`"
_HEAD = re.compile(rf"(?P<name>{_NAME})(?:\s*=(?!=)|\s*\b(?P<defines>is)\b)\s*")
_YEAR = r"(?:19|20|21)\d\d"
_DATE = re.compile(rf"{_YEAR}([-/])\d\d?\1\d\d?|\d\d?([-/])\d\d?\2{_YEAR}")
_WITH_COMMAS = re.compile(r"(?<![\w.])\d[\d.]*(?:,\d[\d.]*)+")
_COLLECTIONS = ast.List | ast.Set | ast.Dict


def hints(text: str, view: View) -> list[str]:
    """A sentence on each likely mistake in a script that has just been run."""
    reader = _Hints(view)
    found: dict[str, None] = {}
    for statement in _first_statements(text):
        with suppress(DefinitiveError, RecursionError):  # Running it has reported that.
            found |= dict.fromkeys(reader.on_statement(statement))
        if len(found) >= MOST_HINTS:
            break
    return list(found)[:MOST_HINTS]


def name_meant(name: str, known: Iterable[str], cutoff: float) -> str | None:
    """The known name that is most like this one, whatever their capitals, if any is close."""
    others = {other.lower(): other for other in known if other != name}
    return others.get(name.lower()) or others.get(nearest(name.lower(), others, cutoff) or "")


def column_meant(text: str, cycle: tuple[str, ...], view: View) -> str | None:
    """For `total is prev(total, 0) + paid`, which is a circle only because it names no table."""
    name, tables = cycle[0], (each.name for each in view.observables() if each.is_table)
    if "." in name or not re.search(rf"\bprev\s*\(\s*{re.escape(name)}\b", text):
        return None
    column = f"{next(tables, 'plan')}.{name}"
    return (
        f"Circular definition: {name} reads itself. To use prev, define a column: {column} is ..."
    )


def _first_statements(text: str) -> Iterator[str]:
    start = re.sub(r"\r\n?", "\n", text[:_MOST_CHARACTERS].removeprefix("\ufeff"))
    start = re.sub("[\u00a0\u2007\u202f]", " ", start)
    for first, last in islice(statements(start), _MOST_STATEMENTS):
        is_cut = last == len(start) and len(text) > _MOST_CHARACTERS
        if is_cut or start[first] == "%":
            return
        yield start[first:last].rstrip()


class _Hints:
    def __init__(self, view: View) -> None:
        self._view = view
        self._nearest: dict[str, str | None] = {}

    def on_statement(self, statement: str) -> Iterator[str]:
        if head := _HEAD.match(statement):
            formula = statement[head.end() :]
            yield from self._in_formula(formula, head["name"], defines=bool(head["defines"]))
        elif isinstance(call := parse(statement), ast.Call) and statement.startswith("print"):
            for argument in call.args:
                if not isinstance(argument, ast.Starred):
                    yield from self._in_formula(_text(statement, argument), None, defines=False)

    def _in_formula(self, text: str, target: str | None, *, defines: bool) -> Iterator[str]:
        tree = parse(text)
        # Its sources leave out a comprehension's variables, and the built-ins that it uses.
        unknown = {n for n in compile_formula(text).names if not self._view[n].is_given} - _BUILTINS
        unknown -= {name for name in unknown if advice_on(name)}  # Running it has advised on these.
        if isinstance(tree, ast.Tuple) and tree.lineno == 1:  # It has no brackets of its own.
            yield from _commas(text, tree)
        called = {part.func for part in ast.walk(tree) if isinstance(part, ast.Call)}
        for part in _exposed(tree):
            if isinstance(part, ast.BinOp):
                yield from _arithmetic(text, part)
            elif isinstance(part, ast.Name) and part.id in unknown:
                near = self._near(part.id, target, _BUILTINS if part in called else ())
                yield from _name(part.id, near, target if part is tree else None, defines=defines)

    def _near(self, name: str, target: str | None, builtins: Collection[str]) -> str | None:
        if name not in self._nearest and len(self._nearest) < _MOST_SEARCHES:
            known = (n for n in (*self._view.given_names(), *sorted(builtins)) if n != target)
            alike = (n for n in known if n.isidentifier() and abs(len(n) - len(name)) <= 2)
            self._nearest[name] = name_meant(name, alike, 0.75)
        return self._nearest.get(name)


def _name(name: str, near: str | None, target: str | None, *, defines: bool) -> Iterator[str]:
    """There is a `target` if the unknown name is the whole right side, and so may be text."""
    if name.lower() in _KEYWORDS:
        yield f"Nothing is called {name}: Python spells it {_KEYWORDS[name.lower()]}."
    elif defines:
        # A definition may read what comes later, and `rate2` may well come after `rate1`.
        if near and near.rstrip(digits) != name.rstrip(digits):
            yield f"Nothing is called {name} yet: did you mean {near}?"
    elif target and near:
        yield f'Nothing is called {name}: did you mean {near}, or text, in quotes: "{name}"?'
    elif target:
        yield f'Nothing is called {name}: text needs quotes, as in {target} = "{name}".'
    elif near:
        yield f"Nothing is called {name}: did you mean {near}?"
    else:
        yield f"Nothing is called {name}: give it a value first, or put quotes round text."


def _text(text: str, tree: ast.expr) -> str:
    return text[slice(*span_of(text, tree))]


def _exposed(tree: ast.AST) -> Iterator[ast.AST]:
    """The parts of a formula from left to right, less those in strings, lists and arguments."""
    waiting = [tree]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, ast.Call):
            waiting.append(part.func)
        elif not isinstance(part, _COLLECTIONS | ast.JoinedStr):
            waiting += reversed(list(ast.iter_child_nodes(part)))


def _commas(text: str, tree: ast.Tuple) -> Iterator[str]:
    ends = [span_of(text, item)[1] for item in tree.elts[:-1]]
    for found in _WITH_COMMAS.finditer(text):
        if any(found.start() < end < found.end() for end in ends):
            with suppress(ValueError):  # Such as 1,2,3, which can only be several numbers.
                number = read_number(found[0])
                what = "a pair of numbers" if found[0].count(",") == 1 else "several numbers"
                yield f"Python reads {found[0]} as {what}: for one number, write {number}."


def _arithmetic(text: str, tree: ast.BinOp) -> Iterator[str]:
    if isinstance(tree.op, ast.BitXor):
        sides = tree.left, tree.right
        if not any(_suits_exclusive_or(text, side) for side in sides):
            yield "In Python ^ is exclusive or: for a power write **, as in 2 ** 3."
    elif isinstance(tree.right, ast.Constant) and _DATE.fullmatch(written := _text(text, tree)):
        yield (
            f"Python reads {written} as arithmetic, not as a date: "
            "type a date in the Sheet, or put quotes round it to make text."
        )


def _suits_exclusive_or(text: str, tree: ast.expr) -> bool:
    if isinstance(tree, ast.Constant):
        return isinstance(tree.value, bool) or _text(text, tree).lower().startswith(("0x", "0b"))
    return isinstance(tree, ast.Set | ast.SetComp | ast.Compare | ast.BoolOp)
