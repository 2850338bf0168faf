"""What `--class` adds to the server: the teacher's page, and where learners' browsers report.

None of it goes through Panel. So no websocket leads to it, and it costs a learner's page no time.
"""

from __future__ import annotations

import json
import secrets
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from tornado.routing import PathMatches, Rule
from tornado.web import RequestHandler

from definitive import DefinitiveError
from definitive_dashboards._class.handin import parsed
from definitive_dashboards._class.register import Register
from definitive_dashboards._connection import bundle
from definitive_dashboards._lessons.lesson import Lesson
from definitive_dashboards._lessons.page import outline
from definitive_dashboards._server.password import Password, give_cookie, same

_NO_KEY = """\
This page is the teacher's. Open the link that definitive serve printed, with its key.
There is a new key each time that the server starts.
"""


class Classroom:
    def __init__(self, course: Sequence[Lesson], port: int, guard: Password | None) -> None:
        self.register, self.guard = Register(course), guard
        self.key, self.cookie = secrets.token_hex(16), f"definitive-teacher-{port}"
        template = files(__package__).joinpath("teacher.html").read_text(encoding="utf-8")
        self.page = Template(template).substitute(
            styles=bundle.styles("display/page", "class/class"),
            script=bundle.script("class/teacher.js"),
            # A title could otherwise end the script that it stands in.
            course=json.dumps(outline(course)).replace("<", "\\u003c"),
        )

    def rules(self) -> list[Rule]:
        handlers = {
            "/teacher": _Page,
            "/teacher/class": _Overview,
            "/teacher/work": _Work,
            "/report": _Report,
        }
        return [Rule(PathMatches(path), each, {"room": self}) for path, each in handlers.items()]


class _Handler(RequestHandler):
    def initialize(self, room: Classroom) -> None:
        self.room = room
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")

    def refuse(self, status: int, words: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(words)


class _Report(_Handler):
    def post(self) -> None:
        if self.room.guard and not self.room.guard.has_admitted(self):
            return self.refuse(403, "Give the password first.")
        # Another site's page cannot send this type without our leave.
        if self.request.headers.get("Content-Type") != "application/json":
            return self.refuse(415, "A report is application/json.")
        try:
            self.write({"heard": self.room.register.receive(parsed(self.request.body))})
        except DefinitiveError as refusal:
            self.refuse(400, str(refusal))


class _ForTheTeacher(_Handler):
    def prepare(self) -> None:
        given = self.get_query_argument("key", None) or self.get_cookie(self.room.cookie) or ""
        if not same(given, self.room.key):
            self.refuse(403, _NO_KEY)

    @property
    def place(self) -> int | None:
        text = self.get_query_argument("place", "")
        return int(text) if text.isdecimal() and len(text) < 9 else None


class _Page(_ForTheTeacher):
    def get(self) -> None:
        # The page takes the key out of its address, which may be on a projector.
        give_cookie(self, self.room.cookie, self.room.key)
        if self.room.guard:  # The copy of a model is a page like any other.
            self.room.guard.admit(self)
        self.write(self.room.page)


class _Overview(_ForTheTeacher):
    def get(self) -> None:
        self.write(self.room.register.overview(self.place))


class _Work(_ForTheTeacher):
    def get(self) -> None:
        seat = self.get_query_argument("seat", "")
        self.write({"work": self.room.register.work(seat, self.place)})
