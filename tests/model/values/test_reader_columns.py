"""What a column of pasted text becomes, and what is asked where that is in doubt."""

from datetime import UTC, date, datetime, timedelta

import pytest

from definitive import Model
from headless_page import Page

THIS_YEAR = date.today().year


def block(cells, heading="v"):
    return f"k\t{heading}\n" + "".join(f"r{n}\t{c}\n" for n, c in enumerate(cells.split("|")))


def made(text, *presses):
    page = Page(Model())
    page.answers(presses, "table", action="from_data", name="t", text=text)
    return page


def asked(text):
    return Page(Model()).refuses("table", action="from_data", name="t", text=text)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1.250,50|2.400|98,25", [1250.5, 2400, 98.25]),
        ("1,250.50|2,400|3.125", [1250.5, 2400, 3.125]),
        ("0.125|2.400", [0.125, 2.4]),
        ("1.200.000|2.400", [1200000, 2400]),
        ("4,200|(2,300)|(500)", [4200, -2300, -500]),
        ("£1,250|£-| £ -   |(£3)|-£4|£5-", [1250, 0, 0, -3, -4, -5]),
        ("1\u202f200,5|1'200|\u22123|300-", [1200.5, 1200, -3, -300]),
        ("1,20,000|1e-05|2.400E+03", [120000, 0.00001, 2400.0]),
        ("31.5||N/A|#N/A|NULL|NA|NaN|None|-|\u2014", [31.5, *[None] * 9]),
        ("GB|NA|None|-|N/A|", ["GB", "NA", "None", "-", None, None]),
        ("12.\u2013|1'200.-|5.50|\u2013.50|-3.--|4.50-", [12, 1200, 5.5, 0.5, -3, -4.5]),
        ("12,-|1.200,-|4,- €", [12, 1200, 4]),
        ("Fr. 12.50|Fr. 1'200.00", [12.5, 1200.0]),
        ("15.01.26|16.01.26", [date(2026, 1, 15), date(2026, 1, 16)]),
        (
            "15/01/2026 14h30|15.01.2026 14:30 Uhr|Thu Jan 15 14:30:00 2026",
            [datetime(2026, 1, 15, 14, 30)] * 3,
        ),
        ("TRUE|false|-", [True, False, None]),
        ("01234|90210|10001", ["01234", "90210", "10001"]),
        ("+447700900123|+447700900456", ["+447700900123", "+447700900456"]),
        ("'12|=\"007\"|'tis|'=1", ["12", "007", "'tis", "=1"]),
        ("cafe\u0301|a\u00a0b|\u200bc ", ["café", "a b", "c"]),
        *[
            (cells, cells.split("|"))
            for cells in (
                *("A7|12E3|B1", "1.2.10|1.3.0|2.0.1", "20-00-00|20-11-45|40-47-84", "3-4|2-1"),
                *("2010-11|2011-12", "09:30|10:15", "1st|2nd|3rd", "12A|14B", "May|June"),
                *("192.168.100.101|192.168.100.102", "10.0.0.1|172.217.169.206"),
            )
        ],
        ("15-Jan-26|3 February 85|NaT", [date(2026, 1, 15), date(1985, 2, 3), None]),
        ("03/04/26|25/12/26", [date(2026, 4, 3), date(2026, 12, 25)]),
        ("3/4/2026|12/25/2026", [date(2026, 3, 4), date(2026, 12, 25)]),
        ("31/12/23|31/12/24", [date(2023, 12, 31), date(2024, 12, 31)]),
        ("Jan-26|Feb-26", [date(2026, 1, 1), date(2026, 2, 1)]),
        ("Jan 2026|2026-02|03/2026", [date(2026, n, 1) for n in (1, 2, 3)]),
        ("2026-01-02|1/13/26 2:30 pm", [datetime(2026, 1, 2), datetime(2026, 1, 13, 14, 30)]),
        ("2026-01-02T09:00Z|2 Jan 2026 10:00 +0100", [datetime(2026, 1, 2, 9, tzinfo=UTC)] * 2),
    ],
)
def test_a_column_that_settles_itself_is_read_with_no_question(cells, values):
    found = list(made(block(cells)).model.t.v)
    assert (found, list(map(type, found))) == (values, list(map(type, values)))


