"""The observables of one model, with its parts: their graph, and each way to change them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from definitive._engine.journal import Request
from definitive._engine.locks import Block
from definitive._notations import run_script
from definitive._notations.run import Run
from definitive._observables import assignment, definitions, descriptions
from definitive._observables.catalog import Catalog
from definitive._param import held_objects
from definitive._param.watchers import Watchers
from definitive._questions.goal_seek import seek
from definitive._questions.what_if import Supposition
from definitive._workspace import Workspace
from definitive.errors import LimitError, ScriptError


class Observables(Catalog):
    """The graph's `Owner`. Formulas, notations and what-ifs reach the model through this."""

    home = ""

    def __init__(self, model: Any) -> None:
        watchers = Watchers()
        graph = watchers.graph = Workspace(self, watchers)
        super().__init__(model, graph, watchers)
        graph.copies.keeping = lambda node: self.options_in(node, node.value)
        graph.copies.guard = held_objects.guard
        # The name of the file that it was loaded from, and the comment that its script began with.
        self.file = self.comment = ""

    # Each job has a file of its own, whose functions take this object first.
    assign = assignment.assign
    store = assignment.store
    trial = assignment.trial
    define = definitions.define
    bind = definitions.bind
    remove = definitions.remove
    annotate = descriptions.describe
    description = descriptions.description
    own_description = descriptions.own_description

    def change(self, request: Request | None = None) -> Block:
        return self.changes.block(request)

    def run_within(self, text: str, notation: str, file: str | None = None) -> None:
        """Run a script that the model's own code asks for: a string, or a file that it includes."""
        console = self.graph.console
        run = console if isinstance(console, Run) else Run(self)
        outer = run.file, run.model
        try:
            run.file, run.model = file or run.file, self
            run_script(text, notation, run)
        except ScriptError as error:
            error.file = error.file or file
            if error.file is None and isinstance(error, LimitError):
                error.line = None  # It goes on to the outer script, which has its own lines.
            raise
        finally:
            run.file, run.model = outer

    def what_if(self, ask: Callable[[Workspace], Any], supposed: dict[str, Any]) -> Any:
        return Supposition(self.graph, supposed).ask(ask)

    def goal_seek(self, target: seek.Target, goal: Any, by: str, between: Any) -> Any:
        return seek.goal_seek(self.graph, {}, target, goal, by, between)
