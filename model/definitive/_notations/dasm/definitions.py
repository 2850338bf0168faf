"""DASM's definitions, as the engine holds them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from definitive._agenda import Action, next_rank
from definitive._engine.node import Definition, FaultRead, Node
from definitive._notations.dasm.parser import Parser, Tree
from definitive._notations.dasm.paths import Walker
from definitive._notations.dasm.values import PREDEFINED, holder_of
from definitive._notations.eden.values import Char
from definitive._workspace import Workspace
from definitive.errors import ScriptError
from definitive.values import UNDEFINED
from definitive.values._kinds import same

# `k := {...}` is two hidden nodes: what k will be, and the action that makes it so.
NEXT, STEP = "@next.", "@step."
# In a definition's context, this marks one that publishes a key to EDEN.
ORACLE = "oracle"


def shorthands(tree: Any) -> Iterator[Tree]:
    if isinstance(tree, Tree) and tree.kind == "shorthand":
        yield tree
    elif isinstance(tree, tuple | list):
        for part in tree:
            yield from shorthands(part)


def meaning(graph: Workspace, shorthand: str) -> Any:
    if shorthand not in PREDEFINED and not graph.given(shorthand):
        raise ScriptError(
            f"{shorthand} stands for nothing yet. Write {shorthand} = (.path); first."
        )
    return graph.nodes[shorthand].value if graph.given(shorthand) else PREDEFINED[shorthand]


@dataclass(frozen=True, eq=False)
class Path(Definition):
    """`k is {...}`. Its sources are the keys that it last read, so it follows a link that moves."""

    notation: ClassVar[str] = "dasm"
    names = ()
    tracked = True

    text: str
    tree: Tree
    # What each @name stood for when the text was read.
    context: dict[str, Any] = field()

    @staticmethod
    def from_text(text: str, context: dict[str, Any]) -> Path:
        parser = Parser(text)
        tree = parser.formula()
        parser.expect("end", "A definition is one path, and cannot assign.")
        return Path(text, tree, dict(context))

    def within(self, graph: Workspace) -> Path:
        used = {tree.parts[0] for tree in shorthands(self.tree)} - self.context.keys()
        fresh = {name: meaning(graph, name) for name in sorted(used) if name not in PREDEFINED}
        return replace(self, context=self.context | fresh)

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        known = PREDEFINED | self.context
        walker = Walker(
            graph, holder_of(node.name.removeprefix(NEXT)), lambda at: known[at.parts[0]]
        )

        try:
            value = graph.tracker.evaluate(node, walker.value, self.tree)
        except FaultRead as read:
            value = read.fault
        return _for_eden(value) if ORACLE in self.context else value


def _for_eden(value: Any) -> Any:
    if type(value) is float:
        return round(value, 4)
    if isinstance(value, str) and type(value) is not Char:
        return str(value)
    return value if type(value) is int else UNDEFINED


@dataclass(frozen=True, eq=False)
class Step(Action):
    """Gives the observable called `text` its next value. All that are due step in one instant."""

    notation: ClassVar[str] = "dasm"
    context: ClassVar[str] = STEP  # type: ignore[misc]

    text: str
    rank: int = field(default_factory=next_rank)

    @property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return (NEXT + self.text,)

    def evaluate(self, graph: Workspace, node: Node) -> None:
        return None

    preview = evaluate

    def act(self, graph: Workspace, node: Node) -> None:
        if graph.console.require_visible:
            graph.console.require_visible(self.names)
        target, value = graph.node(self.text), node.sources[0].value
        if target.definition is None and not (target.given and same(target.value, value)):
            graph.subject.store(self.text, value)
