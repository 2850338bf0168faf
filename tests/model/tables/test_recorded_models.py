"""Whole models give the figures that plain loops and numpy-financial gave."""

import json

import pytest

from definitive import load
from folders import MODELS
from loans import REMAKES, Mortgage, contents

EXPECTED = json.loads((MODELS / "expected.json").read_text())
ENTRIES = [(name, entry) for name, entries in EXPECTED.items() for entry in entries]


def assert_gives(model, entry):
    model.script.run(entry["script"])
    for name, value in entry["values"].items():
        assert model[name] == pytest.approx(value, rel=1e-9), name


@pytest.mark.parametrize(("name", "entry"), ENTRIES)
def test_a_script_gives_its_figures(name, entry):
    assert_gives(load(MODELS / f"{name}.def"), entry)


@pytest.mark.parametrize("entry", EXPECTED["mortgage"])
def test_so_does_the_mortgage_as_a_class(entry):
    assert_gives(Mortgage(), entry)


@pytest.mark.parametrize("remake", REMAKES)
@pytest.mark.parametrize("name", [*EXPECTED, "class"])
def test_it_can_be_made_again_and_carries_on(name, remake):
    model = Mortgage() if name == "class" else load(MODELS / f"{name}.def")
    first, second = EXPECTED["mortgage" if name == "class" else name]
    assert_gives(remake(model), second)
    assert_gives(model, first)
    model.script.run(second["script"])
    assert contents(remake(model)) == contents(model)
