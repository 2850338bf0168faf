"""Finding the table in a text, however it was saved."""

import pytest

from definitive import LimitError, Model
from definitive.values._reader.cell.questions import Question
from definitive.values._reader.table.read import read_table
from headless_page import Page

PLAIN = "item,count\ntea,2\nbun,5\n"
TABLE = {"item": ("tea", "bun"), "count": (2, 5)}


def made(text, *presses):
    page = Page(Model())
    page.answers(presses, "table", action="from_data", name="t", text=text)
    return {key: tuple(page.model.t[key]) for key in page.model.t}


def asked(text):
    return Page(Model()).refuses("table", action="from_data", name="t", text=text)


@pytest.mark.parametrize(
    "text",
    [
        *(PLAIN.replace(",", mark) for mark in ("\t", ";", "|", ", ", " ; ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", ",\n", ",,\n", "\n\n", "\n , \n")),
        *(top + PLAIN for top in ("\ufeff", "sep=,\n", "Stock\n", "Stock,\n,\n", "Stock\n\n")),
        "# Made on: 1 May, 2026\n# By: me\n" + PLAIN,
        PLAIN + "\nSource: the till\nand the shelves\n",
        f"```csv\n{PLAIN}```\n",
        "sep=:\n" + PLAIN.replace(",", ":"),
        '"item" , "count"\n"tea" ,"2"\n"bun","5"',
        "\t\t\n\tStock\t\n\titem\tcount\n\ttea\t2\n\tbun\t5",
        "item,,count\ntea,,2\nbun,,5",
        "| item | count |\n|:---|---:|\n| tea | 2 |\n| bun | 5 |",
        "Stock\nitem,count\ntea,2\nStock\nitem,count\nbun,5",
    ],
)
def test_each_way_to_save_a_table_gives_that_table(text):
    assert made(text) == TABLE


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ('"Cost; net",boxes\n1,2\n3,4', {"Cost; net": (1, 3), "boxes": (2, 4)}),
        ('a,"b;c"\nx,"y;z"', {"a": ("x",), "b;c": ("y;z",)}),
        ("a, b;c\n1,5;2,5", {"a, b": (1.5,), "c": (2.5,)}),
        ('a,b\n"x\n""y""",z\tz', {"a": ('x\n"y"',), "b": ("z\tz",)}),
        ('a\tb\n"Big" box\t5" nail', {"a": ('"Big" box',), "b": ('5" nail',)}),
        (",town\n0,Aston\n1,Burley", {"column 1": (0, 1), "town": ("Aston", "Burley")}),
        ("a,,c\nx,y,z", {"a": ("x",), "column 2": ("y",), "c": ("z",)}),
        ("#,a\n1,x", {"#": (1,), "a": ("x",)}),
        ("a,2024,2025\nx,1,2", {"a": ("x",), "2024": (1,), "2025": (2,)}),
        ("Day:,2026-05-01\nShop:,12\n\na,b,c\nx,1,2", {"a": ("x",), "b": (1,), "c": (2,)}),
        ("Staff\n\nname,town\nAnn,York", {"name": ("Ann",), "town": ("York",)}),
        (
            "name,note\nAnn,\nBo,late\nCy,",
            {"name": ("Ann", "Bo", "Cy"), "note": (None, "late", None)},
        ),
        ("sum\n1,200.5\n\n80", {"sum": (1200.5, None, 80)}),
        ("note\nhot\nwet, windy\ndry", {"note": ("hot", "wet, windy", "dry")}),
        ("v\n1 150\n2 250", {"v": (1150, 2250)}),
        ("Full name\nAl Wu\nJo Lee", {"Full name": ("Al Wu", "Jo Lee")}),
        ("n\n1\n2\n3", {"n": (1, 2, 3)}),
        ("a, b", {"a": (None,), "b": (None,)}),
    ],
)
def test_what_only_looks_like_a_separator_or_a_title_is_data(text, table):
    assert made(text) == table


@pytest.mark.parametrize(
    ("text", "cause", "press"),
    [
        (PLAIN + "Total,7", "Line 4 ('Total') seems to hold totals", "Leave out the totals"),
        (PLAIN + ",7", "Line 4 seems to hold the totals", "Leave out the totals"),
        (PLAIN.replace("bun", "Subtotal,2\nbun") + "Total,7", "1 more", "Leave out the totals"),
        (PLAIN + "\nprinted on Monday", "Line 5 has only 'printed on Monday'", "Leave it out"),
        (PLAIN.replace("tea", ",boxes\ntea"), "Line 2 has 'boxes'", "Leave it out"),
    ],
)
def test_a_row_that_may_not_be_data_is_asked_about(text, cause, press):
    assert cause in asked(text)
    assert made(text, press) == TABLE


