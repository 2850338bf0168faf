"""Tables whose rows are data, and the value of a table."""

import datetime as dt
import subprocess
import sys
from io import StringIO

import numpy as np
import pandas as pd
import param
import pytest

from bills import scripted, state, watch
from definitive import UNDEFINED, DefinitiveError, Failure, Is, Model, Table
from invariants import check
from loans import REMAKES, Mortgage, Savings, contents, reloaded, rerun

DATA = {"item": ["tea", "jam"], "price": [2.5, 4.0], "count": [4, 1]}
FORMS = [DATA, pd.DataFrame(DATA), pd.DataFrame(DATA).to_dict("records")]


class Held(Model):
    items = Table(DATA, net="price * count")
    total = Is("sum(items.net)")


class Followed(Model):
    data = param.Parameter(DATA)
    items = Table("data", net="price * count")
    total = Is("sum(items.net)")


@pytest.mark.parametrize("data", FORMS, ids=["dict", "frame", "records"])
def test_each_kind_of_data_gives_the_same_rows_of_plain_values(data):
    assigned = Held()
    assigned.items = {"price": [], "count": []}
    assigned.items = data
    declared = type("Declared", (Held,), {"items": Table(data, net="price * count")})
    for model in assigned, declared(), Held(items=data), Followed(data=data):
        assert repr([model.items[name] for name in model.items]) == (
            "[('tea', 'jam'), (2.5, 4.0), (4, 1), (10.0, 4.0)]"
        )


def test_held_data_is_a_copy():
    model, data = Held(), {"price": [1], "count": [2]}
    model.items = data
    data["price"][0] = 5
    model["items.count[0]"] = 3
    assert (model.total, data["count"], Held().total) == (3, [2], 14)
    model.script.restore("items")
    assert model.total == 14


def test_followed_data_brings_and_takes_columns():
    model = Followed()
    model.define("items.tax", "net * vat")
    calls = watch(model, ["total"])
    model.data = {"price": [1], "count": [2], "vat": [3]}
    assert (list(model.items), model.items.tax) == (["price", "count", "vat", "net", "tax"], (6,))
    assert "items.item" not in list(model)
    model.data = {"price": [1]}
    assert model.total is UNDEFINED
    model.script.undo()
    model.script.undo()
    assert (model.items.item, model.items.tax) == (("tea", "jam"), (UNDEFINED,) * 2)
    assert [new for [(_, _, new)] in calls] == [2, UNDEFINED, 2, 14]
    check(model)


def test_followed_data_with_no_rows_gives_empty_columns():
    assert Followed(data=[]).total == 0


def test_ragged_data_is_refused_if_assigned_and_a_failure_if_followed():
    ragged, held, followed = {"price": [1, 2], "count": [1]}, Held(), Followed()
    before = state(held)
    with pytest.raises(DefinitiveError, match="count has 1 value, and price has 2"):
        held.items = ragged
    followed.data = ragged
    assert state(held) == before
    assert "unequal length" in str(followed.total.cause)


def test_overriding_followed_data_leaves_the_data_alone():
    model = Followed(data=pd.DataFrame(DATA))
    model["items.count[1]"] = 2
    assert (model.total, model.data["count"].tolist()) == (18, [4, 1])


def test_headings_lose_the_stray_spaces_that_a_spreadsheet_leaves():
    model = Followed(data=pd.DataFrame({"\ufeffprice ": [2], " count": [3], "unit  cost": [1]}))
    assert (model.total, model['items["unit cost"]'], model["items.unit cost[0]"]) == (6, (1,), 1)


def test_a_frames_named_index_dates_and_gaps_come_as_plain_values():
    days = pd.to_datetime(["2030-01-02", None])
    frame = pd.DataFrame({"day": days, "n": pd.array([1, None], "Int64"), "key": ["a", "b"]})
    items = Followed(data=frame.set_index("key")).items
    assert (items.key, items.n) == (("a", "b"), (1, None))
    assert repr(items.day) == repr((dt.date(2030, 1, 2), None))


@pytest.mark.parametrize("remake", REMAKES)
def test_held_data_can_be_made_again(remake):
    model = Held()
    model.items = {"price": [1, 2], "count": [3, 4], "on": [dt.date(2030, 1, 2), None]}
    assert contents(remake(model)) == contents(model)


