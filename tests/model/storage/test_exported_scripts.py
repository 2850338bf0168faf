"""A model as a script: `str(model.script)` for another of its class, and a .def for anyone."""

import random
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import param
import pytest

import random_models
from bills import scripted
from definitive import UNDEFINED, Failure, Is, LimitError, Model, Part, ScriptError, export, load
from loans import Plant, rerun


@pytest.fixture
def file(tmp_path):
    return tmp_path / "model.def"


def contents(model):
    def plain(value):
        if isinstance(value, tuple):
            return [*map(plain, value)]
        return Failure if isinstance(value, Failure) else repr(value)

    return {name: plain(model[name]) for name in model if not isinstance(model[name], Model)}


@pytest.mark.parametrize("seed", range(40))
def test_a_random_model_is_rebuilt(file, seed):
    model = random_models.changed(random.Random(seed), steps=25)
    assert contents(rerun(model)) == contents(model)
    assert export(model, file).keys() == {"limit"}


def test_rows_that_follow_an_overridden_cell_are_there_before_their_own_overrides():
    model = scripted(
        "b is table(name in ['Al'])\nb.y is 0\na is table(k in range(1))\na.n is 1\n"
        "b is table(name in ['Al', 'Bo', 'Cy'][::a.n[0]])\na.n[0] = -1\nb.y[2] = 99"
    )
    assert rerun(model).b.y == (0, 0, 99)


@pytest.mark.parametrize("hours", [0, 1, -5.5])
def test_a_time_keeps_its_offset(hours):
    model = Model()
    model["at"] = datetime(2026, 1, 15, 14, 30, tzinfo=timezone(timedelta(hours=hours)))
    assert rerun(model).at.isoformat() == model.at.isoformat()


def test_dependencies_that_have_been_turned_round_are_rebuilt():
    plant = Plant()
    plant.upper.outflow = 3
    plant.upper.define("inflow", "outflow / leak")
    plant["stored"] = 5
    plant.define("lower.leak", "1 / stored")
    assert contents(rerun(plant)) == contents(plant)


@pytest.mark.parametrize(
    "value",
    [
        [n / 7 for n in range(30_000)],
        "é'\n\\" * 50_000,
        {n: (n, "x") for n in range(10_000)},
        {"a": [(1,) * 30_000, frozenset(range(9_000))], ("b", 2): {*range(9_000)}},
    ],
    ids=lambda value: type(value).__name__,
)
def test_long_data_is_rebuilt(value):
    model = scripted("%eden\nfirst is 1;")
    model["data"] = value
    assert rerun(model).data == value


def test_a_table_may_follow_a_long_dataframe(file):
    model = scripted("t is table(data)\ntotal is sum(t.sold)")
    model["data"] = pd.DataFrame({"branch": [f"No. {n}" for n in range(9000)], "sold": range(9000)})
    model["t.sold[5]"] = 0
    assert export(model, file) == {}
    assert load(file).total == rerun(model).total == model.total


@pytest.mark.parametrize(
    ("line", "error", "words"),
    [
        ("1, 2", ScriptError, "End each line with a comma"),
        ("1 / 0,", ScriptError, "ZeroDivisionError"),
        ("1, ?,", ScriptError, "not a formula|Write `and`"),
        ("missing,", ScriptError, "no value"),
        ("'a': [\n],", ScriptError, "have keys"),
        ("[0] * 900_000,\n[0] * 900_000,", LimitError, "size"),
        ("[\n" * 150 + "],\n" * 150, LimitError, "nested too deeply"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_a_fault_in_long_data_is_explained(line, error, words):
    with pytest.raises(error, match=words):
        scripted("xs = [\n" + ("0," * 1000 + "\n") * 21 + line + "\n]")


def test_a_cell_that_cannot_be_written_is_undefined_and_the_others_are_kept(file):
    model = scripted("t = table({'a': [1]})\ntotal is sum(t.price)\ncount is sum(t.n)")
    model["t"] = {"n": [1, 2], "price": [3, Decimal(4)]}
    assert set(export(model, file)) == {"t.price", "total"}
    for copy in load(file), rerun(model):
        assert (copy.t.price, copy.total, copy.count) == ((3, UNDEFINED), UNDEFINED, 3)


def test_what_cannot_be_written_does_not_stop_the_rest(file):
    model = scripted("t is table(data)\nsize is len(data)\nn = 1")
    model["data"], model["thing"] = pd.DataFrame({"x": [1]}), object()
    model["t.x[0]"], model["mean"] = 2, np.float64(2.5)
    model.define("method", lambda model: model.n)
    for name in "thing", "method", "t.x":
        model.script.describe(name, label="Any")
    model.script.describe("n", choices=range(30_000))
    assert (rerun(model).n, rerun(model).mean) == (1, 2.5)
    assert set(export(model, file)) == {"thing", "method", "n"}


def test_a_step_allows_what_it_did(file):
    class Slid(Model):
        price = param.Number(10, step=1)
        whole = Is("price * 1.0")

    model = Slid()
    model["whole"] = 1
    model.script.describe("whole", step=1)
    model.script.restore("whole")
    export(model, file)
    for copy in load(file), rerun(model):
        assert type(copy.whole) is int
        copy["price"] = 10.5
        assert isinstance(copy.whole, Failure)


class Tank(Model):
    level = param.Number(1)
    top = Is("max(level, 2)")


class Site(Model):
    upper = Part(Tank)
    max = param.Number(7)


@pytest.mark.parametrize(
    ("formula", "flat"),
    [
        ('"ok" if upper.level < 5 else f"see upper.level"', None),
        ('f"{upper.level:.1f} upper.level"', 'f"{upper_level:.1f} upper.level"'),
        ("{'upper.level': upper['level']}  # upper.level", "{'upper.level': upper_level}"),
        ("what_if(upper.top, **{'upper.level': 9})", "what_if(upper_top, **{'upper_level': 9})"),
        ("[upper.level for upper_level in [5]]", "[upper_level_ for upper_level in [5]]"),
        ("upper.`level` + `my note`", "upper_level + `my note`"),
        ("upper.top + max", "upper_top + max_"),
    ],
)
def test_only_the_names_of_a_parts_members_are_respelt(file, formula, flat):
    site = Site()
    site["my note"] = 1
    site.define("x", formula)
    site.script.describe("x", label="upper.level")
    assert export(site, file) == {}
    copy = load(file)
    assert copy.script.formula("x") == (flat or formula.replace("upper.level <", "upper_level <"))
    assert (copy.x, copy.param.x.label) == (site.x, "upper.level")


def test_a_part_keeps_the_built_ins_that_its_owner_shadows():
    plant = Plant()
    plant["max"], plant["pi"] = 5, 3
    plant.upper.define("odd", "max(pi, 1)")
    assert rerun(plant).upper.odd == plant.upper.odd != 3
