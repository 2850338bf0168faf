"""Goal seek: the value of one observable that gives another a certain value.

The method is in `search`: sample outwards from the present value, divide the nearest gap between
samples that may hold a root, and put what is found there through the `checks`. Each sample is one
of the `trials`, which are what-ifs, and `curve` remembers them. `seek` checks the question and
words the answer.
"""
