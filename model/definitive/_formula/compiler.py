"""From a formula's tree to a Python function, refusing whatever formulas may not do.

The tree that is compiled is a new one, built here from parts that we know. No name of the user's
survives in it: `price * count` becomes `h0(meter, s0.need(), s1.need())`, where `h0` is the guarded
multiplication, and `s0` and `s1` are the source nodes. It runs with no built-ins.
"""

from __future__ import annotations

import ast
import builtins
import math
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial
from types import CodeType, FunctionType
from typing import Any, NoReturn

from definitive._formula import library, operators
from definitive._formula.parse import error_at, quiet_file, span_of, too_deep
from definitive.values._kinds import MAX_NESTING

# Up to this length a formula has too few operations to be slow or large without a loop or a call.
_SHORT_FORMULA = 200
_SHORT_CHAIN = 16
# What may work through a large value without looking at the clock.
_WORK: dict[type, int] = {
    **dict.fromkeys([*ast.cmpop.__subclasses__(), ast.Call, ast.Subscript], 1),
    **dict.fromkeys([ast.In, ast.NotIn], 7),
}
_LIGHT = 6
_CONVERSIONS = {ord("s"): "str", ord("r"): "repr", ord("a"): "ascii"}
_REFUSALS: dict[type[ast.AST], str] = {
    ast.Lambda: "A formula cannot hold a lambda. Use a comprehension.",
    ast.NamedExpr: "A formula cannot assign. Give that part a definition of its own.",
}

# What compiled formulas can see: the helpers that they use, by names of our own making.
_HELPERS: dict[str, Any] = {"__builtins__": {}}


def _load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _helper(thing: object) -> ast.expr:
    name = f"h{id(thing)}"
    _HELPERS[name] = thing
    return _load(name)


def _metered(function: object, *args: ast.expr, keywords: Sequence[ast.keyword] = ()) -> ast.expr:
    return ast.Call(_helper(function), [_load("meter"), *args], list(keywords))


def _method(owner: str, name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(_load(owner), name, ast.Load()), list(args), [])


def _lambda(names: Sequence[str], body: ast.expr) -> ast.expr:
    arguments = [ast.arg(name) for name in names]
    return ast.Lambda(ast.arguments([], arguments, None, [], [], None, []), body)


