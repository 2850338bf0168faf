"""Scout and DoNaLD: their values, their errors, and the SVG that they make."""

import math
import pickle
from importlib.resources import files
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bills import scripted, state, values
from definitive import UNDEFINED, CycleError, DefinitiveError, Model, ScriptError, load
from definitive._files import load_text, saved_text
from definitive._notations.screen.render import render
from definitive._notations.screen.svg import markup
from folders import FORMATS
from processes import definitive

EXAMPLES = files("definitive_dashboards") / "_examples"
SCOUT = '%scout\nbox b = [{10, 20}, {30, 60}]; window w = { box: b bgcolour: "red" };\n'
DONALD = "%donald\npoint p, q\nline l\np, q = {0, 0}, {4, 2}\nl = [p, q]\n"


def P(x, y):
    return ["C", x, y]


def saved_and_loaded(model):
    return load_text(saved_text(model), "model.json")


def drawn(model, tag):
    root = ElementTree.fromstring(markup(render(model._definitive.graph)))
    return list(root.iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("integer r = 7 / 2 + 7 % 4 * -1;", 0.5),
        ('real r = if 1 < 2 && strlen("ab") == 2 then 2.c + 1.r else 0 endif;', 32),
        ('string r = itos(3) // substr("abcd", 2, 3) // w.bgcolor;', "3bcred"),
        ("point r = b.se - b.n + {w.box.nw.1, 0};", [20, 40]),
        ("box r = shift([{0, 0}, 2, 10], 1, 1);", [1, 1, 81, 33]),
        ("frame r = (b) & (b, b); r = delete((b, shift(b, 1, 0)), 1);", [[11, 20, 31, 60]]),
        ("frame r = b;", [[10, 20, 30, 60]]),
        ('window v = { string: "v" }; screen = <w>; screen &= <v>; string r = screen.1.string;',
         "v"),
        ("display d = append(<w>, 1, { border: 2 }); integer r = d.1.border;", 2),
        ('string r = w.fgcolor;\n%eden\nDFfgcolor = rgb2color(255, 0, 16);', "#ff0010"),
        ("integer k, r; r = k + 1;", UNDEFINED),
        ('window t = { type: TEXTBOX };\n%eden\nt_setText("hi"); r = t_getText();', "hi"),
        ("integer _n; integer r = _n;\n%donald\nint n\nn = 3", 3),
    ],
)  # fmt: skip
def test_scout(statement, expected):
    model = scripted(SCOUT + statement)
    assert model.r == saved_and_loaded(model).r == expected


@pytest.mark.parametrize(
    ("kind", "formula", "expected"),
    [
        ("int", "7 div 2 + -7 mod 3", 2),
        ("real", "7.0 div 2 + dist(p, {3, 4}) + q.1", 12.5),
        ("boolean", "not 1 > 2 and colinear(p, q, q * 2) && incident(l, midpoint(l))", 1),
        ("boolean", "intersects(l, [{0, 2}, {1, 1}]) || includes(circle(p, 4), q)", 0),
        ("char", 'if true then itos(trunc(2.7)) // rtos(pi, "%.2f") else ""', "23.14"),
        ("point", "q.x - l.2.y + {2 @ pi div 2} div 2", P(4, -1)),
        ("point", "{2 @ 0}", ["P", 2, 0]),
        ("point", "intersect(l, [{0, 2}, {1, 1.5}])", P(2, 1)),
        ("line", "perpend({0, 5}, l)", ["L", P(0, 5), P(2, 1)]),
        ("line", "rot(trans(l, 1, 0), p, pi div 2)", ["L", P(0, 1), P(-2, 5)]),
        ("arc", "reflect([p, q, 90], [p, {1, 0}])", ["U", P(4, -2), P(0, 0), 90]),
        ("circle", "scale(circle(q, 1), 2)", ["E", P(8, 4), 2]),
        ("shape", "scalexy(circle(p, 1), 2, 3)", ["S", ["Q", P(0, 0), P(2, 0), P(0, 3)]]),
        ("label", 'trans(label("a", p), 1, 1)', ["T", "a", P(1, 1)]),
        ("real", "twice!(k!) + sqrt!(4)", 8),
    ],
)
def test_donald(kind, formula, expected):
    eden = "%eden\nk = 3; func twice { return 2 * $1; }\n"
    model = scripted(f"{eden}{DONALD}{kind} r\nr = \\\n {formula}  # a comment")
    assert model._r == saved_and_loaded(model)._r == expected


