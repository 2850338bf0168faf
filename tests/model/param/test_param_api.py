"""A model reaches param through its public API, but for the three methods in `_param/hooks.py`."""

import ast
import asyncio
import copy
import inspect
import pickle
from pathlib import Path

import panel as pn
import param
import pytest
from param.parameterized import Parameters, batch_call_watchers

import definitive
import definitive_dashboards
from bills import Bill, scripted, watch
from definitive import DefinitiveError, Failure, Is, Model, Part, definition, what_if

HOOKS = {"_dispatch_event", "_register_watcher", "_spec_to_obj", "_update_deps", "_watch"}


def private_names(package):
    """For each file of a package: the private names that it defines, and those that it uses."""
    for file in Path(package.__file__).parent.rglob("*.py"):
        defined, used = set(), set()
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                defined.add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                defined.add(node.id)
            elif isinstance(node, ast.Attribute):
                is_own = isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
                (defined if is_own else used).add(node.attr)
            elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("param"):
                used.update(node.module.split("."), (alias.name for alias in node.names))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                used.add(node.value)  # It may be for `getattr`.
        yield file, *({n for n in names if is_private(n)} for names in (defined, used))


def is_private(name):
    # Python's own names end with underscores, and those of IPython with one.
    return name.isidentifier() and name[0] == "_" and name[-1] != "_"


def test_only_one_file_has_a_private_name_of_param():
    of_param = {name for _, defined, used in private_names(param) for name in defined | used}
    of_param -= {"_asdict", "_fields", "_make", "_replace"}  # These are a named tuple's.
    overridable = {*dir(Parameters), *dir(param.Parameter), *dir(param.Parameterized)}
    found = {}
    for package in (definitive, definitive_dashboards):
        files = list(private_names(package))
        # A thing of our own may happen to have the same name as one of param's.
        ours = {name for _, defined, _ in files for name in defined} - overridable
        for file, defined, used in files:
            has_subclasses = file.parent.name in ("_param", "_model")
            names = used - ours - defined | (defined & overridable if has_subclasses else set())
            if names & of_param:
                found[file.name] = names & of_param
    assert found == {"hooks.py": HOOKS}


def test_param_still_has_the_methods_that_we_use():
    def arguments(name):
        return list(inspect.signature(getattr(Parameters, name)).parameters)[1:]

    assert arguments("_register_watcher") == ["action", "watcher", "what"]
    assert arguments("_dispatch_event") == ["watchers", "event"]
    assert {"fn", "parameter_names", "precedence"} <= {*arguments("_watch")}
    assert arguments("_update_deps") == ["attribute", "init"]
    assert arguments("_spec_to_obj")[:2] == ["spec", "dynamic"]


# Values that param stores itself


def test_set_in_bounds_is_one_change_that_is_told_once():
    calls = watch(bill := Bill(), ["price", "total"])
    bill.price = 4
    bill.param.price.set_in_bounds(bill, 10)
    assert calls[1:] == [[("price", 4, 10), ("total", 12, 30)]]
    bill.script.undo()
    assert (bill.param.inspect_value("price"), bill.param.values()["price"]) == (4, 4)


def test_a_constant_takes_only_the_value_that_it_has_now():
    bill = Bill(count=5)
    bill.count = 6
    bill.param.count.constant = True
    with pytest.raises(TypeError, match="Constant"):
        bill.count = 5
    bill.count = 6
    assert bill.total == 60


def test_a_param_may_convert_what_it_is_given_and_what_it_gives(tmp_path):
    class Upper(param.String):
        def __set__(self, model, value):
            super().__set__(model, value.upper())

    class Report(Model):
        title = Upper("A")
        folder = param.Foldername(search_paths=[str(tmp_path)])
        heading = Is("title + '!'")

    for name in "ab":
        (tmp_path / name).mkdir()
    report = Report(folder="a")
    report.param.update(title="sales", folder="b")
    assert (report.heading, report.folder) == ("SALES!", str(tmp_path / "b"))
    assert what_if(report, title="costs").heading == "COSTS!"
    report.script.undo()
    assert (report.title, report.folder) == ("A", str(tmp_path / "a"))


