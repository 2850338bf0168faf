"""`definitive mark`."""

import csv
import json
import os
import random
import shutil

import pytest

from definitive_dashboards._class import marks as marking
from definitive_dashboards._class.handin import LARGEST
from folders import FORMATS
from handins import COURSE, every_step, hand_in, model_after, step, write
from processes import definitive

FIRST = "1-values-and-definitions"
TAX = f"{FIRST}/Write a definition"
GOOD = step(FIRST, 2, "tax is total / 5", done=True)
CHECKS = marking.checks_in([*COURSE.values()])


def marked(folder, *arguments):
    """What is printed, and the CSV's rows by file."""
    done = definitive("mark", ".", "--csv", "marks.csv", *arguments, cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return done.stdout, {row["file"]: row for row in csv.DictReader(file)}


def mark_of(tmp_path, record):
    return marking.mark_file(write(tmp_path / "one.json", record), [*COURSE.values()])


def test_forged_ticks_get_the_mark_that_the_models_earn(tmp_path):
    write(tmp_path / "right.json", hand_in("Ada", *every_step(0)))
    write(tmp_path / "forged.json", hand_in("Bo", *every_step(1), passed=CHECKS))
    bare = [(name, {"title": each["title"], "done": True}) for name, each in every_step(0)]
    write(tmp_path / "bare.json", hand_in("Cy", *bare))
    write(tmp_path / "modest.json", hand_in("Di", (FIRST, GOOD[1] | {"done": False})))
    printed, rows = marked(tmp_path)
    assert {file: row["passed"] for file, row in rows.items()} == {
        "bare.json": "0",
        "forged.json": "0",
        "modest.json": "1",
        "right.json": str(CHECKS),
    }
    assert [*rows["right.json"]][:5] == [
        *("learner", "file", "passed", "of"),
        f"{FIRST}/A definition follows",
    ]
    assert (rows["right.json"]["of"], rows["right.json"]["notes"]) == (str(CHECKS), "")
    assert "ticked, but the model does not pass" in rows["forged.json"]["notes"]
    assert f"{CHECKS} of {CHECKS}" in printed


def test_a_prediction_is_only_reported_and_earns_nothing(tmp_path):
    steps = (
        step(FIRST, 0, done=True, predicted=["50"], foretold=True),
        step(FIRST, 1, done=True, predicted=["1", "2"], foretold=False),
        (FIRST, GOOD[1] | {"helped": True}),
    )
    mark = mark_of(tmp_path, hand_in("Ada", *steps))
    assert mark.results[:4] == [
        "self-reported: right",
        "self-reported: wrong",
        "passed with the solution",
        "not started",
    ]
    assert mark.count(marking.PASSED, marking.HELPED) == 1


def test_a_bad_file_costs_only_its_own_row_and_has_its_cause(tmp_path):
    good = hand_in("Ada", GOOD)
    text = json.dumps(good)
    files = {
        "cut": (text[:-30].encode(), "cut off or damaged"),
        "empty": (b"", "It is empty"),
        "picture": (b"\x89PNG\r\n\x1a\n\xff\xfe", "not a hand-in"),
        "zip": (b"PK\x03\x04" + text.encode(), "unpack it"),
        "list": (b"[1, 2]", "not a hand-in"),
        "deep": (b"[" * 200_000, "not a hand-in"),
        "saved": (GOOD[1]["model"].encode(), "one saved model"),
        "huge": (text.encode() + b" " * LARGEST, "too large"),
        "newer": (json.dumps(good | {"version": 2}).encode(), "newer Definitive"),
        "odd": (json.dumps(good | {"lessons": [3]}).encode(), 'damaged at "lessons"'),
        "other": (text.replace(FIRST, "geography").encode(), "other lessons: geography"),
    }
    for name, (data, _) in files.items():
        (tmp_path / name).write_bytes(data)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / ".DS_Store").write_text("")
    (tmp_path / "Ada 123").mkdir()
    (tmp_path / "Ada 123/resaved.txt").write_bytes(text.replace(" ", " \r\n", 1).encode("utf-16"))
    marked(tmp_path)
    printed, rows = marked(tmp_path)  # The first run's CSV is not taken for a hand-in.
    assert rows.pop("Ada 123/resaved.txt")[TAX] == "passed"
    assert all("not an ordinary file" in rows.pop(name)["notes"] for name in ("pipe", "loop"))
    assert rows.keys() == files.keys()
    for name, (_, cause) in files.items():
        assert (rows[name]["passed"], cause in rows[name]["notes"]) == ("", True), name
        assert cause in printed


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("%eden\nproc p : count { while (count == 2); }", "ran past a limit"),
        ("%eden\nproc p : count { if (count == 2) exit(3); }\ntax = 1;", "does not pass"),
        ({"name": "tax", "notation": "python", "formula": "9 ** 9 ** 9"}, "ran past a limit"),
        ({"name": "tax", "notation": "python", "formula": "__import__('os')"}, "cannot be opened"),
        ({"name": "tax", "value": "x" * 2_000_000}, "more than 2,000,000 characters"),
    ],
    ids=["endless", "exit", "huge", "python", "long"],
)
def test_a_model_is_held_to_a_pages_limits_whatever_it_asks_for(tmp_path, model, cause):
    if isinstance(model, str):
        saved = json.loads(model_after(FIRST, 2, "tax is total / 5\n" + model))
    else:
        saved = json.loads(model_after(FIRST, 2, ""))
        saved["observables"].append(model)
    text = json.dumps(saved | {"limits": {"seconds": 1e9, "digits": 1e12, "script": 1e9}})
    other = step(FIRST, 3, "bill is total + tax + 5")
    mark = mark_of(tmp_path, hand_in("Ada", step(FIRST, 2, done=True, model=text), other))
    assert mark.results[2:4] == ["not passed", "passed"]
    [note] = mark.notes
    assert note.startswith(TAX)
    assert cause in note


