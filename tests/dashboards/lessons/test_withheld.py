"""A lesson that withholds its solutions."""

import json
import shutil

import pytest

from definitive import ScriptError
from definitive._files import saved_text
from definitive_dashboards._class.marks import mark_file
from definitive_dashboards._connection.connection import Connection
from definitive_dashboards._lessons.course import read_course
from definitive_dashboards._lessons.lesson import Lesson
from definitive_dashboards._lessons.page import lessons_page
from folders import FORMATS
from handins import hand_in, write
from static_sites import exported

SAMPLE = FORMATS / "1-withheld-lesson.md"
SECRETS = "sum([width", "unit", "4936", "7.5]"
OWN = "perimeter is 2 * width + 2 * height"


class Learner:
    """Keeps all that the server sends."""

    def __init__(self, folder):
        self.session, page = lessons_page(read_course(folder), {}, is_class=False)("")
        self.connection = Connection(self.session, page, print)
        self.heard = [json.dumps(self.connection.setup()), self.connection.first_frame()]

    def ask(self, do, **details):
        self.heard.append(self.connection.answer({"do": do, "id": str(len(self.heard)), **details}))
        return json.loads(self.heard[-1])["reply"]

    def answer(self, number, script, **request):
        """Returns the work."""
        self.ask("step", number=number, **request)
        self.ask("run", text=script)
        return saved_text(self.session.model)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lessons").mkdir()
    shutil.copy(SAMPLE, tmp_path / "lessons")
    return tmp_path / "lessons"


def test_no_request_at_any_step_draws_a_solution_from_the_server(folder):
    learner = Learner(folder)
    learner.ask("watch_script", wanted=True)
    blank = learner.answer(0, "")
    for number in (0, 1, 2, 3, -1):
        for request in {}, {"own": ["{"] * 9}, {"earlier": {"number": 0, "text": blank}}:
            learner.ask("step", number=number, **request)
            assert "withholds" in learner.ask("solve")["error"]
            for request in "check", "reset", "begin", "advance", "undo", "redo", "save":
                learner.ask(request)
            learner.ask("predict", answers=["1"])
            learner.ask("run", text="posts = 1\nfence is price")
            learner.ask("check")
    assert "`posts` is `1`, which is not right." in "".join(learner.heard)
    assert [secret for secret in SECRETS if secret in "".join(learner.heard)] == []


def homework(folder, *steps, start=""):
    """Each step is its check and its solution."""
    text = f"# A\n```withhold\nsolutions\n```\n```start\nside = 3\nwant = 0\n{start}\n```\n"
    for n, (check, solution) in enumerate(steps):
        text += f"## {n}\n```check\n{check}\n```\n```solution\n{solution}\n```\n"
    (folder / SAMPLE.name).write_text(text)
    return Learner(folder)


SIDES = "for side in [1, 2]\n"
TABLE = "t is table(n in range({}))\nt.c is side * {}"


@pytest.mark.parametrize(
    ("check", "solution", "answer"),
    [
        ("require abs(d - 4243) < 0.01", "d = 4243", "d = 1"),
        ("require d[4243 - 4243]", "d = [1]", "d = {}"),
        (SIDES + "compare d", "d is side * 4243", "d is side"),
        (SIDES + "require d == side * 4243", "d is side * 4243", "d is side"),
        (SIDES + "compare d", "d is {'a': side, '4243': 1}", "d is {'a': side}"),
        (SIDES + "compare t.c", TABLE.format(4243, 1), TABLE.format(2, 1)),
        (SIDES + "compare t", TABLE.format(2, 4243), TABLE.format(2, 1)),
        (SIDES + "compare d", "d is chart([1], [side * 4243])", "d is chart([1], [side])"),
        ("for side, want in [(1, 4243)]\nrequire d == want", "d is side * 4243", "d is side"),
        ("for side, want in [(1, 4243)]\nrequire d == want", "d is side * 4243", "d is -want"),
        ("for side in [d, 1]\ncompare won", "d = 4243\nwon is side == d", "won is side"),
        ("for side in [d, 1]\ncompare won", "d = 4243\nwon is side == d", "won is {}[side]"),
    ],
)
def test_a_verdict_never_gives_the_answer(folder, check, solution, answer):
    learner = homework(folder, (check, solution))
    learner.answer(0, answer)
    verdict = learner.ask("check")
    assert not verdict["right"]
    assert "4243" not in verdict["words"]


