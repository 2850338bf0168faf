"""Swapping the process's warning filters, even for a moment, would disturb other threads."""

import warnings

from bills import scripted


def test_compiling_a_formula_is_quiet_without_swapping_the_filters(monkeypatch):
    with warnings.catch_warnings(record=True, action="always") as given, monkeypatch.context() as m:
        m.delattr(warnings, "catch_warnings")
        model = scripted("x is 'filters' is None or 7[0]")
    assert ("TypeError" in repr(model.x), given) == (True, [])
