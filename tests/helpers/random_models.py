"""Random models, with a class, parts, tables, long data and dependencies that are turned round."""

import datetime as dt
import warnings
from contextlib import suppress

import param

from definitive import UNDEFINED, Is, Model, Part, Table


class Pump(Model):
    speed = param.Number(2, bounds=(0, 50))
    flow = Is("speed * 3")


class Tank(Model):
    pump = Part(Pump)
    size = param.Integer(3, bounds=(1, 9))
    level = param.Parameter(1)
    spill = Is("level + pump.flow")
    days = Table("n in range(size)", rain="n + level", held="prev(held, 0) + rain")


class Works(Model):
    maker = param.String("Acme", constant=True)
    grade = param.Selector(default=1, objects=[1, 2, 3])
    limit = param.Number(None, bounds=(0, 5))
    a = param.Parameter(1)
    b = Is("a + 1")
    c = Is("b * 2")
    upper = Part(Tank)
    lower = Part(Tank, level=Is("upper.spill"))
    stock = Table({"item": ["nut", "bolt"], "unit price": [2, 3]}, dear="unit_price > a")
    plan = Table("k in range(grade)", x="k + b", y="x * 2")


SINGLES = "a b c d e range upper.level upper.spill lower.level lower.pump.speed upper.pump.flow"
COLUMNS = "plan.x plan.y plan.z upper.days.rain lower.days.held stock.dear stock.more"
FORMULAS = [
    *("{s} + 1", "{s} * {s}", "sum({c})", "{c}[0]", "len(plan) + {s}", "[{s}, 'upper.level']"),
    *('f"{{{s}}} upper.level {{{s}=}}" if {s} else "lower.spill"', "{{'upper.level': {s}}}"),
    *("what_if({s}, **{{'upper.level': 4}})", "upper['level'] + stock.`unit price`[0]"),
    *("[upper_level + {s} for upper_level in (1, 2)]", "(lambda a: a + {s})(2)  # upper.level"),
]
IN_A_PART = ["level + 1", "what_if(spill, level=5)", "sum(days.rain)", "f'{pump.flow:.1f} level'"]
IN_A_ROW = ["{s} + 1", "x + 1", "y - {s}", "prev(x, {s})", "held + 1", "rain * 2", "0"]
VALUES = [
    *(0, 2, 2.5, None, "it's", dt.date(2026, 1, 2), UNDEFINED, float("inf"), range(3), set()),
    *([*range(9000)], "é'\n" * 9000, {n: (n, "x") for n in range(3000)}, {"k": [[0.5] * 9000]}),
]


def changed(chance, steps):
    model = Works()
    for _ in range(steps):
        with suppress(ValueError, KeyError, TypeError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            _change(chance, model)
    return model


def _change(chance, model):
    single, column = chance.choice(SINGLES.split()), chance.choice(COLUMNS.split())
    words = {"s": chance.choice(SINGLES.split()), "c": chance.choice(COLUMNS.split())}
    match chance.randrange(13):
        case 0 | 1 | 2:
            model[single] = chance.choice(VALUES[: chance.choice([3, 3, 10, 99])])
        case 3 | 4 | 5:
            model.define(single, chance.choice(FORMULAS).format(**words))
        case 6 | 7:
            model.define(column, chance.choice(IN_A_ROW).format(**words))
        case 8:
            model[f"{column}[{chance.randrange(3)}]"] = chance.choice(VALUES[:6])
        case 9:
            model[chance.choice(["grade", "upper.size", "lower.size"])] = chance.randint(1, 3)
        case 10:
            model.lower.define(chance.choice(["spill", "level", "new"]), chance.choice(IN_A_PART))
        case 11:
            details = [
                {"label": "upper.level"},
                {"bounds": (0, 60)},
                {"step": 1},
                {"choices": [1, 2]},
            ]
            model.script.describe(chance.choice([single, column]), **chance.choice(details))
        case _:
            _change_a_table(chance, model, column)


def _change_a_table(chance, model, column):
    rows = chance.choice([0, 3, 2500])
    match chance.randrange(3):
        case 0:
            model["stock"] = {"item": [f"part {n}" for n in range(rows)], "unit price": range(rows)}
        case 1:
            model[column] = [chance.randrange(5) for _ in model[column]]
        case _:
            model.define("plan", chance.choice(["table(k in [a, 7])", "table(k in stock.item)"]))
