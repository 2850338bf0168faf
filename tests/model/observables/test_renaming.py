"""A renaming is one change that leaves every value as it was, or else it is refused."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import definitive_dashboards
from bills import Bill
from definitive import DefinitiveError, Is, Model, load
from definitive._front import View
from invariants import check


def made(script, kind=Model):
    model = kind()
    model.script.run(script)
    return model


def state(model):
    return View(model).saved_text(), [repr(model[name]) for name in model]


def refused(model, old, new, cause):
    before = str(model.script), list(model), model.script.history
    with pytest.raises(DefinitiveError, match=cause):
        View(model).rename(old, new)
    assert (str(model.script), list(model), model.script.history) == before
    check(model)


def test_a_renaming_is_one_step_that_keeps_the_order_and_runs_nothing():
    model = made("a = 2\nb is a * 3\nc is a + b")
    for model.a in (5, 4, 3, 2):
        before = state(model)
    View(model).rename("b", "triple")
    assert str(model.script) == "a = 2\ntriple is a * 3\nc is a + triple\n"
    assert model.script.history[-1].text == "rename b to triple"
    assert model.script.trace == ()
    after = state(model)
    model.script.undo()
    assert state(model) == before
    model.script.redo()
    assert state(model) == after
    View(model).rename("a", "n")
    for model.n in (5, 4, 3, 10):
        assert model.c == model.n * 4
    assert "a" not in model
    check(model)


@pytest.mark.parametrize(
    ("old", "formula", "expected"),
    [
        ("a", "a + a*aa  ", "z + z*aa"),
        ("a", "('a', a,  # a\n 'é' * a)", "('a', z,  # a\n 'é' * z)"),
        ("a", "[a for a in range(a)] + [a]", "[a for a in range(z)] + [z]"),
        ("a", "[z for z in range(a)]", "[z for z in range(z)]"),
        ("a", "dict(a=a)", "dict(a=z)"),
        ("a", "f'a {a} {a:>{a}} {{a}}'", "f'a {z} {z:>{z}} {{a}}'"),
        ("a", "f'''é\n{a}\n {f\"{a}\"}''' f'{a}'", "f'''é\n{z}\n {f\"{z}\"}''' f'{z}'"),
        ("a", "f'{a=}'", "f'a={z!r}'"),
        ("a", "what_if(aa + a, a=a * 2)", "what_if(aa + z, z=z * 2)"),
        ("a", "what_if(aa + a, **{'a': a * 2})", "what_if(aa + z, **{'z': z * 2})"),
        ("f", "f'{f:f}'", "f'{z:f}'"),
        ("r", "f'{r!r}\\r'", "f'{z!r}\\r'"),
        ("count", "'aa'.count('a') + count", "'aa'.count('a') + z"),
        ("pi", "pi * math.pi", "z * math.pi"),
        ("\u00b5", "\u00b5 + 1", "z + 1"),
        pytest.param("a", "+".join("a" * 900), "+".join("z" * 900), id="long"),
    ],
)
def test_only_the_places_that_read_it_are_rewritten(old, formula, expected):
    model = made(f"{old} = 2\naa = 1\nx is {formula}")
    value = model.x
    View(model).rename(old, "z")
    assert (model.script.formula("x"), model.x) == (expected, value)
    model.z = 3
    assert model.x == made(f"{old} = 3\naa = 1\nx is {formula}").x != value


def test_a_name_in_backticks_can_be_given_and_taken():
    model = made("`my note` = 1")
    View(model).rename("my note", "your note")
    assert model.script.history[-1].text == "rename `my note` to `your note`"
    assert str(model.script) == "`your note` = 1\n"


def test_the_name_of_a_built_in_that_nothing_uses_can_be_taken():
    model = made("a = 1\nb is a + 1\n%eden\nc is a + 1;")
    View(model).rename("a", "pi")
    View(model).rename("pi", "PI")
    model.PI = 5
    assert (model.b, model.c) == (6, 6)


def test_a_failure_names_its_origin_by_the_new_name():
    model = made("n = 0\na is 1 / n\nb is a + 1")
    View(model).rename("a", "z")
    assert model.z.origin == model.b.origin == "z"
    model.script.undo()
    assert model.b.origin == "a"


def test_a_misspelt_name_that_is_only_read_is_mended():
    model = made("total = 10\ntax is totl / 5 + total\n%eden\nhalf is totl / 2;")
    View(model).rename("totl", "totall")
    View(model).rename("totall", "total")
    assert (model.tax, model.half, list(model)) == (12, 5, ["total", "tax", "half"])
    check(model)


def test_eden_definitions_are_rewritten_without_running_and_no_action_fires():
    model = made(
        """%eden
        runs = 0; fired = 0; a = 1;
        func noted { runs++; return $1; }
        b is noted((a)) /* a */ + "a"#;
        c is b;
        proc watch: c { fired++; }"""
    )
    before = model.runs, model.fired
    View(model).rename("a", "x")
    View(model).rename("b", "y")
    assert model.script.formula("y") == 'noted((x)) /* a */ + "a"#'
    assert (model.runs, model.fired, model.c) == (*before, 2)
    model.x = 5
    assert (model.runs, model.fired, model.c) == (before[0] + 1, before[1] + 1, 6)


def test_a_definition_that_is_held_stays_held_and_keeps_its_turn():
    script = """%eden
        seen = ""; func noted { seen = seen // $1; return $2; }
        a = 1; b is noted("1", a); c is noted("2", a); autocalc = 0; a = 2;"""
    model, twin = made(script), made(script)
    View(model).rename("b", "z")
    assert model.seen == twin.seen
    model.autocalc = twin.autocalc = 1
    assert (model.seen, model.z) == (twin.seen, twin.b)


@pytest.mark.parametrize(
    ("script", "new", "cause"),
    [
        ("b = 1", "a", "no observable"),
        ("a = 1\nb = 2", "b", "taken"),
        ("a = 1\nc is b", "b", "c waits for it"),
        ("a = 1", "", "cannot be a name"),
        ("a = 1", "x`y", "cannot be a name"),
        ("a = 1", "x" * 5_000, "at most"),
        ("a = 1", "@scout.x", "its own use"),
        ("a = 1\nb is a", "__a", "could not read"),
        ("a = 1\nb is [a + n for n in [1]]", "n", "b would change its meaning"),
        ("b is a", "pi", "b would change its meaning"),
        ("a = 1\nb is max(1, 2)", "max", "b uses the built-in max"),
        ("b is a + 1", "b", "Circular"),
        ("%eden\na = 1; b is a;", "while", "could not read"),
        ("%eden\na = 1; b is PI;", "PI", "built-in"),
        ("%eden\na = 1; func f { return a; }", "z", "f mentions a"),
        ("%eden\na = 1; func f { return z; }", "z", "f mentions z"),
        ("%eden\na = 1; proc p: a { }", "z", "p mentions a"),
        ("%eden\nfunc a { }", "z", "an EDEN func"),
        ("%eden\na = 1; p = [&a];", "z", "pointer"),
        ('%eden\na = 1; b is `"a"`;', "z", "backticks"),
        ('%eden\na = 1; proc p { execute("a = 2;"); }', "z", "execute"),
        ("%scout\ninteger a = 1;", "z", "Scout"),
        ("a = 1\n%dasm\n.b is {.a};", "z", "DASM"),
    ],
)
def test_what_cannot_be_exact_is_refused_and_changes_nothing(script, new, cause):
    refused(made(script), "a", new, cause)


def test_what_python_code_relies_on_is_refused():
    class Scaled(Model):
        double = Is("extra * 2")

    refused(Bill(), "price", "cost", "Bill declares it")
    refused(made("extra = 1", Scaled), "extra", "z", "Python code")
    model = made("a = 1\nb = 2\nc = 3\nd = 4")
    name = "a"
    model.define("x", lambda m: m[name] or m.b)
    model.param.watch(print, "c")
    model["reader"] = lambda: model.d
    model.define("y", "reader()")
    for old, cause in {"a": "x reads it", "b": "x mentions b", "c": "watches", "d": "y"}.items():
        refused(model, old, "z", cause)


@pytest.mark.parametrize(
    "file",
    sorted((Path(definitive_dashboards.__file__).parent / "_examples").glob("*.[!p]*")),  # Scripts.
    ids=lambda file: file.name,
)
def test_each_name_of_an_example_is_refused_or_can_be_renamed_there_and_back(file):
    model = load(file)
    before, view = state(model), View(model)
    for name in list(model)[:40]:
        try:
            view.rename(name, "fresh")
        except DefinitiveError:
            continue
        view.rename("fresh", name)
    assert state(model) == before
    check(model)


NAMES = st.sampled_from(["a", "b", "n", "pi", "max", "f", "math"])
FORMS = ["{} + {}", "max({}, {})", "sum({} * n for n in [{}, 1])", "len(f'{{{}}}') + {}"]


@settings(max_examples=150)
@given(st.sampled_from(FORMS), NAMES, NAMES, NAMES, NAMES)
def test_a_renamed_model_computes_what_its_twin_does(form, left, right, old, new):
    script = f"{left} = 2\n{right} = 3\n{old} = 4\nx is {form.format(left, right)}"
    model, twin = made(script), made(script)
    try:
        View(model).rename(old, new)
    except DefinitiveError:
        new = old
    model[new] = twin[old] = 70
    assert model.x == twin.x or type(model.x) is type(twin.x) is not int
    check(model)
