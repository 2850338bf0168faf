"""A page with no browser and no server."""

import json

from definitive_dashboards._actions.session import Session
from definitive_dashboards._connection.connection import Connection
from websocket_client import patched


class Page:
    """Follows the updates, as the page does."""

    def __init__(self, model, session=Session, start=None):
        self.model, self.tickets = model, 0
        self.connection = Connection(session(model, start), {}, self.hear)
        self.frame = None
        self.hear(self.connection.first_frame())

    def hear(self, text):
        self.update = json.loads(text)
        self.frame, self.size = patched(self.frame, self.update), len(text)

    def send(self, request):
        self.hear(self.connection.answer({"seen": self.update["serial"], **request}))
        return self.update["reply"]

    def ask(self, do, **details):
        self.tickets += 1
        return self.send({"do": do, "id": str(self.tickets), **details})

    def replay(self):
        names = [node["name"] for node in self.frame["nodes"]]
        return [(names[place], old[1], new[1]) for place, _, old, new in self.frame["events"]]

    def does(self, do, **details):
        """The reply to a request that must not be refused."""
        reply = self.ask(do, **details)
        assert "error" not in reply, reply["error"]
        return reply

    def refuses(self, do, **details):
        """The refusal of a request that must leave the model as it was."""
        before = str(self.model.script)
        reply = self.ask(do, **details)
        assert str(self.model.script) == before
        return reply["error"]

    def answers(self, presses, do, **details):
        """Make a request, and press these buttons in turn. It must ask just so many questions."""
        answers = {}
        for words in presses:
            reply = self.ask(do, answers=answers, **details)
            answers |= {reply["keyword"]: dict(reply["choices"])[words]}
        return self.does(do, answers=answers, **details)

    def display(self, name):
        return next(each for each in self.frame["displays"] if each["name"] == name)
