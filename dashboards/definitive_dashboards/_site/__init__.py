"""The pages as a static site, in which Python runs in the visitor's browser.

`build` writes the site. `visit` runs there, in the worker of `../_static/site`, with no Panel.
"""
