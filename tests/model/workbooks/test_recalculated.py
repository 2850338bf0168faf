"""A spreadsheet works an exported workbook out as the model does, whatever its inputs become."""

import json
import random

import pytest

import random_formulas
from bills import scripted
from definitive import export, load
from definitive._workbooks.live_cells import UNFORESEEN
from definitive.games import Wordgame
from definitive.games._wordgame import COUNT_LETTERS_ONCE
from definitive_dashboards._examples.waterworks import Waterworks
from folders import CASES
from libreoffice import cells_named, disagreements, needs_calc, recalculated

pytestmark = needs_calc


@pytest.mark.parametrize(
    ("name", "changes", "not_live"),
    [
        ("mortgage", [{"rate": 0.05, "plan.extra[2]": 20000}, {"amount": 50000}],
         {"years", "rates.monthly", "affordable"}),
        ("epidemic", [{"contacts": 0.5}, {"people": 70, "recovery": 0.4}], set()),
        ("pebbles", [{"max_take": n} for n in (0, 1, 4, 25)], {"pile"}),
        ("invoice", [{"rate": 0.1}, {"rate": 0.14, "items.price[0]": 2.675, "items.count[1]": 9}],
         set()),
    ],
)  # fmt: skip
def test_a_case(tmp_path, name, changes, not_live):
    found, reasons = disagreements(tmp_path, load(CASES / f"models/{name}.def"), [{}, *changes])
    assert (found, set(reasons)) == ([], not_live)


def test_the_wordgame_on_every_recorded_pair(tmp_path):
    game = Wordgame()
    game.define("fairer", COUNT_LETTERS_ONCE)
    cases = json.loads((CASES / "wordgame.json").read_text())
    pairs = [{key: case[key] for key in ("target", "guess")} for case in cases]
    assert disagreements(tmp_path, game, [*pairs, {"guess": ""}]) == ([], {})


def test_a_model_of_parts(tmp_path):
    changes = [{"rain": 30, "upper.draw": 20}, {"lower.capacity": 100}]
    found, reasons = disagreements(tmp_path, Waterworks(), changes)
    assert (found, set(reasons)) == ([], {"upper.dry_weeks", "lower.dry_weeks"})


def test_halves_are_rounded_and_tenths_divided_as_python_does(tmp_path):
    chance = random.Random(1)
    model = scripted("k = 1\nd = 0.1")
    halves = [chance.randrange(-(10**n), 10**n) * 5 / 10**m for n in range(1, 8) for m in (1, 2, 3)
              for _ in range(25)]  # fmt: skip
    model.script.run(f"t = table({{'x': {[*halves, 2.675, 0.125, 2.5, -0.5, 0.005, 1.0]}}})")
    for places in (-1, 0, 1, 2):
        model.define(f"t.to{places + 1}", f"round(x * k, {places})")
    model.script.run("t.times is x // d\nt.over is round(x % d, 4)\nt.text is f'{x:,.2f}'")
    assert disagreements(tmp_path, model, [{}, {"k": 1.1, "d": -0.3}, {"k": 3}]) == ([], {})


def test_an_input_that_is_whole_may_be_given_a_fraction(tmp_path):
    model = scripted(
        "n = 2\nxs = [4, 5, 6]\nm is n + 0\na is xs[m]\nb is '*' * n\nc is 1 // n\nd is 1 % n"
    )
    assert disagreements(tmp_path, model, [{"n": 0.1}, {"n": 1.5}, {"n": -1}]) == ([], {})


def test_names_that_a_spreadsheet_would_misread(tmp_path):
    names = [
        "a11",
        "col1",
        "tax1",
        "r",
        "c",
        "rc",
        "R1C1",
        "true",
        "Rate",
        "rate",
        "sum",
        "é",
        "xfd1",
    ]
    model = scripted("".join(f"{name} = {2**n}\n" for n, name in enumerate(names)))
    model.define("total", " + ".join(names))
    model.script.run(
        """t = table({"it's [a] /": [1]})\nt.w is total\ndescribe(t, label="a'b: [c]")"""
    )
    assert disagreements(tmp_path, model, [dict.fromkeys(names[::2], 0)]) == ([], {})


def test_rows_above_bounds_and_overrides(tmp_path):
    model = scripted(
        """
gap = 2
low = 1
t is table(n in range(15))
t.a is prev(a, prev(b, low), by=3) + 1
t.b is prev(a, 0, by=gap) * 2
t.odd is n % 2 == 1
t.odd[4] = 5
t.a[6] = 100
u is table(r in [low, low * 2])
u.s is r + sum(t.odd)
w is table(each in t.b)
safe is low * 2
describe(safe, bounds=(0, 5))
after is safe + 1"""
    )
    changes = [{"gap": 1, "low": 2}, {"gap": 20, "low": 3}, {"gap": 0}]
    assert disagreements(tmp_path, model, changes) == ([], {})


@pytest.mark.parametrize("seed", range(2))
def test_random_formulas(tmp_path, seed):
    chance, model = random.Random(seed), scripted(random_formulas.SETUP)
    texts = [
        random_formulas.formula(
            chance, chance.choice("WWNNNBBSSDLOTG"), chance.choice([1, 2, 2, 3])
        )
        for _ in range(600)
    ]
    for number, text in enumerate(texts):
        model.define(f"f_{number}", text)
    changes = [{}, *(random_formulas.inputs(chance) for _ in range(4))]
    found, reasons = disagreements(tmp_path, model, changes)
    assert found == []
    assert len(reasons) < 0.15 * len(texts)


