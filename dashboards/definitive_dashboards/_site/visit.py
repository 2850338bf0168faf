"""One visit to a page of a static site. JSON comes in and goes out as text."""

from __future__ import annotations

import importlib
import json
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from definitive_dashboards._connection.connection import Connection
from definitive_dashboards._pages import dashboard_pages, pages
from definitive_dashboards._sources import Source

# What `build` puts beside the code.
CONTENTS, COURSE, OWN_FILES = "site.json", "course.pickle", "model"


class _Wanted(BaseException):
    """A package must be fetched, and only the worker can wait for that. It drops any change."""


class Visit:
    def __init__(self, page: str, lesson: str, packages: str) -> None:
        """`packages` lists those that Pyodide can fetch, if it may."""
        self._page, self._lesson = page, lesson
        self._fetchable = {
            module: each["name"] for each in json.loads(packages) for module in each["imports"]
        }
        self.wanted = ""
        self._connection: Connection | None = None
        sys.meta_path.append(self)

    def find_spec(self, module: str, path: Any, target: Any = None) -> None:
        """Python asks this last, for a module that it has not found."""
        if module in self._fetchable and _is_really_needed():
            raise _Wanted(self._fetchable.pop(module))

    def _attempt(self, act: Callable[[], str]) -> str | None:
        importlib.invalidate_caches()
        try:
            return act()
        except _Wanted as wanted:
            self.wanted = str(wanted)
            if self._connection:
                self._connection.session.state.invalidate()  # A frame may have been cut short.
            return None

    def _open(self) -> Connection:
        if self._connection is None:
            contents = json.loads(Path(CONTENTS).read_text(encoding="utf-8"))
            file, is_locked = contents["file"], contents["dashboard"]
            source = file and Source(f"{OWN_FILES}/{file}")
            if source and not self._page:  # Any other page needs only its name.
                source.try_out()
            course = cache(lambda: pickle.loads(Path(COURSE).read_bytes()))
            every = dashboard_pages(source) if is_locked else pages(source, course, ".html")
            session, description = every[self._page](self._lesson)
            self._connection = Connection(session, description, lambda update: None)
        return self._connection

    def first_frame(self) -> str | None:
        return self._attempt(lambda: self._open().first_frame())

    def setup(self) -> str:
        return json.dumps(self._open().setup() | {"served": True, "static": True})

    def answer(self, request: str) -> str | None:
        return self._attempt(lambda: self._open().answer(json.loads(request)))


def _is_really_needed() -> bool:
    """False if param or XlsxWriter asks, since they look for packages that they can do without."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("importlib", "_frozen")):
        frame = frame.f_back
    return frame.f_globals.get("__name__", "").partition(".")[0] not in ("param", "xlsxwriter")
