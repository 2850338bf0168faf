"""The codebreaker, beside plain Python scoring every pair of codes once."""

import random
from itertools import product
from statistics import median
from time import perf_counter

from definitive.games import Mastermind, codebreaker
from definitive.games.codebreaker import _exact


def score_every_pair():
    codes = list(map("".join, product("abcdef", repeat=4)))
    pegs = 0
    for secret, guess in product(codes, codes):
        black = sum(s == g for s, g in zip(secret, guess))  # noqa: B905 - as anyone would write it
        white = sum(min(secret.count(c), guess.count(c)) for c in set(guess)) - black
        pegs += black + white
    return pegs


def play_from_cold_tables():
    _exact._places.cache_clear()
    assert codebreaker.play_all(6, 4) == [1, 6, 62, 533, 694]


def seconds(function, *arguments):
    started = perf_counter()
    result = function(*arguments)
    return perf_counter() - started, result


def hint_times():
    chance = random.Random(1)
    for _ in range(20):
        game, rows = Mastermind(8, 5, "".join(chance.choices("abcdefgh", k=5))), []
        while not game.solved:
            taken, guess = seconds(codebreaker.hint, 8, 5, rows)
            rows.append((guess, *game.play(guess)))
            yield taken


if __name__ == "__main__":
    plain, ours = [], []
    for _ in range(3):
        ours += [seconds(play_from_cold_tables)[0] for _ in range(3)]
        plain.append(seconds(score_every_pair)[0])
    print(f"Plain Python, every pair scored once: {median(plain):.2f} s")
    print(f"All 1,296 Knuth games, cold tables:   {median(ours) * 1000:.1f} ms")
    print(f"Ratio: 1/{median(plain) / median(ours):.0f} (target: at most 1/75)")
    hints = list(hint_times())
    print(f"{len(hints)} hints in 20 games, 5 long with 8 letters (aim: 200 ms):")
    print(f"slowest {max(hints) * 1000:.0f} ms, median {median(hints) * 1000:.0f} ms")
