"""EDEN's definitions and functions, as the engine holds them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from definitive._engine.node import Node
from definitive._notations.eden import builtins
from definitive._notations.eden.calls import CALLS
from definitive._notations.eden.machine import Code, Machine
from definitive._notations.eden.operators import truth
from definitive._notations.eden.values import Function
from definitive._ordered.agenda import Action, Scheduled, next_rank
from definitive._workspace import Workspace

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class _Eden(Scheduled):
    notation: ClassVar[str] = "eden"

    text: str
    # Every global written in it. Those that are built-ins are sources only once they are given.
    written: tuple[str, ...]
    # Those of them that are only ever called, and that the script does not declare.
    called: frozenset[str] = field(default=frozenset(), kw_only=True)
    names: tuple[str, ...] = field(default=(), kw_only=True)
    rank: int = field(default=0, kw_only=True)

    @property
    def builtins(self) -> frozenset[str]:  # type: ignore[override]
        return frozenset((builtins.NAMES.keys() & self.written) | (CALLS.keys() & self.called))

    def declared(self) -> Self:
        """A copy that ranks after all that have been declared so far."""
        return replace(self, rank=next_rank())

    def within(self, graph: Workspace) -> Self:
        ours = self.builtins
        return replace(
            self, names=tuple(n for n in self.written if n not in ours or graph.given(n))
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _again, (self.text, self.names, self.rank)


def _again(text: str, names: tuple[str, ...], rank: int) -> _Eden:
    from definitive._notations.eden.statements import definition_from  # Which imports this module.

    return replace(definition_from(text), names=names, rank=rank)


@dataclass(frozen=True, eq=False)
class Expression(_Eden):
    """`x is ...;`"""

    code: Code
    places: tuple[tuple[int, int, str], ...]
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

    def mentions(self) -> tuple[tuple[int, int, str], ...]:
        return tuple(place for place in self.places if place[2] in self.names)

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
