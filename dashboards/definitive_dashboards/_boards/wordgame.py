"""The Wordgame's board, and the game for two that is played on it.

The game's own state, `hidden` and `guesses`, is added to the model when it is first needed, so
that it is undone, saved and drawn like everything else.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from definitive import DefinitiveError
from definitive._front import View
from definitive.games import score
from definitive.games._wordgame import COUNT_LETTERS_ONCE, PLACES
from definitive.games._words import LENGTH, random_word, tidy_word
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.mask import HIDDEN, Mask, Secret
from definitive_dashboards._display.messages import Json
from definitive_dashboards._display.values import MASKED, show_value

_SECRET = Secret("target", frozenset({"numsame", "numcomm"}), {"numcomm": COUNT_LETTERS_ONCE})
_PANELS = tuple(f"col{k}" for k in PLACES)
_MOST_GUESSES_SHOWN = 100


class WordgameBoard(Board):
    kind = "wordgame"
    first_selected = "col4"
    scores = _PANELS

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._rules: object = None
        self._panels: dict[str, list[list[str]]] = {}

    def _added(self, name: str) -> Any:
        return self.view[name].value

    def _guesses(self) -> list[str]:
        guesses = self._added("guesses")
        return [g for g in guesses if isinstance(g, str)] if isinstance(guesses, list) else []

    def secret(self) -> Secret | None:
        return _SECRET if self._added("hidden") is True else None

    def frame(self, mask: Mask) -> Json:
        model, guesses = self.model, self._guesses()
        target, guess = ("" if n in mask.values else _text(model[n]) for n in ("target", "guess"))
        # With the guess on show, the target's headings are all that the grid would give away.
        headings = [[*word.ljust(LENGTH, "\N{MIDDLE DOT}")] for word in (target, guess)]
        return {
            "hidden": bool(mask.values),
            "headings": {"match": headings},
            "rows": self._rows(guesses[-_MOST_GUESSES_SHOWN:], mask),
            "count": len(guesses),
            "found": target in guesses,
            "repaired": model.script.formula("numcomm") == COUNT_LETTERS_ONCE,
            "difference": self._difference(target, guess) if target else None,
        }

    def _difference(self, target: str, guess: str) -> Json | None:
        black, white = score(target.ljust(LENGTH, "1"), guess.ljust(LENGTH, "2"))
        if (self.model["numsame"], self.model["numcomm"]) == (black, white):
            return None
        # A letter is counted again when it makes more pairs than it could earn pegs.
        again = [c for c in dict.fromkeys(guess) if target.count(c) * guess.count(c) > 1]
        original = self.view.is_as_declared("numcomm")
        return {"black": black, "white": white, "again": again if original else []}

    def _rows(self, guesses: list[str], mask: Mask) -> list[Json]:
        """Each past guess with the panels that the rules, as they are now, would give it."""
        if not guesses:
            return []
        rules = [
            (each.name, each.rule or show_value(each.value))
            for each in self.view.observables()
            if each.name not in ("guess", "guesses")
        ]
        if rules != self._rules:
            self._rules, self._panels = rules, {}
        if untried := set(guesses) - self._panels.keys():
            trial = self.view.copy()
            for guess in untried:
                self._panels[guess] = [["undefined", "?"]] * LENGTH
                with suppress(ValueError, DefinitiveError), View(trial).quietly():
                    trial["guess"] = guess
                    self._panels[guess] = [show_value(trial[name]) for name in _PANELS]
        return [
            {
                "guess": HIDDEN if "guesses" in mask.values else guess,
                "panels": [
                    MASKED if not mask.values.isdisjoint((name, "guesses")) else panel
                    for name, panel in zip(_PANELS, self._panels[guess], strict=True)
                ],
            }
            for guess in guesses
        ]

    def do_type(self, name: str, text: str) -> None:
        if self.secret():
            raise ValueError(f"The {name} cannot be typed over while the target is hidden.")
        before = self.model["target"]
        with self.view.change((name, tidy_word(text, name))):
            self.model[name] = text
            if self.model["target"] != before and self._guesses():
                self.model["guesses"] = []

    def do_record(self, text: str) -> None:
        guess, earlier = tidy_word(text, "guess"), self._guesses()
        if len(guess) < LENGTH:
            raise ValueError("Type all four letters before you record a guess.")
        if earlier[-1:] == [guess] == [self.model["guess"]]:
            return  # Enter was pressed twice.
        if self.model["target"] in earlier and not self.secret():
            raise ValueError("The word has been found. Give another target to play again.")
        if guess in earlier:
            raise ValueError(f"You have tried {guess} already.")
        # These words are no Label, since the word that is tried may be the next to be hidden.
        with self.view.change(f"try {guess}"):
            self.model["guess"], self.model["guesses"] = guess, [*earlier, guess]
            if guess == self.model["target"] and self.secret():
                self.model["hidden"] = False

    def do_hide(self, text: str) -> None:
        """`text` is what the field shows, which the model may have refused."""
        target = tidy_word(text, "target")
        if len(target) < LENGTH or target != self.model["target"]:
            raise ValueError("Type all four letters before you hide them.")
        with self.step("hide the word"):
            # The guesses stay while the word does, unless it is among them.
            self._begin([] if target in self._guesses() else self._guesses())

    def do_random(self) -> None:
        with self.step("draw a word"):
            word = random_word(besides=_text(self.model["target"]))
            self._begin([])  # First, so that no action sees the word while it is on show.
            self.model["target"] = word

    def _begin(self, guesses: list[str]) -> None:
        self.model["guess"] = guesses[-1] if guesses else ""
        self.model["guesses"], self.model["hidden"] = guesses, True

    def do_show(self) -> None:
        with self.step("show the word"):
            self.model["hidden"] = False

    def do_repair(self) -> None:
        self.model.define("numcomm", COUNT_LETTERS_ONCE)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else ""
