"""The server's end of a page's connection, whatever carries it: JSON comes in, and JSON goes out.

What goes out is an *update*: how the frame differs from the one before. Each has a serial number,
and each request says which the page has `seen`, so a page that has missed any gets a whole frame.
"""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable

from definitive._front import NOTATIONS, Change, SavedText
from definitive_dashboards._actions.limits import lower_limits
from definitive_dashboards._actions.session import Session
from definitive_dashboards._display.messages import Json, TrackedList, for_a_visitor

# A notebook may show one model in several places, and each may have to repeat a request.
_REPLIES_REMEMBERED = 4
# UTF-8 takes up to four bytes for a character, base64 a third more, and JSON may escape it.
_SENT_FOR_A_CHARACTER = 8
_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Connection:
    def __init__(self, session: Session, page: Json | None, push: Callable[[str], None]) -> None:
        """`push` is given the update for each change that the page did not ask for.

        `page` describes a page of `definitive serve`, whose work is kept in the browser.
        """
        self.session, self._page, self._push = session, page, push
        if page is not None:
            lower_limits(session.view)
            session.state.saved_text = SavedText(session.model)
        self._id, self._serial = uuid.uuid4().hex, 0
        self._last_frame: Json = {}
        self._replies: dict[str, Json] = {}
        self._pieces: list[str] = []
        self._is_answering = False
        self._subscription = session.view.subscribe(self._on_change)

    def setup(self) -> Json:
        """What the page needs to know once, since it never changes."""
        model = self.session.model
        return {
            "sessionId": self._id,
            "title": type(model).__name__,
            "board": self.session.board.kind,
            "locked": self.session.is_locked,
            "endings": [".json", *(e for notation in NOTATIONS.values() for e in notation.ENDINGS)],
            "notations": {name: notation.TITLE for name, notation in NOTATIONS.items()},
            "largest": min(model.script.limits.script, 1e15),
            "page": self._page,
        }

    def first_frame(self) -> str:
        """An update that has the whole frame, for a page that is about to be drawn."""
        with self.session.view.locked():
            return self._update(whole=True)

    def answer(self, request: Json) -> str:
        """The update that follows a request, with the reply to it.

        A request whose answer was lost comes again. It is then answered, but not carried out.
        """
        request = dict(request)
        request_id, seen = request.pop("id", None), request.pop("seen", None)
        with self.session.view.locked():
            if request_id is not None and request_id not in self._replies:
                reply = {"id": request_id, **self._carry_out(request)}
                if self._page is not None and "error" in reply:
                    reply["error"] = for_a_visitor(reply["error"])
                recent = [*self._replies.items(), (request_id, reply)]
                self._replies = dict(recent[-_REPLIES_REMEMBERED:])
            return self._update(whole=seen != self._serial, reply=self._replies.get(request_id))

    def _carry_out(self, request: Json) -> Json:
        # In a static site, this stands in for a request that stopped the previous worker.
        if request["do"] == "drop":
            return {"error": request["reason"]}
        if request["do"] == "piece":  # The request is too long for one message.
            self._pieces[request["number"] :] = [request["text"]]
            most = self.session.model.script.limits.script
            if sum(map(len, self._pieces)) > 1000 + most * _SENT_FOR_A_CHARACTER:
                self._pieces = []
                return {"error": f"This text has more than {most:,.0f} characters. Shorten it."}
            if not request["last"]:
                return {"more": True}
            request, self._pieces = json.loads("".join(self._pieces)), []
        self._is_answering = True
        try:
            return self.session.carry_out(request)
        finally:
            self._is_answering = False

    def _on_change(self, _: Change) -> None:
        with self.session.view.locked():
            # A request gets one update at its end, however many changes it makes.
            update = None if self._is_answering else self._update(whole=False)
        if update:
            self._push(update)

    def _update(self, *, whole: bool, reply: Json | None = None) -> str:
        frame, last, parts, lists = self.session.frame(), self._last_frame, {}, {}
        for name, part in frame.items():
            if isinstance(part, TrackedList):
                lists[name] = part.take_changes()
            elif name not in last or not (part is last[name] or part == last[name]):
                parts[name] = part
        self._last_frame = frame
        self._serial += 1
        changes = {"parts": parts, "lists": {name: each for name, each in lists.items() if each}}
        return _compact(
            {"serial": self._serial, "reply": reply, **({"whole": frame} if whole else changes)}
        )
