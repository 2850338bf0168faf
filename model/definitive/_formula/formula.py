"""A formula as a definition."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from types import MethodType, SimpleNamespace
from typing import Any, NoReturn

from definitive._engine.node import Definition, FaultRead, Node
from definitive._formula import blanks, saving  # noqa: F401 - it enters a kind of value
from definitive._formula.backticks import unparse
from definitive._formula.compiler.forms import Facts, Translation, code_for_a_row
from definitive._formula.parse import error_at, parse, span_of, tidy
from definitive._formula.runtime.library import CALLABLE
from definitive._formula.scope import ROW, Scope
from definitive._formula.shapes import shape_of
from definitive._workspace import Workspace
from definitive.errors import ScriptError

_LONGEST_CACHED = 2_000
_NONE: frozenset[str] = frozenset()
_NOWHERE, _NO_FACTS = Scope(), Facts()
STRAY_PREV = (
    "prev reads an earlier row, so it works only in a table's column, "
    "as in plan.opening is prev(closing, 0)."
)
_BRANCHING = re.compile("if|and|or")


@dataclass(frozen=True, slots=True)
class Formula(Definition):
    """Its sources are all the observables written in it, those in untaken branches too."""

    text: str
    names: tuple[str, ...]
    # The built-ins that it names, and those of them that it reads as observables instead.
    builtins: frozenset[str] = field()
    shadowed: frozenset[str] = field()
    # Whether it may read more than it names, as it does through a function that it calls.
    tracked: bool = field()
    scope: Scope
    facts: Facts = field(compare=False)
    # The compiled function, and the same with its reads tracked if need be. The engine calls the
    # second directly, since a method in between would take as long as most formulas do.
    function: Callable[[Workspace, Any], Any] = field(compare=False)
    evaluate: Callable[[Workspace, Node], Any] = field(compare=False)  # type: ignore[assignment]
    # A column's formula is not compiled by itself. These go into its table's loop.
    code: str = field(default="", compare=False)
    constants: Sequence[Any] = field(default=(), compare=False)

    def explained(
        self, error: Exception, graph: Workspace, columns: blanks.Columns = None, row: int = 0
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
        for offset, message in self.facts.pending_errors:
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
            graph.meter.tick()
            return formula.function(
                graph, SimpleNamespace(sources=[*map(graph.node, formula.names)])
            )
        except FaultRead as read:
            return read.fault
        except (TypeError, AttributeError) as error:
            raise formula.explained(error, graph)  # noqa: B904 - it has its cause

    def value_in_row(self, graph: Workspace, columns: Mapping[str, Any], row: int) -> Any:
        """Evaluate it once, reading its cells from these columns. Any fault is raised."""
        code, given = _for_a_row(self.text, self.shadowed, self.scope), {**columns, ROW: row}
        values = [given[name] if name in given else graph.node(name).value for name in code.names]
        return code.function(values, graph.meter)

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
_for_a_row = lru_cache(maxsize=128)(code_for_a_row)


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
    return _from_its_shape(text, shadowed, scope) or _compiled(text, shadowed, scope)


def _from_its_shape(text: str, shadowed: frozenset[str], scope: Scope) -> Formula | None:
    if scope.itself or scope.roles or (shape := shape_of(text)) is None:
        return None
    try:
        like = _compiled(shape.text, shadowed, _NOWHERE)
    except ScriptError:
        return None  # The error should quote the user's own words.
    if like.tracked or like.facts is not _NO_FACTS:
        return None
    names = tuple([scope.home + shape.names.get(name, name) for name in like.names])
    shared: Any = like.function
    constants = tuple([shape.numbers[int(place)] for place in shared.__self__])
    function = MethodType(shared.__func__, constants)
    return Formula(
        text, names, like.builtins, shadowed, False, scope, _NO_FACTS, function, function
    )


@lru_cache(maxsize=512)
def _compiled(text: str, shadowed: frozenset[str], scope: Scope) -> Formula:
    try:
        clean = tidy(text)
        made = Translation(clean, shadowed, scope, parse(clean))
        function = _in_a_loop_only if scope.is_column else made.function()
    except ScriptError as error:
        error._quote(text)
        raise
    names, builtins, facts = tuple(made.sources), frozenset(made.builtins) or _NONE, made.facts()
    evaluate = partial(_tracked, function, len(names)) if made.tracked else function
    parts = (made.code, made.constants) if scope.is_column else ("", ())
    facts = _NO_FACTS if facts == _NO_FACTS else facts
    return Formula(
        clean, names, builtins, shadowed, made.tracked, scope, facts, function, evaluate, *parts
    )


def _tracked(function: Any, known: int, graph: Workspace, node: Node) -> Any:
    return graph.tracker.evaluate(node, partial(function, graph), node, known)


def _in_a_loop_only(*_: object) -> NoReturn:
    raise TypeError("A column's formula runs only in its table's loop.")
