"""The page as a Panel component, which carries JSON between the browser and a `Connection`.

One component costs the server a small part of what a pane for each observable would. `_esm`,
`_render_policy`, `_handle_msg` and `_send_msg` are Panel's documented API for custom components.
"""

from __future__ import annotations

import json
from functools import partial
from typing import Any

import panel as pn
import param
from panel.viewable import Child, Children

from definitive_dashboards._actions.session import Session
from definitive_dashboards._connection import bundle
from definitive_dashboards._connection.connection import Connection
from definitive_dashboards._connection.embeds import can_embed, put
from definitive_dashboards._connection.panel_internals import Component, Holder
from definitive_dashboards._connection.threads import RequestThread
from definitive_dashboards._display.messages import Json

_NOTEBOOK_HEIGHT = 720


class Workbench(Component):
    setup = param.String(doc="JSON: what never changes.")
    first_frame = param.String(doc="JSON: the whole frame, as it was when this was last drawn.")
    is_live = param.Boolean(True, doc="Whether the place where it was last drawn can reach Python.")
    css = param.String(bundle.styles(), doc="A whole page needs it outside this component.")
    custom_board = Child(doc="A Panel object to show in place of the model's own board.")
    embeds = Children(doc="For each value that only Panel can show, a holder with its name.")

    _esm = bundle.script("main.js")
    _render_policy = "manual"  # Or the whole page would be drawn again for each new embed.

    def __init__(self, session: Session, *, board: object = None, page: Json | None = None) -> None:
        """`page` describes a page of `definitive serve`, whose work is kept in the browser."""
        served = pn.state.curdoc is not None and pn.state.curdoc.session_context is not None
        size: Json = {"sizing_mode": "stretch_both", "min_height": 480}
        if not served:
            size = {"sizing_mode": "stretch_width", "height": _NOTEBOOK_HEIGHT}
        custom_board = None if board is None else pn.panel(board)
        super().__init__(custom_board=custom_board, margin=0, **size)  # type: ignore[no-untyped-call]
        session.state.formatter.can_embed = can_embed
        self._connection = Connection(session, page, self._send_update)
        self._embedded: dict[str, Any] = {}
        # Any other page may have a board of the user's, which expects to be on Panel's thread.
        self._thread = RequestThread() if page and served else None
        own_board = {} if board is None else {"board": "custom"}
        self.setup = json.dumps(self._connection.setup() | own_board | {"served": served})

    def before_drawing(self, *, is_live: bool) -> None:
        # The places where it has been drawn already have no use for these.
        with param.parameterized.discard_events(self):
            self.first_frame, self.is_live = self._connection.first_frame(), is_live
        self._update_embeds()

    def _handle_msg(self, data: Any) -> None:
        answer = partial(self._connection.answer, data)
        if self._thread is None:
            self._send_update(answer())
        else:
            self._thread.submit(answer, self._send_update)

    def _send_update(self, update: str) -> None:
        self._update_embeds()
        self._send_msg(update)

    def _update_embeds(self) -> None:
        """A holder stays for as long as its observable is on show, while its contents change."""
        values, old = self._connection.session.state.displays.embeds, self._embedded
        holders = {holder.name: holder for holder in self.embeds}
        wanted = {name: holders.get(name) or Holder(name) for name in values}
        for name, holder in wanted.items():
            if values[name] is not old.get(name):
                put(holder.contents, values[name])
        self._embedded = values
        if wanted.keys() != holders.keys():
            self.embeds = list(wanted.values())
