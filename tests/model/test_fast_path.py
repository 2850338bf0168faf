"""Nothing but its speed tells the fast path from the plain loop."""

import gc
import math
import random
import tracemalloc
import weakref
from unittest.mock import patch

import param
import pytest

from bills import Bill, scripted, state, values, watch
from definitive import UNDEFINED, DefinitiveError, Is, LimitError, Model
from definitive._fast import plans
from definitive._files import load_text
from definitive._formula.formula import Formula
from definitive._param.declarations import Method
from definitive.games import Pebbles, Wordgame
from paths import fast_path, plain_loop

NUMBERS = [0, 1, 2, -3, 7, True, False, 1.0, 0.0, -0.0, 2.5, math.nan, math.inf, 2**70, 7**300]
TEXTS = ["", "a", "hall", "hola", "x" * 100, "y" * 500]
STRANGE = [None, UNDEFINED, [1, 2], (1,), 2j]
ARITHMETIC = """{} + {}; {} - {}; {} * {}; {} / {}; {} // {}; {} % {}; -{}; +{}; not {}; {} ** 2;
    {} ** 0.5; {} & {}; {} | 1; {} ^ {}; {} < {} <= {}; {} == {}; {} != {}; {} and {}; {} or {};
    {} if {} else {}; None if {} else {}; min({}, {}); max([{}, {}, 1.5]); sum([{}, {}]); abs({});
    round({}); round({}, 1); int({}); float({}); bool({}); floor({}); math.sqrt({}); {} * pi;
    {} in ({}, {}); [{}, {}][{} > 1]; sorted([{}, {}])[0]; all([{}, {}]); defined({}); {} << 1;
    ({} + 0.5) ** {}; round({} / 3, {}); radians({}); len(f"{{{}:>8,.2f}}")"""
WORDS = """{} + {}; {} + "s"; {} * 2; len({}); str({}); ({})[1:]; ({})[0]; ({})[::-1]; {} in {};
    ({})[{}:{}]; f"{{{}}}!"; {} == {}; {} < {}; min({}, {}); {} or {}; ({}).upper(); [{}];
    ({}).count({}); ({}).strip({}); ({}).startswith({}); f"{{{}:^12}}\""""
EDEN = """{} + {}; {} - {}; {} * {}; {} / {}; {} % {}; -{}; {} < {}; {} == {}; {} && {}; {} || {};
    {} ? {} : {}; {} > 1 ? "many" : 0.5; {} bitand {}; [{}]#; !{}"""


def random_script(chance, forms, end=""):
    names, forms = ["x", "y"], [form.strip() for form in forms.split(";")]

    def formula(depth):
        if not depth:
            return chance.choice([*names[-4:], "x", "3"])
        return "(" + chance.choice(forms).format(*(formula(depth - 1) for _ in "abc")) + ")"

    for n in range(12):
        yield f"n{n} is {formula(chance.choice([1, 1, 2]))}{end}"
        names.append(f"n{n}")


def story(seed, forms, pool, notation):
    """All that can be seen of a random model, after each of some random changes."""
    chance, model, seen = random.Random(seed), Model(), []
    usual = chance.sample(pool, 2) + [pool[1], pool[2]] * 2
    model["x"], model["y"] = pool[1], pool[2]
    for line in random_script(chance, forms, ";" * (notation == "eden")):
        try:
            model.script.run(line, notation=notation)
        except DefinitiveError:
            model[line.split()[0]] = 1
    if notation == "eden" and seed % 2:
        model.script.run("proc p : n9, n2 { t = 1; } proc q : n3, x { t = 2; }", notation="eden")
    calls = watch(model, ["n5", "n11"]) if seed % 3 == 0 else []
    for _ in range(25):
        name, value = chance.choice("xxy"), chance.choice(usual * 4 + STRANGE)
        try:
            match chance.randrange(10):
                case 0:
                    model.script.undo()
                case 1:
                    model.param.update(x=value, y=chance.choice(usual))
                case _:
                    model[name] = value
        except DefinitiveError as error:
            seen.append(str(error))
        seen.append(repr((values(model), model.script.trace, model.script.history[-1:], calls)))
        calls.clear()
    while model.script.undo():
        seen.append(repr(values(model)))
    return seen


