"""A goal seek finds the nearest root, and never passes off a near miss as an answer."""

import math
import random
import re
from decimal import Decimal
from fractions import Fraction
from itertools import count

import param
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

from bills import scripted, state
from definitive import DefinitiveError, LimitError, Model, definition, goal_seek, what_if
from invariants import check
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
        ("exp(-x) * (x - 60.3) ** 2", 0, 60.3),
        ("1 / (x - 2)", 0.5, 4),
        ("abs(x - 50.3)", 0.01, 50.29),
        ("x if x < 2 else 10 - x / 2", 3, 14),
        ("1 if x < 14 else x - 21", 0, 21),
        ("log(10 - x) + x", 0, -2.5279632),
        ("log(10 - x) + abs(x)", 0, 9.9999546),
        ("1 / x", 1e-30, 1e30),
        ("max(0.0, 2 ** (100 - x) - 1)", 0, 100),
        ("max(0, 1e20 - x)", 0, 1e20),
        ("min(x - 2, 0.7 - 0.4)", 0.3, 2.3),
        ("min(x, 0.7 - 0.4)", 0.3, 1),
    ],
)
def test_it_finds_a_root_that_is_hard_to_reach(formula, goal, root):
    found = goal_seek(curve(formula), "y", goal, by="x")
    assert found == pytest.approx(root, rel=1e-6, abs=1e-15)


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
        ("floor(x) + 1e15", 1e15 + 2.5, "1000000000000002.5. It jumps"),
        ("(x - 3.3) ** 2 + 1e-9", 0, "The nearest that it came is 1.00"),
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


@pytest.mark.parametrize(
    ("formula", "start", "goal", "answer"),
    [
        ("len(range(int(x)))", 30, 10, 10),
        ("len(range(int(x * 12)))", 20, 120, 10),
        ("ceil(x)", 3, 10, 10),
        ("round(x)", 2, 10, 10),
        ("floor(x) * 0.1", 30, 0.3, 3),
        ("[1, 2, 3][int(x)]", 9, 3, 2),
        ("ceil(x)", 3, 10**9, 10**9),
        ("ceil(x / 50) * 300", 10, 1500, 201),
        ("x // 12", 1000, 10, 131),
        ("floor(x * 100)", 0.2, 5, 0.05),
        ("floor(x / 1.6e-19)", 1, 5, 8e-19),
        ("int(x >= 12570.25)", 100, 1, 12570.25),
        ("int(x > 12570.25)", 100, 1, 12570.26),
        ("int(x < 0)", 0.05, 1, -0.01),
        ("int(x * x >= 2)", 1, 1, 1.41422),
        ("(x - 4) * (1000 - 40 * x)", 10, 4410, 14.5),
    ],
)
def test_on_a_step_the_answer_is_a_round_number_near_its_edge(formula, start, goal, answer):
    assert goal_seek(curve(formula, start), "y", goal, by="x") == answer


def test_a_step_meets_the_goal_though_its_value_is_rounded():
    model = curve("round(x * 1.175, 2) - round(x * 1.17, 2)")
    assert what_if(model, x=goal_seek(model, "y", 5.42, by="x")).y == pytest.approx(5.42)


def test_it_varies_a_decimal_as_a_decimal():
    model = curve("x * k")
    model["x"], model["k"] = Decimal(1), Decimal("2.5")
    assert goal_seek(model, "y", 10, by="x") == Decimal(4)


def test_it_keeps_digits_that_a_float_could_not_hold():
    model = curve("x * 3 + 1")
    for start, root in (
        (Decimal(1), Decimal("1000000000000000.01")),
        (Fraction(1), Fraction(1, 7)),
        (1, 10**20 + 1),
    ):
        model["x"] = start
        assert repr(goal_seek(model, "y", root * 3 + 1, by="x")) == repr(root)
    assert goal_seek(curve("1e15 + x", 0), "y", 1e15 + 2, by="x") == 2


# The nearest root


