"""The engine. It knows no param and no notation.

Read it in this order: `node`, `order`, `journal`, `graph`, `settle`, `tracking`, `changes`.
docs/architecture.md follows one change through it.
"""
