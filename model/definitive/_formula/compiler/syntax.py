"""Translating operators, literals and comprehensions, and refusing what formulas may not do."""

from __future__ import annotations

import ast
import builtins
import math
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from definitive._formula.backticks import unparse
from definitive._formula.code import Term, arithmetic, helper, helper_call, listed, metered, packed
from definitive._formula.compiler.names import Names
from definitive._formula.parse import too_deep
from definitive._formula.runtime import cells, library, members, operators
from definitive._formula.scope import Scope
from definitive._limits.meter import FEW
from definitive.values._kinds import MAX_NESTING

# A longer formula may have so many comparisons and slices that each must look at the clock.
_SHORT_FORMULA = 200
# A longer run of operators is worked out by a loop, since Python cannot nest calls very deeply.
_SHORT_CHAIN = 16
# These operations may work through a large value without looking at the clock. A comprehension is
# *light* if the costs of those in it add up to little, and so one `in` is enough to make it heavy.
_COSTS: dict[type, int] = {
    **dict.fromkeys([*ast.cmpop.__subclasses__(), ast.Call, ast.Subscript], 1),
    **dict.fromkeys([ast.In, ast.NotIn], 7),
}
_MOST_COST_OF_A_LIGHT_LOOP = 6
_SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    **{ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"},
}
_EQUALITIES: dict[type, object] = {ast.Eq: operators.equal, ast.NotEq: operators.unequal}
# Which operands must be single values, and not whole columns. For other comparisons it is both.
_SINGLE_SIDES: dict[type, Sequence[int]] = {ast.In: [0], ast.NotIn: [0], ast.Is: [], ast.IsNot: []}
_CONVERSIONS = {ord("s"): "str", ord("r"): "repr", ord("a"): "ascii"}
_UNDERSCORED = "A formula cannot use .{}, which starts with an underscore."


