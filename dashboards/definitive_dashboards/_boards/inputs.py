"""The board of a model that has none: a control for each input, and the results."""

from __future__ import annotations

import param

from definitive import Model
from definitive._model.view import Node
from definitive_dashboards._boards.board import Board
from definitive_dashboards._display.labels import full_label, own_label
from definitive_dashboards._display.mask import Mask
from definitive_dashboards._display.messages import Json
from definitive_dashboards._views.controls import Control
from definitive_dashboards._views.graph import Structure

_MOST_LISTED = 40


class InputsBoard(Board):
    kind = "inputs"

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._lists: Json = {}
        self._buttons = [
            {"name": name, "label": parameter.label}
            for name, parameter in type(model).param.objects(instance=False).items()
            if isinstance(parameter, param.Action | param.Event)
        ]

    def survey(self, structure: Structure) -> None:
        outline = structure.outline
        results = [node for node in outline.results if node.role != "table"]
        lists = outline.inputs, results, outline.steps
        self.inputs = outline.inputs[:_MOST_LISTED]
        self._lists = {
            "results": [self._listed(node) for node in results[:_MOST_LISTED]],
            "steps": [self._listed(node) for node in outline.steps[:_MOST_LISTED]],
            "more": [max(0, len(each) - _MOST_LISTED) for each in lists],
        }

    def _listed(self, node: Node) -> list[str]:
        is_labelled = self.inside.description(node.name).label
        return [node.name, full_label(self.inside, node.name) if is_labelled else node.name]

    def view(self, mask: Mask) -> Json:
        controls = [self._control(node) for node in self.inputs]
        return {"controls": controls, "buttons": self._buttons, **self._lists}

    def _control(self, node: Node) -> Json:
        """In Workings, what nobody has described goes by the name that formulas use."""
        view, name = self.inside, node.name
        label = own_label(view, name) if self.for_visitors or view.is_described(name) else name
        parts = view.holders(name)
        part = full_label(view, parts[-1].name) if parts else None
        return Control(self.model, name, label).describe() | {"part": part}

    def do_press(self, name: str) -> None:
        parameter = self.model.param[name]
        if isinstance(parameter, param.Event):
            self.model.param.trigger(name)
        elif isinstance(parameter, param.Action):
            getattr(self.model, name)(self.model)
