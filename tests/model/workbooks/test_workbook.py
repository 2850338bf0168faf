"""What is in an exported workbook, and what is reported."""

import datetime as dt
import zipfile
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import param
import pytest

from bills import scripted
from definitive import DefinitiveError, Is, Model, definition, export, save
from definitive._workbooks.formats import number_format
from definitive._workbooks.names import Namer
from definitive.games import Mastermind, Wordgame
from definitive_dashboards._examples.waterworks import Waterworks
from libreoffice import cells_named


@pytest.fixture
def file(tmp_path):
    return tmp_path / "model.xlsx"


def book_of(model, file, **options):
    export(model, file)
    with zipfile.ZipFile(file) as parts:
        for name in parts.namelist():
            ElementTree.fromstring(parts.read(name))
    return openpyxl.load_workbook(file, **options)


def cell(book, name):
    return cells_named(book, name)[0]


def test_inputs_have_labels_formats_and_bounds_and_formulas_use_names(file):
    model = scripted(
        "rate = 0.05\ndescribe(rate, label='Interest', format='{:.1%}', bounds=(0, 0.2))\n"
        "size = 'a, b'\ndescribe(size, choices=['a, b', 'c'])\ndue is 100 * (1 + rate)"
    )
    book = book_of(model, file)
    rate = cell(book, "rate")
    assert (rate.offset(0, -1).value, rate.value, rate.number_format) == ("Interest", 0.05, "0.0%")
    bounds, menu = book["Model"].data_validations.dataValidation
    assert (bounds.formula1, bounds.formula2, menu.formula1) == ("0", "0.2", "'Lists'!$A$3:$A$4")
    assert cell(book, "due").value == "=100*(1+rate)"
    assert cell(book_of(model, file, data_only=True), "due").value == 105


def test_a_table_is_filled_down_with_its_override_marked_and_its_chart_is_native(file):
    model = scripted(
        "t is table(n in range(4))\nt.sum is prev(sum, 0) + n\nt.sum[2] = 9\nc is chart(t.n, t.sum)"
    )
    book = book_of(model, file)
    sums = cells_named(book, "t_sum")
    assert [each.value for each in sums] == ["=A3", "=B3+A4", 9, "=B5+A6"]
    assert [bool(each.comment) for each in sums] == [False, False, True, False]
    assert book["Model"]._charts[0].series[0].yVal.numRef.f == "'t'!$B$3:$B$6"


