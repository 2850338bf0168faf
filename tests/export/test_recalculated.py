"""A spreadsheet works an exported workbook out as the model does, whatever its inputs become."""

import json
import random
from pathlib import Path

import pytest

import random_formulas
from bills import scripted
from calc import disagreements, needs_calc
from definitive import load
from definitive.games import Wordgame
from definitive.games._wordgame import COUNT_LETTERS_ONCE
from definitive_dashboards._examples.waterworks import Waterworks

pytestmark = needs_calc
CASES = Path(__file__).parent.parent / "cases"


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
        random_formulas.formula(chance, chance.choice("WWNNNBBSSDL"), chance.choice([1, 2, 2, 3]))
        for _ in range(600)
    ]
    for number, text in enumerate(texts):
        model.define(f"f_{number}", text)
    changes = [{}, *(random_formulas.inputs(chance) for _ in range(4))]
    found, reasons = disagreements(tmp_path, model, changes)
    assert found == []
    assert len(reasons) < 0.15 * len(texts)
