"""A formula as a definition."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from keyword import iskeyword
from typing import Any

from definitive._engine.node import Definition, FaultRead, Node
from definitive._formula import blanks, saving  # noqa: F401 - it enters a kind of value
from definitive._formula.backticks import unparse
from definitive._formula.forms import Facts, Translation
from definitive._formula.library import CALLABLE, CONSTANTS
from definitive._formula.names import Scope
from definitive._formula.parse import error_at, parse, span_of, tidy
from definitive._workspace import Workspace
from definitive.errors import ScriptError

_LONGEST_CACHED = 2_000
_NONE: frozenset[str] = frozenset()
_NOWHERE, _NO_FACTS = Scope(), Facts()
STRAY_PREV = (
    "prev reads an earlier row, so it works only in a table's column, "
    "as in plan.opening is prev(closing, 0)."
)
# Texts in which every word is a keyword or a source: no string, call, attribute or loop.
_ARITHMETIC = re.compile(
    r"(?!.*(?:\w *\(|__|\.\D|\b\d+[^\W\d]))[\w .+\-*/%<>=!()\[\]]{1,200}", re.ASCII
)
_NOT_ARITHMETIC = frozenset({"for", "lambda", *CONSTANTS})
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
    # Whether it may read more than it names, as it does through a function that it calls.
    tracked: bool = False
    scope: Scope = _NOWHERE
    facts: Facts = field(default=_NO_FACTS, compare=False)

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        graph.meter.tick()
        try:
            if self.tracked:
                run, known = partial(self.function, graph.meter), len(self.names)
                return graph.tracker.evaluate(node, run, node.sources[:known], known)
            return self.function(graph.meter, node.sources)
        except (TypeError, AttributeError) as error:
            raise self.blame_blanks(error, graph)  # noqa: B904 - it has its cause

    def blame_blanks(
        self,
        error: Exception,
        graph: Workspace,
        columns: blanks.Columns | None = None,
        row: int = 0,
    ) -> Exception:
        """If a blank led to this error, one that names the blank. Otherwise the error itself."""
        if not blanks.is_about_none(error):
            return error
        return blanks.blame(error, _uses(self.text, self.shadowed, self.scope), graph, columns, row)

    @property
    def context(self) -> str | None:
        return self.scope.home or None

    def placed(self, **where: Any) -> Formula:
        """The same text in another scope."""
        scope = replace(self.scope, **where)
        return self if scope == self.scope else read_formula(self.text, self.shadowed, scope)

    def defining(self, name: str, home: str = "") -> Formula:
        formula = self.placed(home=home) if home else self
        own = name.removeprefix(formula.scope.home)
        matters = name in formula.facts.targets or own in formula.builtins & CALLABLE
        return formula.placed(itself=name) if matters else formula

    def within(self, graph: Workspace, role_of: Callable[[str], str] | None = None) -> Formula:
        """`role_of` takes the place of the graph's own, while a table is being laid out."""
        formula = self
        while formula.builtins or formula.facts.paths or formula.shadowed:
            scope, role_of = formula.scope, role_of or graph.role_of
            shadowed = frozenset(n for n in formula.builtins if graph.given(scope.home + n))
            roles = frozenset((p, role) for p in formula.facts.paths if (role := role_of(p)))
            if (shadowed, roles) == (formula.shadowed, scope.roles):
                break
            # Once `a` is known to be a table, `a.b` may turn out to be a column, so look again.
            formula = read_formula(self.text, shadowed, replace(scope, roles=roles))
        return formula

    def require_sure(self) -> Formula:
        """Refuse a call of a method that formulas lack, now that it cannot be a part's function."""
        for offset, message in self.facts.doubts:
            raise self.error_at(offset, message)
        return self

    def stray_prev(self, graph: Workspace) -> ScriptError | None:
        """Outside a column, `prev` can only be an observable. This is the error if it is not."""
        name = self.scope.home + "prev"
        if name not in self.facts.called or graph.given(name):
            return None
        return self.error_at(self.facts.called[name], STRAY_PREV)

    def error_at(self, offset: int, message: str) -> ScriptError:
        error = error_at(self.text, offset, message)
        error._quote(self.text)
        return error

    def value_in(self, graph: Workspace) -> Any:
        """Evaluate it once, in a settled graph, leaving no trace there."""
        formula = self.within(graph).require_sure()
        try:
            return formula.function(graph.meter, [graph.node(name) for name in formula.names])
        except FaultRead as read:
            return read.fault
        except (TypeError, AttributeError) as error:
            raise formula.blame_blanks(error, graph)  # noqa: B904 - it has its cause

    def mentions(self) -> tuple[tuple[int, int, str], ...]:
        return _mentions(self.text, self.shadowed, self.scope)

    def untaken(self, graph: Workspace, node: Node) -> list[tuple[int, int]]:
        if not _BRANCHING.search(self.text):
            return []

        def holds(test: ast.expr) -> bool | None:
            try:
                return bool(_part(self.text, test).placed(home=self.scope.home).value_in(graph))
            except Exception:  # A fault: the formula got no further than this.
                return None

        return [span_of(self.text, part) for part in _passed_over(tree_of(self.text), holds)]

    def __reduce__(self) -> tuple[Any, ...]:
        return read_formula, (self.text, self.shadowed, self.scope)