@pytest.mark.parametrize(
    ("text", "press", "table"),
    [
        ("a,b\nShell,2\nTotal,7", "Keep them as data", {"a": ("Shell", "Total"), "b": (2, 7)}),
        ("tea,2\nbun,5", "A row of data", {"column 1": ("tea", "bun"), "column 2": (2, 5)}),
        *[
            (
                f"Al\t{cell}\nBo\t4",
                "A row of data",
                {"column 1": ("Al", "Bo"), "column 2": (None, 4)},
            )
            for cell in ("", "N/A", "-")
        ],
        ("a,1950,2000\nx,1,2", "Headings", {"a": ("x",), "1950": (1,), "2000": (2,)}),
        ("t v\n1 150\n2 250", "Split at the spaces", {"t": (1, 2), "v": (150, 250)}),
        ("Net sum\n1 150\n2 250", "Keep one column", {"Net sum": (1150, 2250)}),
        ("Run\nt v\n1 1,5\n2 2,5", "Split at the spaces", {"t": (1, 2), "v": (1.5, 2.5)}),
        (" a b   v\n x 1   2", "Split at the spaces", {"a b": ("x 1",), "v": (2,)}),
        ("   a  b\n0  1  2", "Split at the spaces", {"column 1": (0,), "a": (1,), "b": (2,)}),
        ("a,0\nx,5", "Headings", {"a": ("x",), "0": (5,)}),
        ("name\nLee, Jo\nWu, Al", "Keep one column", {"name": ("Lee, Jo", "Wu, Al")}),
        ("a,b\nx\ny,2", "Yes, and leave the rest blank", {"a": ("x", "y"), "b": (None, 2)}),
        ("a,a\n1,2", "Call the second a 2", {"a": (1,), "a 2": (2,)}),
        ("Who,Sums,\na,b,c\nx,1,2", "Line 2: 'a, b, c'", {"a": ("x",), "b": (1,), "c": (2,)}),
        (
            "a\t\nx\t\ny\tleft\nz\t",
            "Line 1: 'a'",
            {"a": ("x", "y", "z"), "column 2": (None, "left", None)},
        ),
    ],
)
def test_a_layout_in_doubt_is_as_the_answer_says(text, press, table):
    assert made(text, press) == table


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\nx,1\ny,1,200\nz,3", "Line 3 has 3 values, and the headings have 2. Put quotes"),
        ("a,b,c\nx,1,\ny,1,200,\nz,3,", "Line 3 has 4 values"),
        ('a,b\n"x\ny",1\n\n"z,2\nw,3', "Line 5 has a quote mark that is not closed"),
        ('Stock\n\na,b\n"x\ny",1\nz,2\nw,lots', "b, line 7: 'lots'"),
        ("bolt\tTBC\nnut\t2\npin\t4", "Line 1 has 'bolt, TBC'. Are those headings, or data?"),
        ("Al\nBo\t4\nCy\t5", "could be on line 2 or on line 1"),
        ("Stock\na,b,a\n1,2,3", "Line 2: columns 1 and 3 have the same heading"),
        ("a,b\nx,1\ny,2\n\nc,d,e\nx,1,2", "could be on line 5 or on line 1"),
        ("a,b\nx," + "y" * 200_000, "Line 2 has a value of more than 131,072 characters"),
        (",,\n,,", "neither headings nor rows"),
    ],
    ids=lambda text: text[:40],
)
def test_a_fault_is_given_its_line_and_its_cause(text, cause):
    assert cause in asked(text)


@pytest.mark.parametrize(
    "text",
    ["a,b\n" + "1,2\n" * 2_600_000, "a," * 20_000, "a," * 10_000 + "\nx" * 1_000],
    ids=["long", "wide", "ragged"],
)
def test_a_text_past_the_limits_is_refused(text):
    with pytest.raises(LimitError, match=r"more than [\d,]+ (cells|columns)"):
        read_table(text, {})


@pytest.mark.parametrize(
    "labels",
    [
        ("Sous-total", "Sous-total", "Total général"),
        ("Zwischensumme", "Zwischensumme", "Insgesamt"),
        ("A Ergebnis", "B Ergebnis", "Gesamtergebnis"),
        ("North", "South", "All"),
    ],
)
def test_subtotals_are_known_by_their_labels_or_else_by_their_sums(labels):
    text = "k,n\na,10\nb,5\n{},15\nc,3\nd,4\n{},7\n{},22".format(*labels)
    assert made(text, "Leave out the totals")["n"] == (10, 5, 3, 4)


def test_a_row_that_adds_up_by_chance_is_not_left_out_along_with_the_total():
    text = "k,n\na,5\nb,5\nc,10\nd,20\nTotal,40"
    assert made(text, "Leave out the totals", "Keep them as data")["n"] == (5, 5, 10, 20)


def test_a_question_names_the_keyword_that_answers_it():
    with pytest.raises(Question, match=r"Pass decimal=',' \(2400\) or decimal='.' \(2.4\)"):
        read_table("a;b\nx;2.400", {})
    assert read_table("a;b\nx;2.400", {"decimal": ","})["b"].cells == [2400]
    assert read_table("a,b\n1,x\n2,3\ny,4", {"odd_cells": "blank"})["b"].cells == [None, 3, 4]
