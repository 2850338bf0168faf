"""Finding out that the owner has changed a value in place, and following that up."""

from __future__ import annotations

import dataclasses
import pickle
from functools import partial
from typing import Any
from zlib import crc32

from definitive._engine.journal import NOWHERE, Aside, State
from definitive._engine.node import Node
from definitive._workspace import Workspace
from definitive.values._kinds import ATOMS, KINDS, is_mutable, same

# What these libraries make is plain data. Any other object may be vast, or may change by itself.
_DATA = ("builtins", "collections", "copyreg", "datetime", "decimal", "numpy", "pandas", "pyarrow")


class _Checksum(pickle.Pickler):
    """Sums a value's pickle, with no copy of its arrays. An object that is no data counts by id."""

    def __init__(self) -> None:
        super().__init__(self, 5, buffer_callback=lambda part: self.write(part.raw()))
        self.sum, self.is_whole = 0, True

    def write(self, data: Any) -> None:
        self.sum = crc32(data, self.sum)

    def reducer_override(self, part: Any) -> Any:
        maker = part if isinstance(part, type) or callable(part) else type(part)
        if str(getattr(maker, "__module__", "")).partition(".")[0] in _DATA:
            return NotImplemented
        if maker is not part and dataclasses.is_dataclass(part):
            return list, (list(KINDS[type(part)].parts(part)),)
        self.is_whole &= not is_mutable(part)
        return int, (id(part),)


def fingerprint(value: Any) -> tuple[int, int, bool] | None:
    """The value's id, a checksum of its contents, and whether that covers them all."""
    if type(value) in ATOMS or (type(value) is list and ATOMS.issuperset(map(type, value))):
        return None  # It cannot change, or else the graph's copy shows it all.
    checksum = _Checksum()
    try:
        checksum.dump(value)
    except Exception:
        return None
    return id(value), checksum.sum, checksum.is_whole


class Mutations:
    def __init__(self, graph: Workspace) -> None:
        self._graph = graph
        # For what Python has assigned: its fingerprint when its dependents were computed.
        self._prints: dict[Node, tuple[int, int, bool] | None] = {}

    def note(self, node: Node) -> None:
        """The node's dependents are being computed from its value as it is now."""
        before, now = self._prints.get(node), fingerprint(node.value)
        if now != before:
            get, put = partial(self._prints.get, node), partial(self._prints.__setitem__, node)
            if before is not None:
                self._graph.journal.add(NOWHERE, Aside(before, get, put))
            put(now)

    def before_assigning(self, node: Node, new: Any, *, is_echo: bool) -> None:
        """Whoever assigns `new` may first have edited the old value, which `new` may even be."""
        in_place, old, then = self._graph.in_place, node.value, self._prints.get(node)
        # A definition may have edited its own result since, which has been followed already.
        then = then if then and then[0] == id(old) and node.definition is None else None
        if in_place.has_strayed(node) or (then and fingerprint(old) != then):
            return self.propagate(node)
        seen, is_whole = in_place.as_seen(node), bool(then and then[2])
        if same(seen, old, wary=True) or not same(old, new):
            return  # Nothing in it is out of sight, or else its dependents will run anyway.
        is_shared = not same(seen, new, wary=True)
        if is_whole and (is_echo or not is_shared):
            return
        before = dict(in_place.touched), in_place.irreversible
        self.propagate(node)
        # That was only a precaution, unless a table or the like was assigned to itself. A watcher
        # that was told of it might be a two-way link, and answer with another echo.
        if is_echo or is_whole or not is_shared or type(new).__hash__ is not None:
            self._graph.settle()
            in_place.touched, in_place.irreversible = before

    def propagate(self, node: Node) -> None:
        """Bring up to date all that depends on a value which may have been changed in place."""
        graph, in_place, value = self._graph, self._graph.in_place, node.value
        graph.settle()
        if not (is_mutable(value) or isinstance(value, tuple)):
            return graph.touch(node)
        holders = [other for other in graph.nodes.values() if other.value is value]
        is_lost = not any(map(in_place.has_strayed, holders)) and not self._is_new(holders)
        start = len(graph.journal.nodes)
        for holder in holders:
            if in_place.has_strayed(holder):
                in_place.record(holder, graph.journal)
            if is_lost:  # There is no going back to the old contents, and so none to their print.
                in_place.doubt(list(holder.dependents), graph.journal)
                self._prints.pop(holder, None)
            self.note(holder)
            in_place.touched[holder] = None
            graph.touch(holder)
        if is_lost:  # There is no copy to compare with, so only its effects can tell.
            graph.settle()
            entries = graph.journal.entries(start)
            runs = (run for run in entries if type(run[1]) not in (State, Aside))
            in_place.irreversible |= any(not same(old, each.value) for each, old in runs)

    def _is_new(self, holders: list[Node]) -> bool:
        """Whether they all came by their value in this change, so that undo has no need of it."""
        firsts: dict[Node, Any] = {}
        for node, old in self._graph.journal.entries():
            firsts.setdefault(node, old.value if type(old) is State else old)
        return all(firsts.get(node, node.value) is not node.value for node in holders)
