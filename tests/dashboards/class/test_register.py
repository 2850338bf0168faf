"""What the server makes of learners' reports."""

import pytest

from definitive import DefinitiveError
from definitive_dashboards._class.register import Register
from definitive_dashboards._lessons.session import LessonSession
from handins import COURSE, hand_in, step

FIRST = "1-values-and-definitions"


def report(name, *steps, secret=None, whole=True):
    at = {"lesson": steps[-1][0], "step": steps[-1][1]["title"]} if steps else {}
    return hand_in(name, *steps, id=secret or name, whole=whole, **at)


def register_of(*reports, **options):
    register = Register([*COURSE.values()], **options)
    assert all(map(register.receive, reports))
    return register


def tally(register, place):
    return [(a["text"], a["count"], a["right"]) for a in register.overview(place)["answers"]]


@pytest.mark.parametrize(
    ("facts", "letter", "why"),
    [
        ({"misses": 2, "seconds": 290}, "w", ""),
        ({"misses": 3}, "s", "3 failed tries"),
        ({"seconds": 430}, "s", "7 minutes"),
        ({"misses": 9, "seconds": 999, "done": True}, "p", ""),
        ({"helped": True}, "w", ""),
        ({"helped": True, "done": True}, "h", ""),
    ],
)
def test_a_learner_is_stuck_after_three_misses_or_five_minutes(facts, letter, why):
    [learner] = register_of(report("Ada", step(FIRST, 2, **facts))).overview(None)["learners"]
    assert (learner["row"][:4], learner["why"]) == (f"--{letter}-", why)


def test_a_part_is_taken_only_after_the_whole_and_silence_means_away():
    now = [0]
    register = register_of(clock=lambda: now[0])
    assert not register.receive(report("Ada", step(FIRST, 1), whole=False))
    assert register.receive(report("Ada", step(FIRST, 0, done=True)))
    assert register.receive(report("Ada L", step(FIRST, 1), secret="Ada", whole=False))
    now[0] = 61
    register.receive(report("ADA L", step(FIRST, 0), secret="another"))
    found = [(x["name"], x["row"][:2], x["away"]) for x in register.overview(0)["learners"]]
    assert found == [("Ada L", "pw", True), ("ADA L (2)", "w-", False)]


def test_two_spellings_of_an_answer_count_as_one():
    wrong = [["tax is total//5", "tax is total // 5"], ["tax = 20", "tax is total // 5"], [""], []]
    predicted = [("30", False), (" 30.0", False), ("50", True), ("Thirty", False)]
    register = register_of(
        *(
            report(
                str(n),
                step(FIRST, 0, predicted=[typed], foretold=is_right),
                step(FIRST, 2, wrong=wrong[n]),
            )
            for n, (typed, is_right) in enumerate(predicted)
        )
    )
    assert tally(register, 0) == [
        ("total: 30", 2, False),
        ("total: 50", 1, True),
        ("total: Thirty", 1, False),
    ]
    assert [each[:2] for each in tally(register, None)] == [
        ("tax is total // 5", 2),
        ("tax = 20", 1),
        ("(nothing changed)", 1),
    ]


def test_rare_predictions_are_lumped_together_but_the_right_one_never():
    guesses = [step(FIRST, 0, predicted=[str(n)], foretold=n == 50) for n in range(41, 51)]
    register = register_of(*(report(str(n), guess) for n, guess in enumerate(guesses)))
    assert tally(register, 0)[-2:] == [("total: 50", 1, True), ("(others)", 3, False)]


def test_reports_can_take_only_so_much_memory():
    large = [step(FIRST, n, model="x" * 600_000) for n in range(2)]
    register = register_of(report("Ada", *large), *(report(str(n)) for n in range(999)))
    seat = register.overview(0)["learners"][0]["seat"]
    assert [len(register.work(seat, n)["model"]) for n in range(2)] == [600_000, 0]
    with pytest.raises(DefinitiveError, match="at most 1,000 learners"):
        register.receive(report("One more"))


@pytest.mark.parametrize(
    ("name", "number", "script", "answer"),
    [
        (FIRST, 2, "price = 7\nfifth = 0.25\ntax is total * fifth", "tax is total * fifth"),
        (FIRST, 2, "price = 7\ntx is total / 5", "tx is total / 5"),
        (FIRST, 2, "", ""),
        ("10-savings", 2, "years = 3\nplan.so_far is paid", "plan.so_far is paid"),
        ("6-pebbles", 1, "moves = [3, 1]", "moves = [3, 1]"),
    ],
)
def test_a_wrong_answer_is_what_the_learner_did_about_the_steps_subject(
    name, number, script, answer
):
    session = LessonSession(COURSE[name])
    session.carry_out({"do": "step", "number": number})
    session.carry_out({"do": "run", "text": script})
    assert session.carry_out({"do": "check"})["answer"] == answer
