"""Whatever `save` accepts, `load` opens; and `save` destroys nothing."""

import base64
import json
import math
from itertools import count

import numpy as np
import pandas as pd
import param
import pytest
from panel.util.parameters import edit_readonly

from bills import Bill, scripted, values
from definitive import DefinitiveError, Is, Model, load, save
from definitive._limits import meter
from definitive.games import Mastermind
from definitive_dashboards._actions.session import Session
from folders import FORMATS

DISHES = {"soup": ["leek", "pea"], "cake": ["lemon", "plum"]}


class Order(Model):
    course = param.Selector(objects=list(DISHES))
    dish = param.Selector(objects=DISHES["soup"])
    guests = param.Integer(4)
    served = param.Integer(0, bounds=(0, 4))

    @param.depends("course", watch=True)
    def offer(self):
        self.param.dish.objects = DISHES[self.course]
        self.dish = DISHES[self.course][0]

    @param.depends("guests", watch=True)
    def widen(self):
        self.param.served.bounds = (0, self.guests)


def feast():
    order = Order()
    order.course, order.dish, order.guests, order.served = "cake", "plum", 20, 15
    return order


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def test_bounds_and_choices_that_follow_other_inputs_come_back(path):
    save(feast(), path)
    for file in path, FORMATS / "1-checks.json":
        again = load(file, into=Order)
        assert values(again) == values(feast())
        assert (again.param.dish.objects, again.param.served.bounds) == (DISHES["cake"], (0, 20))
    assert (Order.param.dish.objects, Order.param.served.bounds) == (DISHES["soup"], (0, 4))


def test_a_file_opens_in_a_model_that_has_moved_on_to_other_choices(path):
    save(Order(), path)
    order = load(path, into=feast())
    assert values(order) == values(Order())
    order.script.undo()
    assert (order.dish, order.param.dish.objects) == ("plum", DISHES["cake"])


def test_bounds_that_were_set_by_hand_come_back_and_are_undone_with_the_load(path):
    bill = Bill()
    bill.param.price.bounds = (-5, 5)  # The price, 10, is now outside them.
    bill.param.count.bounds = (0, 9)
    save(bill, path)
    again = load(path, into=Bill(price=1))
    assert (again.price, again.param.price.bounds, again.param.count.bounds) == (
        10,
        (-5, 5),
        (0, 9),
    )
    again.script.undo()
    assert again.param.price.bounds == (0, None)


def test_values_that_were_edited_in_place_are_saved_as_they_are_or_refused(path):
    class Stock(Model):
        sizes = param.List([1], bounds=(1, 1))
        table = param.DataFrame(default_factory=lambda: pd.DataFrame({"a": [1]}), allow_None=True)

    stock = Stock()
    stock.sizes.append(2)
    save(stock, path)
    assert load(path, into=Stock).sizes == [1, 2]
    stock.table["a"] = 9
    save(stock, path)
    assert load(path, into=Stock).table["a"].tolist() == [9]
    stock.table["a"] = object()
    with pytest.raises(DefinitiveError, match="table cannot be saved"):
        save(stock, path)


def test_a_page_opens_bounds_that_the_class_would_set_and_no_others():
    text = Session(feast()).carry_out({"do": "save"})["file"]
    session = Session(Order())
    assert "error" not in session.carry_out({"do": "bring_back", "text": text})
    assert values(session.model) == values(feast())
    forged = json.loads(Session(Mastermind()).carry_out({"do": "save"})["file"])
    forged["observables"][1] |= {"value": 10**6, "bounds": None, "unchecked": True}
    reply = Session(Mastermind()).carry_out({"do": "bring_back", "text": json.dumps(forged)})
    assert "must be at most" in reply["error"]


def test_a_read_only_value_that_the_model_updates_comes_back(path):
    class Square(Model):
        side = param.Number(1)
        area = param.Number(1, readonly=True)

        @param.depends("side", watch=True)
        def measure(self):
            with edit_readonly(self):
                self.area = self.side**2

    square = Square()
    square.side = 3
    save(square, path)
    again = load(path, into=Square)
    assert (again.side, again.area) == (3, 9)
    with pytest.raises(TypeError, match="Read-only"):
        again.area = 1


