"""Formulas: a safe subset of Python's expressions, checked and compiled.

`parse` reads a formula's text, and `compiler` translates its tree into `code`, which calls
`runtime`. `formula` makes that code a definition, and `loops` puts the code of some columns in
one loop.
"""
