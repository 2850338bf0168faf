"""`definitive play` and `definitive solve`."""

import json
import os
import re
import signal

import pytest

from definitive.games import score
from processes import BIN, definitive, running


def played(*arguments, answers):
    done = definitive(*arguments, typed="".join(f"{answer}\n" for answer in answers))
    assert (done.returncode, done.stderr) == (0, "")
    assert "\x1b" not in done.stdout
    return done.stdout


def test_pebbles_asks_again_after_bad_input_and_offers_another_game():
    text = played("play", "pebbles", answers=["4", "x", *"11112", "maybe", "y", *"11113", "no"])
    assert text.count("Please type a number from 1 to 3") == 2
    assert text.index("You win!") < text.index("answer yes or no") < text.index("you lose")
    assert text.count("There are 19 pebbles left") == 2


def test_pebbles_for_two_people():
    assert "Player 2 wins" in played("play", "pebbles", "--opponent", "none", answers="3333331")


def test_mastermind_asks_for_sizes_first():
    text = played("play", "mastermind", answers=["1", "2", "0", "1", "c", "?", "a", "b"])
    for words in ("2 to 26", "1 to 100", "'c' is not one", "Try a.", "1 black, 0 white", "solved"):
        assert words in text


def test_mastermind_can_be_given_up():
    assert re.search("The code was [a-f]{4}", played("play", "mastermind", answers="64!n"))


def test_the_wordgame():
    text = played(
        "play", "wordgame", answers=["hal", "Hall", "hello", "hola", "hall", "y", "", "!"]
    )
    assert "must have four letters" in text
    assert "at most four letters" in text
    assert re.search(r"black +black +red +red.*found it in 2 guesses.*target was \w{4}", text, re.S)


@pytest.mark.parametrize("command", ["play wordgame", "play mastermind", "play pebbles", "solve"])
def test_the_end_of_input_is_a_quiet_exit(command):
    assert played(*command.split(), answers=[])


def test_on_a_terminal_there_is_colour_and_ctrl_c_is_a_quiet_exit():
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = {"TERM": "xterm"}
    command = BIN / "definitive", "play", "pebbles"
    with running(*command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as game:
        screen = b""
        while b"will you take" not in screen:
            screen += os.read(ours, 4096)
        # A signal that came just before the read began would be heard only at the next key.
        game.send_signal(signal.SIGINT)
        os.write(ours, b"\n")
        assert game.wait(60) == 0
        screen += os.read(ours, 4096)
    assert b"\x1b[36m" in screen
    assert b"Traceback" not in screen


@pytest.mark.parametrize(
    ("strategy", "total", "first", "histogram"),
    [
        ("simple", 7471, "aaaa", [1, 4, 25, 108, 305, 602, 196, 49, 6]),
        ("knuth", 5801, "aabb", [1, 6, 62, 533, 694]),
        ("expected", 5696, "aabc", [1, 10, 54, 645, 583, 3]),
        ("entropy", 5722, "abcd", [1, 4, 71, 612, 596, 12]),
        ("parts", 5668, "aabc", [1, 12, 72, 635, 569, 7]),
    ],
)
def test_playing_every_code_gives_the_published_figures(strategy, total, first, histogram):
    report = json.loads(played("solve", "--all", "--json", "--strategy", strategy, answers=[]))
    assert report.pop("seconds") > 0
    assert report == {
        "total": total,
        "worst": len(histogram),
        "first": first,
        "histogram": histogram,
    }


@pytest.mark.parametrize(("letters", "secret"), [(6, "fade"), (26, "quizzes")])
def test_solve_breaks_a_code(letters, secret):
    command = BIN / "definitive", "solve", "--letters", letters, "--length", len(secret)
    with running(*command, stdin=-1, stdout=-1) as solver:
        for line in solver.stdout:
            if guess := re.match(r"Guess \d+: (\w+)", line):
                print(*score(secret, guess[1]), file=solver.stdin, flush=True)
    assert f"Your code is {secret}." in line


def test_solve_reports_a_contradiction_and_takes_back_an_answer():
    text = played("solve", answers=["back", "9 9", "what", "3 1", "4 0", "back", "4,0"])
    for words in ("no answer to take back", "at most 4 pegs", "two numbers", "contradict"):
        assert words in text
    assert text.endswith("Your code is aabb. I needed 1 guess.\n")


def test_solve_refuses_to_play_too_many_codes():
    done = definitive("solve", "--all", "--letters", "26")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert definitive("solve", "--letters", "27").returncode == 2
