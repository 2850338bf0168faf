"""Finding one code that fits the feedback, in a game too large to list.

The total of a row's pegs depends only on how many of each letter the code has. So we search for
those counts first, and only then for places that give the right black pegs.
"""

from __future__ import annotations

from collections.abc import Iterator
from time import monotonic
from typing import TypeAlias

Code: TypeAlias = tuple[int, ...]
Row: TypeAlias = tuple[Code, int, int]


def find(letters: int, length: int, rows: list[Row], seconds: float) -> Code | None:
    """A code that fits, or None if there is none. Raises TimeoutError if it cannot tell in time."""
    search = _Search(letters, length, rows, monotonic() + seconds)
    for counts in search.counts(0, length, tuple(black + white for _, black, white in rows)):
        if placed := search.place({}, list(counts), [black for _, black, _ in rows]):
            return tuple(placed[place] for place in range(length))
    return None


class _Search:
    def __init__(self, letters: int, length: int, rows: list[Row], deadline: float) -> None:
        self._letters, self._length, self._deadline = letters, length, deadline
        self._guesses = [guess for guess, _, _ in rows]
        # For each letter: how many of it each guess has, and how many of the letters after it.
        self._has = [[guess.count(c) for guess in self._guesses] for c in range(letters)]
        self._after = [
            [sum(x > c for x in guess) for guess in self._guesses] for c in range(letters)
        ]
        self._dead_ends: set[tuple[int, int, tuple[int, ...]]] = set()

    def _check_time(self) -> None:
        if monotonic() > self._deadline:
            raise TimeoutError

    def counts(self, letter: int, left: int, owed: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Ways to fill `left` places from `letter` on, earning the pegs `owed` to each row."""
        if letter == self._letters:
            yield ()
            return
        if (letter, left, owed) in self._dead_ends:
            return
        self._check_time()
        last = letter == self._letters - 1
        # A code with many different letters makes a more telling guess, so try even shares first.
        share = max(1, left / (self._letters - letter))
        found = False
        for n in [left] if last else sorted(range(left + 1), key=lambda n: abs(n - share)):
            rest = tuple(o - min(n, has) for o, has in zip(owed, self._has[letter], strict=True))
            if all(
                0 <= o <= min(a, left - n) for o, a in zip(rest, self._after[letter], strict=True)
            ):
                for others in self.counts(letter + 1, left - n, rest):
                    found = True
                    yield n, *others
        if not found:
            self._dead_ends.add((letter, left, owed))

    def place(self, placed: dict[int, int], stock: list[int], owed: list[int]) -> dict[int, int]:
        """Put the letters in `stock` in the free places, earning each row's `owed` black pegs."""
        self._check_time()
        available = {letter for letter, n in enumerate(stock) if n}
        paid = [guess for guess, pegs in zip(self._guesses, owed, strict=True) if not pegs]
        choices = {
            place: available - {guess[place] for guess in paid}
            for place in range(self._length)
            if place not in placed
        }
        for guess, pegs in zip(self._guesses, owed, strict=True):
            chances = [place for place in choices if guess[place] in choices[place]] if pegs else []
            if len(chances) < pegs:
                return {}
            if len(chances) == pegs:
                choices.update({place: {guess[place]} for place in chances})
        if not choices:
            return placed
        place = min(choices, key=lambda place: len(choices[place]))
        for letter in sorted(choices[place], key=lambda letter: -stock[letter]):
            rest = [
                o - (guess[place] == letter) for guess, o in zip(self._guesses, owed, strict=True)
            ]
            stock[letter] -= 1
            found = self.place({**placed, place: letter}, stock, rest)
            stock[letter] += 1
            if found:
                return found
        return {}
