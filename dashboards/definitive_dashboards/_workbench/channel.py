"""A short path through Panel for a request and its answering frame.

Panel's general path also runs a busy indicator, restyles the component and looks for changed
children, which together cost more than making the frame. No other file overrides Panel's private
methods. Should Panel stop calling these, the general path still works.
"""

from __future__ import annotations

from typing import Any

import param
from panel.custom import JSComponent
from panel.io.state import set_curdoc


class Channel(JSComponent):
    frame = param.String(doc="JSON: the values and all else that may change with them.")

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        return ()  # The page sets no property: it sends messages.

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        with set_curdoc(doc):
            self._process_event(event)

    def _update_properties(self, *events: Any, doc: Any) -> dict[str, Any]:
        if [event.name for event in events] == ["frame"]:
            return {"frame": self.frame}
        return super()._update_properties(*events, doc=doc)

    def _update_model(self, events: Any, msg: Any, root: Any, model: Any, *rest: Any) -> None:
        if msg.keys() == {"frame"}:
            model.data.frame = msg["frame"]
        else:
            super()._update_model(events, msg, root, model, *rest)
