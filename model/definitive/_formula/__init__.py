"""Formulas: a safe subset of Python's expressions, checked and compiled."""
