"""Many requests that are one step of the history."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from definitive._model.view import Step, View
from definitive_dashboards._state.page_state import PageState


class Edits:
    def __init__(self, view: View, state: PageState) -> None:
        self._view, self._state = view, state
        # The name of the edit or gesture that made the last step, and that step.
        self._last: tuple[str, Step | None] | None = None
        self._replayed_before = state.replayed

    def last_step(self) -> Step | None:
        return self._view.steps[self._view.done - 1] if self._view.done else None

    def _goes_on(self, name: str) -> bool:
        return self._last == (name, self.last_step()) and self._view.done == len(self._view.steps)

    @contextmanager
    def replacing(self, edit: str) -> Iterator[None]:
        """A key or a drag in a field. It takes the place of the earlier ones of the same edit.

        So an edit is one change from the value before its first key, and a refusal leaves that.
        """
        if self._goes_on(edit):
            self._view.retract()
        else:
            self._replayed_before = self._state.replayed
        before = self.last_step()
        try:
            yield
        finally:
            self._last = None if self.last_step() is before else (edit, self.last_step())
            if self._last is None and self._view.steps[-1:] == ([before] if before else []):
                self._view.recall(*self._replayed_before)

    @contextmanager
    def joining(self, gesture: str) -> Iterator[None]:
        """An event on a screen. It joins those before it, as a release does its press."""
        goes_on, before = self._goes_on(gesture), self.last_step()
        yield
        if self.last_step() not in (None, before):
            if goes_on and self._view.done > 1:
                self._view.merge_steps()
            self._last = gesture, self.last_step()
