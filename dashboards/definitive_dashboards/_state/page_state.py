"""Keeps the *frame*, which is all that the page shows, up to date at the cost of what changed."""

from __future__ import annotations

from definitive import Model
from definitive._model.view import Journal, Node, View
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.mask import Mask, mask_of, redefinitions
from definitive_dashboards._display.messages import Json, TrackedList
from definitive_dashboards._display.values import LARGE, ShownValue, ValueFormatter
from definitive_dashboards._state import history as frame
from definitive_dashboards._state.saved_text import SavedText
from definitive_dashboards._state.secret_history import SecretHistory
from definitive_dashboards._views.dashboard import Results
from definitive_dashboards._views.displays import Displays
from definitive_dashboards._views.graph import Structure
from definitive_dashboards._views.inspector import inspect, inspect_cell


class PageState:
    def __init__(self, model: Model, board: Board) -> None:
        self._view, self._board = View(model), board
        self.structure, self.past = Structure(self._view), SecretHistory(self._view)
        self.looks = ValueFormatter(lambda node: self.structure.formats.get(node))
        self.displays, self.results = Displays(self._view), Results(self._view, self.structure)
        self.work: SavedText | None = None
        # Which of the page's two views is on show, and which the last frame was for.
        self.showing = self._showed = "workings"
        self.selected = board.first_selected
        self.wants_script = False
        # The last change that did something, and whether it was an undo. Replay shows it.
        self.replayed = self._view.latest, self._view.went_back
        self._values: TrackedList[ShownValue] = TrackedList()
        # The sort of each value that needs a card, and the one whose card Workings shows.
        self._large: dict[Node, str] = {}
        self._subject: Node | None = None
        self._steps: TrackedList[str] = TrackedList()
        self._events: list[list[object]] = []
        self._screen: object = None
        self._undrawn: list[str] = []
        self._mask = Mask()
        # The nodes that may differ from the last frame, and how many changes there have been.
        self._touched: set[Node] = set()
        self._changes = 0
        self._view.listen(self._hear)

    def _hear(self, journal: Journal) -> None:
        with self._view.held():
            self._touched.update(journal.nodes)
            self._changes += bool(journal.nodes)

    def doubt(self) -> None:
        """Look at every node again. A refused change cannot take back what was done in place."""
        self._touched.update(self._view.nodes(hidden=True))

    def forget_past(self) -> None:
        self._view.forget_past()
        self.replayed, self._events = (self._view.latest, False), []

    def mask(self) -> Mask:
        return mask_of(self._view, self._board.secret())

    def follow(self) -> Mask:
        """Call this at every state that the model passes through in the history."""
        mask = self.mask()
        self.past.follow(self._board.secret(), mask)
        return mask

    def frame(self) -> Json:
        view, board, structure, mask = self._view, self._board, self.structure, self.follow()
        # The owner's code may alter an input in place, or its bounds, and tell nobody.
        touched, self._touched = self._touched.union(board.inputs), set()
        is_rebuilt = structure.refresh(mask, touched)
        is_all_new = is_rebuilt or (mask, self.showing) != (self._mask, self._showed)
        self._mask, self._showed, is_dashboard = mask, self.showing, self.showing == "dashboard"
        board.for_visitors, self.looks.wants_sparklines = is_dashboard, not is_dashboard
        if is_rebuilt:
            board.survey(structure)
        self._refresh_values(None if is_all_new else touched, mask)
        # A change that did nothing, such as a `print`, leaves the last real one on show.
        if is_all_new or (view.latest.nodes and view.latest is not self.replayed[0]):
            self._events = frame.last_change(
                view, structure.index, mask, self.past, self.looks, in_full=not is_dashboard
            )
            self.replayed = view.latest, view.went_back
        # A model with no screen can come by one only through its structure, or by that name.
        if is_all_new or self._screen or self._undrawn or view.has(view.node("screen")):
            self._screen = view.screen(cropped=True, hidden=mask.values)
            self._undrawn = [] if mask.values else view.undrawn()
        self._steps.become(frame.step_in_words(step, self.past) for step in view.steps)
        (selected, row), secret = self._selection(mask), board.secret()
        displayed = self._displayed(selected)
        pin = self.results.pin if is_dashboard else None
        self.displays.show(displayed, for_visitors=is_dashboard, pin=pin)
        return {
            **structure.json,
            "values": self._values,
            "events": self._events,
            "steps": self._steps,
            "done": view.done,
            "changes": self._changes,
            "inspector": self._inspect(selected, row, mask)
            if selected in structure.index
            else None,
            "showing": self.showing,
            "results": self.results.frame(self._large, displayed, mask) if is_dashboard else None,
            "displays": self.displays.listing,
            "pinned": self.displays.pinned,
            "script": frame.script(view, mask) if self.wants_script else None,
            "board": self._board_view(mask),
            "screen": self._screen,
            "undrawn": self._undrawn,
            "secret": self.past.round if mask.values else None,
            "withheld": redefinitions(view, secret, mask, board.scores) if secret else [],
            **self._work(touched),
        }

    def _refresh_values(self, touched: set[Node] | None, mask: Mask) -> None:
        """With None, all of them."""
        index = self.structure.index
        if touched is None:
            self._values.become(self.looks.now(node, mask) for node in index)
            self._large = {}
        for node in index if touched is None else touched & index.keys():
            if touched is not None:
                self._values.put(index[node], self.looks.now(node, mask))
            if (sort := self._values[index[node]][0]) in LARGE:
                self._large[node] = sort
            else:
                self._large.pop(node, None)
        # An override that equals the cell's value changes no table, and yet is marked in its grid.
        tables = {t for n in touched or () if "." in n.name for t in self._view.holders(n.name)}
        self.displays.forget(None if touched is None else touched | tables)

    def _selection(self, mask: Mask) -> tuple[Node, int | None]:
        """A cell that has gone, or is masked, gives way to its column."""
        view, name = self._view, self.selected or ""
        if (cell := view.cell(name)) and cell[0].name not in mask.values:
            return cell
        column = view.node(name.rpartition("[")[0])
        is_cell = column.role == "column" and not view.has(view.node(name))
        return column if is_cell else view.node(name), None

    def _displayed(self, selected: Node) -> dict[Node, str]:
        large = self._large
        chosen = self._view.holders(selected.name)[-1] if selected.role == "column" else selected
        if self.showing == "dashboard":
            return self.results.displayed(large, chosen)
        tables = (node for node in large if node.role == "table")
        candidates = (chosen, self._subject, min(tables, key=lambda n: n.serial, default=None))
        self._subject = next((node for node in candidates if node in large), None)
        return {self._subject: large[self._subject]} if self._subject else {}

    def _inspect(self, node: Node, row: int | None, mask: Mask) -> Json:
        view = self._view
        if row is None:
            facts = inspect(view, node, mask)
        else:
            facts = inspect_cell(view, node, row, mask, self.looks)
        is_dashboard = self.showing == "dashboard"
        return facts | self.results.explanation(node, row, mask) if is_dashboard else facts

    def _board_view(self, mask: Mask) -> Json:
        try:
            return self._board.view(mask)
        except Exception:
            # Any observable can be redefined to hold anything, and the rest of the page goes on.
            view = self._view
            defined = [n for n in view.nodes() if view.declared(n.name) and n.definition]
            names = [node.name for node in defined if not view.is_as_declared(node)]
            return {"broken": True, "redefined": names}

    def _work(self, touched: set[Node]) -> Json:
        if self.work is None:
            return {}
        self.work.refresh(touched)
        return {"work": self.work.lines, "unkept": frame.for_a_visitor(self.work.refusal)}
