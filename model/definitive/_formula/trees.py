"""Pieces of the tree that a formula is translated into, and the function that it becomes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType
from typing import Any

from definitive._formula.parse import error_at, quiet_file, too_deep

# What compiled formulas can see: the helpers that they use, by names of our own making.
_HELPERS: dict[str, Any] = {"__builtins__": {}}


def load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def helper(thing: object) -> ast.expr:
    """It is kept for ever, so it must not be something made for one formula."""
    name = f"h{id(thing)}"
    _HELPERS[name] = thing
    return load(name)


def plain(function: object, *args: ast.expr) -> ast.expr:
    return ast.Call(helper(function), list(args), [])


def metered(function: object, *args: ast.expr, keywords: Sequence[ast.keyword] = ()) -> ast.expr:
    return ast.Call(helper(function), [load("meter"), *args], list(keywords))


def method(owner: str, name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(load(owner), name, ast.Load()), list(args), [])


def item(of: ast.expr, index: ast.expr) -> ast.expr:
    return ast.Subscript(of, index, ast.Load())


def packed(items: Sequence[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def lambda_of(names: Sequence[str], body: ast.expr) -> ast.expr:
    arguments = [ast.arg(name) for name in names]
    return ast.Lambda(ast.arguments([], arguments, None, [], [], None, []), body)


def function_of(
    text: str, head: str, body: ast.expr, things: Sequence[object]
) -> Callable[..., Any]:
    """`head` is a `def`, in names of our own making. Its last parameter is given `things`."""
    tree: Any = ast.parse(head)
    tree.body[0].body.append(ast.Return(body))
    try:
        module = compile(ast.fix_missing_locations(tree), quiet_file(), "exec")
    except RecursionError:
        raise too_deep() from None
    except SyntaxError as error:
        raise error_at(text, 0, f"This is not a formula: {error.msg}.") from None
    code = next(each for each in module.co_consts if isinstance(each, CodeType))
    return FunctionType(code, _HELPERS, argdefs=(tuple(things),))
