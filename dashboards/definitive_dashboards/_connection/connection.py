"""The server's end of a page's connection, whatever carries it: JSON comes in, and JSON goes out.

What goes out is *update*: how the frame differs from the one before. Each has a serial number, and
each request says which the page has `seen`, so a page that has missed any is sent a whole frame.
"""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable

from definitive._model.view import NOTATIONS, Journal
from definitive.games import Wordgame
from definitive_dashboards._actions.limits import lower_limits
from definitive_dashboards._actions.session import Session
from definitive_dashboards._display.messages import Json, TrackedList
from definitive_dashboards._state.history import for_a_visitor
from definitive_dashboards._state.saved_text import SavedText

# Each view of a notebook's model may have one request that it is unsure of.
_REPLIES_REMEMBERED = 4
# UTF-8 takes up to four bytes for a character, base64 a third more, and JSON may escape it.
_SENT_FOR_A_CHARACTER = 8
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Connection:
    def __init__(self, session: Session, page: Json | None, tell: Callable[[str], None]) -> None:
        """`tell` is given the update of changes that the page did not ask for.

        `page` describes a page of `definitive serve`, whose work is kept in the browser.
        """
        self._session, self._page, self._tell = session, page, tell
        if page is not None:
            lower_limits(session.model)
            session.state.work = SavedText(session.model)
        self._id, self._serial = uuid.uuid4().hex, 0
        self._sent: Json = {}
        self._replies: dict[str, Json] = {}
        self._pieces: list[str] = []
        self._answering = False
        session.view.listen(self._hear)

    def setup(self) -> Json:
        """What never changes."""
        model = self._session.model
        return {
            "sessionId": self._id,
            "title": type(model).__name__,
            "board": self._session.board.kind,
            "locked": self._session.is_locked,
            "endings": [".json", *(e for notation in NOTATIONS.values() for e in notation.ENDINGS)],
            "notations": {name: notation.TITLE for name, notation in NOTATIONS.items()},
            "largest": min(model.script.limits.script, 1e15),
            "page": self._page,
        }

    def first_frame(self) -> str:
        """The whole frame, for a view that is about to be drawn."""
        with self._session.view.held():
            return self._update(whole=True)

    def doubt(self) -> None:
        """A frame has been cut short, so make the next one afresh."""
        self._session.state.doubt()

    def is_quick(self, request: Json) -> bool:
        """Whether it is a key typed into a Wordgame in which nothing has been redefined."""
        is_typed = request.get("action") == "type" and len(request.get("text", "")) < 100
        session = self._session
        return is_typed and type(session.model) is Wordgame and session.state.structure.version == 1

    def answer(self, request: Json) -> str:
        """A request that comes again, since its answer was lost, is only answered again."""
        request = dict(request)
        ticket, seen = request.pop("id", None), request.pop("seen", None)
        with self._session.view.held():
            if ticket is not None and ticket not in self._replies:
                reply = {"id": ticket, **self._carry_out(request)}
                if self._page is not None and "error" in reply:
                    reply["error"] = for_a_visitor(reply["error"])
                recent = [*self._replies.items(), (ticket, reply)]
                self._replies = dict(recent[-_REPLIES_REMEMBERED:])
            return self._update(whole=seen != self._serial, reply=self._replies.get(ticket))

    def _carry_out(self, request: Json) -> Json:
        if request["do"] == "drop":  # It killed the session before this one.
            return {"error": request["reason"]}
        if request["do"] == "piece":  # Of a request too long for one message.
            self._pieces[request["number"] :] = [request["text"]]
            most = self._session.model.script.limits.script
            if sum(map(len, self._pieces)) > 1000 + most * _SENT_FOR_A_CHARACTER:
                self._pieces = []
                return {"error": f"This text has more than {most:,.0f} characters. Shorten it."}
            if not request["last"]:
                return {"more": True}
            request, self._pieces = json.loads("".join(self._pieces)), []
        self._answering = True
        try:
            return self._session.carry_out(request)
        finally:
            self._answering = False

    def _hear(self, _: Journal) -> None:
        with self._session.view.held():
            # One piece of update at the end of a request will do, however many changes it makes.
            update = None if self._answering else self._update(whole=False)
        if update:
            self._tell(update)

    def _update(self, *, whole: bool, reply: Json | None = None) -> str:
        frame, parts, lists = self._session.frame(), {}, {}
        for name, part in frame.items():
            if isinstance(part, TrackedList):
                lists[name] = part.take_changes()
            elif name not in self._sent or not (
                part is self._sent[name] or part == self._sent[name]
            ):
                parts[name] = part
        self._sent = frame
        self._serial += 1
        changes = {"parts": parts, "lists": {n: each for n, each in lists.items() if each}}
        return _compact(
            {"serial": self._serial, "reply": reply, **({"whole": frame} if whole else changes)}
        )
