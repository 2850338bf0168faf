"""What models from the EDEN archive use: it runs, or an error says why not."""

import pickle
import time
from xml.etree import ElementTree

import pytest

from bills import scripted
from definitive import UNDEFINED, Model, ScriptError
from definitive._files import load_text, saved_text
from definitive._front import View
from definitive._notations.screen.svg import markup
from folders import CASES
from processes import definitive

ARCHIVE = CASES / "archive"
RUNNING = sorted(set(ARCHIVE.glob("*.e")) - {ARCHIVE / "left_out_named.e"})
SECOND = "%eden\n" + (ARCHIVE / "second_display.e").read_text()


def printed(script):
    return Model().script.run(script, notation="eden")


def drawn(model, tag):
    root = ElementTree.fromstring(markup(View(model).screen()))
    return list(root.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def copies(model):
    yield load_text(saved_text(model), "model.json")
    yield pickle.loads(pickle.dumps(model))
    yield scripted(str(model.script))


@pytest.mark.parametrize("script", RUNNING, ids=lambda script: script.stem)
def test_a_case_prints_what_the_original_printed(script):
    done = definitive("run", script)
    assert (done.stdout, done.stderr) == (script.with_suffix(".out").read_text(), "")
    assert done.returncode == 0


def test_a_tilde_is_skipped_wherever_a_name_can_be():
    script = """
        func ~twice { return 2 * $1; }
        ~l = [1]; append ~l, ~twice(4); p = &~l; ~`"~k"` = 3; writeln(*p, k);
%scout
        integer ~n; ~n = 2; point ~corner = {~n, ~n * 2};
%eden
        writeln(corner);"""
    assert printed(script) == "[1,8]3\n[2,4]\n"


# Displays


def test_each_display_has_a_size_that_scout_can_read_undeclared():
    model = scripted(SECOND + "%scout\npoint p = {helper_width + DFwidth, screen_height};")
    assert model.p == [600, 500]
    model.script.run('OpenDisplay("screen", 800, 300); OpenDisplay("third");', notation="eden")
    assert (model.p, model.third_width) == ([600, 300], 500)


def test_the_default_alignment_has_the_originals_name_too():
    model = scripted("%scout\nwindow w = {};\nDFalign = CENTRE;")
    assert model.w[12] == 3


def test_a_further_display_is_drawn_beside_the_first_and_is_kept():
    model = scripted(SECOND + '%scout\nwindow w = { string: "First" }; screen = <w>;')
    for each in model, *copies(model):
        assert [text.text for text in drawn(each, "text")] == ["Press me", "First"]
        assert [face.get("x") for face in drawn(each, "svg")] == [None, "515", "0"]
        assert drawn(each, "svg")[0].get("width") == "610"
    model.script.undo()
    assert View(model).screen() is None


@pytest.mark.parametrize(
    ("relief", "shades"),
    [("flat", ""), ("raised", "f0"), ("raise", "f0"), ("sunken", "0f"), ("groove", "0ff0")],
)
def test_a_relief_lights_and_shades_the_border(relief, shades):
    model = scripted(f'%scout\nwindow w = {{ border: 2 relief: "{relief}" }}; screen = <w>;')
    assert "".join(each.get("fill")[1] for each in drawn(model, "polygon")) == shades


# DoNaLD from EDEN


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("line(cart(0, 0), polar(1, 0.5))", "['L',['C',0,0],['P',1,0.5]]"),
        ("circle(cart(1, 2), 3)", "['E',['C',1,2],3]"),
        ('label("hi", cart(1, @))', "['T',\"hi\",['C',1,@]]"),
        ("trans(rectangle(cart(0, 0), cart(1, 1)), 1, 2)", "['G',['C',1,2],['C',2,3]]"),
        ("dot2(scalar_mult(vector_add(cart(1, 2), cart(1, 1)), 2))", "6"),
        ("dist(cart(0, 0), cart(3, 4))", "5"),
        ("dist(cart(0, 0), cart(3, @))", "@"),
        ("macro(\"?1?? ?3?\", 'a', 2)", "a? 3?"),
        ('macro("?1 and ?2", 1, [2])', "1 and [2]"),
    ],
)
def test_a_call(call, expected):
    assert printed(f"x is {call}; proc show : x {{ write(x); }}") == expected


