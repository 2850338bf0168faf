"""A short path through Panel for a request and the update that answers it, and a way in for plots.

Panel's general path also runs a busy indicator, restyles the component and looks for changed
children, which together cost more than making the update. No other file overrides Panel's private
methods. CI runs the page on the newest Panel, in case they change.
"""

from __future__ import annotations

from typing import Any

import param
from bokeh.models.ui.ui_element import UIElement
from panel.config import config
from panel.custom import JSComponent
from panel.io.notebook import patch_inline_stylesheets
from panel.io.state import set_curdoc
from panel.layout import Column, Spacer
from pyviz_comms import Comm


class Channel(JSComponent):
    firstFrame = param.String(doc="JSON: the whole frame, as it was when the last view was made.")
    message = param.String(doc="JSON: the latest change to it.")
    is_live = param.Boolean(True, doc="Whether the last view has any way to reach Python.")

    def _whole(self) -> str:
        raise NotImplementedError

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        with param.parameterized.discard_events(self):
            self.firstFrame = self._whole()
            # Panel saves a file through a comm that leads nowhere.
            self.is_live = type(comm) is not Comm and bool(comm or doc.session_context)
        return super()._get_model(doc, root, parent, comm)

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        return ()  # The page sets no property: it sends messages.

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        with set_curdoc(doc):
            self._process_event(event)

    def _update_properties(self, *events: Any, doc: Any) -> dict[str, Any]:
        if [event.name for event in events] == ["message"]:
            return {"message": self.message}
        return super()._update_properties(*events, doc=doc)

    def _update_model(self, events: Any, msg: Any, root: Any, model: Any, *rest: Any) -> None:
        if msg.keys() == {"message"}:
            model.data.message = msg["message"]
        else:
            super()._update_model(events, msg, root, model, *rest)


class Holder(Spacer):
    """Brings a Panel object into the page and keeps it live, but leaves the page to draw it.

    As a plain child, Bokeh would lay it out with the component, before it had a place.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name=name)  # type: ignore[no-untyped-call]
        self.contents = Column(sizing_mode="stretch_width", margin=0)

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        model = super()._get_model(doc, root, parent, comm)  # type: ignore[no-untyped-call]
        model.tags = [self.contents._get_model(doc, root or model, model, comm)]
        if comm and config.inline:
            # In a notebook Panel does this for all but a component's later children, whose
            # styles would then be fetched from the network.
            for part in model.select({"type": UIElement}):
                patch_inline_stylesheets(part)
        return model

    def _cleanup(self, root: Any = None) -> None:
        self.contents._cleanup(root)
        super()._cleanup(root)
