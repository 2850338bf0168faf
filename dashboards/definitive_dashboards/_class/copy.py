"""The page that shows a teacher one learner's model.

It begins empty, and holds only what its own browser gives it, so it needs no guard of its own.
"""

from __future__ import annotations

from collections.abc import Sequence

from definitive import DefinitiveError
from definitive_dashboards._actions.session import Session
from definitive_dashboards._display.messages import Json
from definitive_dashboards._lessons.lesson import Lesson
from definitive_dashboards._lessons.page import lesson_named

_LOOKING = {"resume", "select", "show", "watch_script", "save", "download"}


class CopySession(Session):
    is_locked = True

    def _require_allowed(self, request: Json) -> None:
        is_grid = request["do"] == "table" and request.get("action") in ("look", "copy")
        if not (is_grid or request["do"] in _LOOKING):
            raise DefinitiveError("This copy is read-only. To try changes, Save it and open that.")


def copy_page(course: Sequence[Lesson], wanted: str) -> tuple[CopySession, Json]:
    description = {"title": "Copy", "links": {}, "examples": [], "copy": True}
    return CopySession(lesson_named(course, wanted).game()), description
