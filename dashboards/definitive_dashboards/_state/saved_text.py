"""The text of the saved model, which the browser keeps. A change rewrites only its own lines."""

from __future__ import annotations

from collections.abc import Collection

from definitive import DefinitiveError, Model
from definitive._model.view import Node, View, is_saved, owner_of
from definitive_dashboards._display.messages import TrackedList


class SavedText:
    def __init__(self, model: Model) -> None:
        self._model, self._view = model, View(model)
        self.lines: TrackedList[str] = TrackedList()
        # Why the model cannot be saved, if it cannot. Then `lines` is out of date.
        self.refusal: str | None = None
        # For each observable that is saved, its place in `lines`, its serial and its definition.
        self._saved: dict[Node, tuple[int, int, object]] | None = None
        self._ranks: dict[Node, int] = {}
        self._waiting: set[Node] = set()
        self._length = 0

    def refresh(self, touched: Collection[Node]) -> None:
        waited, self._waiting = self._waiting, self._view.waiting()
        try:
            if not (self._saved and all(map(self._mend, {*touched, *waited, *self._waiting}))):
                self._write_all()
            self.refusal = None
        except DefinitiveError as refusal:
            self._saved, self.refusal = None, str(refusal)

    def _write_all(self) -> None:
        text = self._view.saved_text(measured=True)
        nodes = [node for node in self._view.nodes(hidden=True) if is_saved(node)]
        # The heading has the first line, and each observable one of those that follow.
        self._saved = {node: (n, node.serial, node.definition) for n, node in enumerate(nodes, 1)}
        self._ranks, self._length = self._view.ranks(), len(text)
        self.lines.become(text.split("\n"))

    def _mend(self, node: Node) -> bool:
        """Rewrite one line. Returns False if that is not enough."""
        is_record = owner_of(node.name) != node.name
        if is_record:  # Such as a column's overrides, which are in that column's line.
            if node.definition:
                return True
            node = self._view.node(owner_of(node.name))
            if not node.given:  # Those of a column that has gone are in its table's line.
                return False
        if not self._saved or node not in self._saved:
            return not is_saved(node)
        place, serial, definition = self._saved[node]
        is_redefined = node.definition is not definition
        is_ranked_anew = is_redefined and (node.scheduled or node in self._ranks)
        if not node.given or node.serial != serial or is_ranked_anew:
            return False
        # No other value is saved.
        if is_record or is_redefined or definition is None or node.scheduled:
            most = self._model.script.limits.script
            line = self._view.saved_line(node, self._ranks.get(node), most)
            line += "," if place < len(self._saved) else ""
            self._length += len(line) - len(self.lines[place])
            if self._length > most:
                return False
            self._saved[node] = place, serial, node.definition
            self.lines.put(place, line)
        return True
