"""Models on different threads do not disturb each other."""

import json
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

from bills import scripted
from definitive import LimitError, Model

DEEP = "func f { return $1 ? f($1 - 1) + 1 : write(0); } func g { return $1 ? g($1 - 1) + 1 : 0; }"


def room():
    """How many more of Python's calls this thread may nest."""
    try:
        return 1 + room()
    except RecursionError:
        return 0


def deep_calls(script):
    model, before = Model(), room()
    model.script.limits.seconds = 60
    try:
        printed = model.script.run(DEEP + script, notation="eden")
    except LimitError:
        printed = "refused"
    return printed, sys.version_info >= (3, 12) or room() == before


def test_several_threads_can_make_deep_calls_at_once():
    scripts = {
        "write(g(4900));": "4900",
        "write(g(20), g(3000));": "203000",
        "g(-1);": "refused",
        's = "execute(s);"; execute(s);': "refused",
    }
    limit = sys.getrecursionlimit()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(deep_calls, [*scripts] * 3))
    assert results == [(printed, True) for printed in scripts.values()] * 3
    assert sys.getrecursionlimit() == limit


def test_deep_calls_leave_other_threads_their_guard_against_a_crash():
    errors = []

    def meanwhile(_):
        with ThreadPoolExecutor(1) as pool:
            errors.append(pool.submit(json.loads, "[" * 200_000).exception())

    Model().script.run(DEEP + "f(4900);", notation="eden", output=meanwhile)
    assert [type(error) for error in errors] == [RecursionError]


def test_each_model_rolls_its_own_dice():
    first, second = (scripted("%eden\nsrand(7);") for _ in range(2))
    rolls = [m.script.run("write(rand());", notation="eden") for m in (first, second) * 2]
    assert rolls[0] == rolls[1] != rolls[2] == rolls[3]


@pytest.mark.parametrize("formula", [r"'\d threads'", "1if 'threads' else 2"])
def test_a_formula_gives_none_of_pythons_warnings_and_hides_no_others(formula):
    with warnings.catch_warnings(record=True, action="always") as given:
        scripted(f"x is {formula}")
        warnings.warn("mine", stacklevel=1)
    assert [str(warning.message) for warning in given] == ["mine"]