class Holder(Model):
    thing = param.ClassSelector(class_=object)


def test_a_value_that_has_been_undone_does_not_stop_a_pickle():
    holder = Holder(thing=1)
    holder.thing = lambda: 0
    holder.script.undo()
    assert pickle.loads(pickle.dumps(holder)).thing == 1


def test_a_class_may_have_a_getattr_of_its_own():
    class Rates(Bill):
        taxed = Is(lambda self: self.total * self.vat)

        def __getattr__(self, name):
            if name != "vat":
                raise AttributeError(name)
            return 2

    (rates := Rates())["tip"] = 1
    assert (rates.taxed, rates.tip) == (60, 1)


# Links


class Source(param.Parameterized):
    a = param.Number(1)
    b = param.Number(2)


def test_set_in_bounds_ends_a_link_as_any_assignment_does():
    class Dial(Model):
        level = param.Number(0, bounds=(0, 9), allow_refs=True)

    dial = Dial(level=(source := Source()).param.a)
    dial.param.level.set_in_bounds(dial, 20)
    source.a = 3
    assert dial.level == 9


def test_params_that_change_together_arrive_as_one_change():
    model, source = scripted("x = 0\ny = 0\nsum is x + y"), Source()
    model.param.update(x=source.param.a, y=source.param.b.rx() * 10)
    calls, steps = watch(model, "sum"), len(model.script.history)
    source.param.update(a=3, b=4)
    assert (calls, len(model.script.history)) == ([[("sum", 21, 43)]], steps + 1)


@pytest.mark.skipif(not hasattr(param.rx(0).rx, "redefine"), reason="This needs param 2.6.")
def test_a_link_follows_an_expression_that_is_redefined():
    model, source = scripted("x = 0"), Source()
    inner = source.param.a.rx() + 10
    model.x = inner * 2
    calls = watch(model, "x", onlychanged=False)
    source.a = 2
    inner.rx.redefine(source.param.b.rx() + 100)
    source.a = 3
    source.b = 4
    assert calls == [[("x", 22, 24)], [("x", 24, 204)], [("x", 204, 208)]]


def test_a_link_may_be_nested_skip_a_value_or_feed_a_constant():
    def positive(number):
        if number < 0:
            raise param.Skip
        return number

    class Linked(Model):
        pair = param.List(allow_refs=True, nested_refs=True)
        last = param.Number(0, allow_refs=True)
        fixed = param.Number(0, allow_refs=True, constant=True)

    source = Source()
    a = source.param.a
    linked = Linked(pair=[a, 7], last=param.bind(positive, a), fixed=a)
    source.a = 5
    source.a = -1
    assert (linked.pair, linked.last, linked.fixed) == ([-1, 7], 5, -1)
    with pytest.raises(TypeError, match="Constant"):
        linked.fixed = source.param.b


def test_a_link_comes_back_after_an_update_and_goes_with_a_copy():
    model, source = scripted("x = 0\ny is x + 1"), Source()
    model.x = source.param.a
    with model.param.update(x=9):
        source.a = 2
        assert model.y == 10
    source.a = 3
    twin, other = copy.deepcopy((model, source))
    other.a = 4
    assert (model.y, twin.y) == (4, 5)
    twin.x = 0
    other.a = 5
    assert twin.y == 1


def test_an_async_function_of_a_param_gives_only_its_latest_result():
    async def slow(number):
        for _ in range(10 - number):
            await asyncio.sleep(0)
        return number * 10

    async def main():
        model["x"] = param.bind(slow, source.param.a)
        await asyncio.sleep(0)
        source.a = 5
        for _ in range(20):
            await asyncio.sleep(0)

    model, source = scripted("x = 0"), Source()
    calls = watch(model, "x")
    asyncio.run(main())
    assert calls == [[("x", 0, 50)]]


