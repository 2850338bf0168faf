"""The records that stand for an observable and for a cell."""

from __future__ import annotations

from types import FunctionType
from typing import Any, NamedTuple, Protocol

from definitive._engine.node import Node
from definitive._formula.methods import Bound
from definitive._formula.runtime.functions import Lambda


class Rule(Protocol):
    """A definition as its user wrote it. It never changes, and a new one is another object."""

    @property
    def text(self) -> str | None:
        """None if it is Python code."""

    @property
    def notation(self) -> str: ...

    @property
    def is_statement(self) -> bool:
        """Whether the text is a whole declaration, as that of an EDEN func or proc is."""

    @property
    def acts(self) -> bool:
        """Whether it is an action."""

    @property
    def tracked(self) -> bool:
        """Whether it finds some of its sources only as it runs."""


class Observable(NamedTuple):
    """An observable as it was when it was asked for. Its value must not be edited in place."""

    name: str
    value: Any
    # False if there is no such observable, or if it is only mentioned by what reads it.
    is_given: bool
    # A part, a table of data and a column of that data are defined, but have no rule.
    is_defined: bool
    rule: Rule | None
    role: str
    # Observables are listed in this order, which is that of their first mention.
    order: int

    @property
    def is_table(self) -> bool:
        return self.role == "table"

    @property
    def is_column(self) -> bool:
        return self.role == "column"

    @property
    def is_part(self) -> bool:
        return self.role == "part"

    @property
    def is_single(self) -> bool:
        """Whether it is none of those three."""
        return not self.role

    @property
    def is_procedure(self) -> bool:
        """Whether it is an EDEN func or proc."""
        return self.rule is not None and self.rule.is_statement

    @property
    def text(self) -> str | None:
        """The text of its rule, if it has one that is not Python code."""
        return self.rule.text if self.rule else None


class Cell(NamedTuple):
    column: Observable
    row: int

    @property
    def value(self) -> Any:
        return self.column.value[self.row]


def observable_of(node: Node) -> Observable:
    is_defined = node.definition is not None
    return Observable(
        node.name, node.value, node.given, is_defined, node.written, node.role, node.serial
    )


def is_function(value: Any) -> bool:
    return isinstance(value, Lambda | Bound | FunctionType)
