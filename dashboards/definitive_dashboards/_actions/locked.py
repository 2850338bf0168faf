"""The session of a dashboard, whose visitors may change inputs and cells, but no definition."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from definitive import DefinitiveError, Model
from definitive._model.view import FUNCTIONS, Rows, View, compile_formula
from definitive_dashboards._actions.link import Shared
from definitive_dashboards._actions.session import Session
from definitive_dashboards._display.messages import Json

_REFUSAL = "This dashboard's definitions cannot be changed. You can change its inputs and cells."
# Whatever is not listed is refused, so a new request is safe until someone thinks about it.
_ALLOWED = {
    *("select", "show", "watch_script", "pin", "seek", "set", "restore", "board", "table"),
    *("go", "undo", "redo", "reset", "begin", "save", "bring_back", "resume"),
    *("download", "share", "open_link"),
}
_REFUSED_ACTIONS = {"add_column", "from_data", "from_count", "repair"}


class LockedSession(Session):
    is_locked = True

    def __init__(self, model: Model, start: Callable[[], Model] | None = None) -> None:
        super().__init__(model, start)
        self.state.showing = "dashboard"
        # Its owner may have built the model in steps, which are not a visitor's to undo.
        self._last_of_the_owner = self._edits.last_step()

    def _floor(self) -> int:
        steps, last = self.view.steps[: self.view.done], self._last_of_the_owner
        return steps.index(last) + 1 if last in steps else 0

    def frame(self) -> Json:
        return super().frame() | {"floor": self._floor()}

    def _act(self, request: str, arguments: Json) -> Json | None:
        action, name = arguments.get("action"), arguments.get("name")
        if request not in _ALLOWED or action in _REFUSED_ACTIONS:
            raise DefinitiveError(_REFUSAL)
        sets = request == "set" or (request == "board" and name and action != "press")
        if (sets or request == "restore") and not self._may_set(str(name), request, action):
            raise DefinitiveError(_REFUSAL)
        return super()._act(request, arguments)

    def _may_set(self, name: str, request: str, action: object) -> bool:
        view, node = self.view, self.view.node(name)
        if view.cell(name):
            return request != "board"
        if action == "event":  # A screen makes these up as it is used.
            return node.definition is None and name.isidentifier() and bool(view.screen())
        return view.has(node) and node.definition is None and not view.has_class_definition(node)

    def _assign_formula(self, name: str, text: str) -> None:
        """As part of a script, the text could go on to a statement of its own."""
        formula = compile_formula(text)
        value = None if formula.names else self.view.value_of(formula)
        if formula.names or isinstance(value, (Rows, *FUNCTIONS)):
            raise ValueError('Type a value, such as 3, "text" or [1, 2].')
        self.model[name] = value

    def do_go(self, step: int) -> Json:
        return super().do_go(max(step, self._floor()))

    def _open_shared(self, shared: Shared) -> Json:
        self._require_the_same_rules(lambda trial: trial._open_shared(shared))
        return super()._open_shared(shared._replace(title=self._own_words["title"]))

    def do_bring_back(self, text: str, origin: Json | None = None) -> Json:
        self._require_the_same_rules(lambda trial: trial.do_bring_back(text))
        return super().do_bring_back(text)

    def _require_the_same_rules(self, open_it: Callable[[Session], object]) -> None:
        if self._start is None:
            raise DefinitiveError(_REFUSAL)
        trial = Session(self._start())
        rules = _rules(trial.view)
        open_it(trial)
        if _rules(trial.view) != rules:
            raise DefinitiveError("It has other definitions than this dashboard.")


def _rules(view: View) -> dict[str, Any]:
    """All of a model but its inputs' values and its cells."""
    return {
        node.name: (rule and (rule.notation, rule.text), node.role, view.description(node.name))
        for node in view.nodes()
        if (rule := node.written) or node.role or view.is_described(node.name)
    }