def problems(a, b, c):
    """Formulas of `u`, each with a goal and all of its roots."""
    width, angle = math.log(2) ** 0.5, math.asin(b / 21)
    turns = [2 * math.pi * n for n in range(-15, 16)]
    return [
        (f"(u - {a}) * (u - {b}) * (u - {c})", 0, [a, b, c]),
        (f"(u - {a}) ** 2 * (u - {b})", 0, [a, b]),
        (f"1 / (u - {a})", b, [a + 1 / b]),
        (f"1 / (u - {a}) ** 2", b * b, [a - 1 / b, a + 1 / b]),
        (f"abs(u - {a})", 0.01, [a - 0.01, a + 0.01]),
        (f"exp(-(u - {a}) ** 2)", 0.5, [a - width, a + width]),
        (f"log(u - {a})", b / 2, [a + math.exp(b / 2)]),
        (f"max(0, u - {a})", 2, [a + 2]),
        ("sin(7 * u)", b / 21, [(t + n) / 7 for t in (angle, math.pi - angle) for n in turns]),
        ("tan(u)", a, [math.atan(a) + n / 2 for n in turns]),
    ]


@pytest.mark.parametrize("size", [1, 1e-30, -1e15])
@pytest.mark.parametrize("unit", [1, 1e-30, 1e15])
def test_it_finds_the_nearest_root_at_any_scale(unit, size):
    draw = random.Random(f"{unit} {size}").uniform
    for _ in range(3):
        start = draw(-10, 10)
        for formula, goal, roots in problems(*(draw(-20, 20) for _ in range(3))):
            model = scripted(f"x = {start * unit}\nu is x / {unit}\ny is {size} * ({formula})")
            nearest = min(roots, key=lambda root: abs(root - start))
            found = goal_seek(model, "y", goal * size, by="x") / unit
            assert found == pytest.approx(nearest, rel=1e-6), (formula, start)


@pytest.mark.parametrize("rate", [-0.95, -0.75, -0.2, 0, 0.07, 1.1])
@pytest.mark.parametrize("years", [1, 2, 5, 30])
def test_it_finds_the_rate_of_return_of_a_gain_or_a_loss(rate, years):
    flows = [-sum(50 / (1 + rate) ** n for n in range(1, years + 1))] + [50] * years
    model = curve(f"sum(c / (1 + x) ** n for n, c in enumerate({flows}))", 0.1)
    assert goal_seek(model, "y", 0, by="x") == pytest.approx(rate, abs=1e-9)


@pytest.mark.parametrize("start", [0, 0.06])
@pytest.mark.parametrize("rate", [-0.011, 0.0001])
def test_rounding_beside_a_rate_of_zero_is_not_taken_for_a_root(start, rate):
    model = curve("300000 * x / 12 / (1 - (1 + x / 12) ** -360)", start)
    assert goal_seek(model, "y", what_if(model, x=rate).y, by="x") == pytest.approx(rate)


PAY = "300000 * x / 12 / (1 - (1 + x / 12) ** -360)"


@pytest.mark.parametrize("start", [0, 0.05])
@pytest.mark.parametrize(
    ("formula", "low", "limit", "side"),
    [
        (PAY, 0, 2500 / 3, -1),
        (f"{PAY} if x else 2500 / 3", 0, 2500 / 3, -1),
        (f"round({PAY}, 2)", 0, 833.33, -1),
        ("100 * ((1 + x) ** 10 - 1) / x", 0, 1000, -1),
        ("(exp(x) - 1) / x", 0, 1, -1),
        ("(1 - cos(x)) / x ** 2", 0, 0.5, 1),
        ("(1 + x) ** (1 / x)", 0, math.e, 1),
        ("-log(1 - 4 * x) / log(1 + x)", 0, 4, -1),
        ("(1 - (1.03 / (1 + x)) ** 10) / (x - 0.03)", 0.03, 10 / 1.03, 1),
    ],
)
def test_rounding_noise_is_no_root_no_jump_and_no_near_miss(formula, low, limit, side, start):
    model = curve(formula, start)
    for beyond in 0.9, 0.4, 0.16, 0.01, 0.001:
        with pytest.raises(DefinitiveError, match=r"\d\. The nearest") as refusal:
            goal_seek(model, "y", limit * (1 + side * beyond), by="x", between=(low, 0.2))
        assert "jumps" not in str(refusal.value)
        nearest = re.search(r"came is (.*?),", str(refusal.value))[1]
        assert float(nearest) == pytest.approx(limit, rel=1e-3)


@pytest.mark.parametrize("start", [0, 0.05])
@pytest.mark.parametrize("short", [1e-7, 1e-8, 1e-10])
def test_a_goal_just_short_of_the_limit_is_not_met_by_noise(short, start):
    with pytest.raises(DefinitiveError, match="No value of x"):
        goal_seek(curve(PAY, start), "y", 2500 / 3 * (1 - short), by="x", between=(0, 0.2))


