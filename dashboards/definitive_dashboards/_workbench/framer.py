"""Keeps the *frame*, which is all that the page shows, up to date at the cost of what changed."""

from __future__ import annotations

from definitive import Model
from definitive._model.view import Journal, Node, View
from definitive_dashboards._boards.board import Board
from definitive_dashboards._workbench import frame
from definitive_dashboards._workbench.inspector import inspect
from definitive_dashboards._workbench.listing import Listing
from definitive_dashboards._workbench.mask import Mask, mask_of, redefinitions
from definitive_dashboards._workbench.past import Past
from definitive_dashboards._workbench.structure import Json, Structure
from definitive_dashboards._workbench.work import Work


class Framer:
    def __init__(self, model: Model, board: Board) -> None:
        self._view, self._board = View(model), board
        self.structure, self.past = Structure(self._view), Past(self._view)
        self.work: Work | None = None
        self.selected = board.first_selected
        self.wants_script = False
        # The last change that did something, and whether it was an undo. Replay shows it.
        self.replayed = self._view.latest, self._view.went_back
        self._values: Listing[list[str]] = Listing()
        self._steps: Listing[str] = Listing()
        self._events: list[list[object]] = []
        self._screen: object = None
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
        is_all_new, self._mask = is_rebuilt or mask != self._mask, mask
        if is_rebuilt:
            board.survey(structure.nodes)
        if is_all_new:
            self._values.become(frame.value_of(node, mask) for node in structure.nodes)
        else:
            for node in touched & structure.index.keys():
                self._values.put(structure.index[node], frame.value_of(node, mask))
        # A change that did nothing, such as a `print`, leaves the last real one on show.
        if is_all_new or (view.latest.nodes and view.latest is not self.replayed[0]):
            self._events = frame.last_change(view, structure.index, mask, self.past)
            self.replayed = view.latest, view.went_back
        # A model with no screen can come by one only through its structure, or by that name.
        if is_all_new or self._screen or view.has(view.node("screen")):
            self._screen = view.screen(cropped=True, hidden=mask.values)
        self._steps.become(frame.step_in_words(step, self.past) for step in view.steps)
        selected, secret = view.node(self.selected or ""), board.secret()
        return {
            **structure.json,
            "values": self._values,
            "events": self._events,
            "steps": self._steps,
            "done": view.done,
            "changes": self._changes,
            "inspector": inspect(view, selected, mask) if selected in structure.index else None,
            "script": frame.script(view, mask) if self.wants_script else None,
            "board": self._board_view(mask),
            "screen": self._screen,
            "secret": self.past.round if mask.values else None,
            "withheld": redefinitions(view, secret, mask, board.scores) if secret else [],
            **self._work(touched),
        }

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