@pytest.mark.parametrize(
    "value",
    [
        pd.DataFrame(DATA),
        pd.DataFrame(DATA).set_index(["item", "count"]),
        pd.DataFrame(DATA).astype({"item": "category", "count": "Int8"}).iloc[::-1],
        pd.DataFrame({"a": [np.nan, -0.0]}, index=pd.date_range("2030", periods=2, tz="UTC")),
        pd.DataFrame({1: [None, "a"], 2: pd.to_timedelta([1, 2], "D")}),
        pd.DataFrame(),
        pd.Series([1, 2], index=["a", "b"], name="n"),
    ],
)
def test_a_frame_or_a_series_is_saved_exactly(value):
    model = Model()
    model["data"] = value
    assert_same = (
        pd.testing.assert_frame_equal if value.ndim == 2 else pd.testing.assert_series_equal
    )
    assert_same(reloaded(model).data, value, check_exact=True)


def test_the_value_of_a_table_is_a_read_only_snapshot():
    model = Savings()
    before = model.plan
    model.start = 1
    assert (before.closing, len(before), before == Savings().plan) == ((200, 400, 800), 3, True)
    with pytest.raises(AttributeError, match="Go through its model"):
        before.closing = [1, 2, 3]
    with pytest.raises(TypeError, match="Go through its model"):
        before["closing"] = [1, 2, 3]
    with pytest.raises(AttributeError, match="It has year, opening, extra, closing"):
        _ = before.closign


def test_it_prints_and_converts_with_its_faults():
    table = scripted("t = table({'name': ['a', 'b'], 'n': [0, 3]})\nt.x is 1 / n").t
    assert isinstance(table.x[0], Failure)
    assert str(table).splitlines() == [
        "   name  n                  x",
        "0  a     0  ZeroDivisionError",
        "1  b     3       0.3333333333",
        "(2 rows, 3 columns)",
    ]
    assert table.to_pandas().x.isna().tolist() == [True, False]


def test_a_notebook_shows_its_ends_with_formats_and_keeps_text_as_text():
    html = Mortgage().plan._repr_html_()
    assert ("£299,701.35" in html, html.count("<tr>")) == (True, 12)
    assert "<b>" not in scripted("t = table({'<b>': ['<b>']})").t._repr_html_()


def test_tables_need_no_pandas():
    code = "import sys, definitive as d; m = d.Model(); m.script.run('t = table({\"a\": [1]})');"
    code += "str(m.t), m.why('t'); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_new_data_replaces_values_that_a_column_was_given():
    model = scripted("t = table({'k': ['a', 'b']})\nt.n = [1, 2]")
    model.t = {"k": ["b", "a", "c"], "n": [20, 10, 30]}
    assert model.t.n == (20, 10, 30)


CSV = "Unit Price,day,note\n2.5,2030-01-02,a\n4,2030-01-03,\n"


@pytest.mark.parametrize("remake", REMAKES)
@pytest.mark.parametrize("as_records", [False, True])
def test_a_csv_has_dates_and_headings_that_formulas_can_use(as_records, remake):
    frame, model = pd.read_csv(StringIO(CSV), parse_dates=["day"]), scripted("t = table([])")
    model.t = frame.to_dict("records") if as_records else frame
    model["t.Unit Price[1]"] = frame["Unit Price"].min()
    model.define("t.x", "Unit_Price * (day == date(2030, 1, 2)) + prev(Unit_Price, 0) * 2")
    assert (remake(model).t.x, as_records or model.t.note) == ((2.5, 5), as_records or ("a", None))


def test_times_of_day_are_kept():
    model = Followed(
        data=pd.DataFrame({"at": pd.to_datetime(["2030-01-02 00:00", "2030-01-02 09:00"])})
    )
    model.define("items.x", "at.date().day, at.hour")
    assert model.items.x == ((2, 0), (2, 9))


def test_the_script_of_much_data_rebuilds_it():
    model = scripted("t = table([])\nt.x is a + 1")
    model.t = {"a": [-n / 7 for n in range(6000)], "b c": [dt.date(2030, 1, 2)] * 6000}
    assert rerun(model).t == model.t


def test_the_script_of_data_that_has_failed_still_runs():
    model = scripted("n = 1\nt is table({'x': [1 / n]})\nu is table(k in [2 - n])")
    model.script.run("describe(t.x, label='X')\ndescribe(u.k, bounds=(0, 1))\nn = 0")
    assert (rerun(model).t.origin, rerun(model).u.k) == ("t", (2,))