# Expressions and batches


class Pair(Model):
    left = Part(Bill)
    right = Part(Bill, count=Is("left.count"))


def test_an_expression_of_two_parts_sees_no_half_updated_model():
    pair, seen = Pair(), []
    gap = pair.left.param.total.rx() - pair.right.param.total.rx()
    gap.rx.watch(seen.append)
    pair.param.watch(lambda _: seen.append(gap.rx.value), "left.count")
    assert gap.rx.value == 0
    pair.left.count = 4
    pair.left.price = 11
    assert (set(seen), seen[-1]) == ({0, 4}, 4)


def test_an_expression_hears_of_a_fault_that_its_param_would_refuse():
    bill = Bill()
    kind = bill.param.price.rx().rx.pipe(type)
    assert kind.rx.value is int
    bill.define("price", "1 / (count - 3)")
    assert kind.rx.value is Failure


def test_a_widget_that_follows_an_expression_may_echo_it(bill):
    widget = pn.widgets.FloatInput(value=bill.param.total.rx() * 1.0)
    widget.param.watch(lambda event: setattr(bill, "total", event.new), "value")
    bill.price = 1
    bill.price = 2
    assert (widget.value, bill.script.formula("total")) == (6, "price * count")


@pytest.mark.parametrize("batch", [lambda _: param.batch(), batch_call_watchers])
def test_in_params_batch_each_watcher_is_called_once_at_the_end(bill, batch):
    calls, seen = watch(bill, ["price", "count"]), []
    doubled = bill.param.total.rx() * 2
    doubled.rx.watch(seen.append)
    with batch(bill):
        bill.price = 1
        bill.count = 2
        assert (calls, seen, doubled.rx.value) == ([], [], 4)
    assert (calls, seen) == ([[("price", 10, 1), ("count", 3, 2)]], [4])


def test_an_expression_is_fresh_although_the_events_were_discarded(bill):
    doubled, seen = bill.param.total.rx() * 2, []
    doubled.rx.watch(seen.append)
    assert doubled.rx.value == 60
    with param.discard_events(bill):
        bill.price = 1
    assert (doubled.rx.value, seen) == (6, [])


def test_a_button_sends_an_event_and_the_watchers_are_listed():
    class Form(Bill):
        more = param.Event()

        @param.depends("more", watch=True)
        def add(self):
            self.count += 1

    form = Form()
    pn.widgets.Button.from_param(form.param.more).param.trigger("value")
    assert (form.total, form.more) == (40, False)
    watcher = form.param.watch(print, "total")
    assert form.param.watchers["total"] == {"value": [watcher]}


def test_depends_follows_an_object_that_comes_later_and_goes_with_undo():
    seen = []

    class Meal(Model):
        source = param.Parameter()

        @param.depends("source.a", watch=True)
        def note(self):
            seen.append(self.source.a)

    meal, first, second = Meal(), Source(), Source()
    meal.source = first
    meal.source = second
    meal.script.undo()
    seen.clear()
    second.a, first.a = 8, 7
    assert seen == [7]


@pytest.mark.parametrize("kind", [definition, property, lambda method: method])
def test_an_input_read_through_super_is_refused_since_it_would_be_stale(kind):
    class Base(Model):
        price = param.Number(1)

    with pytest.raises(DefinitiveError, match=r"Dear.double reads the input price.*self\.price"):

        class Dear(Base):
            @kind
            def double(self):
                return super().price * 2


def test_a_constant_that_is_given_its_present_value_keeps_its_definition():
    bill = Bill()
    bill.param.total.constant = True
    bill.total = bill.total
    bill.count = 5
    assert (bill.script.formula("total"), bill.total) == ("price * count", 50)
