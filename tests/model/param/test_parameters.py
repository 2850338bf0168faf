"""Rule 1: every observable is a real param."""

import asyncio
import copy
import gc
import pickle
import weakref

import panel as pn
import param
import pytest

from bills import Bill, values, watch
from definitive import UNDEFINED, Failure, Is, Model


def test_every_observable_has_a_parameter_owned_by_its_model(bill):
    for name in bill:
        assert isinstance(bill.param[name], param.Parameter)
        assert (bill.param[name].name, bill.param[name].owner) == (name, bill)
    assert bill.param.total is bill.param["total"] is bill.param.objects()["total"]
    assert set(bill.param) == {*bill, "name"}
    assert "total" in dir(bill)
    assert "total" in dir(bill.param)


def test_an_added_observable_belongs_to_that_instance_alone():
    one, other = Bill(), Bill()
    one.define("tax", "total * 0.2")
    assert "tax" in one.param
    assert "tax" not in other.param
    assert "tax" not in Bill.param
    assert not hasattr(other, "tax")
    assert type(one) is Bill


def test_an_observable_that_is_gone_is_no_longer_a_param(bill):
    bill["tip"] = 1
    watcher = bill.param.watch(print, "tip")
    assert bill.param.tip.name == "tip"
    bill.script.forget("tip")
    assert "tip" not in bill.param
    assert "tip" not in bill.param.values()
    bill.param.unwatch(watcher)


def test_watch(bill):
    calls = watch(bill, "total")
    bill.price = 20
    assert calls == [[("total", 30, 60)]]


def test_a_watcher_of_an_input_and_its_dependent_is_called_once(bill):
    calls = watch(bill, ["price", "count", "total", "label"])
    bill.price = 20
    assert calls == [[("price", 10, 20), ("total", 30, 60), ("label", "30.00", "60.00")]]


def test_unwatch_watch_values_and_precedence(bill):
    calls = []
    bill.param.watch(lambda _: calls.append("late"), "price", precedence=2)
    bill.param.watch_values(lambda total: calls.append(total), "total", precedence=1)
    bill.param.unwatch(bill.param.watch(lambda _: calls.append("removed"), "total"))
    bill.price = 20
    assert calls == [60, "late"]


def test_only_a_watcher_that_asks_hears_of_an_equal_assignment(bill):
    usual, eager = watch(bill, "price"), watch(bill, ["price", "total"], onlychanged=False)
    bill.price = 10
    assert (usual, eager) == ([], [[("price", 10, 10)]])


def test_an_async_watcher_runs(bill):
    seen = []

    async def note(event):
        seen.append(event.new)

    async def main():
        bill.param.watch(note, "total")
        bill.price = 1
        await asyncio.sleep(0.01)

    asyncio.run(main())
    assert seen == [3]


def test_depends_as_a_function(bill):
    seen = []
    param.depends(bill.param.total, watch=True)(seen.append)
    bill.count = 4
    assert seen == [40]


def test_depends_as_a_method_sees_settled_definitions_from_the_start():
    seen = []

    class Noted(Bill):
        @param.depends("price", "share2", watch=True, on_init=True)
        def note(self):
            seen.append((self.price, self.total, self.label))

    Noted(count=1).price = 2
    assert seen == [(10, 10, "10.00"), (2, 2, "2.00")]


def test_depends_from_another_object(bill):
    seen = []

    class View(param.Parameterized):
        bill = param.Parameter()

        @param.depends("bill.total", watch=True)
        def note(self):
            seen.append(self.bill.total)

    view = View(bill=bill)
    view.bill.price = 1
    assert seen == [3]


def test_depends_follows_a_part_of_the_model_that_is_replaced():
    seen = []

    class Meal(Model):
        bill = param.Parameter()

        @param.depends("bill.total", watch=True)
        def note(self):
            seen.append(self.bill.total)

    meal = Meal(bill=Bill())
    meal.bill = Bill(count=1)
    meal.bill.price = 7
    assert seen == [10, 7]


