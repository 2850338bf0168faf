"""The board of Pebbles."""

from __future__ import annotations

from definitive.games import Pebbles
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.mask import Mask
from definitive_dashboards._display.messages import Json

# The board's own words about winning hold only while these are the game's own.
_RULES = ("count", "turn", "winner", "most", "lap", "winning_take")


class PebblesBoard(Board):
    kind = "pebbles"
    first_selected = "winning_take"
    model: Pebbles

    def frame(self, mask: Mask) -> Json:
        game = self.model
        return {
            "pile": int(game.pile),
            "count": int(game.count),
            "most": int(game.most),
            "max_take": int(game.max_take),
            "moves": [int(move) for move in game.moves],
            "opponent": str(game.opponent),
            "turn": str(game.turn),
            "winner": None if game.winner is None else str(game.winner),
            "redefined": [name for name in _RULES if not self.view.is_as_declared(name)],
        }

    def do_take(self, n: int) -> None:
        with self.step(f"remove {n}"):
            self.model.take(n)

    def do_take_typed(self, text: str) -> None:
        if not text.strip().isdecimal():
            raise ValueError("Type how many to take, as a whole number.")
        self.do_take(int(text))

    def do_opponent(self, opponent: str) -> None:
        with self.view.change(("opponent", opponent)):
            if self.model.winner:  # Or the new opponent would be given a game that it never played.
                self.model.new_game()
            self.model.opponent = opponent

    def do_new_game(self) -> None:
        with self.step("refill the pile"):
            self.model.new_game()
