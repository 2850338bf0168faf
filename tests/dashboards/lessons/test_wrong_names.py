"""Wrong names and misread Markdown in a teacher's file, and what only looks like them."""

import warnings

import pytest

from definitive import ScriptError
from definitive_dashboards._lessons.course import read_course

LESSON = """\
# Rooms
```start
width = 3
height = 4
km = 1
area is width * height * km
```
## Further
Words.
```predict area
km = 20
```
## Round the edge
Define `perimeter`, to go with the area.
```check
for width in [2, 7]
compare perimeter
```
```solution
perimeter is 2 * (width + height)
```
"""
PREDICT = "```predict area\nkm = 20\n```"
LAST = "(width + height)\n```\n"


def read(folder, *changes):
    text = LESSON
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    (folder / "one.md").write_text(text)
    return read_course(folder)[0]


def refusal_of(folder, *changes):
    with pytest.raises(ScriptError) as refusal:
        read(folder, *changes)
    return refusal.value


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("(width + height)", "(w + h)", 20, "gives w. Did you mean width?"),
        ("(width + height)", "(width +\n  hieght)", 21, "Did you mean height?"),
        ("(width + height)", "Sum([width, height])", 20, "Did you mean sum?"),
        ("perimeter is", "Perimeter is", 20, "Did you mean perimeter?"),
        ("perimeter is", "perimiter is", 20, "Did you mean perimeter?"),
        ("width * height", "width * length", 6, "Nothing in this lesson gives length."),
        ("width = 3", "widht = 3", 3, "Did you mean width?"),
        ("area is width", "aera is width", 6, "Did you mean area?"),
        ("```start", '```start Wordgame\ngess = "help"', 3, "Did you mean guess?"),
        ("km = 1", "km = 1 + hight\n%mocc\n.SETN width km\n%python", 5, "Did you mean height?"),
        ("km = 1", "km = hight", 5, "Did you mean height?"),
        ("km = 1", "km = true", 5, "Did you mean True?"),
        ("km = 1", "km = 1\ncolour = blue", 6, 'quotes, as in "blue"'),
        ("km = 1", "km = 1\nprint(widt)", 6, "Did you mean width?"),
        ("```start", "```start Wordgame\nguess = help", 3, 'quotes, as in "help"'),
        ("km = 20", "Km = 20", 11, "Did you mean km?"),
        ("km = 20", "Km = 20\nKm = 30", 11, "Did you mean km?"),
        ("km = 20", "kn = 20", 11, "Did you mean km?"),
        ("km = 20", "w = 20", 11, "Did you mean width?"),
        ("km = 20", "Area is width", 11, "Did you mean area?"),
        ("km = 20", "%eden\nkm = widht + 1;", 12, "Did you mean width?"),
        ("km = 20", "%eden\nproc p : hieght { km = 2; }", 12, "Did you mean height?"),
        ("km = 20", "%eden\nproc p : height {\n  kms++;\n}", 13, "Did you mean km?"),
        ("km = 20", "%eden\nproc p : km { if (km > 99) km = hieght; }", 12, "Did you mean height?"),
        ("km = 20", "km is area + widht", 11, "Did you mean width?"),
        ("compare perimeter", 'require perimeter > 0, f"`{widt}`"', 17, "Did you mean width?"),
        ("km = 20", "%mocc\n.SETN widht width+1", 12, "Did you mean width?"),
        ("km = 20", "%mocc\n.SETN KM 20", 12, "Did you mean km?"),
        ("Words.", "Now `Km = 20`.\n```start\nKm = 20\n```", 11, "Did you mean km?"),
        ("[2, 7]", "[2, heigth]", 16, "Did you mean height?"),
        ("compare perimeter", 'require perimeter > 0, f"{widt}"', 17, "Did you mean width?"),
    ],
)
def test_a_wrong_name_is_reported_where_it_stands(tmp_path, old, new, line, message):
    refusal = refusal_of(tmp_path, old, new)
    assert refusal.line == line
    assert message in refusal.message


def test_a_faulty_statement_is_blamed_and_the_line_that_waits_for_it_is_not(tmp_path):
    refusal = refusal_of(
        tmp_path, "width = 3", "twice is width * 2\nwidth == 3", "for width", "for km"
    )
    assert refusal.line == 4
    assert "not a statement" in refusal.message


def test_a_lesson_about_undefined_may_still_have_a_wrong_name(tmp_path):
    changes = "Words.", "`tip` is undefined.", "km = 20", "area is tip + widht"
    assert "gives widht" in refusal_of(tmp_path, *changes).message


