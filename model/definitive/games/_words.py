"""The words of the Wordgame: what counts as one, and some to draw from."""

from __future__ import annotations

import random
import unicodedata
from importlib.resources import files
from typing import Any

import param

LENGTH = 4
WORDS = files(__package__).joinpath("words.txt").read_text(encoding="utf-8").split()


def tidy_word(text: object, role: str) -> str:
    """The word in lower case and without surrounding spaces, if it has up to four letters."""
    if not isinstance(text, str):
        raise ValueError(f"The {role} must be a word, not {text!r}.")
    if len(text) <= LENGTH and text.isascii() and text.isalpha():
        return text.lower()
    # Composing first makes an e followed by an accent the one letter that it looks like.
    word = unicodedata.normalize("NFC", text.strip())
    for character in word:
        if not character.isalpha():
            shown = "a space" if character.isspace() else repr(character)
            raise ValueError(f"The {role} may hold only letters, and {shown} is not a letter.")
    if len(word) > LENGTH:
        raise ValueError(f"The {role} may have at most four letters, and this has {len(word)}.")
    return "".join(map(_lower, word))


def _lower(letter: str) -> str:
    # Folding unites the two Greek sigmas, but would split the German sharp s in two.
    folded = letter.casefold()
    return folded if len(folded) == 1 else letter.lower()[0]


class Word(param.String[str]):
    """Up to four letters, kept in lower case."""

    # An exported workbook must then put the word in lower case too.
    is_lower_case = True

    # Param's search for the defaults of empty slots is half the cost of a key, so fill them all.
    __getattribute__ = object.__getattribute__

    def __init__(self, default: str, *, doc: str) -> None:
        super().__init__(default, doc=doc, regex=None, allow_None=False)

    def __set__(self, model: Any, text: str) -> None:
        super().__set__(model, tidy_word(text, self.name or "word"))


def random_word(*, besides: str = "") -> str:
    return random.choice([word for word in WORDS if word != besides])
