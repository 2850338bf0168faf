"""DASM: the recorded cases, the original Wordgame, and what those do not reach."""

import copy
import json

import pytest

from bills import state, values, watch
from definitive import UNDEFINED, Failure, LimitError, Model, ScriptError, load
from definitive._files import load_text, saved_text
from folders import CASES, ROOT
from processes import definitive

SCRIPTS = sorted((CASES / "dasm").glob("*.dasm"))
ORIGINAL = ROOT.parent / "shared/sources/wordgame.dasm"
needs_the_original = pytest.mark.skipif(
    not ORIGINAL.exists(), reason="the listing is not ours to ship"
)


def dasm(text, model=None):
    model = Model() if model is None else model
    model.script.run(text, notation="dasm")
    return model


def copies(model):
    rebuilt = Model()
    rebuilt.script.run(str(model.script))
    return model, copy.deepcopy(model), load_text(saved_text(model), "model.json"), rebuilt


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_it_gives_the_recorded_values(script):
    recorded = json.loads(script.with_suffix(".json").read_text())
    for model in copies(load(script)):
        held = {path: None if model[path] is UNDEFINED else model[path] for path in recorded}
        assert repr(held) == repr(recorded)


def test_json_lists_every_path_to_a_value():
    script = CASES / "dasm/union_shallow.dasm"
    printed = json.loads(definitive("run", script, "--json").stdout)
    assert (printed, len(SCRIPTS)) == (json.loads(script.with_suffix(".json").read_text()), 23)


@needs_the_original
def test_the_original_wordgame_by_live_edits():
    game = load(ORIGINAL)
    for row in json.loads((CASES / "wordgame.json").read_text()):
        game["wordgame.target"] = row["target"]
        dasm(f'@wordgame guess = "{row["guess"]}";', game)
        assert repr({path: game[path] for path in row["values"]}) == repr(row["values"])
        assert [game[f"sign{k}"][9] for k in "1234"] == row["panels"]


@needs_the_original
def test_the_listing_as_published_is_refused_at_its_unclosed_brace():
    text = ORIGINAL.read_text().replace('{"white"}\n\t\t}}', '{"white"}\n\t\t}', 1)
    with pytest.raises(ScriptError, match="never closed") as refusal:
        dasm(text)
    line = text.split("\n")[refusal.value.line - 1]
    assert line[: refusal.value.column] == "\tcol1 is {"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('.x = 3; .r is {.x <= 3 and (.x>=3) and (.x!=4) and ("ab" == "ab") and (2 < 2.5)};', True),
        (".r is {2 == 2.0};", False),
        (".r is {(1 + 2) * 2 + (.nothing)};", 6),
        (".r is {true or (null)};", UNDEFINED),
        (".r is {1 / 0};", float("inf")),
        (".x = 1; .r is {.x}; .r = 5; .x = 2;", 5),
        (".prices = (new tea = 2 11 = 3); .pick = tea; .r is {.prices (.pick)}; .pick = 11;", 3),
        (".v = 4; .r is {if (false) 1 else if (..v > 9) {2} else {.v}};", 4),
        (".a = (new v = 1); .b = (new v = 2); @o = (.a); .r is {@o v}; @o = (.b);", 1),
        (".a = (new v = 1); .b = (new v = 2); .a k = (new w is {..v});"
         ".b k = (.a k); .r is {.a k w};", 2),
        (".a = (new v = 1); .r is {.a v}; .a = (new w = 2);", UNDEFINED),
        (".a = (new v = 1 w is {.v + 1}); .b = (.a); .a = (new v = 5); .b v = 2;"
         ".r is {.b w + (.a v)};", 8),
        (".a = (new k = (new v = 1)); @a = (.a); .r is {@a k v}; .a = (new);"
         "@a k v = 7; @a = null;", 7),
        ("@o = (new v = 1); .r is {@o v}; .o = (@o); .o v = 2;", 2),
        (".p = (new n = 0 n := {if (.n < 3) {..n + 1} else {..n}});"
         ".q = (new union (.p) n = -5); .r is {.q n};", 3),
        (".n = 0; .n := {if (.n < 3) {..n + 1} else {..n}}; .n = 1; .r = (.n);", 3),
        (".r = 0.0; .r := {if (.r < 0.03) {..r + (@root itime)} else {..r}};", 0.04),
        (".o = (new a = 1 s = (new b is {..a})); .p = (new union (.o) a = 5); .r is {.p s b};", 1),
        (".a = (new v = 1); @a = (.a); .r is {@a v}; .a = (new v = 2);", 1),
        (".r := {1}; .r is {2};", 2),
        (".eden h = (new type = Handle); .r is {@root eden h k};\n%eden\nh::k = 4;", 4),
        (".eden o = (new type = Oracle); .eden o k is {red};\n%eden\nr is o::k;", "red"),
        (".eden o = (new type = Oracle k = true);\n%eden\nr is o::k;", UNDEFINED),
    ],
    ids=range(23),
)  # fmt: skip
def test_scripts(script, expected):
    for model in copies(dasm(script)):
        assert repr(model["r"]) == repr(expected)


def test_running_a_script_again_leaves_the_same_names():
    script = ".o = (new); @o = (.o); @o k = (new v = 1); @o w is {@o k v};"
    assert values(dasm(script, dasm(script))) == values(dasm(script))


def test_a_path_is_a_name_in_python():
    model = dasm(".a = (new v = 1); .who = (.a); .next is {.who v + 1}; .loop is {.loop};")
    calls = watch(model, "a.v")
    model["who.v"] = 5
    assert (model.next, calls, "who.v" in model, "who.w" in model) == (
        6,
        [[("a.v", 1, 5)]],
        True,
        False,
    )
    assert isinstance(model.loop, Failure)
    assert "reading who = <object a>, a.v = 5" in str(model.why("next"))
    assert model.script.run("?.who v + 1; ?.a;", notation="dasm") == "6\n<object a>\n"


@pytest.mark.parametrize(
    ("script", "column", "message"),
    [
        (".x = 1 + 2;", 8, "bracket it"),
        (".x is {.a + .b};", 13, "needs brackets"),
        (".x is {.o.x};", 10, "spaces, not dots"),
        (".x is {.a -1};", 11, "space after the minus"),
        (".x is {@o v};", 8, "@o stands for nothing"),
        (".o v = 1;", 4, "no object here"),
        (".x is {if (.a) {1} else {2};", 7, "never closed"),
        (".x is 1;", 7, "without braces"),
        (".x = {1};", 6, "not supported"),
        (".x = [1];", 6, "not supported"),
        (".x is {.a select};", 11, "select is not supported"),
        (".x is {1 & 2};", 10, "Bit operators"),
        ('%include "a";', 1, "%include is not supported"),
    ],
)
def test_an_error_gives_its_place(script, column, message):
    with pytest.raises(ScriptError, match=message) as refusal:
        dasm(script)
    assert (refusal.value.line, refusal.value.column) == (1, column)


@pytest.mark.parametrize(
    "script",
    [
        ".n = 0; .n := {.n + 1};",
        ".n = 2; .n := {.n * (.n)};",
        ".a := {.b}; .b = 1; .b := {0 - (.a)};",
    ],
)
def test_what_never_comes_to_rest_meets_the_limit(script):
    model = dasm(".keep = 1;")
    model.script.limits.seconds = 0.2
    before = state(model)
    with pytest.raises(LimitError):
        dasm(script, model)
    assert state(model) == before