# The inspector asks for these again at every key.
tree_of = lru_cache(maxsize=128)(parse)


@lru_cache(maxsize=512)
def _part(text: str, tree: ast.expr) -> Formula:
    return read_formula(text[slice(*span_of(text, tree))])


@lru_cache(maxsize=128)
def _mentions(
    text: str, shadowed: frozenset[str], scope: Scope
) -> tuple[tuple[int, int, str], ...]:
    return spans_of(text, Translation(text, shadowed, scope, tree_of(text)).mentions)


@lru_cache(maxsize=128)
def _uses(text: str, shadowed: frozenset[str], scope: Scope) -> list[blanks.Use]:
    def compiled(part: ast.expr) -> Formula:
        return read_formula(unparse(part), shadowed, scope)

    return blanks.uses_in(tree := tree_of(text), Translation(text, shadowed, scope, tree), compiled)


def spans_of(text: str, mentions: dict[ast.expr, str]) -> tuple[tuple[int, int, str], ...]:
    found = set()
    for tree, name in mentions.items():
        start, end = span_of(text, tree)
        # Python 3.11 misplaces some names inside f-strings.
        with suppress(ScriptError):
            if unparse(parse(text[start:end])) == unparse(tree):
                found.add((start, end, name))
    return tuple(sorted(found))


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
                | ast.Lambda()
                | ast.Call(ast.Name("what_if" | "goal_seek"))
            ):
                pass  # A loop may take both branches, and an f-string's parts have no sure place.
            case other:
                waiting += ast.iter_child_nodes(other)


def compile_formula(text: str, shadowed: frozenset[str] = _NONE) -> Formula:
    """A formula that stands alone."""
    return read_formula(text, shadowed).require_sure()


def read_formula(text: str, shadowed: frozenset[str] = _NONE, scope: Scope = _NOWHERE) -> Formula:
    """A formula that is yet to be put `within` a model, and made sure of there."""
    text = text.strip()
    if len(text) > _LONGEST_CACHED:  # The cache outlives every model.
        return _compiled.__wrapped__(text, shadowed, scope)
    return (scope == _NOWHERE and _from_shape(text, shadowed)) or _compiled(text, shadowed, scope)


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
        shape = _compiled(_WORD.sub(stand_in, text), shadowed, _NOWHERE)
    except ScriptError:
        return None  # The error should quote the user's own words.
    return Formula(text, tuple(names), _NONE, shadowed, shape.function)


@lru_cache(maxsize=512)
def _compiled(text: str, shadowed: frozenset[str], scope: Scope) -> Formula:
    try:
        clean = tidy(text)
        made = Translation(clean, shadowed, scope, parse(clean))
        names, builtins = tuple(made.sources), frozenset(made.builtins) or _NONE
        function, facts = made.function(), made.facts()
        return Formula(clean, names, builtins, shadowed, function, made.tracked, scope, facts)
    except ScriptError as error:
        error._quote(text)
        raise
