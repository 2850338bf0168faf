"""A served model gets lower limits."""

from definitive import Model
from definitive_dashboards._actions.session import Session
from definitive_dashboards._connection.component import Workbench


def test_only_the_limits_that_the_owner_has_not_set_are_lowered():
    model = Model()
    model.script.limits.observables = 50_000
    Workbench(Session(model), page={})
    limits = model.script.limits
    assert (limits.observables, limits.memory, limits.reading) == (50_000, 100_000_000, 5)
