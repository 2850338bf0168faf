"""A part is a real model, whose observables join its owner's graph."""

import copy
import pickle

import param
import pytest

from bills import state, watch
from definitive import (
    CycleError,
    DefinitiveError,
    Is,
    Model,
    Part,
    Table,
    definition,
    save,
    what_if,
)
from invariants import check
from loans import REMAKES, Plant, Tank, contents, rerun


class Site(Model):
    rain = param.Number(4)
    north = Part(Plant, **{"upper.inflow": Is("rain")})
    south = Part(Plant, **{"lower.leak": 0, "upper.hours.held[0]": 0})
    stored = Is("north.stored + south.stored")


@pytest.fixture
def plant():
    yield (model := Plant())
    check(model)


def test_a_part_is_an_instance_with_its_own_methods_params_and_tables(plant):
    assert type(plant.lower) is Tank
    assert (plant.lower.inflow, plant.lower.hours.held, plant.stored) == (6, (3, 6, 9), 27)
    plant.upper.shut()
    assert (plant["lower.inflow"], plant.stored) == (0, 0)
    with pytest.raises(ValueError, match="at most 100"):
        plant["upper.inflow"] = 101


def test_its_members_are_listed_under_dotted_names(plant):
    assert {"lower", "lower.inflow", "lower.hours", "lower.hours.held"} <= set(plant)
    assert set(plant.param.values()) == {*plant, "name"}
    assert list(plant.lower) == list(Tank())
    assert plant.lower.param.values()["outflow"] == 3


def test_watchers_of_the_part_and_of_the_owner_are_told_once_when_all_has_settled(plant):
    inner, outer, seen = watch(plant.lower, ["level"]), watch(plant, ["lower.level"]), []
    plant.upper.param.watch(lambda _: seen.append(plant.stored), "inflow")
    plant.upper.inflow = 4
    assert (inner, outer, seen) == ([[("level", 9, 3)]], [[("lower.level", 9, 3)]], [9])


def test_depends_works_in_the_part_and_from_the_owner():
    heard = []

    class Loud(Tank):
        @param.depends("level", watch=True)
        def own(self):
            heard.append(("own", self.level))

    class Owner(Model):
        tank = Part(Loud)

        @param.depends("tank.level", watch=True)
        def outer(self):
            heard.append(("outer", self.tank.level))

    Owner().tank.inflow = 2
    assert sorted(heard) == [("outer", 3), ("own", 3)]


def test_its_history_batch_and_limits_are_its_owners(plant):
    with plant.lower.batch():
        plant.upper.inflow = 4
        plant.lower.leak = 0
    assert (len(plant.script.history), plant.stored) == (1, 12)
    assert plant.lower.script.limits is plant.script.limits
    plant.upper.script.undo()
    assert plant.stored == 27


def test_a_formula_is_read_where_it_is_written(plant):
    plant["leak"] = 1
    plant.define("lower.outflow", "leak")
    plant.upper.define("outflow", "leak")
    plant.upper.script.run("twice is outflow * 2")
    assert (plant.lower.outflow, plant.upper.outflow, plant["upper.twice"]) == (1, 0.5, 1)


def test_restore_brings_back_the_keyword(plant):
    plant.script.run("upper.inflow = 1\nlower.inflow = 2\nlower.leak = 0")
    plant.script.restore("lower.inflow")
    plant.upper.script.restore("inflow")
    assert (plant.upper.inflow, plant.lower.inflow, plant.lower.leak) == (12, 6, 0)


def test_parts_nest_and_instances_are_apart():
    site = Site()
    assert (site.north.upper.inflow, site.south.upper.hours.held) == (4, (0, 6, 12))
    site.rain = 8
    assert (site.north.lower.inflow, Site().north.lower.inflow) == (4, 2)