def test_a_file_whose_models_keep_running_past_a_limit_is_given_up(tmp_path):
    saved = json.loads(GOOD[1]["model"])
    saved["observables"].append({"name": "n", "notation": "python", "formula": "9 ** 9 ** 9"})
    steps = [(name, each | {"model": json.dumps(saved)}) for name, each in every_step(0)]
    mark = mark_of(tmp_path, hand_in("Ada", *steps))
    assert (mark.count("not passed"), mark.count("not marked")) == (5, CHECKS - 5)


def test_names_stay_text_and_a_repeated_one_is_pointed_out(tmp_path):
    names = [
        "=SUM(A1)",
        "[bold]Zo\u00eb\x1b[2J",
        " [BOLD]ZOE\u0308 [2j",
        'O"Neil,\n\ud800Jo',
        "007",
    ]
    for n, name in enumerate(names):
        write(tmp_path / f"{n}.json", hand_in(name, GOOD))
    printed, rows = marked(tmp_path)
    learners = [row["learner"] for row in rows.values()]
    assert learners == ["'=SUM(A1)", "[bold]Zoë [2J", "[BOLD]ZOË [2j", 'O"Neil, Jo', "007"]
    assert "[bold]Zoë [2J" in printed
    notes = [row["notes"] for row in rows.values()]
    assert notes == ["", "The same name is in 2.json.", "The same name is in 1.json.", "", ""]


def test_homework_whose_editions_leave_out_the_solutions_is_marked(tmp_path):
    shutil.copy(FORMATS / "1-withheld-lesson.md", tmp_path)
    (work := tmp_path / "work").mkdir()
    shutil.copy(FORMATS / "1-homework-hand-in.json", work)
    [row] = marked(work, "--lessons", tmp_path)[1].values()
    assert (row["learner"], row["1-withheld-lesson/A guess"], row["notes"]) == ("Bo", "passed", "")
    assert row["1-withheld-lesson/Round the edge"] == "passed"


def test_an_answer_that_a_hand_in_says_was_rewritten_is_not_put_right_in_marking(tmp_path):
    shutil.copy(FORMATS / "1-withheld-lesson.md", tmp_path)
    (work := tmp_path / "work").mkdir()
    record = json.loads((FORMATS / "1-rewritten-hand-in.json").read_text())
    write(work / "met.json", record)
    for each in record["lessons"][0]["steps"]:
        del each["met"]
    write(work / "unmet.json", record)
    rows = marked(work, "--lessons", tmp_path)[1]
    assert {file: row["1-withheld-lesson/The fence"] for file, row in rows.items()} == {
        "met.json": "not passed",
        "unmet.json": "passed",
    }


def test_the_first_format_is_marked_and_a_changed_lesson_is_pointed_out(tmp_path):
    lessons, work = tmp_path / "lessons", tmp_path / "work"
    for folder, sample in (lessons, "1-withheld-lesson.md"), (work, "1-hand-in.json"):
        folder.mkdir()
        shutil.copy(FORMATS / sample, folder)
    [row] = marked(work, "--lessons", lessons)[1].values()
    assert [*row.values()] == [
        *("Zoë O'Neil", "1-hand-in.json", "1", "3"),
        *("passed", "self-reported: wrong", "not passed", "not started", ""),
    ]
    lesson = lessons / "1-withheld-lesson.md"
    lesson.write_text(lesson.read_text().replace("] * 2)\n", "] * 3)\n").replace("Wider", "Wide"))
    [row] = marked(work, "--lessons", lessons)[1].values()
    assert row["passed"] == "0"
    assert row["notes"].startswith("Changed since the work was done: 1-withheld-lesson.")
    assert "gone or renamed: 1-withheld-lesson/Wider." in row["notes"]


def test_no_change_to_a_field_stops_the_marking(tmp_path):
    chance, marks = random.Random(16), []
    oddities = [None, True, -1, 1e99, 10**30, "", "\ud800", [], [[]], {}, [{}], ["x"]]
    for _ in range(200):
        record = hand_in("Ada", (FIRST, GOOD[1] | {"wrong": ["a"], "misses": 1, "predicted": []}))
        lesson = record["lessons"][0]
        part = chance.choice([record, lesson, lesson["steps"][0]])
        part[chance.choice([*part])] = chance.choice(oddities)
        marks.append(mark_of(tmp_path, record))
    assert all(mark.results or mark.notes for mark in marks)
    assert marking.csv_of(marks, [*COURSE.values()]).count(b"\r\n") == 201


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nothing.json"], "No such file or folder"),
        (["empty"], "There are no files in empty."),
        (["--csv", "a.json", "b.json"], "a.json is not a CSV file, and is left alone"),
        (["a.json", "--csv", "out/marks.csv"], "There is no folder out"),
    ],
)
def test_a_wrong_path_is_refused_and_no_hand_in_is_overwritten(tmp_path, arguments, words):
    (tmp_path / "empty").mkdir()
    texts = [write(tmp_path / f"{name}.json", hand_in(name, GOOD)).read_text() for name in "ab"]
    done = definitive("mark", *arguments, cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (1, True)
    assert [(tmp_path / f"{name}.json").read_text() for name in "ab"] == texts
