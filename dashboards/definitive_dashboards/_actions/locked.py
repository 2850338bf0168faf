"""The session of a dashboard, whose visitors may change inputs and cells, but no definition."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from definitive import DefinitiveError, Model
from definitive._front import View, compile_formula, is_function
from definitive.values._rows import Rows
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
        self._start, self.state.showing = start, "dashboard"
        # Its owner may have built the model in steps, which are not a visitor's to undo.
        self._last_of_the_owner = self.view.history.last_done

    def _floor(self) -> int:
        """How many steps must stay done."""
        steps, last = self.view.history.steps[: self.view.history.done], self._last_of_the_owner
        return steps.index(last) + 1 if last in steps else 0

    def frame(self) -> Json:
        return super().frame() | {"floor": self._floor()}

    def _require_allowed(self, request: Json) -> None:
        kind, action, name = request["do"], request.get("action"), request.get("name")
        sets = kind in ("set", "restore") or (kind == "board" and name and action != "press")
        is_listed = kind in _ALLOWED and action not in _REFUSED_ACTIONS
        if not is_listed or (sets and not self._may_set(str(name), kind, action)):
            raise DefinitiveError(_REFUSAL)

    def _may_set(self, name: str, kind: str, action: object) -> bool:
        view, is_defined = self.view, self.view[name].is_defined
        if view.tables.cell(name):
            return kind != "board"
        if action == "event":  # A screen makes these names up as it is used.
            return not is_defined and name.isidentifier() and bool(view.screen())
        return name in view and not (is_defined or view.has_class_definition(name))

    def _assign_formula(self, name: str, text: str) -> None:
        """The text is not run as part of a script, where it could go on to another statement."""
        formula = compile_formula(text)
        value = None if formula.names else self.view.evaluate(formula)
        if formula.names or isinstance(value, Rows) or is_function(value):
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
        each.name: (
            each.rule and each.rule.notation,
            each.text,
            each.role,
            view.description(each.name),
        )
        for each in view.observables()
        if each.rule or not each.is_single or view.is_described(each.name)
    }