@pytest.mark.parametrize(
    ("call", "words"),
    [("cart(1)", r"Write cart\(x, y\)"), ("dist(1, 2)", r"Write dist\(point, point\)")],
)
def test_a_wrong_call_says_how_to_write_it(call, words):
    with pytest.raises(ScriptError, match=words):
        printed(f"writeln({call});")


def test_a_script_may_use_those_names_for_its_own_things():
    script = """
        total is time + line; proc show : total { writeln(total); } writeln(label);
        time = 1; line = 2;
        far is dist(5); proc tell : far { writeln(far); } func dist { return $1; }"""
    assert printed(script) == "@\n3\n5\n"


def test_a_definition_follows_a_func_that_replaces_the_built_in():
    model = scripted("%eden\np is cart(1, 2);")
    for each in *copies(model), model:
        each.script.run("func cart { return $1 + $2; }", notation="eden")
        assert each.p == 3


def test_what_reads_a_waiting_figure_waits_too(tmp_path):
    (file := tmp_path / "arm.e").write_text(
        "%donald\npoint a, b, c\nb = a + {1, 0}\nc = b * 2\n"
        "%eden\n_a is cart(x, 1); far is _c[2]; proc show : far { writeln(far); }\n"
        'writeln("waiting"); x = 1; x = 2;'
    )
    done = definitive("run", file)
    assert (done.stdout, done.stderr) == ("waiting\n4\n6\n", "")


def test_a_real_in_a_label_or_a_window_reads_as_str_gives_it():
    model = scripted("%donald\n" + (ARCHIVE / "real_label.d").read_text())
    model.script.run("%scout\nstring s; screen = <{ string: s }>;\n%eden\ns = 1.5;")
    assert {text.text for text in drawn(model, "text")} == {"0.666667", "1.500000"}


# exit and time


@pytest.mark.parametrize(
    "ending",
    [
        "exit(3);",
        "for (;;) exit(3);",
        'execute("exit(3); writeln(0);");',
        "proc quit : a { exit(3); writeln(0); } proc other : a { writeln(0); } a = 1;",
        "proc quit : a { exit(3); } proc set { a = 1; writeln(0); } set();",
        "func f { exit(3); } x is f();",
        "proc quit : a { exit(3); }\n%python\na = 1\n%eden\n",
        "\n%donald\n?exit(3);\nnonsense\n%eden\n",
    ],
)
def test_exit_ends_the_script_and_keeps_what_it_did(ending):
    pieces, statuses = [], []
    script = f'kept = 1; todo("writeln(0);"); write("a"); {ending} writeln(0); lost = 1; ('
    model = load_text(script, "a.e", output=pieces.append, strict=True, ended=statuses.append)
    assert (pieces, statuses, model.kept, "lost" in model) == (["a"], [3], 1, False)
    assert model.script.run("writeln(2);", notation="eden") == "2\n"


def test_exit_gives_a_command_its_status(tmp_path):
    (file := tmp_path / "a.e").write_text("x = 1; exit(4);")
    done = definitive("run", file, "--json")
    assert (done.returncode, done.stdout.split()) == (4, ["{", '"x":', "1", "}"])
    done = definitive("repl", typed="%eden\nexit(5);\nwriteln(1);\n")
    assert (done.returncode, done.stdout) == (5, "")


def test_exit_in_an_action_that_python_sets_off_ends_only_that_action():
    model = scripted("%eden\nproc quit : a { before = a; exit(); after = a; }")
    model["a"] = 1
    model["a"] = 2
    assert (model.before, "after" in model) == (2, False)


def test_the_time_is_the_clocks(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1234.5)
    assert printed("write(time(), ftime());") == "1234[1234,500]"


