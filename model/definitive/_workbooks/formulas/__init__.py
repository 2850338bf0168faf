"""From our formulas to a spreadsheet's. What would not mean exactly the same raises `Inexact`.

`limits` says what a spreadsheet's formula can hold. `terms` are pieces of such a formula, and
`items` are sequences of them. `logic`, `numbers`, `texts`, `dates` and `folds` do Python's
operations on those. `operations` chooses among them by the kind of value, and `translate` walks a
formula's tree, in no more steps than its `budget` allows.
"""
