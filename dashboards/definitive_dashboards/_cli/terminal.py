"""Talking to a person: colour on a terminal, plain text in a pipe."""

import getpass
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.text import Text

T = TypeVar("T")


def say(*parts: str | tuple[str, str]) -> None:
    """Print one line. A part is text, or text with its style."""
    Console(highlight=False, soft_wrap=True).print(Text.assemble(*parts))


def answer_to(question: str, *, aside: bool = False) -> str:
    """One line of standard input. A question put `aside` goes to standard error."""
    if sys.stdin is None:  # It was closed before we began.
        raise EOFError
    stream = sys.stderr if aside else sys.stdout
    print(question, end="", file=stream, flush=True)
    line = sys.stdin.readline()
    if not (sys.stdin.isatty() and line.endswith("\n")):
        print(file=stream, flush=True)  # No Enter key has ended the line.
    if not line:
        raise EOFError
    return line.rstrip("\n")


def ask(question: str, accept: Callable[[str], T], *, secretly: bool = False) -> T:
    """Ask until `accept` takes the answer. It refuses one by raising a ValueError that says why."""
    while True:
        if sys.stdin is None:  # It was closed before we began.
            raise EOFError
        typed = sys.stdin.isatty()
        answer = getpass.getpass(question) if secretly and typed else input(question)
        if not typed:
            print()  # No Enter key has ended the line.
        try:
            return accept(answer.strip())
        except ValueError as refusal:
            say((str(refusal), "yellow"))


def number(low: int, high: int) -> Callable[[str], int]:
    def accept(answer: str) -> int:
        if not answer.isdecimal() or len(answer) > 9 or not low <= int(answer) <= high:
            wanted = f"a number from {low} to {high}" if low < high else str(low)
            raise ValueError(f"Please type {wanted}.")
        return int(answer)

    return accept


def yes_or_no(answer: str) -> bool:
    if answer.lower() not in ("y", "yes", "n", "no"):
        raise ValueError("Please answer yes or no.")
    return answer.lower().startswith("y")


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl-C and the end of input are ordinary ways to leave."""
    try:
        yield
    except (KeyboardInterrupt, EOFError):
        print()


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "es" if noun.endswith("s") else "s")
