"""The board of a model that has none: a control for each input, and the results."""

from __future__ import annotations

import re

import param

from definitive import Model
from definitive._model.view import Container, Node
from definitive_dashboards._boards.board import Board
from definitive_dashboards._workbench.controls import Control
from definitive_dashboards._workbench.mask import Mask
from definitive_dashboards._workbench.structure import Json

_MOST_LISTED = 40
_PLUMBING = re.compile(r"A_\w+|eden\..+|\w+_(mouse(Pos|Enter|Leave)?|key|TEXT)(_\d+)?")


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

    def survey(self, nodes: list[Node]) -> None:
        ruled = self.inside.has_class_definition
        offered = [node for node in nodes if self._is_offered(node)]
        inputs = [node for node in offered if node.definition is None and not ruled(node)]
        computed = [n for n in offered if _is_formula(n) or (n.definition is None and ruled(n))]
        results = [n.name for n in computed if not any(map(_is_formula, n.dependents))]
        steps = [n.name for n in computed if any(map(_is_formula, n.dependents))]
        self.inputs = inputs[:_MOST_LISTED]
        self._lists = {
            "results": results[:_MOST_LISTED],
            "steps": steps[:_MOST_LISTED],
            "more": [max(0, len(each) - _MOST_LISTED) for each in (inputs, results, steps)],
        }

    def view(self, mask: Mask) -> Json:
        controls = [Control(self.model, node.name).describe() for node in self.inputs]
        return {"controls": controls, "buttons": self._buttons, **self._lists}

    def _is_offered(self, node: Node) -> bool:
        is_wanted = (self.inside.description(node.name).precedence or 0) >= 0
        if not is_wanted or self.inside.declared(node.name):
            return is_wanted
        # What is on a screen, or comes from one, needs no second place on the board.
        drawn = node.definition is not None and node.definition.notation in ("scout", "donald")
        return not (drawn or isinstance(node.value, Container) or _PLUMBING.fullmatch(node.name))

    def do_press(self, name: str) -> None:
        parameter = self.model.param[name]
        if isinstance(parameter, param.Event):
            self.model.param.trigger(name)
        elif isinstance(parameter, param.Action):
            getattr(self.model, name)(self.model)


def _is_formula(node: Node) -> bool:
    return node.definition is not None and not node.definition.is_statement
