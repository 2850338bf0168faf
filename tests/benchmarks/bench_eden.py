"""The cost of recomputing a definition in EDEN, beside the same model in Python formulas."""

from statistics import median
from time import perf_counter

from shapes import SHAPES

from definitive import Model

# The same text is a formula in both notations. Every definition changes with `x`.
NAMES = "Chain of 100", "Fan-out of 1,000", "10 layers of 10"


def built(formulas, notation):
    model, end = Model(), ";" if notation == "eden" else ""
    lines = ["x = 0", *(f"{name} is {formula}" for name, formula in formulas.items())]
    model.script.run("".join(f"{line}{end}\n" for line in lines), notation=notation)
    return model


def microseconds_each(model, definitions):
    changes = 5000 // definitions
    started = perf_counter()
    for _ in range(changes):
        model.x += 1
    return (perf_counter() - started) / changes / definitions * 1e6


if __name__ == "__main__":
    for shape in NAMES:
        formulas = SHAPES[shape]().formulas
        models = [built(formulas, notation) for notation in ("python", "eden")]
        rounds = [[microseconds_each(m, len(formulas)) for m in models] for _ in range(31)]
        assert all(models[0][name] == models[1][name] for name in formulas)
        python, eden = map(median, zip(*rounds, strict=True))
        print(f"{shape}: Python {python:.2f} us, EDEN {eden:.2f} us, ratio {eden / python:.2f}")