@pytest.mark.parametrize(
    ("forms", "pool", "notation"),
    [
        (ARITHMETIC, NUMBERS, "python"),
        (WORDS, TEXTS, "python"),
        (f"{ARITHMETIC}; {WORDS}", NUMBERS + TEXTS, "python"),
        (EDEN, NUMBERS, "eden"),
    ],
    ids=["numbers", "words", "both", "EDEN"],
)
def test_random_models_have_the_same_values_traces_and_events(forms, pool, notation):
    for seed in range(60):
        with plain_loop():
            expected = story(seed, forms, pool, notation)
        with fast_path(stretch=(4, 200)[seed % 5 > 1]):
            assert story(seed, forms, pool, notation) == expected, seed


@pytest.mark.parametrize(
    ("script", "run"),
    [
        ("a is x * 0\nb is str(a)", [1.5, 2.5, -1.5, 1.5]),
        ("a is x - x\nb is str(a)", [1.5, 2.5, math.inf, -math.inf, 1.5]),
        ("a is x if x > 1 else 2.0\nb is str(a)", [3, 2, 1, 2]),
        ("r is x ** 0.5\nb is r / r\nc is b > 0", [4, 9, -4, 9]),
        ("a is x // 10\nb is 6 // a\nc is b == x", [11, 12, 1, 2, 3, 13]),
    ],
    ids=["the sign of zero", "NaN", "2 and 2.0", "1+0j and 1.0", "a failure that stands"],
)
def test_the_hard_cases_of_equality_leave_the_same_trace(script, run):
    def traces():
        model = scripted(f"x = {run[0]}\n{script}")
        return [repr(warm(model, "x", [value]).script.trace) for value in run[1:]]

    with plain_loop():
        expected = traces()
    with fast_path():
        assert traces() == expected


@pytest.fixture
def planning(request, monkeypatch):
    """Code is generated even for one formula."""
    if request.config.getoption("--no-generated-code"):
        pytest.skip("This is a test of the generated code.")
    monkeypatch.setattr(plans, "SHORTEST", 1)


def plain_runs(change):
    ran = []

    def spy(kind):
        evaluate = kind.evaluate
        return patch.object(kind, "evaluate", lambda *a: ran.append(a[2].name) or evaluate(*a))

    with spy(Formula), spy(Method):
        change()
    return ran


def warm(model, name, run=range(1, 40)):
    for value in run:
        model[name] = value
    return model


def test_an_input_that_is_assigned_often_gets_a_plan_until_anything_is_redefined(planning):
    model = scripted("x = 0\na is x + 1\nb is a * 2")
    assert plain_runs(lambda: model.param.update(x=-1)) == ["a", "b"]
    warm(model, "x")
    assert plain_runs(lambda: warm(model, "x")) == []
    model.define("b", "a * 3")
    assert plain_runs(lambda: model.param.update(x=-1)) == ["a", "b"]
    assert model.b == 0


def test_the_wordgame_runs_wholly_by_plan(planning):
    game = warm(Wordgame(), "guess", ["halo", "tree"] * 10)
    assert plain_runs(lambda: warm(game, "guess", ["HALL "])) == []
    assert (game.guess, game.numsame) == ("hall", 4)


def test_a_plan_is_written_again_for_values_of_a_new_kind(planning):
    model = warm(scripted("x = 0\na is x + 1"), "x")
    assert plain_runs(lambda: warm(model, "x", [0.5])) == ["a"]
    warm(model, "x", [0.5, 1, 2] * 10)
    assert plain_runs(lambda: warm(model, "x", [0.5, 3])) == []


@pytest.mark.parametrize("odd", [0, None, UNDEFINED, 2j])
def test_a_plan_that_was_written_at_an_odd_moment_is_written_again(planning, odd):
    model = scripted("x = 0\ny = 1\na is x / y\nb is a + 1")
    model.y = odd
    warm(model, "x")
    model.y = 2
    warm(model, "x", range(100))
    assert plain_runs(lambda: warm(model, "x")) == []


def test_a_plan_outlives_what_does_not_concern_it(planning):
    model = scripted("x = 0\nu = 1\nw = 2\na is x + 1\n%eden\nq is nothing + 1;")
    model.define("side", lambda m: m.u if m.x % 2 else m.w)
    warm(model, "x")
    assert set(plain_runs(lambda: warm(model, "x"))) == {"side"}
    assert (model.a, model.side) == (40, 1)


def test_a_method_that_comes_to_read_a_planned_definition_follows_it(either_path):
    model = scripted("x = 0\non = False\na is x + 1\nc is a + b")
    model.define("b", lambda m: m.a * 10 if m.on else 0)
    warm(model, "x").on = True
    assert warm(model, "x", [1]).c == 22


def test_a_value_that_a_param_passes_over_is_not_stored(either_path):
    bill = warm(Bill(), "count")
    bill.param.count.constant = True
    bill.count = bill.count
    assert (bill.count, bill.total) == (39, 390)


