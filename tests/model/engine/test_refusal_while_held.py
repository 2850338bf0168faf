"""A refused change leaves a held model as it was."""

import pytest

from bills import scripted, state
from definitive import ScriptError


def test_the_trace_survives_a_refusal_while_definitions_are_held():
    model = scripted("%eden\na = 1; b is a; autocalc = 0; a = 2;")
    before = state(model)
    with pytest.raises(ScriptError):
        model.script.run("a = 3; x = ;", notation="eden")
    assert state(model) == before
    assert model.script.run("autocalc = 1; write(b);", notation="eden") == "2"