def test_bind(bill):
    seen = []
    bound = pn.bind(
        lambda total, price: seen.append((total, price)),
        bill.param.total,
        bill.param.price,
        watch=True,
    )
    bill.price = 2
    assert seen == [(6, 2)]
    pane = pn.pane.Str(pn.bind(str, bill.param.total))
    bill.count = 5
    assert pane.object == "10"
    assert callable(bound)


def test_rx_sees_no_half_updated_model(bill):
    difference = bill.param.total.rx() - bill.param.price.rx() * 3
    seen = []
    difference.rx.watch(seen.append)
    assert difference.rx.value == 0
    bill.price = 7
    assert set(seen) <= {0}
    bill.count = 4
    assert difference.rx.value == seen[-1] == 7


def test_an_observable_is_a_reference(bill):
    pane = pn.pane.Markdown(bill.param.label)
    bill.price = 1
    assert pane.object == "3.00"


def test_an_observable_follows_a_reference_until_it_is_assigned_or_defined(bill):
    slider = pn.widgets.IntSlider(value=4, end=99)
    bill.total = slider.param.value
    slider.value = 8
    assert (bill.total, bill.share2) == (8, 4)
    bill.define("total", "price")
    slider.value = 9
    assert bill.total == 10
    bill["fresh"] = slider.param.value
    assert bill.fresh == 9
    bill.fresh = 0
    slider.value = 1
    assert bill.fresh == 0


def test_an_input_follows_a_reference_given_to_the_constructor():
    class Square(Model):
        side = param.Number(1, allow_refs=True)
        area = Is("side ** 2")

    slider = pn.widgets.IntSlider(value=3, end=9)
    square = Square(side=slider.param.value)
    assert square.area == 9
    slider.value = 5
    assert square.area == 25


def test_from_param_works_both_ways_and_keeps_the_definition(bill):
    price = pn.widgets.FloatInput.from_param(bill.param.price)
    total = pn.widgets.FloatInput.from_param(bill.param.total)
    price.value = 5
    assert (bill.total, total.value) == (15, 15)
    assert bill.script.formula("total") == "price * count"
    total.value = 1
    assert (bill.share2, bill.script.formula("total")) == (0.5, None)


@pytest.mark.parametrize("batching", [False, True])
def test_an_echo_from_a_two_way_link_keeps_the_definition(bill, batching):
    widget = pn.widgets.FloatInput(value=30)
    bill.param.watch(lambda event: setattr(widget, "value", float(event.new)), "total")
    widget.param.watch(lambda event: setattr(bill, "total", event.new), "value")
    with param.parameterized.batch_call_watchers(bill) if batching else bill.batch():
        bill.price = 1
    bill.price = 2
    assert (bill.total, widget.value) == (6, 6)


def test_assigning_the_current_value_on_purpose_does_replace_the_definition(bill):
    bill.total = 30
    bill.price = 1
    assert bill.total == 30


def test_the_param_pane(bill):
    widgets = {w.label: w for w in pn.Param(bill).layout.select(pn.widgets.Widget)}
    widgets["Count"].value = 5
    assert (widgets["Total"].value, widgets["Label"].value) == (50, "50.00")
    assert bill.script.formula("total") == "price * count"


def test_a_typed_widget_that_rejects_a_fault_is_a_watchers_error(bill):
    widget = pn.widgets.FloatInput.from_param(bill.param.total)
    with pytest.raises(ValueError, match="numeric"):
        bill.define("total", "price / 0")
    assert isinstance(bill.total, Failure)
    assert widget.value == 30


def test_update_is_one_change_and_tells_only_what_changed(bill):
    calls = watch(bill, ["price", "count", "total"])
    bill.param.update(price=15, count=2)
    assert calls == [[("price", 10, 15), ("count", 3, 2)]]
    bill.script.undo()
    assert (bill.price, bill.count) == (10, 3)


def test_update_as_a_context_brings_back_values_and_definitions(bill):
    with bill.param.update({"price": 1}, total=8):
        assert (bill.price, bill.share2) == (1, 4)
    assert (bill.price, bill.total, bill.script.formula("total")) == (10, 30, "price * count")


