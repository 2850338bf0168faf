"""A plug-in that foresees the values of plain formulas with generated code. It can be left out.

For a remembered order, `plans.py` decides when to write code, and `writer.py` writes one function
for each run of formulas that `inline.py` can translate. That function is good for as long as the
values that come in are of the types and sizes that they were (`terms.py`). It changes nothing: the
graph stores its results.

For a table, `loops.py` writes one loop over the rows in the same way, with `cells.py` translating.
"""
