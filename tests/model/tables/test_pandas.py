"""pandas 2 and 3 give the same tables. CI runs this file with both."""

import datetime as dt
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from bills import scripted
from definitive import Failure, load, save
from definitive.values._kinds import same

CSV = "name,paid,kg,n,day\nAnn,True,1.5,1,2031-03-04\n,,,,\nCy,False,2.5,3,2031-05-06"
DAYS = (dt.date(2031, 3, 4), None, dt.date(2031, 5, 6))


def following(data):
    m = scripted("t is table(data)")
    m.data = data
    return m


def read():
    return pd.read_csv(io.StringIO(CSV), parse_dates=["day"])


FRAMES = {
    "as read": read,
    "nullable": lambda: read().convert_dtypes(),
    "objects": lambda: read().astype(object),
    "nullable objects": lambda: read().convert_dtypes().astype(object),
    "categories": lambda: read().astype("category"),
    "plain dates": lambda: read().assign(day=lambda frame: frame.day.dt.date),
    "indexed": lambda: read().set_index(["name", "paid"]),
    "index repeated": lambda: read().set_index("name", drop=False),
}
FORMS = FRAMES | {
    "arrays": lambda: {key: column.array for key, column in read().convert_dtypes().items()},
    "values": lambda: {key: column.values for key, column in read().items()},
    "distinct": lambda: {key: column.unique() for key, column in read().items()},
    "lists": lambda: read().to_dict("list"),
    "records": lambda: read().to_dict("records"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_blank_is_none_whatever_the_type_of_its_column(form):
    t = following(FORMS[form]()).t
    assert (t.name, t.paid) == (("Ann", None, "Cy"), (True, None, False))
    assert (t.kg, t.n, t.day) == ((1.5, None, 2.5), (1, None, 3), DAYS)


@pytest.mark.parametrize("form", FRAMES)
def test_a_frame_with_blanks_is_saved_whole(form, tmp_path):
    save(m := following(FRAMES[form]()), tmp_path / "m.json")
    assert same((opened := load(tmp_path / "m.json")).data, m.data)
    assert opened.t == m.t


def test_a_frame_that_pandas_3_saved_keeps_its_blanks(tmp_path):
    frame = '{"index": [[null], {"range": [0, 2, 1]}, null], "attrs": {"dict": []}, "columns": '
    frame += '[[null], [["str", ["a"]]], null], "values": [["str", ["x", {"float": "nan"}]]]}'
    row = f'{{"name": "data", "value": {{"pandas": {frame}}}}}'
    text = f'{{"format": "definitive", "version": 2, "observables": [{row}]}}'
    (tmp_path / "m.json").write_text(text)
    assert following(load(tmp_path / "m.json").data).t.a == ("x", None)


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series([np.nan, np.nan]),
        pd.Series([pd.NaT, pd.NaT]),
        np.array(["NaT", "NaT"], "m8[ns]"),
        np.ma.masked_all(2),
        [np.float32("nan"), Decimal("NaN")],
    ],
)
def test_a_column_may_be_all_blank(cells):
    assert following({"a": cells}).t.a == (None, None)


def test_the_gap_between_zoned_times_is_true_across_a_change_of_clocks(tmp_path):
    times = pd.date_range("2025-10-25 23:00", periods=4, freq="60min", tz="UTC")
    m = following(pd.DataFrame({"at": times.tz_convert("Europe/London")}))
    m.script.run("t.gap is (at - prev(at, at)) / timedelta(hours=1)\nt.hour is at.hour\nheld = t")
    assert (m.t.gap, m.t.hour) == ((0, 1, 1, 1), (0, 1, 1, 2))
    save(m, tmp_path / "m.json")
    assert same(load(tmp_path / "m.json").held.at, m.t.at)


def test_an_index_that_differs_from_the_column_of_its_name_is_kept():
    t = following(pd.DataFrame({"a": [1, 2]}, index=pd.Index([8, 9], name="a"))).t
    assert (t["a index"], t.a) == ((8, 9), (1, 2))


@pytest.mark.parametrize("dtype", ["float64", "Float64", "Int64"])
def test_what_a_formula_takes_out_of_a_series_is_none_where_it_is_missing(dtype):
    m = scripted("""
        one is data.p[1]
        all is [x for x in data.p]
        pairs is zip(data.p, "abc")
        middle is median([x for x in data.p])
        least is sorted(data.p)[0]
    """)
    m.data = pd.DataFrame({"p": pd.Series([3, None, 1], dtype=dtype)})
    assert (m.one, m.all, m.pairs[1], m.middle) == (None, [3, None, 1], (None, "b"), 2)
    assert isinstance(m.least, Failure)


def test_a_series_whose_labels_are_the_keys_gives_each_row_its_own_value():
    m = following({"who": ["a", "b", "c"]})
    m["t.x"] = pd.Series({"c": 3, "a": 1, "b": 2})
    m["t.y"] = pd.Series({"z": 3, "a": 1, "b": 2})
    assert (m.t.x, m.t.y) == ((1, 2, 3), (3, 1, 2))


def test_the_headings_of_a_pivot_are_made_text():
    frame = read().dropna().pivot_table(index="name", columns="day", values=["kg"])
    assert [*following(frame).t] == ["name", "kg 2031-03-04", "kg 2031-05-06"]


@pytest.mark.parametrize("form", ["as read", "nullable"])
def test_statistics_skip_the_blanks_of_a_series(form):
    m = following(FRAMES[form]())
    m.define("x", "[f(data.kg) for f in [lambda s: sum(s), lambda s: median(s), lambda s: min(s)]]")
    assert m.x == [4, 2, 1.5]
