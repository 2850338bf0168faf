"""Breaking Mastermind's codes.

Every function takes the size of the game, and `rows` of what is known: (guess, black, white).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from string import ascii_lowercase

from definitive import DefinitiveError
from definitive.games._scoring import check_size, tidy_code
from definitive.games.codebreaker import _exact, _search
from definitive.games.codebreaker._search import Row

__all__ = ["STRATEGIES", "ContradictionError", "count", "hint", "play_all"]

STRATEGIES = ("simple", "knuth", "expected", "entropy", "parts")

# Ranking compares every code with every candidate; counting looks at each code once a row.
_MOST_CODES_RANKED = 2**15
_MOST_CODES_COUNTED = 500_000


class ContradictionError(DefinitiveError, ValueError):
    """No code could have earned all of this feedback."""


def count(letters: int, length: int, rows: Iterable[tuple[str, int, int]] = ()) -> int | None:
    """Exactly how many codes are still possible, or None if there are too many to look through."""
    known = _checked(letters, length, rows)
    if not known:
        return int(letters**length)
    if letters**length > _MOST_CODES_COUNTED:
        return None
    return len(_exact.consistent(letters, length, known))


def hint(
    letters: int,
    length: int,
    rows: Iterable[tuple[str, int, int]] = (),
    *,
    strategy: str = "knuth",
    seconds: float = 2.0,
) -> str | None:
    """The next guess to make.

    Up to 32,768 codes it is the strategy's own choice. Beyond that it is some code that fits all
    the feedback, or None if none was found within `seconds`.
    """
    known = _checked(letters, length, rows)
    _check_strategy(strategy)
    if letters**length <= _MOST_CODES_RANKED:
        code = _exact.best_guess(letters, length, known, strategy)
    else:
        try:
            code = _search.find(letters, length, known, seconds)
        except TimeoutError:
            return None
    if code is None:
        raise ContradictionError("No code fits all of these answers. One of them must be wrong.")
    return "".join(ascii_lowercase[letter] for letter in code)


def play_all(
    letters: int,
    length: int,
    *,
    strategy: str = "knuth",
    progress: Callable[[int], object] | None = None,
) -> list[int]:
    """Play against every code. Returns how many games were won in 1, 2, 3... guesses.

    `progress` is called with the number of games that have just been won.
    """
    check_size(letters, length)
    _check_strategy(strategy)
    if letters**length > _MOST_CODES_RANKED:
        raise ValueError(
            f"Playing every code is limited to games of {_MOST_CODES_RANKED:,} codes, such as "
            "5 long with 8 letters. Choose fewer letters or a shorter length."
        )
    return _exact.play_all(letters, length, strategy, progress or (lambda _: None))


def _check_strategy(strategy: str) -> None:
    if strategy not in STRATEGIES:
        raise ValueError(f"There is no strategy {strategy!r}. Use {', '.join(STRATEGIES)}.")


def _checked(letters: int, length: int, rows: Iterable[tuple[str, int, int]]) -> list[Row]:
    check_size(letters, length)
    known = []
    for guess, black, white in rows:
        code = tuple(map(ascii_lowercase.index, tidy_code(guess, letters, length)))
        if min(black, white) < 0 or black + white > length:
            raise ValueError(f"A guess earns 0 to {length} pegs in all, not {black} and {white}.")
        known.append((code, black, white))
    return known
