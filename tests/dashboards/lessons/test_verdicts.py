"""What a learner is told, and that the lessons tell the truth."""

import pytest

from definitive_dashboards._lessons.checks import counter_example
from definitive_dashboards._lessons.course import read_course
from definitive_dashboards._lessons.lesson import copy_of
from definitive_dashboards._lessons.parser import read_lesson
from definitive_dashboards._lessons.predictions import is_right_prediction

COURSE = read_course()
RECORD = "proc r : {} {{ if ({} > highest) {} = temperature; }}"


def words_on(lesson, step, script, notation="python"):
    """Lessons and steps count from 1, as on the page."""
    lesson = COURSE[lesson - 1] if isinstance(lesson, int) else lesson
    attempt = lesson.model_at(step - 1)
    attempt.script.run(script, notation=notation)
    return counter_example(lesson.steps[step - 1], lesson.model_at(step - 1), attempt)


@pytest.mark.parametrize(
    ("lesson", "step", "script", "words"),
    [
        (1, 3, "tax is totl / 5", "Nothing is called `totl`. Did you mean `total`?"),
        (1, 3, "tax = totl / 5", "Nothing is called `totl`. Did you mean `total`?"),
        (1, 3, "tax is Total / 5", "Did you mean `total`?"),
        (1, 3, "fifth = totl / 5\ntax is fifth", "Did you mean `total`?"),
        (1, 3, "tax is rond(total / 5)", "Did you mean `round`?"),
        (1, 3, "tax is total * vat", "Nothing is called `vat`."),
        (1, 3, "Tax is total / 5", "There is no `tax` yet. You have `Tax`."),
        (2, 4, "won is true", "Nothing is called `true`. Did you mean `True`?"),
        (2, 4, "won = FALSE", "Did you mean `False`?"),
        (3, 1, "col1 = blue", 'Nothing is called `blue`. Text needs quotes: `"blue"`.'),
        (3, 1, "col1 = bleu", 'needs quotes: `"bleu"`.'),
        (3, 4, 'col4 is green if numsame == 4 else "white"', 'Text needs quotes: `"green"`.'),
        (6, 4, "reply is cont % 4", "Did you mean `count`?"),
        (9, 1, "lenght = 5", "You have `lenght`. Did you mean `length`?"),
    ],
)
def test_a_verdict_names_an_unknown_word_and_the_nearest_known(lesson, step, script, words):
    assert words in words_on(lesson, step, script)


@pytest.mark.parametrize(
    ("lesson", "step", "script", "words"),
    [
        (1, 3, "tax = totl / 5;", "Did you mean `total`?"),
        (2, 4, "won is true;", "Did you mean `1`?"),
        (7, 4, RECORD.format("temprature", "temperature", "highest"), "mean `temperature`?"),
        (7, 4, RECORD.format("temperature", "temp", "highest"), "called `temp`. Did you mean"),
        (7, 4, RECORD.format("temperature", "temperature", "higest"), "assigns `higest`"),
    ],
)
def test_so_does_a_verdict_on_eden(lesson, step, script, words):
    assert words in words_on(lesson, step, script, "eden")


def test_a_slip_that_is_mended_or_beside_the_point_is_not_mentioned():
    assert "called" not in words_on(1, 3, "tax = totl\nother is cont\ntax is total / 4")


def test_an_undefined_value_is_explained_when_the_history_has_gone():
    lesson = COURSE[2]
    attempt = lesson.model_at(0)
    attempt.script.run("col1 = blue")
    words = counter_example(lesson.steps[0], lesson.model_at(0), copy_of(attempt))
    assert "put any text in quotes" in words


def test_a_verdict_does_not_describe_a_model_whose_definition_the_check_overwrote():
    words = words_on(7, 4, "highest is max(28, temperature)")
    assert words.startswith("You have defined `highest`, but here it must hold a value.")
    assert "overwrote your definition of `fan`" in words_on(7, 3, "fan is temperature > limit")
    assert "The check assigns to `count`" in words_on(1, 3, "count is price\ntax is count")


@pytest.mark.parametrize(
    ("lesson", "step", "script", "beginning"),
    [
        (6, 5, "pile = 20", "The machine can be beaten."),
        (6, 5, "pile = 17", "The pile is too small."),
        (6, 5, "pile = 22\nmax_take = 4", "The game is not the same."),
        (6, 5, "pile = 21\nreply is 1", "With `moves = [1]`, the machine takes"),
        (3, 1, 'col1 = "red"', '`col1` is `"red"`'),
        (1, 3, "tax is 20", "With `price = 8` and `count = 2`, "),
    ],
)
def test_a_verdict_begins_with_only_the_inputs_that_matter(lesson, step, script, beginning):
    assert words_on(lesson, step, script).startswith(beginning)


@pytest.mark.parametrize("body", ["n++;", "n += 1;", "n = n + 1;", "bump();"])
def test_an_input_matters_if_it_sets_off_an_action_that_does(body):
    lesson = read_lesson(
        "counting",
        "# A\n## B\n```start\nn = 0\na = 0\nb = 0\n```\n"
        "```check\nfor b in [5]\nfor a in [1, 2, 3]\nrequire n < 3\n```\n```solution\nn = 0\n```",
    )
    script = f"proc bump {{ n++; }} proc other : b {{ m = n; }} proc p : a {{ {body} }}"
    assert words_on(lesson, 1, script, "eden").startswith("With `a = 1`, then `2`, `n < 3`")


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (1, ["on", "Yes", "TRUE", "1.0", "one", "01", "+1"], ["off", "no", "1,000", "", "."]),
        (False, ["off", "no", "false", "0"], ["on", "None"]),
        (2, ["two", "2.", "2,0", "4/2"], ["on", "yes", "2/0", "2.01"]),
        (1250, ["1,250", "1 250", "£1,250.00", "1.25e3"], ["1.250", "12,50"]),
        (-2.5, ["\N{MINUS SIGN}2.5", "-2,5", "-2 1/2", "- 2.50"], ["2.5", "-2"]),
        (10 / 3, ["3.33", "3.333", "10/3"], ["3.3", "3", "3.34"]),
        (0.004, [".004"], ["0.00", "0"]),
        ("on", ["on", '"ON"', "“on”"], ["1", "yes"]),
        (10**400, [str(10**400)], ["1.25"]),
        ([1, 2], ["1, 2", "[1,2]"], ["1.2"]),
    ],
)
def test_a_prediction_is_read_as_people_type_it(value, right, wrong):
    assert [typed for typed in right + wrong if is_right_prediction(typed, value)] == right


@pytest.mark.parametrize("lesson", COURSE[1:3], ids=lambda lesson: lesson.name)
def test_no_panel_is_miscounted_before_the_lesson_on_the_miscount(lesson):
    for number, step in enumerate(lesson.steps):
        before, after = lesson.model_at(number), lesson.model_at(number)
        step.complete(after)
        for game in before, after:
            shared = len(set(game.guess) & set(game.target))
            if game.guess != game.target and game.script.formula("numsame"):
                assert game.nummatch == shared


@pytest.mark.parametrize(("take", "left"), [(1, 3), (2, 3), (3, 1)])
def test_the_machine_plays_from_seven_as_the_hint_says(take, left):
    game = COURSE[5].model_at(1)
    for count in (15, 11, 7):
        game.take(2)
        assert game.count == count
    game.take(take)
    assert game.count == left
