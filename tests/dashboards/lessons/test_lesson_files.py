"""A teacher's own lessons."""

import re

import pytest

from definitive import DefinitiveError, ScriptError
from definitive_dashboards._lessons.course import read_course
from definitive_dashboards._lessons.session import LessonSession
from folders import FORMATS, ROOT
from processes import definitive

GOOD = """\
# Doubling
```start
a = 1
```
## Double it
```check
for a in [2, 3]
compare b
```
```solution
b is a * 2
```
"""
CHECK = GOOD[GOOD.index("```check") :]


def lesson_from(folder, text, encoding="utf-8"):
    (folder / "one.md").write_bytes(text.encode(encoding))
    return read_course(folder)[0]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        (GOOD, "", 1, "This file is empty"),
        ("# Doubling\n", "", 1, "one title, which comes first"),
        (GOOD, "# Doubling", 1, "has no steps"),
        ("## Double it\n", "## Double it\n## Double it\n", 6, "step on line 5 has this title"),
        ("## Double it\n", "## Double it\n### Hints\n", 6, "### Hint or ### Afterwards"),
        ("## Double it\n", "## Double it\n![a](b.png)\n", 6, "cannot show a picture"),
        ("## Double it\n", "## First\n- ```check\n  ```\n## Double it\n", 6, "inside a list"),
        ("```start", "```start Chess", 2, "one of Wordgame, Mastermind, Pebbles"),
        ("a = 1", "a = 1\nc is (", 4, "never closed"),
        ("a = 1", 'a = __import__("os")', 3, "__import__"),
        ("a = 1", '%eden\ninclude("one.md");', 4, "file"),
        ("```check", "```chekc", 6, "no block called chekc"),
        ("compare b\n```\n", "compare b\n", 6, "never closed"),
        ("b is a * 2\n```\n", "b is a * 2\n", 10, "never closed"),
        ("```solution\nb is a * 2\n```\n", "", 6, "go together"),
        ("compare b", "b == a * 2", 8, "not a line of a check"),
        ("compare b", "compare bb", 8, "Did you mean 'b'?"),
        ("compare b", "require b ==", 8, ""),
        ("compare b\n", "", 6, "claims nothing"),
        ("compare b", "compare b\nfor a in [4]", 9, "come first"),
        ("for a in", "for aa in", 7, "Did you mean 'a'?"),
        ("[2, 3]", "7", 7, "Give it a list"),
        ("[2, 3]", "[]", 7, "Give it a list"),
        ("compare b", "require b == a * 3", 10, "solution does not pass its check. With `a = 2`"),
        ("a = 1", "a = 1\nb is a + a", 7, "before the learner has done anything"),
        ("for a in [2, 3]\n", "", 6, "A fixed value for b passes"),
        ("b is a * 2", "b is ceil(a, 2)", 11, "b fails with TypeError: math.ceil() takes exactly"),
        ("b is a * 2", "\nc is ceil(a, 2)\nb is c", 12, "c fails with TypeError"),
        ("b is a * 2", "b is a * 2\nc is ceil(a, 2)", 12, "c fails with TypeError"),
        ("b is a * 2", "b is ceil(a, 2) if a > 2 else 0", 11, "With a = 3: The definition of b"),
        ("b is a * 2", "b is a / 0", 11, "b fails with ZeroDivisionError"),
        ("b is a * 2", "b is sqrt(1 - a)", 11, "b fails with ValueError"),
        ("b is a * 2", "b is a * 2\nc is a / 0", 12, "c fails with ZeroDivisionError"),
        ("b is a * 2", "t is table(n in [1])\nt.c is a[n]\nb is t.c", 12, "t.c[0] fails"),
        (
            "compare b\n```\n```solution\nb is a",
            "require b\n```\n```solution\nb is a()",
            11,
            "Type",
        ),
        ("compare b", "require ceil(b, 2)", 10, "The cause: math.ceil() takes exactly one"),
        ("b is a * 2", "b = a * 2", 11, "Write b is"),
        ("a = 1", "a = 1\nheight = 1\nc is hieght", 5, "Did you mean height?"),
        (CHECK, "```start\nwidth = 1\nc is width\n```\n```predict c\nwidht = 2\n```", 11, "width?"),
        ("b is a * 2", "\nb is b", 12, "Circular"),
        (CHECK, "```predict\na = 2\n```", 6, "Name the observables"),
        (CHECK, "```predict c\na = 2\n```", 6, "no observable 'c'"),
        (CHECK, "```predict a\na = 2\n```\n" + CHECK, 9, "has a predict block already"),
        (CHECK, "```program a\n.STOP\n```", 6, "as in FREE=free"),
        (CHECK, "```program\n.SETN a 1\n.SETN a 9\n```", 8, "octal"),
        (CHECK, "```program\n.ASKN a how many\n```", 7, "cannot ask"),
    ],
)
def test_a_faulty_lesson_is_refused_with_its_file_and_line(tmp_path, old, new, line, message):
    with pytest.raises(ScriptError) as refusal:
        lesson_from(tmp_path, GOOD.replace(old, new))
    assert (refusal.value.file, refusal.value.line) == (str(tmp_path / "one.md"), line)
    assert message in refusal.value.message


