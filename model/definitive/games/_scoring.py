"""Mastermind's codes, and how a guess at one is scored."""

from operator import eq
from string import ascii_lowercase

MOST_LETTERS = 26
LONGEST = 100


def score(secret: str, guess: str) -> tuple[int, int]:
    """The black pegs (right letter, right place) and white pegs (right letter, wrong place).

    No letter earns more than one peg. Case and spaces are ignored.
    """
    secret, guess = _plain(secret), _plain(guess)
    if len(secret) != len(guess):
        raise ValueError(f"The guess must be as long as the secret: {len(secret)} letters.")
    black = sum(map(eq, secret, guess))
    common = sum([min(secret.count(letter), guess.count(letter)) for letter in set(guess)])
    return black, common - black


def tidy_code(text: object, letters: int, length: int, role: str = "guess") -> str:
    """The code in lower case and without spaces, if it suits a game of this size."""
    alphabet = ascii_lowercase[:letters]
    rule = f"A {role} is {length} letter{'s' * (length > 1)} from a to {alphabet[-1]}"
    if not isinstance(text, str):
        raise ValueError(f"{rule}, not {text!r}.")
    code = _plain(text)
    for character in code:
        if character not in alphabet:
            raise ValueError(f"{rule}, and {character!r} is not one of them.")
    if len(code) != length:
        raise ValueError(f"{rule}, and this has {len(code)}.")
    return code


def fits(code: str, letters: int, length: int) -> bool:
    return len(code) == length and set(code) <= set(ascii_lowercase[:letters])


def check_size(letters: int, length: int) -> None:
    if not 2 <= letters <= MOST_LETTERS or not 1 <= length <= LONGEST:
        raise ValueError(f"A game has 2 to {MOST_LETTERS} letters, and is 1 to {LONGEST} long.")


def _plain(text: str) -> str:
    return "".join(text.lower().split())
