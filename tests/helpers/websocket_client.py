"""A visitor that speaks to the server as the page does, with no browser."""

import json
import re
from itertools import count

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect


def encoded(value):
    if isinstance(value, dict) and value.keys() != {"id"}:
        return {"type": "map", "entries": [[key, encoded(item)] for key, item in value.items()]}
    return value


def patched(frame, update):
    """The frame that the update makes of the one before."""
    if "whole" in update:
        return update["whole"]
    frame = frame | update["parts"]
    for name, (length, items) in update["lists"].items():
        frame[name] = (frame[name] + [None] * length)[:length]
        for place, item in items.items():
            frame[name][int(place)] = item
    return frame


async def token_of(url, headers=None):
    page = await AsyncHTTPClient().fetch(url, headers=headers, request_timeout=120)
    return re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]


async def socket_for(url, token, headers=None):
    request = HTTPRequest(f"ws{url[4:].rstrip('/')}/ws", headers=headers, request_timeout=120)
    return await websocket_connect(request, subprotocols=["bokeh", token])


class Visitor:
    async def open(self, url, headers=None):
        self._numbers = count()
        self.socket = await socket_for(url, await token_of(url, headers), headers)
        self.socket.protocol.set_nodelay(True)  # As browsers do.
        await self._receive()
        self._send("PULL-DOC-REQ", {})
        roots = (await self._receive())["doc"]["roots"]
        self._component = next(root["id"] for root in roots if "ESM" in root["name"])
        self._event("document_ready", {})
        # It has seen nothing, so its first answer is a whole frame.
        self.frame, self._seen = None, None
        return self

    def _send(self, kind, content):
        for part in {"msgid": str(next(self._numbers)), "msgtype": kind}, {}, content:
            self.socket.write_message(json.dumps(part))

    async def _receive(self):
        parts = [await self.socket.read_message() for _ in range(3)]
        return json.loads(parts[2])

    def _event(self, name, values):
        event = {"type": "event", "name": name, "values": encoded(values)}
        sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
        self._send("PATCH-DOC", {"events": [sent]})

    async def ask(self, request, **details):
        """The frame that answers a request."""
        ticket = str(next(self._numbers))
        data = {"do": request, "id": ticket, "seen": self._seen, **details}
        self._event("data_event", {"model": {"id": self._component}, "data": data})
        while True:
            for event in (await self._receive()).get("events", []):
                if event.get("msg_data", {}).get("name") == "esm_event":
                    text = dict(event["msg_data"]["values"]["entries"])["data"]
                    self.size, update = len(text), json.loads(text)
                    self.frame, self._seen = patched(self.frame, update), update["serial"]
                    if (update["reply"] or {}).get("id") == ticket:
                        return self.frame | {"reply": update["reply"]}

    async def guess(self, word):
        """Type into the Wordgame. Returns the values that come back, in the model's order."""
        frame = await self.ask("board", action="type", name="guess", text=word, edit="keys")
        return [text for _, text in frame["values"]]
