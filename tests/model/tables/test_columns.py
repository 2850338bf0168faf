"""A column is an observable, whose formula is worked for each row."""

from itertools import permutations

import param
import pytest

from bills import scripted, state, watch
from definitive import (
    UNDEFINED,
    CycleError,
    DefinitiveError,
    Failure,
    Is,
    Model,
    ScriptError,
    Table,
    definition,
)
from invariants import check
from loans import REMAKES, SAVINGS, Savings, contents


@pytest.fixture(params=[Savings, lambda: scripted(SAVINGS)], ids=["declared", "scripted"])
def m(request):
    yield (model := request.param())
    check(model)


def ran(model):
    return [run.name for run in model.script.trace]


def column(formula, before="", rows="n in range(4)"):
    return scripted(f"{before}\nt is table({rows})\nt.x is {formula}")["t.x"]


def test_columns_follow_their_inputs_and_their_rows(m):
    assert (m.plan.year, m["plan.closing"], m.final) == ((0, 1, 2), (200, 400, 800), 800)
    m.start = 1
    m.years = 4
    assert (m.plan["closing"], m.final) == ((2, 4, 8, 16), 16)
    m.years = 0
    assert (m.plan.closing, len(m.plan), type(m.final)) == ((), 0, Failure)


def test_each_column_settles_once_and_an_equal_one_stops_there(m):
    m.start = 1
    assert sorted(ran(m)) == ["final", "plan", "plan.closing", "plan.opening"]
    m.script.run("plan.big is closing > 0\nall_big is all(plan.big)")
    m.start = 2
    assert "plan.big" in ran(m)
    assert "all_big" not in ran(m)


def test_a_column_is_a_param_that_is_told_once(m):
    calls = watch(m, ["plan.closing", "plan.extra"])
    m.start = 1
    assert calls == [[("plan.closing", (200, 400, 800), (2, 4, 8))]]
    assert m.param.values()["plan.closing"] == (2, 4, 8)
    doubled = m.param["plan.closing"].rx()[0] * 2
    m.start = 2
    assert doubled.rx.value == 8


def test_a_method_can_depend_on_a_column():
    class Watched(Savings):
        _seen = ()

        @param.depends("plan.closing", watch=True)
        def note(self):
            self._seen += (self.plan.closing,)

    model = Watched()
    model.start = 1
    model.define("plan.other", "1")
    assert model._seen == ((2, 4, 8),)


def test_the_listing_holds_the_table_and_its_columns_and_never_cells(m):
    m["plan.extra[1]"] = 5
    columns = ["plan.year", "plan.opening", "plan.extra", "plan.closing"]
    assert list(m) == ["start", "years", "plan", *columns, "final"]
    assert set(m.param.values()) == {*m, "name"}
    assert list(m.plan) == ["year", "opening", "extra", "closing"]


def test_the_order_of_writing_never_matters():
    lines = ["t.a is prev(c, 1)", "t.b is a + n", "t.c is b * k", "total is sum(t.c)", "k = 2"]
    for order in permutations(lines):
        model = scripted("t is table(n in range(3))\n" + "\n".join(order))
        assert (model.t.c, model.total) == ((2, 6, 16), 24)


def test_a_formula_may_come_before_its_table():
    model = scripted("total is sum(t.x)\nrows is len(t)\nfirst is t['x'][0]")
    assert model.total is UNDEFINED
    model.script.run("t is table(n in range(3))\nt.x is n + 1")
    assert (model.total, model.rows, model.first) == (6, 3, 1)
    assert model.script.sources("total") == ("t.x",)


