"""No text takes unbounded time or memory, and the guards change no ordinary result."""

import json
import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from bills import scripted, state
from definitive import UNDEFINED, LimitError, Model, ScriptError, load, save

# Multiples of this have equal hashes.
CLASH = 2**61 - 1


def repeated(form, times):
    return "".join(form.replace("NTH", str(n)) for n in range(times))


def refused(script, message, **limits):
    model = scripted("a = 1\nb is a + 1")
    for name, most in limits.items():
        setattr(model.script.limits, name, most)
    before = state(model)
    # The error is kept, as a notebook keeps it, with all that its traceback holds.
    with pytest.raises(LimitError) as refusal:
        model.script.run(script)
    assert message in str(refusal.value)
    assert state(model) == before
    model.script.run("a = 2\nc is 'a' * 1000")
    assert model.b == 3


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("x is '%(%)9999999999s' % {'%': 1}", "limits.size"),
        ("x is '%f' * 10 ** 5 % ((1e308,) * 10 ** 5)", "limits.size"),
        ("x is str([10 ** 3999] * 4000)", "limits.size"),
        ("x is [range(10 ** 6)] * 10 ** 5", "limits.size"),
        ("print([10 ** 3999] * 4000)", "limits.output"),
        ("r = range(10 ** 6)\nprint(" + "*r, " * 900 + ")", "limits.output"),
        (f"x is set(range(0, {CLASH} * 2000, {CLASH}))", "equal hashes"),
        ("x is f'" + "{a}" * 30_000 + "'", "too many parts"),
        ("x is a" + "\u0315\u0300" * 20_000, "too long a word"),
        ("x is 0x" + "f" * 90_000, "too long a word"),
        ("x = '" + "\\'" * 500_000, "at most 100,000"),
        ("x" * 1001 + " = 1", "A name may be"),
        ('%eden\ns = substr("x", 1, 5000) // "x"; `s` = 1;', "A name may be"),
        ("%eden\nx = [" + "1," * 60_000 + "1];", "A statement may have"),
        ("%eden\nl = array(100000, 1); x is [" + "eval(l)," * 99 + "1];", "A statement may have"),
        ("%eden\nl = [1]; p = &l; while (1) { *p = [1]; p = &(*p)[1]; }", "nested more"),
        ("n = 10 ** 3999\n%eden\nl = []; while (1) append l, n;", "limits.size"),
        ('%dasm\n.x = "' + "a" * 1_100_000 + '";', "A statement may have"),
        ("x = [10 ** 3999] * 4000\n%dasm\n?.x;", "limits.output"),
        ("%donald\n?x = array(100000000);", "limits.size"),
    ],
    ids=range(20),
)
def test_what_would_be_one_vast_step_is_refused(script, message):
    refused(script, message, seconds=60)


@pytest.mark.parametrize(
    "script",
    [
        repeated("xNTH is 'a' * (100000 + NTH)\n", 50),
        repeated("xNTH = [set() for _ in range(2000)]\n", 20),
        repeated("xNTH is 10 ** 3999 + NTH\n", 2000),
        "%eden\nfunc f { auto l; l = $1 // [1]; f(l); } f(array(20000));",
        "t = tuple(range(5000))\n%eden\nfunc f { f(t); } f();",
    ],
    ids=range(5),
)
def test_many_large_values_meet_the_limit_on_memory(script):
    refused(script, "limits.memory", memory=2_000_000)


def test_what_is_shared_or_has_been_dropped_takes_no_memory():
    model = Model()
    model.script.limits.memory = 2_000_000
    model.script.run("s = 'a' * 500000\n" + repeated("xNTH is str(s)\n", 50))
    model.define("total", "sum(len('a' * (100000 + n)) for n in range(200))")
    assert (len(model.x49), model.total) == (500_000, 20_019_900)


@pytest.mark.parametrize(
    "statement",
    [
        "xNTH is a + NTH\n",
        "%eden\nxNTH is a + NTH;\n",
        "%dasm\n.xNTH is {.a + NTH};\n",
        "%scout\ninteger xNTH = NTH;\n",
        "%donald\nint xNTH\nxNTH = NTH\n",
    ],
)
def test_a_long_script_is_held_to_the_limit_on_reading(statement):
    refused(repeated(statement, 50_000), "limits.reading", reading=0.02, seconds=60)


def test_a_long_script_is_not_taken_for_a_loop():
    model = Model()
    model.script.limits.seconds = 0.1
    model.script.run("a = 1;" + repeated("xNTH is a + NTH;", 4000), notation="eden")
    assert model.x3999 == 4000


