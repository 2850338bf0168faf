"""Walking a formula's tree. A value here is a `Term`, some `Items`, a `Function` or a dict."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol

from definitive._export.formulas import dates, numbers, texts
from definitive._export.formulas import items as many
from definitive._export.formulas.items import EVERY_SORT, Items, written_out
from definitive._export.formulas.terms import (
    UNKNOWN,
    Inexact,
    Term,
    call,
    choose,
    compare,
    every,
    failure,
    need,
    negation,
    number,
    term_of,
    truth,
)
from definitive._formula.forms import Translation, named_values
from definitive._formula.formula import Formula
from definitive._formula.parse import parse

_MARKS = {ast.Eq: "=", ast.NotEq: "<>", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_ARITHMETIC: dict[type, tuple[str, Callable[[Any, Any], Term]]] = {
    ast.Add: ("+", numbers.add),
    ast.Sub: ("-", numbers.subtract),
    ast.Mult: ("*", numbers.multiply),
    ast.Div: ("/", numbers.divide),
    ast.FloorDiv: ("//", numbers.floor_divide),
    ast.Mod: ("%", numbers.remainder),
    ast.Pow: ("**", numbers.power),
}
_STATISTICS = {"min": "MIN", "max": "MAX", "mean": "AVERAGE", "median": "MEDIAN", "stdev": "STDEV"}
_CONSTANTS = {
    "pi": Term("PI()", "number", is_sure=True, size=math.pi),
    "e": Term("EXP(1)", "number", is_sure=True, size=math.e),
    "tau": term_of(math.tau),
}
_QUESTIONS = ("what_if", "goal_seek")


class Cells(Protocol):
    """Where the observables are, as seen from the cell that is being written."""

    def observable(self, name: str) -> Any: ...

    def beside(self, column: str) -> Term: ...

    def above(self, column: str, by: Term, first: Callable[[], Term]) -> Term: ...


@dataclass(frozen=True)
class Table:
    """A whole table, of which a formula can ask only the length."""

    length: Term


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


def constant(value: Any) -> Any:
    """A value that has no cell, to be written into the formulas that read it."""
    if isinstance(value, dict):
        return {key: constant(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset) and len(value) <= many.MOST_WRITTEN_OUT:
        listed = written_out([*map(constant, value)])
        return replace(listed, is_ordered=isinstance(value, list | tuple))
    return term_of(value)


def _lacks(what: str) -> Inexact:
    return Inexact(f"A spreadsheet has no exact match for {what}.")


def _items(value: Any) -> Items:
    if isinstance(value, dict):
        return constant([*value])  # type: ignore[no-any-return]
    return value if isinstance(value, Items) else texts.letters(value)


def _term(value: Any) -> Term:
    return need(value, *EVERY_SORT)


def _truth(value: Any) -> Term:
    return many.is_not_empty(value) if isinstance(value, Items) else truth(value)


@dataclass(frozen=True)
class Scope:
    formula: Parsed
    cells: Cells
    # The variables of loops, and the parameters of functions.
    variables: Mapping[str, Any] = field(default_factory=dict)

    def value(self, tree: ast.expr) -> Any:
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
                return negation(_truth(self.value(operand)))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return (numbers.negative if type(sign) is ast.USub else number)(self.value(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return _operate(self.value(left), operator, self.value(right))
            case ast.BoolOp(operator, operands):
                return _logic(type(operator) is ast.And, [*map(self.value, operands)])
            case ast.Compare(left, operators, others):
                values = [*map(self.value, (left, *others))]
                return every([*map(_comparison, values, operators, values[1:])])
            case ast.IfExp(test, yes, no):
                return choose(self._test(test), _term(self.value(yes)), _term(self.value(no)))
            case ast.List(parts) | ast.Tuple(parts):
                return written_out([*map(self.value, parts)])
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
        raise _lacks(ast.unparse(tree)[:40])

    def _test(self, tree: ast.expr) -> Term:
        """Where only its truth matters, `a and b` may mix kinds of value."""
        if isinstance(tree, ast.BoolOp):
            return every([*map(self._test, tree.values)], type(tree.op) is ast.And)
        return _truth(self.value(tree))

    def _cell(self, tree: ast.expr, column: str) -> Term:
        if not isinstance(tree, ast.Call):
            return self.cells.beside(column)
        given = dict(zip(("column", "first", "by"), tree.args, strict=False))
        given |= {option.arg or "": option.value for option in tree.keywords}
        by = need(self.value(given["by"]), "whole") if "by" in given else term_of(1)
        return self.cells.above(column, by, lambda: _term(self.value(given["first"])))

    def _subscript(self, whole: Any, index: ast.expr) -> Any:
        if not isinstance(index, ast.Slice):
            key = _term(self.value(index))
            return (
                _look_up(whole, key) if isinstance(whole, dict) else many.item(_items(whole), key)
            )
        lower, upper, step = (e and self.value(e) for e in (index.lower, index.upper, index.step))
        if step is not None:
            raise _lacks("a slice with a step")
        return (many.sliced if isinstance(whole, Items) else texts.sliced)(whole, lower, upper)

    # Loops

    def _with(self, target: ast.expr, value: Any) -> Scope:
        if isinstance(target, ast.Name):
            return replace(self, variables={**self.variables, target.id: value})
        parts, scope = getattr(target, "elts", ()), self
        if len(parts) != _items(value).require_plain().length.known:
            raise _lacks(f"unpacking into {ast.unparse(target)}")
        for place, part in enumerate(parts):
            scope = scope._with(part, _items(value).at(term_of(place)))
        return scope

    def _comprehension(self, body: ast.expr, loops: list[ast.comprehension]) -> Items:
        loop, *inner = loops
        source = _items(self.value(loop.iter))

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
        is_worked_out = not all(isinstance(a, ast.Name | ast.Attribute) for a in tree.args)
        if name == "defined" and is_worked_out and not is_own:
            raise _lacks("defined() of more than a name")  # ISERROR would hide its own errors.
        function = self.value(named) if is_own or isinstance(named, ast.Lambda) else None
        if function is None and isinstance(named, ast.Attribute) and not _is_module(named.value):
            function = _method(self.value(named.value), name)
        elif function is None and (function := _FUNCTIONS.get(name)) is None:
            raise _lacks(f"{name}()")
        arguments = [*map(self.value, tree.args)]
        options = {option.arg or "": self.value(option.value) for option in tree.keywords}
        if isinstance(function, Function):
            return _inlined(function, arguments, options)
        try:
            return function(*arguments, **options)
        except (TypeError, ValueError):  # Arguments that the translation does not take.
            raise _lacks(f"this call of {name}") from None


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
    return replace(scope, variables={**scope.variables, **values}).value(tree.body)


def _operate(left: Any, operator: ast.operator, right: Any) -> Any:
    mark, arithmetic = _ARITHMETIC[type(operator)]
    if mark == "+" and isinstance(left, Items) and isinstance(right, Items):
        return many.chained(left, right)
    sorts = _term(left).sort, _term(right).sort
    if "date" in sorts or "days" in sorts:
        return dates.operate(left, mark, right)
    if "text" in sorts and mark == "+":
        return texts.join(left, right)
    if "text" in sorts and mark == "*":
        return texts.repeat(left, right) if sorts[0] == "text" else texts.repeat(right, left)
    return arithmetic(left, right)


def _logic(is_and: bool, values: list[Any]) -> Term:
    """Python gives one of the operands, which need not be a truth."""
    *firsts, result = terms = [*map(_term, values)]
    if all(term.sort == "truth" for term in terms):
        return every(terms, is_and)
    for term in reversed(firsts):
        result = choose(truth(term), *((result, term) if is_and else (term, result)))
    return result


def _comparison(left: Any, operator: ast.cmpop, right: Any) -> Term:
    if isinstance(operator, ast.In | ast.NotIn):
        is_text = isinstance(right, Term)
        found = (
            texts.contains(right, left) if is_text else many.is_among(_term(left), _items(right))
        )
        return found if isinstance(operator, ast.In) else negation(found)
    if type(operator) not in _MARKS:
        raise _lacks("a test for None")
    return compare(_term(left), _MARKS[type(operator)], _term(right))


def _look_up(table: dict[Any, Any], key: Any, otherwise: Any = None) -> Term:
    terms = {each: _term(value) for each, value in table.items()}
    found = otherwise or failure(next(iter(terms.values()), key).sort)
    for each, value in reversed(terms.items()):
        found = choose(compare(_term(key), "=", term_of(each)), value, _term(found))
    return _term(found)


def _method(subject: Any, name: str) -> Callable[..., Any]:
    methods: Mapping[str, Callable[..., Any]] = {}
    if isinstance(subject, dict):
        methods = {
            "get": lambda table, key, otherwise=None: _look_up(
                table, key, otherwise or term_of(None)
            ),
            "keys": _items,
            "values": lambda table: written_out([*table.values()]),
        }
    elif isinstance(subject, Items):
        methods = {
            "index": lambda items, wanted: many.position_of(items, _term(wanted)),
            "count": lambda items, x: many.count(items, lambda e: compare(_term(e), "=", _term(x))),
        }
    elif isinstance(subject, Term):
        methods = texts.METHODS if subject.sort == "text" else {"weekday": dates.weekday}
    if name not in methods:
        raise _lacks(f".{name}()")
    return partial(methods[name], subject)


def _length(value: Any) -> Term:
    return value.length if isinstance(value, Table) else many.count(_items(value))


def _statistic(name: str, *given: Any) -> Term:
    return many.statistic(name, _items(given[0]) if len(given) == 1 else written_out(given))


def _numbered(items: Any, start: Any = None) -> Items:
    first = need(start or term_of(0), "whole")
    source = _items(items)
    return many.zipped(Items(source.length, lambda position: numbers.add(position, first)), source)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **numbers.FUNCTIONS,
    **{name: partial(_statistic, theirs) for name, theirs in _STATISTICS.items()},
    "prod": lambda items: many.statistic("PRODUCT", _items(items)),
    "sum": lambda items, start=0: numbers.add(many.total(_items(items)), start),
    "fsum": lambda items: many.total(_items(items)).but(sort="number", known=UNKNOWN, tail=None),
    "any": lambda items: many.holds_for_any(_items(items), _truth),
    "all": lambda items: many.holds_for_all(_items(items), _truth),
    "len": _length,
    "range": many.counting,
    "zip": lambda first, *others: many.zipped(*map(_items, (first, *others))),
    "enumerate": _numbered,
    "reversed": lambda items: many.reverse(_items(items)),
    "list": _items,
    "tuple": _items,
    "set": texts.different_letters,
    "bool": _truth,
    "str": lambda value: texts.written(value),
    "defined": lambda value: negation(call("ISERROR", "truth", _term(value))),
    "date": dates.date,
    "timedelta": dates.timedelta,
}
