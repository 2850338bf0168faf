"""The Python side of each board. Its page side is the file of the same name in `_static/boards`."""

from definitive._front import View
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive_dashboards._boards.board import Board
from definitive_dashboards._boards.inputs import InputsBoard
from definitive_dashboards._boards.mastermind import MastermindBoard
from definitive_dashboards._boards.pebbles import PebblesBoard
from definitive_dashboards._boards.wordgame import WordgameBoard

_BOARDS: dict[type, type[Board]] = {
    Wordgame: WordgameBoard,
    Mastermind: MastermindBoard,
    Pebbles: PebblesBoard,
}


def board_for(view: View) -> Board:
    own = (board for game, board in _BOARDS.items() if isinstance(view.model, game))
    return next(own, InputsBoard)(view)
