"""Running a class. docs/class.md is the manual.

`handin` reads what a learner's browser says of their work, and `marks` marks it from a file.
`register` holds it for the teacher's page, from which `copy` shows one learner's model.
"""
