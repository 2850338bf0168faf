"""The history gives way before the model runs out of memory."""

import pytest

from bills import scripted, state
from definitive import LimitError


def test_old_steps_are_dropped_to_make_room_but_not_for_a_change_that_is_refused():
    model = scripted("n = 0\nx is 'a' * (100000 + n)")
    model.script.limits.memory = 4_000_000
    for n in range(200):
        model.n = n
    assert 5 < len(model.script.history) <= 20
    before = state(model)
    with pytest.raises(LimitError, match=r"limits\.memory"):
        model.script.run("".join(f"y{n} is x + '{n}'\n" for n in range(50)))
    assert state(model) == before
    model.script.undo()
    assert len(model.x) == 100_198
