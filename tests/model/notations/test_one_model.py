"""It is one model, whatever the notation."""

import pickle

import pytest

from bills import Bill, scripted, state, values, watch
from definitive import UNDEFINED, Failure, Model, ScriptError, load, save
from definitive.games import Wordgame
from folders import FORMATS

EVERYTHING = """%eden
n = 2; letter = 'x'; l = [1, ['y', @]]; p = &l[2]; seen = [];
func twice { return 2 * $1; }
alias = twice; biggest = max;
d is twice(n) + eval(n);
roll is rand() + n;
waiting is later == @;
proc keep : d { append seen, d; }
%python
e is d + 1
"""


def test_eden_on_the_python_wordgame():
    game = Wordgame()
    game.script.run('col1 is numsame > 1 ? "green" : "white"; hit is match11 + 1;', notation="eden")
    assert (game.col1, game.hit) == ("green", 2)
    assert '= 2 > 1 ? "green" : "white"' in str(game.why("col1"))
    game.script.run('guess = " OOPS";', notation="eden")
    assert (game.guess, game.col1) == ("oops", "white")
    with pytest.raises(ScriptError, match="at most four"):
        game.script.run('guess = "hello";', notation="eden")
    game.script.restore("col1")
    assert game.script.formula("col1").startswith('"black" if')


def test_python_reads_edens_values_and_calls_its_funcs():
    model = scripted(EVERYTHING + "s is letter.upper() + l[1][0] + str(twice(4))")
    assert (model.s, model.letter, model.l, model.e) == ("Xy8", "x", [1, ["y", UNDEFINED]], 7)
    model.script.run("%eden\nproc meddle { n = 0; }\n%python\nbad is meddle()")
    assert (type(model.bad), model.n) == (Failure, 2)


def test_an_assignment_in_python_sets_off_actions_in_the_same_step(capsys):
    model = scripted(EVERYTHING + '%eden\nproc say : e { todo("writeln(e);"); }')
    calls = watch(model, ["d", "seen"])
    model.n = 3
    model.n = 3
    assert (model.seen, capsys.readouterr().out) == ([6, 8, 8], "9\n")
    assert calls[0] == [("d", 6, 8), ("seen", [6], [6, 8])]
    model.script.undo()
    model.script.undo()
    assert (model.seen, model.e, capsys.readouterr().out) == ([6], 7, "")


def test_a_python_formula_runs_once_between_eden_definitions():
    bill, runs = Bill(), []
    bill.script.run("up is total + price; down is side + up + price;", notation="eden")
    bill.define("side", "up * 2")
    bill.define("check", lambda m: runs.append(m.down == m.price * 13))
    bill.price = 1
    assert runs == [True, True]


def test_a_failing_definition_holds_a_failure_and_a_failing_action_refuses_the_change():
    model = scripted("%eden\nd = 1; q is 1 / d; r is q + 1; proc p : d { if (d < 0) error(d); }")
    model.d = 0
    assert (model.r.origin, model.r.cause.message[:16]) == ("q", "Division by zero")
    before = state(model)
    with pytest.raises(ScriptError, match="-1"):
        model.d = -1
    assert state(model) == before


def test_python_sees_fresh_values_of_definitions_that_wait_or_are_held():
    model = scripted(EVERYTHING + "%eden\nbroken is later[1]; autocalc = 0; n = 10;")
    assert (model.waiting, model.broken, model.d, model.e, model.seen) == (
        1,
        UNDEFINED,
        22,
        23,
        [6],
    )
    model.autocalc = 1
    assert model.seen == [6, 22]


def test_an_equal_assignment_is_a_step_once_a_model_has_eden_definitions():
    model = scripted("%eden\nx = 1; y is x;")
    model.x = 5
    model.x = 5
    model.script.undo()
    assert model.x == 5


def saved_and_loaded(model, folder):
    save(model, folder / "model.json")
    return load(folder / "model.json")


@pytest.mark.parametrize(
    "clone", [saved_and_loaded, lambda model, _: pickle.loads(pickle.dumps(model))]
)
def test_everything_comes_back_with_no_action_run_and_no_die_rerolled(tmp_path, clone):
    model = scripted(EVERYTHING)
    twin = clone(model, tmp_path)
    assert (values(twin), str(twin.script)) == (values(model), str(model.script))
    script = "n = 5; write(seen, [letter], *p, alias(1), biggest(1, 2), e);"
    assert twin.script.run(script, notation="eden") == "[6,12]['x']['y',@]2213"


@pytest.mark.parametrize("place", ["l", "l[1][2]", "l[-1]", '`"a [1]"`[3]'])
def test_any_pointer_to_a_global_comes_back_from_a_file(tmp_path, place):
    model = Model()
    model.script.run(f"p = &{place};", notation="eden")
    assert saved_and_loaded(model, tmp_path).p == model.p


def test_a_file_of_format_version_1_opens_whole():
    model = load(FORMATS / "1-eden.json")
    assert model.script.run("n = 5; write(seen, [letter], *p, alias(1), e);", notation="eden") == (
        "[6,12]['x']['y',@]213"
    )


def test_the_script_of_a_mixed_model_rebuilds_it():
    model = scripted(
        "%eden\nc = 'x'; func f { return $1; } g = f; y is g(x) // c;\n%python\nx is 'a' * n\nn = 2"
    )
    rebuilt = scripted(str(model.script))
    assert values(rebuilt) == values(model)
    assert rebuilt.y == "aax"
