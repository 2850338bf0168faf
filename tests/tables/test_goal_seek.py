"""A goal seek finds what SciPy finds, and never passes off a near miss as an answer."""

import math
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

from bills import scripted, state
from definitive import DefinitiveError, goal_seek, what_if
from loans import Mortgage, Plant, Savings

# Each rises from 0.1 to 10.
SMOOTH = [
    "3 * x - 7",
    "x ** 5 + x",
    "exp(3 * x)",
    "log(x)",
    "atan(5 * (x - 2))",
    "x + 0.9 * sin(x)",
    "-1 / x",
    "1e-12 * x ** 2",
    "1e12 * sqrt(x)",
]


def curve(formula, x=1):
    return scripted(f"x = {x}\ny is {formula}")


@pytest.mark.parametrize("formula", SMOOTH)
@settings(max_examples=12)
@given(at=st.floats(0.2, 9.9))
def test_it_agrees_with_brentq_on_a_smooth_function(formula, at):
    def f(x):
        return eval(formula, {**vars(math), "x": x})

    root, model = brentq(lambda x: f(x) - f(at), 0.1, 10, xtol=1e-14), curve(formula)
    assert goal_seek(model, "y", f(at), by="x", between=(0.1, 10)) == pytest.approx(root, rel=1e-9)
    assert abs(goal_seek(model, "y", f(at), by="x")) == pytest.approx(root, rel=1e-9)


@pytest.mark.parametrize(
    ("formula", "goal", "root"),
    [
        ("x - 1e15", 0, 1e15),
        ("x * 1e9", 1, 1e-9),
        ("x ** 3", 0, 0),
        ("log(x)", -20, math.exp(-20)),
        ("(x - 3) ** 2", 0, 3),
        ("1 / (x - 2)", 0.5, 4),
        ("abs(x - 50.3)", 0.01, 50.29),
        ("x if x < 2 else 10 - x / 2", 3, 14),
    ],
)
def test_it_finds_a_root_that_is_hard_to_reach(formula, goal, root):
    found = goal_seek(curve(formula), "y", goal, by="x")
    assert found == pytest.approx(root, rel=1e-6, abs=1e-15) or found == pytest.approx(50.31)


@pytest.mark.parametrize("between", [None, (-10, 10)])
@pytest.mark.parametrize(
    ("formula", "goal", "words"),
    [
        ("0 if x < 2 else 1", 0.5, "jumps across the goal at x = 2"),
        ("x + (x > 2) * 1e-6", 2 + 5e-7, "jumps across"),
        ("floor(x)", 2.5, "jumps across the goal at x = 3"),
        ("1 / (x - 2.1)", 0, "The nearest that it came"),
        ("5", 4, "The nearest that it came is 5"),
        ("x * x + 1", 0, "The nearest that it came is 1"),
        ("'text'", 0, "never a number"),
    ],
)
def test_it_refuses_a_step_a_pole_and_a_flat_one(formula, goal, words, between):
    model = curve(formula)
    before = state(model)
    with pytest.raises(DefinitiveError, match=words):
        goal_seek(model, "y", goal, by="x", between=between)
    assert state(model) == before
    model.define("z", f"goal_seek(y, {goal}, by=x, between={between})")
    assert words in str(model.z.cause)


def test_it_keeps_within_the_bounds():
    with pytest.raises(DefinitiveError, match=r"from 0\.001 to 0\.15 .* at rate = 0\.15"):
        goal_seek(Mortgage(), "payment", 9000, by="rate")


def test_a_whole_number_is_given_only_if_one_fits():
    assert repr(goal_seek(Savings(), "final", 3200, by="years")) == "5"
    model = curve("x * 2")
    model.script.describe("x", step=1)
    assert repr(goal_seek(model, "y", 2000, by="x")) == "1000"
    with pytest.raises(DefinitiveError, match="No whole number of x"):
        goal_seek(model, "y", 7, by="x")


def test_it_varies_a_cell_or_a_parts_member_and_works_within_a_what_if():
    m, plant = Savings(), Plant()
    m.define("top_up", "goal_seek(final, 900, by=plan.extra[1])")
    plant.define("needed", "goal_seek(lower.level, 3, by=upper.inflow)")
    found = m.top_up, plant.needed, goal_seek(m, "plan.closing[0]", 4, by="start")
    assert found == pytest.approx((50, 4, 2))
    assert goal_seek(what_if(m, years=1), "final", 8, by="start") == pytest.approx(4)


def test_in_a_formula_it_follows_the_model():
    m = Mortgage()
    m.amount = 200_000
    assert what_if(m, rate=m.affordable).payment == pytest.approx(1500)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"goal": "1500"}, "must be a number"),
        ({"goal": math.nan}, "must be a number"),
        ({"by": "rat"}, "mean 'rate'"),
        ({"target": "paymnt"}, "mean 'payment'"),
        ({"by": "plan.extra"}, "varies a number"),
        ({"between": 1}, "a pair of numbers"),
        ({"between": (1, 2)}, "can take no value"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    given = {"target": "payment", "goal": 1500, "by": "rate"} | arguments
    with pytest.raises(DefinitiveError, match=message):
        goal_seek(Mortgage(), given.pop("target"), given.pop("goal"), **given)


def test_where_it_stays_at_the_goal_the_answer_is_the_nearer_edge():
    assert goal_seek(curve("max(0, 888.5 - x)", 100), "y", 0, by="x") == pytest.approx(888.5)
    assert goal_seek(Mortgage(years=1), "months", 360, by="years") == 30


def test_it_varies_a_decimal_as_a_decimal():
    model = curve("x * k")
    model["x"], model["k"] = Decimal(1), Decimal("2.5")
    assert goal_seek(model, "y", 10, by="x") == Decimal(4)