@pytest.mark.parametrize(
    ("formula", "cells"),
    [
        ("prev(n, -1)", (-1, 0, 1, 2)),
        ("prev(n, None, by=3)", (None, None, None, 0)),
        ("prev(x, 1) + prev(x, 0, 2)", (1, 1, 2, 3)),
        ("prev(t.n, first=9, by=2.0)", (9, 9, 0, 1)),
        ("prev(n, 7, by=n + 1)", (7, 7, 7, 7)),
        ("prev(nothing, 0)", UNDEFINED),
        ("t.n[-1] - n", (3, 2, 1, 0)),
        ("sum(t.n[: n + 1])", (0, 1, 3, 6)),
        ("len(t)", (4, 4, 4, 4)),
        ("[n for n in range(2)][-1] + n", (1, 2, 3, 4)),
        ("f'{n}:{sum(t.n)}:{len(t)}'", ("0:6:4", "1:6:4", "2:6:4", "3:6:4")),
        ("(lambda k: k + n)(10)", (10, 11, 12, 13)),
    ],
)
def test_a_columns_formula(formula, cells):
    assert column(formula) == ((UNDEFINED,) * 4 if cells is UNDEFINED else cells)


def test_a_bare_name_is_a_cell_while_there_is_such_a_column():
    model = scripted("k = 10\nt is table(n in range(2))\nt.x is n + k")
    model.define("t.k", "k * 2")
    assert model.t.x == (20, 21)
    model.script.forget("t.k")
    assert model.t.x == (10, 11)
    model.script.undo()
    assert model.t.x == (20, 21)


def test_a_name_that_becomes_a_column_leaves_no_placeholder():
    model = scripted("t is table(n in range(2))\nt.x is y + 1")
    assert "y" in list(model)
    model.define("t.y", "n")
    assert (list(model), model.t.x) == (["t", "t.n", "t.x", "t.y"], (1, 2))


def test_a_called_name_is_never_a_cell():
    assert column("max(max, 2)", rows="max in [1, 3]") == (2, 3)


def test_what_reads_one_column_depends_on_that_alone(m):
    m.script.run("total is sum(plan.closing)\nplan.share is closing / total\nrows is len(plan)")
    assert m.plan.share == pytest.approx((1 / 7, 2 / 7, 4 / 7))
    m.start = 1
    assert "rows" not in ran(m)


def test_so_does_a_method():
    class Shares(Model):
        t = Table("n in range(1, 3)", share="n / total")

        @definition
        def total(self):
            return sum(self.t.n) * len(self.t)

    assert Shares().t.share == (1 / 6, 2 / 6)


def test_a_part_that_is_the_same_in_every_row_is_worked_once_unless_it_calls_python():
    class Counted(int):
        additions = 0

        def __add__(self, other):
            Counted.additions += 1
            return int(self) + other

    model, tickets = Model(), iter(range(99))
    model["k"], model["draw"] = Counted(1), lambda: next(tickets)
    model.script.run("t is table(n in range(50))\nt.x is n * (k + 1)\nt.y is draw()")
    assert (Counted.additions, len(set(model.t.y))) == (1, 50)