def test_values_and_repr(bill):
    assert bill.param.values() == {**values(bill), "name": bill.name}
    assert repr(bill).startswith(f"{type(bill).__name__}(count=3, label='30.00', ")
    assert '"total": 30' in bill.param.serialize_parameters()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_copy_is_live_and_independent(bill, clone):
    bill.define("tax", "total * rate")
    bill.define("broken", "1 / (price - 10)")
    bill.share2 = "pinned"
    assert bill.param.objects()
    twin = clone(bill)
    assert values(twin) == values(bill)
    assert twin.tax is UNDEFINED
    calls = watch(twin, ["tax", "label"])
    twin.param.update(price=11, rate=2)
    assert calls == [[("tax", UNDEFINED, 66), ("label", "30.00", "33.00")]]
    assert (twin.broken, twin.share2, twin.param.tax.owner) == (1, "pinned", twin)
    assert (bill.total, bill.tax) == (30, UNDEFINED)


class Counted(Bill):
    changes = param.Integer(0)

    @param.depends("total", watch=True)
    def note(self):
        self.changes += 1


def test_a_copy_has_its_own_depends_methods():
    original = Counted()
    twin = pickle.loads(pickle.dumps(original))
    twin.price = 1
    assert (original.changes, twin.changes) == (0, 1)


def test_trigger_tells_the_watchers_and_keeps_the_definition(bill):
    kinds = []
    bill.param.watch(lambda event: kinds.append(event.type), "total")
    bill.param.trigger("total")
    assert kinds == ["triggered"]
    assert bill.script.formula("total") == "price * count"


def test_params_own_batching_and_discarding(bill):
    calls = watch(bill, "total")
    with param.parameterized.batch_call_watchers(bill):
        bill.price = 1
        bill.count = 2
        assert (bill.total, calls) == (2, [])
    assert [call[0][2] for call in calls] == [2]
    with param.discard_events(bill):
        bill.price = 4
    assert (bill.total, len(calls)) == (8, 1)


def test_events_and_actions_stay_ordinary_params():
    class Clicked(Bill):
        back = param.Event()
        more = param.Action(lambda self: setattr(self, "count", self.count + 1))

        @param.depends("back", watch=True)
        def undo(self):
            self.script.undo()

    bill = Clicked()
    bill.more(bill)
    assert bill.total == 40
    bill.param.trigger("back")
    assert (bill.total, bill.back, "back" in bill) == (30, False, False)


def test_an_inputs_checks_hold_for_assignments_and_definitions():
    bill = Bill()
    with pytest.raises(ValueError, match="at least 0"):
        bill.price = -1
    with pytest.raises(TypeError, match="define"):
        bill.price = lambda: 3
    bill.define("price", "count - 4")
    assert bill.total.origin == "price"
    bill.count = 6
    assert bill.total == 12
    bill.param.price.set_in_bounds(bill, -5)
    assert bill.total == 0


def test_a_constant_cannot_be_assigned_or_defined(bill):
    bill.param.price.constant = True
    with pytest.raises(TypeError, match=r"(?i)constant"):
        bill.price = 1
    with pytest.raises(TypeError, match="constant"):
        bill.define("price", "count")
    with param.edit_constant(bill):
        bill.price = 1
    assert bill.total == 3


def test_changing_a_class_default_leaves_live_models_alone():
    class Cheap(Bill):
        pass

    live = Cheap()
    Cheap.price = 9
    assert (live.price, live.total, live.param.values()["price"], Cheap().total) == (10, 30, 10, 27)


def test_a_dropped_model_is_collected():
    bill = Bill()
    bill.define("tax", "total * 0.2")
    watch(bill, "tax")
    bill.price = 1
    reference = weakref.ref(bill)
    del bill
    gc.collect()
    assert reference() is None


def test_a_failure_that_cannot_be_copied_does_not_stop_a_copy():
    class AwkwardError(Exception):
        def __init__(self, a, b):
            super().__init__(a + b)

    bill = Bill()
    bill["kept"] = Failure("kept", AwkwardError("a", "b"))
    assert pickle.loads(pickle.dumps(bill)).kept == copy.deepcopy(bill).kept == bill.kept
