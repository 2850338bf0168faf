"""Marking numbers: rounding is forgiven and mistakes are not, at any scale and in any value."""

import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from definitive_dashboards._lessons.compare import agree
from definitive_dashboards._lessons.course import read_course
from definitive_dashboards._lessons.session import LessonSession

LOAN = """amount = 200000
rate = 0.05
pay is amount * rate / (1 - (1 + rate) ** -25)
plan is table(y in range(25))"""
RATES = "for rate in [0.03, 0.06]\ncompare "
OWED = "plan.owed is prev(owed, amount) * (1 + rate) - pay"
SPELT_OUT = "plan.owed is prev(owed, amount) + prev(owed, amount) * rate - pay"
EXACT = "plan.owed is amount * ((1 + rate) ** 25 - (1 + rate) ** (y + 1)) / ((1 + rate) ** 25 - 1)"
LEFT = "\nleft is plan.owed[-1]"
BODIES = "g = 9.8\nbodies = table({'mass': [2e30, 9.1e-31, 6e24]})"
SHARES = "for x in [2, 3]\ncompare y"


def session_for(folder, start, task, solution=None):
    blocks = f"```check\n{task}\n```\n```solution\n{solution}\n```" if solution else task
    (folder / "one.md").write_text(f"# A\n```start\n{start}\n```\n## B\n{blocks}\n")
    session = LessonSession(read_course(folder)[0])
    session.do_step(0)
    return session


def words_on(session, answer):
    session.do_reset()
    session.do_run(answer)
    return session.do_check()["words"]


