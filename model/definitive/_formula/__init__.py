"""Formulas: a safe subset of Python's expressions, checked and compiled.

`parse` reads a formula's text. One compiler translates its tree into `code`: `names` deals with
what each name means, `compiler` with Python's own syntax, and `forms` with ours. `formula` makes
that code a definition, and `loops` puts the code of some columns in one loop.
"""
