"""Input keeps Python's meaning, and adds a hint where that is probably not what was meant."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from definitive import Model
from definitive._front import View
from definitive_dashboards._actions import hints as slips
from definitive_dashboards._actions.hints import hints


def model_with(names):
    view = View(Model())
    view.run("\n".join(f"{name} = 1" for name in names))
    return view


KNOWN = model_with(["x", "total", "tax", "col1", "km", "rate1", "width"])


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("x = 2^3", "write **"),
        ("x is width ^ 2 + km ^ 2", "write **"),
        ("print(2^3)", "write **"),
        ("x = 1,200", "a pair of numbers: for one number, write 1200."),
        ("x is total * 1,200,000  # a lot", "write 1200000."),
        ("`my price` = 1,5", "write 1.5."),
        ("x = 2026-12-25", "2026-12-25 as arithmetic, not as a date"),
        ("km = 1\r\nx = 25/12/2026\r\n", "25/12/2026 as arithmetic"),
        ("x = true", "spells it True"),
        ("x is FALSE if km else 1", "spells it False"),
        ("x = none", "spells it None"),
        ("tax is totl / 5", "Nothing is called totl yet: did you mean total?"),
        ("x is Km * 2", "did you mean km?"),
        ("x is sqr(2)", "did you mean sqrt?"),
        ("x is [n * wdith for n in range(3)]", "did you mean width?"),
        ("print(totl)", "did you mean total?"),
        ("x = totl", "did you mean total, or text"),
        ("x = height + 1", "Nothing is called height"),
        ("col1 = blue", 'text needs quotes, as in col1 = "blue".'),
    ],
)
def test_a_likely_slip_gets_one_hint(script, words):
    [hint] = hints(script, KNOWN)
    assert words in hint


@pytest.mark.parametrize(
    "script",
    [
        *('x = "2^3 1,200 true"', "x = 1  # 2^3, totl", 'x = f"{2^3}"', 'x = "1,200", 3'),
        *("x = [1,200]", "x = max(1,200)", "print(1,200)", "x = (1,200)", "x = [1,200], 3"),
        *("x = 1, 200", "x = 1,2,3", "x = 2026 - 12 - 25", "x = 100/10/2", "x = 0xff ^ km"),
        *("x is (km > 1) ^ (tax > 1)", "x = [n for n in range(3)]", "x = pi * math.e"),
        *("x is height * 2", "x is rate2", "x is tax * cost", "total is totals + 1"),
        *("%eden\nx = 2^3;", "x = 1\n%eden\nx = true;", "x = (", "not a statement", ""),
    ],
)
def test_what_may_well_be_meant_gets_no_hint(script):
    assert hints(script, KNOWN) == []


def test_an_observable_may_be_called_true():
    assert hints("x = true", model_with(["x", "true"])) == []


def test_there_are_at_most_three_hints_and_none_twice():
    script = "x = 2^3\nx = 3^2\nx = true\nx = blue\nx = 1,200"
    assert len(set(hints(script, KNOWN))) == len(hints(script, KNOWN)) == 3


def test_only_the_start_of_a_long_script_is_read_and_no_statement_is_cut():
    for padding in range(4_985, 5_000):
        assert hints("#" * padding + "\nx = total\n" + "x = 2^3\n" * 200_000, KNOWN) == []


def test_many_known_names_are_searched_only_for_the_first_few_that_are_unknown(monkeypatch):
    searches = []
    monkeypatch.setattr(slips, "nearest", lambda name, *_, **__: searches.append(name))
    known = model_with(f"x{n}" for n in range(10_000))
    assert hints("x1 is x2 + x9999", known) == searches == []
    assert hints("\n".join(f"x{n} is later{n}" for n in range(100)), known) == []
    assert len(searches) < 10


PIECES = [*"()[]{},^-/'\"#`%\n\\\0 *", "x = ", "x is ", "print(", "1", "200", "é", "\ud800", "f'"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.sampled_from(["", "x = "]))
def test_no_text_makes_it_raise(text, head):
    assert len(hints(head + text, KNOWN)) <= 3


@pytest.mark.parametrize("formula", ["-" * 4_000 + "1", "(" * 900, "1+" * 2_000 + "1", "9" * 4_900])
def test_no_depth_or_length_makes_it_raise(formula):
    assert hints(f"x = {formula}", KNOWN) == []
