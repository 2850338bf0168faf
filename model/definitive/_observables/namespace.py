"""The observables as one `Model` object sees them: all of them, or those of one part."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from definitive._engine.journal import NO_NODE
from definitive._engine.locks import Block
from definitive._engine.node import Definition, Node
from definitive._observables import assignment
from definitive._observables.names import spelled
from definitive._observables.observables import Observables
from definitive._param.model_params import ModelParams
from definitive._param.namespace import ParamNamespace
from definitive._param.parameters import Parameter, converts_on_reading
from definitive.errors import _MisuseError


class Namespace:
    """It takes a name as its own model spells it, puts its `home` in front, and hands that on.

    The home of a whole model is "", and that of its part `lower` is "lower.".
    """

    def __init__(self, observables: Observables, model: Any, home: str) -> None:
        self.observables, self.model, self.home, self.watchers = (
            observables,
            model,
            home,
            observables.watchers,
        )
        self.graph, self.changes, self.tracker = (
            observables.graph,
            observables.changes,
            observables.graph.tracker,
        )
        declared, watched = observables.declarations_of(type(model)), observables.watchers.watched
        self.params = observables.params[home] = ModelParams(
            model, home, declared, self.graph, watched
        )
        self.param = vars(model)["param"] = ParamNamespace(model)
        # The node that each attribute reads. One that is not given is no short way to a value: it
        # has been forgotten, or it stands for a param that converts its value.
        self.attributes: dict[str, Node] = {
            name: NO_NODE if converts_on_reading(parameter) else self.graph.nodes[home + name]
            for name, parameter in declared.items()
        }
        # For a part: whether its owner is being copied, and is about to ask for its state.
        self.is_being_copied = False

    def in_full(self, name: str) -> str:
        return self.home + spelled(name)

    def require_whole(self, deed: str) -> Observables:
        if self.home:
            owner = type(self.observables.model).__name__
            raise _MisuseError(
                f"{self.home[:-1]} is a part of {owner}, so it cannot be "
                f"{deed} alone. Use the whole model."
            )
        return self.observables

    def attribute(self, name: str) -> Any:
        """Read an attribute that the model's class lacks, or for which there is no short way."""
        if name in self.params.declared:
            return self.params.converted(name, self.read(name))
        if self.params.is_observable(name):
            self.attributes[name] = self.graph.nodes[self.home + name]
        elif name[:1] == "_" or hasattr(type(self.model), "__getattr__"):
            raise AttributeError(name)
        elif not self.tracker.mention(self.home + name):  # A method may wait for a name to come.
            raise AttributeError(self.unknown(name))
        return self.read(name)

    def names(self) -> list[str]:
        home = self.home
        return [name[len(home) :] for name in self.observables.names() if name.startswith(home)]

    def unknown(self, name: str) -> str:
        return self.observables.unknown(self.home + str(name))

    def find(self, name: str) -> Node:
        return self.observables.find(self.in_full(name))

    def read(self, name: str) -> Any:
        return self.observables.read(self.in_full(name))

    def parameter(self, name: str) -> Parameter:
        return self.observables.parameter(self.home + name)

    # Changes from Python

    def change(self) -> Block:
        return self.changes.block()

    def assign(self, name: str, value: Any) -> None:
        self.observables.assign(self.in_full(name), value)

    def define(self, name: str, definition: Definition) -> None:
        self.observables.define(*self._placed(name, definition))

    def put_back(self, name: str, definition: Definition) -> None:
        """Give an observable a definition that it once had, which knows where it was written."""
        self.observables.define(self.in_full(name), definition)

    def trigger(self, names: Iterable[str]) -> None:
        assignment.trigger(self.observables, [*map(self.in_full, names)])

    # Changes from a script

    def store(self, name: str, value: Any) -> None:
        self.observables.store(self.in_full(name), value)

    def bind(self, name: str, definition: Definition) -> None:
        self.observables.bind(*self._placed(name, definition))

    def remove(self, name: str) -> bool:
        return self.observables.remove(self.in_full(name))

    def annotate(self, name: str, details: dict[str, Any], *, may_widen: bool) -> None:
        self.observables.annotate(self.in_full(name), details, may_widen=may_widen)

    def run_within(self, text: str, notation: str, file: str | None = None) -> None:
        self.observables.run_within(text, notation, file)

    def _placed(self, name: str, definition: Definition) -> tuple[str, Definition]:
        """A formula that is written in a part reads the names of that part."""
        name = self.in_full(name)
        return name, definition.defining(name, self.home) if self.home else definition
