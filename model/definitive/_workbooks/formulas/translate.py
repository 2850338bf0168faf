"""Walking a formula's tree. A value here is a `Term`, some `Items`, a `Function` or a dict."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from definitive._formula.backticks import unparse
from definitive._formula.compiler.forms import Translation, named_values
from definitive._formula.formula import Formula
from definitive._formula.parse import parse
from definitive._formula.runtime.statistics import STATISTICS
from definitive._workbooks.formulas import budget, dates, numbers, texts
from definitive._workbooks.formulas import items as many
from definitive._workbooks.formulas.items import Items, written_out
from definitive._workbooks.formulas.logic import (
    after,
    as_term,
    choose,
    every,
    need,
    negation,
    number,
)
from definitive._workbooks.formulas.operations import (
    ARITHMETIC,
    FUNCTIONS,
    as_items,
    as_truth,
    comparison,
    lacks,
    logic,
    look_up,
    method,
    operate,
)
from definitive._workbooks.formulas.terms import UNKNOWN, Digits, Inexact, Term, term_of

_CONSTANTS = {
    "pi": Term("PI()", "number", is_sure=True, now=(math.pi, math.pi), digits=Digits.SAME),
    "e": Term("EXP(1)", "number", is_sure=True, now=(math.e, math.e), digits=Digits.SAME),
    "tau": term_of(math.tau),
}
_QUESTIONS = ("what_if", "goal_seek")


class Cells(Protocol):
    """Where the observables are, as seen from the cell that is being written."""

    def observable(self, name: str) -> Any: ...

    def beside(self, column: str) -> Term: ...

    def above(self, column: str, by: Term, first: Callable[[], Term]) -> Term: ...


@dataclass(frozen=True)
class Function:
    """A lambda. It is written out afresh in each formula that calls it."""

    tree: ast.Lambda
    scope: Scope


@dataclass(frozen=True)
class Parsed:
    """A formula's tree, and the observable or the column that each name in it stands for."""

    tree: ast.expr
    mentions: Mapping[ast.expr, str]
    cell_mentions: Mapping[ast.expr, str]

    @staticmethod
    def of(formula: Formula) -> Parsed:
        tree = parse(formula.text)
        names = Translation(formula.text, formula.shadowed, formula.scope, tree)
        return Parsed(tree, names.mentions, names.cell_mentions)

    def rows(self) -> Parsed:
        """Of `table(month in range(12))`, the range."""
        assert isinstance(self.tree, ast.Call)
        return replace(self, tree=named_values(self.tree.args[0])[1])


def translate(formula: Parsed, cells: Cells) -> Any:
    return Scope(formula, cells).value(formula.tree)


