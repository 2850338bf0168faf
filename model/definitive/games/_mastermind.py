"""Mastermind, with letters for colours."""

import random
from string import ascii_lowercase
from typing import Any

import param

from definitive import Is, Model
from definitive.games._scoring import LONGEST, MOST_LETTERS, tidy_code


class Secret(param.String[str]):
    """A code that suits the size of its game. None draws one at random."""

    def __set__(self, game: Any, code: str | None) -> None:
        if code is None:
            code = "".join(random.choices(ascii_lowercase[: game.letters], k=game.length))
        super().__set__(game, tidy_code(code, game.letters, game.length, "secret"))


class Mastermind(Model):
    """Guess the secret code. The state is the size, secret and guesses; the rest follows."""

    letters = param.Integer(6, bounds=(2, MOST_LETTERS), doc="How many letters there are to use")
    length = param.Integer(4, bounds=(1, LONGEST), doc="How many letters a code has")
    secret = Secret(doc="The code to be guessed")
    guesses = param.List([], item_type=str, doc="The guesses so far")
    resigned = param.Boolean(False, doc="Whether the player has given up")

    blacks = Is[list[int]](
        "[sum(s == g for s, g in zip(secret, guess)) for guess in guesses]",
        doc="For each guess, the letters in the right place",
    )
    shared = Is[list[int]](
        "[sum(min(secret.count(c), guess.count(c)) for c in set(guess)) for guess in guesses]",
        doc="For each guess, the letters that the secret has too, each counted once",
    )
    feedback = Is[list[tuple[int, int]]](
        "[(b, s - b) for b, s in zip(blacks, shared)]",
        doc="For each guess, its black pegs and its white pegs",
    )
    black = Is[int]("feedback[-1][0] if feedback else 0", doc="Black pegs for the last guess")
    white = Is[int]("feedback[-1][1] if feedback else 0", doc="White pegs for the last guess")
    solved = Is[bool]("black == length", doc="Whether the last guess was right")
    over = Is[bool]("solved or resigned", doc="Whether the game has ended")

    def __init__(
        self, letters: int = 6, length: int = 4, secret: str | None = None, **values: Any
    ) -> None:
        super().__init__(letters=letters, length=length, secret=secret, **values)
        self.param.watch(
            self._resized, ["letters", "length", "secret", "guesses"], onlychanged=False
        )

    def play(self, guess: str) -> tuple[int, int]:
        """Make a guess. Returns its black and white pegs."""
        if self.over:
            raise ValueError("This game is over. Start a new game to guess again.")
        self.guesses = [*self.guesses, tidy_code(guess, self.letters, self.length)]
        return self.black, self.white

    def give_up(self) -> None:
        if self.over:
            raise ValueError("This game is over already. Start a new game.")
        self.resigned = True

    def new_game(self, secret: str | None = None) -> None:
        self.param.update(secret=secret, guesses=[], resigned=False)

    def _resized(self, *events: param.parameterized.Event) -> None:
        """A new size starts a new game, keeping only what was set along with it."""
        if all(event.old == event.new or event.name in ("secret", "guesses") for event in events):
            return
        given = {event.name for event in events}
        if "secret" not in given or not self._fit([self.secret]):
            self.new_game()
        elif "guesses" not in given or not self._fit(self.guesses):
            self.new_game(self.secret)

    def _fit(self, codes: list[str]) -> bool:
        alphabet = set(ascii_lowercase[: self.letters])
        return all(len(code) == self.length and set(code) <= alphabet for code in codes)