@pytest.mark.parametrize(
    ("script", "path"),
    [
        ("plan.opening is closing", "plan.closing -> plan.opening -> plan.closing"),
        ("plan.extra is final", "plan.extra -> final -> plan.closing -> plan.extra"),
        ("plan.extra is sum(plan.extra)", "plan.extra -> plan.extra"),
        ("years is len(plan)", "years -> plan -> years"),
        ("start is final", "start -> final -> plan.closing -> plan.opening -> start"),
    ],
)
def test_any_cycle_but_one_through_prev_is_refused_with_its_path(m, script, path):
    before = state(m)
    with pytest.raises(CycleError) as refusal:
        m.script.run(script)
    assert " -> ".join(refusal.value.path) == path
    assert state(m) == before


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x is prev(start, 0)", "only in a table's column"),
        ("x = prev(start, 0)", "only in a table's column"),
        ("plan.x is prev(closing, 0, by=0)", "a whole number from 1"),
        ("plan.x is prev(closing, 0, by=-1)", "a whole number from 1"),
        ("plan.x is prev(closing, 0, by=1.5)", "a whole number from 1"),
        ("plan.x is prev(closing)", "Write prev(column, first)"),
        ("plan.x is prev(closing + 1, 0)", "the name of a column"),
        ("plam.x is 1", "no table or part called plam"),
        ("start.x is 1", "no table or part called start"),
        ("plan.extra = 5", "write plan.extra is 5"),
        ("plan.extra = [1, 2]", "each of 3 rows, and this has 2"),
        ("plan.extra[1] is 5", "A cell takes a value"),
        ("plan.extra[1.5] = 5", "by its position"),
        ("plan.nothing[1] = 5", "plan.nothing"),
        ("plan.extra[-4] = 5", "numbered from 0 to 2"),
        ("plan[1] = 5", "Name the column first"),
        ("plan is 5", "plan is a table"),
        ("plan = 5", "a dict of lists"),
        ("t = table({'a': [1], 'b': [1, 2]})", "unequal length"),
        ("t = table([{'a': 1}, {'b': 2}])", "unequal length"),
        ("t is table(n in range(3), x=1)", "Add each further column by itself"),
        ("`q.a` = 1\nq is table(n in [1])", "there is an observable q.a already"),
    ],
)
def test_bad_input_is_refused_whole(m, script, message):
    before = state(m)
    with pytest.raises(ScriptError) as refusal:
        m.script.run(script)
    assert message in str(refusal.value)
    assert state(m) == before


def test_define_refuses_a_column_of_a_table_that_is_not_there(m):
    before = state(m)
    for name, formula in ("x", "prev(start, 0)"), ("plam.x", "prev(closing, 0)"):
        with pytest.raises(ScriptError, match="only in a table's column"):
            m.define(name, formula)
    assert state(m) == before


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: Table("n in range(3)", x=0), "x='0'"),
        (lambda: Table("n in range(3)", x="prev(x, 0, by=0)"), "a whole number from 1"),
        (lambda: Table("n in range(3"), "never closed"),
        (lambda: Table({"a": [1], "b": []}), "unequal length"),
        (lambda: Table(5), "a dict of lists"),
        (lambda: type("M", (Model,), {"x": Is("prev(x, 0)")})(), "only in a table's column"),
    ],
)
def test_a_class_is_refused_too(declare, message):
    with pytest.raises(DefinitiveError, match=message):
        declare()


def test_a_sequence_replaces_a_formula_until_it_is_restored():
    model = Savings()
    model["plan.extra[0]"] = 9
    model["plan.extra"] = [1, 2, 3]
    assert (model.script.formula("plan.extra"), model.final) == (None, 811)
    model.script.restore("plan.extra")
    assert (model.script.formula("plan.extra"), model.final) == ("0", 800)


def test_a_given_column_is_hidden_by_a_formula_and_cannot_be_forgotten():
    model = scripted("t is table(n in [1, 2])\nt.x is n * 2")
    with pytest.raises(DefinitiveError, match="cannot be forgotten"):
        model.script.forget("t.n")
    model.define("t.n", "5")
    assert model.t.x == (10, 10)
    model.script.forget("t.n")
    assert model.t.x == (2, 4)


def test_forgetting_a_table_forgets_its_columns():
    model = scripted(SAVINGS + "plan.extra[1] = 5")
    before = contents(model)
    model.script.forget("plan")
    assert (list(model), model.final) == (["start", "years", "plan", "final"], UNDEFINED)
    model.script.undo()
    assert contents(model) == before
    model.script.redo()
    model.script.run("plan is table(n in [1])\nplan.extra is 0")
    assert model.plan.extra == (0,)


def test_every_change_to_a_table_can_be_undone_and_redone(m):
    changes = "plan.x is year|plan.extra[1] = 5|plan.extra = [1, 2, 3]|years = 2|plan = {'a': [1]}"
    states = [contents(m)]
    for change in changes.split("|"):
        m.script.run(change)
        states.append(contents(m))
    for earlier in reversed(states[:-1]):
        m.script.undo()
        assert contents(m) == earlier
    for later in states[1:]:
        m.script.redo()
        assert contents(m) == later


