"""The workbench's Python side. Only `component`, `channel`, `exhibits` and `worker` know Panel.

`../_static` draws the page.
"""