@dataclass(frozen=True)
class Scope:
    formula: Parsed
    cells: Cells
    # The variables of loops, and the parameters of functions.
    variables: Mapping[str, Any] = field(default_factory=dict)

    def value(self, tree: ast.expr) -> Any:
        budget.step()
        if isinstance(tree, ast.Name) and tree.id in self.variables:
            return self.variables[tree.id]
        if tree in self.formula.mentions:
            return self.cells.observable(self.formula.mentions[tree])
        if tree in self.formula.cell_mentions:
            return self._cell(tree, self.formula.cell_mentions[tree])
        match tree:
            case ast.Constant(value):
                return term_of(value)
            case ast.Name(name) | ast.Attribute(ast.Name("math"), name) if name in _CONSTANTS:
                return _CONSTANTS[name]
            case ast.UnaryOp(ast.Not(), operand):
                return negation(as_truth(self.value(operand)))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return (numbers.negative if type(sign) is ast.USub else number)(self.value(operand))
            case ast.BinOp(left, operator, right) if type(operator) in ARITHMETIC:
                return operate(self.value(left), operator, self.value(right))
            case ast.BoolOp(operator, operands):
                return logic(type(operator) is ast.And, [*map(self.value, operands)])
            case ast.Compare(left, operators, others):
                values = [*map(self.value, (left, *others))]
                return every([*map(comparison, values, operators, values[1:])])
            case ast.IfExp(test, yes, no):
                return choose(self._test(test), as_term(self.value(yes)), as_term(self.value(no)))
            case ast.List(parts) | ast.Tuple(parts):
                listed = written_out([*map(self.value, parts)])
                return replace(listed, kind="list" if isinstance(tree, ast.List) else "tuple")
            case ast.Dict(keys, values) if all(isinstance(key, ast.Constant) for key in keys):
                return {k.value: self.value(v) for k, v in zip(keys, values, strict=True)}  # type: ignore[union-attr]
            case ast.ListComp(body, loops) | ast.GeneratorExp(body, loops):
                return self._comprehension(body, loops)
            case ast.Subscript(whole, index):
                return self._subscript(self.value(whole), index)
            case ast.JoinedStr(parts):
                return texts.join(*map(self.value, parts))
            case ast.FormattedValue(inner, -1, spec):
                if (form := "" if spec is None else self.value(spec).known) is not UNKNOWN:
                    return texts.written(self.value(inner), form)
            case ast.Attribute(holder, name):
                return dates.attribute(self.value(holder), name)
            case ast.Lambda():
                return Function(tree, self)
            case ast.Call():
                return self._call(tree)
        raise lacks(unparse(tree)[:40])

    def _test(self, tree: ast.expr) -> Term:
        """Where only its truth matters, `a and b` may mix kinds of value."""
        if isinstance(tree, ast.BoolOp):
            return every([*map(self._test, tree.values)], type(tree.op) is ast.And)
        return as_truth(self.value(tree))

    def _cell(self, tree: ast.expr, column: str) -> Term:
        if not isinstance(tree, ast.Call):
            return self.cells.beside(column)
        given = dict(zip(("column", "first", "by"), tree.args, strict=False))
        given |= {option.arg or "": option.value for option in tree.keywords}
        by = need(self.value(given["by"]), "whole") if "by" in given else term_of(1)
        return self.cells.above(column, by, lambda: as_term(self.value(given["first"])))

    def _subscript(self, whole: Any, index: ast.expr) -> Any:
        if not isinstance(index, ast.Slice):
            key = as_term(self.value(index))
            return (
                look_up(whole, key) if isinstance(whole, dict) else many.item(as_items(whole), key)
            )
        lower, upper, step = (e and self.value(e) for e in (index.lower, index.upper, index.step))
        if step is not None:
            raise lacks("a slice with a step")
        return (many.sliced if isinstance(whole, Items) else texts.sliced)(whole, lower, upper)

    # Loops

    def _with(self, target: ast.expr, value: Any) -> Scope:
        if isinstance(target, ast.Name):
            return replace(self, variables={**self.variables, target.id: value})
        parts, scope = getattr(target, "elts", ()), self
        if len(parts) != as_items(value).require_plain().length.known:
            raise lacks(f"unpacking into {unparse(target)}")
        for place, part in enumerate(parts):
            scope = scope._with(part, as_items(value).at(term_of(place)))
        return scope

    def _comprehension(self, body: ast.expr, loops: list[ast.comprehension]) -> Items:
        loop, *inner = loops
        source = as_items(self.value(loop.iter))

        def inside(position: Term) -> Scope:
            return self._with(loop.target, source.at(position))

        def keeps(position: Term) -> Term:
            return every([source.kept(position), *map(inside(position)._test, loop.ifs)])

        if not inner:
            looped = source.mapped(lambda each: self._with(loop.target, each).value(body))
            return replace(looped, keeps=keeps if loop.ifs else source.keeps)
        parts = []
        for position in map(term_of, range(len(many.elements(source)))):
            part = inside(position)._comprehension(body, inner)
            both = partial(
                lambda outer, own, at: every([outer, own.kept(at)]), keeps(position), part
            )
            parts.append(
                replace(part, keeps=both, is_ordered=part.is_ordered and source.is_ordered)
            )
        return many.chained(*parts)

    # Calls

    def _call(self, tree: ast.Call) -> Any:
        named = tree.func
        name = getattr(named, "id", None) or getattr(named, "attr", "a call like this")
        is_own = named in self.formula.mentions or getattr(named, "id", None) in self.variables
        if name in _QUESTIONS and not is_own:
            raise Inexact(f"It asks {name}, which a spreadsheet's formula cannot.")
        if name == "defined" and not is_own and any(map(may_pass_over_a_fault, tree.args)):
            raise lacks("defined() of a list's item")
        function = self.value(named) if is_own or isinstance(named, ast.Lambda) else None
        if function is None and isinstance(named, ast.Attribute) and not _is_module(named.value):
            function = method(self.value(named.value), name)
        elif function is None and (function := FUNCTIONS.get(name)) is None:
            raise lacks(f"{name}()")
        arguments = [*map(self.value, tree.args)]
        if name in ("any", "all") and not is_own and [*map(type, tree.args)] == [ast.GeneratorExp]:
            arguments = [replace(arguments[0], is_lazy=True)]
        options = {option.arg or "": self.value(option.value) for option in tree.keywords}
        if isinstance(function, Function):
            return _inlined(function, arguments, options)
        try:
            return function(*arguments, **options)
        except (
            TypeError,
            ValueError,
            OverflowError,
        ):  # Arguments that the translation does not take.
            raise lacks(f"this call of {name}") from None


def _is_module(tree: ast.expr) -> bool:
    return isinstance(tree, ast.Name) and tree.id in ("math", "datetime")


def _inlined(function: Function, arguments: list[Any], options: dict[str, Any]) -> Any:
    tree, scope = function.tree, function.scope
    names = [each.arg for each in tree.args.args]
    defaults = zip(reversed(names), map(scope.value, reversed(tree.args.defaults)), strict=False)
    given = dict(zip(names, arguments, strict=False))
    values = dict(defaults) | given | options
    if values.keys() != set(names) or len(arguments) > len(names) or given.keys() & options.keys():
        raise Inexact("It calls a function with the wrong arguments.")
    result = replace(scope, variables={**scope.variables, **values}).value(tree.body)
    always = _always_read(tree.body)
    spare = (values[name] for name in names if name not in always)
    return after(spare, result) if isinstance(result, Term) else result


def _always_read(tree: ast.AST) -> set[str]:
    match tree:
        case ast.Name(name):
            return {name}
        case ast.IfExp(test, yes, no):
            return _always_read(test) | (_always_read(yes) & _always_read(no))
        case ast.BoolOp(_, [first, *_]):
            return _always_read(first)
        case ast.BinOp() | ast.UnaryOp() | ast.Compare(_, [_]) | ast.Call():
            return set().union(*map(_always_read, ast.iter_child_nodes(tree)))
    return set()


def may_pass_over_a_fault(tree: ast.expr) -> bool:
    """Python fails if any item of a list does, but a spreadsheet looks only at those it needs."""
    wholly_used = set()
    for part in ast.walk(tree):
        match part:
            case ast.Call(ast.Name(name), [only]) if name in STATISTICS:
                wholly_used.add(only)
            case ast.Call(ast.Name("any" | "all"), [ast.GeneratorExp() as only]):
                wholly_used.add(only)
            case ast.Attribute(_, "index"):
                return True
            case ast.ListComp() | ast.GeneratorExp() if part not in wholly_used:
                return True
            case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()) | ast.Dict(_, items):
                if part not in wholly_used and not all(isinstance(i, ast.Constant) for i in items):
                    return True
    return False
