"""The model that most tests use, declared by a class and built at run time."""

import param

from definitive import Each, Is, Model, definition


class Bill(Model):
    price = param.Number(10, bounds=(0, None))
    count = param.Integer(3)
    total = Is[float]("price * count", doc="Before tax")
    share = Each("total / {n}", n=range(2, 5))

    @definition
    def label(self) -> str:
        """The total, to the penny."""
        return f"{self.total:.2f}"


def label(model):
    return f"{model.total:.2f}"


def bill_at_run_time():
    bill = Model()
    bill["price"] = 10
    bill["count"] = 3
    bill.define("total", "price * count")
    for n in range(2, 5):
        bill.define(f"share{n}", f"total / {n}")
    bill.define("label", label)
    return bill


def scripted(text):
    model = Model()
    model.script.run(text)
    return model


def values(model):
    return {name: model[name] for name in model}


def state(model):
    """All that a refused change must leave alone."""
    script = model.script
    edges = {name: (script.sources(name), script.dependents(name)) for name in model}
    return repr(values(model)), str(script), edges, script.history, script.trace


def watch(model, names, **options):
    """A list that gains, at each call of a watcher, its events as (name, old, new)."""
    calls = []
    model.param.watch(
        lambda *events: calls.append([(e.name, e.old, e.new) for e in events]), names, **options
    )
    return calls
