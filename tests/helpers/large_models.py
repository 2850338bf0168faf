"""Ways to make a model with very many columns, tables, parts or overrides."""

import copy
import tempfile
from pathlib import Path

import param

from bills import scripted
from definitive import Is, Model, Part, Table, load, save

JOBS = {}


def job(function):
    JOBS[function.__name__.replace("_", " ")] = function
    return function


def reopened(model):
    with tempfile.TemporaryDirectory() as folder:
        save(model, path := Path(folder, "model.json"))
        return load(path, into=type(model))


def chain_of_columns(n, formula):
    return {"c0": "i"} | {f"c{k}": formula.format(f"c{k - 1}") for k in range(1, n)}


@job
def columns_in_a_class(n):
    table = Table("i in range(10)", **chain_of_columns(n, "prev({}, 0) + 1"))
    assert type("Wide", (Model,), {"t": table})().t[f"c{n - 1}"][0] == 1


@job
def columns_in_a_script_and_reopened(n):
    lines = (f"t.{key} is {text}" for key, text in chain_of_columns(n, "{} + 1").items())
    m = scripted("t is table(i in range(10))\n" + "\n".join(lines))
    assert reopened(m).t[f"c{n - 1}"][0] == n - 1


@job
def columns_defined_last_first_and_described(n):
    m = scripted("t is table(i in range(10))")
    for key, text in reversed(chain_of_columns(n, "{} + 1").items()):
        m.define(f"t.{key}", text)
        m.script.describe(f"t.{key}", label=key.upper())
    assert m.t[f"c{n - 1}"][0] == n - 1


@job
def columns_of_data_reopened(n):
    m = scripted("t is table(data)")
    m.data = {f"c{k}": [k, k] for k in range(n)}
    m["held"] = m.t
    assert reopened(m).held[f"c{n - 1}"][0] == n - 1


@job
def tables_in_a_script_and_reopened(n):
    lines = (f"t{k} is table(i in range(3))\nt{k}.x is i + {k}\nt{k}.x[0] = 1" for k in range(n))
    assert reopened(scripted("\n".join(lines)))[f"t{n - 1}.x"] == (1, n, n + 1)


class Pipe(Model):
    inflow = param.Number(1)
    outflow = Is("inflow + 1")
    hours = Table("hour in range(3)", flow="outflow")


@job
def parts_made_changed_copied_and_reopened(n):
    parts = {f"p{k}": Part(Pipe, inflow=Is(f"p{k - 1}.outflow")) for k in range(1, n)}
    m = type("Network", (Model,), {"p0": Part(Pipe)} | parts)()
    for k in range(n):
        m[f"p{k}.spare"] = k
    assert reopened(copy.deepcopy(m))[f"p{n - 1}.outflow"] == n + 1


def long_table(rows):
    return scripted(f"t is table(i in range({rows}))\nt.c is i * 2.0\ntotal is sum(t.c)")


@job
def overrides_in_a_batch_and_restored(n):
    m = long_table(rows := n * 10)
    with m.batch():
        for row in range(rows):
            m[f"t.c[{row}]"] = 1
    assert reopened(m).total == rows
    with m.batch():
        for row in range(rows):
            m.script.restore(f"t.c[{row}]")
    assert m.total == rows * (rows - 1)


@job
def overrides_in_a_script(n):
    m = long_table(rows := n * 10)
    m.script.run("\n".join(f"t.c[{row}] = t.i[{row}]" for row in range(rows)))
    assert m.total == sum(range(rows))


@job
def cells_of_data_in_a_batch(n):
    m = scripted(f"t = table({{'a': range({(rows := n * 10)})}})\ntotal is sum(t.a)")
    with m.batch():
        for row in range(rows):
            m[f"t.a[{row}]"] = 1
    assert m.total == rows
