"""The state of one page, from which it makes the *frame*: all that the page shows, as JSON.

A frame is made from the one before, so it costs only as much as what has changed.
"""

from __future__ import annotations

from definitive import DefinitiveError
from definitive._front import Cell, Change, Observable, SavedText, View
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.mask import Mask, mask_of, redefinitions
from definitive_dashboards._display.messages import Json, TrackedList, for_a_visitor
from definitive_dashboards._display.values import LARGE, ShownValue, ValueFormatter
from definitive_dashboards._state.history import last_change, step_in_words
from definitive_dashboards._state.secret_history import SecretHistory
from definitive_dashboards._views.dashboard import Dashboard
from definitive_dashboards._views.displays import Displays
from definitive_dashboards._views.graph import Graph
from definitive_dashboards._views.inspector import inspect, inspect_cell
from definitive_dashboards._views.outline import Outline, outline_of
from definitive_dashboards._views.pin import Pin
from definitive_dashboards._views.script import script_of


class PageState:
    def __init__(self, view: View, board: Board) -> None:
        self._view, self._board = view, board
        # What the visitor has chosen.
        self.showing = "workings"
        self.selected = board.first_selected
        self.wants_script = False
        self.pin: Pin | None = None
        # This is set if the browser keeps the page's work.
        self.saved_text: SavedText | None = None
        # The last change that did something. Replay shows it.
        self.replayed = view.history.latest

        self.formatter, self.secrets = ValueFormatter(), SecretHistory(view)
        self.displays, self._graph = Displays(view), Graph(view)
        self._dashboard = Dashboard(view, Outline())
        # These are as they were in the last frame.
        self._drawn_for: tuple[Mask, str] | None = None
        self._values: TrackedList[ShownValue] = TrackedList()
        self._steps: TrackedList[str] = TrackedList()
        self._saved_lines: TrackedList[str] = TrackedList()
        self._events: list[list[object]] = []
        self._screen: object = None
        self._undrawn: list[str] = []
        # The values that are large enough to need a card, such as tables, each with its sort. Then
        # the name of the one whose card is under the graph.
        self._large: dict[str, str] = {}
        self._under_graph: str | None = None
        # The names that may differ from the last frame, and how many changes there have been.
        self._touched: set[str] = set()
        self._changes = 0
        self._subscription = view.subscribe(self._note_change)

    def _note_change(self, change: Change) -> None:
        with self._view.locked():
            self._touched |= change.names()
            self._changes += not change.is_empty

    def invalidate(self) -> None:
        """Have the next frame look at every observable, not only at those that changes name."""
        self._touched.update(each.name for each in self._view.observables(hidden=True))

    def clear_history(self) -> None:
        self._view.history.clear()
        self.replayed, self._events = self._view.history.latest, []

    def mask(self) -> Mask:
        return mask_of(self._view, self._board.secret())

    def follow_secret(self) -> Mask:
        """Note any game's secret, so that the history can go on hiding it, and return the mask.

        Call this at every state that the model passes through in its history.
        """
        mask = self.mask()
        self.secrets.follow(self._board.secret(), mask)
        return mask

    def frame(self) -> Json:
        view, board, graph, mask = self._view, self._board, self._graph, self.follow_secret()
        is_dashboard = board.for_visitors = self.showing == "dashboard"
        self.formatter.wants_sparklines = not is_dashboard
        # The owner's code may alter an input in place, or its bounds, and tell nobody.
        names, self._touched = self._touched.union(board.inputs), set()
        touched = [view[name] for name in names]
        is_reshaped = graph.update(touched, mask)
        if is_reshaped:
            self._follow_shape()
        is_all_new = is_reshaped or self._drawn_for != (mask, self.showing)
        self._drawn_for = mask, self.showing
        if is_all_new:
            touched, self._large = [view[name] for name in graph.places], {}
            del self._values[len(touched) :]
        self._update_values(touched, mask)
        # A change that did nothing, such as a `print`, leaves the last real one on show.
        latest = view.history.latest
        if is_all_new or not (latest.is_empty or latest == self.replayed):
            self.replayed = latest
            self._events = last_change(
                view, graph.places, mask, self.secrets, self.formatter, in_full=not is_dashboard
            )
        # A model with no screen can come by one only by changing its shape, or by that name.
        if is_all_new or self._screen or self._undrawn or "screen" in view:
            self._screen = view.screen(cropped=True, hidden=mask.values)
            self._undrawn = [] if mask.values else view.undrawn()
        self._steps.become(step_in_words(view, step, self.secrets) for step in view.history.steps)
        (selected, row), secret = self._selection(mask), board.secret()
        displayed, pin = self._displayed(selected), self.pin if is_dashboard else None
        self.displays.update(displayed, for_visitors=is_dashboard, pin=pin)
        tiles = self._dashboard.tiles(displayed, graph.places, pin, mask) if is_dashboard else None
        return {
            **graph.json,
            "values": self._values,
            "events": self._events,
            "steps": self._steps,
            "done": view.history.done,
            "changes": self._changes,
            "inspector": self._inspect(selected, row, mask),
            "showing": self.showing,
            "results": tiles,
            "displays": self.displays.cards,
            "pinned": self.displays.pinned,
            "script": script_of(view, mask) if self.wants_script else None,
            "board": self._board_frame(mask),
            "screen": self._screen,
            "undrawn": self._undrawn,
            "secret": self.secrets.round if mask.values else None,
            "withheld": redefinitions(view, secret, mask, board.scores) if secret else [],
            **self._work(names),
        }

    def _follow_shape(self) -> None:
        view, names = self._view, self._graph.places
        outline = outline_of(view, names)
        self._dashboard = Dashboard(view, outline)
        self._board.follow_shape(names, outline)
        self.formatter.formats = {n: form for n in names if (form := view.description(n).format)}

    def _update_values(self, observables: list[Observable], mask: Mask) -> None:
        places = self._graph.places
        for each in observables:
            self._large.pop(each.name, None)
            if each.name in places:
                self._values.put(places[each.name], shown := self.formatter.show(each, mask))
                if shown[0] in LARGE:
                    self._large[each.name] = shown[0]
            # An override that equals its cell's value changes no table, but is marked in the grid.
            holders = self._view.holders(each.name) if "." in each.name else []
            self.displays.invalidate(other.name for other in (each, *holders))

    def _selection(self, mask: Mask) -> tuple[Observable, int | None]:
        """An observable, or a column and a row. A cell that has gone, or is masked, has no row."""
        view, name = self._view, self.selected or ""
        if (cell := view.tables.cell(name)) and cell.column.name not in mask.values:
            return cell
        column = view[name.rpartition("[")[0]]
        return column if column.is_column and name not in view else view[name], None

    def _displayed(self, selected: Observable) -> dict[str, str]:
        """The values that get a card now. Workings has room for only one."""
        view, large = self._view, self._large
        chosen = view.tables.table_of(selected.name) if selected.is_column else selected.name
        if self.showing == "dashboard":
            return self._dashboard.displayed(large, chosen)
        tables = (name for name in large if view[name].is_table)
        first_table = min(tables, key=self._graph.places.__getitem__, default=None)
        shown = [name for name in (chosen, self._under_graph, first_table) if name in large][:1]
        self._under_graph = shown[0] if shown else None
        return {name: large[name] for name in shown if name}

    def _inspect(self, selected: Observable, row: int | None, mask: Mask) -> Json | None:
        if selected.name not in self._graph.places:
            return None
        if row is None:
            facts = inspect(self._view, selected, mask)
        else:
            facts = inspect_cell(self._view, Cell(selected, row), mask, self.formatter)
        if self.showing == "dashboard":
            facts |= self._dashboard.explain(selected, row, self.pin, mask)
        return facts

    def _board_frame(self, mask: Mask) -> Json:
        try:
            return self._board.frame(mask)
        except Exception:
            # Any observable can be redefined to hold anything, and the rest of the page goes on.
            view = self._view
            names = [
                o.name for o in view.observables() if o.is_defined and view.is_declared(o.name)
            ]
            return {"broken": True, "redefined": [n for n in names if not view.is_as_declared(n)]}

    def _work(self, touched: set[str]) -> Json:
        """The lines of the saved model. If it cannot be saved, they are the last that could be."""
        if (saved := self.saved_text) is None:
            return {}
        try:
            for number in saved.update(touched):
                self._saved_lines.put(number, saved.lines[number])
        except DefinitiveError as refusal:
            return {"work": self._saved_lines, "unkept": for_a_visitor(str(refusal))}
        del self._saved_lines[len(saved.lines) :]
        return {"work": self._saved_lines, "unkept": None}