class Syntax(Names):
    """Translates all of Python's own syntax but calls."""

    def __init__(self, text: str, shadowed: frozenset[str], scope: Scope) -> None:
        super().__init__(text, shadowed, scope)
        self._depth = 0
        # Whether the formula may read observables that it does not name, as it does when it calls
        # a function that an observable holds. Those sources are found as it runs.
        self.tracked = False
        # The observables that it calls, and where.
        self.called: dict[str, ast.expr] = {}
        # Errors that depend on what a name stands for: `a.b(...)` is wrong unless `a` is a part. If
        # it is one, the formula is translated again. `Formula.require_sure` raises those that stay.
        self.pending_errors: list[tuple[ast.expr, str]] = []

    def _translate(self, tree: ast.expr) -> Term:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep()
        term = self._by_kind(tree)
        self._depth -= 1
        is_long = len(self._text) > _SHORT_FORMULA
        if is_long and not term.quick and isinstance(tree, ast.Compare | ast.Subscript):
            return metered(operators.timed, term)
        return term

    def _all(self, trees: Sequence[ast.expr]) -> list[Term]:
        return [*map(self._translate, trees)]

    def _by_kind(self, tree: ast.expr) -> Term:
        go = self._translate
        match tree:
            case ast.Name():
                return self._name(tree)
            case ast.Constant(value) if value is not ...:
                return self._constant(value)
            case ast.BinOp():
                return self._chain(tree)
            case ast.UnaryOp(op, operand):
                symbol, term = _SYMBOLS[type(op)], go(operand)
                if term.quick and symbol != "not":
                    return arithmetic(
                        f"({symbol}{term.quick})", f"({symbol}{term.checked})", [term]
                    )
                return Term(f"({symbol} {term})")
            case ast.BoolOp(op, values):
                return Term("(" + f" {_SYMBOLS[type(op)]} ".join(map(str, self._all(values))) + ")")
            case ast.Compare():
                return self._comparison(tree)
            case ast.IfExp(test, body, orelse):
                return Term(f"({go(body)} if {go(test)} else {go(orelse)})")
            case ast.Attribute(ast.Name("math"), name) if name in library.MATH_CONSTANTS:
                return self._constant(library.MATH_CONSTANTS[name])
            case ast.Attribute() | ast.Subscript() if path := self._path(tree):
                if column := self._whole_column(tree):
                    return metered(cells.column_of, self._constant(unparse(tree)), column)
                return self._observable(tree, path[0])
            case ast.Subscript(value, index) if column := self._whole_column(value):
                named = self._constant(unparse(value))
                return metered(cells.cell_of, named, column, self._index(index))
            case ast.Subscript(value, ast.Slice() as index):
                subject, ends = _indexable(go(value)), map(go, _ends_of(index))
                cut = metered(operators.sliced, f"{subject}[{':'.join(map(str, ends))}]")
                return Term(cut.code, is_single=True)
            case ast.Subscript(value, index):
                return Term(f"{_indexable(go(value))}[{go(index)}]")
            case ast.Slice():
                return helper_call(slice, *self._all(_ends_of(tree)))
            case ast.Starred(value):
                return Term(f"*{metered(library.FUNCTIONS['list'], go(value))}")
            case ast.List(items):
                return _list_or_tuple(self._all(items), lambda codes: f"[{listed(codes)}]")
            case ast.Tuple(items):
                return _list_or_tuple(self._all(items), packed)
            case ast.Set(items):
                return metered(library.FUNCTIONS["set"], f"[{listed(self._all(items))}]")
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                entries = [f"{go(key)}: {go(v)}" if key else f"**{go(v)}" for key, v in pairs]
                return Term(f"meter.check({{{listed(entries)}}})")
            case ast.ListComp(each) | ast.GeneratorExp(each):
                return metered(operators.listed, self._loop(each, tree.generators))
            case ast.SetComp(each, clauses):
                return metered(library.FUNCTIONS["set"], self._loop(each, clauses))
            case ast.DictComp(key, value, clauses):
                pair = ast.Tuple([key, value], ast.Load())
                return metered(library.FUNCTIONS["dict"], self._loop(pair, clauses))
            case ast.JoinedStr(parts):
                return metered(members.OF_TEXT["join"], "''", f"[{listed(self._all(parts))}]")
            case ast.FormattedValue(value, conversion, spec):
                shown = go(value)
                if conversion in _CONVERSIONS:
                    shown = metered(library.FUNCTIONS[_CONVERSIONS[conversion]], shown)
                return metered(operators.formatted, shown, go(spec) if spec else "''")
            case ast.Attribute(value, name):
                self._check_member(tree)
                self.tracked = True
                return metered(members.member, go(value), self._constant(name))
            case ast.NamedExpr():
                self._refuse(
                    tree, "A formula cannot assign. Give that part a definition of its own."
                )
        self._refuse(tree, "A formula cannot hold this. Remove it.")

    def _index(self, tree: ast.expr) -> Term:
        """What stands in the brackets after a column."""
        # `t.x[t.y == 3]` chooses rows in pandas. Here it would give row 0 or 1, so it must fail.
        if isinstance(tree, ast.Compare):
            return self._comparison(tree, may_equate_columns=False)
        return self._translate(tree)

    def _chain(self, tree: ast.expr) -> Term:
        """The tree of `a + b + c + ...` is as deep as it is long, so we walk it with a loop."""
        links = []
        while isinstance(tree, ast.BinOp):
            links.append((type(tree.op), tree.right))
            tree = tree.left
        left = self._translate(tree)
        steps = [(op, self._translate(right)) for op, right in reversed(links)]
        if len(steps) > _SHORT_CHAIN:
            flat = [f"{helper(operators.OPERATORS[op])}, {right}" for op, right in steps]
            return metered(operators.fold, left, *flat)
        for op, right in steps:
            operator = operators.OPERATORS[op]
            if left.quick and right.quick and op in _SYMBOLS:
                checked = metered(operator, left.checked, right.checked).code
                left = arithmetic(
                    f"({left.quick} {_SYMBOLS[op]} {right.quick})", checked, [left, right]
                )
            else:
                left = Term(metered(operator, left, right).code, is_single=True)
        return left

    def _comparison(self, tree: ast.Compare, *, may_equate_columns: bool = True) -> Term:
        self._check_identity(tree)
        ops, operands = [*map(type, tree.ops)], self._all([tree.left, *tree.comparators])
        may_be_columns = {n for n, operand in enumerate(operands) if not operand.is_single}

        def joined(codes: list[str]) -> str:
            links = (f"{_SYMBOLS[op]} {code}" for op, code in zip(ops, codes[1:], strict=True))
            return f"({codes[0]} {' '.join(links)})"

        def checked(codes: list[str]) -> str:
            if may_be_columns and may_equate_columns and ops[0] in _EQUALITIES and len(ops) == 1:
                return helper_call(_EQUALITIES[ops[0]], *codes).code
            sides = {n + side for n, op in enumerate(ops) for side in _SINGLE_SIDES.get(op, (0, 1))}
            for n in sides & may_be_columns:
                codes[n] = helper_call(operators.single, codes[n]).code
            return joined(codes)

        if all(operand.quick for operand in operands) and _SINGLE_SIDES.keys().isdisjoint(ops):
            quick = joined([operand.quick for operand in operands])
            return arithmetic(quick, checked([operand.checked for operand in operands]), operands)
        return Term(checked([operand.code for operand in operands]), is_single=True)

    def _check_identity(self, tree: ast.Compare) -> None:
        for op, right in zip(tree.ops, tree.comparators, strict=True):
            if isinstance(right, ast.Name) and right.id == "UNDEFINED":
                self._refuse(right, "To ask whether x has a value, write defined(x).")
            singleton = isinstance(right, ast.Constant) and isinstance(right.value, bool | None)
            if isinstance(op, ast.Is | ast.IsNot) and not singleton:
                self._refuse(
                    right, "Inside a formula `is` tests only for None. To compare, use ==."
                )

    def _loop(self, each: ast.expr, clauses: list[ast.comprehension]) -> Term:
        """Code for a generator that gives the items of a comprehension."""
        outer = self._locals, self._may_be_faults
        self._locals, self._may_be_faults = dict(self._locals), set(self._may_be_faults)
        translated = []
        # `meter.each` looks at the clock for every item, and `meter.loop` for every ten. That is
        # often enough for a light loop.
        parts = [part for tree in (each, *clauses) for part in ast.walk(tree)]
        work = sum(_COSTS.get(type(part), 0) for part in parts)
        pace = "loop" if work <= _MOST_COST_OF_A_LIGHT_LOOP else "each"
        for clause in clauses:
            if clause.is_async or len(clauses) > _SHORT_CHAIN:
                self._refuse(clause.target, "A formula cannot loop like this. Simplify it.")
            items, may_be_fault = self._items(clause.iter, pace)
            translated.append(f"for {self._target(clause.target, may_be_fault)} in {items}")
            translated += [f"if {test}" for test in self._all(clause.ifs)]
        loop = Term(f"({self._translate(each)} {' '.join(translated)})")
        self._locals, self._may_be_faults = outer
        return loop

    def _items(self, tree: ast.expr, pace: str = "") -> tuple[Term, bool]:
        """What a loop goes through, and whether that may hold the faults of a column.

        `pace` names the method of the meter that is to look at the clock, if any is. Elsewhere
        `zip` and its like make a list, so that it can be measured, but a paced loop needs none.
        """
        match tree:
            case ast.Call(ast.Name("zip" | "enumerate" | "reversed" as name), [first, *rest], []):
                is_spread = any(isinstance(each, ast.Starred) for each in tree.args)
                if not is_spread and self._is_builtin(name, library.FUNCTIONS):
                    inner = [self._items(first, "" if name == "reversed" else pace)]
                    inner += [self._items(each) for each in rest]
                    found = helper_call(getattr(builtins, name), *(items for items, _ in inner))
                    if name == "reversed":
                        found = Term(f"meter.{pace}({found})") if pace else helper_call(list, found)
                    elif not pace:
                        found = metered(library.FUNCTIONS["list"], found)
                    return found, any(may_be_fault for _, may_be_fault in inner)
        if isinstance(tree, ast.Subscript) and isinstance(tree.slice, ast.Slice):
            whole = self._whole_column(tree.value)
            column = whole and Term(f"{whole}[{self._translate(tree.slice)}]")
        else:
            column = self._whole_column(tree)
        items = column or self._translate(tree)
        return Term(f"meter.{pace}({items})") if pace else items, bool(column)

    def _target(self, tree: ast.expr, may_be_fault: bool) -> str:
        match tree:
            case ast.Name(name):
                (self._may_be_faults.add if may_be_fault else self._may_be_faults.discard)(name)
                return self._locals.setdefault(name, f"x{len(self._locals)}")
            case ast.Tuple(parts) | ast.List(parts):
                return packed([self._target(part, may_be_fault) for part in parts])
            case ast.Starred(part):
                return f"*{self._target(part, may_be_fault)}"
        self._refuse(tree, "A formula cannot assign to this. Loop over a plain name.")

    def _check_member(self, tree: ast.Attribute) -> None:
        if tree.attr.startswith("_"):
            self._refuse(tree, _UNDERSCORED.format(tree.attr))
        if isinstance(tree.value, ast.Name) and tree.value.id == "math":
            is_function = tree.attr in library.MATH
            message = f"math.{tree.attr} is a function, so it must be called."
            self.pending_errors.append((tree, message if is_function else no_method(tree)))


