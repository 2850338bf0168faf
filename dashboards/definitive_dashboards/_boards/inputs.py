"""The board of a model that has none: a control for each input, and the results."""

from __future__ import annotations

from collections.abc import Iterable

import param

from definitive._front import View
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.labels import full_label, own_label
from definitive_dashboards._display.mask import Mask
from definitive_dashboards._display.messages import Json
from definitive_dashboards._views.controls import Control
from definitive_dashboards._views.outline import Outline

_MOST_LISTED = 40


class InputsBoard(Board):
    kind = "inputs"

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._lists: Json = {}
        self._buttons = [
            {"name": name, "label": parameter.label}
            for name, parameter in type(view.model).param.objects(instance=False).items()
            if isinstance(parameter, param.Action | param.Event)
        ]

    def follow_shape(self, names: Iterable[str], outline: Outline) -> None:
        results = [name for name in outline.results if not self.view[name].is_table]
        lists = outline.inputs, results, outline.steps
        self.inputs = outline.inputs[:_MOST_LISTED]
        self._lists = {
            "results": [*map(self._listed, results[:_MOST_LISTED])],
            "steps": [*map(self._listed, outline.steps[:_MOST_LISTED])],
            "more": [max(0, len(each) - _MOST_LISTED) for each in lists],
        }

    def _listed(self, name: str) -> list[str]:
        return [name, full_label(self.view, name) if self.view.description(name).label else name]

    def frame(self, mask: Mask) -> Json:
        controls = [*map(self._control, self.inputs)]
        return {"controls": controls, "buttons": self._buttons, **self._lists}

    def _control(self, name: str) -> Json:
        view, parts = self.view, self.view.holders(name)
        control = Control(view, name, own_label(view, name) if self.for_visitors else None)
        return control.describe() | {"part": full_label(view, parts[-1].name) if parts else None}

    def do_press(self, name: str) -> None:
        parameter = self.model.param[name]
        if isinstance(parameter, param.Event):
            self.model.param.trigger(name)
        elif isinstance(parameter, param.Action):
            getattr(self.model, name)(self.model)
