"""Mastermind's board."""

from __future__ import annotations

from functools import lru_cache

from definitive import games
from definitive.games import Mastermind, score
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.mask import Mask, Secret
from definitive_dashboards._display.messages import Json

_SECRET = Secret("secret", frozenset({"blacks", "shared"}))
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Rows = tuple[tuple[str, int, int], ...]


@lru_cache(maxsize=256)
def _count(letters: int, length: int, rows: Rows) -> int | None:
    try:
        return games.codebreaker.count(letters, length, rows) if rows else int(letters**length)
    except ModuleNotFoundError:  # An offline site has no NumPy.
        return None


def _in_words(count: int) -> str:
    if count < 10**12:
        return f"{count:,}"
    digits, power = f"{count:.1e}".split("e+")
    return f"About {digits} \N{MULTIPLICATION SIGN} 10{power.translate(_RAISED)}"


class MastermindBoard(Board):
    kind = "mastermind"
    first_selected = "white"
    scores = ("feedback",)
    model: Mastermind

    def secret(self) -> Secret | None:
        return None if self.model.over is True else _SECRET

    def _rows(self, mask: Mask) -> Rows | None:
        """The guesses with their pegs, if those on show are the true ones."""
        game = self.model
        true = [score(game.secret, guess) for guess in game.guesses]
        if not mask.values.isdisjoint(("guesses", "feedback")) or game.feedback != true:
            return None
        return tuple((guess, *pegs) for guess, pegs in zip(game.guesses, true, strict=True))

    def frame(self, mask: Mask) -> Json:
        game = self.model
        if not mask.values.isdisjoint(("letters", "length", "guesses")):
            return {"broken": True}
        readable = "feedback" not in mask.values and isinstance(game.feedback, list)
        pegs = [[int(b), int(w)] for b, w in game.feedback] if readable else []
        known = self._rows(mask)
        possible = None if known is None else _count(game.letters, game.length, known)
        return {
            "letters": int(game.letters),
            "length": int(game.length),
            "rows": [
                {"guess": guess, "pegs": pegs[row] if row < len(pegs) else None}
                for row, guess in enumerate(game.guesses)
            ],
            "possible": None if possible is None else _in_words(possible),
            "standard": known is not None,
            "secret": None if mask.values else game.secret,
            "solved": "solved" not in mask.values and game.solved is True,
        }

    def do_play(self, text: str) -> None:
        with self.step(f"try {''.join(text.lower().split())}"):
            self.model.play(text)

    def do_hint(self) -> Json:
        from definitive_dashboards._boards.mastermind_hints import (
            next_guess,  # Only this needs NumPy.
        )

        game = self.model
        rows = [(guess, *score(game.secret, guess)) for guess in game.guesses]
        hint, fits = next_guess(game.letters, game.length, rows)
        return {"hint": hint, "fits": fits}

    def do_new_game(self) -> None:
        with self.step("draw a code"):
            self.model.new_game()

    def do_give_up(self) -> None:
        with self.step("resign"):
            self.model.give_up()
