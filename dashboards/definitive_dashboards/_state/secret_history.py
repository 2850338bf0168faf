"""Which steps of the history, and which old values, could give a game's secret away.

Undo and Redo can take up a game again, so a secret stays out of the history and the replay until
it has been revealed, even when no game is being played.
"""

from __future__ import annotations

from definitive._front import Change, Step, View
from definitive_dashboards._display.mask import Mask, Secret

# The name of a secret, and its text.
_Hidden = tuple[str, str]


class SecretHistory:
    def __init__(self, view: View) -> None:
        self._view, self._history = view, view.history
        # How many times a secret has been hidden.
        self.round = 0
        self.hidden: _Hidden | None = None
        self._mask = Mask()
        self._unrevealed: set[_Hidden] = set()
        # For each step that could give secrets away, which they are.
        self._leaks: dict[Step, set[_Hidden]] = {}
        # The last change that hid a secret or dropped one unrevealed, and the mask from before it.
        self._last_switch: tuple[Change, Mask] | None = None

    def follow(self, secret: Secret | None, mask: Mask) -> None:
        """Take note of the present state. No state that has another secret may be skipped."""
        history = self._history
        before, now = self.hidden, self._as_it_is(secret.name) if secret else None
        if now != before:
            if before and before == self._as_it_is(before[0]):
                self._unrevealed.discard(before)
            else:
                self._last_switch = history.latest, self._mask
            if now:
                self.round += 1
                self._unrevealed.add(now)
        self.hidden, self._mask = now, mask
        if now:
            # Whoever has just hidden a word may have typed it in any step, even as a guess.
            is_just_hidden = not before and not history.can_redo
            self._leaks = {step: self._leaks.get(step, set()) for step in history.steps}
            for step, secrets in self._leaks.items():
                if is_just_hidden or history.change_of(step).touches(mask.origins):
                    secrets.add(now)

    def leaks(self, step: Step) -> bool:
        """Whether its words could give away a secret that has not been revealed."""
        return step in self._leaks and not self._unrevealed.isdisjoint(self._leaks[step])

    def mask_before(self) -> Mask | None:
        """The mask from before the last change, if its old values could give a secret away."""
        history, latest = self._history, self._history.latest
        if self._last_switch and self._last_switch[0] == latest:
            return self._last_switch[1]
        # An Undo that is refused redoes the step that hid the secret, with no switch in between.
        is_redone = any(self.leaks(s) and history.change_of(s) == latest for s in self._leaks)
        return self._mask if is_redone else None

    def _as_it_is(self, name: str) -> _Hidden:
        return name, str(self._view[name].value)
