"""The models that the speed benchmarks build, each as formulas in dependency order."""

import random
import re
from dataclasses import dataclass, field
from string import ascii_lowercase

from definitive.games import Mastermind, Wordgame

WORD = re.compile(r'(?<!")\b[A-Za-z_]\w*\b(?!")')


@dataclass
class Shape:
    inputs: dict
    formulas: dict
    # The changes that are made in turn, as (input, value), and the names read after each.
    changes: list
    last: list = field(default_factory=list)
    # A class that already declares all this.
    declared: type | None = None

    def __post_init__(self):
        read = {name for text in self.formulas.values() for name in WORD.findall(text)}
        self.last = self.last or [name for name in self.formulas if name not in read]

    def sources(self, name):
        words = dict.fromkeys(WORD.findall(self.formulas[name]))
        return [word for word in words if word in self.formulas or word in self.inputs]

    def function(self, name, template, scope, parameters=""):
        """The formula as a lambda, with each source read as `template` says."""
        sources = self.sources(name)
        body = WORD.sub(
            lambda word: template.format(word[0]) if word[0] in sources else word[0],
            self.formulas[name],
        )
        return eval(f"lambda {parameters}: {body}", scope)

    def affected(self, name):
        reached = {name}
        for other in self.formulas:
            if not reached.isdisjoint(self.sources(other)):
                reached.add(other)
        return [other for other in self.formulas if other in reached]


def counting(name="x"):
    return [(name, value) for value in range(1, 21)]


def chain(length):
    formulas = {f"n{i}": f"n{i - 1} + 1" if i else "x + 1" for i in range(length)}
    return Shape({"x": 0}, formulas, counting())


def fan_out(width):
    return Shape({"x": 0}, {f"n{i}": f"x * 2 + {i}" for i in range(width)}, counting())


def fan_in(width):
    formulas = fan_out(width).formulas
    return Shape({"x": 0}, formulas | {"total": " + ".join(formulas)}, counting())


def layers(size):
    formulas = {
        f"n{row}_{i}": f"n{row - 1}_{i} + n{row - 1}_{(i + 1) % size}" if row else f"x + {i}"
        for row in range(size)
        for i in range(size)
    }
    return Shape({"x": 0}, formulas, counting())


def wordgame():
    game = Wordgame()
    formulas = {name: text for name in game if (text := game.script.formula(name))}
    words = ["hall", "hola", "tree", "lahl", "halo", "help", "ally", "ball"]
    inputs = {"target": game.target, "guess": game.guess}
    return Shape(inputs, formulas, [("guess", word) for word in words], declared=Wordgame)


def mastermind():
    """The game's own formulas, as the guesses grow from one to eight."""
    game, words = Mastermind(), ["aabb", "abcd", "ffed", "cafe", "deaf", "bead", "face", "fade"]
    formulas = {name: text for name in game if (text := game.script.formula(name))}
    inputs = {"length": 4, "secret": "fade", "guesses": [], "resigned": 0}
    return Shape(inputs, formulas, [("guesses", words[:n]) for n in range(1, 9)])


def look_ups(length):
    formulas = {
        f"n{i}": f"prices[codes[{f'n{i - 1}' if i else 'x'} % 26]] + {i}" for i in range(length)
    }
    prices = {code: n * n for n, code in enumerate(ascii_lowercase)}
    inputs = {"x": 0, "codes": list(prices), "prices": prices}
    return Shape(inputs, formulas, counting())


def comprehensions(width):
    formulas = {f"n{i}": f"sum(k * x + {i} for k in xs if k > 2)" for i in range(width)}
    return Shape({"x": 0, "xs": list(range(20))}, formulas, counting())


def few_of_many(few, many):
    formulas = {
        f"n{row}_{i}": f"n{row}_{i - 1} + 1" if i else f"x{row} + 1"
        for row in range(many // few)
        for i in range(few)
    }
    inputs = {f"x{row}": 0 for row in range(many // few)}
    return Shape(inputs, formulas, counting("x0"), [f"n0_{few - 1}"])


def irregular(size, forms, values, inputs=3):
    """Each formula has one of the forms, and reads some of the 30 names before it."""
    chance = random.Random(size)
    starts = {f"x{i}": values[0] for i in range(inputs)}
    names, formulas = list(starts), {}
    for i in range(size):
        sources = chance.choices(names[-30:], k=3)
        formulas[f"n{i}"] = chance.choice(forms).format(*sources, k=chance.randint(2, 9))
        names.append(f"n{i}")
    return Shape(starts, formulas, [(name, value) for value in values for name in starts])


def accounts(years):
    """A profit and loss account, as someone would type it: each year follows from the last."""
    inputs = {"growth": 0.05, "margin": 0.4, "fixed": 9000, "sales0": 30000.0, "cash0": 0}
    year = {
        "sales{n}": "sales{last} * (1 + growth)",
        "profit{n}": "sales{n} * margin - fixed * 1.03 ** {n}",
        "tax{n}": "round(max(profit{n}, 0) * 0.25, 2)",
        "interest{n}": "cash{last} * (0.02 if cash{last} > 0 else 0.08)",
        "cash{n}": "cash{last} + profit{n} - tax{n} + interest{n}",
        "state{n}": '"sound" if cash{n} >= 0 else "short"',
    }
    formulas = {
        name.format(n=n): text.format(n=n, last=n - 1)
        for n in range(1, years + 1)
        for name, text in year.items()
    }
    return Shape(inputs, formulas, [("growth", step / 100 - 0.1) for step in range(20)])


WHOLE = ["({} + {}) % 1009", "({} * {k} - {}) % 97", "{} if {} % 2 else {}", "max({}, {}) - {k}"]
REAL = ["({} + {}) / 2", "{} * 0.{k} - {}", "min({}, {}, {k})", "abs({}) ** 0.5", "round({}, 2)"]
LISTS = ["sum([{}, {}, {}]) % 101", "len(str({})) + {}", "sorted([{}, {}, {}])[1]", *WHOLE]

SHAPES = {
    "Chain of 100": lambda: chain(100),
    "Fan-out of 1,000": lambda: fan_out(1000),
    "10 layers of 10": lambda: layers(10),
    "Wordgame": wordgame,
    "10 affected of 10,000": lambda: few_of_many(10, 10_000),
    "Mastermind": mastermind,
    "100 look-ups": lambda: look_ups(100),
    "20 comprehensions": lambda: comprehensions(20),
    "Accounts for 20 years": lambda: accounts(20),
    "A sum of 500": lambda: fan_in(500),
    "Irregular, 300 integers": lambda: irregular(300, WHOLE, [3, 14, 15, 92, 65]),
    "Irregular, 300 floats": lambda: irregular(300, REAL, [0.5, 2.25, -7.0, 31.4]),
    "Irregular, 300 with lists": lambda: irregular(300, LISTS, [3, 14, 15, 92, 65]),
    "Irregular, 20 integers": lambda: irregular(20, WHOLE, [3, 14, 15, 92, 65]),
}
