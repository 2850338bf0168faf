"""Translating a call: of the library, of a method, or of a function that an observable holds."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable
from functools import partial

from definitive._formula.code import Term, arithmetic, helper, helper_call, listed, metered
from definitive._formula.compiler.syntax import Syntax, no_method
from definitive._formula.runtime import cells, functions, library, members, operators, statistics
from definitive._workspace import ROWS


class Calls(Syntax):
    def _function(self, tree: ast.expr) -> library.Function | None:
        """The library function that `tree` names, if it names one."""
        match tree:
            case ast.Name(name) if self._is_builtin(name, library.FUNCTIONS):
                return library.FUNCTIONS[name]
            case ast.Attribute(ast.Name(module), name) if module in library.MODULES:
                return library.MODULES[module].get(name)
            case ast.Attribute(ast.Name("str"), name) if self._is_builtin("str", library.FUNCTIONS):
                return members.OF_TEXT.get(name)
        return None

    def _callback(self, tree: ast.expr) -> Term:
        """An argument such as `key=len`, where a function is not called at once."""
        if function := self._function(tree):
            return helper_call(partial, helper(function), "meter")
        self.tracked |= not isinstance(tree, ast.Constant)
        return metered(functions.callback, self._translate(tree))

    def _call(self, tree: ast.Call) -> Term:
        function = self._function(tree.func)
        if direct := self._direct_call(tree, function):
            return direct
        arguments = list(tree.args)
        first: list[Term] = []
        if function is operators.defined:
            if len(arguments) != 1 or tree.keywords or isinstance(arguments[0], ast.Starred):
                self._refuse(tree, "defined() takes one value, as in defined(x).")
            first = [Term(f"lambda: {self._translate(arguments.pop())}")]
        elif function in (library.FUNCTIONS["map"], library.FUNCTIONS["filter"]) and arguments:
            first = [self._callback(arguments.pop(0))]
        elif function in library.STREAMING and len(arguments) == 1:
            if isinstance(only := arguments[0], ast.GeneratorExp):
                first, arguments = [self._loop(only.elt, only.generators)], []
            elif column := self._whole_column(only):
                first, arguments = [helper_call(cells.whole, column)], []
        elif function is None and isinstance(named := tree.func, ast.Attribute):
            function = None if self._is_member(named) else members.METHODS.get(named.attr)
            first = [self._translate(named.value)] if function else []
        callee = helper(function) if function else self._once(partial(self._callee, tree))
        given = ["meter", *first, *self._all(arguments), *self._options(tree)]
        return Term(f"{callee}({listed(given)})")

    def _direct_call(self, tree: ast.Call, function: library.Function | None) -> Term | None:
        """Code for a call that can skip the library's checks of size and time, if this is one.

        Such a call builds nothing, and either does little or runs a loop that looks at the clock.
        """
        if tree.keywords or any(isinstance(each, ast.Starred) for each in tree.args):
            return None
        match tree.func, tree.args:
            case ast.Name("all" | "any" as name), [ast.GeneratorExp() as of] if function:
                return helper_call(getattr(builtins, name), self._loop(of.elt, of.generators))
            case ast.Name("len"), [of] if function:
                return helper_call(len, self._argument_of_len(of) or self._translate(of))
            case ast.Name("max" | "min" as name), [_, _] if function:
                return self._of_numbers(function, statistics.OF_TWO[name], tree.args)
            case ast.Name("round"), [_, ast.Constant()] if function:
                return self._of_numbers(function, round, tree.args)
            case _, [_] if function in library.OF_ONE_NUMBER:
                term = self._of_numbers(function, library.OF_ONE_NUMBER[function], tree.args)
                # A float can be rounded to an integer that is too large for quick arithmetic.
                return Term(term.code) if function in library.ROUNDING else term
            case ast.Attribute(subject, name), _ if not function and name in members.QUESTIONS:
                if self._is_member(tree.func):
                    return None
                asked = metered(members.subject_of, self._constant(name), self._translate(subject))
                return Term(f"{asked}.{name}({listed(self._all(tree.args))})")
        return None

    def _of_numbers(self, function: object, quick: object, trees: list[ast.expr]) -> Term:
        """A call of a library function, for which `quick` will do if it is given plain numbers."""
        terms = [*map(self._translate, trees)]
        if not all(term.quick for term in terms):
            return (
                helper_call(quick, *terms)
                if quick in statistics.OF_TWO.values()
                else metered(function, *terms)
            )
        checked = metered(function, *(term.checked for term in terms))
        return arithmetic(
            helper_call(quick, *(term.quick for term in terms)).code, checked.code, terms
        )

    def _argument_of_len(self, tree: ast.expr) -> Term | None:
        """For `len`: a column, faults and all; or the rows of a table, without its columns."""
        path, table = self._path(tree) or ("", "")
        if path and not table and self._role(path) == "table":
            self._note_root(tree)
            return self._needed(self._source(path + ROWS))
        return self._whole_column(tree)

    def _is_member(self, tree: ast.expr) -> bool:
        """Whether it names an observable of a part."""
        path = self._path(tree)
        return path is not None and not path[1]

    def _callee(self, call: ast.Call) -> Term:
        """Code for a function that is not in the library. Its first argument will be the meter."""
        match tree := call.func:
            case ast.Attribute() if self._is_member(tree):
                function = self._translate(tree)
            case ast.Attribute(subject, name):
                if not _is_dotted(subject) or name.startswith("_"):
                    self._refuse(tree, no_method(tree))
                self.pending_errors.append((tree, no_method(tree)))
                function = self._constant(None)
            case ast.Name(name) if name in library.WITHHELD and not self._is_local(name):
                self._refuse(tree, f"A formula cannot call {name}(). A definition in Python can.")
            case ast.Name(name):
                function = self._name(tree, is_called=True)
                if tree in self.mentions:
                    self.called.setdefault(self.mentions[tree], tree)
            case ast.Call(inner) if self._function(inner) is None:
                function = self._translate(tree)
            case ast.Lambda() | ast.Subscript():
                function = self._translate(tree)
            case _:
                self._refuse(
                    tree, "Only a function can be called. Is an operator missing after this?"
                )
        self.tracked = True
        words = getattr(tree, "id", None) or getattr(tree, "attr", "this")
        is_plain = not call.keywords and ast.Starred not in map(type, call.args)
        count = len(call.args) if is_plain else None
        return helper_call(functions.caller, self._constant(words), function, count)

    def _once(self, translate: Callable[[], Term]) -> Term:
        """A part that a column need not work out in every row. `forms.py` sees to that."""
        return translate()

    def _options(self, tree: ast.Call) -> list[str]:
        options: dict[str, str] = {}
        for option in tree.keywords:
            if option.arg is None:
                self._refuse(option.value, "A formula cannot pass **options. Name each one.")
            if option.arg in options:
                self._refuse(option.value, f"{option.arg} is given twice. Remove one.")
            translate = self._callback if option.arg == "key" else self._translate
            options[option.arg] = f"{self._constant(option.arg)}: {translate(option.value)}"
        return [f"**{{{listed([*options.values()])}}}"] if options else []


def _is_dotted(tree: ast.expr) -> bool:
    while isinstance(tree, ast.Attribute) and not tree.attr.startswith("_"):
        tree = tree.value
    return isinstance(tree, ast.Name)
