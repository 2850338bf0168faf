"""The workbench's Python side. Only `component` and `channel` know Panel.

`../_static` draws the page.
"""