PAIRS, AREA = "for side, want in [(7, 49), (12, 144)]\n", "area is side ** 2"
MISS = "miss is area - want"


@pytest.mark.parametrize(
    ("start", "claim", "solution"),
    [
        (MISS, "require abs(miss) < 1e-9", AREA),
        (MISS, "require miss == 0, f'It is out by {miss}.'", AREA),
        (MISS, "compare miss", AREA),
        (f"{MISS}\nok is miss == 0", "require ok", AREA),
        ("double is want * 2", "require area * 2 == double", AREA),
        ("", "require area == want", f"{AREA}\n{MISS}"),
        ("", "require area == want", f"{AREA}\nwant = 9"),
    ],
)
def test_an_expected_value_is_neither_shown_nor_to_be_copied(folder, start, claim, solution):
    learner = homework(folder, (PAIRS + claim, solution), start=start)

    def verdict_on(answer):
        learner.answer(0, answer)
        return learner.ask("check")["words"]

    words = verdict_on("area is side * 2")
    assert words.startswith("With `side = 7`, ")
    assert [number for number in ("49", "35", "98") if number in words] == []
    for copy in "area is want", "a is want\narea is a", "%eden\nproc p : want { area = want; }":
        assert "`area` must not depend on `want`" in verdict_on(f"area = 0\n{copy}")
    assert verdict_on("area is side * side") == ""


def test_a_definition_that_tests_the_answer_may_not_be_cut_loose(folder):
    learner = homework(folder, (PAIRS + "require miss == 0", AREA), start=MISS)
    learner.answer(0, "area is side\nmiss = 0")
    assert "The check needs `miss` as it was." in learner.ask("check")["words"]


@pytest.mark.parametrize(
    ("check", "solution", "answer"),
    [
        (PAIRS + "compare area", AREA, "area is want"),
        (PAIRS + "require side <= d <= side + want", "d is side", "d is side + want"),
        (SIDES + "require d > side", "d = 1000", "d is side + 1"),
    ],
)
def test_a_right_answer_may_read_an_input_that_the_solution_does_without(
    folder, check, solution, answer
):
    learner = homework(folder, (check, solution))
    learner.answer(0, answer)
    assert learner.ask("check")["right"]


@pytest.mark.parametrize(
    "answer",
    [
        "cost is posts",
        "cost is {}[posts]",
        "cost is 1\n%eden\nproc p : posts { if (posts > 1) error(str(posts)); }",
    ],
)
def test_nor_does_it_give_an_earlier_answer_that_the_check_puts_back(folder, answer):
    later = SIDES + 'compare cost\nrequire cost, f"{posts}"', "cost is posts * side * 2"
    learner = homework(folder, ("compare posts", "posts = 4243"), later)
    learner.answer(1, answer, own=[learner.answer(0, "posts = 1")])
    verdict = learner.ask("check")
    assert not verdict["right"]
    assert "4243" not in verdict["words"]


def test_a_verdict_does_not_say_whether_a_word_is_in_the_solution(folder):
    learner = homework(folder, ("compare city", "city = 'Paris'"))
    words = []
    for guess in "Paris", "Milan":
        learner.answer(0, f"city = {guess}")
        words.append(learner.ask("check")["words"].replace(guess, "it"))
    assert words[0] == words[1]


def test_a_solution_that_passes_a_limit_is_not_quoted(folder, monkeypatch):
    learner = homework(folder, ("compare d", "d = [4243] * 99"))
    learner.answer(0, "d = 1")

    def limited(lesson, number):
        model = model_at(lesson, number)
        model.script.limits.size = 50
        return model

    model_at = Lesson.model_at
    monkeypatch.setattr(Lesson, "model_at", limited)
    reply = learner.ask("check")
    assert "could not be run" in reply["error"]
    assert "4243" not in str(reply)


def test_its_teacher_is_told_all_that_is_wrong_with_it(folder):
    with pytest.raises(ScriptError, match="`d == 4243` does not hold"):
        homework(folder, ("require d == 4243", "d = 1"))


def test_without_the_block_the_same_lesson_sends_its_solutions(folder):
    text = SAMPLE.read_text().replace("```withhold\nsolutions\n```", "")
    (folder / SAMPLE.name).write_text(text)
    assert all(secret in Learner(folder).heard[0] for secret in SECRETS[:3])


