"""EDEN's definitions and functions, as the engine holds them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from definitive._agenda import Action, Scheduled, next_rank
from definitive._engine.node import Definition, Node
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.machine import NAMES, Code, Machine
from definitive._notations.eden.operators import truth
from definitive._notations.eden.values import Function
from definitive._workspace import Workspace

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class WithBuiltins(Definition):
    """A definition that may use EDEN's built-ins, as those of Scout and DoNaLD do too."""

    text: str
    # Every global written in it. Those that are built-ins are sources only once they are given.
    written: tuple[str, ...]
    # Those of them that are only ever called, and that the script does not declare.
    called: frozenset[str] = field(default=frozenset(), kw_only=True)
    # Where in the text each name is, for `why`.
    places: tuple[tuple[int, int, str], ...] = field(default=(), kw_only=True)
    names: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def builtins(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset((NAMES.keys() & self.written) | (CALLS.keys() & self.called))

    def within(self, graph: Workspace) -> Self:
        ours = self.builtins
        return replace(
            self, names=tuple(n for n in self.written if n not in ours or graph.given(n))
        )

    def mentions(self) -> tuple[tuple[int, int, str], ...]:
        return tuple(place for place in self.places if place[2] in self.names)


@dataclass(frozen=True, eq=False)
class _Eden(WithBuiltins, Scheduled):
    notation: ClassVar[str] = "eden"

    rank: int = field(default=0, kw_only=True)

    def declared(self) -> Self:
        """A copy that ranks after all that have been declared so far."""
        return replace(self, rank=next_rank())


@dataclass(frozen=True, eq=False)
class Expression(_Eden):
    """`x is ...;`"""

    code: Code
    # For each conditional, its arms: the test if it has one, that test's span, and the branch's.
    choices: tuple[list[tuple[Code | None, Span, Span]], ...]

    def evaluate(self, graph: Workspace, node: Node) -> Any:
        return Machine.of(graph).evaluate(self.code, node)

    def preview(self, graph: Workspace, node: Node) -> Any:
        return Machine.of(graph).preview(self.code, node)

    def suppose(self, graph: Workspace, node: Node) -> Any:
        if not all(source.given for source in node.sources):
            return self.preview(graph, node)
        return Machine.of(graph).evaluate_purely(self.code, node)

    def untaken(self, graph: Workspace, node: Node) -> list[Span]:
        passed_over = []
        for arms in self.choices:
            decided = False
            for test, test_span, branch in arms:
                if decided:
                    passed_over += [test_span, branch]
                elif test is None or self._holds(graph, node, test):
                    decided = True
                else:
                    passed_over.append(branch)
        return passed_over

    def _holds(self, graph: Workspace, node: Node, test: Code) -> bool:
        return Machine.of(graph).preview(lambda frame: truth(test(frame)), node) is True


@dataclass(frozen=True, eq=False)
class Declaration(_Eden, Action):
    """A func or a proc. If it has triggers, it is an action."""

    is_statement: ClassVar[bool] = True

    function: Function

    def evaluate(self, graph: Workspace, node: Node) -> Function:
        return self.function

    preview = evaluate

    def act(self, graph: Workspace, node: Node) -> None:
        machine = Machine.of(graph)
        outer = machine.agent
        try:
            machine.agent = node.name
            machine.unless_ended(machine.run, lambda frame: machine.call(self.function, []))
        finally:
            machine.agent = outer
