"""A formula as a definition."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from keyword import iskeyword
from typing import Any

from definitive._engine.node import Definition, FaultRead, Node
from definitive._formula.compiler import Translation
from definitive._formula.library import CONSTANTS
from definitive._formula.parse import parse, span_of, tidy
from definitive._workspace import Workspace
from definitive.errors import ScriptError

_LONGEST_CACHED = 2_000
_NONE: frozenset[str] = frozenset()
# Texts in which every word is a keyword or a source: no string, call, attribute or loop.
_ARITHMETIC = re.compile(
    r"(?!.*(?:\w *\(|__|\.\D|\b\d+[^\W\d]))[\w .+\-*/%<>=!()\[\]]{1,200}", re.ASCII
)
_NOT_ARITHMETIC = frozenset({"for", *CONSTANTS})
_BRANCHING = re.compile("if|and|or")
_WORD = re.compile(r"\b[A-Za-z_]\w*")


@dataclass(frozen=True, slots=True)
class Formula(Definition):
    """Its sources are all the observables written in it, those in untaken branches too."""

    text: str
    names: tuple[str, ...]
    # The built-ins that it names, and those of them that it reads as observables instead.
    builtins: frozenset[str] = field()
    shadowed: frozenset[str] = field()
    function: Callable[..., Any] = field(compare=False)
    # Whether it calls an observable. What that function reads is a source as well.
    tracked: bool = False

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        graph.meter.tick()
        if self.tracked:
            run, known = partial(self.function, graph.meter), len(self.names)
            return graph.tracker.evaluate(node, run, node.sources[:known], known)
        return self.function(graph.meter, node.sources)

    def within(self, graph: Workspace) -> Formula:
        shadowed = frozenset(filter(graph.given, self.builtins))
        return self if shadowed == self.shadowed else compile_formula(self.text, shadowed)

    def value_in(self, graph: Workspace) -> Any:
        """Evaluate it once, in a settled graph, leaving no trace there."""
        formula = self.within(graph)
        try:
            return formula.function(graph.meter, [graph.node(name) for name in formula.names])
        except FaultRead as read:
            return read.fault

    def mentions(self) -> tuple[tuple[int, int, str], ...]:
        return _mentions(self.text, self.shadowed)

    def untaken(self, graph: Workspace, node: Node) -> list[tuple[int, int]]:
        if not _BRANCHING.search(self.text):
            return []

        def holds(test: ast.expr) -> bool | None:
            try:
                return bool(_part(self.text, test).value_in(graph))
            except Exception:  # A fault: the formula got no further than this.
                return None

        return [span_of(self.text, part) for part in _passed_over(tree_of(self.text), holds)]

    def __reduce__(self) -> tuple[Any, ...]:
        return compile_formula, (self.text, self.shadowed)


# The inspector asks for these again at every key.
tree_of = lru_cache(maxsize=128)(parse)


@lru_cache(maxsize=512)
def _part(text: str, tree: ast.expr) -> Formula:
    return compile_formula(text[slice(*span_of(text, tree))])


@lru_cache(maxsize=128)
def _mentions(text: str, shadowed: frozenset[str]) -> tuple[tuple[int, int, str], ...]:
    spans = {(*span_of(text, n), n.id) for n in Translation(text, tree_of(text), shadowed).mentions}
    # Python 3.11 misplaces some names inside f-strings.
    return tuple(sorted(span for span in spans if text[span[0] : span[1]] == span[2]))


def _passed_over(tree: ast.AST, holds: Callable[[ast.expr], bool | None]) -> Iterator[ast.expr]:
    waiting = [tree]
    while waiting:
        match waiting.pop():
            case ast.IfExp(test, body, orelse):
                verdict = holds(test)
                taken = [] if verdict is None else [body if verdict else orelse]
                yield from (branch for branch in (body, orelse) if branch not in taken)
                waiting += [test, *taken]
            case ast.BoolOp(op, values):
                goes_on = isinstance(op, ast.And)
                last = next((i for i, v in enumerate(values) if holds(v) != goes_on), len(values))
                yield from values[last + 1 :]
                waiting += values[: last + 1]
            case (
                ast.ListComp()
                | ast.SetComp()
                | ast.DictComp()
                | ast.GeneratorExp()
                | ast.JoinedStr()
            ):
                pass  # A loop may take both branches, and an f-string's parts have no sure place.
            case other:
                waiting += ast.iter_child_nodes(other)


def compile_formula(text: str, shadowed: frozenset[str] = _NONE) -> Formula:
    text = text.strip()
    if len(text) > _LONGEST_CACHED:  # The cache outlives every model.
        return _compiled.__wrapped__(text, shadowed)
    return _from_shape(text, shadowed) or _compiled(text, shadowed)


def _from_shape(text: str, shadowed: frozenset[str]) -> Formula | None:
    """Share one function among formulas that differ only in their sources' names.

    A large model is mostly a few shapes: `x7 + 1` and `x8 + 1` are both `n0 + 1`.
    """
    if not _ARITHMETIC.fullmatch(text) or not _NOT_ARITHMETIC.isdisjoint(_WORD.findall(text)):
        return None
    names: dict[str, str] = {}

    def stand_in(word: re.Match[str]) -> str:
        return word[0] if iskeyword(word[0]) else names.setdefault(word[0], f"n{len(names)}")

    try:
        shape = _compiled(_WORD.sub(stand_in, text), shadowed)
    except ScriptError:
        return None  # The error should quote the user's own words.
    return Formula(text, tuple(names), _NONE, shadowed, shape.function)


@lru_cache(maxsize=512)
def _compiled(text: str, shadowed: frozenset[str]) -> Formula:
    try:
        clean = tidy(text)
        translation = Translation(clean, parse(clean), shadowed)
        names, builtins = tuple(translation.sources), frozenset(translation.builtins) or _NONE
        return Formula(clean, names, builtins, shadowed, translation.function(), translation.calls)
    except ScriptError as error:
        error._quote(text)
        raise
