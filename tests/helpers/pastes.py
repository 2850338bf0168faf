"""Pasting into the table `t` of a page."""

from definitive import Model
from headless_page import Page


def request(page, key, text, row=0):
    names = [f"t.{each}" for each in page.model.t]
    columns = names[names.index(f"t.{key}") :]
    place = {"name": "t", "rows": [row, 1], "columns": columns, "width": 1}
    return {"action": "paste", "text": text, **place}


def paste(page, key, text, *presses, row=0):
    page.answers(presses, "table", **request(page, key, text, row))
    return page.model.t


def new_grid(text):
    page = Page(Model())
    page.does("table", action="from_data", name="t", text=text)
    return page
