"""Every step of every lesson that comes with Definitive, asked as the page asks."""

import shutil

import pytest

from answers import ANSWERS
from definitive._files import saved_text
from definitive_dashboards._lessons.course import SHIPPED, read_course
from definitive_dashboards._lessons.session import LessonSession

COURSE = {lesson.name: lesson for lesson in read_course()}
STEPS = [(name, n) for name, lesson in COURSE.items() for n in range(len(lesson.steps))]
CHECKS = [(name, n) for name, n in STEPS if COURSE[name].steps[n].kind == "check"]


def ask(desk, request, **details):
    reply = desk.carry_out({"do": request, **details})
    assert "error" not in reply
    return reply


def desk_at(name, number):
    desk = LessonSession(COURSE[name])
    ask(desk, "step", number=number)
    return desk


def verdict(desk, answer):
    if isinstance(answer, list):
        return ask(desk, "predict", answers=answer)
    if isinstance(answer, int):
        return [ask(desk, "advance") for _ in range(answer)][-1]
    ask(desk, "run", text=answer)
    return ask(desk, "check")


def test_the_lessons_pass_the_trial_that_a_teachers_must(tmp_path):
    copy = shutil.copytree(SHIPPED, tmp_path / "lessons")
    assert {each.name: len(each.steps) for each in read_course(copy)} == {
        name: len(answers) for name, answers in ANSWERS.items()
    }


@pytest.mark.parametrize(("name", "number"), STEPS)
def test_a_right_answer_passes_and_plausible_wrong_ones_do_not(name, number):
    right, *wrong = ANSWERS[name][number]
    assert verdict(desk_at(name, number), right)["right"]
    assert wrong
    for answer in wrong:
        reply = verdict(desk_at(name, number), answer)
        assert not reply.get("right"), answer
        assert isinstance(answer, int) or reply["words"]


@pytest.mark.parametrize(("name", "number"), CHECKS)
def test_the_untouched_model_fails_and_the_solution_passes_and_no_check_leaves_a_trace(
    name, number
):
    desk = desk_at(name, number)
    assert not ask(desk, "check")["right"]
    ask(desk, "solve")
    before = saved_text(desk.model), desk.model.script.history, desk.model.script.trace
    assert ask(desk, "check")["right"]
    assert (saved_text(desk.model), desk.model.script.history, desk.model.script.trace) == before


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_can_be_done_in_order_in_the_learners_own_words(name):
    desk = LessonSession(COURSE[name])
    for number, (right, *_) in enumerate(ANSWERS[name]):
        ask(desk, "step", number=number)
        assert verdict(desk, right)["right"], number


def carry_on(desk, start, end):
    ask(desk, "step", number=end, earlier={"number": start, "text": saved_text(desk.model)})


def test_a_model_that_passes_is_carried_on_and_a_wrecked_one_is_not():
    desk = desk_at("9-your-own-model", 0)
    verdict(desk, "length = 6\nwidth = 3\nheight = 2")
    carry_on(desk, 0, 1)
    assert desk.model.length == 6
    verdict(desk, "length = 7")
    ask(desk, "reset")
    assert desk.model.length == 6
    verdict(desk, "length is 1 / 0")
    carry_on(desk, 1, 2)
    assert (desk.model.length, desk.model.walls) == (5, 45)


def test_the_solutions_of_steps_passed_over_change_only_what_they_define():
    desk = desk_at("9-your-own-model", 0)
    verdict(desk, "length = 6\nwidth = 3\nheight = 2\ndoors = 2")
    carry_on(desk, 0, 3)
    assert (desk.model.length, desk.model.doors, desk.model.tins) == (6, 2, 6)
    assert ask(desk, "solve")["right"]
    assert (desk.model.length, desk.model.doors, desk.model.verdict) == (6, 2, "paint")


def test_a_prediction_is_of_the_steps_own_model_and_undo_brings_back_the_learners():
    desk = desk_at("1-values-and-definitions", 0)
    ask(desk, "run", text="total = 1")
    assert verdict(desk, ["50"])["right"]
    ask(desk, "go", step=1)
    assert desk.model.total == 1


def test_an_answer_for_a_model_that_the_learner_has_changed_is_not_marked_wrong():
    desk = desk_at("1-values-and-definitions", 0)
    ask(desk, "run", text="price = 7")
    assert verdict(desk, ["35"])["again"]
    assert (desk.model.price, desk.model.count) == (10, 3)
    assert "'50'" not in str(desk.frame())
    assert "again" not in verdict(desk, ["35"])
    assert verdict(desk, ["50"]) == {"right": True, "words": "", "output": ""}


def test_that_a_circle_is_refused_is_a_right_prediction():
    assert verdict(desk_at("4-faults", 3), ["Refused"])["right"]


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
    assert not verdict(desk_at(name, number), answer)["right"]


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
    desk = desk_at("1-values-and-definitions", 2)
    desk.model.script.limits.seconds = 0.5
    assert words in verdict(desk, answer)["words"]


def test_a_variable_goes_out_of_date_between_statements_and_a_definition_never():
    def staleness(number):
        desk, seen = desk_at("8-line-by-line", number), []
        while not desk.frame()["program"]["over"]:
            ask(desk, "advance")
            assert desk.model.free == desk.model.SEATS - desk.model.ABOARD
            seen.append(desk.frame()["program"]["pairs"][0]["stale"])
        return seen, desk.model.ABOARD

    assert staleness(0) == ([True, False, False, True, False, False], 3)
    assert staleness(2)[1] == 6
    assert staleness(4) == ([False] * 6, 5)


def test_undo_steps_a_program_back():
    desk = desk_at("8-line-by-line", 0)
    verdict(desk, 2)
    ask(desk, "undo")
    assert (desk.frame()["program"]["line"], desk.model.FREE) == (2, 7)


def test_the_machine_of_the_last_step_of_pebbles_wins_every_game():
    desk = desk_at("6-pebbles", 4)
    ask(desk, "solve")
    game = desk.model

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
    desk = desk_at(name, len(COURSE[name].steps) - 1 - number)
    ask(desk, "step", number=number)
    assert saved_text(desk.model) == saved_text(desk_at(name, number).model)
    verdict(desk, ANSWERS[name][number][0])
    kept = saved_text(desk.model)
    ask(again := LessonSession(COURSE[name]), "step", number=number, kept=kept)
    assert saved_text(again.model) == kept


def test_what_was_renamed_keeps_its_place_when_the_work_is_brought_back():
    desk = desk_at("1-values-and-definitions", 1)
    ask(desk, "rename", name="quote", new_name="offer")
    kept, again = saved_text(desk.model), desk_at("1-values-and-definitions", 0)
    ask(again, "step", number=1, kept=kept)
    assert list(again.model) == list(desk.model)


def test_kept_work_that_will_not_open_leaves_the_steps_own_model():
    desk = desk_at("1-values-and-definitions", 0)
    assert "cut off" in ask(desk, "step", number=1, kept="{")["unopened"]
    assert desk.model.bill == 55
