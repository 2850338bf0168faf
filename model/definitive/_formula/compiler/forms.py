"""The forms that have rules of their own: `lambda`, `prev`, `table`, `chart` and the what-ifs."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from definitive._formula.backticks import unparse
from definitive._formula.code import (
    Term,
    arithmetic,
    function_of,
    helper_call,
    metered,
    numbered,
    packed,
)
from definitive._formula.compiler.calls import Calls
from definitive._formula.parse import parse, span_of, tidy, too_deep
from definitive._formula.runtime import cells, library, special_forms
from definitive._formula.runtime.functions import Code, Lambda
from definitive._formula.scope import BOUND, ROW, Scope
from definitive._workspace import ABOUT
from definitive.values._charts import KINDS

# It would take longer to remember one of these than to work it out again.
_NOT_WORTH_A_MEMO = (ast.Constant, ast.Name, ast.Slice, ast.Starred, ast.FormattedValue)
# Each memo's code is a lambda, and Python cannot nest very many. So a part with more memos than
# this inside it is translated again without them: its own memo is enough.
_MOST_MEMOS_IN_ONE = 8
_LONGEST_SIMPLE = 200
_NO_COLUMN = "prev takes the name of a column of this table, and then `first`."
_USAGE = {
    "prev": "prev(column, first) or prev(column, first, by=12), where `first` serves when there is "
    "no such row",
    "table": "table(month in range(12)) or table(data). Add each further column by itself, as in "
    "plan.extra is 0",
    "chart": 'chart(x, y) or chart(x, y, other, kind="bar")',
    "what_if": "what_if(result, name=value)",
    "goal_seek": "goal_seek(payment, 1500, by=rate), perhaps with between=(0, 1)",
}


@dataclass(frozen=True, slots=True)
class Facts:
    """What was learnt of a formula in translating it.

    Each field is a copy of an attribute of `Names`, `Compiler` or `Translation`, and is explained
    where their `__init__` sets it. A place in the formula is given here as an offset in its text.
    """

    paths: frozenset[str] = frozenset()
    columns: tuple[str, ...] = ()
    same_row: frozenset[str] = frozenset()
    missing: frozenset[str] = frozenset()
    targets: frozenset[str] = frozenset()
    called: Mapping[str, int] = field(default_factory=dict)
    pending_errors: tuple[tuple[int, str], ...] = ()
    has_forms: bool = False
    memos: int = 0
    # If it is all one call of `table`: the name of its one given column, or "" if it takes data.
    table_of: str | None = None


class Translation(Calls):
    """One formula's tree, translated."""

    def __init__(self, text: str, shadowed: frozenset[str], scope: Scope, tree: ast.expr) -> None:
        super().__init__(text, shadowed, scope)
        self._tree = tree
        self._makes_memos = scope.is_column and type(self) is Translation
        # The observables that its what-ifs ask about.
        self.targets: set[str] = set()
        self.table_of: str | None = None
        # Whether it uses any of the forms in this file.
        self.has_forms = False
        # In a column: how many of its parts are the same in every row.
        self._memos = 0
        try:
            self.code = self._begin(tree).code
        except RecursionError:
            raise too_deep() from None

    def _begin(self, tree: ast.expr) -> Term:
        return self._translate(tree)

    def function(self) -> Callable[..., Any]:
        """The formula by itself, as a function of the graph and the node that it defines."""
        reads = (f"s{n} = node.sources[{n}].value" for n in range(len(self.sources)))
        lines = ["meter = graph.meter", *reads, f"return {self.code}"]
        return function_of("graph, node", lines, self.constants)

    def facts(self) -> Facts:
        return Facts(
            frozenset(self.paths),
            tuple(self.columns),
            frozenset(self.same_row),
            frozenset(self.missing),
            frozenset(self.targets),
            {name: span_of(self._text, tree)[0] for name, tree in self.called.items()},
            tuple(
                (span_of(self._text, tree)[0], message) for tree, message in self.pending_errors[:1]
            ),
            self.has_forms,
            self._memos,
            self.table_of,
        )

    def _translate(self, tree: ast.expr) -> Term:
        if not self._makes_memos or isinstance(tree, _NOT_WORTH_A_MEMO):
            return super()._translate(tree)
        return self._once(partial(super()._translate, tree))

    def _once(self, translate: Callable[[], Term]) -> Term:
        """In a column, a part that is the same in every row gets a `Memo`, and so runs only once.

        That is a part which uses neither the row nor the variable of a comprehension around it.
        """
        start, outer = len(self._uses), {"row", *self._locals.values()}
        memos, constants = self._memos, len(self.constants)
        term = translate()
        if not self._makes_memos or not outer.isdisjoint(self._uses[start:]):
            return term
        if self._memos - memos > _MOST_MEMOS_IN_ONE:
            self._makes_memos, self._memos = False, memos
            del self.constants[constants:]
            term, self._makes_memos = translate(), True
        memo, self._memos = f"m{self._memos}", self._memos + 1
        code = f"({memo}.value if {memo}.is_known else {memo}.find(meter, lambda: {term}))"
        if term.quick:
            return replace(term, code=code, checked=code)
        # Until the memo is known its value is None, which fails the test for quick code.
        value = f"{memo}.value" * self._is_quick
        return Term(code, value, code, (value,), term.is_single)

    # The forms

    def _by_kind(self, tree: ast.expr) -> Term:
        match tree:
            case ast.Lambda():
                form: Callable[[Any], Term] = self._lambda
            case ast.Call(ast.Name("table")) if self._scope.table and self._defines_rows(tree):
                form = self._table  # Even if an observable called `table` has since been added.
            case ast.Call(ast.Name("prev")) if not self._scope.is_column:
                return self._call(tree)
            case ast.Call(ast.Name(name)) if self._is_builtin(name, library.FORMS):
                form = getattr(self, f"_{name}")
            case ast.Call():
                return self._call(tree)
            case _:
                return super()._by_kind(tree)
        self.has_forms = True
        return form(tree)

    def _defines_rows(self, tree: ast.expr) -> bool:
        return tree is self._tree and not self._scope.is_column

    def _arguments(self, tree: Any, needed: str, optional: str = "") -> Iterator[Any]:
        """The arguments of a form, by position or by keyword, and None for one that is left out."""
        names = [*needed.split(), *optional.split()]
        given = dict(zip(names, tree.args, strict=False)) | {k.arg: k.value for k in tree.keywords}
        is_whole = len(given) == len(tree.args) + len(tree.keywords)
        is_known = set(needed.split()) <= given.keys() <= set(names)
        if not (is_whole and is_known) or any(isinstance(a, ast.Starred) for a in tree.args):
            self._misused(tree)
        return map(given.get, names)

    def _misused(self, tree: Any) -> None:
        self._refuse(tree, f"Write {_USAGE[tree.func.id]}.")

    def _prev(self, tree: ast.Call) -> Term:
        named, first, by = self._arguments(tree, "column first", "by")
        column, table = self._path(named) or ("", "")
        if isinstance(named, ast.Name):
            column = self._column_called(named.id)
        elif table == self._scope.table:
            self._note_root(named)
        else:  # `plan.closing` will be no error if `plan` turns out to be this very table.
            self.pending_errors.append((named, _NO_COLUMN))
        distance = 1 if by is None else _literal(by)
        if distance is not ... and (type(distance) not in (int, float) or not _is_step(distance)):
            self._refuse(by, "by is how many rows up to look: a whole number from 1.")
        if self._role(column) != "column":
            return self._missing(column)
        self.cell_mentions[tree] = column
        row, start = self._row(), self._translate(first)
        if distance is ...:  # `by` is no constant, so it is worked out as the formula runs.
            step = self._translate(by)
            return helper_call(cells.above, self._cells(column), row, step, f"lambda: {start}")
        if distance > 1:
            up = self._constant(int(distance))
            earlier = self._needed(f"{self._cells(column)}[{row} - {up}]")
            return Term(f"({earlier} if {row} >= {up} else {start})")
        cell = self._needed(self._cell_above(column))
        if not (cell.quick and start.quick):
            return Term(f"({cell} if {row} else {start})")
        quick = f"({cell.quick} if {row} else {start.quick})"
        term = arithmetic(quick, f"({cell.checked} if {row} else {start.checked})", [cell, start])
        return replace(term, is_single=False)

    def _table(self, tree: ast.Call) -> Term:
        if tree.keywords:
            self._misused(tree)
        [given] = self._arguments(tree, "rows")
        name, values = named_values(given)
        if isinstance(given, ast.Compare) and not name:
            self._refuse(given, "Only one name goes before `in`. For more columns, give it data.")
        if tree is self._tree:
            self.table_of = name
        if not name:
            return metered(special_forms.table, self._translate(given))
        if column := self._whole_column(values):
            return metered(special_forms.table_of_cells, self._constant(name), column)
        return metered(special_forms.table_over, self._constant(name), self._items(values)[0])

    def _chart(self, tree: ast.Call) -> Term:
        options = {option.arg: option.value for option in tree.keywords}
        kind = options.pop("kind", ast.Constant("line"))
        given = [*((None, each) for each in tree.args), *options.items()]
        is_spread = None in options or any(isinstance(a, ast.Starred) for a in tree.args)
        if is_spread or len(given) < 2:
            self._misused(tree)
        if isinstance(kind, ast.Constant) and str(kind.value).strip().lower() not in KINDS:
            self._refuse(kind, f"There is no such chart. The kinds are {', '.join(KINDS)}.")
        series = []
        for place, (keyword, values) in enumerate(given):
            path, table = self._path(values) or ("", "")
            for described in filter(None, (path, table)):
                self._source(described + ABOUT)
            own = path.removeprefix(f"{table}." if table else self._scope.home)
            name = keyword or own or ("x" if place == 0 else unparse(values)[:40])
            facts = [self._constant(name), self._constant(path), self._constant(not keyword)]
            series.append(packed([*facts, self._whole_column(values) or self._translate(values)]))
        return metered(special_forms.chart, self._translate(kind), *series)

    def _what_if(self, tree: ast.Call) -> Term:
        if len(tree.args) != 1 or isinstance(tree.args[0], ast.Starred):
            self._misused(tree)
        question, pairs = self._question(tree.args[0]), []
        for name, value in self._suppositions(tree):
            pairs.append(packed([self._constant(self._scope.home + name), self._translate(value)]))
        return metered(special_forms.what_if, question, packed(pairs))

    def _suppositions(self, tree: ast.Call) -> Iterator[tuple[str, ast.expr]]:
        for option in tree.keywords:
            if option.arg is not None:
                self.roots.add(option)
                yield option.arg, option.value
                continue
            names = [*map(_literal, getattr(option.value, "keys", [None]))]
            if not all(isinstance(name, str) for name in names):
                self._refuse(option.value, 'Write out each name here: **{"plan.extra[11]": 5}.')
            self.roots.update(option.value.keys)  # type: ignore[attr-defined]
            yield from zip(names, option.value.values, strict=True)  # type: ignore[attr-defined]

    def _goal_seek(self, tree: ast.Call) -> Term:
        target, goal, by, between = self._arguments(tree, "target goal by", "between")
        question, span = self._question(target), between or ast.Constant(None)
        return metered(
            special_forms.goal_seek,
            question,
            self._translate(goal),
            self._by(by),
            self._translate(span),
        )

    def _by(self, tree: ast.expr) -> Term:
        """The name of what a goal seek varies."""
        match tree:
            case ast.Constant(str(name)):
                self.roots.add(tree)
                return self._constant(self._scope.home + name)
            case ast.Name(name) if column := self._column_for(name):
                return helper_call(special_forms.cell_name, self._constant(column), self._row())
            case ast.Subscript(column, row) if not isinstance(_literal(row), str):
                return helper_call(special_forms.cell_name, self._by(column), self._translate(row))
        if path := self._path(tree):
            self._note_root(tree)
            return self._constant(path[0])
        if not isinstance(tree, ast.Attribute | ast.Subscript):
            self._refuse(tree, "by names what is to be varied: an observable, or a cell.")
        # It may name a cell of a table that does not exist yet. Translating it notes that name, so
        # that this formula is read again when the table is made.
        self._translate(tree)
        return self._constant(self._scope.home + ast.unparse(tree))

    # Parts that are compiled by themselves

    def _lambda(self, tree: ast.Lambda) -> Term:
        given = tree.args
        names = tuple(each.arg for each in given.args)
        if given.posonlyargs or given.vararg or given.kwonlyargs or given.kwarg:
            self._refuse(tree, "A function here has plain parameters, with no * or /.")
        if len(set(names)) < len(names):
            self._refuse(tree, "This function has two parameters of one name. Rename one.")
        code = self._subformula(_Function, tree.body, names)
        values = packed([self._captured(name) for name in code.names])
        return metered(Lambda, self._constant(code), values, packed(self._all(given.defaults)))

    def _question(self, tree: ast.expr) -> Term:
        """The first argument of `what_if` or `goal_seek`, which is to run in a fork."""
        code = self._subformula(_Question, tree, ())
        self.tracked = True
        for name in code.names:
            if not name.startswith(BOUND):
                self.targets.add(name)
                # A formula may ask what its own value would be, but cannot be its own source.
                if name != self._scope.itself:
                    self._source(name)
        values = [self._captured(name) for name in code.names if name.startswith(BOUND)]
        return helper_call(special_forms.Question, self._constant(code), packed(values))

    def _subformula(
        self, kind: type[_Subformula], tree: ast.expr, parameters: tuple[str, ...]
    ) -> Code:
        bound = self._scope.bound.union(self._locals)
        scope = replace(self._scope, bound=bound, may_be_faults=frozenset(self._may_be_faults))
        inner = kind(self._text, self._shadowed, scope, tree, parameters, self._depth)
        self.builtins |= inner.builtins
        self.paths |= inner.paths
        self.roots |= inner.roots
        self.missing |= inner.missing
        self.targets |= inner.targets
        self.pending_errors += inner.pending_errors
        self.called = inner.called | self.called
        self.mentions |= inner.mentions
        if kind is _Function:
            self.cell_mentions |= inner.cell_mentions
        return inner.compiled()

    def _captured(self, name: str) -> str:
        """The code, in this formula, for a value that one of its subformulas reads."""
        if not name.startswith(BOUND):
            return self._source(name)
        if name == ROW:
            return self._row()
        key = name.removeprefix(BOUND)
        return self._local(key) if key.isidentifier() else self._cell(key)


