"""Values that Panel can show and we cannot, such as Matplotlib's, hvPlot's and Bokeh's plots."""

from __future__ import annotations

from typing import Any

import panel as pn
import param
from panel.pane import Bokeh, HoloViews, Matplotlib, PaneBase, Str
from panel.viewable import Viewable

from definitive_dashboards._connection.channel import Holder

_KNOWN: dict[type, bool] = {}
# Panel would read these as markup, or make widgets of them.
_NOT_PICTURES = (str, bytes, dict, list, tuple, set, type, param.Parameter)


def can_embed(value: Any) -> bool:
    if type(value) not in _KNOWN:
        _KNOWN[type(value)] = isinstance(value, Viewable) or _has_a_pane(value)
    return _KNOWN[type(value)]


def _has_a_pane(value: Any) -> bool:
    if isinstance(value, _NOT_PICTURES):
        return False
    try:
        pane = PaneBase.get_pane_type(value)
    except Exception:  # Each pane looks the value over, and it may be anything.
        return False
    return pane is not Str and pane.__module__.startswith("panel.pane.")


class Embeds:
    """Each has a holder, which stays while its contents change."""

    def __init__(self) -> None:
        self.holders: dict[str, Holder] = {}
        self._values: dict[str, Any] = {}

    def show(self, values: dict[str, Any]) -> bool:
        """Returns whether the holders are other than they were."""
        is_other = values.keys() != self.holders.keys()
        self.holders = {name: self.holders.get(name) or Holder(name) for name in values}
        for name, value in values.items():
            if value is not self._values.get(name):
                _put(self.holders[name].contents, value)
        self._values = values
        return is_other


def _put(holder: pn.Column, value: Any) -> None:
    old: Any = holder[0] if len(holder) else None
    try:
        if isinstance(value, Viewable):
            holder[:] = [value]
        # In an offline notebook, a pane that is updated goes back to the network for its styles.
        elif type(old) is PaneBase.get_pane_type(value) and not pn.config.inline:
            old.object = value
        else:
            holder[:] = [_pane(value)]
    except Exception as error:  # A plot is drawn only now, and the rest of the page goes on.
        holder[:] = [Str(f"This cannot be drawn. {type(error).__name__}: {error}")]


def _pane(value: Any) -> Any:
    kind = PaneBase.get_pane_type(value)
    if issubclass(kind, Matplotlib):
        return kind(value, tight=True, sizing_mode="stretch_width", max_height=300, margin=0)
    fitted = {"sizing_mode": "stretch_width"} if issubclass(kind, HoloViews | Bokeh) else {}
    return pn.panel(value, margin=0, **fitted)
