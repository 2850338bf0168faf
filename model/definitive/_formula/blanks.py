"""Finding the blank that stopped a formula.

Python says only that it met a NoneType. So that formulas need no check as they run, we work out
afterwards which of the things that this one needs are blank.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from definitive._formula.backticks import unparse
from definitive._formula.compiler.forms import Translation
from definitive._formula.runtime.library import NUMBER_TESTS
from definitive._formula.runtime.statistics import STATISTICS
from definitive._workspace import Workspace
from definitive.errors import LimitError, _BlankError

# The cells that a column's formula reads. It is None for any other formula.
Columns = Mapping[str, Sequence[Any]] | None

_MOST_NAMED = 3
_TAKE_BLANKS = frozenset({*STATISTICS, *NUMBER_TESTS, "bool", "chart", "defined", "len", "str"})
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Use(NamedTuple):
    """A place where a formula needs an observable, a column or a cell to have a value."""

    name: str
    text: str
    # "cell" in this row, "above" by `prev`, at an "index", or else the "whole" of an observable.
    way: str
    # The formula of the index, or of how many rows up `prev` looks.
    position: Any = None


def is_about_none(error: Exception) -> bool:
    return isinstance(error, TypeError | AttributeError) and "NoneType" in str(error)


def uses_in(tree: ast.expr, read: Translation, compiled: Callable[[ast.expr], Any]) -> list[Use]:
    parents = {part: whole for whole in ast.walk(tree) for part in ast.iter_child_nodes(whole)}
    found: dict[ast.expr, Use] = {}
    for part, column in read.cell_mentions.items():
        if isinstance(part, ast.Call):
            by = [*part.args[2:], *(each.value for each in part.keywords if each.arg == "by")]
            found[part] = Use(column, unparse(part), "above", compiled([*by, ast.Constant(1)][0]))
        else:
            found[part] = Use(column, unparse(part), "cell")
    for part, name in read.mentions.items():
        holder = parents.get(part)
        is_indexed = isinstance(holder, ast.Subscript) and not isinstance(holder.slice, ast.Slice)
        if isinstance(holder, ast.Subscript) and holder.value is part and is_indexed:
            found[holder] = Use(name, unparse(holder), "index", compiled(holder.slice))
        else:
            found[part] = Use(name, unparse(part), "whole")
    in_order = sorted(found, key=lambda part: (part.lineno, part.col_offset))
    return [found[part] for part in in_order if not _takes_a_blank(parents.get(part), part)]


def _takes_a_blank(whole: ast.AST | None, part: ast.expr) -> bool:
    match whole:
        case ast.BoolOp(_, values):
            return part is not values[-1]
        case ast.IfExp(test) | ast.UnaryOp(ast.Not(), test):
            return part is test
        case ast.Compare(_, ops):
            return not any(isinstance(op, _ORDERINGS) for op in ops)
        case ast.Call(ast.Name(name)):
            return name in _TAKE_BLANKS
    return False


def blame(
    error: Exception, uses: list[Use], graph: Workspace, columns: Columns, row: int
) -> Exception:
    blanks: dict[str, Use] = {}
    for use in uses:
        if blank := _blank_in(use, graph, columns, row):
            blanks.setdefault(blank, use)
    if not blanks:
        return error
    *others, last = [*blanks][:_MOST_NAMED]
    named = f"{', '.join(others)} and {last} are" if others else f"{last} is"
    blank, use = next(iter(blanks.items()))
    text = "x" if use.way == "whole" and blank != use.name else use.text
    blamed = _BlankError(
        f"{named} blank. To count a blank as 0, write ({text} or 0); "
        f"to step around it, test whether {text} is None."
    )
    blamed.holder = use.name
    return blamed


def _blank_in(use: Use, graph: Workspace, columns: Columns, row: int) -> str | None:
    is_by_row = use.way in ("cell", "above")
    cells: Any = (columns or {}).get(use.name) if is_by_row else graph.node(use.name).value
    if not isinstance(cells, list | tuple):
        return use.name if cells is None and not is_by_row else None
    with suppress(IndexError, TypeError, ValueError):
        if use.way == "cell":
            place = row
        elif (position := use.position and _value_of(use.position, graph, columns, row)) is None:
            place = next((n for n, cell in enumerate(cells) if cell is None), len(cells))
        else:
            place = row - int(position) if is_by_row else range(len(cells))[position]
        return f"{use.name}[{place}]" if place >= 0 and cells[place] is None else None
    return None


def _value_of(formula: Any, graph: Workspace, columns: Columns, row: int) -> Any:
    """None if it cannot be worked out by itself, as when it reads the variable of a loop."""
    if formula.tracked or not all(name in graph.nodes for name in formula.names):
        return None
    try:
        return formula.value_in_row(graph, columns or {}, row)
    except LimitError:
        raise
    except Exception:
        return None