def test_each_step_begins_from_the_learners_own_model(folder):
    learner = Learner(folder)
    learner.ask("step", number=0)
    learner.ask("run", text=OWN)
    assert "We wrote" in str(learner.ask("check")["afterwards"])
    first = saved_text(learner.session.model)
    learner.ask("step", number=1, own=[first])
    assert learner.ask("predict", answers=["18"])["right"]
    learner.ask("step", number=2, own=[first, ""])
    assert (learner.session.model.width, learner.session.model.price) == (5, 10)
    learner.ask("run", text="fence is price * perimeter")
    assert learner.ask("check")["right"]
    learner.ask("reset")
    assert OWN in str(learner.session.model.script)
    assert "fence" not in learner.session.model


def test_a_step_that_was_skipped_leaves_a_gap_which_the_verdict_names(folder):
    learner = Learner(folder)
    learner.ask("step", number=1)
    assert learner.ask("predict", answers=["undefined"])["again"]
    assert learner.ask("step", number=2)["gap"] == 0
    learner.ask("run", text="fence is price * perimeter")
    assert "There is no `perimeter` yet." in learner.ask("check")["words"]
    learner.ask("step", number=3)
    learner.ask("run", text="posts = 4 * 1234")
    assert learner.ask("check")["right"]


def test_an_answer_given_late_joins_the_work_on_later_steps(folder):
    learner = Learner(folder)
    third = learner.answer(2, "fence is price * perimeter")
    first = learner.answer(0, "half is width + height\nperimeter is 2 * half")
    assert learner.ask("step", number=2, kept=third, own=[first, ""])["gap"] is None
    assert learner.ask("check")["right"]
    assert learner.ask("step", number=3, own=[first, "", third])["gap"] is None
    assert learner.session.model.fence == 180


DOUBLE = SIDES + "compare cost", "cost is d * 2"
COLUMN = "t is table(n in range(2))\nt.c is side * 4\nd is sum(t.c)"
ACTION = "%eden\nproc p : side { d = side * 4; }\nd = 0;"


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("d is side * 3", "d is side * 4"),
        ("d = 12", "d is side * 4"),
        ("half is side\nd is half * 2", "half is side * 2\nd is half * 2"),
        ("k = 3\nd is side * k", "k = 4\nd is side * k"),
        (COLUMN, COLUMN.replace("4", "2")),
        (COLUMN.replace("4", "2") + "\nt.c[0] = 1", COLUMN.replace("4", "2")),
        (ACTION.replace("4", "3"), ACTION),
        (ACTION.replace("4", "3"), "d is side * 4"),
    ],
)
def test_a_correction_carries_on_into_later_steps_and_their_marks(folder, tmp_path, wrong, right):
    last = SIDES + "compare all_in", "all_in is cost + 1"
    learner = homework(folder, (SIDES + "compare d", "d is side * 4"), DOUBLE, last)
    first = learner.answer(0, wrong)
    second = learner.answer(1, "side = 7\ncost is 2 * d", own=[first])
    third = learner.answer(2, "all_in is 1 + cost", own=[first, second])
    assert not learner.ask("check")["right"]
    first = learner.answer(0, right)
    for number, kept in (2, None), (2, third), (1, second):
        assert learner.ask("step", number=number, kept=kept, own=[first, second])["gap"] is None
        assert learner.session.model.side == 7
    assert learner.ask("check")["right"]
    learner.ask("undo")
    assert not learner.ask("check")["right"]
    assert marks_of(folder, tmp_path, first, second, third).results == ["passed"] * 3
    unmended = learner.answer(0, wrong)
    assert marks_of(folder, tmp_path, unmended, second, third).results == ["not passed"] * 3


def test_two_corrections_that_need_each_other_carry_on_together(folder):
    last = SIDES + "compare all_in", "all_in is cost + 1"
    learner = homework(folder, (SIDES + "compare d", "d is side * 4"), DOUBLE, last)
    third = learner.answer(2, "d is side\ncost is d * 8\nall_in is cost + 1")
    first = learner.answer(0, "d is side * 4")
    second = learner.answer(1, "cost is d * 2", own=[first])
    learner.ask("step", number=2, kept=third, own=[first, second])
    assert (learner.session.model.d, learner.session.model.all_in) == (12, 25)


def marks_of(folder, tmp_path, *models, edition=""):
    steps = [{"title": str(n), "model": model} for n, model in enumerate(models)]
    lessons = [{"name": SAMPLE.stem, "edition": edition, "steps": steps}]
    file = write(tmp_path / "in.json", hand_in("Ada", lessons=lessons))
    return mark_file(file, read_course(folder))


