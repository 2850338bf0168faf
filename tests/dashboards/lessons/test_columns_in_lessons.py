"""Checks that compare columns, and the slips that teachers and learners make in tables."""

import keyword
import re
import warnings

import pytest

from definitive import ScriptError
from definitive_dashboards._lessons.course import SHIPPED, read_course
from definitive_dashboards._lessons.session import LessonSession

SAVINGS = next(lesson for lesson in read_course() if lesson.name == "10-savings")
RIGHT = "plan.so_far is prev(so_far, 0) + paid\n"
SHOPPING = """\
# Shopping
```start
items = table({"price": [2, 3], "count": [5, 1]})
```
## Each line
Define `items.cost`.
```check
for items.count[0] in [4, 7]
compare COMPARED
require items.cost[1] == 3
```
```solution
items.cost is price * count
```
"""


def verdict(lesson, number, script):
    session = LessonSession(lesson)
    session.carry_out({"do": "step", "number": number})
    assert "error" not in session.carry_out({"do": "run", "text": script})
    return session.carry_out({"do": "check"})["words"]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("plan.so_far is year * deposit", "`plan.so_far[2]` is `900`, but it should be `600`."),
        ("so_far is sum(plan.paid)", "You have `so_far`. Did you mean `plan.so_far`?"),
        ("plan.so_far is prev(sofar, 0) + paid", "called `sofar`. Did you mean `so_far`?"),
        ("plan.so_far is prev(so_far, 0) + plan.payd[0]", "Did you mean `plan.paid`?"),
        ("plan.so_far is so_far + paid", "For the row above, write `prev(so_far, 0)`."),
        ("plan.so_far is plan.paid[9]", "The cause: there is no row 9"),
        (RIGHT + "plan.so_far[1] = 4", "That cell has been typed over."),
        (RIGHT + "plan is table(year in range(3))", "has 3 rows, but it should have 6."),
        (RIGHT + "plan.paid is 3", "You have changed `plan.paid`"),
    ],
)
def test_a_wrong_column_is_told_by_its_first_wrong_cell_and_the_likely_cause(script, words):
    assert words in verdict(SAVINGS, 2, script)


def test_prev_outside_a_table_is_refused_with_the_column_that_was_meant():
    session = LessonSession(SAVINGS)
    session.carry_out({"do": "step", "number": 2})
    reply = session.carry_out({"do": "run", "text": RIGHT.removeprefix("plan.")})
    assert reply["error"].endswith("define a column: plan.so_far is ...")


def test_cells_that_a_learner_played_with_are_put_back_for_the_check():
    assert verdict(SAVINGS, 2, RIGHT + "plan.paid[1] = 4\nplan.paid[2] = 7") == ""


@pytest.mark.parametrize("compared", ["items.cost", "items", "items.cost[0]"])
def test_a_check_varies_a_cell_and_compares_a_column_a_table_or_a_cell(tmp_path, compared):
    (tmp_path / "shop.md").write_text(SHOPPING.replace("COMPARED", compared))
    [lesson] = read_course(tmp_path)
    assert verdict(lesson, 0, "items.price[0] = 9\nitems.cost is count * price") == ""
    assert verdict(lesson, 0, "items.cost is count + price").startswith(
        "With `items.count[0] = 4`, `items.cost[0]` is `6`, but it should be `8`."
    )
    assert "There is no `items.cost` yet." in verdict(lesson, 0, "x = 1")


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("COMPARED", "items.cost[2]", 9, "There is no cell items.cost[2]."),
        ("COMPARED\nrequire items.cost", "items\nrequire items.cots", 10, "mean items.cost?"),
    ],
)
def test_a_wrong_cell_or_column_in_a_check_is_named(tmp_path, old, new, line, message):
    (tmp_path / "shop.md").write_text(SHOPPING.replace(old, new))
    with pytest.raises(ScriptError, match=re.escape(message)) as refusal:
        read_course(tmp_path)
    assert refusal.value.line == line


def slips_in(text):
    """The text with each word of its blocks misspelt in turn, and the line of that word."""
    for block in re.finditer(r"^```.*?^```$", text, re.MULTILINE | re.DOTALL):
        for word in re.compile(r"\w{3,}").finditer(text, *block.span()):
            # Nothing reads `year`, so it is as good by another name.
            if word[0] != "year" and word[0][0].isalpha() and not keyword.iskeyword(word[0]):
                end = word.end()
                yield text[:end] + text[end - 1 :], text.count("\n", 0, end) + 1


@pytest.mark.parametrize("name", ["10-savings", "11-pebbles-by-table", "12-what-if"])
def test_every_misspelt_word_in_a_lesson_with_tables_is_reported_at_its_line(tmp_path, name):
    slips = list(slips_in((SHIPPED / f"{name}.md").read_text()))
    assert len(slips) > 50
    for text, line in slips:
        (tmp_path / "lesson.md").write_text(text)
        with warnings.catch_warnings(record=True) as doubts:
            warnings.simplefilter("always")
            try:
                read_course(tmp_path)
                lines = [doubt.lineno for doubt in doubts]
            except ScriptError as refusal:
                lines = [refusal.line]
        assert line in lines, text.split("\n")[line - 1]
