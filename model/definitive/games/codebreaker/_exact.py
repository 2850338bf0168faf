"""The strategies, for games small enough to list every code.

A code is known by its index in alphabetical order. A guess splits the candidates into parts, one
for each feedback that it could earn, and a strategy is a way to rank such splits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations, pairwise, permutations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from definitive.games.codebreaker._search import Code, Row

Array: TypeAlias = NDArray[Any]

# Pairs of codes scored at a time: few enough to stay in the processor's cache.
_CHUNK = 2**16
# Below this many pairs, ranking every guess is quicker than looking for symmetries.
_WORTH_PRUNING = 60_000
_LONGEST_FULLY_PERMUTED = 5

# From the sizes of the parts, one column to a guess, to a cost for each guess.
_COSTS: dict[str, Callable[[Array], Array]] = {
    "knuth": lambda parts: parts.max(axis=0),
    "expected": lambda parts: (parts * parts).sum(axis=0),
    # Rounded, so that the order of adding cannot break a tie.
    "entropy": lambda parts: (parts * np.log(np.maximum(parts, 1))).sum(axis=0).round(8),
    "parts": lambda parts: (parts == 0).sum(axis=0),
}


@lru_cache(maxsize=4)
def _places(letters: int, length: int) -> Array:
    """Every code, as one row for each place."""
    return np.indices((letters,) * length, dtype=np.int8).reshape(length, -1)


def consistent(letters: int, length: int, rows: list[Row]) -> Array:
    """The codes that would have earned every row's feedback."""
    places = _places(letters, length)
    codes = np.arange(places.shape[1])
    for guess, black, white in rows:
        fits = (places == np.array(guess, np.int8)[:, None]).sum(axis=0, dtype=np.int8) == black
        codes, places = codes[fits], places[:, fits]
        common = sum(np.minimum((places == c).sum(axis=0), guess.count(c)) for c in set(guess))
        fits = common == black + white
        codes, places = codes[fits], places[:, fits]
    return codes


