"""What the games share: sizes that start a new game, and moves that need sound rules."""

from contextlib import suppress
from typing import Any

import param

from definitive import UNDEFINED, DefinitiveError, Failure, Model


class Size(param.Integer[int]):
    """A number that, when it is changed, starts a new game in the same step."""

    def __set__(self, game: Any, size: int) -> None:
        resized = getattr(game, "_playing", False) and size != getattr(game, str(self.name))
        super().__set__(game, size)
        if resized:
            # A size that comes from a definition may not assign, and another may have no value.
            with suppress(DefinitiveError, ValueError):
                game.new_game()


def need(game: Model, name: str) -> Any:
    """The value of an observable, which anyone may have redefined so that it has none."""
    value = getattr(game, name)
    if value is UNDEFINED or isinstance(value, Failure):
        raise ValueError(f"The game cannot go on while {name} has no value.\n{game.why(name)}")
    return value
