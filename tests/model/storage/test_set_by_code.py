"""No export has a model's Python, so what that may set is reported."""

import param
import pytest

from bills import scripted
from definitive import Is, Model, Part, export

SET = "A watcher in Python may set it."


class Order(Model):
    boxes = param.Number(1)
    items = param.Number(2)
    price = param.Number(3)
    cost = Is("items * price")


class Direct(Order):
    @param.depends("boxes", watch=True)
    def refill(self):
        self.items = self.boxes * 2


class Helped(Order):
    @param.depends("boxes", watch=True)
    def refill(self):
        self._put(self["boxes"] * 2)

    def _put(self, count):
        self["items"] = count


def watched():
    order = Order()
    order.param.watch(lambda event: put(order, event.new), "boxes")
    return order


def put(order, boxes):
    order.items = boxes * 2


@pytest.mark.parametrize("make", [Direct, Helped, watched])
def test_what_a_watcher_sets_is_not_live_nor_is_what_follows(tmp_path, make):
    follows = "It reads items, which is not live."
    assert export(make(), tmp_path / "a.xlsx") == {"items": SET, "cost": follows}
    assert export(make(), tmp_path / "a.def") == {"items": SET}


def test_a_watcher_in_a_part_is_found(tmp_path):
    class Shop(Model):
        order = Part(Direct)

    assert set(export(Shop(), tmp_path / "a.xlsx")) == {"order.items", "order.cost"}


def test_if_it_could_set_anything_then_what_it_watches_is_fixed(tmp_path):
    presets = {1: {"items": 2}, 5: {"items": 10, "price": 2}}
    order = Order()
    order.param.watch(lambda event: event.obj.param.update(presets[event.new]), "boxes")
    for ending in ".xlsx", ".def":
        assert [*export(order, tmp_path / f"a{ending}")] == ["boxes"]


def test_a_watcher_that_only_looks_changes_nothing(tmp_path):
    order, seen = Order(), {}
    order.param.watch(lambda event: print("items", order.items), "boxes")
    order.param.watch(lambda event: seen.update({event.name: event.new}), "cost")
    assert export(order, tmp_path / "a.xlsx") == {}


def test_an_input_that_is_linked_to_another_is_not_live(tmp_path):
    model = scripted("a = 1\nc is b + 1")
    model["b"] = model.param.a.rx() * 2
    assert set(export(model, tmp_path / "a.xlsx")) == {"b", "c"}


def test_rows_that_follow_what_is_set_are_not_live(tmp_path):
    order = Direct()
    order.script.run("t is table(n in range(items))\ncount is len(t)\ntotal is sum(t.n)")
    assert {"t.n", "count", "total"} <= export(order, tmp_path / "a.xlsx").keys()


def test_a_column_that_is_there_to_be_typed_into_counts_as_an_input(tmp_path):
    model = scripted("t is table(n in range(3))\nt.extra is 0\ntop is sorted(t.extra)[-1]")
    model.define("more", "top + 1")
    assert set(export(model, tmp_path / "a.xlsx")) == {"top", "more"}