def test_a_shape_follows_the_members_of_its_openshape_even_later_ones():
    model = scripted(
        "%donald\nint n\nn = 1\nopenshape o\nshape s\ns = trans(o, 10, 0)\n"
        "within o {\nopenshape i\nwithin i {\npoint p\np = {~/~/n, /n}\n}\n}\n"
        "within o {\npoint q\nq = i/p * 2\n}\n?_n = 2;"
    )
    assert model._s == ["S", ["S", P(12, 2)], P(14, 4)]
    model.script.run("delete o/q", notation="donald")
    assert (model._s, "_o_q" in model) == (["S", ["S", P(12, 2)]], False)


@pytest.mark.parametrize(
    ("script", "column", "message"),
    [
        (SCOUT + "x = 1;", 1, "x is not declared"),
        (SCOUT + 'integer x = "a";', 13, "a string, where an integer"),
        (SCOUT + "w = { box: {1, 2} };", 12, "a point, where a box"),
        (SCOUT + 'w = { shadow: "raised" };', 7, "shadow is not supported"),
        (SCOUT + "w = { type: ARCA };", 13, "ARCA and image"),
        (SCOUT + "b = enclose(b, b);", 5, "not supported"),
        (SCOUT + "b = b", 6, "stops too soon"),
        (DONALD + "x = 1", 1, "x is not declared"),
        (DONALD + "p = {1, 2};", 11, "no semicolons"),
        (DONALD + "p = {1 / 2, 2}", 8, "write div"),
        (DONALD + "p = l", 5, "a line, where a point"),
        (DONALD + "int n = 2", 7, "own line"),
        (DONALD + "delete p", 8, "_l uses p"),
        (DONALD + "graph g", 1, "graph is not supported"),
        (DONALD + "?x = ;", 6, "not expected"),
    ],
)
def test_an_error_gives_its_place(script, column, message):
    with pytest.raises(ScriptError, match=message) as refusal:
        scripted(script)
    assert (refusal.value.line, refusal.value.column) == (script.count("\n") + 1, column)


def test_a_cycle_is_refused():
    with pytest.raises(CycleError):
        scripted(DONALD + "p = l.1")


def test_geometry_stacking_and_colours():
    model = scripted(
        "%scout\n"
        'window a = { type: DONALD box: [{10, 10}, {33, 35}] border: 1 bgcolor: "green" };\n'
        'window b = { frame: [{0, 0}, 3, 5] string: "one <b> three"\n'
        'bgcolor: "Cornflower Blue" };\n'
        "string later; window c = { bgcolor: later };\nscreen = <a / b / c>;"
    )
    ground, under, border, top = (rect.attrib for rect in drawn(model, "rect"))
    assert [ground["fill"], under["fill"], top["fill"]] == ["#859397", "#6495ed", "#00ff00"]
    assert (ground["width"], border["x"], top["width"], top["height"]) == ("500", "9", "24", "26")
    assert [text.text for text in drawn(model, "text")] == ["one", "<b>", "three"]
    model.later = '"><script>'
    assert "script" not in model._repr_html_().partition("<table")[0]


