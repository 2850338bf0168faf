"""Any value, wherever it stands, gives a sound workbook, a script that runs, and a CSV."""

import collections
import csv
import datetime as dt
import enum
import io
import zipfile
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bills import scripted
from definitive import LimitError, Model, export, load
from definitive._front import as_csv, exported
from libreoffice import cells_named

pytestmark = pytest.mark.filterwarnings("error")


class Colour(str, enum.Enum):  # noqa: UP042 - its text is not its value
    RED = "red"


Point = collections.namedtuple("Point", "x y")
HELD = [
    *(None, True, 0, -0.0, 10**15 - 1, 0.1 + 0.2, 9e307, np.int8(3), np.float64(2.5), np.True_),
    *("", "#N/A", "a\x01\r\n", "_x0041_", "\U0001f600", "x" * 32_767, np.str_("a")),
    *(dt.date(1900, 3, 1), dt.date.max, dt.timedelta(days=-3)),
]
BEYOND = [
    *(10**15, -(10**400), 1e308, 5e-324, float("inf"), 1j, Decimal("-1.5"), Decimal("1E+999")),
    *(Fraction(-1, 3), "a\0", "\ud800", "\uffff", "x" * 32_768, "\U0001f600" * 20_000, b"a"),
    *(dt.date(1900, 2, 28), dt.datetime(1850, 1, 1, 9), dt.time(9), Colour.RED, object(), len),
    dt.datetime(2026, 1, 1, 9, tzinfo=dt.UTC),
]
OTHERS = [
    *(pd.NaT, pd.NA, float("nan"), np.timedelta64(3, "D"), np.datetime64("NaT", "D")),
    np.float32(0.1),
    *(np.datetime64("2026-01-01"), pd.Timestamp("2250-01-01 09:00"), pd.Timedelta(hours=-3)),
    *(dt.datetime.max, dt.timedelta.max, pd.Period("2026-01"), Decimal("NaN"), Point(1, 2), ...),
    *(np.arange(3), np.array(1), pd.Series([1]), pd.DataFrame(), {1: [dt.date.min]}, {2}, [[]]),
]


def name_of(value):
    return ascii(value)[:20].partition(" at")[0]


def everywhere(value):
    """With a formula that reads it in each place."""
    model = scripted("t is table(n in range(2))\nt.over is n\nu = table({'data': [0, 0]})")
    model["single"], model["listed"] = value, [value, value]
    model["u.data"], model["t.over[1]"] = [value, value], value
    model.script.run(
        "a is single\nb is listed[0]\nu.copy is data\nd is t.over[1]\nbars is chart(u.data, t.n)"
    )
    return model


def sound_book(file):
    with zipfile.ZipFile(file) as parts:
        for name in parts.namelist():
            ElementTree.fromstring(parts.read(name))
    return openpyxl.load_workbook(file, data_only=True)


@pytest.mark.parametrize("value", [*HELD, *BEYOND, *OTHERS], ids=name_of)
def test_any_value_can_be_exported(tmp_path, value):
    model = everywhere(value)
    export(model, tmp_path / "a.xlsx")
    sound_book(tmp_path / "a.xlsx")
    export(model, tmp_path / "a.def")
    assert load(tmp_path / "a.def").t.n == scripted(str(model.script)).t.n == (0, 1)
    assert len([*csv.reader(io.StringIO(as_csv(model.u).decode("utf-8-sig")))]) == 3


@pytest.mark.parametrize("value", [*HELD, *BEYOND], ids=name_of)
def test_one_rule_says_what_is_live_in_a_cell_a_list_and_a_column(tmp_path, value):
    names = {"single", "a", "listed", "b", "u.data", "u.copy", "t.over", "d"}
    is_held = any(value is each for each in HELD)
    not_live = names & export(everywhere(value), tmp_path / "a.xlsx").keys()
    assert not_live == (set() if is_held else names)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (dt.date(1863, 1, 10), "1863-01-10"),
        (dt.datetime(2026, 1, 1, 9, tzinfo=dt.UTC), "2026-01-01 09:00:00+00:00"),
        (dt.time(9, 30), "09:30:00"),
        (Decimal("-1.50"), -1.5),
        (Fraction(1, 4), 0.25),
        (2**64, "18446744073709551616"),
        (pd.NaT, None),
        ({"on": dt.date(1850, 1, 1)}, '{"on": 1850-01-01}'),
    ],
    ids=name_of,
)
def test_what_no_cell_holds_is_shown_as_people_write_it(tmp_path, value, shown):
    export(everywhere(value), tmp_path / "a.xlsx")
    book = sound_book(tmp_path / "a.xlsx")
    assert {cells_named(book, name)[0].value for name in ("single", "u_data", "u_copy")} == {shown}


