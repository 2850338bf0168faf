"""The Wordgame, against values recorded from the original."""

import json

import pytest

from bills import state, values, watch
from definitive import Failure
from definitive.games import Wordgame
from folders import CASES

ROWS = json.loads((CASES / "wordgame.json").read_text())
BY_PAIR = {(row["target"], row["guess"]): row for row in ROWS}
# Case is ignored, and a letter not yet typed matches nothing: each of these two pairs gets the
# values that the original gave for another.
DIFFERENT_ON_PURPOSE = {("Word", "word"): ("abcd", "abcd"), ("ab", "xy"): ("abcd", "wxyz")}


def recorded(pair):
    row = BY_PAIR[DIFFERENT_ON_PURPOSE.get(pair, pair)]
    found = {
        path.removeprefix("wordgame.").removeprefix("colsig.").replace(".", ""): value
        for path, value in row["values"].items()
    }
    return found | {"target": pair[0].lower(), "guess": pair[1]}


def panels(game):
    return [game.col1, game.col2, game.col3, game.col4]


def test_every_value_agrees_with_the_original():
    live = Wordgame()
    for target, guess in BY_PAIR:
        live.target, live.guess = target, guess
        for game in (live, Wordgame(target=target, guess=guess)):
            assert repr(values(game)) == repr(recorded((target, guess)))
    assert len(BY_PAIR) == 14


def test_it_starts_on_a_pair_that_shows_both_colours():
    assert set(panels(Wordgame())) == {"black", "red"}


def test_a_watcher_of_nummatch_sees_no_false_value_in_between():
    game = Wordgame(target="word", guess="word")
    calls = watch(game, "nummatch")
    game.guess = "drow"
    assert (calls, game.numsame, game.numcomm) == ([], 0, 4)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [(" HoLa\t", "hola"), ("", ""), ("CAFE\u0301", "café"), ("FUẞ", "fuß"), ("İyi", "iyi")],
)
def test_case_and_surrounding_spaces_are_ignored(typed, kept):
    game = Wordgame(target=typed)
    game.script.run(f"guess = {typed!r}")
    assert (game.target, game.guess, game.numsame) == (kept, kept, len(kept))


@pytest.mark.parametrize("name", ["target", "guess"])
@pytest.mark.parametrize(
    ("typed", "message"),
    [("hello", "at most four letters"), ("h4ll", "'4' is not"), ("a b", "a space"), (7, "a word")],
)
def test_what_is_no_word_is_refused(name, typed, message):
    game = Wordgame()
    before = state(game)
    with pytest.raises(ValueError, match=message):
        setattr(game, name, typed)
    assert state(game) == before
    with pytest.raises(ValueError, match=message):
        Wordgame(**{name: typed})


def test_a_word_may_be_defined():
    game = Wordgame()
    game.define("guess", "target[::-1].upper()")
    assert (game.guess, game.numsame) == ("llah", 0)
    game.define("guess", "target * 2")
    assert isinstance(game.col1, Failure)


def test_a_panel_can_be_overridden_and_restored():
    game = Wordgame()
    game.col1 = "blue"
    game.guess = "oops"
    assert panels(game) == ["blue", "white", "white", "white"]
    game.script.restore("col1")
    assert game.col1 == "white"