class _Subformula(Translation):
    """A part of a formula that runs later, or elsewhere, and so has its own list of sources."""

    def __init__(
        self,
        text: str,
        shadowed: frozenset[str],
        scope: Scope,
        tree: ast.expr,
        parameters: tuple[str, ...],
        depth: int = 0,
    ) -> None:
        self._parameters, self._outer_depth = parameters, depth
        super().__init__(text, shadowed, scope, tree)

    def _begin(self, tree: ast.expr) -> Term:
        self._locals = {name: f"x{place}" for place, name in enumerate(self._parameters)}
        self._may_be_faults -= self._locals.keys()
        self._depth = self._outer_depth
        return self._translate(tree)

    def _defines_rows(self, tree: ast.expr) -> bool:
        return False

    def _row(self) -> str:
        return self._source(ROW)

    def compiled(self) -> Code:
        parameters = "".join(f", x{place}" for place in range(len(self._parameters)))
        lines = [f"{numbered('s', len(self.sources))} = values", f"return {self.code}"]
        function = function_of(f"values, meter{parameters}", lines, self.constants)
        text, names = unparse(self._tree), tuple(self.sources)
        is_simple = not self.tracked and len(text) <= _LONGEST_SIMPLE
        return Code(text, self._shadowed, self._scope, self._parameters, names, function, is_simple)


