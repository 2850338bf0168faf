"""However a game is redefined, what is saved of it opens again."""

import random
from contextlib import suppress

import pytest

from definitive import DefinitiveError, load, save
from definitive.games import Mastermind, Pebbles, Wordgame

GAMES = {
    Mastermind: (["letters", "length", "secret", "guesses"], lambda game: game.play("abcd")),
    Pebbles: (["pile", "max_take", "opponent", "moves"], lambda game: game.take(1)),
    Wordgame: (["target", "guess"], lambda game: setattr(game, "guess", "help")),
}
VALUES = ["2", "4", "8", "'abcd'", "'hhhh'", "['abcd']", "[1]", "'perfect'"]


def test_pebbles_opens_while_the_machine_is_stuck(tmp_path):
    game = Pebbles(opponent="perfect")
    game.script.run("moves = [1]\nreply is 9")
    save(game, tmp_path / "game.json")
    opened = load(tmp_path / "game.json")
    assert (opened.moves, opened.reply) == ([1], 9)


@pytest.mark.parametrize("kind", GAMES)
def test_a_game_opens_as_it_was_saved(kind, tmp_path):
    (inputs, move), chance, file = GAMES[kind], random.Random(1), tmp_path / "game.json"
    for _ in range(60):
        game = kind()
        move(game)
        for _ in range(6):
            name, value = chance.choice(inputs), chance.choice(VALUES)
            lines = [f"{name} is x", f"{name} is 1 / 0", f"{name} is {value}", f"{name} = {value}"]
            with suppress(DefinitiveError, ValueError):
                game.script.run(chance.choice([*lines, f"x = {value}"]))
            save(game, file)
            saved = file.read_text()
            save(load(file), file)
            assert file.read_text() == saved
