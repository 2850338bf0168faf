"""Old games, written as models."""

from definitive.games._wordgame import Wordgame

__all__ = ["Wordgame"]