class _Function(_Subformula):
    """The body of a lambda. In a column, it is given the cells of its row."""

    def _cell(self, column: str) -> str:
        return self._source(BOUND + column)

    def _prev(self, tree: ast.Call) -> Term:
        self._refuse(tree, "prev cannot be inside a lambda. Give it a column of its own.")


class _Question(_Subformula):
    """What a what-if asks for, or one cell by itself. The columns that it reads are sources."""

    def _cells(self, column: str) -> str:
        return self._needed(self._source(column)).code

    def _cell(self, column: str) -> str:
        return f"{self._cells(column)}[{self._row()}]"

    def _cell_above(self, column: str) -> str:
        return f"{self._cells(column)}[{self._row()} - 1]"


def _literal(tree: ast.expr | None) -> Any:
    """The value of a constant, perhaps with a minus sign, or else `...`."""
    match tree:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
            return -number
    return ...


def _is_step(number: float) -> bool:
    return number >= 1 and number % 1 == 0


def named_values(tree: ast.expr) -> tuple[str, ast.expr]:
    """The two sides of `NAME in FORMULA`, or else no name and the whole tree.

    Python reads `n in a or b` as `(n in a) or b`, but we want all that follows `in`. So the name is
    taken out of the leftmost operand, and the rest is put together again.
    """
    match tree:
        case ast.Compare(ast.Name(name), [ast.In()], [values]):
            return name, values
        case ast.IfExp(test, body, orelse):
            name, values = named_values(body)
            return name, ast.copy_location(ast.IfExp(test, values, orelse), tree)
        case ast.BoolOp(op, [first, *rest]):
            name, values = named_values(first)
            return name, ast.copy_location(ast.BoolOp(op, [values, *rest]), tree)
    return "", tree


def code_of(text: str, shadowed: frozenset[str], scope: Scope, parameters: tuple[str, ...]) -> Code:
    """The body of a lambda that has been saved or pickled, compiled again."""
    text = tidy(text)
    return _Function(text, shadowed, scope, parse(text), parameters).compiled()


def code_for_a_row(text: str, shadowed: frozenset[str], scope: Scope) -> Code:
    """A formula whose sources include the number of its row, and whole columns for their cells."""
    return _Question(text, shadowed, scope, parse(text), ()).compiled()
