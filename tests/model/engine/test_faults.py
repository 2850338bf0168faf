"""Rule 5: faults are values."""

import pytest

from bills import scripted, state
from definitive import UNDEFINED, Failure, LimitError, Model


def test_a_failure_spreads_with_its_origin_and_heals(bill):
    bill.define("total", "price / (count - 4)")
    bill.define("aside", "count + 1")
    bill.count = 4
    for failure in (bill.total, bill.share2, bill.label):
        assert (failure.origin, type(failure.cause)) == ("total", ZeroDivisionError)
    assert bill.aside == 5
    bill.count = 6
    assert bill.label == "5.00"


def test_what_is_computed_from_a_name_not_yet_given_is_undefined(bill):
    bill.define("total", "price * rate")
    assert bill.rate is bill.total is bill.share2 is bill.label is UNDEFINED
    bill.rate = 2
    assert bill.label == "20.00"


@pytest.mark.parametrize("formula", ["missing", "1 / 0"])
def test_a_fault_has_no_truth_value(bill, formula):
    bill.define("total", formula)
    with pytest.raises(TypeError, match="cannot be used as a value"):
        bool(bill.total)
    assert bill.total != 0
    assert f"{bill.total:.2f}" == repr(bill.total)


@pytest.mark.parametrize("source", ["missing", "1 / 0"])
@pytest.mark.parametrize(
    "reader",
    [
        "x == 1",
        "[x]",
        "f'{x}'",
        "x is None",
        "not x",
        "[x for _ in 'a']",
        lambda m: m.x + 1,
        lambda m: m.x == 1,
        lambda m: f"{m.x}",
        lambda m: {"x": [m.x]},
        lambda m: 1 if m.x else 2,
        lambda m: m.x.upper(),
        lambda m: m.x,
    ],
)
def test_a_fault_is_never_turned_into_a_plausible_value(source, reader):
    model = scripted(f"x is {source}")
    model.define("y", reader)
    assert model.y is model.x


@pytest.mark.parametrize("source", ["missing", "1 / 0"])
@pytest.mark.parametrize(
    "guard",
    [
        "x if defined(x) else 0",
        "0 if True else x",
        "int(False and x)",
        lambda m: 0 if m.x is UNDEFINED or isinstance(m.x, Failure) else m.x,
    ],
)
def test_a_definition_may_step_around_a_fault(source, guard):
    model = scripted(f"x is {source}")
    model.define("y", guard)
    assert model.y == 0


def test_a_function_waits_for_a_name_that_nothing_has_mentioned():
    model = Model()
    model.define("a", lambda m: m.later + m["later"])
    model.define("b", lambda m: "later" in m)
    assert (model.a, model.b) == (UNDEFINED, False)
    model.later = 2
    assert (model.a, model.b) == (4, True)


def test_passing_a_limit_refuses_the_whole_change(bill):
    bill.define("stars", "'*' * count")
    before = state(bill)
    with pytest.raises(LimitError, match=r"limits\.size"):
        bill.count = 2_000_000
    assert state(bill) == before
    bill.script.limits.size = 3_000_000
    bill.count = 2_000_000
    assert len(bill.stars) == 2_000_000
