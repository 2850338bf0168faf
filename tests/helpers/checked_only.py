"""Formulas with every check, to compare with the bare arithmetic that they usually have too."""

from contextlib import contextmanager
from unittest.mock import patch

from definitive._formula import formula
from definitive._formula.compiler import names


@contextmanager
def checked_only():
    formula._compiled.cache_clear()
    try:
        with patch.object(names, "_LONGEST_QUICK", 0):
            yield
    finally:
        formula._compiled.cache_clear()