@pytest.mark.parametrize(
    ("cells", "cause", "press", "values"),
    [
        ("35|2.400", "line 3: '2.400' could be 2400 or 2.4", "2400", [35, 2400]),
        ("35|2.400", "line 3", "2.4", [35, 2.4]),
        ("1,250|2,375", "line 2", "1.25", [1.25, 2.375]),
        ("$1.200|$35", "line 2", "1200", [1200, 35]),
        ("1,5|2.5|1.200", "both decimal points and decimal commas", "1200", [1.5, 2.5, 1200]),
        ("1|about 2|3", "v, line 3: 'about 2' is not a number", "Leave it blank", [1, None, 3]),
        ("1|#DIV/0!|3", "'#DIV/0!'", "Keep the column as text", ["1", "#DIV/0!", "3"]),
        ("1|inf|x|3", "1 more", "Leave those blank", [1, None, None, 3]),
        ("true|maybe|false", "'maybe'", "Leave it blank", [True, None, False]),
        ("$5|£6", "line 3: '£6' is in another unit", "Read the numbers with no units", [5, 6]),
        ("5%|30|0", "'30' has no % sign", "30%", [0.05, 0.3, 0]),
        ("5%|0.3", "'0.3' has no % sign", "30%", [0.05, 0.3]),
        ("120|08|1300", "'08' begins with 0", "Read numbers", [120, 8, 1300]),
        ("12 kg|5.5 kg", "has kg after", "Read numbers, in kg", [12, 5.5]),
        ("12 kg|300 g", "all in one unit", "Keep the column as text", ["12 kg", "300 g"]),
        ("3/4/26", "3 April 2026 or 4 March 2026", "4 March 2026", [date(2026, 3, 4)]),
        ("13/1/65", "1965 or in 2065", "1965", [date(1965, 1, 13)]),
        ("Jan 15", "lacks its year", "January 2015", [date(2015, 1, 1)]),
        ("15-Jan|16-Jan", "The year is missing", "Keep the column as text", ["15-Jan", "16-Jan"]),
        ("31/2/2026|13/1/2026", "has no day 31", "Leave it blank", [None, date(2026, 1, 13)]),
        ("20260115", "could be a date", "Read dates", [date(2026, 1, 15)]),
        (
            "24/01/15|24/02/03",
            "begin or end with its year",
            "The year is 24",
            [date(2024, 1, 15), date(2024, 2, 3)],
        ),
        ("01.2026|10.2026", "could be a date", "Read dates", [date(2026, n, 1) for n in (1, 10)]),
        ("15-01-26", "a date, or a code", "Read dates", [date(2026, 1, 15)]),
        *[
            (cells, "could be a", "Keep the column as text", cells.split("|"))
            for cells in ("20-11-09|20-11-09", "1.2.10|1.3.11|2.14.12", "1.9|1.10")
        ],
        ("21.5 mmol/L|3 mmol/L", "has mmol/L after", "Read numbers, in mmol/L", [21.5, 3]),
        ("21.5°C|\u22123.0°C", "has °C after", "Read numbers, in °C", [21.5, -3]),
        ("23.50 DR|1,100.00 CR|0", "line 2: '23.50 DR'", "DR", [-23.5, 1100, 0]),
        ("23.50|100.00CR", "a debit or a credit", "CR", [23.5, -100]),
        (
            "13/1/2026|1/13/2026|1/2/2026",
            "the day first, and some the month",
            "1 February 2026",
            [date(2026, 1, 13), date(2026, 1, 13), date(2026, 2, 1)],
        ),
        (
            "2026-01-02 09:00Z|2026-01-02 10:00",
            "has a time zone",
            "Drop the zones",
            [datetime(2026, 1, 2, 9), datetime(2026, 1, 2, 10)],
        ),
    ],
)
def test_a_column_in_doubt_is_asked_about(cells, cause, press, values):
    assert cause in asked(block(cells))
    assert list(made(block(cells), press).model.t.v) == values


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("v;w\n2.400;1,5", 2400),
        ("v\tw\n2.400\t0.5", 2.4),
        ("v\tw\n2.400\t$1.50", 2.4),
        ("v;w\n02.01.2026;-1.200,00", date(2026, 1, 2)),
        ("v,w\n2.400,x", 2.4),
        ('v,w\n"2,400",x', 2400),
        ('v,w\n2.400,"1,5"', 2400),
        ("v\tw\n$2,400\tx", 2400),
        ("v\tw\n03/04/2026\t12/25/2026", date(2026, 3, 4)),
    ],
)
def test_the_rest_of_the_table_settles_a_column_that_does_not_settle_itself(text, value):
    assert made(text).model.t.v == (value,)


