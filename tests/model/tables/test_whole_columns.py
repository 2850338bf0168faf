"""A column is not a number, and any heading can be read."""

import pickle

import pytest

from bills import scripted
from definitive import UNDEFINED, Is, Model, Part, ScriptError, Table, load, save, what_if
from definitive._front import View

DATA = """
t = table({"tier": [1, 2], "price": [30, 40]})
alias is t.tier
other is t
twice(x) is x * 2
"""


@pytest.mark.parametrize(
    "formula",
    [
        *(
            f"t.tier {mark} 2"
            for mark in ["+", "-", "*", "/", "//", "%", "**", "==", "!=", "<", ">="]
        ),
        *(f"2 {mark} t.tier" for mark in ["+", "-", "*", "/", "==", "<"]),
        "t.price[t.tier == 2]",
        "t.price[t.tier == t.price]",
        "t.tier + t.price",
        "t.tier + (3,)",
        "t.tier < t.price",
        "0 < t.tier < 3",
        "t.tier in [1, 2]",
        "t.tier[1:] * 2",
        "t.tier[:1] + t.price[1:]",
        "-t.tier",
        "round(t.tier)",
        "sqrt(t.tier)",
        "max(t.tier, 0)",
        "max(t.tier, t.price)",
        "t.price[t['ti' + 'er'] == 2]",
        "[t[key] * 2 for key in t]",
        "alias * 2",
        "alias == 1",
        "twice(t.tier)",
        "other.tier * 2",
        "other['tier'] == 2",
        "(t.tier if alias else 0) * 2",
        "`t.tier` * 2",
        "1" + " * 1" * 20 + " * t.tier",
    ],
)
def test_a_whole_column_is_never_taken_for_one_value(formula):
    m = scripted(f"{DATA}x is {formula}")
    assert "write a loop" in str(m.x.cause)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("t.tier == (1, 2)", True),
        ("t.tier == [1, 2]", True),
        ("t.tier != t.price", True),
        ("2 in t.tier", True),
        ("t.tier is None", False),
        ("(0,) + t.tier[:-1]", (0, 1)),
        ("t.tier[:1] + (5,) + t.tier[1:]", (1, 5, 2)),
        ("[*t.tier, *t.price]", [1, 2, 30, 40]),
        ("t.price[t.tier.index(2)]", 40),
        ("(1, 2) * 2", (1, 2, 1, 2)),
    ],
)
def test_what_can_mean_only_one_thing_still_works(formula, value):
    assert scripted(f"{DATA}x is {formula}").x == value


def test_python_gets_tuples():
    m = scripted(DATA)
    assert type(m.t.tier) is tuple
    assert (m.alias + m.t.price, m.alias * 2, m.alias == 2) == ((1, 2, 30, 40), (1, 2, 1, 2), False)
    assert pickle.loads(pickle.dumps(m)).alias == (1, 2)


def test_a_long_column_of_text_is_within_the_limits():
    m = Model()
    m["data"] = {"region": ["Northern region", "Southern region"] * 100_000}
    m.script.limits.seconds = 60
    m.script.run("o is table(data)\no.loud is region.upper()\nkinds is sorted(set(o.loud))")
    m.script.run("last is sorted([r for r in o.region])[-1]\ncopy = o")
    assert (m.kinds, m.last) == (["NORTHERN REGION", "SOUTHERN REGION"], "Southern region")


HEADINGS = ["Amount (£)", "AAPL.Close", "yield", "2024", "a b", "_id", "None", "w[1]", "=b", "#"]
HEADINGS += ["it's", 'say "a"', "@time", "a`b", "价格 €", "two\nlines", "AxA", "😀"]


@pytest.mark.parametrize("heading", HEADINGS)
def test_any_heading_can_be_read_in_backticks(heading, tmp_path):
    m = scripted("t = table({'a': [1]})")
    m["t"] = {heading: [3, 4], "AxB": [1, 1]}
    name = "`" + " ".join(heading.replace("`", "'").split()) + "`"
    m.script.run(f"t.x is {name} * 2 * AxB + prev({name}, 0)\ntotal is sum(t.{name})")
    m.script.run(f"t.y is (lambda k: k * {name})(2)\nt.{name}[1] = 5")
    assert (m.t.x, m.t.y, m.total) == ((6, 13), (6, 10), 8)
    assert "= 5 * 2 * 1 + 3" in str(m.why("t.x[1]"))
    save(m, tmp_path / "m.json")
    assert load(tmp_path / "m.json").t == scripted(str(m.script)).t == m.t


def test_backticks_name_any_observable_and_work_in_an_f_string_and_a_keyword():
    m = scripted("`my rate` = 2\nx is f'{`my rate` * 2:.1f} `my rate`'")
    m.define("y", "what_if(x, `my rate`=3)")
    assert (m.x, m.y, what_if(m, **{"my rate": 5}).x) == (
        "4.0 `my rate`",
        "6.0 `my rate`",
        "10.0 `my rate`",
    )
    View(m).rename("my rate", "if")
    assert m.script.formula("y") == "what_if(x, `if`=3)"
    View(m).rename("if", "rate")
    assert m.script.formula("x") == "f'{rate * 2:.1f} `my rate`'"


def test_a_formula_with_backticks_in_a_part_is_rebuilt_by_the_script():
    class Shop(Model):
        rate = Is("2")
        t = Table({"Amount (£)": [3]})

    class Firm(Model):
        shop = Part(Shop)

    firm, copy = Firm(), Firm()
    firm.shop.define("t.x", "`Amount (£)` * rate")
    copy.script.run(str(firm.script))
    assert copy.shop.t.x == (6,)


@pytest.mark.parametrize("formula", ["`a", "``", "not`a`", "lambda `a b`: 1", "`a` `b`"])
def test_misplaced_backticks_are_refused(formula):
    with pytest.raises(ScriptError):
        Model().define("x", formula)


def test_backticks_reach_no_hidden_record():
    assert scripted(f"{DATA}x is `t.@rows`").x is UNDEFINED


def test_why_suggests_a_heading_as_it_can_be_written():
    m = scripted(
        "t = table({'Weight (kg)': [3], 'unit price': [2]})\nt.x is Weight_kg * unit_prize"
    )
    assert "Did you mean `Weight (kg)`, not Weight_kg?" in str(m.why("t.x[0]"))
    assert "Did you mean unit_price, not unit_prize?" in str(m.why("t.x[0]"))


def test_a_column_that_a_method_hands_on_is_no_number_either():
    m = scripted(DATA + "doubled is chosen * 2\ntotal is sum(chosen)")
    m.define("chosen", lambda m: m.t.price)
    assert (m.chosen, m.total) == ((30, 40), 70)
    assert "chosen is a whole column" in str(m.doubled.cause)
