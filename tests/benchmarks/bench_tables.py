"""A table beside a hand-written loop, its growth, and a what-if beside a real change."""

import gc
import tracemalloc
from itertools import count
from statistics import median
from time import thread_time

import param

from definitive import Failure, Is, Model, Table, what_if

ROUNDS, SECONDS_A_ROUND = 15, 0.02


class Loan(Model):
    rate = param.Number(0.0001)
    amount = param.Number(300_000.0)
    payment = param.Number(35.0)
    rows = param.Integer(360)
    plan = Table(
        "month in range(rows)",
        opening="prev(closing, amount)",
        interest="opening * rate",
        closing="opening + interest - payment",
    )
    total = Is("sum(plan.interest)")


def floats(rows, rate, amount=300_000.0, payment=35.0):
    openings, interests, closings, closing = [], [], [], amount
    for _ in range(rows):
        opening = closing
        interest = opening * rate
        closing = opening + interest - payment
        openings.append(opening)
        interests.append(interest)
        closings.append(closing)
    return sum(interests), openings, interests, closings


# The same loop, with the lines that each other recurrence needs.
LOOP = """
def loop(rows, rate, amount=300_000.0, payment=35.0):
    openings, interests, closings, closing = [], [], [], amount
    for month in range(rows):
        opening = {opening}
        interest = {interest}
        closing = {closing}
        openings.append(opening)
        interests.append(interest)
        closings.append(closing)
    return {total}, openings, interests, closings
"""
USUAL = {"opening": "closing", "interest": "opening * rate", "total": "sum(interests)"}
USUAL["closing"] = "opening + interest - payment"


def charge(owed, rate):
    return owed * rate


def variant(script, **lines):
    exec(LOOP.format(**USUAL | lines), scope := {"charge": charge, "FEES": [1.0, 2.0, 3.0]})
    return script, scope["loop"]


def both(column, formula):
    return variant(f"plan.{column} is {formula}", **{column: formula})


RECURRENCES = {
    "Floats": ("", floats),
    "Integers": variant(
        "amount = 300000\nplan.interest is opening * int(rate * 1e9) // 10 ** 9\npayment = 35",
        opening="closing if month else 300000",
        interest="opening * int(rate * 1e9) // 10 ** 9",
        closing="opening + interest - 35",
    ),
    "A condition and `min`": both(
        "closing", "opening + interest - min(payment, opening) if month % 12 else opening"
    ),
    "Rounded to pence": both("interest", "round(opening * rate, 2)"),
    "12 rows up": variant(
        "plan.opening is prev(closing, amount, by=12)",
        opening="closings[month - 12] if month >= 12 else amount",
    ),
    "A look-up": variant(
        "fees = [1.0, 2.0, 3.0]\nplan.interest is opening * rate + fees[month % 3]",
        interest="opening * rate + FEES[month % 3]",
    ),
    "A function in the model": variant(
        "f(owed, r) is owed * r\nplan.interest is f(opening, rate)",
        interest="charge(opening, rate)",
    ),
    "A function in Python": variant(
        "plan.interest is charge(opening, rate)", interest="charge(opening, rate)"
    ),
    "A list in each row": both("interest", "opening * rate * len([x for x in [month] if x >= 0])"),
    "Three overrides": variant(
        "plan.interest[5] = 0.0\nplan.interest[100] = 0.0\nplan.interest[300] = 0.0",
        interest="0.0 if month in (5, 100, 300) else opening * rate",
    ),
    "A fault in every row from the 100th": variant(
        "plan.interest is opening * rate + 0 / (month - 100)\ntotal is plan.interest[99]",
        interest="opening * rate + 0 / (month - 100) if month < 100 else None",
        closing="None if interest is None else opening + interest - payment",
        total="interests[99]",
    ),
}
_rates = (0.0001 + step % 7 * 1e-6 for step in count())


def loan(rows, script=""):
    model = Loan(rows=rows)
    model["charge"] = charge
    model.script.run(script)
    return model