@pytest.mark.parametrize("text", ["\x01\uffff\ud800", "'\"IFS(", "\U0001f600" * 99, "=1", "ª²"])
def test_any_text_may_name_or_describe_something(tmp_path, text):
    model = scripted("x = 1\nt is table(n in range(2))\ny is t.n[1] + x\nc is chart(t.n, t.n)")
    model[text if text.isprintable() else "other"] = 2
    for name in "x", "t", "t.n", "c":
        model.script.describe(name, label=text, doc=text, format=text + "{:+.1f}")
    model.script.describe("x", bounds=(0, 5))
    assert export(model, tmp_path / "a.xlsx") == {}
    assert cells_named(sound_book(tmp_path / "a.xlsx"), "y")[0].value == 2


def test_a_csv_writes_every_kind_of_number_as_a_number():
    model = Model()
    numbers = [Decimal("-1.50"), Fraction(-1, 4), np.float32(-0.5), -(2**64), -float("inf"), None]
    model["data"] = {"n": numbers}
    model.define("t", "table(data)")
    assert as_csv(model.t).decode("utf-8-sig").split()[1:] == [
        *("-1.50", "-0.25", "-0.5", "-18446744073709551616", '"\'-inf"', '""')
    ]


@pytest.mark.parametrize("form", ["{:,}", "{:d}", "{:,d}", "£{:,.3}", "{:,g}", "{:n}"])
def test_a_format_hides_no_decimals(tmp_path, form):
    model = scripted(f"price = 0.4\ncount = 4\nt = table({{'x': [1, 0.4]}})\ncard = {10**14 + 1}")
    for name in "price", "count", "t.x":
        model.script.describe(name, format=form)
    export(model, tmp_path / "a.xlsx")
    book = sound_book(tmp_path / "a.xlsx")
    price, count, x, card = (cells_named(book, n)[0] for n in ("price", "count", "t_x", "card"))
    rules = [r for area in book["Model"].conditional_formatting for r in area.rules]
    typed = [r.dxf.numFmt.formatCode for r in rules if r.formula[0].startswith(count.coordinate)]
    for code in price.number_format, x.number_format, [*typed, count.number_format][0]:
        assert code == "General" or ".0##" in code
    assert card.number_format == "0"


def test_in_a_mixed_column_only_the_dates_look_like_dates(tmp_path):
    model = scripted(
        "t = table({'x': [5, date(2026, 1, 2), datetime.datetime(2026, 1, 2, 3, 4, 5)]})"
    )
    export(model, tmp_path / "a.xlsx")
    assert [each.number_format for each in cells_named(sound_book(tmp_path / "a.xlsx"), "t_x")] == [
        *("General", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
    ]


def test_there_are_no_more_formats_than_excel_can_load(tmp_path):
    model = scripted(
        "".join(f"x{n} = 1\ndescribe(x{n}, format='{{:d}} of {n}')\n" for n in range(300))
    )
    export(model, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as parts:
        styles = parts.read("xl/styles.xml").decode()
    assert styles.partition("</numFmts>")[0].count("<numFmt ") <= 206


def test_functions_that_double_at_each_step_are_given_up(tmp_path):
    steps = (f"f{n}(x) is f{n - 1}(x) if x > 5 else f{n - 1}(x + 1)\n" for n in range(1, 30))
    model = scripted("a = 1\nf0(x) is x + a\n" + "".join(steps) + "y is f29(9)\nz is f2(a)")
    assert export(model, tmp_path / "a.xlsx") == {
        "y": "Its formula would be too long for a spreadsheet."
    }


def test_a_value_that_is_vast_when_written_out_is_reported(tmp_path):
    model, doubled = scripted("n is len(vast) + len(numbers[:2])"), [0]
    for _ in range(60):
        doubled = [doubled, doubled]
    model["numbers"] = range(10**30)
    model.define("vast", lambda _: doubled)
    for ending in ".xlsx", ".def":
        assert {"vast", "numbers"} <= export(model, tmp_path / f"a{ending}").keys()


def test_a_workbook_is_held_to_the_limit_on_memory(tmp_path):
    model = scripted("a = 1.5\nt is table(n in range(10000))\nt.x is round(round(a * n, 2), 1)")
    model.script.limits.memory = 5_000_000
    with pytest.raises(LimitError, match=r"raise model\.script\.limits\.memory"):
        export(model, tmp_path / "a.xlsx")
    model["frame"] = pd.DataFrame({"n": range(20_000)})
    with pytest.raises(LimitError, match="up to 30,000"):
        exported(model, ".xlsx", 30_000)