CASES = {
    "a tiny quantity": (
        ("freq = 5e14\nh = 6.626e-34", "for freq in [4e14, 7e14]\ncompare e", "e is h * freq"),
        ["e is h / (1 / freq)", "h = 1e-34\ne is freq * h"],
        ["e is h / freq", "e is 0", "e is h * freq * 1.0001", "k is freq\ne is (k + h) - freq"],
    ),
    "a huge quantity": (
        ("debt = 2e12\nfee = 5", "for debt in [3e12, 7e12]\ncompare y", "y is debt * 1.1 + fee"),
        ["y is debt + debt / 10 + fee"],
        ["y is debt * 1.1"],
    ),
    "a column that ends in zero": (
        (LOAN, RATES + "plan.owed", OWED),
        [SPELT_OUT, EXACT, OWED.replace("is ", "is max(0, ") + ")"],
        ["plan.owed is prev(owed, amount) - pay", OWED + " + (0.001 if y == 24 else 0)"],
    ),
    "a column that ends in an exact zero": (
        (LOAN, RATES + "plan", EXACT),
        [OWED, SPELT_OUT],
        [EXACT + " + (1e-4 if y == 24 else 0)"],
    ),
    "a column that is kept from going below zero": (
        (LOAN, RATES + "plan.owed", OWED.replace("is ", "is max(0, ") + ")"),
        [OWED, SPELT_OUT, EXACT],
        [OWED + " * 1.000001"],
    ),
    "a last balance": (
        (LOAN, RATES + "left, plan.owed[3]", OWED + LEFT),
        [SPELT_OUT + LEFT, EXACT + LEFT, OWED + "\nleft is round(plan.owed[-1], 2)"],
        [OWED + "\nleft is 0.001", OWED + "\nleft is plan.owed[-2]"],
    ),
    "terms that cancel in one formula": (
        ("x = 1", "for x in [0.3, 3, 8]\ncompare y", "y is [x, sin(x) ** 2 + cos(x) ** 2 - 1]"),
        ["y is [x, 0]", "y is [x, 1 - cos(x) ** 2 - sin(x) ** 2]"],
        ["y is [x, 1e-9]"],
    ),
    "data that totals zero": (
        ("x = 1\nxs = [0.1, 0.2, -0.3]", SHARES, "y is (x, sum(xs) * x)"),
        ["y is (x, 0)", "y is (x, sum(v * x for v in xs))"],
        ["y is (x, 1e-9)"],
    ),
    **{
        f"terms that cancel in {zero}": (
            ("x = 1", "for x in [1, 3, 7]\ncompare y", f"y is (x, {zero})"),
            ["y is (x, 0)", "y is (x, x * (0.1 + 0.2 - 0.3))"],
            ["y is (x, 1e-9)"],
        )
        for zero in (
            "sum([0.1 * x, 0.2 * x, -0.3 * x])",
            "sum(v * x for v in (0.1, 0.2, -0.3))",
            "sum([0.1 * x, None, 0.2 * x], -0.3 * x)",
            "math.fsum({'a': 0.1 * x, 'b': 0.2 * x, 'c': -0.3 * x}.values())",
            "mean(0.1 * x, 0.2 * x, -0.3 * x)",
            "median([0.1 * x * 3, -0.3 * x])",
            "stdev([0.1 * x * 3, 0.3 * x])",
            "log10(0.1 * x * 3 / (0.3 * x))",
        )
    },
    "a small difference of large numbers": (
        ("x = 1", "for x in [1e9, 3e9]\ncompare y", "y is sqrt(x + 1) - sqrt(x)"),
        ["y is 1 / (sqrt(x + 1) + sqrt(x))"],
        ["y is 1 / sqrt(x)", "y is 0"],
    ),
    "a column of mixed magnitudes": (
        (BODIES, "for g in [1.6, 3.7]\ncompare bodies.weight", "bodies.weight is mass * g"),
        ["bodies.weight is mass / (1 / g)"],
        ["bodies.weight is max(mass, 1e-20) * g", "bodies.weight is round(mass * g)"],
    ),
    "a case that is on a threshold": (
        ("x = 1", "for x in [2.0, 3.0]\ncompare y", "y is 4e-19 if x - 1 > 1 else 1e-19"),
        ["y is 4e-19 if x > 2 else 1e-19"],
        ["y is 4e-19 if x >= 2 else 1e-19"],
    ),
    "a high power": (
        ("r = 0.1", "for r in [0.05, 0.2]\ncompare y", "y is (1 + r / 31536000) ** 31536000"),
        ["y is exp(r)"],
        ["y is 1 + r", "y is (1 + r / 365) ** 365"],
    ),
    "long whole numbers": (
        ("x = 1", SHARES, "y is (10 ** 18 + x) - 10 ** 18"),
        ["y is x * 1.0"],
        ["y is x + 0.5"],
    ),
    "a dict, at any depth": (
        ("x = 2", SHARES, "y is {'a': [{'b': x * 3 / 10}], x * 3 / 10: 1}"),
        ["y is {x * 0.1 * 3: 1, 'a': ({'b': x * 0.1 * 3},)}"],
        ["y is {'a': [{'b': x}], x * 0.3: 1}", "y is {'a': [{'b': x * 0.3}]}"],
    ),
    "a set": (
        ("x = 2", SHARES, "y is {x * 3 / 10, (x * 3 / 10, 'a'), 'b'}"),
        ["y is {'b', (x * 0.1 * 3, 'a'), x * 0.1 * 3, x * 3 / 10}"],
        ["y is {x * 0.31, (x * 0.3, 'a'), 'b'}", "y is [x * 0.3, (x * 0.3, 'a'), 'b']"],
    ),
    "a chart": (
        ("x = 2\nns = [1, 3]", SHARES, "y is chart(ns, [n * x * 3 / 10 for n in ns])"),
        ["y is chart(ns, [n * x * 0.1 * 3 for n in ns])"],
        [
            "y is chart(ns, [n * x for n in ns])",
            "y is chart(ns, [n * x * 0.3 for n in ns], kind='bar')",
            "y is chart([1, 2], [n * x * 0.3 for n in ns])",
        ],
    ),
    "a chart of columns": (
        (f"{LOAN}\n{OWED}", RATES + "y", "y is chart(plan.y, plan.owed)"),
        [f"{SPELT_OUT}\ny is chart(plan.y, left=plan.owed)"],
        ["y is chart(plan.y, plan.y)"],
    ),
    "a complex number": (
        ("x = 2", SHARES, "y is complex(x * 3 / 10, 1)"),
        ["y is complex(x * 0.1 * 3, 1)"],
        ["y is x * 0.3"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_right_answers_pass_and_wrong_ones_do_not(tmp_path, case):
    lesson, right, wrong = CASES[case]
    session = session_for(tmp_path, *lesson)
    assert [answer for answer in right + wrong if not words_on(session, answer)] == right


def test_any_loan_may_be_written_in_any_right_way(tmp_path):
    chance = random.Random(0)
    for _ in range(12):
        years, amount = chance.choice([5, 25, 360]), 10 ** chance.uniform(-6, 12)
        rates = [round(10 ** chance.uniform(-4, -1.5), 5) for _ in range(3)]
        start = f"amount = {amount}\n" + LOAN.partition("\n")[2].replace("25", str(years))
        ways = [way.replace("25", str(years)) for way in (OWED, SPELT_OUT, EXACT)]
        session = session_for(
            tmp_path, start, f"for rate in {rates}\ncompare plan", chance.choice(ways)
        )
        assert [words_on(session, way) for way in ways] == ["", "", ""]
        assert words_on(session, f"{OWED} + (amount / 1e6 if y == {years - 1} else 0)")


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        (Decimal(1), Decimal(1) / 3 * 3, Decimal("1.01")),
        (Decimal("3e-30"), 3e-30, Decimal("4e-30")),
        (Fraction(1, 3), 1 / 3, Fraction(333333333333333, 10**15)),
        (np.array([[0.3, 1e-30]]), np.array([[0.1 * 3, 1e-30]]), np.array([[0.3, 2e-30]])),
        (np.float64(0.3), 0.1 * 3, np.array([0.3, 0.3])),
        (pd.DataFrame({"a": [0.3]}), pd.DataFrame({"a": [0.1 * 3]}), pd.DataFrame({"a": [0.4]})),
        (float("inf"), Decimal("inf"), 1e308),
        (1e308, 10**308, float("inf")),
        (float("nan"), Decimal("nan"), 0),
        (10**400, 10**400, 1.5),
    ],
)
def test_values_that_only_python_can_make_are_compared_in_the_same_way(wanted, right, wrong):
    assert agree(wanted, right)
    assert not agree(wanted, wrong)


@pytest.mark.parametrize(
    ("solution", "answer", "words"),
    [
        ("y is {'a': [1, x]}", "y is {'a': [1, 0]}", '`y["a"][1]` is `0`, but it should be `2`.'),
        ("y is {x}", "y is {x + 1}", "`y` is `{3}`, but it should be `{2}`."),
        ("y is x * 1e11 + 0.5", "y is x * 1e11", "but it should be `200000000000.5`."),
        ("y is [x, x * 0.1 * 3 - x * 0.3]", "y is [x, 1]", "`y[1]` is `1`, but it should be `0`."),
    ],
)
def test_a_verdict_shows_what_differs(tmp_path, solution, answer, words):
    assert words_on(session_for(tmp_path, "x = 2", SHARES, solution), answer).endswith(words)


def test_a_check_whose_answer_is_always_zero_is_doubted(tmp_path):
    with pytest.warns(UserWarning, match="A fixed value for left passes this check"):
        session = session_for(tmp_path, f"{LOAN}\n{OWED}", RATES + "left", LEFT)
    assert not words_on(
        session, "left is amount * (1 + rate) ** 25 - pay * ((1 + rate) ** 25 - 1) / rate"
    )


@pytest.mark.parametrize(
    ("start", "right", "wrong"),
    [
        (f"{LOAN}\n{OWED}\nv is plan.owed[-1]", ["0", "0.00", "£0"], ["0.01", "1"]),
        (
            "rate = 1\nv is rate * 6.6262e-18",
            ["2.65048e-19", "2.65E-19"],
            ["0", "3e-19", "2.7e-19"],
        ),
        ("rate = 1\nv is {'a': rate * 35}", ["{'a': 1.4}"], ["{'a': 1.5}", "1.4", "1.11e999"]),
    ],
)
def test_a_prediction_is_judged_by_the_scale_of_its_value(tmp_path, start, right, wrong):
    session = session_for(tmp_path, start, "```predict v\nrate = 0.04\n```")
    assert [typed for typed in right + wrong if session.do_predict([typed])["right"]] == right
