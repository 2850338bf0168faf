"""What the reader asks, where a text could mean more than one thing."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

A = TypeVar("A")
# The answers so far, by keyword.
Answers = Mapping[str, Any]


class Question(ValueError):
    """Read the text again with `keyword` set to one of the answers.

    Each of `choices` is the words for a button, and its answer.
    """

    def __init__(self, message: str, keyword: str, choices: list[tuple[str, Any]]) -> None:
        super().__init__(message, keyword, choices)
        self.message, self.keyword, self.choices = message, keyword, choices

    def __str__(self) -> str:
        ways = (f"{self.keyword}={answer!r} ({words})" for words, answer in self.choices)
        return f"{self.message} Pass {' or '.join(ways)}."


def which(text: str, *choices: tuple[str, str]) -> Question:
    """The question about one typed value. Each answer is a clear text to type in its place."""
    meanings = " or ".join(words for words, _ in choices)
    return Question(f"Does {text} mean {meanings}?", "text", list(choices))


def ask(
    answers: Answers, keyword: str, message: str, choices: Mapping[A, str], about: str | None = None
) -> A:
    """The answer, if it has been given. Otherwise this raises the question.

    A question may be `about` one column or line. Its keyword then takes a dict with an answer for
    each of those, or else one answer for them all.
    """
    given = answers.get(keyword)
    earlier = given if isinstance(given, Mapping) else {}
    for answer in choices:
        if answer == earlier.get(about, given):
            return answer
    offers = [
        (words, answer if about is None else {**earlier, about: answer})
        for answer, words in choices.items()
    ]
    raise Question(message, keyword, offers)
