"""The models with tables and parts that the tests share, and the ways to make a model again."""

import copy
import pickle
import tempfile
from pathlib import Path

import param

from definitive import Is, Model, Part, Table, definition, load, save


class Mortgage(Model):
    """What a repayment mortgage costs, month by month."""

    amount = param.Number(300_000, bounds=(10_000, 1_000_000), metadata={"format": "£{:,.0f}"})
    rate = param.Number(0.06, bounds=(0.001, 0.15), step=0.001, label="Interest rate")
    years = param.Integer(30, bounds=(1, 40))
    payment = Is("amount * rate / 12 / (1 - (1 + rate / 12) ** (-12 * years))", format="£{:,.2f}")
    plan = Table(
        "month in range(1, 12 * years + 1)",
        opening="prev(closing, amount)",
        interest="opening * rate / 12",
        extra="0",
        paid="min(payment + extra, opening + interest)",
        closing=Is("opening + interest - paid", format="£{:,.2f}"),
    )
    cost = Is("sum(plan.interest)", label="Interest in all", format="£{:,.0f}")
    months = Is("sum(paid > 0.005 for paid in plan.paid)")
    owed = Is("chart(plan.month, plan.closing)", label="Still owed")
    rates = Table("r in [0.04, 0.05, 0.06]", monthly="what_if(payment, rate=r)")
    affordable = Is("goal_seek(payment, 1500, by=rate)")


class Savings(Model):
    start = param.Number(100)
    years = param.Integer(3)
    plan = Table(
        "year in range(years)",
        opening="prev(closing, start)",
        extra="0",
        closing="opening * 2 + extra",
    )
    final = Is("plan.closing[-1]")


SAVINGS = """
start = 100
years = 3
plan is table(year in range(years))
plan.opening is prev(closing, start)
plan.extra is 0
plan.closing is opening * 2 + extra
final is plan.closing[-1]
"""


class Tank(Model):
    inflow = param.Number(0, bounds=(0, 100))
    leak = param.Number(0.5)
    outflow = Is("inflow * leak")
    hours = Table("hour in range(3)", held="prev(held, 0) + inflow - outflow")

    @definition
    def level(self):
        return self.hours.held[-1]

    def shut(self):
        self.inflow = 0


class Plant(Model):
    upper = Part(Tank, inflow=12)
    lower = Part(Tank, inflow=Is("upper.outflow"))
    stored = Is("upper.level + lower.level")


def reloaded(model):
    with tempfile.TemporaryDirectory() as folder:
        save(model, path := Path(folder, "model.json"))
        return load(path, into=type(model)())


def rerun(model):
    fresh = type(model)()
    fresh.script.run(str(model.script))
    return fresh


def unpickled(model):
    return pickle.loads(pickle.dumps(model))


REMAKES = [reloaded, rerun, unpickled, copy.deepcopy]


def contents(model):
    """Every value and formula. A part is there by its members."""
    values = {name: model[name] for name in model if not isinstance(model[name], Model)}
    return {name: (repr(value), model.script.formula(name)) for name, value in values.items()}
