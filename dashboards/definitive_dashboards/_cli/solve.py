"""`definitive solve`: you think of a code, and it guesses."""

import json
import re
from enum import StrEnum
from functools import partial
from time import perf_counter
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from definitive import DefinitiveError, games
from definitive.games._scoring import LONGEST, MOST_LETTERS
from definitive_dashboards._cli.terminal import ask, plural, say, until_interrupted

_BACK = ("b", "back", "u", "undo")


class Strategy(StrEnum):
    simple = "simple"
    knuth = "knuth"
    expected = "expected"
    entropy = "entropy"
    parts = "parts"


def solve(
    letters: Annotated[int, typer.Option(min=2, max=MOST_LETTERS, help="Letters in use.")] = 6,
    length: Annotated[int, typer.Option(min=1, max=LONGEST, help="Letters in a code.")] = 4,
    strategy: Annotated[Strategy, typer.Option(help="How to choose a guess.")] = Strategy.knuth,
    every: Annotated[bool, typer.Option("--all", help="Play against every code.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="With --all: report as JSON.")] = False,
) -> None:
    """Break a Mastermind code that you think of."""
    if as_json and not every:
        raise typer.BadParameter("it goes with --all.", param_hint="--json")
    if every:
        return _play_all(letters, length, strategy.value, as_json)
    with until_interrupted():
        _converse(letters, length, strategy.value)


def _play_all(letters: int, length: int, strategy: str, as_json: bool) -> None:
    codebreaker, console = games.codebreaker, Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        advance = partial(bar.advance, bar.add_task("Playing", total=letters**length))
        started = perf_counter()
        try:
            won = codebreaker.play_all(
                letters, length, strategy=strategy, progress=None if bar.disable else advance
            )
        except ValueError as refusal:
            raise DefinitiveError(str(refusal)) from None
        seconds = perf_counter() - started
    total = sum(turn * n for turn, n in enumerate(won, start=1))
    first = codebreaker.hint(letters, length, strategy=strategy)
    if as_json:
        report = {"total": total, "worst": len(won), "first": first, "histogram": won}
        return print(json.dumps(report | {"seconds": round(seconds, 6)}))
    say(f"{strategy} opens with {first}, and plays {sum(won):,} games in {seconds:.3f} s.")
    say(f"{total:,} guesses in all: {total / sum(won):.3f} a game, and {len(won)} at worst.")
    for turn, n in enumerate(won, start=1):
        say(f"{turn:>3} {n:>7,} ", ("#" * round(40 * n / max(won)), "cyan"))


def _converse(letters: int, length: int, strategy: str) -> None:
    codebreaker = games.codebreaker
    say(f"Think of {plural(length, 'letter')} from a to {chr(ord('a') + letters - 1)}.")
    say("Answer each guess with its black and white pegs, as in 2 1, or take one back with: back")
    rows: list[tuple[str, int, int]] = []
    while True:
        try:
            with Console(stderr=True).status("Thinking"):
                guess = codebreaker.hint(letters, length, rows, strategy=strategy)
        except codebreaker.ContradictionError:
            say(("These answers contradict each other: no code fits them all.", "yellow"))
            for turn, (code, black, white) in enumerate(rows, start=1):
                say(f"{turn:>3}. {code}: {black} black, {white} white")
            ask("Type back to take back the last answer: ", _only_back)
            rows.pop()
            continue
        if rows and rows[-1][1] == length:
            return say((f"Your code is {guess}. I needed {plural(len(rows), 'guess')}.", "green"))
        if guess is None:
            say(("I found no code that fits in time, though there may be one.", "yellow"))
            ask("Type back to take back the last answer: ", _only_back)
            rows.pop()
            continue
        possible = codebreaker.count(letters, length, rows)
        left = "" if possible is None else f" ({plural(possible, 'code')} possible)"
        say(f"Guess {len(rows) + 1}: ", (guess, "bold cyan"), left)
        if pegs := ask("Black and white? ", partial(_pegs, length, bool(rows))):
            rows.append((guess, *pegs))
        else:
            rows.pop()


def _only_back(answer: str) -> None:
    if answer.lower() not in _BACK:
        raise ValueError("Type back, or press Ctrl-C to stop.")


def _pegs(length: int, can_go_back: bool, answer: str) -> tuple[int, int] | None:
    """The pegs in an answer, or None to take back the one before."""
    if answer.lower() in _BACK:
        if not can_go_back:
            raise ValueError("There is no answer to take back yet.")
        return None
    numbers = re.fullmatch(
        r"(\d{1,3})\s*(?:b|black)?[\s,]+(\d{1,3})\s*(?:w|white)?", answer.lower()
    )
    if not numbers:
        raise ValueError("Please type two numbers, black and then white, as in 2 1.")
    black, white = int(numbers[1]), int(numbers[2])
    if black + white > length:
        raise ValueError(f"A guess earns at most {plural(length, 'peg')}.")
    return black, white