def test_an_echo_from_a_watcher_in_params_own_batch_is_dropped(either_path):
    model = warm(scripted("x = 0\na is str(x)"), "x")
    model.param.watch(lambda event: setattr(model, "x", float(event.new)), "x")
    with param.parameterized.batch_call_watchers(model):
        model.x = 5
    assert model.a == "5"


def test_long_strings_count_as_memory(either_path):
    model = scripted("x = 0\npad = 'y' * 390\na is str(x) + pad + pad + pad")
    model.script.limits.memory = 100_000
    assert len(warm(model, "x", range(400)).script.history) < 100


def test_eden_reads_no_stale_value_after_an_error_that_it_survives(either_path):
    script = """x = 1; a is 10 / x; b is x + 1; for (i = 1; i < 30; i++) x = i;
        if (1) { execute("x = 0;"); writeln(b); x = 5; }"""
    printed = []
    load_text(script, "a.e", output=printed.append, strict=True)
    assert "".join(printed) == "1\n"


def test_an_attribute_follows_its_name_through_forgetting_and_undo():
    model = scripted("a = 1")
    assert model.a == 1
    model.script.forget("a")
    assert not hasattr(model, "a")
    model["a"] = 2
    assert model.a == 2
    model.script.undo()
    model.script.undo()
    assert model.a == 1


def test_a_long_sum_runs_by_plan(planning):
    lines = ["x = 0", *(f"n{i} is x + {i}" for i in range(500))]
    total = "total is " + " + ".join(f"n{i}" for i in range(500))
    model = warm(scripted("\n".join([*lines, total])), "x")
    assert plain_runs(lambda: warm(model, "x", [2])) == []
    assert model.total == 1000 + sum(range(500))


def test_a_method_runs_once_after_the_plan(planning):
    bill = warm(Bill(), "count")
    assert plain_runs(lambda: warm(bill, "count", [2])) == ["label"]
    assert bill.label == "20.00"


def test_limits_hold_on_the_fast_path():
    model = warm(scripted("x = 0\na is x + 1\nb is a * a\nc is b * b"), "x")
    before = state(model)
    with pytest.raises(LimitError, match="digits"):
        model.x = 10**1500
    model.script.limits.digits = 30
    with pytest.raises(LimitError, match="digits"):
        model.x = 10**9
    assert state(model) == before


def test_checks_constants_and_links_hold_on_the_fast_path():
    class Source(param.Parameterized):
        value = param.Integer(5)

    bill = warm(Bill(), "price")
    before = state(bill)
    with pytest.raises(ValueError, match="at least 0"):
        bill.price = -1
    assert state(bill) == before
    bill.param.price.constant = True
    before = state(bill)
    with pytest.raises(TypeError, match="Constant"):
        bill.price = 1
    assert state(bill) == before
    model, source = warm(scripted("x = 0\na is x + 1"), "x"), Source()
    model.x = source.param.value
    model.x = 1
    source.value = 6
    assert model.a == 2


def test_what_a_check_assigns_is_part_of_the_same_step():
    game = warm(Pebbles(), "pile", range(20, 60))
    game.take(1)
    game.pile = 9
    assert (game.moves, game.count, game.script.history[-1].text) == ([], 9, "pile = 9")
    game.script.undo()
    assert (game.pile, game.moves) == (59, [1, 3])


def test_an_interrupt_in_a_plan_leaves_the_model_as_it_was(either_path):
    def halt(n):
        if n < 0:
            raise KeyboardInterrupt
        return n

    model = scripted("x = 0\na is x + 1\nb is halt(a)\nc is b + 1")
    model["halt"] = halt
    before = state(warm(model, "x"))
    with pytest.raises(KeyboardInterrupt):
        model.x = -5
    with pytest.raises(KeyboardInterrupt):
        model.param.update(x=-5)
    assert state(model) == before


def test_many_changes_do_not_grow_memory(either_path):
    model = warm(scripted("x = 0\na is x + 1\nb is a * 2"), "x")
    tracemalloc.start()
    try:
        warm(model, "x", range(2_000))
        before = tracemalloc.get_traced_memory()[0]
        warm(model, "x", range(6_000))
        assert tracemalloc.get_traced_memory()[0] - before < 20_000
    finally:
        tracemalloc.stop()


def test_a_dropped_model_is_collected(either_path):
    class Doubler(Model):
        x = param.Integer(0)
        double = Is("x * 2")

    model = Doubler()
    watch(model, "double")
    reference = weakref.ref(warm(model, "x"))
    del model
    gc.collect()
    assert reference() is None
