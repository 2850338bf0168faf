"""From our formulas to a spreadsheet's. What would not mean exactly the same raises `Inexact`.

`terms` are pieces of a spreadsheet's formula, and `items` are sequences of them. `numbers`, `texts`
and `dates` do Python's operations on those. `operations` chooses among them by the kind of value,
and `translate` walks a formula's tree.
"""
