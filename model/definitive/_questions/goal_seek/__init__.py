"""Goal seek: the value of one observable that gives another a certain value.

`seek` checks the question and words the answer. `search` chooses where to try, and each of the
`trials` is a what-if. `curve` holds their results and judges what meets the goal, with the help of
`closeness` and `noise`.
"""
