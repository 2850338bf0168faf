"""Tables from the command line, and in saved files."""

import json

import pandas as pd
import param
import pytest

from definitive import Is, Part, ScriptError, load
from folders import FORMATS, MODELS
from loans import Savings, Tank
from processes import definitive

SAMPLE = FORMATS / "2-tables.json"


def test_json_gives_a_column_as_a_list_and_set_reaches_a_cell():
    settings = "--set", "items.count[1]=3", "--set", "items.net[9]=1"
    done = definitive("run", MODELS / "invoice.def", *settings, "--json")
    values = json.loads(done.stdout)
    assert (values["items.count"], values["total"]) == ([4, 3, 1], pytest.approx(30.3))
    assert not {"items", "items.count[1]"} & set(values)


def test_the_prompt_makes_edits_and_explains_a_table():
    typed = "t is table(n in range(3))\nt.x is prev(x, 1) * 2\nt.x[0] = 5\nwhy t.x[1]\nprint(t)\n"
    done = definitive("repl", typed=typed)
    assert (done.stderr, "= 5 * 2\n" in done.stdout, "2  2  20\n" in done.stdout) == (
        "",
        True,
        True,
    )


class Estate(Savings):
    data = param.Parameter()
    tank = Part(Tank, inflow=Is("years"))


def test_version_2_opens_whole():
    m = load(SAMPLE, into=Estate)
    assert (m.plan.extra, m.plan.fee, m.final, m.doubled) == ((0, 5, 0), (1, 2, 3), 810, 1610)
    assert (m.items.net, m.stock.n, m.tax(10), m.frozen(10)) == ((10, 4), (1, 9), 5, 2)
    assert (m.tank.leak, m.tank.spare, m.param.start.label) == (0.25, 6, "At first")
    assert repr(m.drawn) == "<bar chart of closing by year>"
    pd.testing.assert_frame_equal(m.data, pd.DataFrame({"n": [1, 2]}))
    m.years = 5
    assert m.plan.extra == (0, 5, 0, 0, 7)
    with pytest.raises(ValueError, match="at most 1000"):
        m.start = 2000


def in_version_2(path, cells):
    rows = [
        {"name": "staff", "value": {"dict": [["who", ["Al", "Bo"]]]}},
        {"name": "t", "notation": "python", "formula": "table(staff)", "rows": True},
        {"name": "t.who", "given": True},
        {"name": "t.pay", "notation": "python", "formula": "10", "cells": cells},
        {"name": "t.age", "value": {"tuple": [30, 40]}},
    ]
    path.write_text(json.dumps({"format": "definitive", "version": 2, "observables": rows}))
    return path


def test_what_version_2_kept_by_position_then_stays_with_its_row(tmp_path):
    m = load(in_version_2(tmp_path / "old.json", [[1, 99]]))
    m.staff = {"who": ["Bo", "Al"]}
    assert (m.t.pay, m.t.age) == ((99, 10), (40, 30))


@pytest.mark.parametrize("cells", [7, [1, 2], [[1]], [[-1, 5]], [["a", 5]]])
def test_damaged_cells_in_version_2_are_refused(tmp_path, cells):
    with pytest.raises(ScriptError, match="malformed"):
        load(in_version_2(tmp_path / "old.json", cells))
