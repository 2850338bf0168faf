"""`describe` gives any observable what a class would declare, and `chart` uses that."""

import pytest

from bills import scripted, state
from definitive import DefinitiveError, Failure, Is, ScriptError, what_if
from loans import REMAKES, SAVINGS, Mortgage, Savings


@pytest.fixture(params=[Savings, lambda: scripted(SAVINGS)], ids=["declared", "scripted"])
def m(request):
    return request.param()


def test_it_is_one_change_in_which_an_omitted_keyword_stays_and_none_clears(m):
    m.script.describe("start", label="At first", doc="Paid in", bounds=(0, 200))
    m.script.run("describe(start, bounds=None, precedence=2)")
    m.start = 300
    about = m.param.start
    assert (about.label, about.doc, about.precedence) == ("At first", "Paid in", 2)
    for _ in range(2):
        m.script.undo()
    with pytest.raises(ValueError, match="200"):
        m.start = 300
    m.script.undo()
    assert (m.param.start.label, Savings().param.start.label) == ("Start", "Start")


@pytest.mark.parametrize(
    ("name", "details", "bad", "message"),
    [
        ("start", {"bounds": (0, None)}, -1, "at least 0"),
        ("start", {"choices": [100, 200]}, 150, "one of 100, 200"),
        ("start", {"step": 10}, 0.5, "whole number"),
        ("plan.extra[1]", {"bounds": (0, 9)}, 10, r"plan\.extra\[1\] must be from 0 to 9"),
    ],
)
@pytest.mark.parametrize("remake", [lambda model: model, *REMAKES])
def test_its_checks_hold_for_assignments_and_what_ifs(m, name, details, bad, message, remake):
    m.script.describe(name.removesuffix("[1]"), **details)
    before = state(m := remake(m))
    with pytest.raises(ValueError, match=message):
        m[name] = bad
    with pytest.raises(ValueError, match=message):
        what_if(m, **{name: bad})
    assert state(m) == before


def test_a_computed_value_or_cell_that_breaks_them_is_a_failure(m):
    m.script.run("describe(final, bounds=(0, 900))\ndescribe(plan.opening, bounds=(0, 500))")
    m.start = 120
    assert m.final.origin == "final"
    m.start = 200
    assert (m.plan.opening[:2], m.final.origin) == ((200, 400), "plan.opening[2]")
    m.script.describe("plan.opening", bounds=None)
    m.script.describe("final", bounds=None)
    assert m.final == 1600


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("describe(start, bounds=(0, 50))", "does not suit the present value"),
        ("describe(plan.closing, bounds=(0, 500))", "plan.closing[2]"),
        ("describe(start, choices=[1])", "does not suit the present value"),
        ("describe(start, bounds=(500, 0))", "wrong way round"),
        ("describe(start, bounds=5)", "a pair"),
        ("describe(start, step=0)", "above 0"),
        ("describe(start, colour='red')", "no option 'colour'"),
        ("describe(strat, label='a')", "Did you mean 'start'"),
        ("describe(plan.extra[0], label='a')", "with its column"),
        ("describe(plan, bounds=(0, 1))", "plan is a table"),
        ("describe(start, format='{} {}')", "it has 2 fields"),
        ("describe(start, format='0.00')", "it has no fields"),
        ("describe(start, format='{0.__class__}')", "only a colon"),
        ("describe(start, format='{:{}}')", "only a colon"),
        ("describe(start, format='{:999999999}')", "characters wide"),
        ("describe(start, format='{:q}')", "does not know 'q'"),
    ],
)
def test_a_faulty_description_is_refused_whole(m, statement, message):
    before = state(m)
    with pytest.raises(ScriptError) as refusal:
        m.script.run(statement)
    assert message in str(refusal.value)
    assert state(m) == before


def test_a_class_is_refused_a_faulty_format():
    with pytest.raises(DefinitiveError, match="not a format"):
        Is("1", format="{0.__class__}")


def test_a_format_affects_what_a_notebook_shows_and_never_plain_text(m):
    m.script.run("describe(final, format='£{:,.2f}')\ndescribe(plan, format='{:.1f} kg')")
    assert ("£800.00" in m._repr_html_(), "400.0 kg" in m.plan._repr_html_()) == (True, True)
    assert "2.0 kg" not in m.plan._repr_html_()
    assert not {"£", "k"} & {*m.script.run("print(final, plan)"), *str(m.why("final"))}
    assert "= £800.00" in m.why("final")._repr_html_()
    assert "400.0 kg" in m.why("plan.closing[2]")._repr_html_()


def test_a_chart_is_a_value_that_follows_its_columns_and_their_descriptions():
    m = Mortgage(years=1)
    assert m.owed == Mortgage(years=1).owed != Mortgage(years=2).owed
    m.define("both", "chart(plan.month, plan.closing, fee=plan.interest, kind='Bar')")
    m.script.describe("plan.closing", label="Owed")
    assert repr(m.both) == "<bar chart of Owed, fee by month>"
    assert m.both.series[0] == ("Owed", m.plan.closing, "£{:,.2f}")


@pytest.mark.parametrize("kind", ["line", "area", "bar", "scatter"])
@pytest.mark.parametrize("x", ["n", "str(n)", "date(2030, 1, n + 1)"])
def test_a_notebook_draws_it_with_gaps_and_keeps_text_as_text(kind, x):
    m = scripted(f"t is table(n in range(3))\nt.x is {x}\nt.y is 1 / (n - 1)")
    m.script.run(f"c is chart(t.x, t.y, kind='{kind}')\ndescribe(t.y, label='\"><b>')")
    picture = m.c._repr_html_()
    assert picture.startswith(f'<iframe title="A {kind} chart of &quot;&gt;&lt;b&gt; by x"')
    assert picture.count("<") == 2


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("chart([1, 2], [1])", "as many of each"),
        ("chart([1], ['a'])", "A series is of numbers"),
        ("chart(1, 2)", "needs a list"),
        ("chart([1], [1], kind='p' + 'ie')", "line, area, bar, scatter"),
    ],
)
def test_a_chart_that_cannot_be_drawn_is_a_failure(formula, message):
    assert isinstance(failure := scripted(f"c is {formula}").c, Failure)
    assert message in str(failure.cause)