# Saying why not


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ((ARCHIVE / "left_out_named.e").read_text(), "such as regmatch, are not supported"),
        ('sendServer("", "x = 1;");', "such as sendServer, are not supported"),
        ("writeln(factorial(3));", "such as factorial, are not supported"),
        (">>alice\nx = 1;", "Virtual agents"),
        ("x = 1; <<", "Virtual agents"),
        (">~alice\nx = 1;", "Virtual agents"),
        ("%scout\n>>alice\ninteger x;", "Virtual agents"),
        ("%donald\n>>alice\nint x", "Virtual agents"),
        ("%lsd\nagent a", "%lsd is not supported"),
        ("%dasm\n.a = (.~x);", r"\.~x, is not supported"),
        ("%dasm\n.a = (@b = (new));", r"\(@name = \.\.\.\) is not supported"),
        ("when (x > 1) { y = 2; }", "when belongs to the JS-EDEN dialect"),
        ("x = ${{ Math.random() }}$;", "JavaScript .* JS-EDEN"),
        ("x is 1 if y else 2;", "uses if .* JS-EDEN"),
        ("x is y with z = 2;", "uses with .* JS-EDEN"),
        ("import lib/maths;", "import .* JS-EDEN"),
        ("p is {1, 2};", "point in braces .* JS-EDEN"),
        ("x = p.left;", "after a dot .* JS-EDEN"),
        ("x *= 2;", r"\*= .* JS-EDEN"),
        ("do setup;", "JS-EDEN's do"),
        ("x = Circle(1, 2, 3);", "JS-EDEN dialect's functions, such as Circle"),
        ("x = 1 if (x) y = 2;", "semicolon missing"),
        ("when = 1 2;", "semicolon missing"),
    ],
)
def test_what_is_left_out_is_named(script, words):
    with pytest.raises(ScriptError, match=words):
        printed(script)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('x is regmatch("a", "b");', "such as regmatch"),
        ("edenclocks = [[&tick, 100]];", "Clocks are not supported"),
        ("x is sort([1]); func sort { return $1; }", ""),
    ],
)
def test_what_would_do_nothing_in_silence_gets_a_warning(script, words, capsys):
    printed(script)
    warning = capsys.readouterr().err
    assert words in warning
    assert bool(warning) == bool(words)


@pytest.mark.parametrize(
    ("script", "note"),
    [
        ("string c; window w = { bgcolor: c }; screen = <w>;",
         "The window w is not drawn, because c is undefined."),
        ("integer a, b; point p = {a, b + 1}; window w = { frame: [p, p] }; screen = <w>;",
         "The window w is not drawn, because a, b are undefined."),
        ("window v, w; w = {}; screen = <v / w>;",
         "A window of screen is not drawn, because v is undefined."),
        ("display d; screen = d & <>;", "The display screen is not drawn, because d is undefined."),
        ("string c; window w = { font: c }; screen = <w>;\n%eden\nc = 3;",
         "The window w is not drawn: its font must be a string, not 3."),
        ('\n%eden\nDisplayScreen(&d, "other");',
         "The display d is not drawn, because d is undefined."),
        ("\n%donald\npoint p\nline l\nl = [p, {size!, 0}]\np = {0, 0}",
         "The figure _l is not drawn, because size is undefined."),
        ("\n%donald\npoint p\n?_p = 3;", "The figure _p is not drawn: it is 3."),
    ],
)  # fmt: skip
def test_what_is_not_drawn_is_reported_with_its_cause(script, note):
    model = scripted("%scout\n" + script)
    assert View(model).undrawn() == [note]
    assert note in model._repr_html_()


def test_the_command_reports_it_until_it_is_mended(tmp_path):
    (file := tmp_path / "a.s").write_text("string c; window w = { bgcolor: c }; screen = <w>;")
    done = definitive("run", file, "--svg", tmp_path / "a.svg")
    assert "a.s: The window w is not drawn, because c is undefined." in done.stderr
    assert definitive("run", file, "--set", "c=red").stderr == ""


