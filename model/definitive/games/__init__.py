"""Three old games, written as models, and a codebreaker for Mastermind."""

from importlib import import_module
from typing import TYPE_CHECKING

from definitive.games._mastermind import Mastermind
from definitive.games._pebbles import Pebbles
from definitive.games._scoring import score
from definitive.games._wordgame import Wordgame

__all__ = ["Mastermind", "Pebbles", "Wordgame", "codebreaker", "score"]

if TYPE_CHECKING:
    from definitive.games import codebreaker
else:

    def __getattr__(name):
        # Only those who break codes wait for NumPy to load.
        if name == "codebreaker":
            return import_module(f"{__name__}.codebreaker")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
