"""The Graph view: a node for each observable, with its sources and its column in the picture.

The rest of the frame refers to an observable by the place of its node in this list.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from definitive._front import Container, Observable, View
from definitive.values._kinds import same
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.mask import HIDDEN, Mask
from definitive_dashboards._display.messages import Json, TrackedList
from definitive_dashboards._views.groups import FAMILY_MEMBER, describe_groups, groups_of

_DASM_TYPE = re.compile(r"eden\.\w+\.type")


class Graph:
    """It is laid out afresh only when more than values and the texts of formulas have changed."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._origins: frozenset[str] | None = None
        # As they were when last described: the shape of every name, and the rule of each node.
        self._shapes: dict[str, object] = {}
        self._rules: dict[str, object] = {}
        self._sources: dict[str, tuple[list[str], list[str]]] = {}
        self._depths: dict[str, int] = {}
        self.nodes: TrackedList[Json] = TrackedList()
        self.places: dict[str, int] = {}
        self.json: Json = {}

    def update(self, touched: Iterable[Observable], mask: Mask) -> bool:
        """Returns whether it had to be laid out afresh."""
        if mask.origins == self._origins and all(self._update_one(each, mask) for each in touched):
            return False
        view, everything = self._view, self._view.observables(hidden=True)
        drawn = [each for each in everything if self._is_drawn(each)]
        self._origins = mask.origins
        self._shapes = {each.name: view.shape(each.name) for each in everything}
        self._rules = {each.name: each.rule for each in drawn}
        self.places = {each.name: place for place, each in enumerate(drawn)}
        groups = groups_of(view, drawn)
        self._sources = {name: self._sources_of(name) for name in self.places}
        self._depths = self._depths_of(groups)
        self.nodes.become(self._describe(each, mask) for each in drawn)
        notations = Counter(each.rule.notation for each in drawn if each.rule)
        self.json = {
            "nodes": self.nodes,
            "families": describe_groups(view, groups, self.places, self._depths),
            "notation": max(notations, key=notations.__getitem__, default="python"),
        }
        return True

    def _update_one(self, observable: Observable, mask: Mask) -> bool:
        """Returns False if its change bears on other nodes too."""
        name = observable.name
        if self._shapes.get(name) != self._view.shape(name):
            return False
        if name in self.places and observable.rule is not self._rules[name]:
            self._rules[name] = observable.rule
            self.nodes.put(self.places[name], self._describe(observable, mask))
        return self._is_drawn(observable) == (name in self.places)

    def _is_drawn(self, observable: Observable) -> bool:
        name, value = observable.name, observable.value
        # A part, or a DASM object, is shown well enough by the paths of its members.
        is_holder = observable.is_part or (isinstance(value, Container) and value.home == name)
        if is_holder or name not in self._view:
            return False
        # DoNaLD gives every figure a string of attributes, and most stay empty.
        if name.startswith("A_") and not observable.is_defined and same(value, ""):
            return bool(self._view.direct_readers(name))
        return not (name.endswith(".type") and _DASM_TYPE.fullmatch(name))

    def _sources_of(self, name: str) -> tuple[list[str], list[str]]:
        """Those that are worked out before it, and the others, which it reads through `prev`."""
        view, rank = self._view, self._view.rank(name)
        drawn = [source for source in view.sources(name) if source in self.places]
        earlier = [source for source in drawn if view.rank(source) < rank]
        return earlier, [] if earlier == drawn else [s for s in drawn if s not in earlier]

    def _depths_of(self, groups: dict[str, list[str]]) -> dict[str, int]:
        """How far to the right each node goes. A box goes beyond the sources of all its members."""
        box = {member: group for group, members in groups.items() for member in members}
        reads: dict[str, dict[str, None]] = {}
        for name in sorted(self.places, key=self._view.rank):
            own = box.get(name, name)
            others = (box.get(source, source) for source in self._sources[name][0])
            reads.setdefault(own, {}).update((other, None) for other in others if other != own)
        depths: dict[str, int] = {}
        for name in _without_cycles(reads) if groups else reads:
            sources = [depths[source] for source in reads[name]]
            depths[name] = 1 + max(sources) if sources else self._depth_with_no_sources(name)
        return {name: depths[box.get(name, name)] for name in self.places}

    def _depth_with_no_sources(self, name: str) -> int:
        """An overridden node stays where it was, and a member of a family stays with the rest."""
        stays = self._view.has_class_definition(name) or FAMILY_MEMBER.fullmatch(name)
        return self._depths.get(name, 0) if stays and self._view[name].is_single else 0

    def _describe(self, observable: Observable, mask: Mask) -> Json:
        view, name = self._view, observable.name
        earlier, later = self._sources[name]
        # A definition in Python has an empty formula, and a value has none.
        formula = observable.rule and (HIDDEN if name in mask.origins else observable.text or "")
        node = {
            "name": name,
            "label": full_label(view, name),
            "kind": _kind_of(view, observable),
            "formula": formula,
            "depth": self._depths[name],
            "sources": [self.places[s] for s in earlier + (later if observable.is_column else [])],
        }
        if observable.is_table:
            node["table"] = True
        if observable.is_column:
            node["recurs"] = view.tables.uses_prev(name)
        return node


def _without_cycles(reads: dict[str, dict[str, None]]) -> list[str]:
    """Each box after those that it reads. Where boxes read each other, the earliest goes first."""
    order = {name: place for place, name in enumerate(reads)}
    while True:
        try:
            return list(TopologicalSorter(reads).static_order())
        except CycleError as cycle:
            source, reader = min(pairwise(cycle.args[1]), key=lambda pair: order[pair[1]])
            del reads[reader][source]


def _kind_of(view: View, observable: Observable) -> str:
    name, tables = observable.name, view.tables
    if not observable.is_given:
        return "missing"
    is_redefined = view.has_class_definition(name) and not view.is_as_declared(name)
    if is_redefined or (observable.is_column and tables.overrides(name)):
        return "overridden"
    if observable.is_procedure:
        return "function"
    follows_rows = tables.comes_with_the_rows(name) and not tables.holds_data(name)
    return "defined" if observable.rule or follows_rows else "input"
