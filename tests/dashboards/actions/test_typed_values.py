"""Fields read numbers and dates as people type them."""

from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from definitive.values._reader.cell.dates import read_date
from definitive.values._reader.cell.numbers import read_number
from definitive.values._reader.cell.questions import Question
from definitive_dashboards._views.typed import NOT_READ, read_value

seeded = settings(max_examples=150, derandomize=True, deadline=None, database=None)
CHRISTMAS = date(2026, 12, 25)

NUMBERS = {
    1200: ["1,200", "1 200", "1\u00a0200", "1\u202f200", "1'200", "1\u2019200", "1_200"],
    1200.5: ["1,200.50", "1.200,50", "1 200,5", "1'200.5", "1.200,50 €"],
    120000: ["1,20,000", "\uff11\uff12\uff10\uff0c\uff10\uff10\uff10"],
    1200000: ["1.200.000", "1,200,000"],
    1.2: ["1.200"],
    0.07: ["7%", "7 %", "0,07"],
    0.011: ["1.1%", "1,1%"],
    30: ["£30", "30 €", "$ 30", " +30 ", "030", "\u200e30"],
    -5: ["-$5", "$-5", "\u22125", "(£5)", "£(5)", "(5 €)"],
    -1200: ["(1 200)", "($1,200)"],
    0.5: [".5", "5e-1"],
    5.0: ["5.", "5.0"],
    1000: ["1e3", "1E+3"],
    6e23: ["6e23"],
    0: ["0", "-0", "0e99999999999999999999999"],
    10**30 + 1: [str(10**30 + 1)],
}


@pytest.mark.parametrize(("text", "number"), [(t, n) for n, ts in NUMBERS.items() for t in ts])
def test_a_number_is_read_as_it_is_commonly_written(text, number):
    assert repr(read_number(text)) == repr(read_value(text)) == repr(number)


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,5", 1.5), ("0,25", 0.25), ("0,250", 0.25), ("1234,567", 1234.567), ("(1,200)", -1200)],
)
def test_what_may_be_a_pair_is_a_number_in_a_number_field_and_a_question_elsewhere(text, number):
    assert read_number(text) == number
    with pytest.raises(Question, match="pair") as asked:
        read_value(text)
    assert [read_value(again) for _, again in asked.value.choices] == [number, NOT_READ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Type a number"),
        ("twelve", "digits"),
        ("12 kg", "'kg'"),
        ("2²", "'²'"),
        ("nan", "NaN"),
        ("-inf", "infinity"),
        ("1e999", "too large"),
        ("1e-999", "close to zero"),
        ("9" * 5000, "too long"),
        ("3/4", "calculate"),
        *[(text, "commas") for text in ("1,2,3", "1.2.3", "1, 200", "12 34", "1,200,5")],
        *[(text, "sign") for text in ("--5", "$5%", "1$2", "$5€", "($-5)")],
    ],
)
def test_a_refused_number_is_told_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "number"), [("(30)", -30), ("30-", -30), ("EUR -5", -5), ("£-", 0)]
)
def test_what_accountants_write_is_a_number_only_where_python_has_no_say(text, number):
    assert (read_number(text), read_value(text)) == (number, NOT_READ)


def test_a_year_of_two_digits_is_asked_about_only_if_it_is_far_from_today():
    assert read_date("25/12/26") == read_value("25 Dec 26") == CHRISTMAS
    assert read_date("25 Dec 85").year == 1985
    with pytest.raises(Question, match="25 December 1965 or 25 December 2065"):
        read_date("25/12/65")


@seeded
@given(st.integers() | st.floats(allow_nan=False, allow_infinity=False))
def test_any_number_that_python_writes_is_read_back(number):
    assert read_value(repr(number)) == read_value(f"{number:,}") == number


