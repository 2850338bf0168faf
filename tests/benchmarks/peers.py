"""One shape, built in Definitive and in each of its peers.

A builder returns a function that makes one change and returns the last values. Given `heard`, a
dict, it watches the last nodes instead, and its watchers put their values there.
"""

from functools import partial
from importlib.util import find_spec

import observ
import param
import reaktiv

from definitive import Is, Model, definition

_INPUTS = {
    int: param.Integer,
    float: param.Number,
    str: param.String,
    list: param.List,
    dict: param.Dict,
}


def limit(shape, heard):
    """The affected lambdas, called in a hand-ordered loop."""
    values, last = dict(shape.inputs), shape.last
    functions = {name: shape.function(name, "v[{!r}]", {}, "v") for name in shape.formulas}
    for name, function in functions.items():
        values[name] = function(values)
    changed = dict(shape.changes)
    orders = {name: [(n, functions[n]) for n in shape.affected(name)] for name in changed}

    def change(name, value):
        values[name] = value
        for other, function in orders[name]:
            values[other] = function(values)
        return [values[other] for other in last]

    return change


def definitive(shape, heard, methods=False):
    """A class, as a user would declare it."""
    body = {name: _INPUTS[type(value)](value) for name, value in shape.inputs.items()}
    for name, text in shape.formulas.items():
        method = definition(shape.function(name, "self.{}", {}, "self")) if methods else None
        body[name] = method or Is(text)
    if shape.declared:
        body = {name: body[name] for name in shape.formulas if methods}
    return _parameterized(type("Shape", (shape.declared or Model,), body)(), shape, heard)


def param_watch(shape, heard):
    params = {name: param.Parameter() for name in (*shape.inputs, *shape.formulas)}
    model = type("Watched", (param.Parameterized,), params)(**shape.inputs)
    for name in shape.formulas:

        def recompute(*events, name=name, function=shape.function(name, "m.{}", {}, "m")):  # noqa: B008
            setattr(model, name, function(model))

        recompute()
        model.param.watch(recompute, shape.sources(name))
    return _parameterized(model, shape, heard)


def _parameterized(model, shape, heard):
    last = shape.last
    if heard is not None:
        heard.update({name: getattr(model, name) for name in last})
        for name in last:
            model.param.watch(lambda event: heard.__setitem__(event.name, event.new), name)
        return partial(setattr, model)

    def change(name, value):
        setattr(model, name, value)
        return [getattr(model, other) for other in last]

    return change


def signified(shape, heard):
    from signified import Computed, Effect, Signal

    cells = {name: Signal(value) for name, value in shape.inputs.items()}
    for name in shape.formulas:
        cells[name] = Computed(shape.function(name, "{}.value", cells))
    last = [cells[name] for name in shape.last]
    if heard is not None:
        cells["effects"] = [
            Effect(lambda n=n, cell=cells[n]: heard.__setitem__(n, cell.value)) for n in shape.last
        ]
        last = []

    def change(name, value):
        cells[name].value = value
        return [cell.value for cell in last]

    return change


def observ_(shape, heard):
    state = observ.reactive(dict(shape.inputs))
    cells = {name: partial(state.__getitem__, name) for name in shape.inputs}
    for name in shape.formulas:
        cells[name] = observ.computed(shape.function(name, "{}()", cells))
        cells[name]()  # From the bottom up, so that a long chain does not recurse.
    last = [cells[name] for name in shape.last]
    if heard is not None:

        def watch(name):
            def hear(new):
                heard[name] = new

            return observ.watch(cells[name], hear, sync=True, immediate=True)

        cells["watchers"] = list(map(watch, shape.last))
        last = []

    def change(name, value):
        state[name] = value
        return [cell() for cell in last]

    change.cells = cells  # Observ's watchers live only as long as someone holds them.
    return change


def reaktiv_(shape, heard):
    cells = {name: reaktiv.Signal(value) for name, value in shape.inputs.items()}
    for name in shape.formulas:
        cells[name] = reaktiv.Computed(shape.function(name, "{}()", cells))
    last = [cells[name] for name in shape.last]

    def change(name, value):
        cells[name].set(value)
        return [cell() for cell in last]

    return change


BUILDERS = {
    "Limit": limit,
    "Definitive": definitive,
    **({"signified": signified} if find_spec("signified") else {}),
    "observ": observ_,
    "reaktiv": reaktiv_,
    "param.watch": param_watch,
    "Methods": partial(definitive, methods=True),
}
