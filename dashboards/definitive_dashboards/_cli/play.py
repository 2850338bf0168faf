"""`definitive play`: the games in a terminal."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from definitive import games
from definitive.games import Mastermind, Pebbles, Wordgame
from definitive.games._scoring import LONGEST, MOST_LETTERS
from definitive.games._words import LENGTH, random_word, tidy_word
from definitive_dashboards._cli.terminal import (
    ask,
    number,
    plural,
    say,
    until_interrupted,
    yes_or_no,
)

_PANEL_STYLES = {"black": "bright_white on black", "red": "bright_white on red"}
_HINT, _GIVE_UP = "?", "!"


class Game(StrEnum):
    wordgame = "wordgame"
    mastermind = "mastermind"
    pebbles = "pebbles"


class Opponent(StrEnum):
    classic = "classic"
    perfect = "perfect"
    none = "none"


def play(
    game: Game,
    opponent: Annotated[
        Opponent, typer.Option(help="For pebbles: who replies. Choose none for two people.")
    ] = Opponent.classic,
) -> None:
    """Play a game in the terminal."""
    rounds: dict[Game, Callable[[], None]] = {
        Game.wordgame: _wordgame,
        Game.mastermind: _mastermind,
        Game.pebbles: partial(_pebbles, opponent.value),
    }
    one_game = rounds[game]
    with until_interrupted():
        one_game()
        while ask("Would you like to play again? ", yes_or_no):
            one_game()


def _whole_word(answer: str, role: str) -> str:
    word = tidy_word(answer, role)
    if len(word) < LENGTH:
        raise ValueError(f"The {role} must have four letters, and this has {len(word)}.")
    return word


def _wordgame() -> None:
    target = ask(
        "A four-letter target for the other player, or just Enter for a random one: ",
        lambda answer: _whole_word(answer, "target") if answer else random_word(),
        secretly=True,
    )
    game = Wordgame(target=target, guess="")
    say(f"Black: a letter in its place. Red: a match in another place. Type {_GIVE_UP} to give up.")
    tries = 0
    while game.guess != game.target:
        guess = ask("Guess: ", lambda a: a if a == _GIVE_UP else _whole_word(a, "guess"))
        if guess == _GIVE_UP:
            return say(f"The target was {target}.")
        game.guess, tries = guess, tries + 1
        colours = [game[f"col{k}"] for k in range(1, LENGTH + 1)]
        say(*((f" {c:^5} ", _PANEL_STYLES.get(c, "black on bright_white")) for c in colours))
    say((f"You found it in {plural(tries, 'guess')}!", "green"))


def _mastermind() -> None:
    letters = ask(f"How many possible letters (2-{MOST_LETTERS})? ", number(2, MOST_LETTERS))
    length = ask(f"How many letters long (1-{LONGEST})? ", number(1, LONGEST))
    game = Mastermind(letters, length)
    last = chr(ord("a") + letters - 1)
    say(f"Guess {plural(length, 'letter')} from a to {last}.")
    say(f"Type {_HINT} for a hint, or {_GIVE_UP} to give up.")
    while not game.over:
        ask("> ", partial(_mastermind_turn, game))
    if game.solved:
        say((f"You solved it in {plural(len(game.guesses), 'guess')}!", "green"))
    else:
        say(f"The code was {game.secret}.")


def _mastermind_turn(game: Mastermind, answer: str) -> None:
    if answer == _GIVE_UP:
        game.give_up()
    elif answer == _HINT:
        rows = [(guess, *pegs) for guess, pegs in zip(game.guesses, game.feedback, strict=True)]
        hint = games.codebreaker.hint(game.letters, game.length, rows)
        say(f"Try {hint}." if hint else "No code that fits was found in time.")
    else:
        black, white = game.play(answer)
        say(
            (f"{black} black", "bold bright_white on black"),
            ", ",
            (f"{white} white", "black on bright_white"),
        )


def _pebbles(opponent: str) -> None:
    game = Pebbles(opponent=opponent)
    players = {"human": "Player 1", "machine": "Player 2"}
    say(f"Take 1 to {game.max_take} pebbles a turn. Whoever takes the last one loses.")
    while game.winner is None:
        verb = "is" if game.count == 1 else "are"
        say(f"There {verb} {plural(game.count, 'pebble')} left. ", ("o" * game.count, "cyan"))
        made = len(game.moves)
        whom = f"{players[game.turn]}, how" if opponent == "none" else "How"
        ask(f"{whom} many will you take? ", lambda a: game.take(number(1, game.most)(a)))
        for reply in game.moves[made + 1 :]:
            say(f"I take {plural(reply, 'pebble')}.")
    if opponent == "none":
        say((f"{players[game.winner]} wins!", "green"))
    else:
        say(
            ("You win!", "green")
            if game.winner == "human"
            else ("You took the last: you lose.", "red")
        )
