"""The text of the saved model, kept up to date by rewriting only the lines that a change alters."""

from __future__ import annotations

from collections.abc import Iterable

from definitive._engine.node import Node
from definitive._files import saved_text
from definitive._model.model import Model
from definitive._storage.writer import is_saved, line_of
from definitive._workspace import owner_of


class SavedText:
    def __init__(self, model: Model) -> None:
        self._observables = model._definitive.observables
        self.lines: list[str] = []
        # For each observable that has a line: its number, and the order and the definition that
        # the observable had when it was written.
        self._written: dict[str, tuple[int, int, object]] = {}
        self._length = 0
        # EDEN's definitions are saved with their places in its queues. No journal records those.
        self._ranks: dict[str, int] = {}
        self._queued: set[str] = set()

    def update(self, touched: Iterable[str]) -> Iterable[int]:
        """Returns the numbers of the lines that may differ. If it cannot be saved, this raises."""
        agenda = self._observables.graph.agenda
        queued = {node.name for node in (*agenda.stale, *agenda.definitions, *agenda.actions)}
        names, self._queued = {*touched, *self._queued, *queued}, queued
        rewritten: list[int] = []
        # It stays empty if anything raises, so that the next update writes every line.
        written, self._written = self._written, {}
        if written and all(self._rewrite(name, written, rewritten) for name in names):
            self._written = written
            return rewritten
        return self._write_all()

    def _write_all(self) -> range:
        graph, text = self._observables.graph, saved_text(self._observables.model, measured=True)
        # The heading has the first line, and each observable has one of those that follow.
        lines = enumerate(filter(is_saved, graph.in_order(hidden=True)), start=1)
        self._written = {node.name: (n, node.serial, node.definition) for n, node in lines}
        self._ranks = {node.name: each["rank"] for node, each in graph.agenda.standings().items()}
        self.lines, self._length = text.split("\n"), len(text)
        return range(len(self.lines))

    def _rewrite(
        self, name: str, written: dict[str, tuple[int, int, object]], rewritten: list[int]
    ) -> bool:
        """Bring one observable's line up to date. Returns False if other lines must change too."""
        graph = self._observables.graph
        node = graph.node(owner_of(name))
        # A hidden name, such as that of a column's overrides, is saved in its owner's line.
        if is_hidden := node.name != name:
            if graph.definition_of(name):
                return True
            if not node.given:  # The overrides of a column that has gone are in its table's line.
                return False
        if node.name not in written:
            return not is_saved(node)
        number, order, definition = written[node.name]
        is_redefined = node.definition is not definition
        has_new_rank = is_redefined and (node.scheduled or node.name in self._ranks)
        if not node.given or node.serial != order or has_new_rank:
            return False
        # A computed value is saved only if it is EDEN's.
        if is_hidden or is_redefined or definition is None or node.scheduled:
            line = self._line_of(node) + ("," if number < len(written) else "")
            self._length += len(line) - len(self.lines[number])
            self.lines[number], written[node.name] = line, (number, order, node.definition)
            rewritten.append(number)
        return self._length <= graph.meter.limits.script

    def _line_of(self, node: Node) -> str:
        graph, rank = self._observables.graph, self._ranks.get(node.name)
        standing = None if rank is None else graph.agenda.standing(node, rank)
        return line_of(self._observables, node, standing, graph.meter.limits.script)
