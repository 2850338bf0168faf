"""A script has no parts, so in an export `upper.level` becomes `upper_level`."""

from __future__ import annotations

import ast
import re
from typing import Any

from definitive._formula.backticks import unparse
from definitive._formula.forms import Translation
from definitive._formula.formula import Formula
from definitive._formula.parse import parse, span_of
from definitive._notations.heads import write_name
from definitive._tables import places
from definitive._workspace import Workspace

Holders = dict[ast.AST, ast.AST]
_KEYWORD = re.compile(r"`[^`]*`|[^\s=]+")


class Flat:
    """The names of one model's observables, once its parts have gone."""

    def __init__(self, graph: Workspace) -> None:
        self._graph, self._names = graph, dict[str, str]()
        nodes = graph.in_order() if graph.parts else []
        # Where a column, a loop or a function's parameter has a new name, it would capture it.
        texts = (node.written.text or "" for node in nodes if node.written)
        taken = {word for text in texts for word in re.findall(r"\w+", text)}
        taken |= {node.name.rpartition(".")[2].replace(" ", "_") for node in nodes if node.role}
        taken |= graph.nodes.keys()
        # A part may use a built-in, such as max, that an observable of its owner would now shadow.
        rules = (node.written for node in nodes if isinstance(node.written, Formula))
        needed = {name for r in rules if r.scope.home for name in r.builtins - r.shadowed}
        for node in nodes:
            is_member = node.name.rpartition(".")[0] in graph.parts
            if (is_member or (node.given and node.name in needed)) and node.role != "part":
                name = node.name.replace(".", "_")
                while name in taken:
                    name += "_"
                taken.add(name)
                self._names[node.name] = name

    def name(self, path: str) -> str:
        """It may go on to a column or a cell, as `upper.plan.paid[3]` does."""
        ends = [len(path), *(found.start() for found in re.finditer(r"[.\[]", path))]
        known = (end for end in ends if path[:end] in self._names)
        return next((self._names[path[:end]] + path[end:] for end in known), path)

    def path(self, name: str) -> str:
        """As the left of a statement has it."""
        if place := places.locate(self._graph, name):
            return self.name(place.whole.table) + place.spelling.removeprefix(place.whole.table)
        return write_name(self.name(name))

    def formula(self, formula: Formula) -> str:
        """Its text, in which only the names of parts' members are changed."""
        if not self._names:
            return formula.text
        text, tree = formula.text, parse(formula.text)
        holders = {part: whole for whole in ast.walk(tree) for part in ast.iter_child_nodes(whole)}
        pieces: dict[tuple[int, int], ast.expr] = {}
        for root in Translation(text, formula.shadowed, formula.scope, tree).roots:
            old, name = self._named_by(root, formula.scope.home, holders)
            if (flat := self.name(name)) == name:
                continue
            new = ast.Constant(flat) if isinstance(old, ast.Constant) else ast.Name(flat)
            # Python 3.11 misplaces what is inside an f-string, so that is written from its tree.
            if around := _f_string_around(old, holders):
                _replace(holders[old], old, new, flat)
                pieces[span_of(text, around)] = around
            else:
                start, end = span_of(text, old)
                keyword = _KEYWORD.match(text, start) if isinstance(old, ast.keyword) else None
                pieces[keyword.span() if keyword else (start, end)] = new
        for (start, end), piece in sorted(pieces.items(), reverse=True):
            text = text[:start] + unparse(piece) + text[end:]
        return text

    def _named_by(self, root: Any, home: str, holders: Holders) -> tuple[Any, str]:
        """From its first word, the part of a tree that names an observable; and that name."""
        if not isinstance(root, ast.Name):  # What a what-if supposes, or a goal seek varies.
            return root, home + str(root.arg if isinstance(root, ast.keyword) else root.value)
        tree: ast.AST = root
        name = home + root.id
        while name in self._graph.parts:
            match holders.get(tree):
                case ast.Attribute(_, key) | ast.Subscript(_, ast.Constant(str(key))):
                    tree, name = holders[tree], f"{name}.{key}"
                case _:
                    break
        return tree, name


def _f_string_around(tree: ast.AST, holders: Holders) -> ast.JoinedStr | None:
    outermost = None
    while tree in holders:
        tree = holders[tree]
        outermost = tree if isinstance(tree, ast.JoinedStr) else outermost
    return outermost


def _replace(holder: ast.AST, old: ast.AST, new: ast.expr, name: str) -> None:
    if isinstance(old, ast.keyword):
        old.arg = name
        return
    for field, value in ast.iter_fields(holder):
        if value is old:
            setattr(holder, field, new)
        elif isinstance(value, list):
            value[:] = [new if each is old else each for each in value]
