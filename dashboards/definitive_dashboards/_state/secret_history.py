"""What of the past must not be shown.

Undo and Redo can take up a game again, so a secret stays out of the history and the replay until
it has been revealed, even when no game is being played.
"""

from __future__ import annotations

from definitive._model.view import Journal, Step, View
from definitive_dashboards._display.mask import Mask, Secret


class SecretHistory:
    def __init__(self, view: View) -> None:
        self._view = view
        # How many times a secret has been hidden.
        self.round = 0
        # The name and the text of the secret that is hidden now, and its mask.
        self.hidden: tuple[str, str] | None = None
        self._mask = Mask()
        self._unrevealed: set[tuple[str, str]] = set()
        # By id, the steps that could give secrets away. Holding a step keeps its id unique.
        self._telling: dict[int, tuple[Step, set[tuple[str, str]]]] = {}
        # The last change that hid a secret or left one behind, and the mask from before it.
        self._turn: tuple[Journal, Mask] | None = None

    def follow(self, secret: Secret | None, mask: Mask) -> None:
        """Take note of the present state. No state with another secret may be skipped."""
        view = self._view
        before, now = self.hidden, self._present(secret.name) if secret else None
        if now != before:
            if before and before == self._present(before[0]):
                self._unrevealed.discard(before)
            else:
                self._turn = self._view.latest, self._mask
            if now:
                self.round += 1
                self._unrevealed.add(now)
            if now and not before and view.done == len(view.steps):
                # Whoever has just hidden a word may have typed it anywhere, as a guess for one.
                for step in view.steps:
                    self._mark(step, now)
        self.hidden, self._mask = now, mask
        if now:
            steps = {id(step): step for step in view.steps}
            self._telling = {key: each for key, each in self._telling.items() if key in steps}
            for step in steps.values():
                if mask.is_set_by(step.journal):
                    self._mark(step, now)

    def tells(self, step: Step) -> bool:
        """Whether its words could give away a secret that has not been revealed."""
        found = self._telling.get(id(step))
        return found is not None and not self._unrevealed.isdisjoint(found[1])

    def mask_before(self) -> Mask | None:
        """The mask from before the last change, if its old values could give a secret away."""
        latest = self._view.latest
        if self._turn and self._turn[0] is latest:
            return self._turn[1]
        # A refused Undo redoes the step that hid the secret, with no turn in between.
        again = any(s.journal is latest and self.tells(s) for s, _ in self._telling.values())
        return self._mask if again else None

    def _present(self, name: str) -> tuple[str, str]:
        return name, str(self._view.node(name).value)

    def _mark(self, step: Step, secret: tuple[str, str]) -> None:
        self._telling.setdefault(id(step), (step, set()))[1].add(secret)