def test_a_screen_that_is_not_scouts_gets_no_report():
    for value in 3, [1, 2], UNDEFINED:
        model = scripted("x is screen")
        model["screen"] = value
        assert View(model).undrawn() == []


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("proc put { para x; ~x = x; ~x++; } put(4); writeln(x);", "5"),
        ("x = 1; proc p { para x; y is ~x + 1; } p(7); x = 2; writeln(y);", "3"),
        ('y = 1; writeln(forget("~y"), y);', "0@"),
        ("time = 0; line = 3; l is line(cart(0, 0), cart(line, time() > 0)); write(l);", "3,1]]"),
        ('p is apply(cart, [1, 2]); writeln(p, `"cart"`(3, 4));', "['C',1,2]['C',3,4]"),
        ("p = vector_add(cart(1, 2), scalar_mult(cart(3, 4), 2)); writeln(str(p[3]));", "10\n"),
        ('%donald\nchar c\nc = macro!("n=?1", 3) // rtos(2, "%.1lf%%")\n?writeln(_c);', "n=32.0%"),
        ('%donald\nchar c, d\nd = "v=" // c\n?_c = 0.5; writeln(_d);', "v=0.500000"),
    ],
)
def test_built_ins_and_the_tilde_work_beside_names_of_the_scripts_own(script, output):
    assert output in printed(script)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ('apply(regmatch, ["a", "b"]);', "such as regmatch, are not supported"),
        ("# A title\nx = 1;", "JS-EDEN"),
        ("s = <<END\nwords\nEND;", "JS-EDEN"),
        ("x is a\n  with b = 2;", "JS-EDEN"),
        ("x is (a\n  if b else c);", "JS-EDEN"),
        ("l = [1, 2]; m = l[1:2];", "JS-EDEN"),
        ("%js\nalert(1)", "JS-EDEN"),
        ("<>bob\nx = 1;", "agents"),
        ("proc wait { } wait(1)\nx = 1;", "semicolon"),
        ("x = 1\nif (x) y = 1; else y = 2;", "semicolon"),
        ("d = []; DisplayScreen(d);", "DisplayScreen(&display"),
    ],
)
def test_what_is_left_out_is_named_in_more_places_and_a_slip_is_not_taken_for_it(script, words):
    with pytest.raises(ScriptError) as refusal:
        printed(script)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "script", ['%eden\n_n is sendServer("a");', '%donald\nint n\nn = sendServer!("a")']
)
def test_why_names_the_left_out_call_for_which_a_definition_waits(script):
    assert "such as sendServer, are not supported" in str(scripted(script).why("_n"))


WINDOWS = """%scout
string c;
window w = { string: "x" bgcolor: c };
window v = { string: "v" };
"""
PLAN = "%donald\nviewport plan\npoint p\np = {1, 2}\n%scout\nscreen = <v>;\n"


@pytest.mark.parametrize(
    ("script", "note"),
    [
        ("%eden\nboth is [w, v]; screen is both;", "window w is not drawn, because c is undefined"),
        ("%eden\nscreen = [w, v];", "window w is not drawn, because c is undefined"),
        ("%eden\nscreen is [v] // more;", "because more is undefined"),
        ('c = "grean"; screen = <w>;', "default bgcolor, because grean is not a known colour"),
        (PLAN + 'v = { type: DONALD pict: "plan" xmax: 0 };', "its xmin and xmax are equal"),
        (PLAN + 'v = { type: DONALD pict: "plot" };', 'figures in plan but none in "plot"'),
        ("%donald\nlabel l\n?_l is label(score, cart(5, 5));", "because score is undefined"),
        ('%donald\nlabel l\nl = label(sprintf!("a"), {5, 5})', "such as sprintf, are not"),
    ],
)
def test_a_picture_is_never_blank_or_wrong_with_no_word(script, note):
    model = scripted(WINDOWS + script)
    [found] = View(model).undrawn()
    assert note in found


def test_a_window_of_a_further_display_never_lies_over_the_first():
    off = "window off = { frame: ([{-80, -5}, {20, 60}]) }; display d = <off>; screen = <v>;"
    model = scripted(f'{WINDOWS}{off}\n%eden\nDisplayScreen(&d, "d");')
    places = [(float(face.get("x")), float(face.get("y"))) for face in drawn(model, "svg")[1:]]
    assert sorted(places) == [(0, 0), (510, 0)]
