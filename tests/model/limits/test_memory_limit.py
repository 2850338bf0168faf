"""Copies, slices, definitions and failures count against the limit on memory too."""

import pytest

from bills import scripted, state
from definitive import LimitError


@pytest.mark.parametrize(
    "script",
    [
        "s = 'a' * 100000\n" + "".join(f"x{n} is s[{n + 1}:]\n" for n in range(50)),
        "s = [0] * 100000\n" + "".join(f"x{n} is s[:]\n" for n in range(500)),
        '%eden\nfor (i = 0; i < 99; i++) `"x" // str(i)` is "' + "a" * 1000 + '";',
        "t = [range(50000)]\n%eden\nfunc f { } f(" + "t[1], " * 50 + "1);",
        "# " + "a" * 3_000_000,
    ],
    ids=range(5),
)
def test_they_meet_the_limit(script):
    model = scripted("a = 1")
    model.script.limits.memory = 2_000_000
    before = state(model)
    with pytest.raises(LimitError, match=r"limits\.memory"):
        model.script.run(script)
    assert state(model) == before


@pytest.mark.parametrize("formula", ["float('a' * 10 ** 5)", "{}[(0.1,) * 10 ** 5]"])
def test_a_failure_does_not_quote_all_of_a_long_value(formula):
    assert 30 < len(repr(scripted(f"x is {formula}").x)) < 600
