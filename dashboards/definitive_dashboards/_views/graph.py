"""The shape of a model, for drawing: its nodes, their columns, their families and groups."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import starmap

from definitive._model.view import ABOUT, FUNCTIONS, Container, Node, View, same
from definitive_dashboards._display.labels import full_label
from definitive_dashboards._display.mask import HIDDEN, Mask
from definitive_dashboards._display.messages import Json, TrackedList
from definitive_dashboards._views.groups import depths_of, groups_of
from definitive_dashboards._views.outline import Outline, outline_of

_MEMBER = re.compile(r"(.*?\D)(\d{1,9})(?:[_.](\d{1,9}))?", re.ASCII)
# A short list such as col1 ... col4 reads better as separate nodes.
_SHORTEST_LIST = 7
_BRIDGE_TYPE = re.compile(r"eden\.\w+\.type")


class Structure:
    """Describes the model afresh only when more than its values have changed."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._origins: frozenset[str] | None = None
        # The shape and the definition that each node, drawn or not, had when last described.
        self._known: dict[Node, tuple[object, object]] = {}
        self._depths: dict[str, int] = {}
        self._described: TrackedList[Json] = TrackedList()
        self.version = 0
        self.nodes: list[Node] = []
        self.index: dict[Node, int] = {}
        self.outline = Outline()
        self.formats: dict[Node, str] = {}
        self.json: Json = {}

    def refresh(self, mask: Mask, touched: Iterable[Node]) -> bool:
        """Returns whether it had to be built again."""
        if mask.origins == self._origins and all(self._mend(node, mask) for node in touched):
            return False
        everything = self._view.nodes(hidden=True)
        self._origins = mask.origins
        self._known = {node: (self._shape(node), node.definition) for node in everything}
        self.nodes = [node for node in everything if self._is_drawn(node)]
        self.index = {node: place for place, node in enumerate(self.nodes)}
        view = self._view
        groups = groups_of(view, self.nodes)
        self._depths = depths_of(view, self.nodes, groups, self._edges, self._resting_depth)
        self.outline = outline_of(view, self.nodes)
        self.formats = {n: form for n in self.nodes if (form := view.description(n.name).format)}
        self._described.become(self._describe(node, mask) for node in self.nodes)
        self.version += 1
        self.json = {
            "nodes": self._described,
            "families": [*starmap(self._group, groups.items()), *self._families(groups)],
            "notation": _commonest_notation(self.nodes),
        }
        return True

    def _is_drawn(self, node: Node) -> bool:
        return self._view.has(node) and not _is_plumbing(node)

    def _shape(self, node: Node) -> object:
        """All about a node that bears on any other's place."""
        notation = node.definition and node.definition.notation
        reads = self._view.sources(node) if node.role and node.given else None
        said = repr(node.value) if node.name.endswith(ABOUT) else None
        is_written = node.written is not None, isinstance(node.value, FUNCTIONS)
        place = node.serial, self._is_drawn(node)
        return node.given, notation, node.sources, reads, said, is_written, place

    def _mend(self, node: Node, mask: Mask) -> bool:
        """Bring one node's description up to date. Returns False if that is not enough."""
        if node not in self._known:
            return not (node.given or node.dependents)
        shape, definition = self._known[node]
        if shape != self._shape(node):
            return False
        if definition is not node.definition and node in self.index:
            self._known[node] = shape, node.definition
            self._described.put(self.index[node], self._describe(node, mask))
            self.version += 1
        return True

    def _edges(self, node: Node) -> list[Node]:
        """Its sources that are drawn, less any that `prev` reads from further on."""
        view = self._view
        drawn = (source for source in view.sources(node) if source in self.index)
        return [source for source in drawn if view.turn(source) < view.turn(node)]

    def _resting_depth(self, node: Node) -> int:
        """An overridden node stays where it was, and a cell stays in its grid."""
        stays = self._view.has_class_definition(node) or _MEMBER.fullmatch(node.name)
        return self._depths.get(node.name, 0) if stays and not node.role else 0

    def label(self, node: Node) -> str:
        label: str = self._described[self.index[node]]["label"]
        return label

    def _describe(self, node: Node, mask: Mask) -> Json:
        view, edges = self._view, self._edges(node)
        described = {
            "name": node.name,
            "label": full_label(view, node.name),
            "kind": kind_of(view, node),
            "formula": formula_of(node, mask),
            "depth": self._depths[node.name],
            "sources": [self.index[source] for source in edges],
        }
        if node.role == "table":
            described["table"] = True
        if node.role == "column":  # It may read others, or itself, through `prev`.
            later = [s for s in view.sources(node) if s in self.index and s not in edges]
            described["sources"] = [self.index[source] for source in (*edges, *later)]
            described["recurs"] = view.reads_earlier_rows(node)
        return described

    def _group(self, group: Node, members: list[Node]) -> Json:
        lines = [[self.index[member]] for member in members]
        return {"id": f"{group.name}.", "group": group.name, "role": group.role, "cells": lines}

    def _families(self, groups: dict[Node, list[Node]]) -> list[Json]:
        members: dict[tuple[str, int], dict[tuple[str, str | None], Node]] = defaultdict(dict)
        grouped = {member for group in groups.values() for member in group}
        for node in self.nodes:
            if node not in grouped and (parts := _MEMBER.fullmatch(node.name)):
                members[parts[1], self._depths[node.name]][parts[2], parts[3]] = node
        found = []
        for (stem, depth), family in members.items():
            if shape := self._grid(family) or self._list(family):
                found.append({"id": f"{stem}@{depth}", "stem": stem, **shape})
        return found

    def _grid(self, family: dict[tuple[str, str | None], Node]) -> Json | None:
        """Names with two indices, as in a23 or a2_3."""
        cells = {}
        for (first, second), node in family.items():
            if second is None and len(first) != 2:
                return None
            cells[(first, second) if second else (first[0], first[1])] = self.index[node]
        rows, columns = (sorted({key[axis] for key in cells}, key=int) for axis in (0, 1))
        full = len(cells) == len(family) and len(cells) > 0.7 * len(rows) * len(columns)
        if min(len(rows), len(columns)) < 2 or not full:
            return None
        table = [[cells.get((row, column)) for column in columns] for row in rows]
        return {"rows": rows, "columns": columns, "cells": table}

    def _list(self, family: dict[tuple[str, str | None], Node]) -> Json | None:
        """Any other long family, wrapped like text."""
        if len(family) < _SHORTEST_LIST:
            return None
        keys = sorted(family, key=lambda key: (int(key[0]), int(key[1] or 0)))
        width = max(2, math.isqrt(len(keys) // 2))
        cells = [self.index[family[key]] for key in keys]
        return {"cells": [cells[start : start + width] for start in range(0, len(cells), width)]}


def _is_plumbing(node: Node) -> bool:
    """Whether drawing it would only be clutter."""
    # A part, or a DASM object, is shown well enough by the paths of its members.
    if node.role == "part" or (isinstance(node.value, Container) and node.value.home == node.name):
        return True
    # DoNaLD gives every figure a string of attributes, and most stay empty.
    if node.name.startswith("A_"):
        return node.definition is None and not node.dependents and same(node.value, "")
    return node.name.endswith(".type") and bool(_BRIDGE_TYPE.fullmatch(node.name))


def _commonest_notation(nodes: list[Node]) -> str:
    counts = Counter(node.definition.notation for node in nodes if node.definition)
    return max(counts, key=counts.__getitem__, default="python")


def kind_of(view: View, node: Node) -> str:
    if not node.given:
        return "missing"
    if view.has_class_definition(node) and not view.is_as_declared(node):
        return "overridden"
    if node.role == "column" and view.overrides(node):
        return "overridden"
    if view.comes_with_the_rows(node) and not view.is_held_data(node):
        return "defined"
    if node.definition is not None and node.definition.is_statement:
        return "function"
    return "input" if node.written is None else "defined"


def formula_of(node: Node, mask: Mask) -> str | None:
    """None for a value, and the empty string for a definition in Python."""
    if node.written is None:
        return None
    return HIDDEN if node.name in mask.origins else node.written.text or ""
