"""An observable as the engine sees it, and what the engine asks of a definition."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

from definitive._engine.fast.terms import Scope, Term, Unfit
from definitive.values import _FAULTS, UNDEFINED

if TYPE_CHECKING:
    from definitive._engine.graph import Graph


class Definition(ABC):
    """A rule that keeps an observable up to date. It is immutable, so models may share it."""

    __slots__ = ()

    names: tuple[str, ...] | None
    """The names of its sources, or None if they are found as it runs."""

    text: str | None
    """What the user wrote, or None if it is Python code."""

    notation: ClassVar[str] = "python"
    """The notation of that text."""

    context: Any = None
    """Whatever its notation needs, besides the text, to make it again."""

    is_statement: ClassVar[bool] = False
    """Whether that text is a whole declaration, such as a function's, and not a formula."""

    ordered: ClassVar[bool] = False
    acts: ClassVar[bool] = False
    """Whether it is one of the agenda's definitions, and whether one of its actions."""

    builtins: frozenset[str] = frozenset()
    """The built-ins that it names. An observable of the same name would shadow one."""

    @abstractmethod
    def evaluate(self, graph: Graph, node: Node) -> Any:
        """Compute the value of `node`, whose sources are settled."""

    def inline(self, scope: Scope) -> Term:
        """The same as code with no checks, for the fast path, if it can be written so."""
        raise Unfit

    def within(self, graph: Graph) -> Definition:
        """This definition as it reads in `graph`, whose observables may shadow its built-ins."""
        return self

    def mentions(self) -> tuple[tuple[int, int, str], ...]:
        """The start, end and name of each place in the text where it reads a source."""
        return ()

    def untaken(self, graph: Graph, node: Node) -> list[tuple[int, int]]:
        """The start and end of each part of the text that the present values pass over."""
        return []


class Foreign:
    """A kind of value that only one notation has."""

    __slots__ = ()

    notation: ClassVar[str]

    def written(self) -> str:
        """The text from which its notation can make it again, or else a ValueError."""
        raise NotImplementedError

    def call(self, graph: Graph, arguments: list[Any]) -> Any:
        """Call it from a formula of another notation."""
        raise TypeError(f"{self!r} is no function, so it cannot be called")


class Container(Foreign):
    """A value that holds observables, which are named after its `home`."""

    __slots__ = ()

    home: str

    def member(self, key: str) -> str:
        return f"{self.home}.{key}" if self.home else key


class FaultRead(Exception):
    """A formula needed a value and found a fault, which becomes its own value."""

    def __init__(self, fault: Any) -> None:
        self.fault = fault


class Node:
    """One observable: its value, its definition if it has one, and its edges."""

    __slots__ = (
        "admit",
        "definition",
        "dependents",
        "given",
        "height",
        "hidden",
        "name",
        "queued",
        "serial",
        "sources",
        "value",
    )

    def __init__(self, name: str, serial: int) -> None:
        self.name = name
        # True of a notation's own record, such as a declaration, which is no observable.
        self.hidden = name.startswith("@") or ".@" in name
        # The order of first mention, which breaks ties wherever order is free.
        self.serial = serial
        self.value: Any = UNDEFINED
        # False while the name is only mentioned by its dependents.
        self.given = False
        self.definition: Definition | None = None
        # Checks each computed value, and may tidy it. It raises to make the value a Failure.
        self.admit: Callable[[Any], Any] | None = None
        # These two mirror each other. The dict is an ordered set.
        self.sources: tuple[Node, ...] = ()
        self.dependents: dict[Node, None] = {}
        # Always greater than the height of every source. It may be negative.
        self.height = 0
        # True while its definition is waiting to run.
        self.queued = False

    def need(self) -> Any:
        """The value, for a formula that cannot go on without one."""
        if type(self.value) in _FAULTS:
            raise FaultRead(self.value)
        return self.value

    @property
    def ordered(self) -> bool:
        return self.definition is not None and self.definition.ordered

    @property
    def tracked(self) -> bool:
        """Whether its sources are only those that its last run happened to read."""
        return self.definition is not None and self.definition.names is None