@pytest.mark.parametrize("title", ["Double it", "The percentage error", "It fails: a failure"])
@pytest.mark.parametrize(
    ("start", "solution", "line", "error"),
    [
        ("c is ceil(a, 2)", "c * 2", 4, "c fails with TypeError"),
        ("c is a / 0", "c * 2", 4, "c fails with ZeroDivisionError"),
        ("c = 2", "ceil(a, c) if a > c else 0", 12, "b fails with TypeError"),
        ("c = 2", "a.upper() if a > c else 0", 12, "b fails with"),
    ],
)
def test_a_failure_is_reported_where_it_begins_whatever_the_text_says(
    tmp_path, title, start, solution, line, error
):
    text = GOOD.replace("a = 1", f"a = 1\n{start}").replace("a * 2", solution)
    with pytest.raises(ScriptError, match=error) as refusal:
        lesson_from(tmp_path, text.replace("Double it", title))
    assert refusal.value.line == line


def test_a_sound_formula_that_fails_for_one_input_is_reported_and_the_lesson_opens(tmp_path):
    with pytest.warns(UserWarning, match="With a = 3: .* ZeroDivisionError") as caught:
        session = LessonSession(lesson_from(tmp_path, GOOD.replace("a * 2", "1 / (a - 3)")))
    assert [warning.lineno for warning in caught] == [11]
    session.do_step(0)
    assert session.do_solve()["right"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("formula", ["1 / (a - 3)", "a if a < 3 else a + 'x'"])
def test_a_failure_that_the_check_requires_is_meant(tmp_path, formula):
    text = GOOD.replace("compare b", "compare b\nrequire defined(b) == (a != 3)")
    session = LessonSession(lesson_from(tmp_path, text.replace("a * 2", formula)))
    session.do_step(0)
    assert session.do_solve()["right"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_lesson_may_come_from_any_editor(tmp_path, encoding):
    text = GOOD.replace("Doubling", "Café").replace("\n", "\r\n")
    assert lesson_from(tmp_path, text, encoding).title == "Café"


def test_lessons_come_in_the_order_of_their_numbers_and_other_files_are_passed_over(tmp_path):
    with pytest.raises(DefinitiveError, match="holds no lessons"):
        read_course(tmp_path)
    for name in ("10-b.md", "2-a.md", "README.md", "notes.txt", "._2-a.md"):
        (tmp_path / name).write_text(GOOD)
    assert [lesson.name for lesson in read_course(tmp_path)] == ["2-a", "10-b"]


def test_a_fault_stops_the_server_before_it_starts(tmp_path):
    (tmp_path / "one.md").write_text(GOOD.replace("compare b", "compare"))
    done = definitive("serve", "--lessons", ".", "--port", 0, "--no-browser", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("one.md, line 8, column 1: This is not a line of a check.")


def test_a_learner_may_play_with_an_input_that_the_check_does_not_vary(tmp_path):
    text = GOOD.replace("a = 1", "a = 1\nrate = 2").replace("a * 2", "a * rate")
    session = LessonSession(lesson_from(tmp_path, text))
    session.do_step(0)
    session.do_run("rate = 0\nb is 0 * a")
    assert not session.do_check()["right"]
    session.do_run("b is rate * a")
    assert session.do_check()["right"]


def test_the_sample_of_the_first_format_still_opens(tmp_path):
    lesson = lesson_from(tmp_path, (FORMATS / "1-lesson.md").read_text())
    kinds = [step.kind for step in lesson.steps]
    assert kinds == ["read", "predict", "recomputes", "check", "program"]
    assert ", and <b>no markup</b>." in lesson.steps[0].prose[1][2]
    assert (len(lesson.steps[3].hints), lesson.model_at(4).points) == (2, 4)


def test_the_lesson_in_the_teachers_guide_works(tmp_path):
    guide = (ROOT / "docs/teaching.md").read_text("utf-8")
    lesson = lesson_from(tmp_path, re.search(r"````markdown\n(.*?)````", guide, re.DOTALL)[1])
    assert [step.kind for step in lesson.steps] == ["predict", "check"]