def test_what_is_not_live_is_marked_and_so_is_all_that_reads_it(file):
    class Shop(Model):
        price = param.Number(2)
        after = Is("tripled + 1")
        more = Is("fixed + price")

        @definition
        def tripled(self):
            return self.price * 3

        @definition
        def fixed(self):
            return 7

    shop = Shop()
    shop.script.run("%eden\nn = 0; proc count : price { n++; } half is price / 2;\n%python\nm is n")
    assert export(shop, file) == {
        "tripled": "It is a method in Python.",
        "fixed": "It is a method in Python.",
        "after": "It reads tripled, which is not live.",
        "count": "It is an EDEN action.",
        "half": "It is written in EDEN.",
        "n": "An EDEN action may set it.",
        "m": "It reads n, which is not live.",
    }
    book = openpyxl.load_workbook(file)
    assert (cell(book, "after").value, cell(book, "more").value) == (7, "=fixed+price")
    assert cell(book, "after").offset(0, 2).value.startswith("Not live. It reads tripled")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("s < 'b'", "another order"),
        ("str(a / 2)", "writes numbers its own way"),
        ("(a * 1103515245 * 1103515245) % 7", "15 digits"),
        ("2 ** 100 + a", "cannot hold 12676"),
        ("sorted([a, 2])", "match for sorted()"),
        ("[k for k in range(a)]", "set length"),
        ("missing + a", "reads missing"),
        ("(a**40 + 1) - a**40", "15 digits"),
        ("a**40 + 1 == a**40", "15 digits"),
        ("len(str(a**40))", "15 digits"),
        ("f'{a * 1e14:.2f}'", "15 digits"),
        ("date(1847 + a, 1, 1).weekday()", "March 1900"),
        ("(date(1901, 1, 1) - timedelta(days=a * 999)).year", "March 1900"),
        ("len(s * 40000)", "32,767"),
        ("len(s + '\U0001f600')", "two characters"),
        ("(s + 'ß').upper()", "case of ß"),
        ("date(2026, 1, 1) if a else 0", "date or a number"),
        ("sin(a * 1e9)", "angle"),
        ("[a, 1 / (a - 3)][0]", "pass over"),
        ("sum([a] + (1,))", "different kinds"),
        ("+".join(["(" + "+".join("a" * 50) + ")"] * 50), "too long"),
        (
            "len(" + " + ".join(f"s * {n}" for n in range(100)) + " + '" + "x" * 8000 + "')",
            "too long",
        ),
        (" ".join(f"{n} if a == {n} else" for n in range(70)) + " 0", "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_formula_that_could_give_another_answer_is_not_written(file, formula, words):
    assert words in export(scripted(f"a = 3\ns = 'x'\nr_ is {formula}"), file)["r_"]


@pytest.mark.parametrize("text", ["=1+1", "{=x}", "<r>a</r>", "http://a.b", "007", "a\x01b"])
def test_text_stays_text(file, text):
    model = scripted("t = table({'x': ['']})\nbars is chart([1], [2], kind='bar')\nnote = ''")
    model["note"] = model["t.x[0]"] = text
    for name in "note", "t.x", "t", "bars":
        model.script.describe(name, label=text, doc=text)
    book = book_of(model, file)
    cells = [each for sheet in book for row in sheet.iter_rows() for each in row]
    assert {each.data_type for each in cells} <= {"s", "n"}
    assert not any(each.hyperlink for each in cells)
    assert cell(book, "note").value.replace("_x0001_", "\x01") == text


def test_values_that_no_cell_holds_are_shown_and_reported(file):
    model = scripted("old = date(1850, 1, 1)\nnone = []\nbad is 1 / 0\nt is table(n in missing)")
    model["frame"] = pd.DataFrame({"when": [dt.datetime(2026, 1, 2, 3)], "n": [float("nan")]})
    assert {"old", "none", "frame", "missing"} <= set(export(model, file))
    book = book_of(model, file, data_only=True)
    assert (cell(book, "bad").value, book["Frame"]["A3"].value.hour) == ("#DIV/0!", 3)


@pytest.mark.parametrize("ending", [".xlsx", ".def"])
def test_a_hidden_secret_is_not_exported(tmp_path, ending):
    word, code = Wordgame(target="quiz"), Mastermind(letters=26, secret="quiz")
    word["hidden"] = True
    word.script.run("loud is target.upper()")
    for game, secret in (word, "target"), (code, "secret"):
        file = tmp_path / f"game{ending}"
        assert secret in export(game, file)
        if ending == ".xlsx":
            with zipfile.ZipFile(file) as parts:
                data = b"".join(map(parts.read, parts.namelist()))
        else:
            data = file.read_bytes()
        assert b"quiz" not in data.lower()


def test_names_and_titles_differ_in_more_than_case():
    names, titles = Namer(), Namer("History")
    assert [*map(names.name, ["a11", "r", "true", "Rate", "rate", "t.unit price", "2nd"])] == [
        *("_a11", "_r", "_true", "Rate", "rate_2", "t_unit_price", "_2nd")
    ]
    assert [*map(titles.title, ["history", "a/b" * 20, "A/B" * 20, "[]"])] == [
        *("history 2", ("a b" * 11)[:31], ("A B" * 11)[:29].strip() + " 2", "Table")
    ]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("£{:,.2f} a month", '"£"#,##0.00" a month"'),
        ("{:+.1%}", "+0.0%;-0.0%"),
        ('{:d}"', '0\\"'),
        ("{} kg", 'General" kg"'),
        ("{:%-d %b %Y}", 'd" "mmm" "yyyy'),
        ("{:%b, %H:%M}", 'mmm", "hh":"mm'),
        ("{:%b, minute %M}", "yyyy-mm-dd"),
        ("{:05d}", "00000"),
    ],
)
def test_a_format(form, expected):
    assert number_format(form, is_dated="%b" in form) == expected


def test_a_script_stands_without_its_class(tmp_path):
    works, file = Waterworks(), tmp_path / "works.def"
    assert set(export(works, file)) == {"upper.dry_weeks", "lower.dry_weeks"}
    copy = scripted(file.read_text())
    works["upper.draw"] = copy["upper_draw"] = 10
    assert copy.supplied == works.supplied
    with pytest.raises(ValueError, match="from 0 to 200"):
        copy["rain"] = 201


def test_a_script_holds_a_dataframe_as_a_table(tmp_path):
    model = scripted("t is table(sales)\nt.twice is n * 2\ntotal is sum(t.twice)")
    model["sales"] = pd.DataFrame({"n": [1, 2]})
    assert export(model, tmp_path / "a.def") == {}
    assert scripted((tmp_path / "a.def").read_text()).total == 6


def test_a_blank_is_an_empty_cell_and_what_reads_it_is_plain(file):
    model = scripted("t = table({'x': [1, None]})\nt.y is x or 0\ntotal is sum(t.x)")
    assert export(model, file) == {}
    book = openpyxl.load_workbook(file)
    assert [each.value for each in cells_named(book, "t_x")] == [1, None]
    assert (cell(book, "t_y").value, cell(book, "total").value) == ('=IF(A3="",0,A3)', "=SUM(t_x)")


def test_a_charts_axes_have_their_columns_formats(file):
    model = scripted("t = table({'on': [date(2026, 1, 1)], 'n': [2]})\nc is chart(t.on, t.n)")
    [chart] = book_of(model, file)["Model"]._charts
    assert (chart.x_axis.numFmt.formatCode, chart.y_axis.numFmt.formatCode) == (
        "yyyy-mm-dd",
        "General",
    )


def test_a_wrong_call_says_how_to_mend_it_and_writes_nothing(tmp_path, file):
    with pytest.raises(DefinitiveError, match=r"must end in \.xlsx"):
        export(Model(), tmp_path / "a.xls")
    with pytest.raises(TypeError, match="a model and then a path"):
        export(file, Model())
    assert list(tmp_path.iterdir()) == []
    with pytest.warns(UserWarning, match="written JSON"):
        save(Model(), file)