@pytest.mark.parametrize(
    "text",
    [
        *("2026-12-25", "2026/12/25", "25/12/2026", "12/25/2026", "25.12.2026", "25-12-2026"),
        *("25 Dec 2026", "December 25th, 2026", "25TH OF DECEMBER 2026", "25-dec-2026"),
        *("Dec. 25, 2026", "Friday, 25 December 2026", "2026-W52-5", "2026 Dec 25"),
    ],
)
def test_a_date_is_read_as_it_is_commonly_written(text):
    assert repr(read_date(text)) == repr(read_value(text)) == repr(CHRISTMAS)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2026-12-25T14:30", (14, 30)),
        ("20261225T143005", (14, 30, 5)),
        ("25/12/2026 14:30:05.25", (14, 30, 5, 250000)),
        ("Dec 25, 2026, 2:30 pm", (14, 30)),
        ("25 Dec 2026 at 12AM", (0, 0)),
        ("25 Dec 2026 12:05 p.m.", (12, 5)),
    ],
)
def test_a_time_of_day_makes_a_naive_datetime(text, time):
    assert read_date(text) == read_value(text) == datetime(2026, 12, 25, *time)


@pytest.mark.parametrize("read", [read_date, read_value])
def test_a_day_and_month_that_could_change_places_are_asked_about(read):
    with pytest.raises(Question, match=r"^Does 03/04/2026 mean .*\?") as asked:
        read("03/04/2026")
    assert asked.value.choices == [("3 April 2026", "2026-04-03"), ("4 March 2026", "2026-03-04")]
    assert read("04/04/2026") == date(2026, 4, 4)


@pytest.mark.parametrize("read", [read_date, read_value])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("25 Dec 126", "four digits"),
        ("25 Dec", "year is missing"),
        ("Dec 2026", "day is missing"),
        ("31 February 2026", "February 2026 has no day 31"),
        ("2026-13-01", "no month 13"),
        ("2026-12-25 25:00", "no such time"),
        ("2026-12-25 14:30 pm", "1 to 12"),
        ("2026-12-25 14:30 IST", "time zone"),
        ("Monday 25 Dec 2026", "not a Monday"),
    ],
)
def test_a_wrong_date_is_told_the_cause(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@seeded
@given(st.dates() | st.datetimes())
def test_any_date_that_python_writes_is_read_back(moment):
    assert read_value(str(moment)) == read_date(moment.isoformat()) == moment


def test_true_and_false_are_read_in_any_case():
    assert read_value("TRUE") is True
    assert read_value(" false") is False


@pytest.mark.parametrize(
    "text",
    [
        *("3/4", "(30)", "[1, 200]", "1, 2", '"text"', "a + 1", "blue", "", "None", "(1,5)"),
        *("1,2,3", "100/10/2", "10-5-2", "2026 - 12 - 25", "march-1", "may", "may - 1", "may -1"),
        *("'2^3'", "{1} ^ {2}", "5 % 3", "0x10", "1j", "1.5,2.5", "may, 1", "1, may", "a-b-c"),
    ],
)
def test_anything_else_is_left_to_python(text):
    assert read_value(text) is NOT_READ


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("2^3", ["2 ** 3", "(2 ^ 3)"]),
        ("(a^2)+(b^2)", ["(a ** 2)+(b ** 2)", "((a ^ 2)+(b ^ 2))"]),
        ("1200/12/4", ["1200-12-04", "1200 / 12 / 4"]),
    ],
)
def test_arithmetic_that_may_mean_something_else_is_asked_about(text, meanings):
    with pytest.raises(Question) as asked:
        read_value(text)
    assert [again for _, again in asked.value.choices] == meanings


PIECES = [*"0135,./-^()%$e: ", "03", "12", "200", "2026", "1200", "dec", " 2:30", "pm"]


@settings(seeded, max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.text(max_size=8))
def test_any_text_is_read_refused_or_settled_by_one_question(text):
    for read in (read_number, read_date, read_value):
        try:
            read(text)
        except Question as question:
            for _, again in question.choices:
                read_value(again)
        except ValueError:
            pass
