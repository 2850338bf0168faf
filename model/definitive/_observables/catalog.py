"""Looking up the observables of a model and its parts, and what their classes declare."""

from __future__ import annotations

from typing import Any, NoReturn

from definitive._engine.node import Definition, Node
from definitive._formula.formula import Formula
from definitive._observables.names import spelled
from definitive._param.declarations import declarations_of
from definitive._param.mistakes import remedy_for_plain
from definitive._param.model_params import ModelParams
from definitive._param.parameters import Parameter, options_in
from definitive._param.watchers import Watchers
from definitive._tables import places
from definitive._workspace import Workspace, is_hidden
from definitive.errors import DefinitiveError, _MissingError, _MisuseError
from definitive.values._copies import Copier
from definitive.values._descriptions import Description
from definitive.values._kinds import same
from definitive.values._rows import Rows
from definitive.values._text import nearest


class Catalog:
    """All that is known of a model's observables. Every name here is in full, as "lower.leak"."""

    def __init__(self, model: Any, graph: Workspace, watchers: Watchers) -> None:
        self.model, self.graph, self.changes, self.watchers = model, graph, graph.changes, watchers
        # The params of the model, whose home is "", and of each part, whose home is as "lower.".
        self.params: dict[str, ModelParams] = {}
        self.declared: dict[str, Parameter] = {}
        self._classes: dict[type, dict[str, Parameter]] = {}
        # What a declared name goes back to when it is restored: a definition, a value, or data.
        self.rules: dict[str, Definition] = {}
        self.defaults: dict[str, Any] = {}
        self.default_rows: dict[str, Rows] = {}
        # The bounds and choices that `describe` has given, where no param enforces them.
        self.checks: dict[str, Description] = {}
        # True while a whole state is put in place, constants and all.
        self.is_replacing = False

    # Names

    def names(self) -> list[str]:
        return [node.name for node in self.graph.in_order()]

    def params_of(self, name: str) -> tuple[ModelParams, str]:
        """The params of the innermost model that has this name, and the name as that spells it."""
        home = name
        while "." in home:
            home = home.rpartition(".")[0]
            if params := self.params.get(home + "."):
                return params, name[len(params.home) :]
        return self.params[""], name

    def local_name(self, name: str) -> str:
        return self.params_of(name)[1]

    def true_name(self, name: str) -> str:
        """The one spelling of a name, which may be a cell or may lead through a link."""
        if name in self.graph.nodes:
            return name
        if spelled(name).isidentifier():
            return spelled(name)
        place = places.locate(self.graph, name)
        return place.name if place else self.graph.resolve(name)

    def has(self, name: str) -> bool:
        graph = self.graph
        try:
            if (place := places.locate(graph, name)) and place.key is not None:
                return places.has(graph.as_read(), place)
        except DefinitiveError:
            return False
        if node := graph.tracker.mention(name := self.true_name(name)):
            # The running definition must hear when the answer changes.
            graph.tracker.read(node, copy=False)
            return node.given
        graph.tracker.warn(f"looks for {name} in another model", "Link an observable to it.")
        return name in graph.nodes

    def find(self, name: str) -> Node:
        node = self.graph.nodes.get(name) or self.graph.nodes.get(self.true_name(name))
        if node is None:
            raise _MissingError(self.unknown(name))
        return node

    def read(self, name: str) -> Any:
        graph = self.graph
        if (node := graph.nodes.get(name)) is None:
            if (place := places.locate(graph, spelled(name))) and place.key is not None:
                return places.read(graph.as_read(), place)
            node = graph.tracker.mention(self.true_name(name))
        return graph.tracker.read(node or self.find(name))

    def unknown(self, name: str) -> str:
        """The message for a name that is not there."""
        known = (n for n, node in self.graph.nodes.items() if not is_hidden(n) and node.given)
        close = nearest(str(name), known if "." in str(name) else self.graph.nodes, cutoff=0.6)
        hint = f" Did you mean {close!r}?" if close and not is_hidden(close) else ""
        return f"{type(self.model).__name__} has no observable {name!r}.{hint}"

    def refuse_part(self, name: str, deed: str) -> NoReturn:
        raise _MisuseError(
            f"{name} is a part, so it cannot be {deed}. Change its observables one by one, "
            f"as {name}.NAME."
        )

    # What the classes declare

    def declarations_of(self, cls: type) -> dict[str, Parameter]:
        if cls not in self._classes:  # A model may have thousands of parts of one class.
            self._classes[cls] = declarations_of(cls)
        return self._classes[cls]

    def plain_python(self, name: str) -> str | None:
        """If this names a method or a constant of the class: how to let formulas read it."""
        params, word = self.params_of(name)
        if word in ("self", type(params.model).__name__):
            return f"A formula names an observable by itself, as price and not {word}.price."
        remedy = remedy_for_plain(type(params.model), word)
        return remedy and f"{name} is plain Python, which a formula cannot use. {remedy}."

    def own_rule(self, name: str) -> Definition | None:
        """The definition that the class declares for `name`, if any."""
        return self.rules.get(name)

    def follows_own_rule(self, node: Node) -> bool:
        rule, current = self.rules.get(node.name), node.written
        if type(rule) is Formula and type(current) is Formula:
            return (rule.text, rule.scope.home) == (current.text, current.scope.home)
        return rule is not None and rule == current

    def holds_default(self, node: Node) -> bool:
        name, value = node.name, self.graph.copies.as_python_has_it(node)
        if name in self.default_rows:
            return node.role == "table" and same(node.sources[0].value, self.default_rows[name])
        return name in self.defaults and same(value, self.defaults[name])

    def is_as_declared(self, node: Node) -> bool:
        """Whether it has the definition, or else the default value, that its class gives it."""
        if node.name in self.rules:
            return self.follows_own_rule(node)
        return node.written is None and self.holds_default(node)

    # Params

    def parameter(self, name: str) -> Parameter:
        """The model's own param for this observable, which is made now if need be."""
        params, local = self.params_of(name)
        return params.parameter(local)

    def existing_parameter(self, name: str) -> Parameter | None:
        """The model's own param if that has been made, or else the class's, if there is one."""
        params, local = self.params_of(name)
        return params.parameters.get(local) or self.declared.get(name)

    def is_constant(self, name: str) -> bool:
        parameter = self.existing_parameter(name)
        is_fixed = parameter is not None and (parameter.constant or parameter.readonly)
        return is_fixed and not self.is_replacing

    def unlink(self, name: str) -> None:
        """Stop an observable from following a param reference."""
        params, local = self.params_of(name)
        params.links.remove(self.graph.journal, local)

    def options_in(self, node: Node, value: Any) -> list[Any]:
        return options_in(self.declared.get(node.name), value)

    def copy_for(self, name: str, value: Any) -> Any:
        """A copy to assign in place of a value, such as a default, that Python must not edit."""
        return Copier(self.options_in(self.graph.node(name), value))(value)
