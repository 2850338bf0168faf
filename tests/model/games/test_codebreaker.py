"""The codebreaker. Its published totals are checked through `definitive solve`."""

import math
import random
from collections import Counter
from itertools import product
from string import ascii_lowercase

import pytest

from definitive.games import codebreaker, score
from definitive.games.codebreaker import _exact, _search

COSTS = {
    "knuth": max,
    "expected": lambda parts: sum(n * n for n in parts),
    "entropy": lambda parts: round(sum(n * math.log(n) for n in parts), 8),
    "parts": lambda parts: -len(parts),
}


def codes(letters, length):
    return list(map("".join, product(ascii_lowercase[:letters], repeat=length)))


def fits(code, rows):
    return all(score(code, guess) == (black, white) for guess, black, white in rows)


@pytest.mark.parametrize("strategy", COSTS)
@pytest.mark.parametrize(("letters", "length"), [(5, 3), (3, 4), (2, 7), (4, 1)])
def test_the_short_cuts_choose_what_ranking_every_code_would(
    monkeypatch, strategy, letters, length
):
    monkeypatch.setattr(_exact, "_WORTH_PRUNING", 0)
    every, chance = codes(letters, length), random.Random(2)
    for _ in range(6):
        secret = chance.choice(every)
        rows = [
            (guess, *score(secret, guess)) for guess in chance.sample(every, chance.randint(0, 2))
        ]
        left = [code for code in every if fits(code, rows)]

        def rank(guess, left=left):
            parts = Counter(score(code, guess) for code in left).values()
            return COSTS[strategy](parts), guess not in left

        assert codebreaker.count(letters, length, rows) == len(left)
        assert codebreaker.hint(letters, length, rows, strategy=strategy) == min(every, key=rank)


def test_the_search_finds_a_code_exactly_when_there_is_one():
    every, chance = codes(4, 4), random.Random(3)
    outcomes = set()
    for _ in range(300):
        rows = [
            (g, *score(chance.choice(every), g)) for g in chance.sample(every, chance.randint(1, 3))
        ]
        numbered = [(tuple(map("abcd".index, guess)), black, white) for guess, black, white in rows]
        found = _search.find(4, 4, numbered, math.inf)
        outcomes.add(found is None)
        if found is None:
            assert not any(fits(code, rows) for code in every)
        else:
            assert fits("".join("abcd"[letter] for letter in found), rows)
    assert outcomes == {True, False}


@pytest.mark.parametrize(("letters", "secret"), [(8, "hcchb"), (26, "glhf"), (12, "dljkaalb")])
def test_following_the_hints_breaks_the_code(letters, secret):
    rows = []
    while not rows or rows[-1][0] != secret:
        guess = codebreaker.hint(letters, len(secret), rows, seconds=60)
        assert letters == 8 or fits(guess, rows)
        rows.append((guess, *score(secret, guess)))
        assert len(rows) < 20


def test_a_count_is_exact_or_absent():
    assert codebreaker.count(26, 20) == 26**20
    assert codebreaker.count(26, 4, [("aaaa", 0, 0)]) == 25**4
    assert codebreaker.count(26, 5, [("aaaaa", 0, 0)]) is None


def test_running_out_of_time_is_no_contradiction():
    assert codebreaker.hint(26, 10, [("abcdefghij", 1, 2)], seconds=-1) is None


@pytest.mark.parametrize("letters", [6, 26])
def test_contradictory_feedback_is_reported(letters):
    with pytest.raises(codebreaker.ContradictionError):
        codebreaker.hint(letters, 4, [("aaaa", 0, 0), ("abab", 3, 0)])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: codebreaker.hint(6, 4, strategy="best"), "knuth"),
        (lambda: codebreaker.hint(1, 4), "2 to 26"),
        (lambda: codebreaker.count(6, 4, [("abcg", 0, 0)]), "a to f"),
        (lambda: codebreaker.count(6, 4, [("abcd", 3, 2)]), "0 to 4 pegs"),
        (lambda: codebreaker.play_all(9, 5), "limited to"),
    ],
)
def test_bad_arguments_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_progress_counts_every_game():
    reports = []
    assert sum(codebreaker.play_all(4, 3, progress=reports.append)) == sum(reports) == 64
