"""Mastermind, its scoring, and the repair that makes the Wordgame score alike."""

import copy
import random
from itertools import product
from string import ascii_lowercase

import pytest

from bills import state, values
from definitive import load, save
from definitive.games import Mastermind, Wordgame, score
from definitive.games._wordgame import COUNT_LETTERS_ONCE
from definitive.games._words import WORDS


def crossing_off(secret, guess):
    """An independent scorer, which crosses off each letter of the secret as it earns a peg."""
    spare, others = [], []
    for s, g in zip(secret, guess, strict=True):
        if s != g:
            spare.append(s)
            others.append(g)
    white = 0
    for letter in others:
        if letter in spare:
            spare.remove(letter)
            white += 1
    return len(secret) - len(others), white


@pytest.mark.parametrize(
    ("secret", "guess", "pegs"),
    [
        ("hall", "hola", (2, 1)),
        ("other", "trout", (0, 3)),
        ("abcd", "eeaa", (0, 1)),
        ("abcd", "aaaa", (1, 0)),
        ("those", "geese", (2, 0)),
        ("Dread", "a d d e D", (1, 3)),
    ],
)
def test_published_cases(secret, guess, pegs):
    game = Mastermind(26, len(secret), secret)
    assert score(secret, guess) == game.play(guess) == (game.black, game.white) == pegs


def test_score_on_every_pair_of_the_classic_game_but_for_the_names_of_its_letters():
    secrets = map("".join, product("a", "ab", "abc", "abcd"))
    guesses = map("".join, product("abcdef", repeat=4))
    assert all(score(a, b) == crossing_off(a, b) for a, b in product(secrets, guesses))


def test_score_and_the_models_formulas_on_random_pairs():
    chance = random.Random(1)
    for _ in range(300):
        letters, length = chance.randint(2, 26), chance.randint(1, 60)
        secret, guess = ("".join(chance.choices(ascii_lowercase[:letters], k=length)) for _ in "12")
        played = Mastermind(letters, length, secret).play(guess)
        assert score(secret, guess) == played == crossing_off(secret, guess)


def test_score_refuses_codes_of_different_lengths():
    with pytest.raises(ValueError, match="as long as"):
        score("abc", "ab")


def test_the_repaired_wordgame_agrees_with_score():
    game = Wordgame()
    game.define("numcomm", COUNT_LETTERS_ONCE)
    words = [*map("".join, product("abc", repeat=4)), "hall", "hola", "tree", "help"]
    for target, guess in product(words[::2], words):
        game.param.update(target=target, guess=guess)
        assert (game.numsame, game.numcomm) == score(target, guess)


def test_the_wordgame_accepts_every_word_on_its_list():
    game = Wordgame()
    for word in WORDS:
        game.target = game.guess = word
        assert game.numsame == 4
    assert len(set(WORDS)) == len(WORDS) > 300


def test_a_game_to_its_end_and_back():
    game = Mastermind(secret="abcd")
    assert (game.guesses, game.black, game.white, game.solved) == ([], 0, 0, False)
    game.play("A B D C")
    game.play("abcd")
    assert (game.guesses, game.feedback, game.solved) == (["abdc", "abcd"], [(2, 2), (4, 0)], True)
    with pytest.raises(ValueError, match="over"):
        game.play("aaaa")
    game.script.undo()
    assert (game.solved, game.white) == (False, 2)
    game.give_up()
    assert (game.over, game.solved) == (True, False)
    game.new_game("ffff")
    assert (game.secret, game.guesses, game.over) == ("ffff", [], False)


@pytest.mark.parametrize("guess", ["abc", "abcde", "abcg", "ab1d", "", None])
def test_a_bad_guess_says_what_is_allowed_and_costs_no_turn(guess):
    game = Mastermind()
    before = state(game)
    with pytest.raises(ValueError, match="4 letters from a to f"):
        game.play(guess)
    assert state(game) == before


@pytest.mark.parametrize("size", [(1, 4), (27, 4), (6, 0), (6, 101), (6, 4, "abcg"), (6, 4, "")])
def test_a_bad_size_or_secret_is_refused(size):
    with pytest.raises(ValueError, match=r"must be at|A secret is"):
        Mastermind(*size)


def test_the_secret_is_random_unless_given():
    assert len({Mastermind(26, 20).secret for _ in range(5)}) == 5


@pytest.mark.parametrize("change", [{"letters": 8}, {"length": 100}, {"letters": 2, "length": 1}])
def test_a_new_size_starts_a_new_game_in_the_same_step(change):
    game = Mastermind(secret="ffff")
    game.play("abcf")
    before = values(game)
    game.param.update(change)
    assert (game.guesses, len(game.secret)) == ([], game.length)
    assert set(game.secret) <= set(ascii_lowercase[: game.letters])
    game.script.undo()
    assert values(game) == before


def test_a_game_survives_saving_copying_and_its_own_script(tmp_path):
    game = Mastermind(8, 5)
    game.play("aabbc")
    save(game, tmp_path / "game.json")
    replayed = Mastermind()
    replayed.script.run(str(game.script))
    for twin in (load(tmp_path / "game.json"), copy.deepcopy(game), replayed):
        assert values(twin) == values(game)
        twin.length = 3
        assert (twin.guesses, game.guesses) == ([], ["aabbc"])


def test_a_rule_can_be_redefined():
    game = Mastermind(secret="abcd")
    game.define("over", "solved or len(guesses) == 1")
    game.play("aaaa")
    with pytest.raises(ValueError, match="over"):
        game.play("bbbb")


def test_a_new_size_takes_effect_at_once_in_a_batch():
    game = Mastermind(secret="abcd")
    game.give_up()
    with game.batch():
        game.param.update(secret="abcde", length=5)
        game.play("abcde")
    assert (game.guesses, game.solved, game.resigned) == (["abcde"], True, False)


def test_a_size_may_be_defined(tmp_path):
    game = Mastermind()
    game.define("length", "n")
    with pytest.raises(ValueError, match="waiting for a value for n"):
        game.play("abcd")
    game.n = 6
    game.play("abcdef")
    save(game, tmp_path / "game.json")
    assert values(load(tmp_path / "game.json")) == values(game)
    assert len(game.secret) == 6
    with pytest.raises(ValueError, match="not a Wordgame"):
        load(tmp_path / "game.json", into=Wordgame)


def test_the_state_is_always_fit_to_play():
    game = Mastermind(secret="abcd")
    game.script.restore("secret")
    assert len(game.secret) == 4
    with pytest.raises(ValueError, match="4 letters"):
        game.guesses = ["abcdef"]