class Game:
    """The tables for one size of game.

    Each code has a row of 0s and 1s: which letter is in each place, and whether it has at least
    1, 2, 3... of each letter. The first halves of two rows agree in `black` places and the second
    halves in `black + white`, so one matrix product scores any number of pairs.
    """

    def __init__(self, letters: int, length: int) -> None:
        self.letters, self.length = letters, length
        self.codes: Array = _places(letters, length).T
        placed = self.codes[:, :, None] == np.arange(letters)
        at_least = placed.sum(axis=1)[:, None, :] > np.arange(length)[:, None]
        features = np.concatenate([placed, at_least], axis=1).reshape(len(self.codes), -1)
        self._features = features.astype(np.float32)
        weights = np.repeat(np.array([length, 1], np.float32), letters * length)
        self._weighted = self._features * weights
        self._columns = np.ascontiguousarray(self._features.T)
        self.win = length * (length + 1)

    def feedback(self, guesses: Array | slice, secrets: Array) -> Array:
        """`black * (length + 1) + white`, in a row for each secret and a column for each guess."""
        scores: Array = self._weighted[secrets] @ self._features[guesses].T
        return scores

    def choose(self, candidates: Array, played: list[Code], strategy: str) -> int:
        """The best guess: of equals, one that is still a candidate, and then the first."""
        if strategy == "simple" or len(candidates) <= 2:
            return int(candidates[0])
        if len(candidates) <= self.win:
            # Nothing beats a candidate that leaves every other in a part of its own.
            for guess, scores in enumerate(self.feedback(candidates, candidates).tolist()):
                if len(set(scores)) == len(scores):
                    return int(candidates[guess])
        guesses = np.arange(len(self.codes))
        if len(guesses) * len(candidates) > _WORTH_PRUNING:
            guesses = self._one_of_each_kind(candidates, played)
        costs = np.concatenate([_COSTS[strategy](p) for p in self._parts(guesses, candidates)])
        best = guesses[costs == costs.min()]
        is_candidate = np.zeros(len(self.codes), bool)
        is_candidate[candidates] = True
        return int(best[is_candidate[best].argmax()])

    def _parts(self, guesses: Array, candidates: Array) -> Iterator[Array]:
        secrets, columns = self._weighted[candidates], self._columns
        if len(guesses) < len(self.codes):
            used = secrets.any(axis=0)  # A feature that no candidate has adds nothing to a score.
            secrets, columns = secrets[:, used], columns[used].take(guesses, axis=1)
        step = min(_CHUNK // len(candidates), 2048)
        for start in range(0, len(guesses), step):
            chunk = columns[:, start : start + step]
            width = chunk.shape[1]
            # One bin for each feedback and guess, so that one count serves the whole chunk.
            bins = (secrets * width) @ chunk
            bins += np.arange(width, dtype=np.float32)
            counts = np.bincount(bins.astype(np.intp).ravel(), minlength=(self.win + 1) * width)
            yield counts.reshape(-1, width)

    def _one_of_each_kind(self, candidates: Array, played: list[Code]) -> Array:
        """Leave out each guess that some earlier guess splits the candidates just like."""
        every = range(self.letters)
        absent = sorted(set(every) - set(np.unique(self.codes[candidates]).tolist()))
        unplayed = [c for c in every if c not in absent and not any(c in code for code in played)]
        # Any letter that no candidate holds is as good as the first such.
        allowed = ~np.isin(np.arange(self.letters), absent[1:])
        guesses = np.flatnonzero(allowed[self.codes].all(axis=1))
        worth = self.letters ** np.arange(self.length - 1, -1, -1)
        for order, renaming in self._symmetries(played, unplayed):
            image = np.array(renaming)[self.codes[guesses][:, order]] @ worth
            guesses = guesses[guesses <= image]
        return guesses

    def _symmetries(
        self, played: list[Code], unplayed: list[int]
    ) -> Iterator[tuple[list[int], list[int]]]:
        """Reorderings of places, with renamings of letters, that leave every past guess alone."""
        places = list(range(self.length))
        for a, b in pairwise(unplayed):
            yield places, _swapped(list(range(self.letters)), a, b)
        orders = (
            list(map(list, permutations(places)))[1:]
            if self.length <= _LONGEST_FULLY_PERMUTED
            else [_swapped(places, i, j) for i, j in combinations(places, 2)]
        )
        for order in orders:
            pairs = {(code[old], code[new]) for code in played for new, old in enumerate(order)}
            renamed = dict(pairs)
            if len(renamed) == len(pairs) == len(set(renamed.values())):
                yield order, [renamed.get(letter, letter) for letter in range(self.letters)]


def _swapped(items: list[int], i: int, j: int) -> list[int]:
    return [j if item == i else i if item == j else item for item in items]


_game = lru_cache(maxsize=2)(Game)


def best_guess(letters: int, length: int, rows: list[Row], strategy: str) -> Code | None:
    candidates = consistent(letters, length, rows)
    if not len(candidates):
        return None
    game = _game(letters, length)
    return tuple(game.codes[game.choose(candidates, [row[0] for row in rows], strategy)].tolist())


def play_all(
    letters: int, length: int, strategy: str, progress: Callable[[int], object]
) -> list[int]:
    """Walk the tree of games: all that have earned the same feedback so far go on alike."""
    game = Game(letters, length)
    won: list[int] = []
    waiting: list[tuple[list[int], list[Code]]] = [(list(range(len(game.codes))), [])]
    while waiting:
        secrets, played = waiting.pop()
        turn = len(played)
        won += [0] * (turn + 2 - len(won))
        if len(secrets) <= 2:  # Guess one, and then the other.
            won[turn] += 1
            won[turn + 1] += len(secrets) - 1
            progress(len(secrets))
            continue
        candidates = np.array(secrets)
        guess = game.choose(candidates, played, strategy)
        parts: dict[float, list[int]] = {}
        scores = game.feedback(slice(guess, guess + 1), candidates).ravel().tolist()
        for secret, feedback in zip(secrets, scores, strict=True):
            parts.setdefault(feedback, []).append(secret)
        if parts.pop(game.win, None):
            won[turn] += 1
            progress(1)
        played = [*played, tuple(game.codes[guess].tolist())]
        waiting += [(part, played) for part in parts.values()]
    return won if won[-1] else won[:-1]