def test_an_answer_that_was_right_here_and_is_being_rewritten_is_left_alone(folder):
    learner = Learner(folder)
    first = learner.answer(0, OWN)
    met = learner.ask("step", number=2, own=[first, ""])["met"]
    third = learner.answer(2, "perimeter is width", own=[first, ""])
    for _ in range(2):
        met = learner.ask("step", number=2, kept=third, own=[first, ""], met=met)["met"]
        assert saved_text(learner.session.model) == third


def test_rewording_a_solution_changes_nothing_that_is_sent_and_no_mark(folder, tmp_path):
    pages = []
    for solution in "d is side * 4", "k = 2\n\nd is side * k * 2":
        learner = homework(folder, (SIDES + "compare d", solution), DOUBLE)
        pages.append(learner.connection.setup()["page"])
        first = learner.answer(0, "k = 4\nd is side * k")
        second = learner.answer(1, "cost is 2 * d", own=[first])
        mark = marks_of(folder, tmp_path, first, second, edition=pages[0]["course"][0]["edition"])
        assert (mark.results, mark.notes) == (["passed"] * 2, [])
    assert pages[0] == pages[1]


def test_what_the_learner_rewrote_in_a_later_step_stays_as_they_wrote_it(folder):
    learner = Learner(folder)
    first = learner.answer(0, OWN)
    gate = "perimeter is 2 * (width + height) - 1"
    third = learner.answer(2, f"{gate}\nfence is price * (perimeter + 1)", own=[first, ""])
    assert learner.ask("step", number=2, kept=third, own=[first, ""])["gap"] is None
    assert saved_text(learner.session.model) == third
    assert learner.ask("step", number=3, own=[first, "", third])["gap"] == 0
    assert gate in str(learner.session.model.script)


def test_an_earlier_answer_that_this_step_does_away_with_is_not_brought_back(folder):
    forget = '%eden\nforget("perimeter");'
    solution = f"fence is unit * 2 * (width + height)\n{forget}"
    text = SAMPLE.read_text().replace("fence is unit * perimeter", solution)
    (folder / SAMPLE.name).write_text(text)
    learner = Learner(folder)
    first = learner.answer(0, OWN)
    third = learner.answer(2, forget, own=[first, ""])
    assert learner.ask("step", number=2, kept=third, own=[first, ""])["gap"] is None
    assert "perimeter" not in learner.session.model


def test_a_prediction_that_waited_for_a_late_answer_finds_the_model_unchanged(folder):
    learner = Learner(folder)
    first = learner.answer(0, f"{OWN}\ngates = 1")
    second = learner.answer(1, "", own=[learner.answer(0, "gates = 1")])
    learner.ask("step", number=1, kept=second, own=[first])
    verdict = learner.ask("predict", answers=["18"])
    assert (verdict["right"], verdict["words"]) == (True, "")


def test_afterwards_is_sent_again_to_one_who_comes_back_having_passed(folder):
    learner = Learner(folder)
    wrong, right = (learner.answer(0, script) for script in ("perimeter = 14", OWN))
    assert "afterwards" not in learner.ask("step", number=0, kept=wrong)
    assert "We wrote" in str(learner.ask("step", number=0, kept=right)["afterwards"])


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("solutions\n", "answers\n", 3, "holds one word: solutions"),
        ("Define `perimeter`.", "```withhold\nsolutions\n```", 14, "above the first step"),
    ],
)
def test_a_slip_in_the_block_is_named_with_its_line(folder, old, new, line, message):
    (folder / SAMPLE.name).write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(ScriptError, match=message) as refusal:
        read_course(folder)
    assert refusal.value.line == line


def test_exporting_it_warns_that_a_site_must_hold_them(folder, tmp_path):
    warning = exported(tmp_path / "site", "--lessons", folder).stderr
    assert "1-withheld-lesson are withheld, but a site must hold them" in warning


def test_an_expected_value_that_comes_packed_with_an_input_is_not_shown(folder):
    check = "for case in [(7, 49), (12, 144)]\nrequire area == case[1]"
    learner = homework(folder, (check, "area is case[0] ** 2"), start="case = (3, 9)")
    learner.answer(0, "area is case[0] * 2")
    verdict = learner.ask("check")
    assert not verdict["right"]
    assert "49" not in verdict["words"]
