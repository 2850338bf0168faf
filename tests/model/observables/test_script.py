"""The python notation, the model as a script, and `why`."""

import math

import pytest

from bills import Bill, scripted, values
from definitive import UNDEFINED, CycleError, Model, ScriptError


@pytest.mark.parametrize(
    ("script", "printed"),
    [
        ("b is a + 1\na = 1\nprint(b)\na = a + 1\nprint(b)", "2\n3\n"),
        ("a = 1\nb = a\na = 2\nprint(b)", "1\n"),
        ("a = 1\nb is a\nb = 5\na = 2\nprint(b)", "5\n"),
        ("# a comment\n\n  a='#' # another (\nprint(a)  # it's last", "#\n"),
        ("a = [\n  1,  # one\n  2,\n]\nb is 1 + \\\n 2\nprint(a, b)", "[1, 2] 3\n"),
        ("a = '''x\ny'''\nprint(a)", "x\ny\n"),
        ("a = 0\nb is not a\nc is(a)\nprint(b, c)", "True 0\n"),
        ("print()\nprint(1, *[2, 3], sep='-', end='!')", "\n1-2-3!"),
        ("print('x is', x)", "x is UNDEFINED\n"),
        ("a is [][0]\nprint(a)", "Failure(a: IndexError: list index out of range)\n"),
        ("%python\nisland is 1\nprinter = 2\n%python\nprint(island + printer)", "3\n"),
        ("k = 4\na is (7\n%k\n)\nprint(a)", "3\n"),
        ("", ""),
    ],
)
def test_scripts(script, printed):
    pieces = []
    assert Model().script.run(script, output=pieces.append) == "".join(pieces) == printed


@pytest.mark.parametrize(
    ("script", "line", "column", "message"),
    [
        ("total + 1", 2, 1, "not a statement"),
        ("import os", 2, 1, "not a statement"),
        ("count += 1", 2, 1, "not a statement"),
        ("bill.count = 1", 2, 1, "not a statement"),
        ("class = 1", 2, 1, "own words"),
        ("  x is", 2, 7, "missing"),
        ("x is 1 +", 2, 9, "stops too soon"),
        ("x = 1; y = 2", 2, 6, "semicolons"),
        ("x is (1 +\n   a.b())", 3, 4, "cannot use .b"),
        ("x is [1, 2\ny = 3", 2, 6, "never closed"),
        ("x = 1 / 0", 2, 1, "ZeroDivisionError"),
        ("x is 1 / 0\ny = x", 3, 1, "definition of x fails"),
        ("print(1, a.b())", 2, 10, "cannot use .b"),
        ("print(1, file=2)", 2, 1, "sep and end"),
        ("price = -1", 2, 9, "at least 0"),
        ("%python\n\n%cobol\nx = 1", 4, 1, "no notation called 'cobol'"),
    ],
)
def test_an_error_gives_its_place_and_what_had_been_printed(script, line, column, message):
    with pytest.raises(ScriptError, match=message) as refusal:
        Bill().script.run("print('before')\n" + script)
    error = refusal.value
    assert (error.line, error.column) == (line, column)
    assert error.output.startswith("before\n")
    assert str(error).split("\n")[-1] == "    " + " " * (column - 1) + "^"


def test_a_cycle_in_a_script_has_a_path_and_a_place():
    with pytest.raises(CycleError) as refusal:
        scripted("a is b\nb is a")
    assert (refusal.value.path, refusal.value.line) == (("b", "a", "b"), 2)


def test_reading_a_name_in_a_script_does_not_create_it():
    assert values(scripted("x = y\nprint(z)")) == {"x": UNDEFINED}


def test_the_script_of_a_model_rebuilds_it():
    model = scripted("later is waiting + 1\npi = 3\nturn is pi * 2  # a comment")
    model.define("tall", "1 if pi  # why not\nelse 2")
    model["a.b"] = ["it's", 'say "hi"', "\\\n", (1,), set(), {2: frozenset({3})}, -math.inf, 1j]
    model["class"] = UNDEFINED
    rebuilt = scripted(str(model.script))
    assert values(rebuilt) == values(model)
    assert str(rebuilt.script).startswith("later is waiting + 1\npi = 3\nturn is pi * 2\n")


def test_what_a_script_cannot_hold_becomes_a_comment():
    bill = Bill()
    bill["thing"] = Ellipsis
    assert str(bill.script).split("\n")[-3:-1] == [
        "# label is defined in Python",
        "# thing holds Ellipsis, which a script cannot write",
    ]


def test_formulas_sources_and_dependents(bill):
    script = bill.script
    assert [script.formula(name) for name in ("total", "price", "label")] == [
        "price * count",
        None,
        None,
    ]
    assert (script.sources("total"), script.sources("label")) == (("price", "count"), ("total",))
    assert script.sources("label", transitive=True) == ("total", "price", "count")
    assert script.dependents("price") == ("total",)
    assert script.dependents("price", transitive=True) == (
        "total",
        "share2",
        "share3",
        "share4",
        "label",
    )


def test_why_shows_the_formula_and_then_its_values(bill):
    bill.define("tax", "total * 0.2")
    why = bill.why("tax")
    assert (why.name, why.value, why.formula, why.sources) == (
        "tax",
        6,
        "total * 0.2",
        {"total": 30},
    )
    assert str(why) == "tax is total * 0.2\n     = 30 * 0.2\n     = 6.0"
    assert str(bill.why("price")) == "price = 10"
    assert "reading total = 30" in str(bill.why("label"))


def test_in_a_notebook_why_shows_the_source_of_a_method(bill):
    assert "def label(" in bill.why("label")._repr_html_()


def test_why_replaces_only_the_names_of_observables():
    model = scripted("n = -2\nx is ['é n', n ** 2] + [n for n in [n]]")
    assert "= ['é n', (-2) ** 2] + [n for n in [(-2)]]" in str(model.why("x"))


def test_why_explains_faults_and_overrides():
    bill = Bill()
    bill.define("total", "price * rate")
    assert "waiting for a value for rate" in str(bill.why("share2"))
    assert "has not been given" in str(bill.why("rate"))
    assert "overrides the definition in Bill: price * count" in str(bill.why("total"))
    bill.rate = None
    assert "starts in total, with BlankError: rate is blank" in str(bill.why("label"))


def test_the_trace_of_an_undo_keeps_the_values_of_an_observable_in_their_order():
    model = scripted("x = 1\ny is x * 10")
    model.script.run("x = 2\nprint(y)\nx = 3")
    model.script.undo()
    assert [(run.old, run.new) for run in model.script.trace] == [(30, 20), (20, 10)]
