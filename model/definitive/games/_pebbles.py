"""Pebbles, after D. A. Harrod's program of 1980: whoever takes the last pebble loses."""

from contextlib import suppress
from numbers import Integral
from typing import Any

import param

from definitive import Is, Model
from definitive.games._settings import Size, need


class Pebbles(Model):
    """The state is the settings and the moves; the rest follows, the machine's reply included."""

    pile = Size(19, bounds=(1, None), doc="Pebbles at the start")
    max_take = Size(3, bounds=(1, None), doc="The most that one move may take")
    opponent: param.Selector[str] = param.Selector(
        objects=["classic", "perfect", "none"], doc="Who replies; none is for two people"
    )
    moves = param.List([], item_type=int, doc="Every take so far, by both sides")

    count = Is[int]("pile - sum(moves)", doc="Pebbles left")
    turn = Is[str]('"machine" if len(moves) % 2 else "human"', doc="Whose move it is")
    winner = Is[str | None]("turn if count == 0 else None", doc="Who did not take the last pebble")
    most = Is[int]("min(max_take, count)", doc="The most that may be taken now")

    # Whatever one side takes, the other can make the pair add up to a lap. So a player who is left
    # one pebble and a whole number of laps is left the last pebble in the end.
    lap = Is[int]("max_take + 1", doc="What two moves in a row can always be made to take")
    winning_take = Is[int | None](
        "((count - 1) % lap or None) if count else None",
        doc="The take that wins against any defence, if there is one",
    )
    classic_take = Is[int](
        "lap - moves[-1] if count > lap and moves else min(max(count - 1, 1), most)",
        doc="What the machine of 1980 would take",
    )
    reply = Is[int](
        '(winning_take or 1) if opponent == "perfect" else classic_take',
        doc="What the machine takes when it is its turn",
    )

    def __init__(
        self, pile: int = 19, max_take: int = 3, opponent: str = "classic", **values: Any
    ) -> None:
        super().__init__(pile=pile, max_take=max_take, opponent=opponent, **values)
        self._playing = True

    def take(self, n: int) -> None:
        """Take `n` pebbles, and let the machine reply: one undo step."""
        with self.batch():
            self._move(n, "You")
            self._let_machine_move()

    def new_game(self) -> None:
        self.moves = []

    @param.depends("opponent", watch=True)
    def _seat_the_opponent(self) -> None:
        # With no legal reply it stays the machine's turn. An error here would stop `load` too.
        with suppress(ValueError):
            self._let_machine_move()

    def _let_machine_move(self) -> None:
        if self.opponent != "none" and self.turn == "machine" and self.winner is None:
            self._move(need(self, "reply"), "The machine, which takes `reply`,")

    def _move(self, n: object, who: str) -> None:
        most = need(self, "most")
        if need(self, "winner") is not None or most < 1:
            raise ValueError("This game is over. Start a new game to take more.")
        if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= int(n) <= most:
            allowed = {1: "only 1 pebble", 2: "1 or 2 pebbles"}.get(most, f"1 to {most} pebbles")
            raise ValueError(f"{who} may take {allowed}, not {n!r}.")
        self.moves = [*need(self, "moves"), int(n)]