def test_a_drawing_has_y_up_and_its_attributes():
    model = scripted(
        "%donald\nline l\narc a\nl = [{0, 0}, {1000, 500}]\na = [{0, 500}, {1000, 500}, 180]\n"
        '?A_l = "color=red,linewidth=3,linestyle=dashed,arrow=last";'
    )
    line, arc = (shape.attrib for shape in drawn(model, "polyline"))
    assert (line["points"], line["stroke"], line["stroke-width"]) == (
        "0,500 500,250",
        "#ff0000",
        "3",
    )
    assert "250,0" in arc["points"].split()  # Clockwise, so over the top.
    assert len(drawn(model, "polygon")) == 1


@pytest.mark.parametrize("example", ["room.donald", "wordgame_in_dasm.dasm"])
def test_a_mixed_model_is_undone_saved_copied_and_written_whole(example):
    model = load_text((EXAMPLES / example).read_text(), example, Model())
    picture = render(model._definitive.graph)
    for twin in (
        saved_and_loaded(model),
        pickle.loads(pickle.dumps(model)),
        scripted(str(model.script)),
    ):
        assert (values(twin), render(twin._definitive.graph)) == (values(model), picture)
    model.script.undo()
    assert (list(model), str(model.script)) == ([], "")


def test_run_draws_the_screen_after_each_set(tmp_path):
    options = "--set", "door_open=1", "--svg", tmp_path / "room.svg"
    assert definitive("run", EXAMPLES / "room.donald", *options).returncode == 0
    root = ElementTree.parse(tmp_path / "room.svg").getroot()
    leaf = root.find(".//*[@data-figure='_door_leaf']/*").get("points")
    (x1, y1), (x2, y2) = (map(float, end.split(",")) for end in leaf.split())
    assert math.degrees(math.atan2(y2 - y1, x2 - x1)) == pytest.approx(60, abs=0.1)
    done = definitive("run", EXAMPLES / "bill.def", "--svg", tmp_path / "none.svg")
    assert (done.returncode, "no screen" in done.stderr) == (1, True)


WORDS = """p q l b w o x . .x .1 @o @root new union is := = = ; ; , : { } ( ) [ ] < > / + - * & && !
    == if then else endif within openshape point window box frame trans rot shift 0 2 2.5 "s" 'c'
    ~/p div @ ? %deep null screen"""
OPENINGS = [
    *("%dasm\n.o = (new x = 1); @o = (.o); " + form for form in ("{}", ".o {};", ".x is {{{}}};")),
    *(
        SCOUT.replace("{", "{{").replace("}", "}}") + form
        for form in ("{}", "b = {};", "screen = {};")
    ),
    *(
        DONALD.replace("{", "{{").replace("}", "}}") + form
        for form in ("{}", "p = {}", "shape s\ns = {}")
    ),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n"]) | st.text(max_size=2), max_size=7))
def test_any_text_runs_and_draws_or_raises_a_definitive_error(words):
    for opening in OPENINGS:
        model = Model()
        model.script.limits.seconds = 0.05
        before = state(model)
        try:
            model.script.run(opening.format(" ".join(words)))
        except DefinitiveError:
            assert state(model) == before
        else:
            assert model._repr_html_()


def test_a_file_of_format_version_1_opens_whole():
    model = load(FORMATS / "1-screens.json")
    model["link.v"] = 4
    model.script.run("table_button_mouse_1 = [1, 4, 0, 0, 0];", notation="eden")
    assert (model.n, model["o.kind"], model._lamp) == (5, "red", ["E", P(580, 360), 45])
    assert [text.text for text in drawn(model, "text")] == ["Move table", "Open door"]


def test_a_real_stays_a_real_and_a_turned_rectangle_stays_filled():
    model = scripted(
        "%donald\nreal r, h\nrectangle t\nh = r div 2\n"
        "t = rot(rectangle({0, 0}, {90, 90}), {0, 0}, h)\n"
        '?_r = 5; A_t = "color=red,fill=solid";'
    )
    assert (model._h, [shape.get("fill") for shape in drawn(model, "polygon")]) == (
        2.5,
        ["#ff0000"],
    )
