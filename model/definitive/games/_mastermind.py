"""Mastermind, with letters for colours."""

import random
from string import ascii_lowercase
from typing import Any

import param

from definitive import Is, Model
from definitive.games._scoring import LONGEST, MOST_LETTERS, fits, tidy_code
from definitive.games._settings import Size, need


def _suited(game: Any, code: object, role: str) -> str:
    """While the size has no value, any size will do: a game saved in that state must open."""
    letters, length = game.letters, game.length
    if not (isinstance(letters, int) and isinstance(length, int)):
        letters, length = MOST_LETTERS, len("".join(str(code).split()))
    return tidy_code(code, letters, length, role)


class Secret(param.String[str]):
    """A code that suits the size of its game. None draws one at random."""

    def __set__(self, game: Any, code: str | None) -> None:
        if code is None:
            letters, length = need(game, "letters"), need(game, "length")
            code = "".join(random.choices(ascii_lowercase[:letters], k=length))
        super().__set__(game, _suited(game, code, "secret"))


class Guesses(param.List[list[str]]):
    """Codes that suit the size of their game."""

    def __set__(self, game: Any, codes: list[str]) -> None:
        if isinstance(codes, list):
            codes = [_suited(game, code, "guess") for code in codes]
        super().__set__(game, codes)


class Mastermind(Model):
    """Guess the secret code. The state is the size, secret and guesses; the rest follows."""

    letters = Size(6, bounds=(2, MOST_LETTERS), doc="How many letters there are to use")
    length = Size(4, bounds=(1, LONGEST), doc="How many letters a code has")
    secret = Secret(None, doc="The code to be guessed")
    guesses = Guesses([], doc="The guesses so far")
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
        self._playing = True

    @property
    def _secret_name(self) -> str | None:
        """The observable that an export must leave out, until the game is over."""
        return None if self.over is True else "secret"

    def play(self, guess: str) -> tuple[int, int]:
        """Make a guess. Returns its black and white pegs."""
        if need(self, "over"):
            raise ValueError("This game is over. Start a new game to guess again.")
        for size in "letters", "length":
            need(self, size)
        self.guesses = [*need(self, "guesses"), guess]
        return self.black, self.white

    def give_up(self) -> None:
        if need(self, "over"):
            raise ValueError("This game is over already. Start a new game.")
        self.resigned = True

    def new_game(self, secret: str | None = None) -> None:
        self.param.update(secret=secret, guesses=[], resigned=False)

    @param.depends("letters", "length", watch=True)
    def _follow_a_defined_size(self) -> None:
        letters, length, guesses = self.letters, self.length, self.guesses
        codes = [self.secret, *(guesses if isinstance(guesses, list) else [])]
        known = isinstance(letters, int) and isinstance(length, int)
        if known and not all(fits(c, letters, length) for c in codes if isinstance(c, str)):
            self.new_game()