@pytest.mark.parametrize("rate", [-4e-5, -6e-6, 2e-6])
def test_a_tiny_rate_is_found_although_rounding_roughens_the_slope(rate):
    payment = 300000 * rate / 12 / -math.expm1(-360 * math.log1p(rate / 12))
    assert goal_seek(curve(PAY, 0.05), "y", payment, by="x") == pytest.approx(rate, rel=1e-3)


def test_a_true_root_is_found_beyond_the_noise():
    assert goal_seek(curve(PAY, 0.05), "y", 833.33, by="x") == pytest.approx(-2.66e-7, rel=0.05)


@pytest.mark.parametrize("start", [0, 1])
@pytest.mark.parametrize(
    ("formula", "goal"),
    [
        ("exp(-abs(x) / 1e-20) * cos(9e20 * x)", 0.3),
        ("sin(x / 1e-12) / (x / 1e-12) if x else 1", 0.5),
        ("(1e-10 / x) ** 12 - (1e-10 / x) ** 6", -0.1),
        ("x * 1e9 % 1", 0.5),
        ("1e-34 / x", 3),
    ],
)
def test_a_tiny_wave_well_or_saw_is_not_taken_for_noise(formula, goal, start):
    model = curve(formula, start)
    found = goal_seek(model, "y", goal, by="x")
    assert what_if(model, x=found).y == pytest.approx(goal, rel=1e-5)


@pytest.mark.parametrize(
    ("formula", "goal"), [("exp(-x)", 0), ("x / (x + 1)", 1), ("5 * x - (5 * x + 1000)", 0)]
)
def test_a_goal_that_only_rounding_reaches_is_not_met(formula, goal):
    with pytest.raises(DefinitiveError, match="rounding hides"):
        goal_seek(curve(formula), "y", goal, by="x")


def test_a_goal_that_only_rounding_reaches_is_not_met_from_zero_either():
    with pytest.raises(DefinitiveError, match="rounding hides"):
        goal_seek(curve("12.64 + exp(x)", 0), "y", 12.64, by="x")


def test_of_choices_it_gives_the_nearest_that_meets_the_goal():
    model = curve("abs(x) * 0.1", 2)
    model.script.describe("x", choices=[-3, "none", 2, 3])
    assert goal_seek(model, "y", 0.3, by="x") == 3
    assert goal_seek(model, "y", 0.3, by="x", between=(None, 2)) == -3
    with pytest.raises(DefinitiveError, match="None of its choices"):
        goal_seek(model, "y", 0.3, by="x", between=(5, 6))


# Whole numbers

ROWS = "plan is table(k in range(x))\nplan.saved is prev(saved, 0) + 250\ny is plan.saved[-1]\n"


@pytest.mark.parametrize(
    ("formula", "goal", "root"),
    [
        ("3_000_000_000 + x", 3_000_000_002, 2),
        ("3e12 + x / 4", 3e12 + 2, 8),
        ("2 ** x", 2**2000, 2000),
        ("sum(0.1 for _ in range(x))", 100, 1000),
        ("1 - sum(0.1 for _ in range(x))", 0, 10),
        ("x * 37 % 101", 5, -49),
        ("1e12 * x", 3e12 + 1, None),
        ("10 ** 30 * x", 10**30 + 1, None),
        ("1e15 if x > 0 else -1.0", 0, None),
    ],
    ids=range(9),
)
def test_a_whole_number_may_miss_only_by_rounding(formula, goal, root):
    model = curve(formula)
    model.script.describe("x", step=1)
    model.define("z", f"goal_seek(y, {goal}, by=x)")
    assert model.z == root if root else "No whole number" in str(model.z.cause)


@pytest.mark.parametrize("start", [12, 100, 0, -3])
def test_it_tries_whole_numbers_where_only_those_work(start):
    model = scripted(f"x = {start}\n{ROWS}")
    assert repr(goal_seek(model, "y", 6000, by="x")) == "24"
    with pytest.raises(DefinitiveError, match=r"No whole number .* is 6000, at x = 24\.$"):
        goal_seek(model, "y", 6100, by="x")