@pytest.mark.parametrize("remake", REMAKES)
@pytest.mark.parametrize(
    "change",
    [
        "plan.extra[1] = 5\nplan.extra[7] = 6",
        "plan.extra = [1, 2, 3]\nplan.extra[0] = 4",
        "plan['unit price'] is year * 2\nx is sum(plan['unit price'])",
        "plan = {'year': [5, 6], 'note': ['a', 'b']}\nplan.note[0] = 'c'",
        "plan.year is 7",
        "plan.x is 1 / year\nextra is final",
        "was = plan\nplan.start is start + 1",
        "data = [{'a': 1}]\nplan is table(data)\nplan.a[0] = 2",
    ],
)
def test_a_changed_table_can_be_made_again(m, change, remake):
    m.script.run(change)
    again = remake(m)
    assert contents(again) == contents(m)
    again.years = m.years = 9
    assert contents(again) == contents(m)
    check(again)


def test_an_observable_shadows_each_new_built_in():
    model = scripted("table = 1\nprev = 2\nchart = 3\nmean = 4\nx is table + prev + chart + mean")
    assert model.x == 10
    model.script.run("table(n) is n + 1\nprev(a, b) is a - b\ny is table(2) + prev(5, 1)")
    assert model.y == 7


def test_eden_reads_a_column_as_a_list_and_a_column_calls_eden(m):
    said = m.script.run('last is `"plan.closing"`[3]; writeln(`"plan.closing"`#);', notation="eden")
    m.script.run("%eden\nfunc up { return $1 + start; }\n%python\nplan.x is up(year)")
    m.start = 1
    assert (said, m.plan.x) == ("3\n", (1, 2, 3))
    m.script.run("closing is plan.closing\n%eden\ntop is closing[3];")
    m.start = 2
    assert m.top == 16


def test_a_subclass_and_each_instance_have_tables_of_their_own():
    class Longer(Savings):
        plan = Table("year in range(years * 2)", closing="year")

    first, second = Savings(), Savings(years=2)
    first["plan.extra[0]"] = 1
    assert (first.final, second.final, Longer().final) == (804, 400, 5)
    assert list(Longer().plan) == ["year", "closing"]


def test_a_column_may_have_the_name_of_its_table():
    model = scripted("n is table(n in [1, 3])\nn.x is n * 2\nn.share is x / sum(n.x)")
    assert model.n.share == (0.25, 0.75)


@pytest.mark.parametrize(
    ("deed", "advice"),
    [
        (lambda m: m.define("plan.x", "plan.x[year - 1]"), r"prev\(x, first\)"),
        (lambda m: m.define("t", Table("n in [1]")), r"table\(n in"),
        (lambda m: m.define("t", "table((a, b) in [(1, 2)])"), "Only one name"),
        (lambda m: m.define("x", "what_if(final, plan.extra[0]=1)"), r'\*\*\{"plan'),
        (lambda m: m.__setitem__("plan.extra[0]", Is("start")), r"define\('plan.extra', "),
        (lambda m: m.__setitem__("plan.extra[0]", Savings().param.start), "Link an observable"),
        (lambda m: m.param.update({"plan.extra[0]": 1}), "A cell is no param"),
    ],
)
def test_a_likely_slip_is_refused_with_the_way_to_do_it(m, deed, advice):
    with pytest.raises((TypeError, ValueError), match=advice):
        deed(m)


def test_what_is_allowed_but_seldom_meant_gets_a_warning(m):
    with pytest.warns(UserWarning, match="Did you mean plan"):
        m.define("pln.tax", "1")
    with pytest.warns(UserWarning, match=r"t\.y reads yaer, .* Did you mean year"):
        type("M", (Model,), {"t": Table("year in [1]", y="yaer")})
    m.define("plan.year", "year + 1")
    assert "Give the column another name" in str(m.why("plan.year"))
