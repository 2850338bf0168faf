"""Workbooks: writing a model as an .xlsx file with live formulas.

`layout` gives each observable its cells, which are its *slot*. `live_cells` decides which slots get
formulas, and `formulas` translates those. `writer` then writes the file.
"""
