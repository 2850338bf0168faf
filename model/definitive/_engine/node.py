"""An observable as the engine sees it, and what the engine asks of a definition."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Literal

from definitive.values._faults import FAULTS, UNDEFINED

# What a dot after an observable's name goes into, if anything.
Role = Literal["", "table", "column", "part"]


class Definition(ABC):
    """What keeps an observable up to date. It is immutable, so models may share it."""

    __slots__ = ()

    names: tuple[str, ...]
    """The names of the sources that it is known to have before it runs."""

    tracked: bool = False
    """Whether it may read further sources, which are found as it runs."""

    scheduled: bool = False
    """Whether the graph's scheduler decides when it runs, as for EDEN."""

    reshapes: ClassVar[bool] = False
    """Whether other nodes come and go with its value, as a table's columns do with its data."""

    is_lazy: ClassVar[bool] = False
    """Whether a method that reads it gets a `StandIn`, and so depends only on the parts it uses."""

    @abstractmethod
    def evaluate(self, graph: Any, node: Any) -> Any:
        """Compute the value of `node`, whose sources are settled."""

    def explained(self, error: Exception, graph: Any) -> Exception:
        """The error that `evaluate` has just raised, or one that says the same more plainly."""
        return error

    def reshape(self, graph: Any, node: Any) -> None:
        """If it `reshapes`: the node has a new value, so add or remove other nodes to suit it."""
        raise NotImplementedError

    def stand_in(self, graph: Any, node: Any) -> Any:
        """A `StandIn` for the node's value, or else a fault."""
        raise NotImplementedError

    # The engine has no use for the rest, which is for showing it, saving it and reading it again.

    text: str | None  # What the user wrote, or None if it is Python code.
    notation: ClassVar[str] = "python"
    context: Any = None  # Whatever its notation needs, besides the text, to make it again.
    is_statement: ClassVar[bool] = False  # Whether the text is a whole declaration, as a func's is.
    acts: ClassVar[bool] = False  # Whether it is an action.
    waits: ClassVar[bool] = False  # Whether a scheduled reader waits with it for an unset source.
    role: ClassVar[Role] = ""
    builtins: frozenset[str] = frozenset()  # Those that it names, which an observable would shadow.

    def as_written(self) -> Definition | None:
        """The definition as its user gave it. A table's data, or a part, has none."""
        return self

    def defining(self, name: str, home: str = "") -> Definition:
        """This definition as it reads when it is written in the part `home`, to define `name`."""
        return self

    def within(self, graph: Any) -> Definition:
        """This definition as it reads in `graph`, whose observables may shadow its built-ins."""
        return self

    def mentions(self) -> tuple[tuple[int, int, str], ...]:
        """The start, end and name of each place in the text where it reads a source."""
        return ()

    def untaken(self, graph: Any, node: Any) -> list[tuple[int, int]]:
        """The start and end of each part of the text that the present values pass over."""
        return []


class StandIn:
    """It acts as a value does, but reads each part from the graph when it is asked for."""

    __slots__ = ()

    def _in_full(self) -> Any:
        raise NotImplementedError


class FaultRead(Exception):
    """A formula needed a value and found a fault, which becomes its own value."""

    @property
    def fault(self) -> Any:
        return self.args[0]


class Node:
    """One observable. Anyone may read a node, but only its graph changes it."""

    __slots__ = (
        "admit",
        "definition",
        "dependents",
        "due",
        "given",
        "height",
        "name",
        "serial",
        "sources",
        "value",
    )

    def __init__(self, name: str, serial: int, admit: Callable[[Any], Any] | None = None) -> None:
        self.name = name
        # The order of first mention, which breaks ties wherever order is free.
        self.serial = serial
        # This checks each computed value, and returns what to store. If it raises, the node fails.
        self.admit = admit
        self.value: Any = UNDEFINED
        # Whether it has been given a value or a definition, and is not only named by its readers.
        self.given = False
        self.definition: Definition | None = None
        # These two mirror each other. The dict is an ordered set.
        self.sources: tuple[Node, ...] = ()
        self.dependents: dict[Node, None] = {}
        # Always greater than the height of every source. It may be negative.
        self.height = 0
        # True while its definition is waiting to run.
        self.due = False

    def need(self) -> Any:
        """The value, for a formula that cannot go on without one."""
        if type(self.value) in FAULTS:
            raise FaultRead(self.value)
        return self.value

    @property
    def written(self) -> Definition | None:
        return self.definition and self.definition.as_written()

    @property
    def role(self) -> Role:
        return self.definition.role if self.definition else ""

    @property
    def tracked(self) -> bool:
        return self.definition is not None and self.definition.tracked

    @property
    def scheduled(self) -> bool:
        return self.definition is not None and self.definition.scheduled
