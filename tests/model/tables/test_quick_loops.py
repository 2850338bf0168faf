"""Nothing but speed tells a loop's bare arithmetic from its checked code."""

from random import Random

import pytest

from bills import scripted
from checked_only import checked_only
from definitive import LimitError

START = """a = 1.5\nb = 2\nwords = ['u', 'vw']\nbook = {0: 1.5, 1: 2}\nf(v) is v * b + 1
day = date(2030, 1, 1)\nt is table(n in range(40))\nt.w is n / 4 if n % 13 else None"""
ATOMS = """a|b|n|n|1|0.5|0|prev(x, a)|prev(y, b)|prev(z, 0)|prev(x, 1, by=b)|prev(w, 0, by=2)|w
    |sum(t.n)|len(t)|t.n[n - 1]|words[n % 2]|book[n % 3]|missing|(day + timedelta(n)).day|True"""
FORMS = """{} + {}|{} - {}|{} * {}|{} / {}|{} // {}|{} % {}|{} ** 2|-{}|min({}, {})|abs({})|f({})
    |{} if n % 7 else {}|{} if {} > 3 else 0|{} and {}|{} < {}|round({}, 1)|int({})|sqrt({})
    |g({})|defined({})|{} == {}|1 / (n - 9)
    |pow({}, 2)|pow({}, 0.5)|mean({}, {})|isnan({})|book.get({}, {})|{} in book|{} not in words
    |(day + timedelta(days={})).day|date(2030, {}, 1).month
    |f'{{n}}'|sum(k * {} for k in range(3))|any(prev(x, 0, by=k) > {} for k in range(1, 3))"""
CHANGES = """a = 0|a = -2|a = 1e308|a = 10 ** 30|a = 'text'|a = float('nan')|b = 1|b = 0|b = 2.0
    |t.x[5] = 7|t.y[20] = 0.25|t.x[39] = 'odd'|f(v) is v / a|book = {0: 1, 1: 1, 2: 'c'}
    |t is table(n in range(-3, 60))|describe(t.z, bounds=(-1e9, 1e9))|missing = 3"""


def pick(chance, choices):
    return chance.choice(choices.split("|")).strip()


def formula(chance, cells, depth=2):
    if not depth or chance.random() < 0.2:
        return pick(chance, ATOMS + cells * 4)
    return (
        "(" + pick(chance, FORMS).format(*(formula(chance, cells, depth - 1) for _ in "ab")) + ")"
    )


def outcomes(seed):
    chance, model, seen = Random(seed), scripted(START), []
    model["g"] = lambda value: value + model.b if value > 1 else [None, "odd", 2][int(value)]
    model.script.limits.size = 50_000
    columns = {"x": "", "y": "|x", "z": "|x|y"}
    steps = ["\n".join(f"t.{key} is {formula(chance, cells)}" for key, cells in columns.items())]
    for step in [*steps, *(pick(chance, CHANGES) for _ in range(5))]:
        try:
            model.script.run(step)
        except ValueError as refusal:
            seen.append(isinstance(refusal, LimitError))
        else:
            seen.append((step, repr([model.t[key] for key in model.t])))
    return seen


@pytest.mark.parametrize("batch", range(4))
def test_random_tables_agree(batch):
    for seed in range(batch * 25, batch * 25 + 25):
        quick = outcomes(seed)
        with checked_only():
            assert quick == outcomes(seed), seed
