"""Rule 4: a cycle is refused, or becomes a Failure."""

import pickle

import pytest

from bills import scripted, state, watch
from definitive import CycleError, Failure, Is, Model


@pytest.mark.parametrize(
    ("name", "formula", "path"),
    [
        ("total", "total + 1", ("total", "total")),
        ("fresh", "fresh + 1", ("fresh", "fresh")),
        ("price", "share2", ("price", "share2", "total", "price")),
        ("count", "len(label)", ("count", "label", "total", "count")),
        ("price", "1 if True else total", ("price", "total", "price")),
    ],
)
def test_a_cycle_is_refused_with_its_path(bill, name, formula, path):
    before = state(bill)
    with pytest.raises(CycleError) as refusal:
        bill.define(name, formula)
    assert refusal.value.path == pickle.loads(pickle.dumps(refusal.value)).path == path
    assert " -> ".join(path) in str(refusal.value)
    assert state(bill) == before


def test_a_class_with_a_cycle_cannot_be_made():
    class Loop(Model):
        a = Is("b")
        b = Is("a")

    with pytest.raises(CycleError):
        Loop()


def test_a_cycle_that_appears_while_running_is_a_failure_that_heals(bill):
    bill.define("total", lambda m: m.share2 if m.count > 5 else m.price)
    bill.count = 6
    assert isinstance(bill.total, Failure)
    assert bill.total.cause.path == ("share2", "total", "share2")
    assert bill.label == bill.total
    calls = watch(bill, "total")
    bill.price = 1
    assert calls == []
    bill.count = 5
    assert bill.label == "1.00"


def test_a_failure_heals_when_the_cycle_is_opened_elsewhere_even_after_undo(bill):
    bill.define("total", lambda m: m.share2)
    bill.share2 = 4
    assert bill.total == 4
    bill.script.undo()
    assert isinstance(bill.total, Failure)
    bill.define("share2", "price")
    assert bill.total == 10


def test_two_methods_may_swap_which_reads_which():
    model = scripted("flag = True\nslow1 is flag\nslow2 is slow1\nslow3 is slow2")
    model.define("a", lambda m: m.b + 1 if m.flag else 0)
    model.define("b", lambda m: 10 if m.slow3 else m.a + 1)
    for flag, expected in [(False, (0, 1)), (True, (11, 10))] * 2:
        model.flag = flag
        assert (model.a, model.b) == expected
