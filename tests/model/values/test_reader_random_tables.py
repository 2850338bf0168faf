"""Tables that are written in random styles come back whole, and no text crashes the reader."""

import csv
import io
import random
from datetime import date, timedelta

import pytest

from definitive.values._descriptions import Description
from definitive.values._reader.cell.context import Held
from definitive.values._reader.cell.questions import Question
from definitive.values._reader.cell.read import read_cell
from definitive.values._reader.table.paste import Target, read_block
from definitive.values._reader.table.read import read_table

SEEDS = 300
WORDS = ["tea", "Zoë", "Lee, Jo", 'a "big" one', "x; y", "two\nlines", "B1", "a|b", "12 High St"]
DAY_FIRST = ["%d/%m/%Y", "%d.%m.%y", "%d-%m-%Y"]
MONTH_FIRST = ["%m/%d/%Y", "%m/%d/%y"]
EITHER = ["%Y-%m-%d", "%d-%b-%y", "%B %d, %Y", "%a %d %b %Y", "%Y/%m/%d"]


def random_column(rng, length, mark, day_first):
    """Its values, and their texts."""
    sort = rng.choice(["text", "number", "number", "date"])
    if sort == "text":
        values = rng.choices(WORDS, k=length)
        return values, values
    if sort == "date":
        form = rng.choice(EITHER + (DAY_FIRST if day_first else MONTH_FIRST))
        values = [date(2019, 1, 1) + timedelta(rng.randrange(2000)) for _ in range(length)]
        return values, [value.strftime(form) for value in values]
    places, size = rng.randrange(5), 10 ** rng.randrange(1, 8)
    gap = rng.choice(["", " ", "\u00a0", "'", "," if mark == "." else "."])
    unit = rng.choice(["{}", "{}", "{} €", "EUR {}", *["£{}", "${}"] * (mark == ".")])
    minus = rng.choice(["-{}", "({})", "{}-", "\u2212{}"])
    values = [round(rng.uniform(-size / 4, size), places) for _ in range(length)]
    marks = str.maketrans({",": gap, ".": mark})
    texts = [unit.format(f"{abs(value):,.{places}f}".translate(marks)) for value in values]
    return values, [minus.format(t) if v < 0 else t for v, t in zip(values, texts, strict=True)]


def random_table(rng):
    """Its text, its columns, and the true answers to whatever may be asked."""
    mark, day_first, length = rng.choice(".,"), rng.random() < 0.5, rng.randint(1, 12)
    table, columns = {"name": [f"row {n}" for n in range(length)]}, []
    for key in rng.sample(["Sum (£)", "when", "a, b", "x;y", "Größe"], rng.randint(1, 4)):
        values, texts = map(list, random_column(rng, length, mark, day_first))
        for row in rng.sample(range(length), length // 4):
            values[row], texts[row] = None, rng.choice(["", "N/A", " "])
        table[key] = values
        columns.append(texts)
    rows = [list(table), *map(list, zip(table["name"], *columns, strict=True))]
    if rng.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    if rng.random() < 0.3:
        rows.insert(rng.randint(1, 2), rng.choice([[], [""] * len(rows[0])]))
    rows = rng.choice([[], [["Sales report"], []], [["# Made: 1 May"]]]) + rows
    rows += rng.choice([[], [[]], [[], ["Source: the till"]]])
    text = io.StringIO()
    separator = rng.choice("\t;|" + "," * (mark == "."))
    quoting = rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    ending = rng.choice(["\n", "\r\n"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    truths = {"decimal": mark, "day_first": day_first, "year_first": False}
    return text.getvalue(), table, truths | {"leave_out_sums": False}


def read_with(text, truths, **answers):
    try:
        return read_table(text, answers)
    except Question as question:
        if question.keyword not in truths.keys() - answers.keys():
            raise
        return read_with(text, truths, **answers, **{question.keyword: truths[question.keyword]})


def test_a_table_in_any_style_is_read_back_with_true_answers_given_only_when_asked():
    for seed in range(SEEDS):
        text, table, truths = random_table(random.Random(seed))
        read = read_with(text, truths)
        assert {key: column.cells for key, column in read.items()} == table, text


PIECES = [
    *"\n\n\n\t\t,,,;|\"' .-%£(#=\r\0",
    *("1", "0", "12", "200", "1.250", "1,5", "e9", "e-400", "a", "b", "Total", "N/A", "NA", "true"),
    *(
        "1/2/26",
        "13/1/45",
        "2026-01-02",
        " 9:30",
        "Z",
        "Jan",
        "-26",
        " kg",
        "date",
        "46037",
        "sep=",
    ),
]


@pytest.mark.parametrize("held", [None, [1.5, 2], ["a", None], [date(2026, 1, 1)] * 2, [True, 1]])
def test_any_text_is_read_or_refused_and_every_answer_leads_on(held):
    def read(text, answers):
        if held is None:
            return read_table(text, answers)
        targets = [Target(key, key, held, Description()) for key in "abc"]
        return read_block(text, targets, range(1, 2), range(1), answers)

    for seed in range(SEEDS):
        rng = random.Random(seed)
        text, answers = "".join(rng.choices(PIECES, k=rng.randrange(25))), {}
        try:
            for _ in range(30):
                try:
                    read(text, answers)
                    break
                except Question as question:
                    answers[question.keyword] = rng.choice(question.choices)[1]
            else:
                pytest.fail(f"The questions about {text!r} do not end.")
            read_cell(text[:12], Held(held or ()))
        except ValueError as refusal:
            # Ours are sentences, and those that Python raises by accident are not.
            if not str(refusal).endswith("."):
                raise