def _ends_of(tree: ast.Slice) -> list[ast.expr]:
    return [end or ast.Constant(None) for end in (tree.lower, tree.upper, tree.step)]


def _list_or_tuple(items: list[Term], bracketed: Callable[[Sequence[object]], str]) -> Term:
    """A list or a tuple that is written out. Its size is checked, unless it is a few numbers."""
    if len(items) > FEW or not all(item.quick for item in items):
        return Term(f"meter.check({bracketed(items)})", is_single=True)
    checked = f"meter.check({bracketed([item.checked for item in items])})"
    quick = arithmetic(bracketed([item.quick for item in items]), checked, items)
    return Term(quick.code, is_single=True)


def _indexable(subject: Term) -> str:
    """Code for what comes before a `[`. Python's own containers are indexed as they are."""
    if not subject.quick.isidentifier():
        return metered(members.indexable, subject).code
    name, other = subject.quick, metered(members.indexable, subject.checked)
    return f"({name} if type({name}) in {helper(members.INDEXED_PLAINLY)} else {other})"


def no_method(tree: ast.Attribute) -> str:
    known = [*members.METHODS, *library.MATH, *library.MATH_CONSTANTS]
    if tree.attr.startswith("_"):
        return _UNDERSCORED.format(tree.attr)
    if tree.attr.startswith("format"):
        remedy = 'Use an f-string, such as f"{total:.2f}".'
    elif isinstance(tree.value, ast.Name) and tree.attr not in known and hasattr(math, tree.attr):
        remedy = "Formulas have the math functions of Python 3.11, wherever they run."
    elif tree.attr in library.MATH:
        remedy = f"Write {tree.attr}(...) around the value."
    elif close := get_close_matches(tree.attr, known, n=1, cutoff=0.75):
        remedy = f"Did you mean .{close[0]}?"
    else:
        remedy = "It has only a few methods, such as those of strings. A @definition can call any."
    return f"A formula cannot use .{tree.attr} here. {remedy}"
