"""What people are used to from param still holds. The numbers are of its issues, and Panel's."""

import asyncio
import json
import os
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import param
import pytest
from IPython.core.interactiveshell import InteractiveShell

from bills import Bill, scripted, watch
from definitive import DefinitiveError, Each, Is, Model
from definitive._engine import locks


class Gauge(Model):
    reading = param.Number(0, allow_refs=True)
    doubled = Is("reading * 2")


async def feed():
    for number in range(1, 10**6):
        yield number
        await asyncio.sleep(0)


async def a_while():
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.mark.parametrize("has_started", [True, False])
def test_an_async_reference_stops_when_it_is_undone_and_starts_when_it_is_redone(has_started):
    """After param 1175."""

    async def main():
        gauge = Gauge()
        gauge.reading = feed
        if has_started:
            await a_while()
        while gauge.script.undo():
            pass
        await a_while()
        assert (gauge.reading, gauge.doubled) == (0, 0)
        assert gauge.script.redo()
        await a_while()
        assert gauge.doubled == 2 * gauge.reading > 0

    asyncio.run(main())


def test_an_async_reference_stops_when_its_change_is_refused():
    async def main():
        gauge = Gauge()
        with pytest.raises(KeyError), gauge.batch():  # noqa: PT012
            gauge.reading = feed
            raise KeyError
        await a_while()
        assert gauge.reading == 0

    asyncio.run(main())


def test_a_task_cannot_assign_into_a_batch_that_another_has_left_open_unless_it_began_there():
    async def slow():
        with model.batch():
            model.a = 1
            await a_while()
            await asyncio.gather(child())

    async def child():
        model.a = 2

    async def main():
        task = asyncio.create_task(slow())
        await asyncio.sleep(0)
        with pytest.raises(DefinitiveError, match="Do not await inside a batch"):
            model.b = 5
        await task
        model.b = 6

    model = scripted("a = 0\nb = 0")
    asyncio.run(main())
    assert (model.a, model.b) == (2, 6)


@pytest.mark.parametrize(
    "send",
    [
        lambda form: form.param.update(text="hi", submit=True),
        lambda f: f.param.trigger("text", "submit"),
    ],
    ids=["update", "trigger"],
)
def test_a_watcher_of_a_value_and_an_event_is_called_once(send):
    """After param 438."""
    sent = []

    class Form(Model):
        text = param.String()
        size = Is("len(text)")
        submit = param.Event()

    form = Form()
    form.param.watch(
        lambda *events: sent.append(([e.name for e in events], form.submit)), ["text", "submit"]
    )
    send(form)
    assert (sent, form.submit, form.size) == ([(["text", "submit"], True)], False, len(form.text))


def test_so_it_is_in_a_batch_and_an_error_of_its_own_leaves_an_update_standing():
    class Form(Bill):
        submit = param.Event()

    calls = watch(form := Form(), ["count", "submit"])
    with form.batch():
        form.count = 4
        form.submit = True
    assert calls == [[("count", 3, 4), ("submit", False, True)]]
    form.param.watch(lambda _: 1 / 0, "submit")
    with pytest.raises(ZeroDivisionError):
        form.param.update(count=5, submit=True)
    assert (form.total, form.submit) == (50, False)


def test_a_task_that_a_definition_started_reads_fresh_values():
    async def later():
        with model.batch():
            model.x = 5
            return model.y

    async def main():
        model.define("task", lambda _: asyncio.ensure_future(later()))
        return await model.task

    model = scripted("x = 0\ny is x * 2")
    assert asyncio.run(main()) == 10


@pytest.mark.parametrize("base", [param.Parameterized, object])
def test_each_works_in_a_mixin(base):
    """After param 715."""
    tables = type("Tables", (base,), {"times": Each("base * {n}", n=[2, 3])})
    drill = type("Drill", (tables, Model), {"base": param.Integer(7)})
    harder = type("Harder", (drill,), {"times2": Is("0")})
    hardest = type("Hardest", (harder,), {})
    assert [(cls().times2, cls().times3) for cls in (drill, hardest)] == [(14, 21), (0, 21)]


def test_a_class_may_call_the_init_of_each_of_its_bases():
    """After param 335."""

    class Tall(Model):
        height = param.Number(1)

    class Wall(Bill, Tall):
        area = Is("total * height")

        def __init__(self):
            Bill.__init__(self, count=5)
            Tall.__init__(self, height=6)

    assert (Wall().area, Wall().script.history) == (300, ())


def test_a_models_values_fit_its_schema(bill):
    """After param 524."""
    bill.define("waiting", "later")
    schema = {"type": "object", "properties": bill.param.schema()}
    data = json.loads(bill.param.serialize_parameters())
    jsonschema.validate(data, schema)
    assert (data["total"], data["waiting"]) == (30, None)


