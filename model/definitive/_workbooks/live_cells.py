"""Deciding which cells get formulas, and saying why each of the others does not.

A value that is written as it stands is *stale* if some input could change it. Whatever reads it
would then give a wrong answer, and so is written as it stands too.
"""

from __future__ import annotations

import ast
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

from definitive._engine.node import Node
from definitive._engine.order import dependents_of, reachable, sources_of
from definitive._formula.formula import Formula
from definitive._notations import NOTATIONS
from definitive._observables.observables import Observables
from definitive._storage.set_by_code import set_by_eden, set_by_python
from definitive._tables import relations
from definitive._tables.overrides import keys_in_use
from definitive._tables.rules import Calculated, Stored
from definitive._workbooks.formulas import folds
from definitive._workbooks.formulas.budget import Budget, TooMuchError
from definitive._workbooks.formulas.items import Items
from definitive._workbooks.formulas.limits import TOO_DEEP, TOO_LONG, fault_in
from definitive._workbooks.formulas.logic import (
    as_sort,
    as_term,
    compare,
    if_blank,
    is_broken,
    need,
    negation,
    some,
    unless,
)
from definitive._workbooks.formulas.operations import Table, constant
from definitive._workbooks.formulas.terms import SUM, UNKNOWN, Digits, Inexact, Term, call, term_of
from definitive._workbooks.formulas.translate import (
    Function,
    Parsed,
    may_pass_over_a_fault,
    translate,
)
from definitive._workbooks.layout import Layout
from definitive._workbooks.slots import Slot, written
from definitive.values._descriptions import Description
from definitive.values._faults import FAULTS
from definitive.values._kinds import weight
from definitive.values._spreadsheet import readable, sort_of

UNFORESEEN = "It could not be put in a spreadsheet's terms."
_LONGEST_LIST, _FARTHEST_ABOVE, _HEAVIEST_CONSTANT = 10_000, 400, 2_000


@dataclass
class _Row:
    """The view from one row of a table, or with None from any that is far enough down."""

    cells: LiveCells
    number: int | None = None
    # The most rows up that the formula has been seen to look.
    reach: int = 0

    def observable(self, name: str) -> Any:
        return self.cells.read(name)

    def beside(self, column: str) -> Term:
        return self.cells.slot_to_read(column).beside()

    def above(self, column: str, by: Term, first: Callable[[], Term]) -> Term:
        slot = self.cells.slot_to_read(column)
        if by.known is UNKNOWN or not 1 <= by.known <= _FARTHEST_ABOVE:
            return slot.above(by, first())
        self.reach = max(self.reach, by.known)
        is_there = self.number is None or self.number >= by.known
        return slot.beside(by.known) if is_there else first()