class Translation:
    """One formula's tree, translated. Built-ins named in `shadowed` are read as observables."""

    def __init__(self, text: str, tree: ast.expr, shadowed: frozenset[str]) -> None:
        self._text = text
        self._shadowed = shadowed
        self._locals: dict[str, str] = {}
        self._depth = 0
        # The observables that it reads, in the order written, and every place where it does.
        self.sources: dict[str, str] = {}
        self.mentions: list[ast.Name] = []
        # The built-ins that it uses, or would use if no observable shadowed them.
        self.builtins: set[str] = set()
        # Whether it may call a function that an observable holds.
        self.calls = False
        try:
            self._body = self._translate(tree)
        except RecursionError:
            raise too_deep() from None

    def function(self) -> Callable[..., Any]:
        """A function of the meter and a sequence of the source nodes."""
        names = ", ".join(self.sources.values())  # They are of our own making.
        tree: Any = ast.parse(f"def formula(meter, sources): [{names}] = sources")
        tree.body[0].body.append(ast.Return(self._body))
        try:
            code = compile(ast.fix_missing_locations(tree), quiet_file(), "exec")
        except RecursionError:
            raise too_deep() from None
        except SyntaxError as error:
            raise error_at(self._text, 0, f"This is not a formula: {error.msg}.") from None
        return FunctionType(next(c for c in code.co_consts if isinstance(c, CodeType)), _HELPERS)

    def _refuse(self, tree: ast.expr, message: str) -> NoReturn:
        raise error_at(self._text, span_of(self._text, tree)[0], message)

    def _translate(self, tree: ast.expr) -> ast.expr:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise too_deep()
        translated = self._by_kind(tree)
        self._depth -= 1
        if len(self._text) > _SHORT_FORMULA and isinstance(tree, ast.Compare | ast.Subscript):
            return _metered(operators.timed, translated)
        return translated

    def _all(self, trees: Sequence[ast.expr]) -> list[ast.expr]:
        return [self._translate(tree) for tree in trees]

    def _by_kind(self, tree: ast.expr) -> ast.expr:
        go = self._translate
        match tree:
            case ast.Constant(value) if value is not ...:
                return ast.Constant(value)
            case ast.Name():
                return self._name(tree)
            case ast.BinOp():
                return self._chain(tree)
            case ast.UnaryOp(op, operand):
                return ast.UnaryOp(op, go(operand))
            case ast.BoolOp(op, values):
                return ast.BoolOp(op, self._all(values))
            case ast.Compare(left, ops, rights):
                self._check_identity(tree)
                return ast.Compare(go(left), ops, self._all(rights))
            case ast.IfExp(test, body, orelse):
                return ast.IfExp(body=go(body), test=go(test), orelse=go(orelse))
            case ast.Subscript(value, index):
                part = ast.Subscript(go(value), go(index), ast.Load())
                return _metered(operators.sliced, part) if isinstance(index, ast.Slice) else part
            case ast.Slice(lower, upper, step):
                return ast.Slice(*(part and go(part) for part in (lower, upper, step)))
            case ast.Starred(value):
                return ast.Starred(_metered(library.FUNCTIONS["list"], go(value)), ast.Load())
            case ast.List(items) | ast.Tuple(items):
                return _method("meter", "check", type(tree)(self._all(items), ast.Load()))
            case ast.Set(items):
                return _metered(library.FUNCTIONS["set"], ast.List(self._all(items), ast.Load()))
            case ast.Dict(keys, values):
                pairs = [
                    (key and go(key), go(item)) for key, item in zip(keys, values, strict=True)
                ]
                built = ast.Dict([key for key, _ in pairs], [item for _, item in pairs])
                return _method("meter", "check", built)
            case ast.ListComp(item) | ast.GeneratorExp(item):
                return _metered(operators.listed, self._loop(item, tree.generators))
            case ast.SetComp(item, clauses):
                return _metered(library.FUNCTIONS["set"], self._loop(item, clauses))
            case ast.DictComp(key, value, clauses):
                pair = ast.Tuple([key, value], ast.Load())
                return _metered(library.FUNCTIONS["dict"], self._loop(pair, clauses))
            case ast.JoinedStr(parts):
                pieces = ast.List(self._all(parts), ast.Load())
                return _metered(library.METHODS["join"], ast.Constant(""), pieces)
            case ast.FormattedValue(value, conversion, spec):
                shown = go(value)
                if conversion in _CONVERSIONS:
                    shown = _metered(library.FUNCTIONS[_CONVERSIONS[conversion]], shown)
                return _metered(operators.formatted, shown, go(spec or ast.Constant("")))
            case ast.Call():
                return self._call(tree)
            case ast.Attribute(ast.Name("math"), name) if name in library.MATH_CONSTANTS:
                return ast.Constant(library.MATH_CONSTANTS[name])
            case ast.Attribute():
                self._refuse_attribute(tree)
        self._refuse(tree, _REFUSALS.get(type(tree), "A formula cannot hold this. Remove it."))

    def _is_builtin(self, name: str, table: dict[str, Any]) -> bool:
        if name in self._locals or name not in table:
            return False
        self.builtins.add(name)
        return name not in self._shadowed

    def _name(self, tree: ast.Name) -> ast.expr:
        if tree.id in self._locals:
            return _load(self._locals[tree.id])
        if tree.id.startswith("__"):
            self._refuse(tree, "A formula cannot use a name that starts with two underscores.")
        if self._is_builtin(tree.id, library.CONSTANTS):
            return _helper(library.CONSTANTS[tree.id])
        self.mentions.append(tree)
        return _method(self.sources.setdefault(tree.id, f"s{len(self.sources)}"), "need")

    def _chain(self, tree: ast.expr) -> ast.expr:
        """`a + b + c` leans left, as deep as it is long, so walk it with a loop."""
        links = []
        while isinstance(tree, ast.BinOp):
            links.append((tree.op, tree.right))
            tree = tree.left
        result = self._translate(tree)
        steps = [(op, self._translate(right)) for op, right in reversed(links)]
        if len(steps) > _SHORT_CHAIN:
            flat = [
                x for op, right in steps for x in (_helper(operators.OPERATORS[type(op)]), right)
            ]
            return _metered(operators.fold, result, *flat)
        for op, right in steps:
            guard = operators.GUARDED.get(type(op))
            result = _metered(guard, result, right) if guard else ast.BinOp(result, op, right)
        return _method("meter", "check", result) if isinstance(result, ast.BinOp) else result

    def _check_identity(self, tree: ast.Compare) -> None:
        for op, right in zip(tree.ops, tree.comparators, strict=True):
            if isinstance(right, ast.Name) and right.id == "UNDEFINED":
                self._refuse(right, "To ask whether x has a value, write defined(x).")
            singleton = isinstance(right, ast.Constant) and isinstance(right.value, bool | None)
            if isinstance(op, ast.Is | ast.IsNot) and not singleton:
                self._refuse(
                    right, "Inside a formula `is` tests only for None. To compare, use ==."
                )

    def _loop(self, item: ast.expr, clauses: list[ast.comprehension]) -> ast.expr:
        outer, self._locals = self._locals, dict(self._locals)
        translated = []
        # Ten turns of a light loop are too short to matter, so it looks at the clock less often.
        parts = [part for tree in (item, *clauses) for part in ast.walk(tree)]
        work = sum(_WORK.get(type(part), 0) for part in parts)
        pace = "loop" if work <= _LIGHT else "each"
        for clause in clauses:
            if clause.is_async or len(clauses) > _SHORT_CHAIN:
                self._refuse(clause.target, "A formula cannot loop like this. Simplify it.")
            items = self._items(clause.iter, pace)
            target = self._target(clause.target)
            translated.append(ast.comprehension(target, items, self._all(clause.ifs), 0))
        loop = ast.GeneratorExp(self._translate(item), translated)
        self._locals = outer
        return loop

    def _items(self, tree: ast.expr, pace: str) -> ast.expr:
        """What a loop goes through. There, `zip` and `enumerate` need not make a list first."""
        match tree:
            case ast.Call(ast.Name("zip" | "enumerate" as name), [first, *rest], []):
                is_spread = any(isinstance(each, ast.Starred) for each in tree.args)
                if not is_spread and self._is_builtin(name, library.FUNCTIONS):
                    paced = _method("meter", pace, self._translate(first))
                    return ast.Call(_helper(getattr(builtins, name)), [paced, *self._all(rest)], [])
        return _method("meter", pace, self._translate(tree))

    def _target(self, tree: ast.expr) -> ast.expr:
        match tree:
            case ast.Name(name):
                return ast.Name(self._locals.setdefault(name, f"v{len(self._locals)}"), ast.Store())
            case ast.Tuple(parts) | ast.List(parts):
                return ast.Tuple([self._target(part) for part in parts], ast.Store())
            case ast.Starred(part):
                return ast.Starred(self._target(part), ast.Store())
        self._refuse(tree, "A formula cannot assign to this. Loop over a plain name.")

    def _function(self, tree: ast.expr) -> library.Function | None:
        """The library function that `tree` names, if it names one."""
        match tree:
            case ast.Name(name) if self._is_builtin(name, library.FUNCTIONS):
                return library.FUNCTIONS[name]
            case ast.Attribute(ast.Name("math"), name):
                return library.MATH.get(name)
            case ast.Attribute(ast.Name("str"), name) if self._is_builtin("str", library.FUNCTIONS):
                return library.METHODS.get(name)
        return None

    def _callback(self, tree: ast.expr) -> ast.expr:
        """An argument such as `key=len`: the one place where a function is not called at once."""
        if function := self._function(tree):
            return ast.Call(_helper(partial), [_helper(function), _load("meter")], [])
        self.calls |= not isinstance(tree, ast.Constant)
        return self._translate(tree)

    def _call(self, tree: ast.Call) -> ast.expr:
        function = self._function(tree.func)
        if len(self._text) <= _SHORT_FORMULA and (direct := self._direct_call(tree, function)):
            return direct
        arguments = list(tree.args)
        first: list[ast.expr] = []
        if function is operators.defined:
            if len(arguments) != 1 or tree.keywords or isinstance(arguments[0], ast.Starred):
                self._refuse(tree, "defined() takes one observable, as in defined(x).")
            first = [_lambda([], self._translate(arguments.pop()))]
        elif function in (library.FUNCTIONS["map"], library.FUNCTIONS["filter"]) and arguments:
            first = [self._callback(arguments.pop(0))]
        elif function in library.STREAMING and len(arguments) == 1:
            if isinstance(loop := arguments[0], ast.GeneratorExp):
                first, arguments = [self._loop(loop.elt, loop.generators)], []
        elif function is None:
            function, first = self._callee(tree.func)
        rest = self._all(arguments)
        return _metered(function, *first, *rest, keywords=[self._option(k) for k in tree.keywords])

    def _direct_call(self, tree: ast.Call, function: library.Function | None) -> ast.expr | None:
        """A call that needs no guard, since it builds nothing and its work is bounded or paced."""
        if tree.keywords or any(isinstance(each, ast.Starred) for each in tree.args):
            return None
        match tree.func, tree.args:
            case ast.Name("all" | "any" | "max" | "min" | "sum" as name), [
                ast.GeneratorExp() as of
            ]:
                if function:
                    loop = self._loop(of.elt, of.generators)
                    call = ast.Call(_helper(getattr(builtins, name)), [loop], [])
                    return _method("meter", "check", call) if name == "sum" else call
            case (ast.Name("max" | "min" as name), [_, _, *_]) | (ast.Name("len" as name), _):
                if function:
                    return ast.Call(_helper(getattr(builtins, name)), self._all(tree.args), [])
            case ast.Attribute(subject, name), _ if not function and name in library.QUESTIONS:
                asked = _metered(library.subject_of, ast.Constant(name), self._translate(subject))
                return ast.Call(ast.Attribute(asked, name, ast.Load()), self._all(tree.args), [])
        return None

    def _callee(self, tree: ast.expr) -> tuple[library.Function, list[ast.expr]]:
        match tree:
            case ast.Attribute(subject, name) if name in library.METHODS:
                return library.METHODS[name], [self._translate(subject)]
            case ast.Attribute():
                self._refuse_attribute(tree)
            case ast.Name(name) if name in library.WITHHELD:
                self._refuse(tree, f"A formula cannot call {name}(). A definition in Python can.")
            case ast.Name(name):
                self.calls = True
                return operators.call, [ast.Constant(name), self._name(tree)]
        self._refuse(tree, "Only a function can be called. Is an operator missing after this?")

    def _option(self, option: ast.keyword) -> ast.keyword:
        if option.arg is None:
            self._refuse(option.value, "A formula cannot pass **options. Name each one.")
        translate = self._callback if option.arg == "key" else self._translate
        return ast.keyword(option.arg, translate(option.value))

    def _refuse_attribute(self, tree: ast.Attribute) -> NoReturn:
        known = [*library.METHODS, *library.MATH, *library.MATH_CONSTANTS]
        if tree.attr.startswith("format"):
            remedy = 'Use an f-string, such as f"{total:.2f}".'
        elif (
            isinstance(tree.value, ast.Name) and tree.attr not in known and hasattr(math, tree.attr)
        ):
            remedy = "Formulas have the math functions of Python 3.11, wherever they run."
        elif tree.attr in library.METHODS or tree.attr in library.MATH:
            remedy = "Only string methods and math functions have a dot, and they must be called."
        elif close := get_close_matches(tree.attr, known, n=1, cutoff=0.75):
            remedy = f"Did you mean .{close[0]}?"
        else:
            remedy = "Only string methods and math functions have a dot."
        self._refuse(tree, f"A formula cannot use .{tree.attr} here. {remedy}")
