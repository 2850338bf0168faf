"""Rule 3: a change is whole or absent."""

import dataclasses

import param
import pytest

from bills import Bill, state, values, watch
from definitive import UNDEFINED, CycleError, DefinitiveError, LimitError, ScriptError


def in_a_batch(bill):
    with bill.batch():
        bill.price = 1
        with bill.batch():
            bill.define("total", "price + count + tip")
        bill["tip"] = 2


@pytest.mark.parametrize(
    "change",
    [
        lambda bill: setattr(bill, "price", 1),
        lambda bill: setattr(bill, "label", "free"),
        lambda bill: bill.define("total", "price"),
        lambda bill: bill.define("tax", lambda m: m.total / 5),
        lambda bill: bill.param.update(price=1, count=1),
        lambda bill: bill.script.run("price = 1\ntax is total / 5\ncount = 2"),
        in_a_batch,
    ],
)
def test_each_kind_of_change_is_one_step(bill, change):
    before = state(bill)
    change(bill)
    after = state(bill)
    assert len(after[3]) == len(before[3]) + 1
    assert bill.script.undo()
    assert state(bill)[:4] == before[:4]
    assert bill.script.redo()
    assert state(bill) == after
    assert not bill.script.redo()


def test_a_step_includes_what_its_watchers_assigned(bill):
    bill["changes"] = 0
    bill.param.watch(lambda _: setattr(bill, "changes", bill.changes + 1), "total")
    calls = watch(bill, "total")
    bill.price = 1
    assert bill.changes == 1
    bill.script.undo()
    assert (bill.price, bill.changes) == (10, 0)
    bill.script.redo()
    assert (bill.price, bill.changes) == (1, 1)
    assert calls == [[("total", 30, 3)], [("total", 3, 30)], [("total", 30, 3)]]
    assert bill.script.history[-1].text == "price = 1"


def interrupted_batch(bill):
    with bill.batch():
        bill.price = 1
        bill["fresh"] = bill.total
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda bill: bill.define("price", "share2 + unheard_of"), CycleError),
        (lambda bill: bill.define("total", "price *"), ScriptError),
        (lambda bill: bill.define("total", "price ** 10 ** 9"), LimitError),
        (lambda bill: bill.param.update(price=1, cuont=2), ValueError),
        (lambda bill: bill.script.run("price = 1\nx is y\ncount is total"), CycleError),
        (lambda bill: bill.script.run("price = 1\nprint(total)\ncount = 1 / 0"), ScriptError),
        (interrupted_batch, KeyboardInterrupt),
    ],
)
def test_a_refused_change_leaves_no_trace(bill, change, error):
    bill.count = 4
    bill.count = 5
    bill.script.undo()
    before, calls = state(bill), watch(bill, list(bill))
    with pytest.raises(error):
        change(bill)
    assert (state(bill), calls) == (before, [])
    assert bill.script.redo()
    bill.price = 2
    assert bill.label == "10.00"


def test_an_update_with_one_bad_value_sets_none():
    bill = Bill()
    with pytest.raises(ValueError, match="at least 0"):
        bill.param.update(count=9, price=-1)
    assert (bill.count, bill.total) == (3, 30)


def test_reads_in_a_batch_are_fresh_and_watchers_wait(bill):
    calls = watch(bill, "total")
    with bill.batch():
        bill.price = 1
        assert (bill.total, bill["label"], bill.why("share3").value) == (3, "3.00", 1)
        bill.price = 2
        assert calls == []
    assert calls == [[("total", 30, 6)]]


def test_a_batch_that_ends_where_it_began_tells_nobody(bill):
    calls = watch(bill, ["price", "total"])
    with bill.batch():
        bill.price = 1
        assert bill.total == 3
        bill.price = 10
    assert calls == []


def test_a_refusal_caught_inside_a_batch_undoes_only_its_own_part(bill):
    with bill.batch():
        bill.price = 1
        with pytest.raises(ScriptError):
            bill.script.run("count = 100\nprint(total)\noops")
    assert (bill.count, bill.total, bill.label) == (3, 3, "3.00")
    assert bill.script.history[-1].text == "price = 1"


def test_a_script_settles_after_each_statement_and_tells_at_its_end(bill):
    calls = watch(bill, "total")
    assert bill.script.run("price = 1\nprint(total)\nprice = 2\nprint(total)") == "3\n6\n"
    assert calls == [[("total", 30, 6)]]


def test_undo_runs_no_definition(bill):
    rolls = iter(range(100))
    bill.define("roll", lambda m: (m.price, next(rolls)))
    bill.price = 1
    bill.script.undo()
    assert bill.roll == (10, 0)
    assert ("total", 3, 30) in [(run.name, run.old, run.new) for run in bill.script.trace]


def test_a_new_change_drops_what_was_undone(bill):
    bill.price = 1
    bill.script.undo()
    bill.count = 1
    assert not bill.script.redo()


def test_undo_is_refused_inside_a_change(bill):
    with bill.batch(), pytest.raises(DefinitiveError, match="inside a batch"):
        bill.script.undo()


def test_the_history_is_bounded_frozen_and_starts_empty():
    bill = Bill(count=4)
    assert (bill.script.history, bill.script.undo()) == ((), False)
    for price in range(600):
        bill.price = price
    bill.define("note", "'a'")
    bill.note = "b"
    assert len(bill.script.history) == 500
    assert [past.text for past in bill.script.history[-3:]] == [
        "price = 599",
        "note is 'a'",
        'note = "b"',
    ]
    with pytest.raises(dataclasses.FrozenInstanceError):
        bill.script.history[0].text = ""


def test_restore_brings_back_what_the_class_declares():
    bill = Bill(total=5, price=2)
    bill.label = "free"
    assert bill.share2 == 2.5
    for name in ("total", "label", "price"):
        bill.script.restore(name)
    assert values(bill) == values(Bill())
    bill["tip"] = 1
    with pytest.raises(DefinitiveError, match="does not declare tip"):
        bill.script.restore("tip")


def test_a_forgotten_name_lasts_only_while_something_reads_it(bill):
    bill.script.run("rate = 2\ntax is total * rate")
    bill.script.forget("rate")
    assert (bill.rate, bill.tax) == (UNDEFINED, UNDEFINED)
    bill.script.forget("tax")
    assert not {"rate", "tax"} & set(bill)
    bill.script.undo()
    bill.script.undo()
    assert bill.tax == 60


def test_a_declared_name_cannot_be_forgotten():
    with pytest.raises(DefinitiveError, match="declares total"):
        Bill().script.forget("total")


def test_a_link_to_a_reference_is_refused_and_undone_with_its_change(bill):
    source = Bill()
    bill["linked"] = source.param.count
    with pytest.raises(ScriptError):
        bill.script.run("linked = 0\noops")
    with pytest.raises(ZeroDivisionError), bill.batch():  # noqa: PT012
        bill.total = source.param.count
        _ = 1 / 0
    source.count = 7
    assert (bill.linked, bill.total) == (7, 30)
    bill.script.undo()
    bill.script.undo()
    source.count = 8
    assert "linked" not in bill


def test_what_is_assigned_on_init_cannot_be_undone():
    class Started(Bill):
        @param.depends("price", watch=True, on_init=True)
        def start(self):
            self.count = 9

    assert (Started().total, Started().script.history) == (90, ())
