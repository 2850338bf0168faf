"""What a page opens is held to the limits, as what is typed there is."""

import json

import numpy as np
import pytest

from bills import scripted, state
from definitive_dashboards._actions.session import Session

ARRAY = {"array": ["<i8", [2], [1, 2]]}


def opened(model, value):
    rows = [{"name": "x", "value": value}]
    text = json.dumps({"format": "definitive", "version": 1, "observables": rows})
    return Session(model).carry_out({"do": "bring_back", "text": text})


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"range": [0, 10**7, 1]}, "limits.size"),
        ([{"int": "f" * 9000}], "limits.digits"),
        ("a" * 20_000, "limits.script"),
        (json.loads("[" * 150 + "]" * 150), "nested more than 100"),
        ([ARRAY], "only Python code can make"),
    ],
    ids=range(5),
)
def test_a_value_past_a_limit_is_not_opened(value, message):
    model = scripted("x = 1")
    model.script.limits.script = 10_000
    before = state(model)
    assert message in opened(model, value)["error"]
    assert state(model) == before


def test_an_array_is_opened_where_the_owner_has_put_one():
    model = scripted("x = 1")
    model.x = np.zeros(5)
    assert ("error" in opened(model, ARRAY), model.x.tolist()) == (False, [1, 2])


def test_a_page_saves_no_more_than_it_could_open():
    model = scripted("x = [0] * 9000")
    model.script.limits.script = 10_000
    assert "too large to save" in Session(model).carry_out({"do": "save"})["error"]
