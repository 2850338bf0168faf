"""Tables. A table is a few nodes, however many rows it has:

    plan.@rows          the rows, with the columns that their data gives
    plan.extra          a column, whose value is a tuple
    plan.extra.@cells   its overrides, by the keys of their rows
    plan.opening.@loop  works out, row by row, a group of columns that read each other
    plan                the whole, for those who want it

`rules` has their definitions, and `calculation` runs a loop over the rows. `plan` and `layout` make
the nodes agree with a table's formulas. `places` finds what a name stands for, and `edits` is what
users can do there. `overrides` and `keys` keep typed values with their rows, and `relations` says
what reads what.
"""