def test_a_model_gives_one_answer_after_its_class_is_reloaded(tmp_path, monkeypatch):
    """After param 288."""

    def write(formula, age):
        head = "import param\nfrom definitive import Is, Model\nclass Shop(Model):\n"
        file.write_text(f"{head}    price = param.Number(10)\n    total = Is({formula!r})\n")
        os.utime(file, (time.time() + age,) * 2)

    file = tmp_path / "reloaded_shop.py"
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    try:
        write("price * 2", 0)
        shell.run_cell("%load_ext autoreload\n%autoreload 2\nimport reloaded_shop as shop")
        shell.run_cell("old = shop.Shop(); old.define('echo', 'total')").raise_error()
        write("price * 3", 10)
        shell.run_cell("old.price = 30; new = shop.Shop(price=30)").raise_error()
        old, new = shell.user_ns["old"], shell.user_ns["new"]
        assert (old.total, old["total"], old.echo, new.total) == (60, 60, 60, 90)
    finally:
        InteractiveShell.clear_instance()


def test_a_slow_watcher_or_batch_does_not_count_against_the_time_limit():
    def work(seconds, name, value):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass
        model[name] = value

    model = scripted("x = 0\nstatus = ''\nresult = 0\nshown is f'{status}: {result}'")
    model.script.limits.seconds = 0.2
    model.param.watch(lambda _: work(0.02, "status", "working"), "x")
    model.param.watch(lambda _: work(0.4, "result", 1), "x")
    model.x = 1
    assert model.shown == "working: 1"
    with model.batch():
        work(0.02, "result", 2)
        work(0.02, "_", model.shown)
        work(0.4, "result", 3)
    assert model.shown == "working: 3"


def test_a_watcher_may_raise_stop_iteration(bill):
    bill.param.watch(lambda _: next(iter(())), "total")
    with pytest.raises(StopIteration):
        bill.price = 1
    with pytest.raises(StopIteration):
        bill.param.update(price=2)
    assert bill.total == 6


# Threads


def test_no_thread_sees_half_a_batch():
    model = scripted("a = 50\nb = 50\ntotal is a + b")
    with ThreadPoolExecutor(1) as pool, warnings.catch_warnings(action="ignore"):
        with pytest.raises(KeyError), model.batch():  # noqa: PT012
            model.a = 0
            assert model.total == 50
            seen = pool.submit(lambda: model.total)
            time.sleep(0.1)
            raise KeyError
        assert seen.result(60) == 100


def together(*jobs):
    """The error of each job, run on a thread of its own, or None."""
    errors = {}

    def run(job):
        try:
            errors[job] = job()
        except DefinitiveError as error:
            errors[job] = error

    threads = [threading.Thread(target=run, args=(job,), daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    return [errors[job] for job in jobs]


@pytest.mark.parametrize("size", [2, 3])
def test_models_that_are_linked_in_a_ring_do_not_deadlock(size):
    models, all_inside = [scripted("out = 0") for _ in range(size)], threading.Barrier(size)
    for model, other in zip(models, models[1:] + models[:1], strict=True):
        model.param.watch(lambda event: event.new == 1 and all_inside.wait(60), "out")
        model.param.watch(lambda event, other=other: other.__setitem__("heard", event.new), "out")

    def count(model):
        for n in range(1, 200):
            model.out = n

    assert together(*(lambda m=model: count(m) for model in models)) == [None] * size
    assert [model.heard for model in models] == [199] * size


def test_two_batches_that_wait_for_each_other_get_an_error():
    left, right, both_inside = scripted("x = 0"), scripted("x = 0"), threading.Barrier(2)

    def cross(mine, other):
        with mine.batch():
            both_inside.wait(60)
            other.x = 1

    errors = together(lambda: cross(left, right), lambda: cross(right, left))
    assert sorted("each waiting" in str(error) for error in errors) == [False, True]
    assert left.x + right.x == 1


def test_a_watcher_that_waits_for_a_thread_that_assigns_is_warned_of(monkeypatch):
    monkeypatch.setattr(locks, "SECONDS_BEFORE_WARNING", 0.01)
    model, outcomes = scripted("x = 0\ny = 0"), []
    with ThreadPoolExecutor(1) as pool, warnings.catch_warnings(action="error"):
        model.param.watch(lambda _: outcomes.append(pool.submit(lambda: model.x).result(60)), "x")
        assign = lambda _: outcomes.append(pool.submit(setattr, model, "y", 1).exception(60))  # noqa: E731
        model.param.watch(assign, "x")
        model.x = 1
    assert outcomes[0] == 1
    assert "waiting for this thread" in str(outcomes[1])
