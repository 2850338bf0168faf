"""The workbench's Python side. Only `component`, `channel` and `worker` know Panel.

`../_static` draws the page.
"""
