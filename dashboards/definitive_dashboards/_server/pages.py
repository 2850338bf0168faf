"""The pages, as Panel serves them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import panel as pn
from panel.io.resources import LOCAL_DIST

from definitive_dashboards._class.copy import copy_page
from definitive_dashboards._connection.component import Workbench
from definitive_dashboards._lessons.lesson import Lesson
from definitive_dashboards._pages import Page, dashboard_pages, pages
from definitive_dashboards._sources import Source

Routes = dict[str, Callable[[], Workbench]]


def routes(file: str | None, course: Sequence[Lesson], *, is_class: bool = False) -> Routes:
    """For each path, a function that makes one visitor's page. A faulty file raises now."""
    every = pages(
        None if file is None else Source(file).try_out(), lambda: course, is_class=is_class
    )
    return _served(every | {"copy": partial(copy_page, course)} if is_class else every)


def dashboard_routes(file: str) -> Routes:
    return _served(dashboard_pages(Source(file).try_out()))


def _served(every: dict[str, Page]) -> Routes:
    def served(page: Page) -> Callable[[], Workbench]:
        return lambda: _visit(page)  # Panel calls a function, but would show a `partial`.

    return {f"/{name}": served(page) for name, page in every.items()}


def _visit(page: Page) -> Workbench:
    # Panel takes its style sheets from this server only as it writes a page's HTML. A session
    # that is made by a websocket would name its CDN.
    if (document := pn.state.curdoc) is not None:
        document.template_variables["dist_url"] = LOCAL_DIST
        pn.state.rel_path = ""
    session, description = page(
        pn.state.session_args.get("lesson", [b""])[0].decode(errors="replace")
    )
    return Workbench(session, page=description)
