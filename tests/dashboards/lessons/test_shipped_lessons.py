"""Every step of every lesson that comes with Definitive, asked as the page asks."""

import shutil

import pytest

from definitive._files import saved_text
from definitive_dashboards._lessons.course import SHIPPED, read_course
from definitive_dashboards._lessons.session import LessonSession
from lesson_answers import ANSWERS

COURSE = {lesson.name: lesson for lesson in read_course()}
STEPS = [(name, n) for name, lesson in COURSE.items() for n in range(len(lesson.steps))]
CHECKS = [(name, n) for name, n in STEPS if COURSE[name].steps[n].kind == "check"]


def ask(session, request, **details):
    reply = session.carry_out({"do": request, **details})
    assert "error" not in reply
    return reply


def session_at(name, number):
    session = LessonSession(COURSE[name])
    ask(session, "step", number=number)
    return session


def verdict(session, answer):
    if isinstance(answer, list):
        return ask(session, "predict", answers=answer)
    if isinstance(answer, int):
        return [ask(session, "advance") for _ in range(answer)][-1]
    ask(session, "run", text=answer)
    return ask(session, "check")


def test_the_lessons_pass_the_trial_that_a_teachers_must(tmp_path):
    copy = shutil.copytree(SHIPPED, tmp_path / "lessons")
    assert {each.name: len(each.steps) for each in read_course(copy)} == {
        name: len(answers) for name, answers in ANSWERS.items()
    }


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_right_answer_passes_and_plausible_wrong_ones_do_not(name, number):
    right, *wrong = ANSWERS[name][number]
    assert verdict(session_at(name, number), right)["right"]
    assert wrong
    for answer in wrong:
        reply = verdict(session_at(name, number), answer)
        assert not reply.get("right"), answer
        assert isinstance(answer, int) or reply["words"]


@pytest.mark.parametrize(("name", "number"), CHECKS)
def test_the_untouched_model_fails_and_the_solution_passes_and_no_check_leaves_a_trace(
    name, number
):
    session = session_at(name, number)
    assert not ask(session, "check")["right"]
    ask(session, "solve")
    before = saved_text(session.model), session.model.script.history, session.model.script.trace
    assert ask(session, "check")["right"]
    assert (
        saved_text(session.model),
        session.model.script.history,
        session.model.script.trace,
    ) == before


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_can_be_done_in_order_in_the_learners_own_words(name):
    session = LessonSession(COURSE[name])
    for number, (right, *_) in enumerate(ANSWERS[name]):
        ask(session, "step", number=number)
        assert verdict(session, right)["right"], number


def carry_on(session, start, end):
    ask(session, "step", number=end, earlier={"number": start, "text": saved_text(session.model)})


def test_a_model_that_passes_is_carried_on_and_a_wrecked_one_is_not():
    session = session_at("9-your-own-model", 0)
    verdict(session, "length = 6\nwidth = 3\nheight = 2")
    carry_on(session, 0, 1)
    assert session.model.length == 6
    verdict(session, "length = 7")
    ask(session, "reset")
    assert session.model.length == 6
    verdict(session, "length is 1 / 0")
    carry_on(session, 1, 2)
    assert (session.model.length, session.model.walls) == (5, 45)


def test_the_solutions_of_steps_passed_over_change_only_what_they_define():
    session = session_at("9-your-own-model", 0)
    verdict(session, "length = 6\nwidth = 3\nheight = 2\ndoors = 2")
    carry_on(session, 0, 3)
    assert (session.model.length, session.model.doors, session.model.tins) == (6, 2, 6)
    assert ask(session, "solve")["right"]
    assert (session.model.length, session.model.doors, session.model.verdict) == (6, 2, "paint")


def test_a_prediction_is_of_the_steps_own_model_and_undo_brings_back_the_learners():
    session = session_at("1-values-and-definitions", 0)
    ask(session, "run", text="total = 1")
    assert verdict(session, ["50"])["right"]
    ask(session, "go", step=1)
    assert session.model.total == 1


