"""Python's operators, methods and functions, on any value that a formula may have."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from definitive._workbooks.formulas import dates, folds, numbers, texts
from definitive._workbooks.formulas import items as many
from definitive._workbooks.formulas.items import Items, written_out
from definitive._workbooks.formulas.logic import (
    after,
    as_term,
    choose,
    compare,
    every,
    filled,
    if_blank,
    is_blank,
    need,
    negation,
    truth,
)
from definitive._workbooks.formulas.terms import (
    UNKNOWN,
    Digits,
    Inexact,
    Term,
    call,
    failure,
    term_of,
)

_MARKS = {ast.Eq: "=", ast.NotEq: "<>", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
ARITHMETIC: dict[type, tuple[str, Callable[[Any, Any], Term]]] = {
    ast.Add: ("+", numbers.add),
    ast.Sub: ("-", numbers.subtract),
    ast.Mult: ("*", numbers.multiply),
    ast.Div: ("/", numbers.divide),
    ast.FloorDiv: ("//", numbers.floor_divide),
    ast.Mod: ("%", numbers.remainder),
    ast.Pow: ("**", numbers.power),
}
_STATISTICS = {"min": "MIN", "max": "MAX", "mean": "AVERAGE", "median": "MEDIAN", "stdev": "STDEV"}
_JOINABLE = ({"list"}, {"tuple"}, {"tuple", "slice"})


@dataclass(frozen=True)
class Table:
    """A whole table, of which a formula can ask only the length."""

    length: Term


def constant(value: Any) -> Any:
    """A value that has no cell, to be written into the formulas that read it."""
    if type(value) is dict:
        return {key: constant(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset) and len(value) <= many.MOST_WRITTEN_OUT:
        listed = written_out([*map(constant, value)])
        return replace(listed, is_ordered=isinstance(value, list | tuple), kind=kind_of(value))
    return term_of(value)


def kind_of(value: Any) -> many.Kind:
    return "list" if type(value) is list else "tuple" if type(value) is tuple else "other"


def lacks(what: str) -> Inexact:
    return Inexact(f"A spreadsheet has no exact match for {what}.")


def as_items(value: Any) -> Items:
    if isinstance(value, dict):
        return as_items(constant([*value][: many.MOST_WRITTEN_OUT + 1]))
    return value if isinstance(value, Items) else texts.letters(value)


def as_truth(value: Any) -> Term:
    return folds.is_not_empty(value) if isinstance(value, Items) else truth(value)


def operate(left: Any, operator: ast.operator, right: Any) -> Any:
    mark, arithmetic = ARITHMETIC[type(operator)]
    if mark == "+" and isinstance(left, Items) and isinstance(right, Items):
        if {left.kind, right.kind} not in _JOINABLE:
            raise lacks("adding whole columns, or lists of different kinds")
        return replace(many.chained(left, right), kind="list" if left.kind == "list" else "tuple")
    sorts = as_term(left).sort, as_term(right).sort
    if "blank" in sorts:
        return failure("blank")
    if "date" in sorts or "days" in sorts:
        return dates.operate(left, mark, right)
    if "text" in sorts and mark == "+":
        return texts.join(left, right)
    if "text" in sorts and mark == "*":
        return texts.repeat(left, right) if sorts[0] == "text" else texts.repeat(right, left)
    return arithmetic(left, right)


def logic(is_and: bool, values: list[Any]) -> Term:
    """Python gives one of the operands, which need not be a truth."""
    *firsts, result = terms = [*map(as_term, values)]
    if all(term.sort == "truth" and not term.may_be_blank for term in terms):
        return every(terms, is_and)
    for term in reversed(firsts):
        if is_and:
            result = choose(truth(term), result, term)
        elif term.may_be_blank and term.sort in ("whole", "number") and result.known == 0:
            result = if_blank(term, result, lambda rest: rest)  # The usual `x or 0`, in short.
        else:
            result = choose(truth(term), _unless_blank(term), result)
    return result


def _unless_blank(term: Term) -> Term:
    return filled(term).but(may_be_no_text=False, may_be_empty=False)


def comparison(left: Any, operator: ast.cmpop, right: Any) -> Term:
    if isinstance(operator, ast.In | ast.NotIn):
        is_text = isinstance(right, Term)
        found = (
            texts.contains(right, left)
            if is_text
            else folds.is_among(as_term(left), as_items(right))
        )
        return found if isinstance(operator, ast.In) else negation(found)
    if type(operator) not in _MARKS:
        if as_term(right).known is not None:
            raise lacks("`is True` or `is False`")
        found = is_blank(as_term(left))
        return found if isinstance(operator, ast.Is) else negation(found)
    return compare(as_term(left), _MARKS[type(operator)], as_term(right))


def look_up(table: dict[Any, Any], key: Any, otherwise: Any = None) -> Term:
    terms = {each: as_term(value) for each, value in table.items()}
    found = otherwise or failure("blank")
    for each, value in reversed(terms.items()):
        found = choose(compare(as_term(key), "=", term_of(each)), value, as_term(found))
    return after([*terms.values(), otherwise], as_term(found))


def method(subject: Any, name: str) -> Callable[..., Any]:
    methods: Mapping[str, Callable[..., Any]] = {}
    if isinstance(subject, dict):
        methods = {
            "get": lambda table, key, otherwise=None: look_up(
                table, key, otherwise or term_of(None)
            ),
            "keys": as_items,
            "values": lambda table: written_out([*table.values()]),
        }
    elif isinstance(subject, Items) and subject.is_ordered:
        methods = {
            "index": lambda items, wanted: folds.position_of(items, as_term(wanted)),
            "count": lambda items, x: folds.count(
                items, lambda e: compare(as_term(e), "=", as_term(x))
            ),
        }
    elif isinstance(subject, Term) and subject.sort == "text":
        methods, subject = texts.METHODS, texts.text(subject)
    elif isinstance(subject, Term):
        methods = {"weekday": dates.weekday}
    if name not in methods:
        raise lacks(f".{name}()")
    return partial(methods[name], subject)


def _length(value: Any) -> Term:
    return value.length if isinstance(value, Table) else folds.count(as_items(value))


def _statistic(name: str, *given: Any) -> Term:
    items = as_items(given[0]) if len(given) == 1 else written_out(given)
    return folds.statistic_of_filled(name, items)


def _exact_total(items: Any) -> Term:
    found = folds.total(as_items(items))
    return found.but(sort="number", known=UNKNOWN, tail=None, digits=Digits.CLOSE)


def _numbered(items: Any, start: Any = None) -> Items:
    first = need(start or term_of(0), "whole")
    source = as_items(items)
    return many.zipped(Items(source.length, lambda position: numbers.add(position, first)), source)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **numbers.FUNCTIONS,
    **{name: partial(_statistic, theirs) for name, theirs in _STATISTICS.items()},
    "prod": lambda items: folds.statistic("PRODUCT", as_items(items)),
    "sum": lambda items, start=0: numbers.add(folds.total_of_filled(as_items(items)), start),
    "fsum": _exact_total,
    "any": lambda items: folds.holds_for_any(as_items(items), as_truth),
    "all": lambda items: folds.holds_for_all(as_items(items), as_truth),
    "len": _length,
    "range": many.counting,
    "zip": lambda first, *others: many.zipped(*map(as_items, (first, *others))),
    "enumerate": _numbered,
    "reversed": lambda items: many.reverse(as_items(items)),
    "list": lambda items: replace(as_items(items), kind="list"),
    "tuple": lambda items: replace(as_items(items), kind="tuple"),
    "set": texts.different_letters,
    "bool": as_truth,
    "str": lambda value: texts.written(value),
    "defined": lambda value: negation(call("ISERROR", "truth", as_term(value))),
    "date": dates.date,
    "timedelta": dates.timedelta,
}