def test_a_short_loop_of_slow_searches_looks_at_the_clock_at_each_turn():
    search = " or ".join(["0.5 in r"] * 12)
    refused(f"r = range(10 ** 6)\nx is any({search} for _ in 'abcdefgh')", "seconds", seconds=0.2)


def test_text_that_a_loop_executes_earns_no_time():
    script = '%eden\ns = "' + "a;" * 2000 + '"; while (1) execute(s);'
    refused(script, "limits.seconds", seconds=0.2, reading=1.5)


@pytest.mark.parametrize(
    "formula",
    [
        "sorted(xs)",
        "sorted(xs, key=abs)",
        "sorted(xs, key=abs, reverse=True)",
        "sum(xs, 0.1), math.gcd(*xs), math.gcd(), math.gcd(-4)",
        "[pow(7, e, m) for e in (3 ** 90, -(3 ** 90), 2 ** 64) for m in (1, -1000, 10 ** 40)]",
        "str([xs[:99], {1: (2,)}, {3}, frozenset([4]), (), set()])",
        "'%(a)5s %(b)s' % {'a': 1, 'b': 2}",
        "len({(x, y) for x in range(-50, 50) for y in range(-50, 50)})",
    ],
)
def test_work_that_is_done_in_steps_gives_what_python_gives(formula):
    model = Model()
    model["xs"] = xs = Random(0).choices(range(-300, 300, 3), k=45_000)
    model.define("result", formula)
    assert model.result == eval(formula, {"math": math, "xs": xs})


def test_a_fraction_is_held_to_the_limit_on_digits():
    model = Model()
    model["third"] = Fraction(1, 3)
    for formula in ("third ** 10 ** 9", "2 ** (third * 3 * 10 ** 10)", "round(third, 10 ** 9)"):
        with pytest.raises(LimitError, match="digits"):
            model.define("x", formula)
    model.define("x", "third ** -2")
    assert model.x == 9


def saved(path, value):
    rows = [{"name": "x", "value": value}]
    path.write_text(json.dumps({"format": "definitive", "version": 1, "observables": rows}))
    return path


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"set": [{"int": hex(n * CLASH)} for n in range(2000)]}, "equal hashes"),
        ({"dict": [[{"int": hex(n * CLASH)}, 0] for n in range(2000)]}, "equal hashes"),
        ({"tuple": {"range": [0, 10**7, 1]}}, "a list is needed"),
        ({"array": ["<f8", [-1], [{"range": [0, 10**7, 1]}] * 999]}, "wrong kind"),
        ({"array": ["(99999,99999)f8", [1], [1]]}, "cannot be loaded"),
        ({"array": ["<U1", [-1], ["a" * 99_999, *[""] * 99_999]]}, "far longer"),
        ({"decimal": "1e999999999"}, "digits"),
        ({"fraction": [{"int": "f" * 99_999}, 3]}, "digits"),
    ],
    ids=range(8),
)
def test_a_short_file_cannot_ask_for_a_vast_value(tmp_path, value, message):
    with pytest.raises(ScriptError, match=message):
        load(saved(tmp_path / "m.json", value))


def test_a_long_saved_model_comes_back_whole(tmp_path):
    model = Model()
    model["x"] = [set(range(30_000)), {"é\n": [0.1, None, True, UNDEFINED] * 20_000}]
    save(model, tmp_path / "m.json")
    assert load(tmp_path / "m.json").x == model.x


def test_a_value_that_is_shared_too_often_is_not_saved_over_the_old_file(tmp_path):
    model = scripted("s = 'a' * 100000\n" + repeated("xNTH = s\n", 50))
    model.script.limits.memory = 2_000_000
    save(scripted("old = 1"), tmp_path / "m.json")
    with pytest.raises(LimitError, match="too large to save"):
        save(model, tmp_path / "m.json")
    assert load(tmp_path / "m.json").old == 1


def test_every_notation_can_be_given_any_value():
    model = scripted("bad is 1 / 0\nn = 10 ** 3999\n%dasm\n.o = (new);\n%eden\ne is eval(n);")
    model["array"], model["vast"] = np.arange(2), 10**5000
    assert model.script.run("%dasm\n?1 (.array);\n%eden\nwrite(vast);") == f"null\n{10**5000:#x}"
    assert f"e is {10**3999};" in str(scripted(str(model.script)).script)
    model["listed"] = [model.bad]
    with pytest.raises(ScriptError, match="bad fails"):
        model.script.run("%scout\n?listed;")
