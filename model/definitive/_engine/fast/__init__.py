"""The fast path. It gives the same results as the plain loop in `graph.py`, and can be left out.

Most changes assign the same few inputs again and again. For such an input, `plans.py` lists what it
affects, in order. `writer.py` writes each stretch of that list (`stretch.py`) as straight-line
Python, which is good for as long as the values are of the kinds that they were (`terms.py`).
`lone.py` is a short way in.
"""
