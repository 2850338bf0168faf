"""An interrupt at any instant leaves the change whole or absent, and the model working."""

import copy
import gc
import random
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from inspect import CO_GENERATOR
from itertools import count

import param
import pytest

from bills import Bill, scripted, state, values, watch
from definitive import DefinitiveError, load, save, what_if
from invariants import check
from loans import Savings

EDEN = "e is count + 1; seen = []; func f { return $1 + e; } proc p : e { append seen, f(e); }"


@pytest.fixture(autouse=True)
def _no_collection():
    """Python ignores an interrupt that strikes in the collector's callbacks."""
    gc.disable()
    yield
    gc.enable()


def interrupted(action, instant):
    """Stop an action as a function starts, or one in C returns: Python looks for signals there.

    Returns the error, which a notebook would keep with all that it holds, or else None.
    """
    instants, is_next = count(), False

    def profile(frame, event, function):
        nonlocal is_next
        # It does not look as it enters a generator in order to close it.
        is_closing = event == "call" and frame.f_code.co_flags & CO_GENERATOR and not is_next
        is_next = event == "c_call" and function is next
        if event in ("call", "c_return") and not is_closing and next(instants) == instant:
            raise KeyboardInterrupt

    try:
        sys.setprofile(profile)
        action()
    except KeyboardInterrupt as stop:
        return stop
    finally:
        sys.setprofile(None)
    return None if next(instants) <= instant else KeyboardInterrupt()


def prepared(heard, *, eden=False):
    bill = Bill()
    bill["items"] = [1]
    bill.define("held", "sum(items) + total")
    bill.define("choice", lambda m: m.held if m.count > 5 else m.price)
    if eden:
        bill.script.run(EDEN, notation="eden")
    bill.param.watch(lambda event: heard.append(event.new), "total")
    bill.param.watch(lambda event: setattr(bill, "items", [event.new]), "share2")
    bill.count = 4
    bill.count = 5
    return bill


def in_a_batch(bill):
    with bill.batch():
        bill.count = 7
        with suppress(DefinitiveError):
            bill.script.run("price = 2\nfresh is total\noops")
        bill.define("share3", "choice + later")


def refused(bill):
    with suppress(DefinitiveError):
        bill.script.run("count = 9\nprint(held)\nprice is total")


ACTIONS = {
    "assign": lambda bill: setattr(bill, "count", 7),
    "define": lambda bill: bill.define("total", "price + count + tip"),
    "forget": lambda bill: bill.script.forget("items"),
    "undo": lambda bill: bill.script.undo(),
    "batch": in_a_batch,
    "refused": refused,
    "eden": lambda bill: bill.script.run("count = 7; g is f(e);", notation="eden"),
}


@pytest.mark.parametrize("name", ACTIONS)
def test_at_every_instant_of_a_change(name):
    action, eden = ACTIONS[name], name == "eden"
    whole = prepared([], eden=eden)
    before = state(whole)[:4]
    action(whole)
    after = state(whole)[:4]
    # The longer actions are sampled.
    stride = {"batch": 7, "refused": 5, "eden": 11}.get(name, 1)
    with ThreadPoolExecutor(1) as other_thread:
        for instant in count(0, stride):
            bill = prepared(heard := [], eden=eden)
            if (stop := interrupted(lambda bill=bill: action(bill), instant)) is None:
                break
            check(bill)
            assert state(bill)[:4] in (before, after), stop
            assert heard[-1] == bill.total
            standing = values(bill)
            other_thread.submit(bill.param.update, price=2, count=8).result(60)
            assert heard[-1] is bill.total
            while values(bill) != standing:
                assert bill.script.undo()
    assert instant > 50


def test_an_interrupt_that_is_caught_inside_a_batch_leaves_the_rest_of_it_sound():
    for instant in count():
        bill = prepared([])
        with bill.batch():
            bill.count = 7
            stop = interrupted(lambda bill=bill: bill.held, instant)
        check(bill)
        assert (bill.total, bill.share2, bill.label, bill.choice) == (70, 35, "70.00", 105)
        if stop is None:
            break


@pytest.mark.parametrize(
    "script",
    [
        "start = 1\nplan.extra[1] = 5",
        "plan.start is year\ndescribe(plan.closing, bounds=(0, 900))",
        "plan = {'kind': [1, 2]}",
        "print(what_if(final, years=2))",
        "print(goal_seek(final, 400, by=years, between=(2, 3)))",
    ],
)
def test_while_a_table_is_changed_or_a_what_if_is_asked(script):
    def savings():
        model = Savings()
        model.define("asked", "what_if(final, years=1)")
        return model

    whole = savings()
    before = state(whole)[:4]
    whole.script.run(script)
    for instant in count(0, 41):
        model = savings()
        if interrupted(lambda model=model: model.script.run(script), instant) is None:
            break
        check(model)
        assert state(model)[:4] in (before, state(whole)[:4])
        if len(model.script.history) > 1:
            model.script.undo()
        model.start = 2
        assert (model.final, model.asked, what_if(model, years=2).final) == (16, 4, 8)
    assert instant > 200


def test_while_a_saved_model_is_opened(tmp_path):
    save(Bill(count=9), tmp_path / "bill.json")
    for instant in count(0, 23):
        bill = Bill()
        stop = interrupted(lambda bill=bill: load(tmp_path / "bill.json", into=bill), instant)
        check(bill)
        assert values(bill) in (values(Bill()), values(Bill(count=9)))
        bill.param.price.constant = True
        with pytest.raises(TypeError, match="Constant"):
            bill.price = 1
        if stop is None:
            break


@pytest.mark.parametrize("send", ["update", "trigger"])
def test_while_an_event_is_sent(send):
    class Form(Bill):
        go = param.Event()

    ways = {"update": lambda p: p.update(count=4, go=True), "trigger": lambda p: p.trigger("go")}
    for instant in count(0, 5):
        calls = watch(form := Form(), ["total", "go"])
        stop = interrupted(lambda form=form: ways[send](form.param), instant)
        check(form)
        form.count = 9
        assert (calls[-1][0][2], form.go) == (90, False)
        if stop is None:
            break


def test_while_a_reference_is_linked():
    class Source(param.Parameterized):
        value = param.Integer(5)

    for instant in count(0, 3):
        model, source = scripted("x = 0\ny is x + 1"), Source()
        stop = interrupted(lambda m=model, s=source: setattr(m, "x", s.param.value), instant)
        was_linked = model.x == 5
        source.value = 6
        assert model.y == (7 if was_linked else 1)
        if stop is None:
            break


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="This system has no interval timer.")
@pytest.mark.parametrize("work", ["assign", "batch", "undo"])
def test_by_real_signals(work):
    def loop(model):
        for n in count(1):
            if work == "assign":
                model.a = n
            elif work == "batch":
                with model.batch():
                    model.a = n
            elif model.script.undo():
                model.script.redo()

    chance, first = random.Random(0), scripted("a = 0\nb is a + 1\nc is b * 2\nd is c + b")
    handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for _ in range(200):
            model, heard = copy.copy(first), []
            model.param.watch(lambda event, heard=heard: heard.append(event.new), "c")
            model.a = -1
            with suppress(KeyboardInterrupt):
                # It repeats, since Python ignores an interrupt that strikes in a finalizer.
                signal.setitimer(signal.ITIMER_REAL, chance.uniform(0.001, 0.003), 5)
                loop(model)
            signal.setitimer(signal.ITIMER_REAL, 0)
            check(model)
            assert (model.c, model.d, heard[-1]) == (2 * model.a + 2, 3 * model.a + 3, model.c)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
