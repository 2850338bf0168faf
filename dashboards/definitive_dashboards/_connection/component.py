"""The workbench as a Panel component, which carries the JSON between a `Connection` and its page.

One component costs the server a small part of what a pane for each observable would.
"""

from __future__ import annotations

import json
from functools import partial
from typing import Any

import panel as pn
import param
from panel.viewable import Child, Children

from definitive import Model
from definitive_dashboards._actions.session import Session
from definitive_dashboards._connection import bundle
from definitive_dashboards._connection.channel import Channel
from definitive_dashboards._connection.connection import Connection
from definitive_dashboards._connection.embeds import Embeds, can_embed
from definitive_dashboards._connection.threads import RequestThread
from definitive_dashboards._display.messages import Json

_NOTEBOOK_HEIGHT = 720


class Workbench(Channel):
    setup = param.String(doc="JSON: what never changes.")
    css = param.String(
        bundle.styles(),
        doc="CSS. The page takes it along when it stands outside this component.",
    )
    custom_board = Child(doc="A Panel object to show in place of the model's own board.")
    embeds = Children(doc="For each value that Panel shows, a holder with its name.")

    _esm = bundle.script("main.js")
    _render_policy = "manual"  # Or the whole page would be drawn again for each new embed.

    def __init__(
        self,
        model: Model,
        *,
        board: object = None,
        page: Json | None = None,
        session: Session | None = None,
    ) -> None:
        """`page` describes a page of `definitive serve`, whose work is kept in the browser."""
        served = pn.state.curdoc is not None and pn.state.curdoc.session_context is not None
        size: Json = {"sizing_mode": "stretch_both", "min_height": 480}
        if not served:
            size = {"sizing_mode": "stretch_width", "height": _NOTEBOOK_HEIGHT}
        custom_board = None if board is None else pn.panel(board)
        super().__init__(custom_board=custom_board, margin=0, **size)  # type: ignore[no-untyped-call]
        self._session = session = session or Session(model)
        session.state.formatter.can_embed = can_embed
        self._connection, self._embeds = Connection(session, page, self._show), Embeds()
        # Any other page may have a board of the user's, which expects to be on Panel's thread.
        self._worker = RequestThread() if page and served else None
        own_board = {} if board is None else {"board": "custom"}
        self.setup = json.dumps(self._connection.setup() | own_board | {"served": served})

    def _whole(self) -> str:
        firstFrame = self._connection.first_frame()
        self._embed()
        return firstFrame

    def _handle_msg(self, data: Any) -> None:
        answer = partial(self._connection.answer, data)
        if self._worker is None:
            self._show(answer())
        else:
            self._worker.submit(answer, self._show)

    def _show(self, update: str) -> None:
        self._embed()
        self.message = update

    def _embed(self) -> None:
        if self._embeds.show(self._session.state.displays.embeds):
            self.embeds = list(self._embeds.holders.values())
