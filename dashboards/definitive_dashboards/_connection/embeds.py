"""Values that Panel can show and we cannot, such as Matplotlib's, hvPlot's and Bokeh's plots."""

from __future__ import annotations

from typing import Any

import panel as pn
import param
from panel.pane import Bokeh, HoloViews, Matplotlib, PaneBase, Str
from panel.viewable import Viewable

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


def put(holder: pn.Column, value: Any) -> None:
    """Show a value in place of the last, in the same pane if that will serve."""
    old: Any = holder[0] if len(holder) else None
    try:
        if isinstance(value, Viewable):
            holder[:] = [value]
        # In an offline notebook, a pane that is updated goes back to the network for its styles.
        elif type(old) is PaneBase.get_pane_type(value) and not pn.config.inline:
            old.object = value
        else:
            holder[:] = [_pane(value)]
    except Exception as error:  # A plot may fail as it is drawn, and the page must go on.
        holder[:] = [Str(f"This cannot be drawn. {type(error).__name__}: {error}")]


def _pane(value: Any) -> Any:
    kind = PaneBase.get_pane_type(value)
    if issubclass(kind, Matplotlib):
        return kind(value, tight=True, sizing_mode="stretch_width", max_height=300, margin=0)
    fitted = {"sizing_mode": "stretch_width"} if issubclass(kind, HoloViews | Bokeh) else {}
    return pn.panel(value, margin=0, **fitted)