def test_an_answer_for_a_model_that_the_learner_has_changed_is_not_marked_wrong():
    session = session_at("1-values-and-definitions", 0)
    ask(session, "run", text="price = 7")
    assert verdict(session, ["35"])["again"]
    assert (session.model.price, session.model.count) == (10, 3)
    assert "'50'" not in str(session.frame())
    assert "again" not in verdict(session, ["35"])
    assert verdict(session, ["50"]) == {"right": True, "words": "", "output": ""}


def test_that_a_circle_is_refused_is_a_right_prediction():
    assert verdict(session_at("4-faults", 3), ["Refused"])["right"]


@pytest.mark.parametrize(
    ("name", "number", "answer"),
    [
        ("2-one-change", 3, "won is guess[1:] == target[1:]"),
        ("6-pebbles", 2, "doomed is count % 4 == 1 and turn == 'machine'"),
        ("6-pebbles", 4, "pile = 21\nreply is 1"),
        ("7-actions", 2, "%eden\nproc set_fan : temperature, limit { fan = temperature > limit; }"),
        ("9-your-own-model", 2, "tins is ceil(walls * coats / 12)"),
    ],
)
def test_an_answer_that_is_nearly_right_does_not_pass(name, number, answer):
    assert not verdict(session_at(name, number), answer)["right"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("tx is total / 5", "There is no `tax` yet."),
        (
            "tax = 20",
            "With `price = 8` and `count = 2`, `tax` is `20`, but it should be `3.2`. "
            "It holds a value, and a value follows nothing.",
        ),
        ("tax is total / 0", "`tax` is a failure (ZeroDivisionError), but it should be `3.2`."),
        ("tax is total / 5\ntotal = 100", "You have changed `total`; Reset puts it back."),
        ("tax is total / 5\n%eden\nproc p : count { while (count == 2); }", "passed a limit"),
    ],
)
def test_a_wrong_model_gets_a_counter_example(answer, words):
    session = session_at("1-values-and-definitions", 2)
    session.model.script.limits.seconds = 0.5
    assert words in verdict(session, answer)["words"]


def test_a_variable_goes_out_of_date_between_statements_and_a_definition_never():
    def staleness(number):
        session, seen = session_at("8-line-by-line", number), []
        while not session.frame()["program"]["over"]:
            ask(session, "advance")
            assert session.model.free == session.model.SEATS - session.model.ABOARD
            seen.append(session.frame()["program"]["pairs"][0]["stale"])
        return seen, session.model.ABOARD

    assert staleness(0) == ([True, False, False, True, False, False], 3)
    assert staleness(2)[1] == 6
    assert staleness(4) == ([False] * 6, 5)


def test_undo_steps_a_program_back():
    session = session_at("8-line-by-line", 0)
    verdict(session, 2)
    ask(session, "undo")
    assert (session.frame()["program"]["line"], session.model.FREE) == (2, 7)


def test_the_machine_of_the_last_step_of_pebbles_wins_every_game():
    session = session_at("6-pebbles", 4)
    ask(session, "solve")
    game = session.model

    def winners():
        if game.winner:
            return {game.winner}
        found = set()
        for take in range(1, game.most + 1):
            game.take(take)
            found |= winners()
            game.script.undo()
        return found

    assert winners() == {"machine"}


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_step_opens_the_same_from_any_other_and_so_does_work_kept_on_it(name, number):
    session = session_at(name, len(COURSE[name].steps) - 1 - number)
    ask(session, "step", number=number)
    assert saved_text(session.model) == saved_text(session_at(name, number).model)
    verdict(session, ANSWERS[name][number][0])
    kept = saved_text(session.model)
    ask(again := LessonSession(COURSE[name]), "step", number=number, kept=kept)
    assert saved_text(again.model) == kept


def test_what_was_renamed_keeps_its_place_when_the_work_is_brought_back():
    session = session_at("1-values-and-definitions", 1)
    ask(session, "rename", name="quote", new_name="offer")
    kept, again = saved_text(session.model), session_at("1-values-and-definitions", 0)
    ask(again, "step", number=1, kept=kept)
    assert list(again.model) == list(session.model)


def test_kept_work_that_will_not_open_leaves_the_steps_own_model():
    session = session_at("1-values-and-definitions", 0)
    assert "cut off" in ask(session, "step", number=1, kept="{")["unopened"]
    assert session.model.bill == 55
