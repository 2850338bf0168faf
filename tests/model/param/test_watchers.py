"""Rule 6: watchers."""

import pytest

from bills import state, watch
from definitive import DefinitiveError, Failure, LimitError


def raising(error):
    def watcher(_):
        raise error

    return watcher


def test_all_run_the_change_stands_and_the_first_error_is_raised(bill):
    bill.param.watch(raising(KeyError("first")), "price")
    bill.param.watch(raising(ValueError("second")), "total")
    calls = watch(bill, "label")
    with pytest.raises(KeyError, match="first"):
        bill.price = 1
    assert (bill.total, len(calls), bill.script.history[-1].text) == (3, 1, "price = 1")
    with pytest.raises(KeyError, match="first"):
        bill.script.undo()
    assert (bill.total, len(calls)) == (30, 2)


def test_one_that_assigns_leaves_every_other_on_the_final_value(bill):
    earlier = watch(bill, "price")
    bill.param.watch(lambda event: setattr(bill, "price", min(event.new, 20)), "price")
    later = watch(bill, ["price", "total"])
    bill.price = 99
    assert earlier == [[("price", 10, 99)], [("price", 99, 20)]]
    assert later == [[("price", 10, 20), ("total", 30, 60)]]


def test_a_watcher_reads_the_results_of_its_own_assignment(bill):
    seen = []

    def follow(event):
        bill.count = event.new
        seen.append(bill.total)

    bill.param.watch(follow, "price")
    bill.price = 5
    assert seen == [25]


def test_watchers_that_never_come_to_rest_meet_a_limit(bill):
    shown = watch(bill, "total")
    bill.param.watch(lambda _: setattr(bill, "price", bill.price + 1), "total")
    before = state(bill)
    with pytest.raises(LimitError, match="must stop assigning"):
        bill.count = 1
    assert state(bill) == before
    assert shown[-1][0][2] == 30


@pytest.mark.parametrize(
    "meddle",
    [
        lambda m: setattr(m, "count", 99),
        lambda m: m.define("count", "99"),
        lambda m: m.script.run("count = 99"),
        lambda m: m.script.undo(),
    ],
)
def test_a_definition_may_not_assign(bill, meddle):
    bill.define("meddler", meddle)
    assert isinstance(bill.meddler, Failure)
    assert isinstance(bill.meddler.cause, DefinitiveError)
    assert bill.count == 3