def test_each_definition_that_is_loaded_has_its_own_time_except_in_a_strangers_file(
    path, monkeypatch
):
    monkeypatch.setattr(meter, "_SECONDS_BETWEEN_LOOKS", -1e-6)
    model, other = Model(), Model()
    for each in model, other:  # Each look at this clock takes a millisecond.
        each._definitive.graph.meter._clock = count(step=0.001).__next__
    for n in range(1, 11):
        model.define(f"x{n}", f"sum(k % {n} for k in range(9000))")
    save(model, path)
    session, data = Session(other), base64.b64encode(path.read_bytes())
    assert "seconds" in session.carry_out({"do": "open", "name": "a.json", "data": data})["error"]
    # What the browser kept is the user's own, and has the time of many changes, but not for ever.
    resume = {"do": "resume", "text": path.read_text()}
    with monkeypatch.context() as patch:
        patch.setattr("definitive_dashboards._actions.session._CHANGES_TO_RESUME", 1)
        assert "seconds" in session.carry_out(resume)["error"]
    assert "error" not in session.carry_out(resume)
    assert values(load(path, into=other)) == values(model)


def test_a_model_that_needs_raised_limits_or_has_a_long_name_opens(path):
    model = Model()
    model.script.limits.size, model.script.limits.seconds = 3_000_000, math.inf
    model.define("stars", "len('*' * 2000000)")
    model["n" * 2000] = 1
    save(model, path)
    assert values(again := load(path)) == values(model)
    assert again.script.limits == model.script.limits
    assert "error" in Session(Model()).carry_out({"do": "resume", "text": path.read_text()})


@pytest.mark.parametrize(
    "value",
    [set(range(0, (2**61 - 1) * 2000, 2**61 - 1)), np.array(["a" * 9999, *[""] * 1300])],
    ids=["equal hashes", "padding"],
)
def test_save_refuses_what_load_would(path, value):
    model = Model()
    model["odd"] = value
    with pytest.raises(DefinitiveError, match="odd cannot be saved"):
        save(model, path)


@pytest.mark.parametrize("name", ["room.def", "ROOM.E", "room.py", "notes.ipynb"])
def test_save_does_not_replace_what_someone_wrote(tmp_path, name):
    (file := tmp_path / name).write_text('{"My notes"; width = 3;}\n')
    with pytest.raises(DefinitiveError, match=r"not a saved model.*\.json"):
        save(Model(), file)
    assert "My notes" in file.read_text()


def test_a_pickle_from_another_release_is_refused_with_the_remedy():
    state = scripted("x = 1").__getstate__()
    state["_definitive"].version -= 1
    with pytest.raises(DefinitiveError, match=r"Another release.*use save"):
        Model.__new__(Model).__setstate__(state)


def test_save_replaces_a_saved_model_whatever_its_name_unless_it_is_protected(tmp_path):
    save(scripted("x = 1"), file := tmp_path / "model.bak")
    save(scripted("x = 2"), file)
    file.chmod(0o444)
    with pytest.raises(PermissionError, match=r"write-protected.*model\.bak"):
        save(scripted("x = 3"), file)
    assert (load(file).x, list(tmp_path.iterdir())) == (2, [file])


@pytest.mark.parametrize("text", ['{"precious": 1}', "[1]", '{"a": {"format": "definitive"}}', "{"])
def test_save_does_not_replace_other_json(text, path):
    path.write_text(text)
    with pytest.raises(DefinitiveError, match="not a saved model"):
        save(Model(), path)
    assert path.read_text() == text


def test_it_replaces_a_saved_model_that_is_cut_off_or_has_its_keys_sorted(path):
    save(scripted("x = 1"), path)
    for text in path.read_text()[:60], json.dumps(json.loads(path.read_text()), sort_keys=True):
        path.write_text(text)
        save(scripted("x = 2"), path)
        assert load(path).x == 2


def test_a_class_that_has_lost_a_method_is_told_so(path):
    save(type("Network", (Model,), {"flow": Is(lambda _: 1)})(), path)
    with pytest.raises(DefinitiveError, match=r"flow .* Network no longer declares it"):
        load(path, into=type("Network", (Model,), {}))