@pytest.mark.parametrize("separator", "\t;")
@pytest.mark.parametrize("labels", ["1. 2.", "1.1 1.2", "14.30 9.15", "4000.10 4000.20"])
def test_the_points_in_a_column_of_labels_do_not_settle_another_column(labels, separator):
    text = "Pos;v\n{};1.200\n{};850".format(*labels.split()).replace(";", separator)
    assert made(text, "1200").model.t.v == (1200, 850)


def test_an_answer_never_overrules_a_column_that_settles_itself():
    text = (
        "a;b;c;d;e;f\n0.5;1,5;1.250;1/13/2026;13/1/2026;1/2/2026\n2.400;2.400;3;1/2/2026;1/2/2026;"
    )
    table = made(text, "1250", "2 January 2026").model.t
    assert (table.a[1], table.b[1], table.c[0]) == (2.4, 2400, 1250)
    assert (table.d[1].month, table.e[1].month, table.f[0].month) == (1, 2, 1)


def test_each_column_with_odd_cells_has_its_own_answer():
    table = made("a,b\n1,1\n2,x\ny,3", "Leave it blank", "Keep the column as text").model.t
    assert (table.a, table.b) == ((1, 2, None), ("1", "x", "3"))


def test_one_odd_cell_is_found_among_thousands():
    cells = "|".join("l2" if n == 4321 else str(n) for n in range(5000))
    assert "v, line 4,323: 'l2'" in asked(block(cells))


@pytest.mark.parametrize(
    "years",
    [range(THIS_YEAR - 1, THIS_YEAR + 30), range(THIS_YEAR - 80, 2005, 3), [THIS_YEAR + 5]],
    ids=["the payments of a loan", "births", "a date that is due"],
)
def test_the_column_settles_the_century(years):
    cells = "|".join(f"15 Jan {year % 100:02}" for year in years)
    assert [day.year for day in made(block(cells)).model.t.v] == list(years)


def test_births_that_come_near_to_next_year_are_not_put_in_the_future():
    years = [THIS_YEAR - 98, 1975, 1990]
    page = made(block("|".join(f"15 Jan {year % 100}" for year in years)), str(years[0]))
    assert [day.year for day in page.model.t.v] == years


def test_a_count_of_days_is_offered_as_a_date_if_its_heading_or_its_range_suggests_one():
    today = (date.today() - date(1899, 12, 30)).days
    recent = [today - today % 10 - n for n in (1, 32, 63)]
    assert "could be a date" in asked(block("|".join(map(str, recent))))
    assert list(made(block("|".join(map(str, recent)), "Salary")).model.t.Salary) == recent
    assert made(block("45000|46500|47250")).model.t.v == (45000, 46500, 47250)
    days = made(block("46037|46038.5", "Order date"), "Read dates").model.t["Order date"]
    assert days == (datetime(2026, 1, 15), datetime(2026, 1, 15) + timedelta(hours=36))


@pytest.mark.parametrize(
    ("cells", "shown"),
    [
        ("£1,200.5|£8|£-", ["£1,200.5", "£8.0", "£0.0"]),
        ("$1200|8.25", ["$1,200.00", "$8.25"]),
        ("1.200,50 €|3 €", ["1,200.50 €", "3.00 €"]),
        ("CHF 1'200|CHF 5", ["CHF 1,200", "CHF 5"]),
        ("20%|7,5%", ["20.0%", "7.5%"]),
        ("Jan-26|Feb-26", ["Jan 2026", "Feb 2026"]),
    ],
)
def test_a_column_keeps_the_format_that_it_was_written_in(cells, shown):
    assert [cell[-1] for cell in made(block(cells)).display("t")["grid"]["cells"][1]] == shown