@pytest.mark.parametrize("between", [None, (0.5, 9), (20.5, 30)])
def test_the_fault_that_it_reports_is_the_models_and_not_that_of_a_fraction(between):
    model = scripted(f"x = 12\nd = 0\n{ROWS.replace('250', '1 / d')}")
    with pytest.raises(DefinitiveError, match="it fails: division by zero"):
        goal_seek(model, "y", 5, by="x", between=between)
    model.define("z", f"goal_seek(y, 5, by=x, between={between})")
    assert (model.z.origin, type(model.z.cause)) == ("plan.saved[0]", ZeroDivisionError)


def test_it_tries_whole_numbers_though_it_starts_from_a_fraction():
    assert goal_seek(scripted(f"x = 2.5\n{ROWS}"), "y", 6000, by="x") == 24


def test_a_plain_int_is_given_a_fraction_where_that_works():
    assert goal_seek(curve("x * 2", 12), "y", 7, by="x") == 3.5


# Limits

CUBE = "x = 3\ny is sum(1 for a in range(x) for b in range(x) for c in range(x))\n"


def with_a_steady_clock(model, seconds):
    """Each look at this clock takes 10 microseconds, so that only looks use up the time."""
    model._definitive.graph.meter._clock = count(step=1e-5).__next__
    model.script.limits.seconds = seconds
    return model


@pytest.mark.parametrize(
    "vast", ["len(range(10 ** 9))", "9 ** 10 ** 9", "len('£€' * 10 ** 5)", "1 / 0"]
)
def test_a_limit_or_a_fault_in_a_trial_is_only_a_place_with_no_value(vast):
    model = curve(f"{vast} if 5 < x < 20 else x")
    model.script.limits.memory = 300_000
    model.script.run("want = 40\nz is goal_seek(y, want, by=x)\nw is [want] * 3000")
    assert model.z == 40
    model.want = 10
    assert (model.w[0], type(model.z.cause)) == (10, DefinitiveError)
    check(model)


def test_a_goal_that_needs_too_many_rows_names_the_limit():
    model = scripted(f"x = 12\n{ROWS}")
    model.script.limits.size = 1000
    with pytest.raises(DefinitiveError, match=r"at x = 1000\. It met a limit .*limits\.size") as no:
        goal_seek(model, "y", 1e9, by="x")
    assert not isinstance(no.value, LimitError)


@pytest.mark.parametrize(
    "seek",
    [
        "goal_seek(y, 1e30, by=x)",
        "goal_seek(goal_seek(goal_seek(1, 2, by=x), 2, by=x), 2, by=x)",
        "goal_seek(z, 2, by=x)",
    ],
)
def test_a_search_that_would_not_end_is_a_failure_and_the_change_stands(seek):
    model = scripted(CUBE)
    model.script.limits.seconds = 0.2
    model.script.run(f"z is {seek}\nafter is [n for n in range(99)] if z else 0\nother = 5")
    assert (model.other, type(model.z.cause)) == (5, DefinitiveError)
    check(model)


def test_slow_searches_in_a_column_leave_time_for_the_others():
    model = with_a_steady_clock(curve("x * x"), 0.003)
    model.script.run("t is table(g in [-1, 4] * 2)\nt.n is goal_seek(y, g, by=x)")
    assert all("ran out of time" in str(model.t.n[row].cause) for row in (0, 2))
    assert (model.t.n[1], model.t.n[3]) == (2, 2)


def test_a_search_that_had_no_time_tries_again_when_its_target_changes():
    model = with_a_steady_clock(curve("x + a"), 1e-5)
    model["a"] = 1
    model.define("z", "goal_seek(y, 10, by=x)")
    assert "ran out of time" in str(model.z.cause)
    model.script.limits.seconds = 2
    model["a"] = 2
    assert model.z == 8


@pytest.mark.parametrize("goal", [7.5, -1, 1e15])
def test_a_search_ends_although_it_makes_a_methods_loop_ever_longer(goal):
    class Loop(Model):
        turns = param.Integer(5)
        goal = param.Number(20)

        @definition
        def total(self):
            return sum(1 for _ in range(self.turns))

        @definition
        def needed(self):
            return goal_seek(self, "total", self.goal, by="turns")

    model = Loop()
    assert model.needed == 20
    model.script.limits.seconds = 0.1
    model.goal = goal
    assert "No whole number of turns" in str(model.needed.cause)
