"""A what-if gives the value as it would be, and leaves the model alone."""

import threading

import param
import pytest

from bills import scripted, state, watch
from definitive import (
    UNDEFINED,
    DefinitiveError,
    Failure,
    Is,
    Model,
    definition,
    goal_seek,
    what_if,
)
from invariants import check
from loans import Mortgage, Plant, Savings


def test_it_changes_nothing_and_tells_nobody(capsys):
    m = Savings()
    m.script.run('proc tell : final { writeln("told"); }', notation="eden")
    m.start = 50
    capsys.readouterr()
    before, calls = state(m), watch(m, list(m))
    view = what_if(m, start=1)
    assert (view.final, view.plan.closing, view["plan.closing[0]"], view.years) == (
        8,
        (2, 4, 8),
        2,
        3,
    )
    assert goal_seek(m, "final", 16, by="start") == pytest.approx(2)
    assert (state(m), calls, capsys.readouterr().out) == (before, [], "")
    check(m)


@pytest.mark.parametrize(
    ("supposed", "final"),
    [
        ({}, 800),
        ({"years": 1}, 200),
        ({"final": 5}, 5),
        ({"plan.extra[1]": 5}, 810),
        ({"years": 4, "plan.extra[-1]": 5}, 1605),
        ({"plan.extra": [1, 1, 1]}, 807),
        ({"plan": {"year": [0]}}, 200),
        ({"plan": {"year": [1]}}, 200),
    ],
)
def test_it_reaches_any_name_or_cell(supposed, final):
    m = Savings()
    m.define("asked", f"what_if(final, **{supposed})")
    assert (what_if(m, **supposed).final, m.asked, m.final) == (final, final, 800)


def test_it_reaches_into_parts_and_may_be_asked_of_one():
    plant = Plant()
    assert what_if(plant, **{"lower.inflow": 2}).lower.level == 3
    assert what_if(plant.upper, inflow=4).level == 6
    plant.lower.define("if_dry", "what_if(level, inflow=0)")
    assert plant.lower.if_dry == 0


def test_it_sees_live_redefinitions_and_an_open_batch():
    m = Savings()
    with m.batch():
        m.define("plan.closing", "opening + 1")
        assert what_if(m, start=1).final == 4


@pytest.mark.parametrize(
    ("supposed", "message"),
    [
        ({"rate": 2}, "at most 0.15"),
        ({"rat": 1}, "mean 'rate'"),
        ({"plan.extra": 1}, "is a column"),
    ],
)
def test_a_supposed_value_is_checked_as_an_assignment_is(supposed, message):
    m = Mortgage()
    with pytest.raises((ValueError, KeyError), match=message):
        what_if(m, **supposed)
    m.define("x", f"what_if(cost, **{supposed})")
    assert message in str(m.x.cause)
    check(m)


def test_a_view_is_read_only_and_raises_once_its_model_has_changed():
    m = Savings()
    first, second = what_if(m, start=1), what_if(m, start=2)
    assert (first.final, second.final, first.final) == (8, 16, 8)
    with pytest.raises(AttributeError, match="read-only"):
        first.start = 3
    m.years = 1
    with pytest.raises(DefinitiveError, match="has changed"):
        _ = first.final


def test_what_ifs_nest():
    m = scripted("a = 1\nb = 2\nc is a * b\nd is what_if(c, a=10)\ne is what_if(d + a, b=3, a=5)")
    assert (m.d, m.e, what_if(m, b=5).d) == (20, 35, 50)
    assert what_if(what_if(m, a=3), b=4).c == 12


def test_a_definition_follows_what_only_its_what_if_needs():
    class Idle(Model):
        amount, rate = param.Number(5), param.Number(0)
        cost = Is("amount * rate")
        asked = Is("what_if(cost, rate=2)")

        @definition
        def fee(self):
            return self.amount if self.rate else 0

        @definition
        def method(self):
            return what_if(self, rate=2).fee

    m = Idle()
    m.amount = 7
    assert (m.asked, m.method) == (14, 7)
    m.define("cost", "rate * 3")
    m.define("fee", "rate")
    assert (m.asked, m.method) == (6, 2)
    m.script.undo()
    m.amount = 8
    assert m.method == 8


def test_a_name_that_is_yet_to_be_given_can_be_supposed():
    m = scripted("b is a + 1\nc is what_if(b, a=1)")
    assert (m.b, m.c, what_if(m, a=2).b) == (UNDEFINED, 2, 3)


def test_a_fault_is_a_value_there_too():
    m = scripted("a = 1\nb is 1 / a\nc is what_if(b, a=0)")
    assert (what_if(m, a=0).b.origin, m.c.origin) == ("b", "b")
    assert isinstance(m.c, Failure)


def test_methods_read_copies_of_mutable_values():
    class Greedy(Model):
        items, extra = param.List([1]), param.Integer(0)

        @definition
        def longer(self):
            items = self.items
            items.extend([0] * self.extra)
            return len(items)

    m = Greedy()
    assert [what_if(m, extra=n).longer for n in (2, 3)] == [3, 4]
    assert m.items == [1]


def test_functions_and_eden_definitions_are_supposed_too(capsys):
    m = scripted(
        'rate = 1\ntax(a) is a * rate\n%eden\nfunc f { write("x"); return $1; } e is f(rate) + 1;'
    )
    capsys.readouterr()
    view = what_if(m, rate=3)
    assert (view.tax(2), view.e, m.tax(2), capsys.readouterr().out) == (6, 4, 2, "")


def test_it_runs_nothing_that_the_answer_does_not_need():
    runs = []
    m = scripted("a = 1\nb is a + k")
    m.define("k", lambda model: runs.append("k") or 1)
    m.define("beside", lambda model: runs.append(model.a))
    runs.clear()
    assert (what_if(m, a=5).b, runs) == (6, [])


def test_a_sensitivity_table_follows_the_model():
    m = Savings()
    m.script.run("t is table(s in [1, 2])\nt.x is what_if(final, start=s)")
    m["plan.extra[2]"] = 1
    assert m.t.x == (9, 17)


def test_another_thread_never_sees_a_supposed_value():
    m, seen = scripted("a = 1"), []

    def peek(model):
        thread = threading.Thread(target=lambda: seen.append(m.a))
        if model.a != 1:
            threads.append(thread)
            thread.start()
        return model.a

    threads = []
    m.define("b", peek)
    assert what_if(m, a=2).b == 2
    threads[0].join()
    assert seen == [1]


def test_it_may_open_a_cycle_that_only_running_had_found():
    m = Model()
    m.define("a", lambda model: model.b + 1)
    m.define("b", lambda model: model.a + 1)
    assert (what_if(m, a=1).b, what_if(m, b=5).a) == (2, 6)


def test_a_what_if_follows_a_check_that_only_its_own_value_breaks():
    m = scripted("x = 1\ny is x * 2\nasked is what_if(y, x=10)")
    m.script.describe("y", bounds=(0, 5))
    assert (m.y, type(m.asked)) == (2, Failure)
    m.script.describe("y", bounds=(0, 50))
    assert m.asked == 20
