"""An object that no file can hold is saved by its label, if the class offers it as a choice."""

import enum
import json
from dataclasses import dataclass

import param
import pytest

from definitive import DefinitiveError, Model, ScriptError, load, save
from definitive._front import View
from folders import FORMATS

SAMPLE = FORMATS / "1-choices.json"
AS_WRITTEN_NOW = SAMPLE.read_text().replace('"version": 1', '"version": 3')
Size = enum.IntEnum("Size", {"SMALL": 4, "LARGE": 12})
Topping = enum.StrEnum("Topping", ["BASIL", "OLIVE"])
OVENS = {"gas": object(), "wood": object()}


class Pizza(Model):
    size = param.Selector(objects=list(Size))
    toppings = param.ListSelector([], objects=list(Topping))
    oven = param.Selector(objects=OVENS)
    slices = param.Integer(4, bounds=(1, 4))

    @param.depends("size", watch=True)
    def widen(self):
        self.param.slices.bounds = (1, int(self.size))


def feast():
    pizza = Pizza(toppings=[Topping.OLIVE, Topping.BASIL], oven=OVENS["wood"])
    pizza.size, pizza.slices = Size.LARGE, 12
    return pizza


@pytest.fixture(params=["load", "a page"])
def reopen(request, tmp_path):
    def reopen(text, model):
        if request.param == "a page":
            View(model).open(View(model).read_saved(text), "open")
            return model
        (tmp_path / "model.json").write_text(text)
        return load(tmp_path / "model.json", into=model)

    return reopen


def test_choices_are_written_as_the_sample_has_them(tmp_path):
    save(feast(), tmp_path / "pizza.json")
    assert (tmp_path / "pizza.json").read_text() == AS_WRITTEN_NOW


def test_the_very_objects_come_back_with_the_bounds_that_follow_them(reopen):
    pizza = reopen(SAMPLE.read_text(), Pizza())
    assert pizza.size is Size.LARGE
    assert pizza.oven is OVENS["wood"]
    assert repr(pizza.toppings) == repr([Topping.OLIVE, Topping.BASIL])
    assert (pizza.slices, pizza.param.slices.bounds) == (12, (1, 12))
    pizza.script.undo()
    assert pizza.size is Size.SMALL


def test_a_choice_comes_back_though_the_model_has_since_narrowed_its_own(reopen):
    pizza = Pizza()
    pizza.param.size.objects = [Size.SMALL]
    assert reopen(SAMPLE.read_text(), pizza).size is Size.LARGE


@dataclass
class Point:
    x: int


class Part(param.Parameterized):
    pass


@pytest.mark.parametrize("place", [1, 2])
@pytest.mark.parametrize(
    "make",
    [
        lambda: list(enum.Enum("Suit", "A B C")),
        lambda: [object(), object(), object()],
        lambda: [Part(), Part(), Part()],
        lambda: [lambda: 1, lambda: 2, lambda: 3],
        lambda: [Point(1), Point(2), Point(3)],
        lambda: [None, int, sum],
        lambda: ["LARGE", Size.LARGE, [Size.SMALL]],
    ],
)
def test_a_choice_is_found_among_objects_that_another_run_has_made(reopen, make, place):
    first, second = (
        type("Kit", (Model,), {"pick": param.Selector(objects=make())})() for _ in range(2)
    )
    first.pick = first.param.pick.objects[place]
    assert reopen(View(first).saved_text(), second).pick is second.param.pick.objects[place]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"name": "size", "choice": "HUGE"}, '"HUGE", which Pizza does not offer'),
        ({"name": "slices", "choice": "LARGE"}, "does not offer"),
        ({"name": "extra", "choice": "LARGE"}, "does not offer"),
        ({"name": "size", "choice": ["LARGE"]}, "size cannot be loaded"),
        ({"name": "toppings", "choice": "BASIL"}, "toppings cannot be loaded"),
        ({"name": "size", "choice": 1}, "damaged"),
        ({"name": "toppings", "choice": [["BASIL"]]}, "damaged"),
    ],
)
def test_a_choice_that_the_class_does_not_offer_is_refused_and_changes_nothing(reopen, row, cause):
    text, pizza = json.dumps(json.loads(SAMPLE.read_text()) | {"observables": [row]}), feast()
    with pytest.raises(ScriptError, match=cause):
        reopen(text, pizza)
    assert View(pizza).saved_text() == AS_WRITTEN_NOW


def test_an_object_that_the_class_does_not_offer_is_not_saved_as_if_it_could_be_opened():
    pizza = Pizza()
    pizza.param.oven.objects = {"wood": (stranger := object())}
    pizza.oven = stranger
    with pytest.raises(DefinitiveError, match="oven cannot be saved"):
        View(pizza).saved_text()
