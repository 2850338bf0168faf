"""A short path through Panel for a request and the news that answers it.

Panel's general path also runs a busy indicator, restyles the component and looks for changed
children, which together cost more than making the news. No other file overrides Panel's private
methods. CI runs the page on the newest Panel, in case they change.
"""

from __future__ import annotations

from typing import Any

import param
from panel.custom import JSComponent
from panel.io.state import set_curdoc


class Channel(JSComponent):
    opening = param.String(doc="JSON: the whole frame, as it was when the last view was made.")
    news = param.String(doc="JSON: the latest change to it.")

    def _whole(self) -> str:
        raise NotImplementedError

    def _get_model(self, *arguments: Any, **options: Any) -> Any:
        with param.parameterized.discard_events(self):
            self.opening = self._whole()
        return super()._get_model(*arguments, **options)

    @property
    def _linked_properties(self) -> tuple[str, ...]:
        return ()  # The page sets no property: it sends messages.

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        with set_curdoc(doc):
            self._process_event(event)

    def _update_properties(self, *events: Any, doc: Any) -> dict[str, Any]:
        if [event.name for event in events] == ["news"]:
            return {"news": self.news}
        return super()._update_properties(*events, doc=doc)

    def _update_model(self, events: Any, msg: Any, root: Any, model: Any, *rest: Any) -> None:
        if msg.keys() == {"news"}:
            model.data.news = msg["news"]
        else:
            super()._update_model(events, msg, root, model, *rest)