class LiveCells:
    """Gives each slot of a layout its formulas, or else the reason why it can have none."""

    def __init__(self, observables: Observables, layout: Layout) -> None:
        self._observables, self._graph, self._layout, self._slots = (
            observables,
            observables.graph,
            layout,
            layout.slots,
        )
        self._parsed = cache(Parsed.of)
        # Functions and filtered lists, which are written out in the formulas that read them.
        self._inlined: dict[str, Any] = {}
        # What has read each name so far, and the observable whose formula is in hand.
        self._readers: dict[str, dict[Node, None]] = defaultdict(dict)
        self._current: Node | None = None
        # The tables whose rows could change, and so are of no use.
        self._unsettled: set[str] = set()
        self._budget = Budget()

    def decide(self) -> None:
        nodes = sorted(map(self._graph.node, self._slots), key=_turn)
        for node in nodes:
            self._begin(node, self._slots[node.name])
        self._allow_for_code()
        tables = [node for node in self._graph.in_order() if node.role == "table" and node.written]
        for table in tables:
            if not self._rows_follow(table):
                self._fix_the_rows(table)
        changing = [n for n in nodes if (s := self._slots[n.name]).is_open or s.state == "stale"]
        nearest = {reader for node in changing for reader in self._readers_of(node)}
        varying = {*nearest, *reachable(nearest, dependents_of)}
        # A column may read one that comes later, through `prev`, so news is passed on to readers.
        waiting = dict.fromkeys(reversed(nodes))
        while waiting:
            node, _ = waiting.popitem()
            if self._reconsider(node, node in varying):
                waiting |= self._readers.pop(node.name, {})
        for name in self._layout.charts:
            self._find_series(self._graph.node(name))

    def _readers_of(self, node: Node) -> Iterable[Node]:
        """What reads a node. Columns that read each other do so through their hidden loop."""
        is_in_a_loop = isinstance(node.definition, Calculated) and node.definition.loop_node
        return [*node.dependents, *(node.sources[:1] if is_in_a_loop else ())]

    def _begin(self, node: Node, slot: Slot) -> None:
        rule, column = node.written, node.definition
        slot.formula = " ".join((rule.text or "").split()) if rule else ""
        if isinstance(column, Stored) and column.content is None:
            table = self._graph.node(column.table)
            if table.written is not None:
                slot.settle("live" if self._rows_follow(table) else "fixed")
                return
        if rule is not None:
            is_alone = isinstance(rule, Formula) and not (rule.names or rule.facts.columns)
            slot.is_form = is_alone and node.role == "column" and slot.length > 1
            slot.settle("live")
        elif reason := self._why_no_input(node, slot):
            slot.settle("fixed", reason)
        elif not getattr(self._observables.declared.get(node.name), "constant", False):
            slot.settle("input")

    def _why_no_input(self, node: Node, slot: Slot) -> str:
        if not node.role and (not node.given or type(node.value) in FAULTS):
            return "It has no value. Give it one, and export again."
        if not node.role and not slot.length:
            return "An empty list has no cells to change."
        if odd := _beyond_a_cell(slot):
            return f"A cell cannot be an input that holds {odd}."
        readers = relations.dependents_of(self._graph, node) if slot.sort == "any" else ()
        if any(r.name in self._slots and r.name not in self._layout.charts for r in readers):
            return "A spreadsheet's formulas cannot follow times of day, or mixed values."
        return ""

    def _allow_for_code(self) -> None:
        assigned, watched = set_by_python(self._observables)
        for name, reason in (assigned | set_by_eden(self._observables)).items():
            is_table = self._graph.role_of(name) == "table"
            for node in (
                self._graph.node(name).sources[1:] if is_table else [self._graph.node(name)]
            ):
                if slot := self._slots.get(node.name):
                    slot.settle("stale", reason)
            self._unsettled |= {name} if is_table else set()
        for name, reason in watched.items():
            node = self._graph.node(name)
            self._fix([node, *reachable([node], sources_of)], reason)

    def _rows_follow(self, table: Node) -> bool:
        """Whether its rows are as many whatever the inputs, as with `r in [low, high]`."""
        rule = table.written
        if not (isinstance(rule, Formula) and rule.facts.table_of):
            return False
        if any(keys_in_use(self._graph, table.definition)):  # type: ignore[arg-type]
            return False  # An override would leave its cell along with its row's given value.
        parsed = self._parsed(rule).rows()
        role = self._graph.role_of(parsed.mentions.get(parsed.tree, ""))
        is_spread = any(isinstance(part, ast.Starred) for part in ast.walk(parsed.tree))
        is_listed = isinstance(parsed.tree, ast.List | ast.Tuple) and not is_spread
        return bool(rule.names) and (is_listed or role == "column")

    def _fix_the_rows(self, table: Node) -> None:
        """A sheet has the rows that the table has now, so nothing behind them may change."""
        behind = [*reachable(table.sources[:1], sources_of)]
        self._fix(behind, f"It sets the rows of {table.name}, so another value needs a new export.")
        stale = (n.name for n in behind if (s := self._slots.get(n.name)) and s.state == "stale")
        if name := next(stale, None):
            self._unsettled.add(table.name)
            for slot in filter(None, (self._slots.get(each.name) for each in table.sources[1:])):
                slot.settle("stale", f"Its rows follow {name}, which is not live.")

    def _fix(self, nodes: Iterable[Node], reason: str) -> None:
        for slot in filter(None, (self._slots.get(node.name) for node in nodes)):
            if slot.state != "stale" and (slot.is_open or slot.reason):
                slot.settle("fixed", reason)

    # Reading

    def slot_to_read(self, name: str) -> Slot:
        assert self._current is not None
        self._readers[name][self._current] = None
        slot = self._slots.get(name)
        if slot is None or slot.state == "stale":
            raise Inexact(f"It reads {name}, which is not live.")
        if slot.odd is not UNKNOWN and not slot.is_single:
            raise Inexact(
                f"It reads {name}, and a cell cannot hold {_beyond_a_cell(slot)} exactly."
            )
        return slot

    def read(self, name: str) -> Any:
        node = self._graph.node(name)
        if node.role == "table" and type(node.value) not in FAULTS and name not in self._unsettled:
            return Table(term_of(len(node.value)))
        slot = self.slot_to_read(name)
        if slot.state == "live" and name in self._inlined:
            return self._inlined[name]
        if type(node.value) in FAULTS and (slot.state != "live" or not slot.is_single):
            raise Inexact(f"It reads {name}, which has no value.")
        if not slot.is_single:
            return slot.items()
        if slot.state != "live" and sort_of(node.value) is None:
            with suppress(Inexact):
                if weight(node.value, _HEAVIEST_CONSTANT) <= _HEAVIEST_CONSTANT:
                    return constant(node.value)
            raise Inexact(f"It reads {name}, which is not live.")
        if (
            getattr(self._observables.declared.get(name), "is_lower_case", False)
            and slot.state == "input"
        ):
            return call("LOWER", "text", slot.whole(), sure=True)  # As assigning a word does.
        return slot.whole()

    # Translating

    def _reconsider(self, node: Node, varies: bool) -> bool:
        """Translate a formula again. Returns whether what reads it must be translated again too."""
        slot = self._slots[node.name]
        if slot.state != "live" or node.name in self._layout.charts:
            return False
        self._current = node
        try:
            with self._budget.on_a_formula(len(slot.formula)):
                terms = self._translate(node, slot)
                is_change = slot.learn(terms) if terms else False
                slot.terms = [self._fit(slot, term) for term in terms]
            return is_change
        except TooMuchError:
            reason = TOO_LONG
        except Inexact as inexact:
            reason = str(inexact)
        except RecursionError:
            reason = TOO_DEEP
        except (TypeError, AttributeError, LookupError, ArithmeticError, ValueError):
            reason = UNFORESEEN  # One odd formula must not cost the whole workbook.
        slot.settle("stale" if varies else "fixed", reason)
        return True

    def _translate(self, node: Node, slot: Slot) -> list[Term]:
        rule = node.written
        if isinstance(node.definition, Stored):
            _require_cells(slot)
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
        if isinstance(value, Function) and node.role != "column":
            self._inlined[node.name] = value
            return []
        _require_cells(slot)
        if slot.has_faults and may_pass_over_a_fault(parsed.tree):
            raise Inexact("It fails now, perhaps in an item that a spreadsheet would pass over.")
        if node.role == "column":
            if type(node.value) in FAULTS:
                raise Inexact("Its table has no rows, because their formula fails.")
            # A `prev` inside another's `first` is seen only from the rows at the top.
            tops, row = [], 0
            while row < min(general.reach, slot.length):
                tops.append(translate(parsed, view := _Row(self, row)))
                general.reach, row = max(general.reach, view.reach), row + 1
            return [*map(as_term, (*tops, value))]
        return [as_term(value)] if slot.is_single else self._listed(slot, value)

    def _listed(self, slot: Slot, items: Any) -> list[Term]:
        length = items.length.known if isinstance(items, Items) and items.is_ordered else UNKNOWN
        if length is UNKNOWN or length > _LONGEST_LIST:
            raise Inexact(f"A live list needs a set length, of at most {_LONGEST_LIST:,}.")
        slot.length, places = length, self._budget.cells(length)
        if not items.keeps:
            return [as_term(items.at(term_of(place))) for place in places]
        self._inlined[slot.name] = items
        return [folds.nth_kept(items, place) for place in places]

    def _fit(self, slot: Slot, term: Term) -> Term:
        if slot.about.has_checks:
            term = unless(_breaks(slot.about, term), term)
        term = as_sort(term, slot.sort)
        # If a formula ends by subtracting, Excel makes 0 of a tiny result, but not in brackets.
        if term.rank == SUM and term.sort == "number" and term.digits == Digits.SAME:
            term = term.but(text=f"({term.text})")
        if fault := fault_in(written(term, slot.sheet)(slot.row + slot.length)):
            raise Inexact(fault)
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
                slot.settle("stale", f"Its {series.name} is no live column or list.")
            if found is None or found.is_single:
                label, about = f"{slot.label}: {series.name}", Description(format=series.format)
                found = self._layout.add(self._layout.lists, node.name, label, about, series.values)
                found.settle("stale", slot.reason)
            self._layout.charts[node.name].append(found)


def _turn(node: Node) -> tuple[int, int]:
    rule = node.definition
    return node.height, rule.place if isinstance(rule, Calculated) else 0


def _beyond_a_cell(slot: Slot) -> str:
    """The first of its values that no cell holds exactly, if there is one."""
    return "" if slot.odd is UNKNOWN else readable(slot.odd, 30) or "such a value"


def _require_cells(slot: Slot) -> None:
    if odd := _beyond_a_cell(slot):
        raise Inexact(f"A cell cannot hold {odd} exactly.")


def _breaks(about: Description, value: Term) -> Term:
    """The test of whether a value is outside its bounds or choices, and so fails in the model."""

    def is_outside(term: Term) -> Term:
        ends = zip(about.bounds or (None, None), "<>", strict=True)
        bounds = [(end, mark) for end, mark in ends if end not in (None, math.inf, -math.inf)]
        faults = [compare(term, mark, term_of(end)) for end, mark in bounds]
        if about.whole and term.sort != "truth":
            faults.append(is_broken(need(term, "whole", "number")))
        if about.choices:
            faults.append(negation(folds.is_among(term, constant(about.choices))))
        return some(faults)

    return if_blank(value, False, is_outside) if about.allows_blank else is_outside(value)