def change(model, rate):
    model.rate = rate
    return model.total


def side_by_side(*works):
    """The median microseconds of each, when they take turns."""

    def timed(work, times):
        started = thread_time()
        for _ in range(times):
            work(next(_rates))
        return (thread_time() - started) / times

    times = [max(1, int(SECONDS_A_ROUND / timed(work, 15))) for work in works]
    rounds = [[*map(timed, works, times)] for _ in range(ROUNDS)]
    return [median(costs) * 1e6 for costs in zip(*rounds, strict=True)]


def against_the_loop(rows, script, loop):
    model = loan(rows, script)
    costs = side_by_side(lambda rate: change(model, rate), lambda rate: loop(rows, rate))
    total, *columns = loop(rows, 0.0002)
    assert change(model, 0.0002) == total
    for name, cells in zip(("opening", "interest", "closing"), columns, strict=True):
        assert [None if isinstance(c, Failure) else c for c in model.plan[name]] == cells
    return costs


def bytes_held(make):
    gc.collect()
    tracemalloc.start()
    kept = make()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del kept
    return held


def growth(rows):
    """For each row: our microseconds and the loop's, and our bytes and those of its lists."""
    costs = against_the_loop(rows, *RECURRENCES["Floats"])
    held = bytes_held(lambda: loan(rows)), bytes_held(lambda: floats(rows, 0.0001))
    return [each / rows for each in (*costs, *held)]


def chain(length):
    model = Model()
    model["rate"] = 0
    model.define("x0", "rate + 1")
    for n in range(1, length):
        model.define(f"x{n}", f"x{n - 1} + 1")
    model.define("total", f"x{length - 1}")
    return model


def among_others(model):
    """10,000 further observables, which do not depend on the rate."""
    model.script.run("y0 = 0\n" + "".join(f"y{n + 1} is y{n} + 1\n" for n in range(10_000)))
    return model


def what_ifs(make):
    """A real change; a what-if among others; and one that is the first since the model changed."""
    real, asked, changing = make(), make(), make()
    assert what_if(asked, rate=0.0002).total == change(real, 0.0002)

    def first(rate):
        changing["aside"] = rate
        return what_if(changing, rate=rate).total

    *costs, aside = side_by_side(
        lambda rate: change(real, rate),
        lambda rate: what_if(asked, rate=rate).total,
        first,
        lambda rate: changing.__setitem__("aside", rate),
    )
    return costs[0], costs[1], costs[2] - aside


def table(heads, rows):
    print("\n| " + " | ".join(heads) + " |\n" + "|---" * len(heads) + "|")
    for title, *cells in rows:
        texts = (f"{cell:,.{2 if cell < 10 else 0}f}" for cell in cells)
        print("| " + " | ".join([title, *texts]) + " |", flush=True)


def recurrences():
    for title, case in RECURRENCES.items():
        (a, b), (c, d) = (against_the_loop(rows, *case) for rows in (360, 10_000))
        yield title, a, a / b, c, c / d


def suppositions():
    for title, make in {
        "The loan, 360 rows": lambda: loan(360),
        "The same, among 10,000 other observables": lambda: among_others(loan(360)),
        "The loan, 10,000 rows": lambda: loan(10_000),
        "A chain of 10": lambda: chain(10),
        "A chain of 100": lambda: chain(100),
    }.items():
        real, again, first = what_ifs(make)
        yield title, real, again / real, first / real


if __name__ == "__main__":
    table(["Recurrence", "360 rows, us", "/ loop", "10,000 rows, us", "/ loop"], recurrences())
    heads = ["For each row", "Ours, us", "The loop, us", "Our bytes", "The lists' bytes"]
    table(heads, ((f"{rows:,} rows", *growth(rows)) for rows in (10_000, 100_000)))
    table(
        ["Model", "A real change, us", "A further what-if / that", "The first / that"],
        suppositions(),
    )
