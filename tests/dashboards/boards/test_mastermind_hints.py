"""Following the page's hints wins at every size, even if the search for a fitting code fails."""

import random
from string import ascii_lowercase

import pytest

from definitive.games import codebreaker, score
from definitive_dashboards._boards import mastermind_hints as hinting
from definitive_dashboards._boards.mastermind_hints import next_guess


@pytest.fixture(autouse=True)
def _no_time_to_search(monkeypatch):
    monkeypatch.setattr(hinting, "_SECONDS_FOR_A_SEARCH", -1)


def drawn(letters, length, seed=0):
    return "".join(random.Random(seed).choices(ascii_lowercase[:letters], k=length))


def follow_hints(letters, secret, most, own=()):
    rows = [(guess, *score(secret, guess)) for guess in own]
    for _ in range(most):
        guess, fits = next_guess(letters, len(secret), rows)
        assert guess not in [earlier for earlier, _, _ in rows]
        assert fits == all(score(guess, earlier) == tuple(pegs) for earlier, *pegs in rows)
        if guess == secret:
            return
        rows.append((guess, *score(secret, guess)))
    pytest.fail(f"{most} hints did not win.")


@pytest.mark.parametrize(
    ("letters", "length", "most"),
    [(6, 4, 5), (26, 4, 40), (2, 16, 25), (26, 15, 50), (2, 100, 90), (6, 40, 90), (26, 40, 130)],
)
def test_following_the_hints_wins(letters, length, most):
    follow_hints(letters, drawn(letters, length), most)


@pytest.mark.parametrize("secret", ["z" * 15, "az" * 7 + "q", ascii_lowercase[:15]])
def test_following_the_hints_finds_a_code_that_chance_would_not_draw(secret):
    follow_hints(26, secret, 50)


@pytest.mark.parametrize(
    "own",
    [
        ["a" * 15] * 30,
        [drawn(26, 15, seed) for seed in range(1, 60)],
        [drawn(26, 15)[::-1]],
        [drawn(26, 15)[:-1] + letter for letter in "abc"],
    ],
    ids=["repeated", "random", "reversed", "nearly right"],
)
def test_the_hints_win_after_any_guesses_of_the_players_own(own):
    follow_hints(26, drawn(26, 15), 50, own)


def test_a_hint_depends_only_on_the_rows():
    rows = [("abcde fghij KLMNO", 1, 6)]
    first = next_guess(26, 15, rows)
    next_guess(26, 15, [])
    assert next_guess(26, 15, rows) == first


def test_a_code_that_the_search_finds_is_the_hint(monkeypatch):
    monkeypatch.setattr(hinting, "_SECONDS_FOR_A_SEARCH", 600)
    rows = [("abcdefghijklmno", 1, 6)]
    assert next_guess(26, 15, rows) == (codebreaker.hint(26, 15, rows, seconds=600), True)