def test_two_parts_may_feed_each_other_unless_an_observable_reads_itself():
    class Pair(Model):
        a = Part(Tank, inflow=10, leak=Is("b.inflow / 100"))
        b = Part(Tank, inflow=Is("a.inflow * 2"))

    pair = Pair()
    assert pair.a.outflow == 2
    with pytest.raises(CycleError, match=r"a\.inflow -> b\.outflow -> b\.inflow -> a\.inflow"):
        pair.define("a.inflow", "b.outflow")


def test_a_method_of_the_owner_follows_a_part_and_why_names_its_members():
    class Gauged(Plant):
        @definition
        def is_full(self):
            return self.lower.level > 10

    model = Gauged()
    model.upper.inflow = 100
    assert (model.is_full, model.why("is_full").sources) == (True, {"lower.level": 75})
    assert model.lower.why("outflow").sources == {"inflow": 50, "leak": 0.5}


def test_a_computed_value_that_a_part_refuses_is_a_failure(plant):
    plant.upper.leak = 10
    assert plant.stored.origin == "lower.inflow"


@pytest.mark.parametrize(
    "deed",
    [
        lambda plant, path: setattr(plant, "lower", Tank()),
        lambda plant, path: plant.script.run("lower = 1"),
        lambda plant, path: plant.define("lower", "1"),
        lambda plant, path: plant.script.forget("lower"),
        lambda plant, path: Plant(lower=Tank()),
        lambda plant, path: copy.deepcopy(plant.lower),
        lambda plant, path: pickle.dumps(plant.lower),
        lambda plant, path: save(plant.lower, path / "lower.json"),
        lambda plant, path: what_if(plant, lower=1),
    ],
)
def test_a_part_cannot_be_replaced_or_taken_alone(plant, deed, tmp_path):
    before = state(plant)
    with pytest.raises(DefinitiveError, match="lower is a part"):
        deed(plant, tmp_path)
    assert state(plant) == before


@pytest.mark.parametrize(
    ("declare", "message"),
    [
        (lambda: Part(Tank()), "a subclass of Model"),
        (lambda: Part(Tank, inflw=1), "Did you mean 'inflow'"),
        (lambda: Part(Plant, upper=1), "cannot be replaced here"),
        (lambda: Model().__setitem__("tank", Part(Tank)), "class"),
        (lambda: Model().__setitem__("plan", Table("n in [1]")), "class"),
    ],
)
def test_a_faulty_declaration_is_refused(declare, message):
    with pytest.raises(DefinitiveError, match=message):
        declare()


def test_the_script_holds_a_parts_changes(plant):
    plant.lower.leak = 0.25
    plant.lower.define("outflow", "inflow * leak + 1")
    assert [line for line in str(plant.script).splitlines() if line.startswith("lower")] == [
        "lower.leak = 0.25",
        "lower.outflow is lower.inflow * lower.leak + 1",
    ]


@pytest.mark.parametrize("remake", REMAKES)
def test_an_owner_can_be_made_again_with_its_parts_changes(remake):
    site = Site()
    site.north.lower.script.run("spare = 2\nhours.x is held * spare\nhours.x[0] = 0\nleak = 0.25")
    site.script.run("south.upper.inflow is rain * 2\ndescribe(south.upper.leak, label='Loss')")
    again = remake(site)
    site.rain = again.rain = 10
    assert {n: v for n, (v, _) in contents(again).items()} == {
        n: v for n, (v, _) in contents(site).items()
    }
    assert (again.south.upper.param.leak.label, again.north is site.north) == ("Loss", False)
    check(again)


def test_a_formula_that_names_a_plain_method_is_told_why_it_waits(plant):
    plant.define("x", "lower.shut()")
    assert "Make it a @definition" in str(plant.why("x"))


def test_the_owners_script_has_a_parts_formula_with_only_its_names_changed():
    plant = Plant()
    plant.upper.define("x", 'what_if(outflow,  leak=1) + what_if(level, **{"hours.held[0]": 9})')
    expected = "what_if(upper.outflow,  `upper.leak`=1) + what_if(upper.level, **{'upper.hours."
    assert expected in str(plant.script)
    assert rerun(plant).upper.x == plant.upper.x > 12
