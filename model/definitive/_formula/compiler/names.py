"""What a name in a formula means: a loop's variable, a cell, a built-in or an observable."""

from __future__ import annotations

import ast
from collections.abc import Container
from typing import Any, NoReturn

from definitive._formula.code import Term, helper, helper_call, metered
from definitive._formula.parse import error_at, span_of
from definitive._formula.runtime import cells, library
from definitive._formula.scope import BOUND, Scope
from definitive._workspace import ROWS, is_hidden
from definitive.values._data import tidy_heading
from definitive.values._kinds import SCALARS

# A formula with more characters than this gets only checked code. Quick code would make it much
# longer to compile, and Python lets no other thread run while it compiles.
_LONGEST_QUICK = 1_000


class Names:
    """Built-ins named in `shadowed` are read as observables."""

    def __init__(self, text: str, shadowed: frozenset[str], scope: Scope) -> None:
        self._text, self._shadowed, self._scope = text, shadowed, scope
        self._roles = dict(scope.roles)
        self._is_quick = len(text) <= _LONGEST_QUICK
        # The values of k0, k1 and so on.
        self.constants: list[Any] = []
        self._locals: dict[str, str] = {}
        # The locals that take their values from a column, and so may hold a fault.
        self._may_be_faults = set(scope.may_be_faults)
        # The observables that it reads, in the order written, and every place where it does.
        self.sources: dict[str, str] = {}
        self.mentions: dict[ast.expr, str] = {}
        # The first word of each observable's name, as `plan` is of `plan.extra`, whether or not the
        # formula reads its value. Renaming needs these.
        self.roots: set[ast.AST] = set()
        # The columns that it reads cell by cell, and those of them that it reads in its own row.
        self.columns: dict[str, int] = {}
        self.same_row: set[str] = set()
        self.cell_mentions: dict[ast.expr, str] = {}
        # The built-ins that it uses, or would use if no observable shadowed them.
        self.builtins: set[str] = set()
        # The names that would change its meaning by becoming, or ceasing to be, a table, a column
        # or a part.
        self.paths: set[str] = set()
        # The columns that it names, which their tables do not have.
        self.missing: set[str] = set()
        # For finding the parts that are the same in every row: each use of the row or of a local.
        self._uses: list[str] = []

    def _refuse(self, tree: ast.expr, message: str) -> NoReturn:
        raise error_at(self._text, span_of(self._text, tree)[0], message)

    def _is_local(self, name: str) -> bool:
        return name in self._locals or name in self._scope.bound

    def _is_builtin(self, name: str, among: Container[str]) -> bool:
        if self._is_local(name) or name not in among:
            return False
        # In `mean is mean(marks)`, the formula can hardly mean itself.
        if name in library.CALLABLE and self._scope.home + name == self._scope.itself:
            return True
        self.builtins.add(name)
        return name not in self._shadowed

    def _role(self, path: str) -> str:
        self.paths.add(path)
        return self._roles.get(path, "")

    def _column_for(self, name: str) -> str | None:
        """The column whose cell a bare name is."""
        if not self._scope.is_column or self._is_local(name):
            return None
        path = self._column_called(name)
        return path if path != self._scope.itself and self._role(path) == "column" else None

    def _column_called(self, word: str) -> str:
        """A heading such as "unit price" is spelt `unit_price`, unless a column has that name."""
        word = word if word.isidentifier() else tidy_heading(word)
        path, spaced = (f"{self._scope.table}.{key}" for key in (word, word.replace("_", " ")))
        return spaced if not self._role(path) and self._role(spaced) else path

    def _path(self, tree: ast.expr) -> tuple[str, str] | None:
        """The observable that a tree names, if it names one; and its table, if it has one."""
        keys = []
        while not isinstance(tree, ast.Name):
            match tree:
                case ast.Attribute(holder, key) if not key.startswith("_"):
                    keys.append(key)
                case ast.Subscript(holder, ast.Constant(str(key))):
                    keys.append(tidy_heading(key))
                case _:
                    return None
            tree = holder
        path, table = self._scope.home + tree.id, ""
        if self._is_local(tree.id) or tree.id.startswith("__"):
            return None
        # With `month is table(month in ...)`, `month` is a cell, and `month.sales` a column.
        if self._column_for(tree.id) and not (keys and self._role(f"{path}.{keys[-1]}")):
            return None
        for key in reversed(keys):
            if table or not key or (role := self._role(path)) not in ("table", "part"):
                return None
            path, table = f"{path}.{key}", path if role == "table" else ""
        return path, table

    # Reading

    def _source(self, name: str) -> str:
        return self.sources.setdefault(name, f"s{len(self.sources)}")

    def _constant(self, value: Any) -> Term:
        if value is None or type(value) is bool:
            return Term(repr(value), is_single=True)
        name = f"k{len(self.constants)}"
        self.constants.append(value)
        is_number = type(value) is float or (type(value) is int and value.bit_length() < 54)
        return Term(name, name * (is_number and self._is_quick), name, is_single=True)

    def _needed(self, value: str) -> Term:
        """A value that the formula cannot do without. A fault here becomes the formula's value."""
        checked = metered(cells.need, value).code
        if not (self._is_quick and value.isidentifier()):
            return Term(checked)
        code = f"({value} if type({value}) in {helper(SCALARS)} else {checked})"
        return Term(code, value, checked, (value,))

    def _observable(self, tree: ast.expr, name: str) -> Term:
        self.mentions[tree] = name
        self._note_root(tree)
        return self._needed(self._source(name))

    def _note_root(self, tree: ast.expr) -> None:
        while isinstance(tree, ast.Attribute | ast.Subscript):
            tree = tree.value
        self.roots.add(tree)

    def _whole_column(self, tree: ast.expr) -> Term | None:
        """The column that a tree names, if it names one. Its cells may be faults."""
        path, table = self._path(tree) or ("", "")
        if not table:
            return None
        if self._role(path) == "column":
            return self._observable(tree, path)
        self.missing.add(path)
        self._note_root(tree)
        return helper_call(cells.absent, self._needed(self._source(table + ROWS)))

    def _name(self, tree: ast.Name, *, is_called: bool = False) -> Term:
        name = tree.id
        if self._is_local(name):
            local = self._local(name)
            checked = (
                helper_call(cells.sound_item, local).code if name in self._may_be_faults else local
            )
            return Term(checked, local * self._is_quick, checked, (local,))
        if name.startswith("__"):
            self._refuse(tree, "A formula cannot use a name that starts with two underscores.")
        if not is_called and (column := self._column_for(name)):
            self.cell_mentions[tree] = column
            return self._needed(self._cell(column))
        if not name.isidentifier():
            return self._in_backticks(tree)
        if self._is_builtin(name, library.CONSTANTS):
            return self._constant(library.CONSTANTS[name])
        return self._observable(tree, self._scope.home + name)

    def _in_backticks(self, tree: ast.Name) -> Term:
        name = self._scope.home + tree.id
        if is_hidden(tree.id) or tree.id.startswith(BOUND) or not tree.id.isprintable():
            # No observable has such a name, but a column that is yet to come may.
            return self._missing(name)
        if self._role(name) == "column":
            return metered(cells.column_of, self._constant(name), self._observable(tree, name))
        return self._observable(tree, name)

    def _missing(self, column: str) -> Term:
        self.missing.add(column)
        return helper_call(cells.sound, self._constant(library.CONSTANTS["UNDEFINED"]))

    def _local(self, name: str) -> str:
        if name not in self._locals:
            return self._source(BOUND + name)
        self._uses.append(self._locals[name])
        return self._locals[name]

    # In a column. These give a cell whether it is a fault or not.

    def _row(self) -> str:
        self._uses.append("row")
        return "row"

    def _column(self, column: str) -> int:
        return self.columns.setdefault(column, len(self.columns))

    def _cells(self, column: str) -> str:
        """A column's cells, as far as they have been worked out."""
        return f"c{self._column(column)}"

    def _cell(self, column: str) -> str:
        self.same_row.add(column)
        self._uses.append("row")
        return f"v{self._column(column)}"

    def _cell_above(self, column: str) -> str:
        return f"p{self._column(column)}"
