"""The core. It knows no param and no notation, and works with none of its plug-ins.

Read it in this order: `node`, `order`, `journal`, `graph`, `tracking`, `changes`.
docs/architecture.md follows one change through it.
"""