def test_no_formula_however_wrong_is_unforeseen(tmp_path):
    chance, model = random.Random(0), scripted(random_formulas.SETUP)
    for number in range(1500):
        model.define(f"f_{number}", random_formulas.formula(chance, "N", 2, slips=0.3))
    assert UNFORESEEN not in export(model, tmp_path / "a.xlsx").values()


def test_large_numbers_are_rounded_and_divided_as_python_does(tmp_path):
    chance = random.Random(2)
    halves = [chance.randrange(-(10**n), 10**n) * 5 / 1000 for n in range(8, 14) for _ in range(30)]
    small = [chance.randrange(10**n) * 5 / 10**7 for n in range(1, 7) for _ in range(30)]
    wholes = [chance.randrange(-(10**14), 10**14) for _ in halves]
    model = scripted(f"t = table({ {'x': halves, 'y': small, 'n': wholes} })")
    model.script.run(
        "t.pence is round(round(x, 2) * 100) % 10\nt.last is round(round(y, 6) * 1e6) % 10\n"
        "t.check is n % 97\nt.rest is n // -7 % 1000\nt.tenths is round(y * 1e4, 1) // 0.1 % 10"
    )
    assert disagreements(tmp_path, model, [{}]) == ([], {})


def test_the_last_digit_of_a_number_counts(tmp_path):
    model = scripted(
        "a = 0.1\nb = 0.2\nc = 0.3\nd = 0.29\nn = 1\nboth is a + b\nsame is both == c\n"
        "over is a + b > 0.3\npence is int(d * 100)\nback is int(-d * 100)\nup is ceil(both * 10)\n"
        "dear is n * 100 > 110\nwithin is both <= c < 1\nhalf is d * 100 // 1"
    )
    model["given"] = 0.1 + 0.2
    model.define("kept", "given == c")
    changes = [{}, {"a": 0.7, "b": 0.1, "c": 0.8, "d": 0.57, "n": 1.1}, {"a": 0.25, "c": 0.45}]
    found, reasons = disagreements(tmp_path, model, changes)
    # It is openpyxl, in changing the inputs, that drops the last digit of what was given.
    assert ([each for each in found if each[0] not in ("kept", "given")], reasons) == ([], {})
    [book] = recalculated(tmp_path, [tmp_path / "model.xlsx"])
    assert cells_named(book, "kept")[0].value == model.kept


def test_what_reads_a_column_with_blanks_stays_live(tmp_path):
    model = scripted(
        """
t = table({"x": [4, None, -1.5, 0], "who": ["a", "b", None, "a"], "spare": [None] * 4})
describe(t.x, bounds=(-5, 9))
t.filled is x or 0
t.twice is x * 2
t.copy is x
describe(t.copy, bounds=(-2, 5))
t.missing is x is None or isnan(x)
t.more is (spare or 0) + 1
t.paid is spare == "paid"
t.name is who or "nobody"
total is sum(t.x) + sum(t.spare)
low is min(t.x)
figures is [mean(t.copy), median(t.x), stdev(t.x), max(t.x)]
count is sum(1 for x in t.x if x is not None) + t.who.count(None)
early is any(x > 0 for x in t.x)
share is 1 / t.x[3] if defined(1 / t.x[3]) else None"""
    )
    changes = [{}, {"t.x": [None, 7, 2, None], "t.spare[1]": 2.5}, {"t.x": [None] * 4}]
    assert disagreements(tmp_path, model, changes) == ([], {})


def test_a_cell_that_is_typed_over_is_read_as_it_is(tmp_path):
    model = scripted(
        """t is table(i in range(3))\nt.note is f"row {i}"\nt.note[1] = ""\nshown is t.note[1]
t.n is i * 2\nt.n[1] = None\nnext is t.n[1]\nt.extra is 0\nt.odd is 7 // (extra + 2)"""
    )
    assert disagreements(tmp_path, model, [{}, {"t.extra[0]": -1.9}]) == ([], {})


def test_a_loop_counts_every_turn_and_a_function_fails_for_any_argument(tmp_path):
    model = scripted(
        "p = True\nd = 1\nt is table(n in range(20))\ncount is sum(1 if p else k for k in t.n)\n"
        "pick(a, b) is a if p else b\npicked is pick(1, 1 / d)\none is (d - 1) ** (d - 1)"
    )
    assert disagreements(tmp_path, model, [{}, {"p": False}, {"d": 0}]) == ([], {})


def test_any_heading_can_be_read_and_an_override_keeps_its_row(tmp_path):
    model = scripted(
        """t = table({"Amount (£)": [1, 2], "yield": [3, 4]})\nt.`a b` is `Amount (£)` * `yield`
`my rate` = 2\ntotal is sum(t.`a b`) * `my rate`\nshifted is sum((0,) + t.`yield`[:-1])
low = 1\nu is table(r in [low, 5])\nu.x is r * 2\nu.x[0] = 9\njoined is sum(t.`a b` + t.`yield`)"""
    )
    found, reasons = disagreements(tmp_path, model, [{"my rate": 3, "t.yield[0]": 7}])
    assert (found, set(reasons)) == ([], {"low", "joined"})


def test_many_arguments_are_given_in_groups(tmp_path):
    model = scripted("x = 1\nfound is " + " or ".join(f"x == {n}" for n in range(300)))
    model.define("most", f"max({', '.join(f'x * {n}' for n in range(300))})")
    assert disagreements(tmp_path, model, [{"x": 299}, {"x": 300}]) == ([], {})
