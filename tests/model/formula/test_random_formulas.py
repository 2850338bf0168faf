"""Nothing but speed tells the short cuts for plain numbers from the general way."""

import gc
import math
import random
import tracemalloc
import weakref

import param
import pytest

from bills import Bill, scripted, state, values, watch
from checked_only import checked_only
from definitive import UNDEFINED, DefinitiveError, Is, LimitError, Model
from definitive._files import load_text
from definitive.games import Pebbles

NUMBERS = [
    0,
    1,
    2,
    -3,
    7,
    True,
    False,
    1.0,
    0.0,
    -0.0,
    2.5,
    math.nan,
    math.inf,
    2**53,
    2**70,
    7**300,
]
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


def random_script(chance, forms):
    names, forms = ["x", "y"], [form.strip() for form in forms.split(";")]

    def formula(depth):
        if not depth:
            return chance.choice([*names[-4:], "x", "3"])
        return "(" + chance.choice(forms).format(*(formula(depth - 1) for _ in "abc")) + ")"

    for n in range(12):
        yield f"n{n} is {formula(chance.choice([1, 1, 2]))}"
        names.append(f"n{n}")


def story(seed, forms, pool):
    """All that can be seen of a random model, after each of some random changes."""
    chance, model, seen = random.Random(seed), Model(), []
    usual = chance.sample(pool, 2) + [pool[1], pool[2]] * 2
    model["x"], model["y"] = pool[1], pool[2]
    for line in random_script(chance, forms):
        try:
            model.script.run(line)
        except DefinitiveError:
            model[line.split()[0]] = 1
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
    ("forms", "pool"),
    [
        (ARITHMETIC, NUMBERS),
        (WORDS, TEXTS),
        (f"{ARITHMETIC}; {WORDS}", NUMBERS + TEXTS),
    ],
    ids=["numbers", "words", "both"],
)
def test_random_models_have_the_same_values_traces_and_events(forms, pool):
    for seed in range(60):
        with checked_only():
            expected = story(seed, forms, pool)
        assert story(seed, forms, pool) == expected, seed


@pytest.mark.parametrize(
    ("formula", "run", "changes"),
    [
        ("x * 0", [1.5, 2.5, -1.5, 1.5], [False, True, True]),
        ("x - x", [1.5, 2.5, math.inf, -math.inf, 1.5], [False, True, False, True]),
        ("x if x > 1 else 2.0", [3, 2, 1, 0], [True, True, False]),
        ("x > 1 or 1", [2, 3, 0, 1], [False, True, False]),
        ("6 // (x // 10)", [11, 12, 1, 2, 13], [False, True, False, True]),
    ],
    ids=["the sign of zero", "NaN", "2 and 2.0", "True and 1", "a failure that stands"],
)
def test_a_change_goes_on_only_if_a_formula_could_tell_the_difference(formula, run, changes):
    model = scripted(f"x = {run[0]}\na is {formula}\nb is str(a)")
    ran = [[each.name for each in warm(model, "x", [value]).script.trace] for value in run[1:]]
    assert ran == [["a", "b"] if changed else ["a"] for changed in changes]


def warm(model, name, run=range(1, 40)):
    for value in run:
        model[name] = value
    return model


def test_a_method_that_comes_to_read_another_definition_follows_it():
    model = scripted("x = 0\non = False\na is x + 1\nc is a + b")
    model.define("b", lambda m: m.a * 10 if m.on else 0)
    warm(model, "x").on = True
    assert warm(model, "x", [1]).c == 22


def test_a_value_that_a_param_passes_over_is_not_stored():
    bill = warm(Bill(), "count")
    bill.param.count.constant = True
    bill.count = bill.count
    assert (bill.count, bill.total) == (39, 390)


def test_an_echo_from_a_watcher_in_params_own_batch_is_dropped():
    model = warm(scripted("x = 0\na is str(x)"), "x")
    model.param.watch(lambda event: setattr(model, "x", float(event.new)), "x")
    with param.parameterized.batch_call_watchers(model):
        model.x = 5
    assert model.a == "5"


def test_long_strings_count_as_memory():
    model = scripted("x = 0\npad = 'y' * 390\na is str(x) + pad + pad + pad")
    model.script.limits.memory = 100_000
    assert len(warm(model, "x", range(400)).script.history) < 100


def test_eden_reads_no_stale_value_after_an_error_that_it_survives():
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


def test_limits_hold_after_many_changes():
    model = warm(scripted("x = 0\na is x + 1\nb is a * a\nc is b * b"), "x")
    before = state(model)
    with pytest.raises(LimitError, match="digits"):
        model.x = 10**1500
    model.script.limits.digits = 30
    with pytest.raises(LimitError, match="digits"):
        model.x = 10**9
    assert state(model) == before


def test_checks_constants_and_links_hold_after_many_changes():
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


def test_an_interrupt_in_a_function_leaves_the_model_as_it_was():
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


def test_many_changes_do_not_grow_memory():
    model = warm(scripted("x = 0\na is x + 1\nb is a * 2"), "x")
    tracemalloc.start()
    try:
        warm(model, "x", range(2_000))
        before = tracemalloc.get_traced_memory()[0]
        warm(model, "x", range(6_000))
        assert tracemalloc.get_traced_memory()[0] - before < 20_000
    finally:
        tracemalloc.stop()


def test_a_dropped_model_is_collected():
    class Doubler(Model):
        x = param.Integer(0)
        double = Is("x * 2")

    model = Doubler()
    watch(model, "double")
    reference = weakref.ref(warm(model, "x"))
    del model
    gc.collect()
    assert reference() is None
