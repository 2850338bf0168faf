"""Several requests that make one step of the history."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from definitive._front import Change, Step, View


class Edits:
    """An *edit* is the keystrokes or the drag that give a field one new value. A *gesture* is the
    events of one click or drag on a screen. The page gives all the requests of one the same id.
    """

    def __init__(self, view: View) -> None:
        self._history = view.history
        # The id of the edit or the gesture that made the last step, and that step.
        self._last: tuple[str, Step | None] | None = None
        # What Replay showed before the edit began.
        self._replayed = view.history.latest

    def _continues(self, name: str) -> bool:
        return self._last == (name, self._history.last_done) and not self._history.can_redo

    @contextmanager
    def replacing(self, edit: str, replayed: Change) -> Iterator[None]:
        """Carry out a request of an edit, after undoing the step of its previous request.

        So typing 1, 2 and 3 leaves one step, from the old value to 123. If the latest text is
        refused, the model has the old value.
        """
        history = self._history
        if self._continues(edit):
            history.drop_last_step()
        else:
            self._replayed = replayed
        before = history.last_done
        try:
            yield
        finally:
            self._last = None if history.last_done is before else (edit, history.last_done)
            # The edit has left no step, so Replay is to show what it did before, and not our undo.
            if self._last is None and not history.can_redo:
                history.make_latest(self._replayed)

    @contextmanager
    def joining(self, gesture: str) -> Iterator[None]:
        """Carry out a request of a gesture, and merge its step with the gesture's earlier one."""
        history = self._history
        continues, before = self._continues(gesture), history.last_done
        yield
        if history.last_done not in (None, before):
            if continues and history.done > 1:
                history.join_last_steps()
            self._last = gesture, history.last_done
