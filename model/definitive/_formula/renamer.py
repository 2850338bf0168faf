"""Changing the names in a formula's text, and nothing else in it.

This serves to rename an observable, to write a part's formula as its owner would, and to give the
members of parts plain names in an exported script.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from definitive._formula.backticks import unparse, written
from definitive._formula.compiler.forms import Translation
from definitive._formula.formula import Formula
from definitive._formula.parse import parse, span_of
from definitive._formula.runtime.library import CONSTANTS
from definitive._workspace import DOT_OR_BRACKET, Workspace
from definitive.errors import ScriptError

Span = tuple[int, int]
# A name as the words between its dots: ("plan", "paid") is a column, and ("a.b",) is one name.
Words = tuple[str, ...]

_KEYWORD = re.compile(r"`[^`]*`|[^\s=]*")


def names_in(formula: Formula) -> list[str]:
    """Each use of an observable, even as a keyword of `what_if`. Of `plan.paid`, it has `plan`."""
    return [*_Text(formula).uses.values()]


def renamed(formula: Formula, graph: Workspace, new_names: Mapping[str, Words]) -> str:
    """Its text, with new names for some observables. What is under a table or a part follows it."""
    text = _Text(formula)
    text.rename(graph, new_names)
    return text.edited()


def as_in_owner(formula: Formula, graph: Workspace) -> str:
    """A text that means the same in the whole model as this formula does in its part."""
    text, home = _Text(formula), formula.scope.home
    words = home.split(".")[:-1]
    text.rename(graph, {name: (*words, name.removeprefix(home)) for name in text.uses.values()})
    # An observable of the owner's may shadow a built-in that the part uses.
    hidden = set(filter(graph.given, formula.builtins - formula.shadowed))
    for part in text.parents:
        if isinstance(part, ast.Name) and part.id in hidden and part not in text.uses:
            module = "math" if part.id in CONSTANTS else "builtins"
            text.changes[part] = parse(f"{module}.{part.id}")
    return text.edited()


def spliced(text: str, pieces: Mapping[Span, str]) -> str:
    """The text with each of these pieces in place of its span."""
    kept, done = [], 0
    for (start, end), piece in sorted(pieces.items()):
        kept += [text[done:start], piece]
        done = end
    return "".join(kept) + text[done:]


class _Text:
    """A formula's text with its tree, and the changes that are to be made to both."""

    def __init__(self, formula: Formula) -> None:
        self._text, self._root = formula.text, ast.Expression(tree := parse(formula.text))
        home, wholes = formula.scope.home, ast.walk(self._root)
        self.parents = {part: whole for whole in wholes for part in ast.iter_child_nodes(whole)}
        roots = Translation(formula.text, formula.shadowed, formula.scope, tree).roots
        # The parts of the tree with which the name of an observable begins, and that name.
        self.uses = {part: home + _word(part) for part in self.parents if part in roots}
        self.changes: dict[Any, ast.expr] = {}

    def rename(self, graph: Workspace, new_names: Mapping[str, Words]) -> None:
        for part, name in self.uses.items():
            if isinstance(part, ast.Name):
                while name not in new_names and graph.role_of(name) in ("part", "table"):
                    match self.parents[part]:
                        case ast.Attribute(_, key) | ast.Subscript(_, ast.Constant(str(key))):
                            part, name = self.parents[part], f"{name}.{key}"
                        case _:
                            break
                if name in new_names:
                    self.changes[part] = parse(".".join(map(written, new_names[name])))
            elif (path := renamed_path(name, graph, new_names)) is not None:
                is_keyword = isinstance(part, ast.keyword)
                self.changes[part] = ast.Name(path) if is_keyword else ast.Constant(path)

    def edited(self) -> str:
        pieces = {}
        for old, new in self.changes.items():
            start, end = span_of(self._text, old)
            if isinstance(old, ast.keyword):
                end, old.arg = start + len(_KEYWORD.findall(self._text, start)[0]), _word(new)
            else:
                _replace(self.parents[old], old, new)
            pieces[start, end] = unparse(new)
        with suppress(ScriptError):
            if _shape(parse(text := spliced(self._text, pieces))) == _shape(self._root.body):
                return text
        # An f-string can print its own text, as in {a=}, and Python 3.11 misplaces some names in
        # one. The tree is right in either case, though it has lost the author's spacing.
        return unparse(self._root.body)


def renamed_path(path: str, graph: Workspace, new_names: Mapping[str, Words]) -> str | None:
    """The new form of a name, if it has one. It may go on to a cell, as `plan.paid[3]` does."""
    holders = (path[: separator.start()] for separator in DOT_OR_BRACKET.finditer(path))
    for name in (path, *filter(graph.role_of, holders)):
        if name in new_names:
            return ".".join(new_names[name]) + path[len(name) :]
    return None


def _word(part: Any) -> str:
    return str(getattr(part, "id", None) or getattr(part, "arg", None) or part.value)


def _replace(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list) and old in value:
            value[value.index(old)] = new


def _shape(tree: ast.AST) -> list[tuple[Any, ...]]:
    """All that matters of a tree. A long sum is too deep for `ast.dump`."""
    return [
        (type(part), *(v for _, v in ast.iter_fields(part) if not isinstance(v, ast.AST | list)))
        for part in ast.walk(tree)
    ]
