"""Cells: overriding, explaining, and holding faults."""

import pytest

from bills import scripted, state
from definitive import UNDEFINED, DefinitiveError, Failure, Model, Table, definition
from loans import Savings


def test_an_override_is_followed_and_can_be_taken_back():
    m = Savings()
    m["plan.extra[1]"] = 5
    assert (m["plan.extra[1]"], m.plan.extra, m.final) == (5, (0, 5, 0), 810)
    assert m.script.history[-1].text == "plan.extra[1] = 5"
    m.script.restore("plan.extra[1]")
    assert m.final == 800


def test_an_override_in_a_recurrence_is_read_by_the_next_row():
    m = Savings()
    m["plan.closing[0]"] = 1
    assert m.plan.opening == (100, 1, 2)


def test_an_override_beyond_the_last_row_waits_for_it():
    m = Savings()
    m["plan.extra[4]"], m["plan.extra[-1]"] = 7, 1
    assert m.plan.extra == (0, 0, 1)
    m.years = 6
    assert m.plan.extra == (0, 0, 1, 0, 7, 0)


def test_redefining_keeps_overrides_and_restoring_the_column_clears_them():
    m = Savings()
    m["plan.extra[1]"] = 5
    m.define("plan.extra", "year")
    assert m.plan.extra == (0, 5, 2)
    m.script.restore("plan.extra")
    assert m.plan.extra == (0, 0, 0)


@pytest.mark.parametrize("name", ["plan.extra[3]", "plan.extra[-4]", "plan.nope[0]", "plan[0]"])
def test_a_cell_that_is_not_there_cannot_be_read_or_explained(name):
    m = Savings()
    assert name not in m
    for use in m.__getitem__, m.why:
        with pytest.raises(KeyError, match=r"from 0 to 2|plan\.nope|column first"):
            use(name)


def test_a_cell_of_held_data_is_edited_in_the_data():
    m = scripted("t = table({'a': [1, 2]})\nt.a[-1] = 5")
    assert str(m.script) == 't = table({"a": [1, 5]})\n'
    before = state(m)
    with pytest.raises(KeyError, match="no cell"):
        m["t.a[2]"] = 1
    with pytest.raises(DefinitiveError, match="no override"):
        m.script.restore("t.a[1]")
    assert state(m) == before


def test_a_cell_is_explained_by_cells():
    m = Savings()
    assert m.why("plan.closing[1]").sources == {"plan.opening[1]": 200, "plan.extra[1]": 0}
    assert m.why("plan.opening[1]").sources["plan.closing[0]"] == 200
    assert str(m.why("plan.closing[-1]")).splitlines() == [
        "plan.closing[2] is opening * 2 + extra",
        "                 = 400 * 2 + 0",
        "                 = 800",
    ]
    m["plan.closing[1]"] = 5
    why = m.why("plan.closing[1]")
    assert (why.value, why.formula, why.sources) == (5, None, {})


def test_a_column_has_the_neighbours_that_its_formula_names():
    script = Savings().script
    assert script.sources("plan.opening") == ("plan.closing", "start")
    assert script.dependents("start") == ("plan.opening",)
    assert "final" in script.dependents("years", transitive=True)


def test_so_has_a_cell():
    m = Savings()
    assert m.script.sources("plan.closing[1]") == ("plan.opening[1]", "plan.extra[1]")
    assert m.script.dependents("plan.closing[1]") == ("plan.opening[2]", "final")
    assert {"plan.extra[0]", "start"} <= {*m.script.sources("plan.closing[1]", transitive=True)}
    assert "plan.closing[2]" in m.script.dependents("plan.extra[0]", transitive=True)
    m["plan.extra[1]"] = 5
    assert [m.script.formula(f"plan.extra[{row}]") for row in (0, 1)] == ["0", None]


FLAWED = "t is table(n in range(3))\nt.x is 6 // (n - k)\nk = 1\n"


def test_a_cell_that_raises_fails_alone_with_what_uses_it():
    m = scripted(FLAWED + "t.y is x + 1\nt.run is prev(run, 0) + x")
    failure = m["t.x[1]"]
    assert (failure.origin, type(failure.cause)) == ("t.x[1]", ZeroDivisionError)
    assert (m.t.y, m.t.run) == ((-5, failure, 7), (-6, failure, failure))
    m["t.x[1]"] = 0
    assert m.t.run == (-6, -6, 0)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("sum(t.x)", Failure),
        ("max(t.x)", Failure),
        ("t.x", Failure),
        ("t.x[1]", Failure),
        ("t.x[:2]", Failure),
        ("[x for x in t.x]", Failure),
        ("t.x[2]", 6),
        ("t.x[2:]", (6,)),
        ("len(t.x)", 3),
        ("[x for x in t.x if defined(x)]", [-6, 6]),
        ("[x for n, x in zip(t.n, t.x) if n != 1]", [-6, 6]),
        ("sum(x if defined(x) else 1 for x in t.x)", 1),
        ("defined(chart(t.n, t.x))", True),
        ("sum(t.n)", 3),
    ],
)
def test_what_reads_a_whole_column_takes_on_its_first_fault(formula, value):
    found = scripted(f"{FLAWED}v is {formula}").v
    assert found.origin == "t.x[1]" if value is Failure else found == value


def test_so_does_a_method_that_uses_the_cell():
    class Sums(Model):
        t = Table("n in range(3)", x="6 // (n - 1)")

        @definition
        def total(self):
            return sum(self.t.x)

        @definition
        def last(self):
            return self.t.x[-1]

    assert (Sums().total.origin, Sums().last) == ("t.x[1]", 6)


def test_if_the_rows_are_a_fault_so_are_the_table_and_its_columns():
    m = scripted("t is table(n in range(count))\nt.x is n")
    assert (m.t, m["t.n"], m["t.x"]) == (UNDEFINED,) * 3
    m["count"] = "two"
    assert {m[name].origin for name in m if name != "count"} == {"t"}
    m["count"] = 2
    assert m.t.x == (0, 1)
