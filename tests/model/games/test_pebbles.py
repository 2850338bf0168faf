"""Pebbles, against every game that the listing of 1980 can play."""

import json
from functools import cache

import pytest

from bills import state, values
from definitive import load, save
from definitive.games import Pebbles
from folders import CASES

GAMES = json.loads((CASES / "pebble-games.json").read_text())


def test_classic_plays_all_189_recorded_games_move_for_move():
    for recorded in GAMES:
        game = Pebbles()
        for n in recorded["human"]:
            game.take(n)
        played = {"human": game.moves[::2], "machine": game.moves[1::2], "winner": game.winner}
        assert played == recorded
    assert len(GAMES) == 189


@pytest.mark.parametrize("max_take", range(1, 6))
def test_perfect_wins_every_position_that_can_be_won(max_take):
    @cache
    def mover_wins(count):
        return count == 0 or any(
            not mover_wins(count - n) for n in range(1, min(max_take, count) + 1)
        )

    # Each reply leaves a lost position, so by induction it wins against every defence.
    for pile in range(1, 41):
        game = Pebbles(pile, max_take, "perfect")
        assert (game.winning_take is not None) == mover_wins(pile)
        for n in range(1, min(max_take, pile) + 1):
            game.take(n)
            if mover_wins(pile - n):
                assert game.winner == "machine" or not mover_wins(game.count)
            game.script.undo()


def test_a_move_and_its_reply_are_one_step():
    game = Pebbles()
    assert (game.turn, game.winning_take) == ("human", 2)
    game.take(1)
    assert (game.moves, game.count, game.turn, game.winner) == ([1, 3], 15, "human", None)
    game.script.undo()
    assert (game.moves, game.script.history) == ([], ())


def test_two_people_take_turns():
    game = Pebbles(5, opponent="none")
    game.take(3)
    assert (game.moves, game.turn) == ([3], "machine")
    game.take(2)
    assert game.winner == "human"
    with pytest.raises(ValueError, match="over"):
        game.take(1)


@pytest.mark.parametrize("n", [0, 3, -1, 1.5, "1", True])
def test_a_bad_take_says_what_is_allowed_and_costs_no_turn(n):
    game = Pebbles(2)
    before = state(game)
    with pytest.raises(ValueError, match="1 or 2 pebbles"):
        game.take(n)
    assert state(game) == before


def test_the_machine_plays_by_whatever_reply_is():
    game = Pebbles()
    game.define("reply", "1")
    game.take(1)
    game.define("reply", "9")
    with pytest.raises(ValueError, match="The machine"):
        game.take(1)
    assert game.moves == [1, 1]


def test_settings_changed_in_mid_game(tmp_path):
    game = Pebbles(opponent="none")
    game.take(1)
    game.opponent = "perfect"
    assert game.moves == [1, 1]
    game.pile = 30
    assert (game.moves, game.count) == ([], 30)
    game.take(2)
    save(game, tmp_path / "game.json")
    assert values(load(tmp_path / "game.json")) == values(game)
