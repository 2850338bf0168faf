"""The workbench's Python side. Only `component` knows Panel; `../_static` draws the page."""
