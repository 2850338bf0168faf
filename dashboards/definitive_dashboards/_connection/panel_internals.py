"""The only file that uses private names of Panel's: `_get_model` and `_cleanup`.

Panel calls `_get_model` each time that it draws an object in a page, a notebook or a saved file. It
has no public way to act at that moment, nor to reach the Bokeh model that results.
tests/dashboards/connection/test_panel.py fails if these names change their meaning.
"""

from __future__ import annotations

from typing import Any

from bokeh.models.ui.ui_element import UIElement
from panel.config import config
from panel.custom import JSComponent
from panel.io.notebook import patch_inline_stylesheets
from panel.layout import Column, Spacer
from pyviz_comms import Comm


class Component(JSComponent):
    def before_drawing(self, *, is_live: bool) -> None:
        """It is about to be drawn, in a place that can reach Python if it `is_live`."""

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        # Panel saves a file through a plain Comm, which leads nowhere.
        self.before_drawing(is_live=type(comm) is not Comm and bool(comm or doc.session_context))
        model: Any = super()._get_model(doc, root, parent, comm)
        # Unless a script is named as a bundle, the browser first translates it as if it were
        # TypeScript, which is a fifth of the page's start. The name is its key in Panel's cache.
        model.bundle = f"definitive-{hash(model.esm)}"
        return model


class Holder(Spacer):
    """Brings a Panel object into the page and keeps it live, but leaves the page to draw it.

    If it were a plain child, Bokeh would lay it out with the component, before it had a place.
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
