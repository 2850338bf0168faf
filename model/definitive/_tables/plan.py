"""Working out which definitions a table's nodes should have after a change to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain

from definitive._engine.node import Definition, Node
from definitive._formula.formula import Formula
from definitive._tables.calculation import Member
from definitive._tables.groups import groups, neighbourhood
from definitive._tables.rules import Calculated, Column, Content, Loop, Stored, WholeTable, whole_of
from definitive._workspace import LOOP, ROWS, Workspace, owner_of
from definitive.errors import ScriptError


class Plan:
    """One table, as it is to be. This reads the graph, and changes nothing in it."""

    def __init__(self, graph: Workspace, whole: WholeTable, changes: Mapping[str, Content]) -> None:
        self._graph, self._table, self._changes = graph, whole.table, changes
        self._before = before = whole_of(graph, whole.table) or WholeTable(whole.table)
        is_regiven = whole.given != before.given
        given = set(whole.given) if is_regiven or len(changes) > 1 else whole.given
        # The columns that may come or go, and those that do.
        self._moved = dict.fromkeys([*(whole.given + before.given) * is_regiven, *changes])
        had = set(before.columns) if len(self._moved) > 1 else before.columns
        stays = {key: key in given or self._content(key) is not None for key in self._moved}
        self.came = [key for key, is_there in stays.items() if is_there and key not in had]
        self.went = [key for key, is_there in stays.items() if not is_there and key in had]
        self._is_column = {self._name(key): is_there for key, is_there in stays.items()}
        # Made in this order, since that is the order in which they are shown.
        new = (self._table, *map(self._name, self.came))
        self.nodes: dict[str, Node] = {name: graph.node(name) for name in new}

        columns = self._in_order(whole.given, is_regiven)
        self.is_reshaped = columns != before.columns or whole_of(graph, self._table) is None
        self.only_gains_columns = columns[: len(before.columns)] == before.columns
        rows = whole.formula and whole.formula.within(graph, self._role_of).require_sure()
        kept = before.names[1:] if self.only_gains_columns else ()
        names = self._table + ROWS, *kept, *map(self._name, columns[len(kept) :])
        self.whole = replace(
            whole, formula=rows, columns=columns, headings=before.headings, names=names
        )
        self._members: dict[str, Member] = {}
        self._old_loops: dict[str, None] = {}

    def _name(self, key: str) -> str:
        return f"{self._table}.{key}"

    def _content(self, key: str) -> Content:
        if key in self._changes:
            return self._changes[key]
        column = self._graph.definition_of(self._name(key))
        return column.content if isinstance(column, Column) else None

    def _role_of(self, name: str) -> str:
        if name in self._is_column:
            return "column" if self._is_column[name] else ""
        return "table" if name == self._table else self._graph.role_of(name)

    def _serial(self, name: str) -> int:
        return (self.nodes.get(name) or self._graph.node(name)).serial

    def _in_order(self, given: tuple[str, ...], is_regiven: bool) -> tuple[str, ...]:
        """The given columns, and then the others in the order in which they were first named."""

        def serial(key: str) -> int:
            return self._serial(self._name(key))

        before = self._before.columns
        if not is_regiven and not self.went:
            ends = [*map(serial, (*before[len(given) :][-1:], *self.came))]
            if ends == sorted(ends):
                return (*before, *self.came) if self.came else before
        others = {*before, *self.came}.difference(given, self.went)
        return (*given, *sorted(others, key=serial))

    def definitions(self, stale: Iterable[str]) -> dict[str, Definition]:
        """For the table, and for each node whose definition may differ from what it has."""
        graph, table = self._graph, self._table
        keys = dict.fromkeys([*self._moved, *stale, *self._mentioning([*self.came, *self.went])])
        wanted: dict[str, Definition] = {}
        headings: dict[str, tuple[str | None, str | None]] = {}
        shared = graph.subject.own_description(table).format
        for key in keys:
            if self._role_of(name := self._name(key)) != "column":
                headings[key] = None, None
                continue
            content, about = self._content(key), graph.subject.own_description(name)
            checks = about if about.has_checks else None
            headings[key] = about.label, about.format or (None if content is None else shared)
            if isinstance(content, Formula):
                graph.meter.read(len(content.text))  # A wide table is no endless loop.
                formula = content.within(graph, self._role_of).require_sure()
                self._require_same_meaning(key, content, formula)
                self._members[name] = Member(name, formula, checks)
            else:
                wanted[name] = Stored(table, key, content, checks)
        wanted.update(self._loops([*map(self._name, keys)]))
        old = self._before.headings
        if any(look != old.get(key, (None, None)) for key, look in headings.items()):
            merged = {**old, **headings}
            for key in [key for key, look in headings.items() if look == (None, None)]:
                del merged[key]
            self.whole = replace(self.whole, headings=merged)
        is_as_before = self.whole == self._before
        return wanted | {table: self._before if is_as_before else self.whole}

    def spare(self) -> list[str]:
        """The nodes that are to go, unless they have been given a definition."""
        absent = (name for name, is_there in self._is_column.items() if not is_there)
        return [*absent, *self._old_loops]

    def _mentioning(self, keys: list[str]) -> Iterator[str]:
        """The columns in whose formulas a name may mean something else, as these come or go."""
        names, start = {self._name(key) for key in keys}, len(self._table) + 1
        for node in self.nodes[self._table].sources if names and self._before.columns else ():
            if type(rule := node.definition) is Calculated and not names.isdisjoint(
                rule.content.facts.paths
            ):
                yield rule.content.scope.itself[start:]

    def _require_same_meaning(self, key: str, old: Formula, new: Formula) -> None:
        """New data may not turn a name from an observable into a cell, or the other way."""
        before, rows = self._before, self.whole.formula
        is_new_data = bool(before.given) and self.whole.given != before.given
        if not is_new_data or key in self._changes or (rows and rows.facts.table_of):
            return
        for was, now in () if self._graph.subject.is_replacing else self._new_meanings(old, new):
            raise ScriptError(
                f"With this data in {self._table}, {self._name(key)} would read {now} in place of "
                f"{was}. Rename one of the two, or change that formula first."
            )

    def _new_meanings(self, old: Formula, new: Formula) -> Iterator[tuple[str, str]]:
        inside = self._table + "."
        for name in sorted({*old.names} ^ {*new.names}):
            if owner_of(name) == name and not name.startswith(inside) and self._graph.given(name):
                ways = f"the observable {name}", f"the column {name.rpartition('.')[2]}"
                yield ways if name in old.names else ways[::-1]
        for name in sorted(old.builtins ^ new.builtins):
            ways = f"the built-in {name}", f"the column {name}"
            yield ways if name in old.builtins else ways[::-1]
        for name in old.facts.columns:  # `unit_price` reads `unit price`, unless there are both.
            twin = name.removeprefix(inside).replace(" ", "_")
            if twin in self.came and name not in new.facts.columns and self._role_of(name):
                yield f"the column {name.removeprefix(inside)}", f"the column {twin}"

    # Loops

    def _member(self, name: str) -> Member | None:
        if name in self._members:
            return self._members[name]
        rule = None if name in self._is_column else self._graph.definition_of(name)
        return rule.loop.members[rule.place] if isinstance(rule, Calculated) else None

    def _old_group(self, name: str) -> tuple[Member, ...]:
        rule = self._graph.definition_of(name)
        return rule.loop.members if isinstance(rule, Calculated) else ()

    def _loops(self, changed: list[str]) -> Iterator[tuple[str, Definition]]:
        """A loop can come apart, or form, only at a column that has changed."""
        seeds = dict.fromkeys(changed)
        for fellows in {id(each): each for each in map(self._old_group, changed)}.values():
            seeds.update(dict.fromkeys(member.name for member in fellows))
        near = sorted(neighbourhood(seeds, self._reads, self._readers()), key=self._serial)
        members = {name: member for name in near if (member := self._member(name))}
        redone = [group for group in groups(members) if not seeds.keys().isdisjoint(group)]
        for name in chain(seeds, *redone):
            if isinstance(old := self._graph.definition_of(name), Calculated) and old.loop_node:
                self._old_loops[old.loop_node] = None
        for group in redone:
            loop = Loop(self._table, tuple(members[name] for name in group))
            # An equal loop has been compiled already.
            if (
                isinstance(old := self._graph.definition_of(group[0]), Calculated)
                and old.loop == loop
            ):
                loop = old.loop
            if node := group[0] + LOOP if len(group) > 1 else None:
                yield node, loop
            for place, name in enumerate(group):
                yield name, Calculated(self._table, loop.members[place].formula, loop, place, node)

    def _reads(self, name: str) -> Iterable[str]:
        return member.formula.facts.columns if (member := self._member(name)) else ()

    def _readers(self) -> Callable[[str], Iterator[str]]:
        """A way to find the columns that read one, and perhaps a few that no longer do."""
        anew: defaultdict[str, list[str]] = defaultdict(list)
        for name in self._members:
            for column in self._reads(name):
                anew[column].append(name)

        def readers(name: str) -> Iterator[str]:
            yield from anew.get(name, ())
            for node in self._graph.node(name).dependents:
                if (
                    isinstance(rule := node.definition, Calculated | Loop)
                    and rule.table == self._table
                ):
                    yield node.name.removesuffix(LOOP)
            if group := self._old_group(name):  # Its columns have no edges between them.
                yield from (each.name for each in (group if group[0].name == name else group[:1]))

        return readers