def test_a_solution_that_reads_a_name_too_early_is_blamed_and_its_check_is_not(tmp_path):
    refusal = refusal_of(tmp_path, LAST, "(width + depth)\n```\n## On\n```start\ndepth = 1\n```\n")
    assert (refusal.line, refusal.column) == (20, 27)
    assert "depth has no value" in refusal.message


@pytest.mark.parametrize(
    "changes",
    [
        ("km = 20", "area is tip", LAST, LAST + "## On\n```start\ntip = 1\n```\n"),
        ("km = 20", "area is perimeter"),
        ("km = 20", "area is tip", "for width", "for tip in [1]\nfor width"),
        ("km = 20", "area is tip", "Words.", "Nobody gave a tip, so it is undefined."),
        ("km = 20", "area is tip", "Words.", "Then type `tip = 2`."),
        ("km = 20", "area is tip if defined(tip) else 0"),
        ("km = 20", "area is sum(side for side in [width, km])  # not tip"),
        ("km = 20", "Km = 20", "Words.", "`Km` is another name."),
        ("km = 20", "colour = 20", "Words.", "We choose a colour."),
        ("km = 20", "kms = 20\narea is kms"),
        (PREDICT, "```predict kms\nkms = 20\n```"),
        ("km = 20", '%eden\nfunc f { para n; auto m; m = n; return m; } /* c */ km = f("a b"#);'),
        ("km = 20", "%eden\nproc p : height { if (seen == @) km = sqrt(4.0); } ## note"),
        ("km = 20", '%scout\nwindow w = { string: "a" };\n%eden\nproc p : w_mouse { km = 2; }'),
        ("## Further", "## Hint"),
        (PREDICT, "  " + PREDICT.replace("\n", "\n  ")),
        ("Words.", "````text\n```check\n```\n````"),
    ],
)
def test_what_is_done_on_purpose_opens_without_a_word(tmp_path, changes):
    with warnings.catch_warnings(action="error"):
        assert read(tmp_path, *changes).title == "Rooms"


@pytest.mark.parametrize(
    ("changes", "line", "name"),
    [
        (("km = 20", "distance = 20"), 11, "distance"),
        (("km = 20", "area is tip", "Words.", "Now add `tip`."), 11, "tip"),
        (("km = 20", "area is tip", "Words.", "Is it undefined?"), 11, "tip"),
        (("Words.", "```start\nwidths = [1, 2]\n```"), 10, "widths"),
    ],
)
def test_a_doubtful_name_gets_a_warning_and_the_lesson_opens(tmp_path, changes, line, name):
    with pytest.warns(UserWarning, match=name) as caught:
        read(tmp_path, *changes)
    assert [(w.filename, w.lineno) for w in caught] == [(str(tmp_path / "one.md"), line)]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        (LAST, LAST + "## Hint\nAdd.", 22, "Write ### Hint"),
        (LAST, LAST + "## AFTERWARDS\nDone.", 22, "Write ### Afterwards"),
        (LAST, LAST + "## hint\nOne.\n## hint\nTwo.", 22, "Write ### Hint"),
        ("Words.", "## Hint 1", 9, "Write ### Hint"),
        ("```solution", "## Hint\n```solution", 19, "Write ### Hint"),
        (LAST, LAST + "###Hint\nAdd.", 22, "Write ### Hint"),
        (LAST, LAST + "- One\n  ### Hint", 23, "inside a list"),
        (PREDICT, "    " + PREDICT.replace("\n", "\n    "), 10, "indented"),
        (PREDICT, "\n\t" + PREDICT.replace("\n", "\n\t"), 11, "indented"),
        (PREDICT, "- One\n\n  " + PREDICT.replace("\n", "\n  "), 12, "inside a list"),
        (PREDICT, "- One\n\n        " + PREDICT.replace("\n", "\n        "), 12, "indented"),
        ("km = 20\n```", "km = 20\n    ```", 12, "indented"),
        ("Words.", "```text\nShown\n    ```", 11, "indented"),
    ],
)
def test_markup_that_would_be_misread_is_reported(tmp_path, old, new, line, message):
    refusal = refusal_of(tmp_path, old, new)
    assert refusal.line == line
    assert message in refusal.message


def test_a_table_is_a_table_whose_only_style_is_its_alignment(tmp_path):
    table = '| a | b |\n|---|--:|\n| `x` | <i style="color:red"> |\n'
    right = {"style": "text-align:right"}
    head = ["tr", {}, ["th", {}, ["span", {}, "a"]], ["th", right, ["span", {}, "b"]]]
    row = ["tr", {}, ["td", {}, ["span", {}, ["code", {}, "x"]]]]
    row.append(["td", right, ["span", {}, '<i style="color:red">']])
    prose = read(tmp_path, "Words.", table).steps[0].prose
    assert prose == [["table", {}, ["thead", {}, head], ["tbody", {}, row]]]
