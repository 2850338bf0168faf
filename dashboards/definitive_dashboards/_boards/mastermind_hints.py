"""A hint for Mastermind at any size: a code that fits the feedback, or else a useful guess.

In a large game, finding a code that fits can take for ever, but finding good odds is quick. We look
for chances under which each guess would, on average, have earned just the pegs that it did: first
for how many of each letter there are, and then for the letter in each place. A guess drawn by those
chances keeps what is known and tries what is in doubt, so its pegs sharpen the next estimate.
"""

from __future__ import annotations

from string import ascii_lowercase
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from definitive import games
from definitive.games import score

Row: TypeAlias = tuple[str, int, int]
Array: TypeAlias = NDArray[Any]

# The server's other pages wait while a hint is sought. The estimate takes up to 0.1 s more.
_SECONDS_FOR_A_SEARCH = 0.3
_ROUNDS, _MOMENTUM = 150, 0.9


def next_guess(letters: int, length: int, rows: list[Row]) -> tuple[str, bool]:
    """A guess, and whether it fits all the feedback. It is a new one, unless the game is won."""
    guess = games.codebreaker.hint(letters, length, rows, seconds=_SECONDS_FOR_A_SEARCH)
    if guess is None:
        tidy = [("".join(code.lower().split()), black, white) for code, black, white in rows]
        guess = _useful_guess(letters, length, tidy)
    return guess, _fits(guess, rows)


def _fits(code: str, rows: list[Row]) -> bool:
    return all(score(code, guess) == (black, white) for guess, black, white in rows)


def _useful_guess(letters: int, length: int, rows: list[Row]) -> str:
    for guess, black, _ in rows:
        if black == length:
            return guess
    chances = _chances_by_place(letters, length, rows)
    if _fits(likeliest := _spelt(chances.argmax(axis=1)), rows):
        return likeliest
    # Seeded, so that asking twice gives the same hint.
    dice = np.random.default_rng(len(rows))
    code = np.array([dice.choice(letters, p=place) for place in chances])
    played = {guess for guess, _, _ in rows}
    while _spelt(code) in played:
        code[dice.integers(length)] = dice.integers(letters)
    return _spelt(code)


def _spelt(code: Array) -> str:
    return "".join(ascii_lowercase[letter] for letter in code)


def _chances_by_place(letters: int, length: int, rows: list[Row]) -> Array:
    """For each place, the chance of each letter."""
    guesses = [[ascii_lowercase.index(letter) for letter in guess] for guess, _, _ in rows]
    # A guess that was all one letter would earn a black peg for each of them in the code.
    plain = [[letter] * length for letter in range(letters)]
    blacks = [*(black for _, black, _ in rows), *_likely_counts(letters, length, rows)]
    return _chances(np.array(guesses + plain), np.array(blacks), np.eye(letters), np.zeros(letters))


def _likely_counts(letters: int, length: int, rows: list[Row]) -> Array:
    """How many of each letter to expect. A letter earns the lesser of its two counts, in pegs."""
    guesses = [[guess.count(letter) for letter in ascii_lowercase[:letters]] for guess, *_ in rows]
    pegs = [black + white for _, black, white in rows]
    counts = np.arange(length + 1)
    # In a code drawn at random, a letter's count is close to Poisson's distribution.
    prior = counts * np.log(length / letters) - np.log(np.maximum(counts, 1)).cumsum()
    # A guess with plenty of every letter would earn a peg for each place.
    plays, earned = np.array([*guesses, [length] * letters]), np.array([*pegs, length])
    expected: Array = _chances(plays, earned, np.minimum.outer(counts, counts), prior) @ counts
    return expected


def _chances(plays: Array, earned: Array, pegs: Array, prior: Array) -> Array:
    """For each unknown, the chance of each value: the most even that explain what was earned.

    A row plays one value against each unknown, and earns `pegs[played, true]` from each. It has a
    weight, which favours the values that would have paid it, and which rises while the row is
    expected to earn less than it did. `prior` is the logarithm of each value's chance beforehand.
    """
    played = np.unique(plays)  # Of a hundred counts, only a few are ever played.
    unknowns, values, pegs = plays.shape[1], len(played), pegs[played].astype(float)
    cells = played.searchsorted(plays) + np.arange(unknowns) * values

    def by_cell(weights: Array) -> Array:
        totals = np.bincount(cells.ravel(), weights.repeat(unknowns), unknowns * values)
        return totals.reshape(unknowns, values)

    def by_row(table: Array) -> Array:
        totals: Array = table.ravel()[cells].sum(axis=1)
        return totals

    weights, speeds = np.zeros(len(plays)), np.zeros(len(plays))
    crowds, overlaps = by_cell(np.ones(len(plays))), np.sign(pegs @ pegs.T)
    for _ in range(_ROUNDS):
        scores = prior + by_cell(weights) @ pegs
        chances: Array = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        means = chances @ pegs.T
        spreads = np.sqrt(np.maximum(chances @ (pegs**2).T - means**2, 0))
        # All rows move at once, so those that pull on the same chances must take smaller steps.
        stiffness = 1 + by_row(spreads * ((spreads * crowds) @ overlaps))
        speeds = _MOMENTUM * speeds + (earned - by_row(means)) / stiffness
        weights += speeds
    return chances
