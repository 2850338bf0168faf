"""Deciding which cells get formulas, and saying why each of the others does not.

A value that is written as it stands is *stale* if some input could change it. Whatever reads it
would then give a wrong answer, and so is written as it stands too.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from definitive._engine.node import Node
from definitive._engine.order import dependents_of, reachable, sources_of
from definitive._export.formulas import items as many
from definitive._export.formulas.items import EVERY_SORT, Items
from definitive._export.formulas.operations import Table, constant
from definitive._export.formulas.terms import (
    LONGEST_FORMULA,
    UNKNOWN,
    Inexact,
    Term,
    as_sort,
    call,
    compare,
    is_broken,
    joined,
    need,
    negation,
    some,
    sort_of,
    term_of,
    unless,
)
from definitive._export.formulas.translate import Function, Parsed, translate
from definitive._export.layout import Layout
from definitive._export.places import Slot, written
from definitive._formula.formula import Formula
from definitive._model.core import Core
from definitive._notations import NOTATIONS
from definitive._tables.rules import Stored, Worked
from definitive.games._words import Word
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS
from definitive.values._text import brief

_LONGEST_LIST, _FARTHEST_ABOVE, _DEEPEST = 10_000, 400, 64
_ASSIGNED = re.compile(
    r"(?:\+\+|--|(?<!&)&|\b(?:append|insert|delete|shift)\b)\s*(\w+)"
    r"|\b(\w+)\s*(?:\[[^;]{0,200}\]\s*)?(?:[-+]?=(?!=)|\+\+|--|\bis\b)"
)


@dataclass
class _Row:
    """The view from one row of a table, or with None from any that is far enough down."""

    judge: Judge
    number: int | None = None
    # The most rows up that the formula has been seen to look.
    reach: int = 0

    def observable(self, name: str) -> Any:
        return self.judge.read(name)

    def beside(self, column: str) -> Term:
        return self.judge.slot_to_read(column).beside()

    def above(self, column: str, by: Term, first: Callable[[], Term]) -> Term:
        slot = self.judge.slot_to_read(column)
        if by.known is UNKNOWN or not 1 <= by.known <= _FARTHEST_ABOVE:
            return slot.above(by, first())
        self.reach = max(self.reach, by.known)
        is_there = self.number is None or self.number >= by.known
        return slot.beside(by.known) if is_there else first()


class Judge:
    def __init__(self, core: Core, layout: Layout) -> None:
        self._core, self._graph, self._layout, self._slots = core, core.graph, layout, layout.slots
        self._parsed = cache(Parsed.of)
        # Functions and filtered lists, which are written out in the formulas that read them.
        self._inlined: dict[str, Any] = {}
        # A column or a list with blanks, if the formula in hand has read one.
        self._mixed: str | None = None

    def decide(self) -> None:
        nodes = sorted(map(self._graph.node, self._slots), key=_turn)
        for node in nodes:
            self._begin(node, self._slots[node.name])
        self._fix_what_actions_set()
        for table in self._graph.in_order():
            if table.role == "table" and table.written and not self._rows_follow(table):
                self._fix_what_is_behind(table)
        inputs = [node for node in nodes if self._slots[node.name].state in ("input", "stale")]
        varying = set(reachable(inputs, dependents_of))
        # A column may read one that comes later, through `prev`, so go on until nothing is new.
        while [node for node in nodes if self._reconsider(node, node in varying)]:
            pass
        for name in self._layout.charts:
            self._find_series(self._graph.node(name))

    def _begin(self, node: Node, slot: Slot) -> None:
        rule = node.written
        slot.formula = " ".join((rule.text or "").split()) if rule else ""
        if rule is not None:
            slot.state = "live"
        elif isinstance(node.definition, Stored):
            table = self._graph.node(node.definition.table)
            is_typed = node.definition.content is not None or table.written is None
            slot.state = "input" if is_typed else "live" if self._rows_follow(table) else "fixed"
        elif not node.given or type(node.value) in FAULTS:
            slot.reason = "It has no value. Give it one, and export again."
        elif not slot.length:
            slot.reason = "An empty list has no cells to change."
        elif slot.is_single and (sort_of(node.value) is None or slot.sort == "any"):
            slot.reason = f"A cell cannot be an input that holds {brief(node.value, 30)}."
        elif not getattr(self._core.declared.get(node.name), "constant", False):
            slot.state = "input"

    def _fix_what_actions_set(self) -> None:
        rules = [node.definition for node in self._graph.in_order() if node.definition]
        if not any(rule.acts and rule.names for rule in rules):
            return
        for found in _ASSIGNED.finditer("\n".join(r.text or "" for r in rules if r.is_statement)):
            if (slot := self._slots.get(found[1] or found[2])) and slot.state != "stale":
                slot.state, slot.reason = "stale", "An EDEN action may set it."

    def _rows_follow(self, table: Node) -> bool:
        """Whether its rows are as many whatever the inputs, as with `r in [low, high]`."""
        rule = table.written
        if not (isinstance(rule, Formula) and rule.facts.table_of):
            return False
        parsed = self._parsed(rule).rows()
        role = self._graph.role_of(parsed.mentions.get(parsed.tree, ""))
        is_spread = any(isinstance(part, ast.Starred) for part in ast.walk(parsed.tree))
        is_listed = isinstance(parsed.tree, ast.List | ast.Tuple) and not is_spread
        return bool(rule.names) and (is_listed or role == "column")

    def _fix_what_is_behind(self, table: Node) -> None:
        for node in reachable(table.sources[:1], sources_of):
            if (slot := self._slots.get(node.name)) and (slot.state == "input" or slot.reason):
                slot.state = "stale" if slot.state == "stale" else "fixed"
                slot.reason = (
                    f"It sets the rows of {table.name}, so another value needs a new export."
                )

    # Reading

    def slot_to_read(self, name: str) -> Slot:
        slot = self._slots.get(name)
        if slot is None or slot.state == "stale":
            raise Inexact(f"It reads {name}, which is not live.")
        if slot.sort == "any" and not slot.is_single:
            self._mixed = name
        return slot

    def read(self, name: str) -> Any:
        node = self._graph.node(name)
        if node.role == "table" and type(node.value) not in FAULTS:
            return Table(term_of(len(node.value)))
        slot = self.slot_to_read(name)
        if slot.state == "live" and name in self._inlined:
            return self._inlined[name]
        if type(node.value) in FAULTS and (slot.state != "live" or not slot.is_single):
            raise Inexact(f"It reads {name}, which has no value.")
        if not slot.is_single:
            return slot.items()
        if slot.state != "live" and sort_of(node.value) is None:
            try:
                return constant(node.value)
            except Inexact:
                raise Inexact(f"It reads {name}, which is not live.") from None
        if isinstance(self._core.declared.get(name), Word) and slot.state == "input":
            return call("LOWER", "text", slot.whole(), sure=True)  # As assigning a word does.
        return slot.whole()

    # Translating

    def _reconsider(self, node: Node, varies: bool) -> bool:
        """Returns whether that is news to what reads it."""
        slot = self._slots[node.name]
        if slot.state != "live" or node.name in self._layout.charts:
            return False
        before, self._mixed = slot.sort, None
        try:
            terms = self._translate(node, slot)
            sorts = [term.sort for term in terms]
            is_sound = not FAULTS.issuperset(map(type, slot.values))
            slot.sort = joined(*sorts, *[slot.sort] * (is_sound or bool(slot.terms) or not sorts))
            slot.terms = [self._fit(slot, term) for term in terms]
        except (Inexact, RecursionError) as reason:
            slot.state, slot.terms = "stale" if varies else "fixed", []
            slot.reason = str(reason) if isinstance(reason, Inexact) else "It is nested too deeply."
            if self._mixed:
                slot.reason = f"It reads {self._mixed}, which has blanks, times or mixed values."
            slot.sort, slot.length = slot.present_sort(), len(slot.values)
            return True
        return slot.sort != before

    def _translate(self, node: Node, slot: Slot) -> list[Term]:
        rule = node.written
        if isinstance(node.definition, Stored):
            rows = self._graph.node(node.definition.table).written
            assert isinstance(rows, Formula)
            return self._listed(slot, translate(self._parsed(rows).rows(), _Row(self)))
        if not isinstance(rule, Formula):
            assert rule is not None
            language = NOTATIONS[rule.notation].TITLE
            kind = f"It is written in {language}." if rule.text else "It is a method in Python."
            raise Inexact("It is an EDEN action." if rule.acts and rule.names else kind)
        parsed, general = self._parsed(rule), _Row(self)
        value = translate(parsed, general)
        if node.role == "column":
            if type(node.value) in FAULTS:
                raise Inexact("Its table has no rows, because their formula fails.")
            # A `prev` inside another's `first` is seen only from the rows at the top.
            tops, row = [], 0
            while row < min(general.reach, slot.length):
                tops.append(translate(parsed, view := _Row(self, row)))
                general.reach, row = max(general.reach, view.reach), row + 1
            return [need(term, *EVERY_SORT) for term in (*tops, value)]
        if isinstance(value, Function):
            self._inlined[node.name] = value
            return []
        if not slot.is_single:
            return self._listed(slot, value)
        if sort_of(node.value) is None and type(node.value) not in FAULTS:
            raise Inexact(f"A cell cannot hold {brief(node.value, 30)} exactly.")
        return [need(value, *EVERY_SORT)]

    def _listed(self, slot: Slot, items: Any) -> list[Term]:
        length = items.length.known if isinstance(items, Items) and items.is_ordered else UNKNOWN
        if length is UNKNOWN or length > _LONGEST_LIST:
            raise Inexact(f"A live list needs a set length, of at most {_LONGEST_LIST:,}.")
        slot.length = length
        if not items.keeps:
            return [need(items.at(term_of(place)), *EVERY_SORT) for place in range(length)]
        self._inlined[slot.name] = items
        return [many.nth_kept(items, place) for place in range(length)]

    def _fit(self, slot: Slot, term: Term) -> Term:
        if slot.about.has_checks:
            term = unless(_breaks(slot.about, term), term)
        term = as_sort(term, slot.sort)
        text = written(term, slot.sheet)(slot.row + slot.length)
        if len(text) > LONGEST_FORMULA:
            raise Inexact("Its formula would be too long for a spreadsheet.")
        if text.count("(") > _DEEPEST and _depth(text) > _DEEPEST:
            raise Inexact("It is nested too deeply.")
        return term

    def _find_series(self, node: Node) -> None:
        """A chart is live if each of its series is a whole column or list that is."""
        slot, rule, chart = self._slots[node.name], node.written, node.value
        names: list[str | None] = [None] * (1 + len(chart.series))
        if isinstance(rule, Formula) and isinstance(tree := self._parsed(rule).tree, ast.Call):
            given = [*tree.args, *(each.value for each in tree.keywords if each.arg != "kind")]
            if getattr(tree.func, "id", "") == "chart" and "chart" not in rule.shadowed:
                names = [self._parsed(rule).mentions.get(each) for each in given]
        for name, series in zip(names, (chart.x, *chart.series), strict=True):
            found = self._slots.get(name or "")
            if found is None or found.is_single or found.state == "stale":
                slot.state, slot.reason = "stale", f"Its {series.name} is no live column or list."
            if found is None or found.is_single:
                label, about = f"{slot.label}: {series.name}", Description(format=series.format)
                found = self._layout.add(self._layout.lists, node.name, label, about, series.values)
                found.state, found.reason = "stale", slot.reason
            self._layout.charts[node.name].append(found)


def _turn(node: Node) -> tuple[int, int]:
    rule = node.definition
    return node.height, rule.place if isinstance(rule, Worked) else 0


def _breaks(about: Description, term: Term) -> Term:
    """A value that is outside its bounds or choices is a failure in the model."""
    ends = zip(about.bounds or (None, None), "<>", strict=True)
    faults = [compare(term, mark, term_of(end)) for end, mark in ends if end is not None]
    if about.whole and term.sort != "truth":
        faults.append(is_broken(need(term, "whole", "number")))
    if about.choices:
        faults.append(negation(many.is_among(term, constant(about.choices))))
    return some(faults)


def _depth(formula: str) -> int:
    depth = deepest = 0
    for mark in re.findall(r'"[^"]*"|[()]', formula):
        depth += {"(": 1, ")": -1}.get(mark, 0)
        deepest = max(deepest, depth)
    return deepest
