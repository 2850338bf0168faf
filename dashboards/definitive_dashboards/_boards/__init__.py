"""The Python side of each board. Its page side is the file of the same name in `_static/boards`."""

from definitive import Model
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive_dashboards._boards.board import Board
from definitive_dashboards._boards.inputs import InputsBoard
from definitive_dashboards._boards.mastermind import MastermindBoard
from definitive_dashboards._boards.pebbles import PebblesBoard
from definitive_dashboards._boards.wordgame import WordgameBoard


def board_for(model: Model) -> Board:
    if isinstance(model, Wordgame):
        return WordgameBoard(model)
    if isinstance(model, Mastermind):
        return MastermindBoard(model)
    if isinstance(model, Pebbles):
        return PebblesBoard(model)
    return InputsBoard(model)
