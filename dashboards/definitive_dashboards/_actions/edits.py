"""Several requests that make one step of the history."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from definitive._front import Change, Step, View


class Edits:
    """The page gives the same name to all the requests of one edit, or of one gesture."""

    def __init__(self, view: View) -> None:
        self._history = view.history
        # The name of the edit or the gesture that made the last step, and that step.
        self._last: tuple[str, Step | None] | None = None
        # What Replay showed before the edit began.
        self._replayed = view.history.latest

    def _continues(self, name: str) -> bool:
        return self._last == (name, self._history.last_done) and not self._history.can_redo

    @contextmanager
    def replacing(self, edit: str, replayed: Change) -> Iterator[None]:
        """For a key or a drag in a field, which takes the place of the earlier ones of its edit.

        So an edit is one change from the value before its first key, and a refusal leaves that.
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
            # The edit has come to nothing, so Replay must not show its being taken back.
            if self._last is None and not history.can_redo:
                history.make_latest(self._replayed)

    @contextmanager
    def joining(self, gesture: str) -> Iterator[None]:
        """For an event on a screen, which joins those before it, as a release does its press."""
        history = self._history
        continues, before = self._continues(gesture), history.last_done
        yield
        if history.last_done not in (None, before):
            if continues and history.done > 1:
                history.join_last_steps()
            self._last = gesture, history.last_done
